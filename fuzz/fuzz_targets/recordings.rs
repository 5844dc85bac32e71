//! Any bytes as a recording, with its length and checksums mended.
#![no_main]

libfuzzer_sys::fuzz_target!(|recording: &[u8]| {
    treeherd_tests::hostile::recorded(recording);
});
