//! Each agent's entity, and where the runs of its tickets are.
//!
//! This table is too large for the cache. So a tick only notes its starts and aborts, and they are
//! entered together, in loops so short that their misses overlap.

use bevy_ecs::prelude::*;
use bevy_platform::collections::HashMap;
use treeherd_vm::{AgentId, Ticket};

use crate::action::{RunId, Turnover};
use crate::registry::Registry;

#[derive(Default)]
pub struct Members {
    /// By slot. One outlasts its agent, for the aborts that follow a despawn.
    slots: Vec<Member>,
    /// The runs that began while their agent had another.
    parallel: HashMap<Ticket, Held>,
    /// What has yet to be [`settle`](Self::settle)d: a run that has started, or none for an abort.
    noted: Vec<(Ticket, Option<Held>)>,
    /// By handler. Empty between calls.
    turnovers: Vec<Turnover>,
}

/// Aligned, so that it lies in one cache line.
#[repr(align(32))]
struct Member {
    entity: Entity,
    run: Option<(Ticket, Held)>,
}

const _: () = assert!(size_of::<Member>() == 32);

/// Where to find the run of a ticket.
#[derive(Clone, Copy)]
pub struct Held {
    /// The action's place in the registry.
    pub handler: u32,
    pub id: RunId,
}

impl Members {
    pub fn admit(&mut self, agent: AgentId, entity: Entity) {
        let member = Member { entity, run: None };
        match self.slots.get_mut(agent.slot()) {
            Some(former) => *former = member,
            None => self.slots.push(member),
        }
    }

    pub fn entity(&self, agent: AgentId) -> Entity {
        self.slots[agent.slot()].entity
    }

    #[inline]
    pub fn note_start(&mut self, ticket: Ticket, held: Held) {
        self.noted.push((ticket, Some(held)));
    }

    #[inline]
    pub fn note_abort(&mut self, ticket: Ticket) {
        self.noted.push((ticket, None));
    }

    /// Enters what has been noted, here and in the actions' runs. That must come before either is
    /// looked at.
    pub fn settle(&mut self, world: &mut World, registry: &Registry) {
        if self.noted.is_empty() {
            return;
        }
        // The next loop's branches would keep these misses from overlapping.
        for (ticket, _) in &self.noted {
            std::hint::black_box(self.entity(ticket.agent()));
        }
        self.turnovers.resize_with(registry.handlers.len(), Turnover::default);
        let mut noted = std::mem::take(&mut self.noted);
        for (ticket, started) in noted.drain(..) {
            if let Some(held) = started {
                let entity = self.hold(ticket, held);
                self.turnovers[held.handler as usize].started.push((held.id, entity));
            } else if let Some(held) = self.release(ticket) {
                self.turnovers[held.handler as usize].aborted.push(held.id);
            }
        }
        self.noted = noted;
        for (handler, turnover) in registry.handlers.iter().zip(&mut self.turnovers) {
            if !turnover.is_empty() {
                handler.runs(world).into_iter().for_each(|runs| runs.settle(turnover));
                turnover.clear();
            }
        }
    }

    pub fn find(&self, ticket: Ticket) -> Option<Held> {
        match self.slots[ticket.agent().slot()].run {
            Some((first, held)) if first == ticket => Some(held),
            _ => self.parallel.get(&ticket).copied(),
        }
    }

    #[inline]
    pub fn release(&mut self, ticket: Ticket) -> Option<Held> {
        match self.slots[ticket.agent().slot()].run.take_if(|(first, _)| *first == ticket) {
            Some((_, held)) => Some(held),
            None => self.parallel.remove(&ticket),
        }
    }

    fn hold(&mut self, ticket: Ticket, held: Held) -> Entity {
        let member = &mut self.slots[ticket.agent().slot()];
        match member.run {
            None => member.run = Some((ticket, held)),
            Some(_) => _ = self.parallel.insert(ticket, held),
        }
        member.entity
    }
}
