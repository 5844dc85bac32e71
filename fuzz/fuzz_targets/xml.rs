//! Any bytes as a file of BehaviorTree.CPP's XML.
#![no_main]

libfuzzer_sys::fuzz_target!(|source: &[u8]| treeherd_tests::hostile::source("main.xml", source));
