//! The `lost-set` lint: an action that the host has finished is seen to have ended only when the
//! tick gets to it. A guard above is tested first, so a `set` after the action may never run.

use std::collections::HashSet;

use treeherd_vm::format::{KeyId, Kind};

use super::Linter;
use super::endings::LastAction;
use super::guards::is_guarded_by;
use super::logic::{is_in_order, keys_read};
use crate::diagnostic::{Advice, Change, Lint};
use crate::model::NodeIndex;
use crate::template::{CheckedKind, Local, key_of};

/// A `set`.
#[derive(Clone, Copy)]
pub struct Write {
    /// The `set`, or the use of a tree that has it.
    node: NodeIndex,
    /// `None` for a private key of such a tree.
    key: Option<KeyId>,
    /// Whether it builds on the key's old value.
    counts: bool,
}

impl Linter<'_> {
    pub(super) fn lost_sets(&mut self, node: NodeIndex) {
        if !self.kind(node).is_some_and(is_in_order) {
            return;
        }
        let children = &self.nodes[node].children;
        for (at, &child) in children.iter().enumerate() {
            if let Some(action) = self.endings[child].action.filter(|it| it.is_exposed) {
                let later = &children[at + 1..];
                let count = later.iter().take_while(|&&it| self.endings[it].is_bookkeeping).count();
                self.sets_after(action, &later[..count], later.get(count).copied());
            }
        }
    }

    /// Judges the `bookkeeping` that follows `action`, and that `next` follows.
    fn sets_after(
        &mut self,
        action: LastAction,
        bookkeeping: &[NodeIndex],
        next: Option<NodeIndex>,
    ) {
        let Some(last) = bookkeeping.iter().rposition(|&it| self.writes_in(it).next().is_some())
        else {
            return;
        };
        let (moved, next) = (&bookkeeping[..=last], bookkeeping.get(last + 1).copied().or(next));
        let guards = &self.guards[self.position];
        let own = (action.template == self.position).then(|| guards.above(action.node).guard);
        let Some(guard) = guards.above(moved[0]).guard.or(own.flatten()) else { return };
        let wanted_next = next.map(|next| self.keys_mentioned(next)).unwrap_or_default();
        // In `when hungry { Eat  set hungry = false }`, a guard that has turned has done its work.
        // In `Look  set spot = pos  Go(spot)` it only prepares a step that is cut off too.
        let is_credit = |write: &&Write| {
            write.key.is_none_or(|key| {
                guard.only_key != Some(key) && (write.counts || !wanted_next.contains(&key))
            })
        };
        let writes = Vec::from_iter(moved.iter().flat_map(|&it| self.writes_in(it)));
        let Some(&Write { node: set, .. }) = writes.iter().find(is_credit) else { return };

        let (fix, change) = (self.with_then(action, moved), self.move_to_then(action, moved));
        let (templates, position) = (self.templates, self.position);
        let from = if action.template == position { action.node } else { moved[0] };
        let help = || {
            let keys = writes.iter().filter_map(|write| write.key).collect();
            let is_read = is_guarded_by(templates, position, from, keys);
            let warning = if is_read {
                "; a guard above reads what that writes, and would be tested before the result is \
                 seen: if the write turns it, the branch fails, so move that test to an `if` inside it"
            } else {
                ""
            };
            let help = Advice::new(format!("to count every success, {fix}{warning}"));
            let risk = if is_read { ", where it may turn a guard and fail the branch" } else { "" };
            Some(help.by(format!("Move it into a `then` of the action{risk}"), change))
        };
        let message = "this is skipped if a guard cuts in just as the action before it ends";
        self.report
            .warn(Lint::LostSet, self.allowed[set], self.nodes[set].span, message)
            .related(guard.span, "this decides before the action's result is seen")
            .help_with(help);
    }

    /// Whether a failure among the nodes `moved` has to stop the rest, which a block does not do.
    fn needs_sequence(&self, moved: &[NodeIndex]) -> bool {
        let is_test = |&node: &NodeIndex| {
            self.behaviours[node].can.fail && self.kind(node).and_then(Kind::written_key).is_none()
        };
        moved[..moved.len() - 1].iter().any(is_test)
    }

    /// The change that [`with_then`](Self::with_then) describes, if it is to one action here.
    fn move_to_then(&self, action: LastAction, moved: &[NodeIndex]) -> Option<Change> {
        if action.template != self.position || action.is_one_of_several {
            return None;
        }
        let heads = ["then"].into_iter().chain(self.needs_sequence(moved).then_some("sequence"));
        let ends = [moved[0], moved[moved.len() - 1]].map(|it| self.nodes[it].span);
        Some(Change::MoveInto(
            ends,
            self.nodes[action.node].span,
            heads.map(|it| (it, String::new())).collect(),
        ))
    }

    /// How to give `action` a `then` that holds the nodes `moved`.
    fn with_then(&self, action: LastAction, moved: &[NodeIndex]) -> String {
        let quote = |&node: &NodeIndex| {
            let block = if self.nodes[node].children.is_empty() { "" } else { " { ... }" };
            self.quote(node) + block
        };
        let mut block = Vec::from_iter(moved.iter().map(quote)).join("  ");
        if self.needs_sequence(moved) {
            block = format!("sequence {{ {block} }}");
        }
        let template = &self.templates[action.template];
        let (call, kept) = (
            self.quote_node(&template.nodes[action.node]),
            if action.has_then { "...  " } else { "" },
        );
        let mut fix = format!("write `{call} then {{ {kept}{block} }}`");
        if action.template != self.position {
            fix += &format!(" in the tree `{}`", template.header.name.text);
        }
        if action.is_one_of_several {
            fix += ", and likewise in the other branches";
        }
        fix
    }

    /// What a use of the tree whose whole body is `node` needs to know of its writes.
    pub(super) fn first_writes(&self, node: NodeIndex) -> Vec<Write> {
        const ENOUGH: usize = 8;
        let writes = self.writes_in(node).take_while(|_| self.endings[node].is_bookkeeping);
        writes.filter(|it| !self.allowed[it.node].contains(Lint::LostSet)).take(ENOUGH).collect()
    }

    /// The writes of `node` and of all below it, in written order.
    fn writes_in(&self, node: NodeIndex) -> impl Iterator<Item = Write> {
        // Those that XML has are left out, since its nodes may have several parents.
        let is_written = !self.template.header.allowed.contains(Lint::LostSet);
        let mut due = Vec::from_iter(is_written.then_some(node));
        let nodes = std::iter::from_fn(move || {
            due.pop().inspect(|&node| due.extend(self.nodes[node].children.iter().rev()))
        });
        nodes.flat_map(|node| self.own_writes(node))
    }

    fn own_writes(&self, node: NodeIndex) -> Vec<Write> {
        if let CheckedKind::Use { template, args } = &self.nodes[node].kind {
            let outer = |key| Local::of(key).map_or(Some(key), |Local(at)| key_of(args.get(at)?));
            let inner = self.summaries[*template].sets.iter();
            return inner.map(|it| Write { node, key: it.key.and_then(outer), ..*it }).collect();
        }
        let kind = self.kind(node).filter(|kind| !matches!(kind, Kind::For(..)));
        let write = |key| {
            let counts =
                matches!(kind, Some(Kind::Append(..))) || self.keys_mentioned(node).contains(&key);
            Write { node, key: Some(key), counts }
        };
        kind.and_then(Kind::written_key).map(write).into_iter().collect()
    }

    /// The keys in the expressions of `node` itself.
    fn keys_mentioned(&self, node: NodeIndex) -> HashSet<KeyId> {
        match &self.nodes[node].kind {
            CheckedKind::Plain { kind, .. } => kind.exprs().flat_map(|it| keys_read(it)).collect(),
            CheckedKind::Use { args, .. } => args.iter().flat_map(|it| keys_read(it)).collect(),
            CheckedKind::Run { tree, .. } => keys_read(tree).collect(),
            CheckedKind::Block(_) | CheckedKind::Broken => HashSet::new(),
        }
    }
}
