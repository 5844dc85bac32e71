//! Speaks of what an author wrote where the VM runs scaffolding. What that does is no concern of
//! theirs, so an account goes by the shown node, its children and its written tests.

use treeherd_vm::Outcome;
use treeherd_vm::format::recording::{FrameNumber, Phase};
use treeherd_vm::format::{KeyId, Kind, NodeId};

use super::replay::Replay;
use super::story::past_tense;
use super::{Explainer, Line, Obstacle};

/// So many of a node's other children are named in a reason.
const MOST_WITNESSES: usize = 4;

impl Explainer<'_> {
    pub(super) fn is_internal(&self, key: KeyId) -> bool {
        self.module.keys[key].is_internal()
    }
}

impl Replay<'_> {
    /// `succeeded`, `failed` or `was skipped`.
    pub fn ending(&self, node: NodeId, outcome: Outcome) -> &'static str {
        let is_skipped = self.explainer.outline.was_skipped(node, &self.picture);
        if is_skipped { "was skipped" } else { past_tense(outcome) }
    }

    /// Whether the root's latest run has come to a skip, though it may not have ended yet.
    pub fn is_root_skipped(&self) -> bool {
        let mut skips = self.explainer.outline.root().skips.iter();
        skips.any(|&skip| self.mark(skip).run > self.mark(NodeId::ROOT).run)
    }

    /// The innermost running node, if nothing but its scaffolding keeps the tree running.
    pub fn waiting_alone(&self) -> Option<NodeId> {
        let outline = &self.explainer.outline;
        let runs = |node: &NodeId| self.mark(*node).phase == Phase::Running;
        let below = |&node: &NodeId| outline[node].children.iter().copied().find(runs);
        let root = Some(NodeId::ROOT).filter(|root| self.activities.is_empty() && runs(root));
        std::iter::successors(root, below).last().filter(|&node| !outline.is_as_written(node))
    }

    /// An obstacle in words, if it lies in scaffolding and the usual words would be wrong.
    pub fn scaffolded_reasons(&self, obstacle: Obstacle, place: NodeId) -> Option<Vec<Line>> {
        use Obstacle::*;
        let (explainer, outline) = (self.explainer, &self.explainer.outline);
        let (node, by) = match obstacle {
            Guard(node) | Latched(node) | Paused(node) | Passed { parent: node, .. } => {
                (node, None)
            }
            Sibling { parent, by } => (parent, Some(by)),
            _ => return None,
        };
        let own = outline[node].id;
        let is_child = |it: NodeId| outline[it].id == it && outline[it].parent == Some(own);
        let is_series = matches!(explainer.kind(node), Kind::Sequence(_) | Kind::Selector(_));
        let ours = outline[own].children.iter().copied().rfind(|&child| child <= place);
        let is_usual = match obstacle {
            Passed { child, .. } => is_child(child),
            _ => by.is_some_and(is_child) && node == own && is_series,
        };
        if outline.is_as_written(node) || is_usual {
            return None;
        }
        if let Some(test) = self.test_at(by.unwrap_or(node), own, matches!(obstacle, Latched(_))) {
            return Some(vec![test]);
        }
        let about = |rest: &str| self.because(own, format!("{} {rest}", explainer.name(own)));
        if let Some(wait) = by.and_then(|by| self.timer_in(by, own)) {
            let is_over = self.mark(wait).phase != Phase::Running;
            return Some(vec![about(if is_over { "ran out" } else { "is not over" })]);
        }
        let has_ended = |&child: &NodeId| matches!(self.mark(child).phase, Phase::Ended(_));
        let is_guard = matches!(obstacle, Guard(_) | Latched(_));
        let mut others = Vec::from_iter(self.taking_part(own).filter(|&it| Some(it) != ours));
        let is_past = matches!(obstacle, Passed { .. }) || is_guard && others.is_empty();
        if let Some(child) = ours.filter(has_ended).filter(|_| is_past) {
            let (name, state) = (explainer.name(child), self.state(child));
            let ended = format!("{state} in frame {}", self.mark(child).since);
            return Some(vec![about(&format!(
                "is past {name}, which {ended}, and does not go back"
            ))]);
        }
        let was_halted = self.mark(place).phase == Phase::Aborted && self.stopped_now(place);
        let mut lines = vec![about(if was_halted { "aborted it" } else { "gives it no tick" })];
        others.sort_by_key(|&child| self.mark(child).run);
        for &child in &others[others.len().saturating_sub(MOST_WITNESSES)..] {
            let text = format!("its child {} {}", explainer.name(child), self.state(child));
            lines.push(self.because(child, text));
        }
        lines.extend(
            self.leading_child(own)
                .filter(|it| others.contains(it))
                .into_iter()
                .flat_map(|child| self.grounds(child)),
        );
        Some(lines)
    }

    /// The shown child that keeps `node` running, or else the last to have run in it.
    pub fn leading_child(&self, node: NodeId) -> Option<NodeId> {
        let rank = |&child: &NodeId| {
            let mark = self.mark(child);
            let runs = mark.phase == Phase::Running;
            (runs, mark.phase != Phase::Aborted, (!runs).then_some(mark.since), mark.run)
        };
        let is_skipped = self.explainer.outline.was_skipped(node, &self.picture);
        self.taking_part(node).filter(|_| !is_skipped).max_by_key(rank)
    }

    /// What `node`, which lies in `top`, has come to by itself, and the last test that it made.
    pub fn own_grounds(&self, node: NodeId, top: NodeId, floor: FrameNumber) -> Vec<Line> {
        let explainer = self.explainer;
        let mut tests = explainer.outline[node].tests.iter().copied();
        let last = tests.rfind(|&test| self.mark(test).run >= self.mark(node).run);
        let text = || format!("in it, {} {}", explainer.name(node), self.state(node));
        let state = (node != top).then(|| self.because(node, text()));
        let test = last.and_then(|test| self.guard(test, !self.was_latched(test, floor)));
        state.into_iter().chain(test).collect()
    }

    /// The shown children that have a part in the latest run of `node`.
    fn taking_part(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let children = self.explainer.outline[node].children.iter().copied();
        children.filter(move |&child| child > node && self.is_member(node, child))
    }

    fn state(&self, node: NodeId) -> &'static str {
        match self.mark(node).phase {
            Phase::Ended(outcome) => self.ending(node, outcome),
            Phase::Aborted => "was aborted",
            _ => "is running",
        }
    }

    /// The scaffolding of `own` that gives `top` its result, from the top down.
    fn deciders(&self, top: NodeId, own: NodeId) -> impl Iterator<Item = NodeId> {
        let all = std::iter::successors(Some(top), |&node| self.decider(node));
        all.take_while(move |&node| self.explainer.outline[node].id == own)
    }

    /// The result of the written test that decides `top`, if one does.
    fn test_at(&self, top: NodeId, own: NodeId, is_latched: bool) -> Option<Line> {
        let is_written = |&node: &NodeId| self.explainer.outline.written_test(node).is_some();
        self.guard(self.deciders(top, own).find(is_written)?, !is_latched)
    }

    fn timer_in(&self, top: NodeId, own: NodeId) -> Option<NodeId> {
        self.deciders(top, own).find(|&node| matches!(self.explainer.kind(node), Kind::Wait(_)))
    }
}
