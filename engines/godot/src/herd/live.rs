//! Keeping runs and properties in step with what the live debugger does to a crowd.

use treeherd_vm::{AgentId, Crowd, Ticket};

use super::Herd;
use crate::nodes::TreeherdRun;
use crate::values::{AgentKey, Field, Keys};

impl Herd {
    /// Has the actors' properties follow the keys that the viewer has `written`, as after `set_key`.
    pub fn follow_writes(&self, crowd: &mut Crowd, written: &[(Option<AgentId>, String)]) {
        let program = self.program();
        // All are read first, since `in_step` begins by writing the properties to the keys.
        let writes = Vec::from_iter(written.iter().filter_map(|(agent, name)| {
            let agent = agent.filter(|&agent| self.member(agent).is_some())?;
            let key = AgentKey::of(&program, &Field::find(&program, name).ok()?).ok()?;
            Some((agent, key, Keys::Between(crowd, agent).get(key).ok()?))
        }));
        for (agent, key, datum) in writes {
            let write = |keys: &mut Keys<'_, '_>| keys.set(key, &datum, &self.strings);
            self.in_step(agent, &mut Keys::Between(crowd, agent), write)
                .unwrap_or_else(|mistake| self.report_once(mistake));
        }
    }

    /// Ends the runs of actions that the crowd has finished. Their scripts clean up as after an abort.
    pub fn abort_forced(&self, tickets: impl Iterator<Item = Ticket>) {
        // All are ended before any handler is called, since one might load a save.
        let runs = Vec::from_iter(tickets.filter_map(|ticket| {
            self.bulk.borrow_mut().abort_later(ticket);
            let mut run = self.runs.borrow_mut().remove(&ticket)?;
            run.bind_mut().abort();
            Some(run)
        }));
        for mut run in runs {
            run.emit_signal("aborted", &[]);
            TreeherdRun::drop_handlers(&mut run);
        }
    }
}
