//! The game's side of a tick.

mod call;
mod collector;
mod forward;
mod list;
mod outbox;
mod status;

use core::time::Duration;

pub use call::Call;
pub use collector::{Abort, Collector, Start};
pub use list::List;
pub(crate) use outbox::{Outbox, Request};
pub use status::{Outcome, Status};

use crate::{AgentId, Key, Program, Property, Ticket, Value};

/// What does the work of a tree's leaves.
///
/// Every call is made from inside a tick, agent after agent in slot order. An action that starts
/// as [`Status::Running`] ends exactly once: by [`Crowd::finish`](crate::Crowd::finish), by the
/// answer to `update`, or with a call of `abort`.
#[allow(unused_variables)]
pub trait Host {
    /// An action is entered. Keep `ticket` to finish it later.
    fn start(&mut self, call: &mut Call<'_>, ticket: Ticket) -> Status;

    /// An `updates` action is ticked again, `elapsed` of the agent's time after its last call.
    fn update(&mut self, call: &mut Call<'_>, ticket: Ticket, elapsed: Duration) -> Status {
        Status::Running
    }

    /// An unfinished action is no longer wanted. The call has no arguments.
    fn abort(&mut self, call: &mut Call<'_>, ticket: Ticket) {}

    /// The agent of an unfinished action is suspended. The call has no arguments.
    fn suspend(&mut self, call: &mut Call<'_>, ticket: Ticket) {}

    /// The agent of an unfinished action is resumed. The call has no arguments.
    fn resume(&mut self, call: &mut Call<'_>, ticket: Ticket) {}

    /// An instant is called, as a leaf or by `service` or `finally`.
    fn instant(&mut self, call: &mut Call<'_>) -> Outcome {
        Outcome::Success
    }

    /// A condition is asked.
    fn condition(&mut self, call: &mut Call<'_>) -> bool {
        true
    }

    /// A property is read. `None`, or a value that the property cannot hold, reads as zero.
    /// `program` is the one that the crowd runs, which says what a variant's position means.
    fn get_property(
        &mut self,
        program: &Program,
        agent: AgentId,
        property: Property,
    ) -> Option<Value> {
        None
    }

    /// A property is written.
    fn set_property(
        &mut self,
        program: &Program,
        agent: AgentId,
        property: Property,
        value: Value,
    ) {
    }

    /// A `set` node has given a blackboard key another value. This lets a host copy keys out
    /// without looking at every agent.
    #[inline(always)]
    fn key_changed(&mut self, agent: AgentId, key: Key) {}

    /// An agent's root has ended. Called only with
    /// [`Options::report_ends`](crate::Options::report_ends).
    fn root_ended(&mut self, agent: AgentId, outcome: Outcome) {}

    /// In place of [`root_ended`](Self::root_ended), for a tree imported from XML whose root was
    /// skipped. By default that counts as a failure.
    fn root_skipped(&mut self, agent: AgentId) {
        self.root_ended(agent, Outcome::Failure);
    }
}

/// The host that does nothing: its actions run until they are finished or aborted.
impl Host for () {
    #[inline(always)]
    fn start(&mut self, _: &mut Call<'_>, _: Ticket) -> Status {
        Status::Running
    }
}
