//! Writes a record into a newly spawned agent: its standing, its values, and what its nodes remember.

mod calls;
mod running;

use alloc::vec::Vec;

use super::record::{Cell, Memory, Record, cached_conditions};
use super::{Farewell, Migration};
use crate::agent::{Agent, NEVER};
use crate::arena::{Cursor, Flags, Stale};
use crate::format::{EventId, Id, NodeId};
use crate::plan::{Mail, Role, argument_words};
use crate::values::Raw;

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
            (standing.owed && agent.row.flags().any(Flags::PACED), Flags::OWED),
            (true, Flags::RUNG),
        ];
        flags.into_iter().filter(|&(set, _)| set).for_each(|(_, flag)| agent.row.insert(flag));
        agent.show_suspension();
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
        agent.retest_all();
    }

    fn remember(&self, old: NodeId, memory: &Memory, agent: &mut Agent<'_>) -> Option<()> {
        let node = self.matching.links.get(&old).copied().or(self.matching.nodes[old])?;
        let world = agent.world;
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
}
