//! What is noted of one chosen slot.

mod journal;
mod others;

use alloc::boxed::Box;

pub use self::journal::{Hindrance, Journal};
use super::{Arrival, Fact, FrameNumber, RecordOptions, Sender};
use crate::agent::Agent;
use crate::arena::PAGE;
use crate::format::NodeId;
use crate::world::World;

/// Whom a recording is for. Each has its own, so that neither can disturb the other's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Game,
    Feed,
}

impl Owner {
    pub const ALL: [Self; 2] = [Self::Game, Self::Feed];
}

/// A slot's [`Journal`]s: one for each owner that has chosen it.
#[derive(Default)]
pub struct Log {
    pub slot: usize,
    /// Whether the agent has been free to tick in this frame.
    pub had_turn: bool,
    pub journals: [Option<Box<Journal>>; 2],
}

impl Log {
    /// Begins the log of a slot, with the agent that is in it and a single journal.
    pub fn new(
        world: &World,
        slot: usize,
        agent: Option<&Agent<'_>>,
        frame: FrameNumber,
        options: RecordOptions,
    ) -> Self {
        let journal = Journal::new(world, agent, frame, options);
        Self { slot, had_turn: false, journals: [Some(journal.into()), None] }
    }

    /// Those of `logs`, which are in slot order, that are of the page that begins at the slot `first`.
    #[inline]
    pub fn of_page(logs: &[Self], first: usize) -> &[Self] {
        let before = |slot: usize| logs.partition_point(|log| log.slot < slot);
        &logs[before(first)..before(first + PAGE)]
    }

    /// Takes the log, and leaves an empty one of the same slot to keep its place.
    pub fn lend(&mut self) -> Self {
        core::mem::replace(self, Self { slot: self.slot, ..Self::default() })
    }

    pub fn each(&mut self, note: impl FnMut(&mut Box<Journal>)) {
        self.journals.iter_mut().flatten().for_each(note);
    }

    pub fn add(&mut self, fact: Fact) {
        self.each(|journal| journal.add(fact));
    }

    /// Notes the whole state of a slot that has come by a new one.
    pub fn arrive(&mut self, arrival: Arrival, agent: Option<&Agent<'_>>) {
        self.each(|journal| journal.arrive(arrival, agent));
    }

    /// Notes how the agent's keys and events have changed, all of it done `by` one node or the host.
    pub fn catch_up(&mut self, agent: &Agent<'_>, by: Option<NodeId>) {
        self.each(|journal| journal.note_differences(agent, by, None));
    }

    /// The same between ticks, where it may be the work of a `sender`.
    pub fn receive(&mut self, agent: &Agent<'_>, sender: Option<Sender>) {
        self.each(|journal| journal.receive(agent, sender));
    }

    /// Notes the events that the agent has just been given. It had caught up before that.
    pub fn deliver(&mut self, agent: &Agent<'_>) {
        self.each(|journal| journal.deliver(agent));
    }

    /// Notes the keys that the agent can read through its references. It is for use during a frame,
    /// when those have been published.
    pub fn look_at_others(&mut self, agent: &Agent<'_>) {
        self.each(|journal| journal.look_at_others(agent));
    }

    /// Notes where each of the agent's claims stands. It is for use during a frame, outside a tick.
    pub fn look_at_claims(&mut self, agent: &Agent<'_>) {
        self.each(|journal| journal.look_at_claims(agent));
    }

    /// Notes who was in the way, if `node` is a `try claim` that is failing for want of a place.
    pub fn note_denial(&mut self, agent: &Agent<'_>, node: NodeId) {
        self.each(|journal| journal.note_denial(agent, node));
    }

    /// Notes, as a frame ends, if the agent has been kept from a tick.
    pub fn note_delay(&mut self, agent: &mut Agent<'_>, hindrance: Hindrance) {
        if !self.had_turn {
            self.each(|journal| journal.note_delay(agent, hindrance));
        }
    }
}
