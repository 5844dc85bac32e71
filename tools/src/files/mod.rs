//! What the names of files say, for the command and for editors. Nothing here opens one.

mod kind;
mod nearby;

pub use kind::{Kind, has_extension};
pub use nearby::{Trees, no_tree_help, only_declares};
