//! Any bytes as a save.
#![no_main]

treeherd_fuzz::target!(save, binary);
