//! The C ABI of `treeherd-vm`. `include/treeherd.h` is generated from this crate, and `docs/c.md`
//! is its manual. Rust programs use the VM itself.
//!
//! # Safety
//!
//! Every function asks the same of its caller. A pointer is null, or is valid for as many items as
//! its count says, or as far as a string's NUL or a struct's `size`. What a function writes to
//! overlaps nothing else that it is given. A callback returns, on the thread that called it.
//!
//! All else is checked, which is why each C enum is a number here, and no `bool` comes in.
#![allow(unsafe_code, reason = "a C interface is made of unmangled names and raw pointers")]
#![allow(clippy::missing_safety_doc, reason = "the one contract is above")]

mod boundary;
mod compile;
mod crowd;
mod frame;
mod live;
mod program;
mod types;

pub use boundary::{Code, treeherd_abi_version, treeherd_last_error};
pub use compile::*;
pub use crowd::*;
pub use frame::*;
pub use live::*;
pub use program::*;
pub use types::*;
