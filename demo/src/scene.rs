//! What the demo needs of a game, with a terminal or without.

use std::fmt;
use std::time::Duration;

use treeherd_vm::{Crowd, Error, Program, Ticket};

use crate::cost::Cost;

/// The step of a run without a terminal, and the one that a run with a terminal aims for.
pub const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 30);

/// A game that the demo can run.
pub trait Scene {
    /// The source of the trees that it was built with.
    const SOURCE: &str;

    /// How many agents it has.
    fn population(&self) -> usize;

    /// Runs a frame.
    fn step(&mut self, dt: Duration) -> Result<Cost, Error>;

    /// Its agents, for the debugger.
    fn crowd_mut(&mut self) -> &mut Crowd;

    /// Stops the work on an action that the debugger has ended.
    fn abandon(&mut self, ticket: Ticket);

    /// Broadcasts the scene's one event.
    fn ring_alarm(&mut self) -> Result<(), Error>;

    /// Moves everyone to an edited program, unless it no longer fits the code that this was built
    /// with. Gives a line for each piece of state that did not carry over.
    fn reload(&mut self, program: &Program) -> anyhow::Result<String>;

    /// Writes tables of what everyone is doing.
    fn write_counts(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result;
}
