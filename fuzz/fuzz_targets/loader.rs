//! Any bytes as a `.btc` file, with its length and checksum mended.
#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    treeherd_tests::hostile::compiled(file);
});
