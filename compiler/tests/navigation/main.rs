//! What an analysis tells an editor about names, and about the shape of a file.

mod definitions;
mod fixture;
mod hover;
mod our_trees;
mod rename;
mod structure;
