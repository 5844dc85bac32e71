//! Any bytes as an `.xml` file.
#![no_main]

treeherd_fuzz::target!(xml, text);
