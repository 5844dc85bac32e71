//! The nodes that fit in a block, and the names that follow a node's keyword.

use treeherd_vm::format::LeafKind;

use super::calls::Callee;
use super::cursor::{begins_with, child, keyword, parts, tokens};
use super::position::Named;
use super::scope::{Scope, is_block};
use super::{Completion, CompletionKind, keywords};
use crate::check::probe::Symbol;
use crate::syntax::{SyntaxKind as Kind, SyntaxNode};

impl Scope<'_> {
    /// What can come in `block`, `after` the node before.
    pub fn nodes(&self, block: &SyntaxNode, after: Option<&SyntaxNode>) -> Vec<Completion> {
        let mut offers = keywords::clauses(after.map_or(&[], |it| self.clauses_after(it)));
        match block.parent() {
            Some(it) if begins_with(&it, "utility") => return keywords::clauses(&["score"]),
            Some(it) if begins_with(&it, "random") => offers.push(keywords::clause("weight")),
            _ if after.is_some_and(|it| is_bare(it, "do")) => return offers,
            _ => {}
        }
        let model = &self.draft.model;
        let blocks = self.params().iter().filter(|it| is_block(it));
        offers.extend(blocks.map(|it| self.variable(CompletionKind::Parameter, "", it)));
        let leaves = model.leaves.iter().map(|(kind, it)| Callee::leaf(*kind, it));
        let trees = model.trees.iter().filter(|it| !self.is_owner(&it.signature.header));
        let callees = leaves.chain(trees.map(|it| Callee::tree(&it.signature)));
        offers.extend(callees.map(|it| it.call(self.draft)));

        let is_visible = |it: &Completion| {
            it.label.split(' ').next().is_some_and(|first| self.probe.node_symbol(first).is_none())
        };
        offers.extend(keywords::nodes().filter(is_visible));
        let nodes = block.children().filter(|it| it.kind() != Kind::Keys);
        if block.parent().is_some_and(|it| it.kind() == Kind::Tree) && nodes.count() == 1 {
            offers.push(keywords::clause("blackboard"));
        }
        offers
    }

    /// The words that can go on with `node`.
    fn clauses_after(&self, node: &SyntaxNode) -> &'static [&'static str] {
        let ends_with = |kind| parts(node).last().is_some_and(|it| it.kind() == kind);
        let ends_with_else =
            tokens(node, Kind::Keyword).last().is_some_and(|it| it.text() == "else");
        match keyword(node).as_ref().map(|it| it.text()) {
            Some("if" | "when") if ends_with(Kind::Block) && !ends_with_else => {
                &["else", "else when", "else if"]
            }
            Some("do") => &["finally", "on_abort"],
            Some("send") if ends_with(Kind::Call) => &["to"],
            None if ends_with(Kind::Call) && self.calls_action(node) => &["then"],
            _ => &[],
        }
    }

    fn calls_action(&self, node: &SyntaxNode) -> bool {
        let name = child(node, Kind::Call).and_then(|it| it.first_token());
        let symbol = name.and_then(|it| self.probe.node_symbol(it.text()));
        matches!(symbol, Some(Symbol::Leaf(at)) if self.draft.model.leaves[at].0.is_action())
    }

    pub fn names(&self, wanted: Named) -> Vec<Completion> {
        let (draft, model) = (self.draft, &self.draft.model);
        match wanted {
            Named::WritableKey => {
                let outs = self.params().iter();
                let outs = outs.filter(|it| it.is_out && !self.is_item(&it.header.name));
                let outs = outs.map(|it| self.variable(CompletionKind::Parameter, "", it));
                outs.chain(self.keys().into_iter().map(|(home, it)| self.key(home, it))).collect()
            }
            Named::Event => model.events.iter().map(|it| Callee::event(it).call(draft)).collect(),
            Named::Instant => {
                let instants = model.leaves.iter().filter(|(kind, _)| *kind == LeafKind::Instant);
                instants.map(|(kind, it)| Callee::leaf(*kind, it).call(draft)).collect()
            }
            Named::Root => {
                let trees = model.trees.iter().map(|it| &it.signature);
                let roots = trees.filter(|it| it.params.iter().all(|it| it.value.is_some()));
                roots.map(|it| Callee::tree(it).name(draft)).collect()
            }
        }
    }
}

/// Whether `word` is the only keyword of `node`.
fn is_bare(node: &SyntaxNode, word: &str) -> bool {
    begins_with(node, word) && tokens(node, Kind::Keyword).count() == 1
}
