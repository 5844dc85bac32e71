//! What makes one crowd's ids meaningless to another.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use treeherd_vm as vm;

use crate::boundary::{Checked, fail};
use crate::{Agent, StringId, Ticket};

/// An even number that a crowd mixes into the ids that it gives out. Under another crowd's tag
/// they come out as generations that no slot has reached.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tag(u32);

impl Tag {
    /// The tag that the host chose, or for zero one that no other crowd has. Games keep ids in
    /// their saves, so what a chosen number does to an id must never change.
    pub fn new(chosen: u32) -> Checked<Self> {
        static PICKED: AtomicU32 = AtomicU32::new(0);
        const FIRST_PICKED: u32 = 1 << 30;
        let number = match chosen {
            0 => FIRST_PICKED | PICKED.fetch_add(1, Relaxed),
            1..FIRST_PICKED => chosen,
            _ => fail!(INVALID, "`options->tag` is {chosen}, and must be below {FIRST_PICKED}"),
        };
        Ok(Self(number.wrapping_mul(0x9E37_79B1) << 1))
    }

    #[inline(always)]
    pub fn agent(self, agent: vm::AgentId) -> Agent {
        Agent { slot: agent.slot() as u32, stamp: (agent.to_bits() >> 32) as u32 ^ self.0 }
    }

    #[inline(always)]
    pub fn ticket(self, ticket: vm::Ticket) -> Ticket {
        Ticket { agent: self.agent(ticket.agent()), serial: (ticket.to_bits() >> 64) as u32 }
    }

    pub fn string(self, id: vm::StringId) -> StringId {
        StringId(self.swap(id.to_bits()))
    }

    #[inline(always)]
    pub fn try_agent(self, agent: Agent) -> Option<vm::AgentId> {
        vm::AgentId::from_bits(u64::from(agent.stamp ^ self.0) << 32 | u64::from(agent.slot))
    }

    #[inline]
    pub fn open_agent(self, agent: Agent) -> Checked<vm::AgentId> {
        match self.try_agent(agent) {
            Some(agent) => Ok(agent),
            None if agent.stamp == 0 => fail!(NULL, "the agent is null"),
            None => fail!(STALE, "no crowd gave out that id for the agent in slot {}", agent.slot),
        }
    }

    #[inline]
    pub fn open_ticket(self, ticket: Ticket) -> Checked<vm::Ticket> {
        let agent = self.open_agent(ticket.agent)?.to_bits();
        let bits = u128::from(ticket.serial) << 64 | u128::from(agent);
        Ok(vm::Ticket::from_bits(bits).expect("the agent's id is sound"))
    }

    pub fn open_string(self, id: StringId) -> vm::StringId {
        vm::StringId::from_bits(self.swap(id.0))
    }

    /// Its own inverse, which leaves zero as it is.
    fn swap(self, bits: u32) -> u32 {
        if bits == 0 || bits == self.0 { bits } else { bits ^ self.0 }
    }
}
