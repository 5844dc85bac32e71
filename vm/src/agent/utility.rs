//! What a running `utility` keeps: in the row, its scores; in hidden columns, its standing.

use super::{Agent, Environment};
use crate::arena::Row;
use crate::format::NodeId;
use crate::plan::{CHILDREN_IN_A_WORD, OperandId, Ranking, Role, Standing};
use crate::table::Span;
use crate::values::Raw;

/// Keeps which child is `running`, and then each child's score, for as long as the `utility` runs:
/// a tick that resumes further down needs this order if the child fails.
#[inline(always)]
pub fn keep_scores<'a, E: Environment<'a>>(
    environment: &mut E,
    row: impl Fn(&mut E) -> &mut Row,
    (node, scores, wide): (NodeId, Span<OperandId>, bool),
    running: Option<usize>,
) {
    let plan = &environment.world().plan;
    let (state, words) = (plan.nodes[node].state, 1 + u32::from(wide));
    let place = |index: u32| state.plus(1 + index * words);
    row(environment)[state] = running.map_or(u32::MAX, |index| index as u32);
    let Some((&margin, scores)) = plan.operands.span(scores).split_last() else { return };
    for (index, &code) in (0..).zip(scores) {
        let score = environment.value(code);
        row(environment).store(place(index), words, score);
    }
    let margin = environment.value(margin);
    if let Some(at) = running.map(|index| place(index as u32)) {
        let score = row(environment).load(at, words);
        let raised = match wide {
            true => Raw::of(score.get::<f64>() + margin.get::<f64>()),
            false => Raw::of(score.get::<f32>() + margin.get::<f32>()),
        };
        row(environment).store(at, words, raised);
    }
}

impl<'a> Agent<'a> {
    /// The position of the child of `node` that its lane's cursor is in.
    #[inline(always)]
    pub fn running_child(&self, node: NodeId) -> Option<usize> {
        let (plan, cursor) = (self.plan(), self.cursor_at(node).node());
        plan.children(node).position(|child| plan.nodes[child].end > cursor)
    }

    /// The `utility`s above `node`, innermost first, that have slept through a change of score.
    #[inline]
    pub fn unscored_above(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let above = self.plan().rankings_above(node);
        above.filter(|(_, ranking)| self.bit(ranking.unscored)).map(|(node, _)| node)
    }

    /// Brings the scores above a steady action up to date. Polling would have read them before it
    /// called the action, so this has to come before the host's first write.
    #[inline(never)]
    pub fn rescore(mut self) {
        for (node, ranking) in self.plan().rankings_above(self.cursor_at(NodeId::ROOT).node()) {
            if self.bit(ranking.unscored) {
                let running = self.running_child(node);
                keep_scores(
                    &mut self,
                    |agent| agent.row,
                    (node, ranking.scores, ranking.wide),
                    running,
                );
                self.set_bit(ranking.unscored, false);
            }
        }
    }

    /// A tick has just read the scores, so whatever it wrote before that is no longer news.
    #[inline(always)]
    pub fn note_scored(&mut self, ranking: &Ranking) {
        self.set_bit(ranking.unscored, false);
        ranking.signals.iter().for_each(|&signal| self.row.lower(signal));
    }

    /// Notes each child's `standing`. Unless the ranking's predicates are known to be false for
    /// that, they are taken to be, and the next frame tests whether they are.
    #[inline(always)]
    pub fn set_standing(
        &mut self,
        ranking: &Ranking,
        standing: impl Fn(&Row, u32) -> Option<Standing>,
    ) {
        let mut is_news = false;
        for &signal in &ranking.signals {
            is_news |= self.put_quietly(signal, false);
        }
        let children = ranking.scores.len() as u32 - 1;
        for (first, column) in
            (0..).step_by(CHILDREN_IN_A_WORD as usize).zip(ranking.standing.ids())
        {
            let bit = |index| standing(self.row, index).map_or(0, |standing| standing.bit(index));
            let word =
                Raw::from_word((first..children.min(first + CHILDREN_IN_A_WORD)).map(bit).sum());
            if is_news || self.read(column) != word {
                self.store_and_mark(column, word);
            }
        }
    }
}

impl crate::plan::Plan {
    /// The `utility`s above `node` that can sleep, innermost first.
    #[inline]
    fn rankings_above(&self, node: NodeId) -> impl Iterator<Item = (NodeId, &Ranking)> {
        let up = |&node: &NodeId| Some(self.nodes[node].guardian).filter(|&it| it != NodeId::ROOT);
        core::iter::successors(up(&node), up).filter_map(|node| match self.nodes[node].role {
            Role::Utility(id) => Some((node, &self.rankings[id])),
            _ => None,
        })
    }
}
