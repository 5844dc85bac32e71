//! The `maybe-none` lint: `who.key` where nothing shows that `who` is not `none`.
//!
//! It reads inlined trees, since the guard is often in one tree and the read in another. There each
//! test has been given guards of its own, so only the reads outside tests are left to find.

mod known;
mod reads;

use std::collections::HashSet;

use known::{Known, Place, Term};
use treeherd_vm::format::{Id, Kind, Module, NodeId, Op, Order, Table, TreeDef};

use super::bounds::reads_remote;
use super::traits::{EachTick, NextChild, Traits};
use crate::diagnostic::{Lint, Report};
use crate::inline::Origin;
use crate::outcomes::Outcomes;
use crate::postfix::{Identities, Postfix};
use crate::source::Sources;

enum Task {
    Visit(NodeId, Place),
    /// Notes what follows from the test of `node` being `truth`, for `term`.
    Assume {
        node: NodeId,
        truth: bool,
        term: Term,
    },
    /// Notes what follows from `node`, at `place`, having succeeded or failed.
    Ended {
        node: NodeId,
        place: Place,
        has_succeeded: bool,
        term: Term,
    },
    ForgetAfter(usize),
}

struct Walk<'a> {
    module: &'a Module,
    tree: &'a TreeDef,
    origins: &'a Table<NodeId, Origin>,
    sources: &'a Sources,
    outcomes: Vec<Outcomes>,
    /// The blocks of `then` and `finally`, which go on after a failure.
    brief_blocks: HashSet<NodeId>,
    identities: Identities,
    known: Known,
    report: &'a mut Report,
}

/// Reports the reads in `tree`, whose nodes have these `origins`.
pub fn lint(
    module: &Module,
    tree: &TreeDef,
    origins: &Table<NodeId, Origin>,
    sources: &Sources,
    report: &mut Report,
) {
    if !tree.nodes.iter().flat_map(|node| node.kind.exprs()).any(|code| reads_remote(code)) {
        return;
    }
    let mut outcomes = vec![Outcomes::default(); tree.nodes.len()];
    for node in (0..outcomes.len()).rev().map(NodeId::at) {
        let children = tree.children(node).map(|child| outcomes[child.index()]);
        outcomes[node.index()] = Outcomes::of(&tree.nodes[node].kind, children, module);
    }
    let handled =
        tree.nodes.rows().filter(|(_, node)| matches!(node.kind, Kind::Then | Kind::DoFinally));
    let brief_blocks = handled.filter_map(|(node, _)| tree.children(node).nth(1)).collect();
    let (identities, known) = Default::default();
    let mut walk =
        Walk { module, tree, origins, sources, outcomes, brief_blocks, identities, known, report };
    let root = Place {
        entry: NodeId::ROOT,
        region: NodeId::ROOT,
        entered_under: NodeId::ROOT,
        used_at: None,
    };
    let mut tasks = vec![Task::Visit(NodeId::ROOT, root)];
    while let Some(task) = tasks.pop() {
        match task {
            Task::Visit(node, _) if origins[node].allowed.contains(Lint::MaybeNone) => {}
            Task::Visit(node, place) => {
                walk.reads(node, place);
                tasks.extend(walk.descend(node, place).into_iter().rev());
            }
            Task::Assume { node, truth, term } => walk.assume(node, truth, term),
            Task::Ended { node, place, has_succeeded, term } => {
                walk.ended(node, place, has_succeeded, term)
            }
            Task::ForgetAfter(count) => walk.known.forget_after(count),
        }
    }
}

impl Walk<'_> {
    fn postfix<'c>(&mut self, code: &'c [Op]) -> Postfix<'c> {
        Postfix::new(code, self.module, &mut self.identities)
    }

    /// The tasks for the children of `node`, in order.
    fn descend(&self, node: NodeId, mut place: Place) -> Vec<Task> {
        let (kind, count) = (&self.tree.nodes[node].kind, self.known.count());
        let Traits { each_tick, next_child, .. } = Traits::of(kind);
        let is_in_turn = matches!(next_child, NextChild::AfterSuccess | NextChild::AfterFailure);
        if matches!(kind, Kind::Tree(_)) && node != NodeId::ROOT {
            place.used_at = Some(self.origins[node].span);
        }
        let goes_on = self.brief_blocks.contains(&node) && *kind == Kind::Sequence(Order::Resuming);
        let (mut tasks, mut has_lasted) = (Vec::new(), false);
        for (position, child) in self.tree.children(node).enumerate() {
            place = self.place_of(child, node, place, has_lasted && is_in_turn);
            if kind.has_handler() && position == 1 {
                place = Place { region: child, ..place }.later(child);
            }
            if let Kind::If(_) | Kind::When(_) = kind {
                let term = place.term(matches!(kind, Kind::When(_)));
                let assume = Task::Assume { node, truth: position == 0, term };
                tasks.extend([assume, Task::Visit(child, place), Task::ForgetAfter(count)]);
                continue;
            }
            tasks.push(Task::Visit(child, place));

            has_lasted = self.outcomes[child.index()].run;
            let next = self.tree.nodes[child].end;
            let is_monitor = matches!(
                (kind, &self.tree.nodes[child].kind),
                (Kind::Parallel(None), Kind::Check(_))
            );
            if (is_in_turn && !goes_on || is_monitor) && next < self.tree.nodes[node].end {
                let after = self.place_of(next, node, place, has_lasted && is_in_turn);
                let term = after.term(is_monitor || matches!(each_tick, EachTick::Rescans));
                let has_succeeded = next_child != NextChild::AfterFailure;
                tasks.push(Task::Ended { node: child, place, has_succeeded, term });
            }
        }
        tasks.push(Task::ForgetAfter(count));
        tasks
    }

    /// The place of `child`, given that of its `parent` or of the child before it.
    fn place_of(&self, child: NodeId, parent: NodeId, before: Place, has_lasted: bool) -> Place {
        let kind = &self.tree.nodes[parent].kind;
        let is_entered_later = match kind {
            Kind::Uninterruptible => return Place { region: child, ..before },
            Kind::Claim(_) | Kind::TryClaim(_) | Kind::Repeat(_) | Kind::Retry(_) => true,
            Kind::For(..) | Kind::Sequence(Order::Shuffled) | Kind::Selector(Order::Shuffled) => {
                self.outcomes[parent.index()].run
            }
            Kind::When(_) => self.tree.children(parent).count() == 2,
            // The first is taken for an `on`, whose test holds at each entry.
            Kind::RestartOn(_) | Kind::PauseWhile(_) | Kind::Parallel(_) => false,
            _ => !matches!(Traits::of(kind).each_tick, EachTick::Nothing),
        };
        if has_lasted || is_entered_later { before.later(child) } else { before }
    }

    fn assume(&mut self, node: NodeId, truth: bool, term: Term) {
        if let Some(test) = self.tree.nodes[node].kind.test() {
            let postfix = self.postfix(test);
            self.known.assume(&postfix, test.len() - 1, truth, term);
        }
    }

    fn ended(&mut self, mut node: NodeId, place: Place, has_succeeded: bool, term: Term) {
        // A subtree ends as its body does. A sequence succeeds as its last child does, and so, near
        // enough, does `selector { check target != none  Find(target) }`.
        while match self.tree.nodes[node].kind {
            Kind::Tree(_) => true,
            Kind::Sequence(Order::Resuming) | Kind::Selector(Order::Resuming) => has_succeeded,
            _ => false,
        } {
            let Some(last) = self.tree.children(node).last() else { return };
            node = last;
        }
        let mut written = Vec::new();
        match &self.tree.nodes[node].kind {
            Kind::Check(_) | Kind::WaitUntil(_) => self.assume(node, has_succeeded, term),
            Kind::If(_) if has_succeeded && self.outcomes[node.index()].run => {}
            // As in `selector { when target == none { Idle }  Chase(target.pos) }`.
            Kind::If(_) | Kind::When(_) if self.tree.children(node).count() == 1 => {
                self.assume(node, has_succeeded, term);
            }
            Kind::Set(key, value) if has_succeeded => {
                let value = self.postfix(value);
                written.extend(self.known.has(&value, value.code.len() - 1, place).then_some(*key));
            }
            // A leaf that has succeeded is taken to have found what it was asked for.
            Kind::Leaf(call) if has_succeeded => {
                let outs = call.args.iter().flatten().filter(|op| matches!(op, Op::Out(_)));
                written.extend(outs.filter_map(|op| op.key()));
            }
            _ => {}
        }
        for key in written {
            let who = self.postfix(&[Op::Key(key)]).identity(0);
            self.known.add(who, term);
        }
    }
}
