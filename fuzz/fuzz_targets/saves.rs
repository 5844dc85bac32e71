//! Any bytes as a save of `every-node.bt`, with its length and checksums mended.
#![no_main]

use std::sync::LazyLock;

use treeherd_tests::{Program, compile, hostile};

static PROGRAM: LazyLock<Program> =
    LazyLock::new(|| compile(include_str!("../../tests/cases/every-node.bt")));

libfuzzer_sys::fuzz_target!(|save: &[u8]| {
    hostile::saved(&PROGRAM, save);
});
