//! The handlers. Each asks the workspace, and puts its answer in the protocol's terms.

pub mod actions;
pub mod completion;
pub mod diagnostics;
pub mod drawing;
pub mod edits;
pub mod hover;
pub mod navigation;
pub mod scenarios;
pub mod structure;
pub mod sync;
pub mod tokens;
