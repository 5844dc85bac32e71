//! Any bytes as a `.json` file.
#![no_main]

treeherd_fuzz::target!(json, json);
