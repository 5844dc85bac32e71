//! Compiles the tree, and generates its module.

fn main() {
    treeherd_bindings::build("sheep.bt");
}
