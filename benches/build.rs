//! Generates the bindings of the `typed` contender.

fn main() {
    treeherd_bindings::build("../examples/warrior.bt");
}
