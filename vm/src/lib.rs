//! Runs crowds of agents on compiled behavior trees.
#![no_std]
#![allow(dead_code, unused_imports)]

extern crate alloc;

#[doc(hidden)]
pub mod format;
mod table;
mod values;

pub use format::{LeafKind, LoadError, Passing};
pub use values::{Data, Enum, Handle, Nanos, StringId, Type, Value, Variant};
