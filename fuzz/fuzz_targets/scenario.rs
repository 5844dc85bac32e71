//! Any bytes as a scenario.
#![no_main]

treeherd_fuzz::target!(scenario, text);
