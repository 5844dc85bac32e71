//! The classes that scripts use.

mod agent;
mod batch;
mod crowd;
mod debugger;
mod multimesh;
mod run;

use godot::prelude::*;
use treeherd_vm::Status;

pub use agent::TreeherdAgent;
pub use batch::TreeherdBatch;
pub use crowd::TreeherdCrowd;
pub use run::{Out, TreeherdRun};

use crate::contract::Contract;
use crate::mistake::{Result, mistake};
use crate::resource::TreeherdTree;
use crate::values::Style;

/// The results of leaves and trees.
#[derive(GodotClass)]
#[class(no_init, base = Object)]
pub struct Treeherd;

// None is zero, which is `OK`, and what an `int` is until it is set.
#[godot_api]
impl Treeherd {
    /// The leaf or the root has succeeded.
    #[constant]
    pub const SUCCESS: i64 = 1;
    /// The leaf or the root has failed.
    #[constant]
    pub const FAILURE: i64 = 2;
    /// The action goes on.
    #[constant]
    pub const RUNNING: i64 = 3;
    /// A root that has failed in a frame with a `skip`.
    #[constant]
    pub const SKIPPED: i64 = 4;
}

/// What a leaf's method means by `answer`. One that returns nothing has succeeded.
pub fn status_of(answer: &Variant) -> Result<Status> {
    match answer.get_type() {
        VariantType::NIL => return Ok(Status::Success),
        VariantType::BOOL if answer.booleanize() => return Ok(Status::Success),
        VariantType::BOOL => return Ok(Status::Failure),
        _ => {}
    }
    match answer.try_to() {
        Ok(Treeherd::SUCCESS) => Ok(Status::Success),
        Ok(Treeherd::FAILURE) => Ok(Status::Failure),
        Ok(Treeherd::RUNNING) => Ok(Status::Running),
        _ => Err(mistake!(
            "it must return nothing, a bool, or `Treeherd.SUCCESS`, `FAILURE` or `RUNNING`"
        )),
    }
}

/// What is wrong with having `actor` serve a tree of `behavior`, for a node's configuration warnings.
fn problems(
    behavior: Option<Gd<TreeherdTree>>,
    tree: &str,
    actor: Option<(Gd<Node>, Style)>,
    bulk: &[String],
) -> PackedStringArray {
    let Some(behavior) = behavior else { return ["`behavior` needs a tree file".into()].into() };
    let mut problems = Vec::from_iter(behavior.bind().errors());
    let program = behavior.bind().program().cloned();
    if let (Some(program), Some((actor, style))) = (program, actor) {
        let tree = if tree.is_empty() { program.default_tree() } else { tree };
        let contract = Contract::new(&program, &actor.upcast(), style);
        let unknown = bulk.iter().filter_map(|name| crate::herd::action(&program, name).err());
        let found = unknown.chain(contract.problems(&program, tree, bulk));
        problems.extend(found.chain(contract.doubts(&program, tree)).map(|it| it.0));
    }
    problems.iter().map(GString::from).collect()
}

/// What to call a node in a message. Its name alone is the same in every instance of a scene.
fn place_of(node: &Node) -> String {
    if node.is_inside_tree() { node.get_path().to_string() } else { node.get_name().to_string() }
}

/// A node that a property names, unless it has been freed. A `Gd` would panic if read then.
pub fn living<T: GodotClass>(id: Option<InstanceId>) -> Option<Gd<T>> {
    Gd::try_from_instance_id(id?).ok()
}
