//! Keeping a crowd's state: for a moment, on disk, or across an edit of its tree.

mod checkpoints;
mod links;
mod reload;
mod saves;
mod slots;
mod snapshot;
mod trees;

pub use snapshot::Snapshot;
