//! Nodes that pick among their children: `cycle`, `random`, `shuffle` and `utility`.

use core::cmp::Ordering;

use super::Walk;
use crate::Host;
use crate::bits::ones;
use crate::format::NodeId;
use crate::plan::{Link, OperandId, ScopeId};
use crate::random::Stream;
use crate::table::Span;
use crate::values::Raw;

/// No weight counts for more, so that their sum is finite.
const HEAVIEST: f64 = 1e300;

impl<H: Host> Walk<'_, H> {
    pub(super) fn cycle(&mut self, node: NodeId) -> Link {
        self.enter_nth(node, self.agent.row[self.node(node).state] as usize)
    }

    pub(super) fn draw(&mut self, node: NodeId, weights: Span<OperandId>) -> Link {
        self.scratch.weights.clear();
        let mut total = 0.0;
        for &code in self.agent.plan().operands.span(weights) {
            let weight: f64 = self.evaluate(code, self.node(node).own).get();
            let weight = if weight > 0.0 { weight.min(HEAVIEST) } else { 0.0 };
            self.scratch.weights.push(weight);
            total += weight;
        }
        if total == 0.0 {
            return self.node(node).failure;
        }
        let point = self.random(Stream::unit) * total;
        // Rounding can put the point at the very end, where the last child with a weight has it.
        let (mut sum, mut chosen) = (0.0, 0);
        for (index, &weight) in self.scratch.weights.iter().enumerate() {
            chosen = if weight > 0.0 && sum <= point { index } else { chosen };
            sum += weight;
        }
        self.enter_nth(node, chosen)
    }

    /// The order is fixed by a stream of the node's own, which it keeps in two words. A bit for
    /// each child that is yet to be tried follows.
    pub(super) fn shuffle(&mut self, node: NodeId, children: u32, next: Link) -> Link {
        let info = self.node(node);
        self.scope = info.own;
        let seed = self.random(Stream::next);
        self.claim();
        self.agent.row.store(info.state, 2, Raw::from_long(seed));
        for word in 0..children.div_ceil(32) {
            self.agent.row[info.state.plus(2 + word)] =
                u32::MAX >> (32 * (word + 1)).saturating_sub(children);
        }
        next
    }

    pub(super) fn deal(&mut self, node: NodeId, children: u32, exhausted: Link) -> Link {
        let (state, row) = (self.node(node).state, &mut *self.agent.row);
        let words = (0..children.div_ceil(32)).map(|word| (word, state.plus(2 + word)));
        let untried: u32 = words.clone().map(|(_, at)| row[at].count_ones()).sum();
        let mut stream = Stream(row.load(state, 2).low);
        let mut skipped = stream.below(untried.into()) as u32;
        row.store(state, 2, Raw::from_long(stream.0));
        for (word, at) in words {
            if let Some(bit) = ones(row[at]).nth(skipped as usize) {
                row[at] ^= 1 << bit;
                return self.enter_nth(node, 32 * word as usize + bit);
            }
            skipped -= row[at].count_ones();
        }
        exhausted
    }

    /// Keeps which child is running, and then each child's score, for as long as the `utility`
    /// runs: a tick that resumes further down needs this order if the child fails.
    pub(super) fn rank(
        &mut self,
        node: NodeId,
        scores: Span<OperandId>,
        wide: bool,
        resumed: bool,
    ) {
        let (plan, info) = (self.agent.plan(), self.node(node));
        let words = 1 + u32::from(wide);
        let place = |index: u32| info.state.plus(1 + index * words);
        let cursor = self.agent.cursor_at(node).node();
        let running =
            plan.children(node).position(|child| resumed && plan.nodes[child].end > cursor);
        self.claim();
        self.agent.row[info.state] = running.map_or(u32::MAX, |index| index as u32);

        let Some((&margin, scores)) = plan.operands.span(scores).split_last() else { return };
        for (index, &code) in (0..).zip(scores) {
            let score = self.evaluate(code, info.own);
            self.agent.row.store(place(index), words, score);
        }
        let margin = self.evaluate(margin, info.own);
        if let Some(at) = running.map(|index| place(index as u32)) {
            let score = self.agent.row.load(at, words);
            let raised = match wide {
                true => Raw::of(score.get::<f64>() + margin.get::<f64>()),
                false => Raw::of(score.get::<f32>() + margin.get::<f32>()),
            };
            self.agent.row.store(at, words, raised);
            self.contest(node);
        }
    }

    /// Ticks the best child that ranks below the one at position `after`.
    pub(super) fn next_best(
        &mut self,
        node: NodeId,
        after: Option<u32>,
        wide: bool,
        settle: ScopeId,
    ) -> Link {
        let (info, row) = (self.node(node), &*self.agent.row);
        let score = |index: u32| match wide {
            true => row.load(info.state.plus(1 + 2 * index), 2).get::<f64>(),
            false => row.load(info.state.plus(1 + index), 1).get::<f32>().into(),
        };
        let order = |a: u32, b: u32| {
            let (x, y, running) = (score(a), score(b), row[info.state]);
            let by_score = y.partial_cmp(&x).unwrap_or_else(|| x.is_nan().cmp(&y.is_nan()));
            by_score.then((a != running, a).cmp(&(b != running, b)))
        };
        let best = (0..)
            .zip(self.agent.plan().children(node))
            .filter(|&(index, _)| after.is_none_or(|after| order(after, index) == Ordering::Less))
            .min_by(|a, b| order(a.0, b.0));
        let Some((_, child)) = best else { return info.failure };

        match self.rival.under(node) {
            Some(cursor) if self.agent.plan().subtree(child).contains(cursor) => {
                self.spare_rival();
                return self.resume_child(child);
            }
            Some(_) => {}
            // If this child goes on running, the next tick ranks it differently.
            None => self.effect(settle),
        }
        self.node(child).enter
    }

    fn enter_nth(&self, node: NodeId, index: usize) -> Link {
        let child = self.agent.plan().children(node).nth(index);
        child.map_or(self.node(node).failure, |child| self.node(child).enter)
    }
}
