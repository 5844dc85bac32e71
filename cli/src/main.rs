//! The `treeherd` command.

fn main() {}
