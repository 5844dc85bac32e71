//! What a scenario can do.

use std::time::Duration;

use treeherd_vm::format::{EventId, KeyId, LeafId};
use treeherd_vm::internals::recording::Verb;
use treeherd_vm::{Outcome, Status, Type};

use super::given::Given;
use super::literal::Literal;

/// Values for some of a leaf's `out` parameters, by position.
pub type Outs = Vec<(usize, Given<Literal>)>;

/// What the host says to a call, and the keys and properties that it writes in it.
pub struct Reply {
    pub outs: Outs,
    pub status: Status,
    pub writes: Vec<(KeyId, Given<Literal>)>,
}

/// The calls that a [`Reply`] is for.
#[derive(Clone, Copy)]
pub enum Calls {
    All,
    Next,
    /// The next `abort`, `suspend` or `resume`, which takes writes but no status.
    Notice(Verb),
}

/// What others, who are not in the scenario, have taken at a thing.
#[derive(Clone, Copy, PartialEq)]
pub enum Taken {
    Nothing,
    /// Free places, until so many are held.
    UpTo(u32),
    /// All the room, and the places of claims that have yet to run their bodies.
    All,
}

/// The name of an agent.
pub type Agent = String;
/// The name of a group.
pub type Group = String;

/// Whom a step is for.
pub enum Subject {
    Crowd,
    Agent(Agent),
    Group(Group),
}

/// One step, with its names and types checked. `None` for an agent means every one.
pub enum Step {
    Tick(Duration),
    Set(Subject, KeyId, Given<Literal>),
    /// With what stands before the `=` in the trace.
    Print(Printed, String),
    Send(Subject, EventId, Vec<Literal>),
    /// With the position, from 0, of the only one of an agent's calls that it is for.
    Finish(Option<Agent>, LeafId, Option<usize>, Outs, Outcome),
    Answer(Option<Agent>, LeafId, Calls, Reply),
    Invalidate(Option<Agent>, LeafId),
    Interval(Agent, Duration),
    Suspend(Agent),
    Resume(Agent),
    Restart(Agent),
    Defer(Agent),
    Occupy(Type, Literal, Taken),
    /// With the position, from 0, of the only one of the agent's claims that it is for.
    Grant(Agent, Type, Literal, Option<usize>),
    /// With its tree, unless that is the scenario's own.
    Spawn(Agent, Option<String>),
    Despawn(Agent),
    AddGroup(Group),
    SetGroup(Agent, Option<Group>),
    Become(Agent, String),
    Save(String),
    Load(String),
    /// With the bytes of a save.
    Restore(Vec<u8>),
    /// The steps after it use the numbering of the program that these files form.
    Reload(Vec<String>),
}

/// What a `print` shows.
pub enum Printed {
    Key(Subject, KeyId),
    Tree(Agent),
    Group(Agent),
    Members(Group),
    Holders(Type, Literal),
    Waiters(Type, Literal),
}
