//! What a debugger asks of a running crowd.

mod breakpoints;
mod key_tests;
mod samples;

use treeherd_tools::key_test;
use treeherd_vm::format::{Kind, NodeId};
use treeherd_vm::internals::probe::Test;
use treeherd_vm::internals::recording::Recording;

use crate::support::Scene;

fn test(scene: &Scene, text: &str) -> Test {
    let bytes = key_test::compile(&scene.program, text).unwrap_or_else(|error| panic!("{error}"));
    scene.crowd.load_test(&bytes).unwrap()
}

/// The first node that calls the leaf `name`, in the tree of a recording.
fn node_in(recording: &Recording, name: &str) -> NodeId {
    let module = recording.program.module();
    let calls = |kind: &Kind| matches!(kind, Kind::Leaf(it) if module.leaves[it.leaf].name == name);
    module.trees[recording.tree].nodes.rows().find(|(_, node)| calls(&node.kind)).unwrap().0
}
