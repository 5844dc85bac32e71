//! A tree as its author wrote it, with its subtrees inlined. Every tool that shows a tree takes its
//! shape and text from here.
//!
//! One XML element is several of the VM's nodes, so the ids of an outline can have gaps. Indexing
//! takes any id of the tree, and gives the node that stands for it.
//!
//! ```
//! use treeherd_tools::outline::{Category, Outline};
//!
//! let source = "blackboard { hurt: bool }  action Flee  tree Guard { when hurt { Flee } }";
//! let bytes = treeherd_compiler::compile_text("guard.bt", source).into_bytes()?;
//! let program = treeherd_vm::Program::load(&bytes)?;
//!
//! let outline = Outline::new(&program, "Guard")?;
//! let guard = &outline[outline.root().children[0]];
//! assert_eq!((guard.text.as_str(), guard.category), ("when hurt", Category::Guard));
//! assert_eq!(guard.position.unwrap().line, 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod host_node;
mod node;
mod rows;
mod runs;
mod scaffolding;

use std::ops::Index;

use treeherd_vm::Program;
use treeherd_vm::format::{
    Appearance, ArchivedDescriptions, Id, Kind, Module, NodeId, Table, TreeId, originals,
};

pub(crate) use host_node::HostNode;
pub use node::{Edge, OutlineNode, Position};
pub use rows::Row;
#[doc(inline)]
pub use treeherd_vm::format::Category;

use crate::describe::describe;
use crate::lets::TreeLets;
use crate::notation;
use crate::wording::one_line;
use crate::{Error, find_tree};

/// A text is cut after this many characters, since inlining can repeat one name in every node.
const LONGEST: usize = 4_000;

/// The shown nodes of one tree.
pub struct Outline<'a> {
    shown: Vec<OutlineNode<'a>>,
    /// For each of the VM's nodes, the index of the one that stands for it.
    indexes: Table<NodeId, usize>,
    appearances: Table<NodeId, Appearance>,
    lets: TreeLets<'a>,
}

/// A tree and its source information. `Program::descriptions` validates all of that on each call,
/// so it is called once.
#[derive(Clone, Copy)]
struct Source<'a> {
    module: &'a Module,
    tree: TreeId,
    descriptions: Option<&'a ArchivedDescriptions>,
}

impl<'a> Outline<'a> {
    /// Outlines the root called `tree`. A tree that a `run` can run is shown by its name alone.
    ///
    /// # Errors
    ///
    /// If the program has no such root.
    pub fn new(program: &'a Program, tree: &str) -> Result<Self, Error> {
        let (module, tree) = (program.module(), find_tree(program, tree)?);
        let mut appearances = appearances(program, tree);
        runs::fold(module, &module.trees[tree], &mut appearances);
        Ok(Self::showing(program, tree, appearances))
    }

    /// Outlines all that was written. A joined tree gives each of its members as a root.
    pub(crate) fn as_written(program: &'a Program, tree: TreeId) -> Self {
        Self::showing(program, tree, appearances(program, tree))
    }

    /// Outlines every node that the VM runs, scaffolding too.
    pub(crate) fn in_full(program: &'a Program, tree: TreeId) -> Self {
        let nodes = program.module().trees[tree].nodes.ids();
        Self::showing(program, tree, nodes.map(|_| Appearance::Itself).collect())
    }

    fn showing(program: &'a Program, tree: TreeId, appearances: Table<NodeId, Appearance>) -> Self {
        let (nodes, joined) = (&program.module().trees[tree].nodes, program.module().joined(tree));
        let source =
            Source { module: program.module(), tree, descriptions: program.descriptions() };
        let lets = TreeLets::new(program, tree);
        let mut outline = Self { shown: Vec::new(), indexes: Table::default(), appearances, lets };
        let mut ancestors: Vec<NodeId> = Vec::new();
        let mut copy_end = NodeId::ROOT;
        for (id, node) in nodes.rows() {
            if joined.is_some_and(|joined| joined.is_scaffolding(id)) {
                // The member that follows stands for it.
                outline.indexes.add(outline.shown.len());
                continue;
            }
            while ancestors.pop_if(|&mut above| nodes[above].end <= id).is_some() {}
            let above = ancestors.last().copied();
            ancestors.push(id);

            let (appearance, is_copied) = (&outline.appearances[id], id < copy_end);
            if *appearance == Appearance::Copy && !is_copied {
                copy_end = node.end;
            }
            let is_shown = matches!(appearance, Appearance::Itself | Appearance::Written { .. });
            match above.filter(|_| is_copied || !is_shown) {
                Some(above) => _ = outline.indexes.add(outline.indexes[above]),
                None => outline.add(outline.node(source, id, above)),
            }
            if !is_copied {
                outline.note_part(id, node.kind.test().is_some());
                outline.note_host_call(source.module, &source.module.trees[tree], &ancestors);
            }
        }
        for (node, &original) in originals(nodes, &outline.appearances).rows() {
            outline.indexes[node] = outline.indexes[original];
        }
        outline
    }

    /// What is shown of `id`, whose parent among the VM's nodes is `above`.
    fn node(&self, source: Source<'a>, id: NodeId, above: Option<NodeId>) -> OutlineNode<'a> {
        let Source { module, tree, descriptions } = source;
        let nodes = &module.trees[tree].nodes;
        let (node, parent) = (&nodes[id], above.map(|above| self[above].id));
        let edge = above.filter(|&above| self.is_as_written(above)).and_then(|above| {
            let flow = describe(module, &nodes[above].kind).flow;
            Edge::of(&self.lets, above, flow, self[above].children.len())
        });
        let (text, category) = match &self.appearances[id] {
            Appearance::Written { text, category, .. } => (legible(text), *category),
            Appearance::Itself
            | Appearance::Scaffolding
            | Appearance::Test(_)
            | Appearance::Skip
            | Appearance::Copy => {
                let exprs = self.lets.expressions(id);
                let text = notation::node(module, &module.trees[tree], id, exprs);
                (legible(&text), describe(module, &node.kind).category)
            }
        };
        let is_folded = above.is_some_and(|it| self.is_of_run(module, &module.trees[tree], it))
            && !self.is_as_written(id);
        let source = descriptions.and_then(|all| all.source(tree, id));
        let leaf_doc = || {
            let Kind::Leaf(call) = &node.kind else { return None };
            descriptions?.leaf_docs.get(call.leaf.index())
        };
        let own_doc = source.map(|(_, source)| &source.doc).filter(|doc| !doc.is_empty());
        OutlineNode {
            id,
            index: self.shown.len(),
            parent,
            drawn_under: parent.map(|parent| self.drawn_parent(parent, edge.as_ref())),
            children: Vec::new(),
            tests: Vec::new(),
            skips: Vec::new(),
            host: None,
            text,
            label: (!node.label.is_empty()).then(|| legible(&node.label)),
            category,
            edge,
            begins_subtree: parent.is_some() && category == Category::Tree && !is_folded,
            position: source.map(|(file, at)| Position {
                file,
                line: at.line.into(),
                column: at.column.into(),
            }),
            doc: own_doc.or_else(leaf_doc).map_or("", |doc| doc.as_str()),
        }
    }

    /// The tree's `let`s.
    pub(crate) fn lets(&self) -> &TreeLets<'a> {
        &self.lets
    }

    /// The tree itself.
    pub fn root(&self) -> &OutlineNode<'a> {
        &self.shown[0]
    }

    /// Every shown node, each before its children.
    pub fn nodes(&self) -> &[OutlineNode<'a>] {
        &self.shown
    }

    /// The shown node that stands for `node`, unless the tree has no such node.
    pub fn get(&self, node: NodeId) -> Option<&OutlineNode<'a>> {
        self.indexes.row(node).map(|&index| &self.shown[index])
    }

    /// The shown nodes above the one that stands for `node`, nearest first.
    pub fn ancestors(&self, node: NodeId) -> impl Iterator<Item = &OutlineNode<'a>> {
        let parent = |below: &OutlineNode| below.parent.map(|parent| &self[parent]);
        std::iter::successors(parent(&self[node]), move |&below| parent(below))
    }

    fn add(&mut self, node: OutlineNode<'a>) {
        if let Some(parent) = node.parent {
            self.shown[self.indexes[parent]].children.push(node.id);
        }
        self.indexes.add(node.index);
        self.shown.push(node);
    }

    /// What a child of `parent` is drawn under.
    fn drawn_parent(&self, parent: NodeId, edge: Option<&Edge>) -> NodeId {
        let above = &self[parent];
        let goes_on = edge == Some(&Edge::Else) && above.edge == Some(Edge::Else);
        above.drawn_under.filter(|_| goes_on).unwrap_or(parent)
    }
}

impl<'a> Index<NodeId> for Outline<'a> {
    type Output = OutlineNode<'a>;

    /// The shown node that stands for `node`, which must be of this tree.
    fn index(&self, node: NodeId) -> &OutlineNode<'a> {
        &self.shown[self.indexes[node]]
    }
}

/// How each node of `tree` is shown. A root always is, and what joins several never.
fn appearances(program: &Program, tree: TreeId) -> Table<NodeId, Appearance> {
    let (module, described) = (program.module(), program.descriptions());
    let own = |node| module.joined(tree).map_or(Some(node), |it| it.member_at(node)?.own(node));
    let how = |node| match (own(node), described) {
        (None, _) => Appearance::Scaffolding,
        (Some(NodeId::ROOT), _) | (_, None) => Appearance::Itself,
        (_, Some(all)) => all.appearance(tree, node),
    };
    module.trees[tree].nodes.ids().map(how).collect()
}

/// `text` on one line, and of a length that can be held for every node.
fn legible(text: &str) -> String {
    one_line(text, LONGEST)
}
