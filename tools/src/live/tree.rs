//! The tree that a crowd runs, and its nodes from one version of it to the next.

use treeherd_vm::Program;
use treeherd_vm::format::{Module, NodeId, TreeId};
use treeherd_vm::internals::probe::carry_node;

use crate::describe::{Flow, Leaf, describe};
use crate::outline::Outline;

/// A crowd's tree, which may be several that are joined.
#[derive(Clone)]
pub struct Tree {
    pub program: Program,
    pub id: TreeId,
}

impl Tree {
    pub fn module(&self) -> &Module {
        self.program.module()
    }

    /// Whether both were read from the same message of the game's.
    pub fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self.module(), other.module()) && self.id == other.id
    }
}

/// A node of one version of a tree.
#[derive(Clone)]
pub struct Node {
    pub tree: Tree,
    pub id: NodeId,
}

impl Node {
    pub fn new(tree: &Tree, index: u32) -> Option<Self> {
        let exists = (index as usize) < tree.module().trees[tree.id].nodes.len();
        exists.then(|| Self { tree: tree.clone(), id: NodeId(index) })
    }

    /// The node that a reload would match with this one.
    pub fn carried_to(&self, tree: &Tree) -> Option<Self> {
        let id = match self.tree.is(tree) {
            true => self.id,
            false => {
                carry_node((&self.tree.program, self.tree.id), (&tree.program, tree.id), self.id)?
            }
        };
        Some(Self { tree: tree.clone(), id })
    }

    /// Its text, and its place in the source.
    pub fn caption(&self) -> (String, String) {
        let outline = Outline::as_written(&self.tree.program, self.tree.id);
        let shown = &outline[self.id];
        (shown.title(), shown.position.map(|it| it.to_string()).unwrap_or_default())
    }

    /// The action that it stands for. An XML element has other nodes around that, and under
    /// `catch_on_halt` an earlier copy, which never runs between frames.
    pub fn action(&self) -> Option<NodeId> {
        let (module, outline) =
            (self.tree.module(), Outline::as_written(&self.tree.program, self.tree.id));
        let mut nodes = module.trees[self.tree.id].nodes.rows();
        let found = nodes.rfind(|&(id, node)| {
            outline[id].id == self.id
                && matches!(describe(module, &node.kind).flow, Flow::Leaf(Leaf::Action { .. }))
        });
        found.map(|(id, _)| id)
    }
}
