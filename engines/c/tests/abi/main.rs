//! The C ABI, called as C would call it.
#![allow(unsafe_code, clippy::undocumented_unsafe_blocks, reason = "every pointer is to a local")]

mod bindings;
mod callbacks;
mod claims;
mod compiling;
mod conformance;
mod debugging;
mod extremes;
mod groups;
mod header;
mod keeping;
mod lists;
mod live;
mod misuse;
mod notices;
mod packed;
mod references;
mod shapes;
mod support;
mod threads;
mod trees;
mod values;
