//! Any bytes as a recording.
#![no_main]

treeherd_fuzz::target!(recording, binary);
