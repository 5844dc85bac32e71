//! Any bytes as a compiled file.
#![no_main]

treeherd_fuzz::target!(compiled, binary);
