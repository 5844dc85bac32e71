//! Lints on the order of a node's children.

use std::collections::HashSet;

use treeherd_vm::format::{Kind, Order};

use super::Linter;
use super::behaviour::Behaviour;
use super::traits::{EachTick, NextChild, Traits};
use crate::diagnostic::{Advice, Change, Lint};
use crate::model::{Node, NodeIndex};
use crate::template::CheckedKind;

/// The blocks of `then` and `finally`, in which each node runs whatever the one before it gave.
pub fn brief_blocks(nodes: &[Node<CheckedKind>]) -> HashSet<NodeIndex> {
    let has_one =
        |node: &&Node<CheckedKind>| matches!(node.kind.plain(), Some(Kind::Then | Kind::DoFinally));
    let is_plain =
        |&block: &NodeIndex| nodes[block].kind.plain() == Some(&Kind::Sequence(Order::Resuming));
    nodes.iter().filter(has_one).map(|node| node.children[1]).filter(is_plain).collect()
}

impl Linter<'_> {
    pub(super) fn flow(&mut self, node: NodeIndex) {
        let Some(kind) = self.kind(node) else { return };
        let children = &self.nodes[node].children;
        match Traits::of(kind).next_child {
            NextChild::Regardless => {}
            NextChild::AfterSuccess if self.brief_blocks.contains(&node) => {}
            NextChild::AfterSuccess => {
                let help = "move it up, or let the node before it succeed";
                self.after(node, |it| !it.can.succeed, "this never succeeds", help);
                children[..children.len() - 1].iter().for_each(|&child| self.if_in_sequence(child));
            }
            NextChild::AfterFailure => {
                let help = "move it up, or put the node before it under a `when` or an `if`";
                self.after(node, |it| !it.can.fail, "this never fails", help);
            }
            NextChild::AfterAbort => {
                let help = "to do something however the body ends, write `do { } finally { }`";
                self.after(
                    node,
                    |it| !it.can.run,
                    "this always ends at once, so it is never aborted",
                    help,
                );
            }
            NextChild::AfterRunning => {
                let help = "to race against a test, write `wait until`";
                self.after(node, |it| !it.can.run, "this always ends the race at once", help);
            }
        }
        self.utility_interrupts(node);
        if !self.aborts_before_calling(node) {
            return;
        }
        for (child, behaviour) in self.passed_every_tick(node) {
            let Some(span) = behaviour.unguarded else {
                self.instant_interrupts(node, child);
                continue;
            };
            self.count(span, None);

            // While it cools down it fails, which would end a sequence.
            let (title, heads): (_, &[_]) = match kind {
                Kind::Sequence(_) => (
                    "Guard it with `cooldown 1s`, and ignore its failure",
                    &["force_success", "cooldown 1s"],
                ),
                _ => ("Guard it with `cooldown 1s`", &["cooldown 1s"]),
            };
            let message = "this runs again in every tick, and interrupts what comes after it";
            self.report
                .warn(Lint::RestartsEveryTick, self.allowed[child], span, message)
                .related(self.nodes[node].span, "every tick of this begins at its first child")
                .help(
                    "guard it with `when`, `on` or `cooldown`, or move it before the reactive node",
                )
                .offer(title, [Change::wrap(self.nodes[child].span, heads)]);
        }
    }

    /// Whether `node` aborts its running child before an earlier one calls the host.
    pub(super) fn aborts_before_calling(&self, node: NodeIndex) -> bool {
        matches!(
            self.kind(node),
            Some(Kind::Sequence(Order::Reactive) | Kind::Selector(Order::Reactive))
        )
    }

    /// The children of a reactive `node` that a tick can pass on its way to a later, running one.
    /// Each behaviour is as if in a sequence: success is the result that passes.
    pub(super) fn passed_every_tick(&self, node: NodeIndex) -> Vec<(NodeIndex, Behaviour)> {
        let Some(Traits { each_tick: EachTick::Rescans, next_child, .. }) =
            self.kind(node).map(Traits::of)
        else {
            return Vec::new();
        };
        let is_selector = next_child == NextChild::AfterFailure;
        let children = &self.nodes[node].children;
        let last_lasting = children.iter().rposition(|&child| self.behaviours[child].can.run);
        let earlier = children[..last_lasting.unwrap_or(0)].iter();
        let earlier = earlier.map(|&child| (child, self.behaviours[child].swapped_if(is_selector)));
        earlier.take_while(|(_, behaviour)| behaviour.can.succeed).collect()
    }

    /// Reports the child of `parent` after the first that `blocks` the way.
    fn after(&mut self, parent: NodeIndex, blocks: fn(Behaviour) -> bool, why: &str, help: &str) {
        let children = &self.nodes[parent].children;
        let blocks = |&child: &NodeIndex| blocks(self.behaviours[child]);
        let Some(at) = children.iter().position(blocks) else { return };
        let (cause, dead) = (self.nodes[children[at]].span, &children[at + 1..]);
        let (Some(&first), Some(&last)) = (dead.first(), dead.last()) else { return };
        let (mut help, spans) = (Advice::new(help), [first, last].map(|it| self.nodes[it].span));
        let next_child = self.kind(parent).map(|kind| Traits::of(kind).next_child);
        if matches!(next_child, Some(NextChild::AfterSuccess | NextChild::AfterFailure)) {
            if !dead.iter().any(blocks) {
                help = help.by("Move it up, so that it runs first", [Change::MoveUp(spans, cause)]);
            }
            help = help.by("Remove what cannot be reached", [Change::Remove(spans)]);
        }
        if next_child == Some(NextChild::AfterRunning)
            && matches!(self.kind(children[at]), Some(Kind::Check(_)))
        {
            help = help.by_renaming(cause, Some("check"), "wait until");
        }
        // The block of a `finally` has to end at once.
        if next_child == Some(NextChild::AfterAbort) && !self.behaviours[first].can.run {
            let keyword = self.nodes[parent].span;
            // JSON names the node for its clause.
            help = help.by_renaming(keyword, Some("on_abort"), "do_finally");
            let clause = Change::Reword(keyword.to(spans[0].before()), "on_abort", "finally");
            help = help.by("Change `on_abort` to `finally`", [clause]);
        }
        self.unreachable(first, (cause, why), help);
    }

    fn if_in_sequence(&mut self, first: NodeIndex) {
        let is_if = |&node: &NodeIndex| matches!(self.kind(node), Some(Kind::If(_)));
        let next = |&node: &NodeIndex| self.nodes[node].children.get(1).copied().filter(is_if);
        let last = std::iter::successors(Some(first).filter(is_if), next).last();
        if let Some(last) = last.filter(|&last| self.nodes[last].children.len() == 1) {
            let span = self.nodes[last].span;
            let otherwise = |node| Change::AddBlock(span, Some("else"), node);
            let message = "if this test is false, the sequence fails and the rest is skipped";
            self.report
                .warn(Lint::IfEndsSequence, self.allowed[last], span, message)
                .help("to go on, write `if ... else { success }`; to stop, `else { failure }`")
                .offer("Go on, with `else { success }`", [otherwise("success")])
                .offer("Stop, with `else { failure }`", [otherwise("failure")]);
        }
    }
}
