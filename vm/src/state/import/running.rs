//! Puts an agent's running nodes in place, under a tree that may have been edited.

use alloc::vec::Vec;
use core::cmp::Reverse;

use crate::agent::Agent;
use crate::arena::{Cursor, Time};
use crate::format::{Expr, Invocation, KeyId, Kind, ListId, NodeId, Op};
use crate::host::Outcome;
use crate::plan::{Role, argument_words};
use crate::state::record::Progress;
use crate::state::{Farewell, Fate, Migration};
use crate::values::Raw;
use crate::world::World;

impl Migration<'_> {
    /// Puts the running nodes in place, and returns the calls that end those which are gone.
    pub(super) fn running(
        &mut self,
        running: &[(NodeId, Progress)],
        agent: &mut Agent<'_>,
    ) -> Vec<Farewell> {
        let nodes = &self.tree().nodes;
        let mut gone = Vec::new();
        // Going backwards: the nearest running node after this one, and the nearest that is kept.
        let (mut next, mut next_kept) = (NodeId(u32::MAX), NodeId(u32::MAX));
        for &(old, ref progress) in running.iter().rev() {
            if let Progress::Ended(outcome) = *progress {
                self.keep_result(old, outcome, agent);
                continue;
            }
            let (is_deepest, holds_kept) = (next >= nodes[old].end, next_kept < nodes[old].end);
            let fate = match self.matching.nodes[old] {
                // Only a sequence or a link of an `else` chain can be gone from around a kept node.
                None => Some(Fate::Dropped).filter(|_| !holds_kept),
                Some(node)
                    if is_deepest || holds_kept || agent.plan().nodes[node].role == Role::Fork =>
                {
                    self.keep(old, node, progress, is_deepest, agent);
                    Some(Fate::Kept).filter(|_| is_deepest)
                }
                Some(node) => {
                    agent.row.set_cursor(agent.plan().nodes[node].lane, Cursor::entering(node));
                    Some(Fate::Reset)
                }
            };
            if let Some(fate) = fate {
                *self.node_fates.entry((old, fate)).or_default() += 1;
            }
            if matches!(fate, Some(Fate::Dropped | Fate::Reset)) {
                gone.extend(self.parting(old, progress).map(|farewell| (old, farewell)));
            }
            next = old;
            next_kept = if self.matching.nodes[old].is_some() { old } else { next_kept };
        }
        // As in any abort: left to right, and children before their parent.
        gone.sort_by_key(|&(node, _)| (nodes[node].end, Reverse(node)));
        gone.into_iter().map(|(_, farewell)| farewell).collect()
    }

    fn keep_result(&self, child: NodeId, outcome: Outcome, agent: &mut Agent<'_>) {
        let place = self.matching.places[child].map(|child| &agent.plan().nodes[child]);
        if let Some(child) = place.filter(|child| child.role != Role::Monitor) {
            agent.row.set_cursor(child.lane, Cursor::IDLE.ended(outcome));
        }
    }

    /// Gives `node` the progress of its old self. Its children have had theirs.
    fn keep(
        &self,
        old: NodeId,
        node: NodeId,
        progress: &Progress,
        is_deepest: bool,
        agent: &mut Agent<'_>,
    ) {
        let (world, now) = (agent.world, agent.now());
        let (info, kind) = (&world.plan.nodes[node], &world.tree_def().nodes[node].kind);
        let (state, row) = (info.state, &mut *agent.row);
        let mut cursor = Cursor::at(node);
        match (progress, kind) {
            (Progress::Entering, _) => cursor = Cursor::entering(node),
            (&Progress::Finished(outcome), _) => cursor = cursor.ended(outcome),
            (&Progress::Acting { serial, since_call }, _) => {
                (cursor, row[info.lane.serial()]) = (Cursor::acting(node), serial);
                if matches!(info.role, Role::Action { updates: true, .. }) {
                    row.set_time(state, now.saturating_sub(since_call));
                }
            }
            (&Progress::Timing { left }, _) => row.set_time(state, now.saturating_add(left)),
            (&Progress::Serving { left, period }, Kind::Service(_, every)) => {
                row.set_time(state, now.saturating_add(left));
                row.set_time(
                    state.plus(2),
                    constant(every).map_or(period, Raw::get::<Time>).max(0),
                );
            }
            (_, Kind::Repeat(Some(count)) | Kind::Retry(Some(count))) => {
                // A loop that gains a count which is not constant makes this round its last.
                let written = constant(count).map(|count| count.get::<i32>().max(1) as u32);
                row[state] = match *progress {
                    Progress::Counting { left } => left.min(written.unwrap_or(left)).max(1),
                    _ => written.unwrap_or(1),
                };
            }
            (&Progress::Gathering { needed }, Kind::Parallel(count)) => {
                let written =
                    count.as_ref().map_or(Some(i32::MAX), |count| constant(count).map(Raw::get));
                gather(agent, node, written.unwrap_or(needed as i32));
            }
            (Progress::Running, Kind::Cycle) if matches!(info.role, Role::Cycle { .. }) => {
                // It is the running child's turn, wherever that now stands.
                let running = row.cursor(info.lane).node();
                let earlier = |&child: &NodeId| world.plan.nodes[child].end <= running;
                row[state] = world.plan.children(node).take_while(earlier).count() as u32;
            }
            (Progress::Shuffling { stream, tried }, _) => {
                row.store(state, 2, Raw::from_long(*stream));
                let mut tried: Vec<_> =
                    tried.iter().filter_map(|&old| self.matching.places[old]).collect();
                tried.sort_unstable();
                for (child, index) in world.plan.children(node).zip(0..) {
                    let untried = tried.binary_search(&child).is_err();
                    row[state.plus(2 + index / 32)] |= u32::from(untried) << (index % 32);
                }
            }
            (Progress::Deferring(args), Kind::Finally(call)) => {
                let args = self.deferred(world, old, args, call);
                row.store_all(state, argument_words(world.module(), call.leaf), &args);
            }
            _ => {}
        }
        if is_deepest || info.role == Role::Fork {
            agent.row.set_cursor(info.lane, cursor);
        }
    }

    /// The arguments that a running `finally` will `call` with. One that it did not have on entry is
    /// its constant, or else zero.
    fn deferred(&self, world: &World, old: NodeId, args: &[Raw], call: &Invocation) -> Vec<Raw> {
        let was = self.tree().nodes[old].kind.invocation().map(|call| &self.old.leaves[call.leaf]);
        let params = world.module().leaves[call.leaf].params.iter().zip(&call.args);
        let carried = params.map(|(param, written)| match written[..] {
            [Op::List(ListId(id)) | Op::Out(KeyId(id))] => Raw::from_word(id),
            _ => was
                .and_then(|was| self.argument(world, was, args, param))
                .or_else(|| constant(written).map(|value| world.literal(param.ty, value)))
                .unwrap_or_default(),
        });
        carried.collect()
    }
}

fn constant(expr: &Expr) -> Option<Raw> {
    if let [Op::Const(_, value)] = expr[..] { Some(value) } else { None }
}

/// Sets a `parallel`'s counts from its lanes. If an edit has left it already decided, its ended
/// children run again, since only a child's end can end it.
fn gather(agent: &mut Agent<'_>, node: NodeId, needed: i32) {
    let plan = agent.plan();
    let children = plan.children(node).count() as u32;
    let needed = needed.clamp(1, children as i32) as u32;
    let count = |outcome| {
        plan.lanes(node)
            .filter(|&lane| agent.row.cursor(lane) == Cursor::IDLE.ended(outcome))
            .count() as u32
    };
    let mut counts = [count(Outcome::Success), count(Outcome::Failure)];
    if counts[0] >= needed || counts[1] > children - needed {
        counts = [0, 0];
        for lane in plan.lanes(node) {
            if agent.row.cursor(lane).is_idle() {
                agent.row.set_cursor(lane, Cursor::IDLE);
            }
        }
    }
    agent.row.store(plan.nodes[node].state, 3, Raw::load(&[needed, counts[0], counts[1]]));
}
