//! How tools show a node, where one thing that an author wrote has become several nodes.

use alloc::string::String;
use alloc::vec::Vec;

use super::{Id, Node, NodeId, Table};

/// What a node is to the author of its tree.
#[derive(Clone, Debug, Default, PartialEq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub enum Appearance {
    /// What they wrote.
    #[default]
    Itself,
    /// With the scaffolding below it, it stands for one thing that they wrote.
    Written {
        /// That thing.
        text: String,
        /// Its sort.
        category: Category,
        /// This node's own test as they wrote it; empty if they wrote none.
        test: String,
    },
    /// Part of how the nearest shown node above it works.
    Scaffolding,
    /// Scaffolding, whose test they wrote as this text.
    Test(String),
    /// Scaffolding that ends only when the nearest shown node above it is skipped.
    Skip,
    /// Scaffolding around a second copy of the last child of the nearest shown node above it.
    Copy,
}

impl Appearance {
    /// The bytes of text that it holds.
    pub fn size(&self) -> usize {
        match self {
            Self::Written { text, test, .. } => text.len() + test.len(),
            Self::Test(test) => test.len(),
            Self::Itself | Self::Scaffolding | Self::Skip | Self::Copy => 0,
        }
    }
}

/// For each of a tree's `nodes`, the one that it repeats if it is inside a [`Copy`](Appearance::Copy), and
/// otherwise itself. An XML `TryCatch` with `catch_on_halt` holds its handler twice.
pub fn originals(
    nodes: &Table<NodeId, Node>,
    appearances: &Table<NodeId, Appearance>,
) -> Table<NodeId, NodeId> {
    let mut originals: Table<NodeId, NodeId> = nodes.ids().collect();
    let mut last_children = originals.clone();
    let (mut shown, mut copies, mut copy_end) = (Vec::new(), Vec::new(), NodeId::ROOT);
    for (id, node) in nodes.rows() {
        while shown.pop_if(|&mut above| nodes[above].end <= id).is_some() {}
        match appearances[id] {
            _ if id < copy_end => {}
            Appearance::Copy => {
                copies.extend(shown.last().map(|&above| (id, above)));
                copy_end = node.end;
            }
            Appearance::Itself | Appearance::Written { .. } => {
                shown.last().into_iter().for_each(|&above| last_children[above] = id);
                shown.push(id);
            }
            Appearance::Scaffolding | Appearance::Test(_) | Appearance::Skip => {}
        }
    }
    // An original comes after its copy, and may hold copies of its own.
    for (copy, above) in copies.into_iter().rev() {
        let original = last_children[above];
        let twins = original.index()..nodes[original].end.index();
        for (node, twin) in (copy.next().index()..nodes[copy].end.index()).zip(twins) {
            originals[NodeId::at(node)] = originals[NodeId::at(twin)];
        }
    }
    originals
}

/// The sorts of node that are drawn differently.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize,
)]
pub enum Category {
    /// The root, or the use of a tree.
    Tree,
    /// Runs or chooses among a list of children: `sequence`, `parallel`, `utility`.
    Composite,
    /// `if` or `when`.
    Guard,
    /// Any other node with a body: `repeat`, `cooldown`, `restart_on`.
    Decorator,
    /// An action or instant of the host's.
    Action,
    /// A `check`, or a condition of the host's.
    Condition,
    /// Any other leaf: `wait`, `set`, `send`, `success`.
    Builtin,
}

impl Category {
    /// One word in lower case, fit for a CSS class.
    pub fn name(self) -> &'static str {
        match self {
            Self::Tree => "tree",
            Self::Composite => "composite",
            Self::Guard => "guard",
            Self::Decorator => "decorator",
            Self::Action => "action",
            Self::Condition => "condition",
            Self::Builtin => "builtin",
        }
    }
}
