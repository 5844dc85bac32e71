//! Holding the game back after a reload, until the client has set its breakpoints again.
//!
//! The game carries them across by itself, but only the client can compile a test anew, as after an edit
//! of a `let` that it uses, or bring back a breakpoint that an earlier tree had lost.

use std::time::Duration;

use crate::protocol::Revision;

const LONGEST: Duration = Duration::from_secs(5);

#[derive(Clone, Copy)]
pub enum Hold {
    /// The client has no breakpoints.
    Unwanted,
    /// Its breakpoints are those for this revision.
    After(Revision),
    /// It began at this time of the game's clock.
    Since(Duration),
}

impl Hold {
    pub fn is_on(&mut self, revision: Revision, clock: Duration) -> bool {
        if matches!(*self, Self::After(known) if known != revision) {
            *self = Self::Since(clock);
        }
        matches!(*self, Self::Since(began) if clock - began < LONGEST)
    }
}
