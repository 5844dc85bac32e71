//! Agents and groups as JavaScript's numbers, which have 53 bits: 24 of slot, and above those how
//! many have had that slot. `slotOf` in `src/values.ts` relies on this.

use treeherd_vm::{AgentId, GroupId, Ticket};

use crate::refusal::{Refusal, Result, whole};

const SLOT_BITS: u32 = 24;
const MOST_USES: u64 = (1 << (53 - SLOT_BITS)) - 1;
const _: () = assert!(treeherd_vm::format::limits::AGENTS <= 1 << SLOT_BITS);

/// A living agent's generation is odd.
fn uses(bits: u64) -> u64 {
    (bits >> 33) + 1
}

fn to_number(bits: u64) -> f64 {
    (uses(bits) << SLOT_BITS | u64::from(bits as u32)) as f64
}

fn to_bits(number: f64) -> Option<u64> {
    let number: u64 = whole("an id", number).ok()?;
    let generation = (number >> SLOT_BITS).checked_sub(1)? << 1 | 1;
    Some(generation << 32 | number & ((1 << SLOT_BITS) - 1))
}

/// Refuses a new agent's or group's bits, if no number is left for them.
pub fn check_room(bits: u64) -> Result<()> {
    match uses(bits) <= MOST_USES {
        true => Ok(()),
        false => Err(Refusal(format!("a slot has had {MOST_USES} ids, which is the limit"))),
    }
}

pub fn of_agent(agent: AgentId) -> f64 {
    to_number(agent.to_bits())
}

pub fn of_group(group: GroupId) -> f64 {
    to_number(group.to_bits())
}

pub fn serial(ticket: Ticket) -> u32 {
    (ticket.to_bits() >> 64) as u32
}

pub fn agent(number: f64) -> Result<AgentId> {
    let id = to_bits(number).and_then(AgentId::from_bits);
    id.ok_or_else(|| Refusal(format!("{number} is not an agent's id")))
}

pub fn agents(numbers: &[f64]) -> Result<Vec<AgentId>> {
    numbers.iter().copied().map(agent).collect()
}

pub fn group(number: f64) -> Result<GroupId> {
    let id = to_bits(number).and_then(GroupId::from_bits);
    id.ok_or_else(|| Refusal(format!("{number} is not a group's id")))
}

pub fn ticket(number: f64, serial: f64) -> Result<Ticket> {
    let parts = to_bits(number).zip(whole::<u32>("a serial", serial).ok());
    let bits = parts.map(|(agent, serial)| u128::from(serial) << 64 | u128::from(agent));
    bits.and_then(Ticket::from_bits).ok_or_else(|| Refusal("that is not a ticket".into()))
}
