//! What cargo, rustc, clippy and rustdoc make of the bindings, in a game of its own.

mod building;
mod project;
mod spelling;
