//! Any bytes as a `.bt` file.
#![no_main]

treeherd_fuzz::target!(bt, text);
