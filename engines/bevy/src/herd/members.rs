//! Each agent's entity, and where the runs of its tickets are.
//!
//! This table is too large for the cache. So a tick only notes its starts and aborts, and they are
//! entered together, in loops so short that their misses overlap.

use std::mem::take;

use bevy_ecs::prelude::*;
use bevy_platform::collections::HashMap;
use bevy_reflect::structs::Struct;
use treeherd_vm::{AgentId, Ticket};

use crate::action::{AnyPending, Origin, RunId};
use crate::registry::Registry;

#[derive(Default)]
pub struct Members {
    /// By slot. One outlasts its agent, for the aborts that follow a despawn.
    slots: Vec<Member>,
    /// The runs that began while their agent had another.
    parallel: HashMap<Ticket, Held>,
    /// The aborts that have yet to be [`settle`](Self::settle)d.
    aborted: Vec<Ticket>,
    /// Whether any start has.
    has_starts: bool,
    /// By handler.
    turnovers: Vec<Turnover>,
}

/// One action's share of what is to be settled.
struct Turnover {
    started: Option<Box<dyn AnyPending>>,
    aborted: Vec<RunId>,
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

    /// Catches up with the registry, whose handlers never change their places.
    pub fn link(&mut self, registry: &Registry) {
        let added = registry.handlers.iter().skip(self.turnovers.len());
        self.turnovers
            .extend(added.map(|it| Turnover { started: it.new_pending(), aborted: Vec::new() }));
    }

    /// Lends the new run's blank arguments to be filled.
    #[inline]
    pub fn note_start(&mut self, handler: usize, origin: Origin) -> Option<&mut dyn Struct> {
        self.has_starts = true;
        self.turnovers[handler].started.as_mut()?.add(origin)
    }

    #[inline]
    pub fn note_abort(&mut self, ticket: Ticket) {
        self.aborted.push(ticket);
    }

    /// Enters what has been noted, here and in the actions' runs. That must come before either is
    /// looked at.
    pub fn settle(&mut self, world: &mut World, registry: &Registry) {
        // Aborts come first, so that starts take the places that they leave, which are in the cache.
        self.settle_aborts(world, registry);
        if take(&mut self.has_starts) {
            self.settle_starts(world);
            // Of runs that have only just started.
            self.settle_aborts(world, registry);
        }
        self.aborted.clear();
    }

    /// Leaves the tickets that have no run.
    fn settle_aborts(&mut self, world: &mut World, registry: &Registry) {
        if self.aborted.is_empty() {
            return;
        }
        // The next loop's branches would keep these misses from overlapping.
        for ticket in &self.aborted {
            std::hint::black_box(self.entity(ticket.agent()));
        }
        let mut aborted = take(&mut self.aborted);
        aborted.retain(|&ticket| {
            let Some(Held { handler, id }) = self.release(ticket) else { return true };
            self.turnovers[handler as usize].aborted.push(id);
            false
        });
        self.aborted = aborted;
        for (handler, Turnover { aborted, .. }) in registry.handlers.iter().zip(&mut self.turnovers)
        {
            if !aborted.is_empty() {
                handler.runs(world).into_iter().for_each(|runs| runs.abort(aborted));
                aborted.clear();
            }
        }
    }

    fn settle_starts(&mut self, world: &mut World) {
        let mut turnovers = take(&mut self.turnovers);
        for (handler, turnover) in (0..).zip(&mut turnovers) {
            if let Some(started) = &mut turnover.started {
                started.publish(world, &mut |ticket, id| self.hold(ticket, Held { handler, id }));
            }
        }
        self.turnovers = turnovers;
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
