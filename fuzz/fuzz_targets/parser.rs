//! Any bytes as a `.bt` file.
#![no_main]

libfuzzer_sys::fuzz_target!(|source: &[u8]| treeherd_tests::hostile::source("main.bt", source));
