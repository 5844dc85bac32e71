//! The runs that a tick has begun, before any system can see them.
//!
//! They wait here so that the world is searched for an action's [`Runs`] once for many starts.

use bevy_ecs::prelude::*;
use bevy_reflect::structs::Struct;
use bevy_reflect::{FromReflect, Typed};
use treeherd_vm::Ticket;

use super::{Origin, RunId, Runs};
use crate::data::Blank;

pub struct Pending<A> {
    blank: Blank<A>,
    runs: Vec<(Origin, A)>,
}

impl<A: Struct + Typed + FromReflect> Pending<A> {
    pub fn boxed() -> Box<dyn AnyPending> {
        Box::new(Self { blank: Blank::default(), runs: Vec::new() })
    }
}

/// The [`Pending`] runs of any action.
pub trait AnyPending: Send + Sync {
    /// Adds a run, and lends its blank arguments to be filled.
    fn add(&mut self, origin: Origin) -> Option<&mut dyn Struct>;

    /// Moves the runs to the world. `hold` is told where each goes, and gives its entity.
    fn publish(&mut self, world: &mut World, hold: &mut dyn FnMut(Ticket, RunId) -> Entity);
}

impl<A: Struct + FromReflect> AnyPending for Pending<A> {
    fn add(&mut self, origin: Origin) -> Option<&mut dyn Struct> {
        Some(&mut self.runs.push_mut((origin, self.blank.make()?)).1)
    }

    fn publish(&mut self, world: &mut World, hold: &mut dyn FnMut(Ticket, RunId) -> Entity) {
        if !self.runs.is_empty()
            && let Some(runs) = Runs::<A>::of(world)
        {
            for (origin, args) in self.runs.drain(..) {
                runs.start(origin, args, |id| hold(origin.ticket, id));
            }
        }
    }
}
