//! What an explanation is made of.

use treeherd_vm::format::NodeId;
use treeherd_vm::internals::recording::FrameNumber;

use super::chain::Act;

/// One frame of one agent.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explanation {
    /// The frame.
    pub frame: FrameNumber,
    /// Whether the agent was ticked in it.
    pub ticked: bool,
    /// The frame in a few words: `woke`, `asleep since its tick in frame 12`.
    pub headline: String,
    /// What happened, in order, and then what goes on running.
    pub lines: Vec<Line>,
}

/// One statement.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Line {
    /// What sort it is.
    pub topic: Topic,
    /// Printable text that follows the topic's label, with code in backticks.
    pub text: String,
    /// The node of the outline that it is about.
    pub node: Option<NodeId>,
    /// Where that node was written: `warrior.bt:21:13`.
    pub position: Option<String>,
    /// The other agents that it speaks of, if they were recorded.
    pub links: Vec<Link>,
    /// What an agent did to cause this.
    pub(super) lead: Option<Act>,
    /// Whether it is what a tick is put down to, when a cause is followed.
    pub(super) is_motive: bool,
}

/// Where a [`Line`] leads in the same recording.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Link {
    /// The agent.
    pub slot: u32,
    /// The frame, unless it is the line's own.
    pub frame: Option<FrameNumber>,
}

/// The sorts of line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Topic {
    /// A spawn, despawn, reload, load, rollback, suspension, restart, or change of group or tree.
    Host,
    /// A reason for the tick.
    Woke,
    /// What an agent did that led to the line before, or why it did that.
    Cause,
    /// A write that was not a reason for the tick.
    Wrote,
    /// An event that was not a reason for the tick.
    Event,
    /// The result of a test.
    Guard,
    /// The child that a `random`, `cycle`, `utility` or `run` picked, or that a `resumable sequence` went back to.
    Chose,
    /// Something was aborted.
    Aborted,
    /// The result of an action that the host had finished was dropped.
    Dropped,
    /// Something ended.
    Ended,
    /// Something started.
    Started,
    /// An instant was called, or the host was asked what its own control or decorator does next.
    Called,
    /// A cooldown began, or refused entry.
    Cooldown,
    /// A claim asks for a place, waits for one, holds one or gives one up.
    Claim,
    /// The tree that the agent runs, in a crowd that has several, or a `become`.
    Tree,
    /// Something goes on running.
    Running,
    /// A node or an event waits for an `uninterruptible`, or for the handler of an `on_abort`.
    Waiting,
    /// Whether an action ran in one place.
    Place,
    /// What kept it from running.
    Because,
}

impl Topic {
    /// One word in lower case.
    pub fn label(self) -> &'static str {
        match self {
            Self::Host => "host",
            Self::Woke => "woke",
            Self::Cause => "cause",
            Self::Wrote => "write",
            Self::Event => "event",
            Self::Guard => "guard",
            Self::Chose => "chose",
            Self::Aborted => "aborted",
            Self::Dropped => "dropped",
            Self::Ended => "ended",
            Self::Started => "started",
            Self::Called => "called",
            Self::Cooldown => "cooldown",
            Self::Claim => "claim",
            Self::Tree => "tree",
            Self::Running => "running",
            Self::Waiting => "waiting",
            Self::Place => "action",
            Self::Because => "because",
        }
    }
}
