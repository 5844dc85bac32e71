//! What a scenario can do.

use std::time::Duration;

use treeherd_vm::format::{EventId, KeyId, LeafId};
use treeherd_vm::{Outcome, Status, Type};

use super::given::Given;
use super::literal::Literal;

/// Values for some of a leaf's `out` parameters, by position.
pub type Outs = Vec<(usize, Given<Literal>)>;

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
    Finish(Option<Agent>, LeafId, Outs, Outcome),
    Answer(Option<Agent>, LeafId, Outs, Status),
    Invalidate(Option<Agent>, LeafId),
    Interval(Agent, Duration),
    Suspend(Agent),
    Resume(Agent),
    Restart(Agent),
    /// With its tree, unless that is the scenario's own.
    Spawn(Agent, Option<String>),
    Despawn(Agent),
    AddGroup(Group),
    SetGroup(Agent, Option<Group>),
    Become(Agent, String),
    Save(String),
    Load(String),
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
