//! Reading keys, and events and results one at a time.

use alloc::sync::Arc;

use bytemuck::TransparentWrapper;
use smallvec::SmallVec;

use super::Crowd;
use crate::agent::{Agent, Agents};
use crate::arena::{Cells, Flags, PAGE};
use crate::format::{EventId, KeyId, Passing};
use crate::state::{Farewell, Parting};
use crate::values::Raw;
use crate::{AgentId, Data, Error, Event, Key, Outcome, Ticket, Value};

impl Crowd {
    /// An agent's value of `key`.
    #[inline]
    pub fn get<T: Data>(&self, agent: AgentId, key: Key<T>) -> Result<T, Error> {
        self.read(self.find(agent)?, self.world.key(key)?)
    }

    /// Sends an event to an agent, for its next tick, with a value for each field.
    #[inline]
    pub fn send(&mut self, agent: AgentId, event: Event, fields: &[Value]) -> Result<(), Error> {
        let (slot, event) = (self.find(agent)?, self.world.event(event)?);
        let payload = self.world.admit_payload(event, fields)?;
        self.change(slot, |agent| agent.receive(event, 1, &payload));
        Ok(())
    }

    /// Sends an event to every agent.
    pub fn broadcast(&mut self, event: Event, fields: &[Value]) -> Result<(), Error> {
        let event = self.world.event(event)?;
        self.deliver_to_all(event, 1, &self.world.admit_payload(event, fields)?);
        Ok(())
    }

    /// Ends an action. Its agent reads the result at its next tick, and the host is not told to
    /// abort it. Returns false, and does nothing, if the action had already ended.
    #[inline(always)]
    pub fn finish(&mut self, ticket: Ticket, outcome: Outcome) -> bool {
        let Ok(slot) = self.find(ticket.agent) else { return false };
        let finish = |agent: &mut Agent<'_>| {
            agent.lane_of(ticket.serial).map(|lane| agent.finish(lane, outcome))
        };
        self.change(slot, finish).is_some() || self.spare_abort(ticket)
    }

    /// Ends an action that a reload has removed, before the host has been told to abort it.
    #[cold]
    fn spare_abort(&mut self, ticket: Ticket) -> bool {
        let slot = ticket.agent.slot();
        let is_it = |owed: &Farewell| owed.parting == Parting::Abort(ticket.serial);
        let owed =
            self.row(slot).flags().any(Flags::FAREWELL) && self.world.farewells_of(slot).any(is_it);
        if let Some(all) = self.world.farewells.as_mut().filter(|_| owed).map(Arc::make_mut) {
            let first = all.partition_point(|&(other, _)| (other as usize) < slot);
            all[first..]
                .iter_mut()
                .filter(|(_, owed)| is_it(owed))
                .take(1)
                .for_each(|(_, owed)| owed.parting = Parting::Spared);
        }
        owed
    }

    /// [`finish`](Self::finish)es an action, and writes its `out` parameters, each given with its
    /// position. A late call writes nothing.
    pub fn finish_with(
        &mut self,
        ticket: Ticket,
        outcome: Outcome,
        outs: &[(usize, Value)],
    ) -> Result<bool, Error> {
        let Ok(slot) = self.find(ticket.agent) else { return Ok(false) };
        if self.spare_abort(ticket) {
            return Ok(true);
        }
        let world = &self.world;
        let agent = Agents { world, rows: &mut self.rows, cells: &mut self.cells, first: 0 }
            .into_agent(slot);
        let Some(lane) = agent.lane_of(ticket.serial) else { return Ok(false) };
        let Some(site) = world.plan.acting(agent.row.cursor(lane)) else { return Ok(false) };
        let site = &world.plan.sites[site];
        let leaf = &world.module().leaves[site.leaf];
        let admit = |&(index, value): &(usize, Value)| {
            let is_out = leaf.params.get(index).is_some_and(|param| param.passing == Passing::Out);
            let key = world.plan.out_key(site, index).filter(|_| is_out);
            let key = key.ok_or_else(|| Error::no_such_argument(&leaf.name, index, "out"))?;
            Ok::<_, Error>((key, world.admit_key(key, value)?))
        };

        let outs: SmallVec<[_; 16]> = outs.iter().map(admit).collect::<Result<_, _>>()?;
        outs.into_iter().for_each(|(key, value)| self.store(slot, key, value));
        self.change(slot, |agent| agent.finish(lane, outcome));
        Ok(true)
    }

    pub(super) fn deliver_to_all(&mut self, event: EventId, count: i32, payload: &[Raw]) {
        self.change_all(|agent| agent.receive(event, count, payload));
    }

    #[inline(always)]
    pub(super) fn read<T: Data>(&self, slot: usize, key: KeyId) -> Result<T, Error> {
        let column = &self.world.plan.columns[key.into()];
        let cells = Cells::wrap_ref(&self.cells[slot / PAGE * self.world.plan.layout.page_words..]);
        self.world.program.read_as(cells.get(column, slot % PAGE), column.ty)
    }
}
