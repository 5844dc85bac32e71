//! Writes a record into a newly spawned agent.

use alloc::vec::Vec;
use core::cmp::Reverse;

use super::record::{Cell, Memory, Progress, Record, cached_conditions};
use super::{Farewell, Fate, Migration, Parting};
use crate::agent::{Agent, NEVER};
use crate::arena::{Cursor, Flags, Stale, Time};
use crate::format::{
    EventId, Expr, Id, KeyId, Kind, LeafDef, LeafId, List, ListId, NodeId, Op, Param, Passing,
};
use crate::host::Outcome;
use crate::plan::{Mail, Role, argument_words};
use crate::values::{Raw, Type};
use crate::world::World;

impl Migration<'_> {
    /// Gives a new `agent` the state of `record`, but for its interval. Returns the calls that the
    /// host is owed. Its next tick is a whole one, as polling's would be.
    pub fn import(&mut self, record: &Record, agent: &mut Agent<'_>) -> Vec<Farewell> {
        self.agents += 1;
        let (standing, layout) = (record.standing, &agent.plan().layout);
        let flags = [
            (standing.suspended, Flags::SUSPENDED),
            (standing.toggled, Flags::TOGGLE),
            (standing.restarting, Flags::RESTART),
            (standing.leaving, Flags::LEAVING),
            (standing.owed, Flags::OWED),
            (true, Flags::RUNG),
        ];
        flags.into_iter().filter(|&(set, _)| set).for_each(|(_, flag)| agent.row.insert(flag));
        agent.row.set_stale(Stale::ALL);
        record.stream.into_iter().for_each(|state| agent.seed(state));
        agent.row[layout.tickets] = record.tickets;
        if let Some(outcome) = record.last {
            agent.row.set_cursor(layout.first_lane, Cursor::IDLE.ended(outcome));
        }
        self.values(&record.values, agent);
        record.lasting.iter().for_each(|(node, memory)| _ = self.remember(*node, memory, agent));

        let mut farewells: Vec<_> =
            record.farewells.iter().map(|owed| self.farewell(owed)).collect();
        farewells.extend(self.running(&record.running, agent));
        farewells
    }

    fn values(&mut self, values: &[Raw], agent: &mut Agent<'_>) {
        let plan = agent.plan();
        for (&(cell, ty, column), &value) in self.cells.iter().zip(values) {
            let Some(column) = column else { continue };
            match (self.value(ty, value), cell) {
                (Some(value), _) => agent.store(column, value),
                (None, Cell::Key(key)) => *self.lost_values.entry(key).or_default() += 1,
                (None, _) => {}
            }
        }
        for (id, mail) in plan.mail.rows() {
            match *mail {
                Mail::Event { waiting, .. } if agent.read(waiting.start) == Raw::ZERO => {}
                Mail::Event { .. } => agent.receive(EventId::at(id.index()), 0, &[]),
                Mail::Change { key, previous, .. } => {
                    // A tree that has only now begun to ask sees no change yet.
                    if !self.cells.iter().any(|&(_, _, column)| column == Some(previous)) {
                        agent.store(previous, agent.plain(key));
                    }
                    agent.post(id);
                }
            }
        }
        plan.signals.ids().for_each(|signal| agent.retest(signal));
    }

    fn remember(&self, old: NodeId, memory: &Memory, agent: &mut Agent<'_>) -> Option<()> {
        let (world, node) = (agent.world, self.matching.nodes[old]?);
        let (plan, info) = (&world.plan, &world.plan.nodes[node]);
        match (memory, info.role) {
            (&Memory::Turn(turn), Role::Cycle { children }) => {
                let child = self
                    .tree()
                    .children(old)
                    .nth(turn as usize)
                    .and_then(|old| self.matching.places[old]);
                let position = plan.children(node).position(|other| Some(other) == child);
                agent.row[info.state] =
                    position.map_or(turn % children, |position| position as u32);
            }
            (&Memory::Cooling(age), Role::Cooldown { fixed }) => {
                let began = agent.now().saturating_sub(age).max(NEVER + 1);
                match fixed {
                    Some(time) => agent.row.set_time(info.state, began.saturating_add(time)),
                    None => agent.row.set_time(info.state.plus(2), began),
                }
            }
            (Memory::Answer { nth, args, answer }, _) => {
                let asked = cached_conditions(self.old, self.old_tree, old).nth(*nth as usize)?;
                let first = plan.caches.partition_point(|cache| cache.node < node);
                let cache =
                    plan.caches.get(first + *nth as usize).filter(|cache| cache.node == node)?;
                let (was, is) = (&self.old.leaves[asked], &world.module().leaves[cache.leaf]);
                let same = was.name == is.name && was.params.len() == is.params.len();
                let carried = is.params.iter().map(|param| self.argument(world, was, args, param));
                let args: Vec<_> = carried.collect::<Option<_>>().filter(|_| same)?;
                agent.row.store_all(
                    cache.state.plus(1),
                    argument_words(world.module(), cache.leaf),
                    &args,
                );
                agent.row.set_answer(cache.state, Some(*answer));
            }
            _ => {}
        }
        Some(())
    }

    /// Puts the running nodes in place, and returns the calls that end those which are gone.
    fn running(&mut self, running: &[(NodeId, Progress)], agent: &mut Agent<'_>) -> Vec<Farewell> {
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
            fate.into_iter().for_each(|fate| *self.node_fates.entry((old, fate)).or_default() += 1);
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
                // A loop that had no count, and now has one that is not constant, makes this round its last.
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
                let was = self.tree().nodes[old]
                    .kind
                    .invocation()
                    .map(|call| &self.old.leaves[call.leaf]);
                let params = world.module().leaves[call.leaf].params.iter().zip(&call.args);
                let args: Vec<_> = params
                    .map(|(param, written)| match written[..] {
                        [Op::List(ListId(id)) | Op::Out(KeyId(id))] => Raw::from_word(id),
                        _ => was
                            .and_then(|was| self.argument(world, was, args, param))
                            .or_else(|| {
                                constant(written).map(|value| world.literal(param.ty, value))
                            })
                            .unwrap_or_default(),
                    })
                    .collect();
                row.store_all(state, argument_words(world.module(), call.leaf), &args);
            }
            _ => {}
        }
        if is_deepest || info.role == Role::Fork {
            agent.row.set_cursor(info.lane, cursor);
        }
    }

    /// The old argument for `param`, if the old leaf had a parameter just like it.
    fn argument(&self, world: &World, was: &LeafDef, args: &[Raw], param: &Param) -> Option<Raw> {
        let like = |old: &Param| {
            old.name == param.name
                && old.passing == param.passing
                && self.ty(old.ty) == Some(param.ty)
        };
        let (old, &arg) = was.params.iter().zip(args).find(|(old, _)| like(old))?;
        match param.passing {
            Passing::Value => self.value(old.ty, arg),
            Passing::Out => self.key(KeyId(arg.word())).map(|key| Raw::from_word(key.0)),
            Passing::List => {
                let items = self.items(self.old.lists.row(ListId(arg.word()))?).items;
                let items = || items.iter().map(|&item| self.value(old.ty, item));
                let same = |list: &List| {
                    list.ty == param.ty
                        && list
                            .items
                            .iter()
                            .map(|&item| Some(world.literal(list.ty, item)))
                            .eq(items())
                };
                // The same list may be there more than once; where it was is the likeliest.
                let lists = &world.module().lists;
                let mut ids = [ListId(arg.word())].into_iter().chain(lists.ids());
                ids.find(|&id| lists.row(id).is_some_and(same)).map(|id| Raw::from_word(id.0))
            }
        }
    }

    /// A list of the old program, with its strings as a record would hold them.
    fn items(&self, list: &List) -> List {
        let item = |&item: &Raw| {
            if list.ty == Type::String {
                Raw::of(self.literals[item.word() as usize])
            } else {
                item
            }
        };
        List { ty: list.ty, items: list.items.iter().map(item).collect() }
    }

    /// The call that aborting an old node makes.
    fn parting(&self, old: NodeId, progress: &Progress) -> Option<Farewell> {
        let leaf: LeafId = self.tree().nodes[old].kind.invocation()?.leaf;
        let leaf = self.old.leaves[leaf].clone();
        let parting = match progress {
            Progress::Acting { serial, .. } => Parting::Abort(*serial),
            Progress::Deferring(given) => {
                let (mut args, mut lists) = (given.clone(), Vec::new());
                for (arg, _) in
                    args.iter_mut().zip(&leaf.params).filter(|(_, p)| p.passing == Passing::List)
                {
                    lists.push(self.items(self.old.lists.row(ListId(arg.word()))?));
                    *arg = Raw::from_word(lists.len() as u32 - 1);
                }
                Parting::Finally { args, lists }
            }
            _ => return None,
        };
        Some(self.farewell(&Farewell { leaf, parting }))
    }

    /// A farewell in the new program's terms. An enum that is gone becomes an `int`.
    fn farewell(&self, old: &Farewell) -> Farewell {
        let mut new = old.clone();
        let ty = |ty| self.ty(ty).unwrap_or(Type::Int);
        let carry = |ty, value: &mut Raw| {
            if self.ty(ty).is_some() {
                *value = self.value(ty, *value).unwrap_or_default();
            }
        };
        if let Parting::Finally { args, lists } = &mut new.parting {
            for (arg, param) in args.iter_mut().zip(&old.leaf.params) {
                match param.passing {
                    Passing::Value => carry(param.ty, arg),
                    Passing::Out => {
                        *arg = Raw::from_word(
                            self.key(KeyId(arg.word())).map_or(u32::MAX, |key| key.0),
                        )
                    }
                    Passing::List => {}
                }
            }
            for list in lists {
                list.items.iter_mut().for_each(|item| carry(list.ty, item));
                list.ty = ty(list.ty);
            }
        }
        new.leaf.params.iter_mut().for_each(|param| param.ty = ty(param.ty));
        new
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
