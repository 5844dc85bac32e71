//! Compiles the villagers' tree, and generates the module `tree` from it.

fn main() {
    treeherd_bindings::build("../examples/village.bt");
}
