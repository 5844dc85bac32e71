//! Keeping runs and fields in step with what the live debugger does to a crowd.

use ::log::Level;
use bevy_ecs::prelude::*;
use treeherd_live::{Debugger, Update};
use treeherd_vm::{AgentId, Ticket};

use super::keys::as_changed;
use super::{Held, Herd};
use crate::registry::Registry;

impl Herd {
    pub fn entity(&self, agent: AgentId) -> Entity {
        self.members.entity(agent)
    }

    /// Comes before the tick, so that the first after a load has its breakpoints.
    pub fn prepare(&mut self, debugger: &mut Debugger) {
        self.name.iter().for_each(|name| debugger.prepare(name, &mut self.crowd));
    }

    /// Gives `debugger` the crowd, if that has its name.
    pub fn serve(&mut self, debugger: &mut Debugger) -> Option<Update> {
        let update = debugger.update(self.name.as_ref()?, &mut self.crowd);
        // `write_back` finds shared and group keys by comparing them.
        for (agent, name) in update.written.iter().filter_map(|(it, name)| Some(((*it)?, name))) {
            let program = self.crowd.program();
            let key = program.list_key(name).map(as_changed).or_else(|_| program.key(name));
            let Ok(key) = key else { continue };
            self.touched.push((agent, key));
            if self.has_column(key) {
                let message = format!("`{name}` is a column, so the viewer's value will not last");
                self.log.once(Level::Warn, &message);
            }
        }
        Some(update)
    }

    /// Ends the run of an action that the crowd has finished. Its systems clean up as after an abort.
    pub fn abort_run(&mut self, ticket: Ticket, world: &mut World, registry: &Registry) {
        if let Some(Held { handler, id }) = self.members.release(ticket)
            && let Some(runs) = registry.handlers[handler as usize].runs(world)
        {
            runs.abort(&[id]);
        }
    }
}
