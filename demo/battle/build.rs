//! Compiles the battle's trees, and generates the module `tree` from them.

fn main() {
    treeherd_bindings::build("../../examples/horde.bt");
}
