//! Controls that run their children one after another. `go_on` is the result that leads to the
//! next child, which a skip does too.

use treeherd_vm::Outcome::{self, Failure, Success};
use treeherd_vm::format::Kind;

use super::keys::{Key, Site};
use super::sketch::when_else;
use super::sketch::{self, Sketch, in_case, not, nothing, on, on_abort, sequence, series};
use super::skips::{Piece, all_skipped};
use crate::model::{Name, NodeKind};

/// `Sequence` and `Fallback`.
pub fn plain(go_on: Outcome, children: Vec<Piece>) -> Piece {
    let skipped = all_skipped(&children);
    Piece::new(series(go_on, children.into_iter().map(|child| child.node)), go_on, skipped)
}

/// `ReactiveSequence` and `ReactiveFallback`.
pub fn reactive(go_on: Outcome, children: Vec<Piece>) -> Piece {
    let skipped = all_skipped(&children);
    let steps = children.into_iter().map(|child| child.node);
    Piece::new(sketch::reactive(go_on, steps), go_on, skipped)
}

/// `AsyncSequence` and `AsyncFallback`.
pub fn yielding(site: &mut Site, go_on: Outcome, mut children: Vec<Piece>) -> Piece {
    let (skipped, last) = (all_skipped(&children), children.pop());
    let steps = site.each_child(children, |site, _, child| match go_on {
        Success => [then_yield(site, child)],
        Failure => [not(then_yield(site, child.inverted()))],
    });
    Piece::new(series(go_on, steps.into_iter().chain(last.map(|last| last.node))), go_on, skipped)
}

/// `SequenceWithMemory`, which goes back to its first child only after its last.
pub fn with_memory(site: &mut Site, mut children: Vec<Piece>) -> Piece {
    let (next, mut skipped, last) = (site.counter("next"), all_skipped(&children), children.pop());
    let mut steps = Vec::new();
    if let Some(all) = skipped.take() {
        let is_whole = site.flag("whole");
        steps.push(is_whole.set(next.get().is(0)));
        skipped = Some(is_whole.get() & all);
    }
    steps.extend(site.each_child(children, |site, position, child| {
        let child = child.map(|node| sequence([node, next.set(position + 1)]));
        [in_case(next.get().below(position + 1), then_yield(site, child))]
    }));
    steps.extend(last.map(|last| sequence([last.node, next.set(0)])));
    Piece::new(sequence(steps), Success, skipped)
}

/// `SequenceStar`, which takes up again at a child that has failed.
pub fn star(site: &mut Site, children: Vec<Piece>) -> Piece {
    let (next, skipped, count) = (site.counter("next"), all_skipped(&children), children.len());
    let steps = site.each_child(children, |_, position, child| {
        let step = on(Failure, child.node, next.set(position));
        [if position + 1 == count { step } else { in_case(next.get().below(position + 1), step) }]
    });
    let node = on_abort(sequence(steps.into_iter().chain([next.set(0)])), next.set(0));
    Piece::new(node, Success, skipped)
}

/// `PersistentSequence`, which looks in every tick which child `index` names.
pub fn persistent(site: &mut Site, index: Name, children: Vec<Piece>) -> Piece {
    let next = Key(index);
    let steps = site.each_child(children, |_, position, child| {
        let step = sequence([child.node, next.set(position + 1)]);
        [when_else(next.get().below(position + 1), step, nothing())]
    });
    Piece::from(sketch::reactive(Success, steps)).after(next.set(0), next.set(0))
}

/// Runs `child`. If that succeeds in its first tick, and is not skipped, the success waits a tick.
fn then_yield(site: &mut Site, child: Piece) -> Sketch {
    // A loop waits a tick after just such a round.
    let two = site.value(2);
    let twice = |body| Sketch::new(NodeKind::Counted(Kind::Repeat, two), [body]);
    match (child.test(), child.node.facts.runs) {
        (None, false) => sequence([child.node, twice(nothing())]),
        (Some(skipped), false) => sequence([child.node, in_case(!skipped, twice(nothing()))]),
        (None, true) => {
            let is_done = site.flag("done");
            let once = in_case(!is_done.get(), sequence([child.node, is_done.set(true)]));
            sequence([is_done.set(false), twice(once)])
        }
        // Beside a child that runs, the pause is over before the child is.
        (Some(skipped), true) => {
            Sketch::bare(Kind::Parallel(None), [child.node, in_case(!skipped, twice(nothing()))])
        }
    }
}
