//! A copy of a model's declarations, which an editor keeps after the checker has taken the model.

use super::{Header, Model, Node, NodeKind, Tree};
use crate::source::FileId;

impl Model {
    /// The declarations of every file but `except`.
    pub fn declarations(&self, except: Option<FileId>) -> Self {
        let keep = |header: &Header| Some(header.name.span.file) != except;
        let trees = self.trees.iter().filter(|tree| keep(&tree.signature.header));
        Self {
            enums: self.enums.iter().filter(|it| keep(&it.header)).cloned().collect(),
            constants: self.constants.iter().filter(|it| keep(&it.header)).cloned().collect(),
            lets: self.lets.iter().filter(|it| keep(&it.signature.header)).cloned().collect(),
            keys: self.keys.iter().filter(|(_, it)| keep(&it.header)).cloned().collect(),
            events: self.events.iter().filter(|it| keep(&it.header)).cloned().collect(),
            leaves: self.leaves.iter().filter(|(_, it)| keep(&it.header)).cloned().collect(),
            trees: trees.map(Tree::declaration).collect(),
            incomplete: self.incomplete,
        }
    }
}

impl Tree {
    /// Of the body only a `run` is kept, since a tree that has one is not a value.
    fn declaration(&self) -> Self {
        let run = self.body.iter().find_map(|node| {
            let NodeKind::Run(tree) = &node.kind else { return None };
            let kind = NodeKind::Run(tree.clone());
            Some(Node { kind, span: node.span, head_end: None, children: Vec::new(), notes: None })
        });
        let signature = self.signature.clone();
        Self { signature, every: None, keys: Vec::new(), body: Vec::from_iter(run) }
    }
}
