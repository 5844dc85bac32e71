//! One chosen slot's latest facts, in bounded memory.
//!
//! Writes and events are found by comparing the agent with a copy, so no path that writes has to
//! know about them.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use super::{Arrival, Delay, Fact, FrameNumber, History, Picture, RecordOptions};
use crate::Drive;
use crate::agent::Agent;
use crate::arena::Flags;
use crate::format::{EventId, Home, Id, KeyId, NodeId, Table};
use crate::plan::Mail;
use crate::values::Raw;
use crate::world::World;

#[derive(Default)]
pub struct Log {
    pub slot: usize,
    /// Whether the agent has been free to tick in this frame.
    pub had_turn: bool,
    /// The frame that facts now belong to.
    frame: FrameNumber,
    first_frame: FrameNumber,
    /// What the forgotten facts came to.
    start: Picture,
    facts: VecDeque<(FrameNumber, Fact)>,
    capacity: usize,
    /// The agent's keys, and its counts of waiting events, as the facts so far have them.
    keys: Table<KeyId, Raw>,
    waiting: Table<EventId, u32>,
}

impl Log {
    /// Begins the log of a slot, with the agent that is in it.
    pub fn new(
        world: &World,
        slot: usize,
        agent: Option<&Agent<'_>>,
        frame: FrameNumber,
        options: RecordOptions,
    ) -> Self {
        let start = Picture::vacant(world.module(), world.tree);
        let (keys, waiting) =
            (start.keys.clone(), world.module().events.ids().map(|_| 0).collect());
        // With no room, each fact goes straight to the picture.
        let mut log = Self { slot, frame, start, keys, waiting, ..Self::default() };
        log.arrive(Arrival::Restored, agent);
        Self { first_frame: frame, capacity: options.bytes_per_agent / Self::FACT_BYTES, ..log }
    }

    const FACT_BYTES: usize = size_of::<(FrameNumber, Fact)>();

    pub fn add(&mut self, fact: Fact) {
        if self.facts.len() == self.capacity {
            let oldest = self.facts.front().map_or(self.frame, |&(frame, _)| frame);
            self.forget_before(oldest.plus(1));
        }
        if self.frame < self.first_frame {
            return self.start.apply(self.frame, fact);
        }
        if self.facts.len() == self.facts.capacity() {
            self.facts
                .reserve_exact(self.facts.len().max(64).min(self.capacity - self.facts.len()));
        }
        self.facts.push_back((self.frame, fact));
    }

    /// Notes, as a frame ends, if the agent has been kept from a tick.
    pub fn note_delay(&mut self, agent: &mut Agent<'_>) {
        let (world, flags) = (agent.world, agent.row.flags());
        if self.had_turn || flags.any(Flags::SUSPENDED) {
            return;
        }
        let has_reason = match world.options.drive {
            Drive::Polling => true,
            Drive::Hybrid => agent.has_news(),
            _ => {
                flags.any(Flags::MAIL | Flags::RUNG)
                    || !agent.row.stale().is_none()
                    || agent.watched().next().is_some()
            }
        };
        if has_reason {
            let is_early = flags.any(Flags::PACED)
                && !flags.any(Flags::OWED)
                && world.next_turn(self.slot) >= world.now;
            self.add(Fact::Deferred(if is_early { Delay::Interval } else { Delay::Budget }));
        }
    }

    /// Goes on to `frame`, keeping nothing from before `first`.
    pub fn advance(&mut self, frame: FrameNumber, first: FrameNumber) {
        (self.frame, self.had_turn) = (frame, false);
        self.forget_before(first);
    }

    /// Notes the whole state of a slot that has come by a new one.
    pub fn arrive(&mut self, arrival: Arrival, agent: Option<&Agent<'_>>) {
        self.add(Fact::Arrived(arrival));
        self.waiting.fill(0);
        let Some(agent) = agent else { return self.add(Fact::Despawned) };
        for (key, value) in keys(agent) {
            self.keys[key] = value;
            self.add(Fact::Has { key, value });
        }
        let running = agent.plan().nodes.ids().filter(|&node| agent.plan().runs(agent.row, node));
        running.for_each(|node| self.add(Fact::Runs(node)));
        if agent.row.flags().any(Flags::SUSPENDED) {
            self.add(Fact::Suspended);
        }
    }

    /// Notes how the agent's keys and events have changed, all of it done `by` one node or the host.
    pub fn catch_up(&mut self, agent: &Agent<'_>, by: Option<NodeId>) {
        for (key, value) in keys(agent) {
            if core::mem::replace(&mut self.keys[key], value) != value {
                self.add(Fact::Wrote { key, value, by });
            }
        }
        for event in self.waiting.ids() {
            let Mail::Event { waiting, .. } = agent.plan().mail[event.into()] else { continue };
            let now = agent.read(waiting.start).word();
            let before = core::mem::replace(&mut self.waiting[event], now);
            if now < before {
                self.add(Fact::Delivered { event, count: before });
            } else if now > before {
                self.add(Fact::Received { event, count: now - before });
                for (column, index) in waiting.ids().skip(1).zip(0..=u8::MAX) {
                    self.add(Fact::Field { event, index, value: agent.read(column) });
                }
            }
        }
    }

    /// What is known of the frames that have ended.
    pub fn history(&self) -> History {
        let ended = self.facts.iter().copied().take_while(|&(frame, _)| frame < self.frame);
        History {
            slot: self.slot as u32,
            first_frame: self.first_frame.min(self.frame),
            start: self.start.clone(),
            facts: Vec::from_iter(ended),
        }
    }

    fn forget_before(&mut self, first: FrameNumber) {
        self.first_frame = self.first_frame.max(first);
        while let Some(&(frame, fact)) = self.facts.front().filter(|(frame, _)| *frame < first) {
            self.start.apply(frame, fact);
            self.facts.pop_front();
        }
    }
}

/// The values of an agent's keys and of the shared ones.
fn keys<'a>(agent: &'a Agent<'_>) -> impl Iterator<Item = (KeyId, Raw)> + 'a {
    agent.world.module().keys.iter().enumerate().filter_map(|(index, def)| {
        let key = KeyId::at(index);
        match def.home {
            Home::Shared => Some((key, agent.world.shared[key])),
            _ => agent.plan().columns[key.into()].exists.then(|| (key, agent.read(key.into()))),
        }
    })
}
