//! Who is measured.

use std::fmt;

use treeherd_vm::Drive;

/// A way to run a workload.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Contender {
    /// The VM under its `events` drive.
    Events,
    /// The same, with a host that matches each call to code for its action.
    Matched,
    /// That code, called through generated bindings.
    Typed,
    /// `events`, written to and ticked on two threads.
    TwoThreads,
    /// `events`, written to on one thread and ticked on two.
    ParTick,
    /// `events`, through its C ABI.
    CAbi,
    /// The `events` drive with the recorder on, and 8 agents chosen.
    Recording,
    /// `events`, with a live debugger that has no client.
    Listening,
    /// `events`, with a client that watches 8 agents.
    Watching,
    /// The same, with the crowd's counts on.
    Counting,
    /// `watching`, with a breakpoint for any agent.
    Breakpoint,
    /// The VM under its `polling` drive.
    Polling,
    /// Code for this tree alone, which looks only at agents to whom something happened.
    HandWritten,
    /// The same code on two threads, each with half of the crowd.
    HandTwoThreads,
    /// Code for this tree alone, which sweeps the whole crowd with vector instructions.
    HandSweep,
    /// The `events` drive, with what the agents perceive computed by the game and given as flags.
    Flags,
    /// The `events` drive, with a crowd for each tree.
    Apart,
    /// The `events` drive, with a despawn and a spawn for each change of tree.
    Respawn,
    /// A tree that is a Rust type, with no dynamic dispatch.
    Inlined,
    /// A boxed `dyn Node` tree for each agent.
    Boxed,
    /// bonsai-bt, with `While` guards.
    BonsaiWhile,
    /// bonsai-bt, with `.memory(false)`.
    BonsaiMemoryless,
    /// A plain copy of a column.
    Memcpy,
}

impl Contender {
    /// Whether it walks every agent's tree in every frame.
    pub fn polls(self) -> bool {
        matches!(self, Self::Polling | Self::Inlined | Self::Boxed) || self.is_bonsai()
    }

    pub(super) fn is_bonsai(self) -> bool {
        matches!(self, Self::BonsaiWhile | Self::BonsaiMemoryless)
    }

    /// The drive, for a contender that is the VM.
    pub(super) fn drive(self) -> Drive {
        if self == Self::Polling { Drive::Polling } else { Drive::Events }
    }
}

/// The name that selects it on the command line.
impl fmt::Display for Contender {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(clap::ValueEnum::to_possible_value(self).ok_or(fmt::Error)?.get_name())
    }
}
