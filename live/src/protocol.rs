//! What a client and a game say to each other. Both must be of one version, so this is not a stable API.

use serde::{Deserialize, Serialize};
use treeherd_vm::AgentId;

/// How many slots can be watched at once.
pub const MAX_WATCHED: usize = 64;
/// How many breakpoints can be set at once.
pub const MAX_BREAKPOINTS: usize = 64;
/// How many agents one [`Request::Find`] lists.
pub const MAX_FOUND: usize = 100;

/// Pairs a command with its answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RequestId(pub u64);

/// Names the chosen crowd together with its program. It changes when either does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Revision(pub u64);

/// The client's number for a breakpoint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct BreakpointId(pub u32);

/// An agent of the chosen crowd.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Agent {
    /// Its slot.
    pub slot: u32,
    /// Which of the slot's agents it is, or `None` for whoever is there. The game always says.
    pub generation: Option<u32>,
}

impl Agent {
    /// Whoever is in `slot` when the game gets to the command.
    pub fn in_slot(slot: u32) -> Self {
        Self { slot, generation: None }
    }

    /// Its id, if it has a generation.
    pub fn id(self) -> Option<AgentId> {
        AgentId::from_bits(u64::from(self.generation?) << 32 | u64::from(self.slot))
    }
}

impl From<AgentId> for Agent {
    fn from(id: AgentId) -> Self {
        Self { slot: id.slot() as u32, generation: Some((id.to_bits() >> 32) as u32) }
    }
}

/// A value to write or send. Unlike a [`treeherd_vm::Value`], it means the same in both processes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Literal {
    /// A `bool`.
    Bool(bool),
    /// An `int`.
    Int(i32),
    /// A `float`.
    Float(f32),
    /// A `long`.
    Long(i64),
    /// A `double`.
    Double(f64),
    /// A `duration`, in nanoseconds.
    Duration(i64),
    /// A `string`.
    String(String),
    /// A `handle`.
    Handle(u64),
    /// A `vec2`.
    Vec2([f32; 2]),
    /// A `vec3`.
    Vec3([f32; 3]),
    /// A value of an enum, by its position.
    Variant(u32),
    /// An `agent`, or `none`.
    Agent(Option<Agent>),
}

/// What a client asks of the game. Each gets one [`Message::Answer`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Command {
    /// Turns to the crowd with this name. The feed begins afresh, with nothing watched or set.
    Choose(String),
    /// Adds a slot to the feed.
    Watch(u32),
    /// Takes a slot out of the feed.
    Unwatch(u32),
    /// Asks the game to pause.
    Pause,
    /// Asks the game to run one frame, and then to pause.
    Step,
    /// Lets the game go on.
    Resume,
    /// Turns the counts of the whole crowd on or off.
    Count(bool),
    /// Removes a breakpoint, if it is set.
    ClearBreakpoint(BreakpointId),
    /// A request that was made for one program, and is refused under any other.
    For(Revision, Request),
    /// Says that the client has sent all of its breakpoints.
    BreakpointsSent {
        /// For which program.
        revision: Revision,
        /// Whether it has any, even lost ones. If so, a change of program pauses the game until this
        /// comes again, for five seconds at most.
        has_any: bool,
    },
}

/// What a client asks in terms of a program.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// Asks for [`Reply::Found`]. It can take some frames, and later commands may be answered first.
    Find {
        /// The name of an action that they run.
        action: Option<String>,
        /// A test that they pass.
        test: Option<Test>,
        /// The first slot to list.
        from: u32,
    },
    /// Sets a breakpoint, in place of any with that id.
    SetBreakpoint(BreakpointId, Breakpoint),
    /// Writes a key.
    Write {
        /// Whose it is, or a member of whose group. A shared key needs none.
        agent: Option<Agent>,
        /// Its name.
        key: String,
        /// One value, or the items of a list.
        values: Vec<Literal>,
    },
    /// Sends an event.
    Send {
        /// Its receiver, or `None` for a broadcast.
        agent: Option<Agent>,
        /// Its name.
        event: String,
        /// A value for each field.
        fields: Vec<Literal>,
    },
    /// Ends a running action.
    Force {
        /// Who runs it.
        agent: Agent,
        /// Its node, in the recording's tree.
        node: u32,
        /// Whether it succeeds.
        success: bool,
    },
}

/// A test on an agent's keys, compiled.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Test(pub Vec<u8>);

/// When to ask the game to pause.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Breakpoint {
    /// A node of the recording's tree.
    pub node: u32,
    /// What must happen to it.
    pub on: Moment,
    /// For whom, or `None` for any agent.
    pub slot: Option<u32>,
    /// A test that the agent must pass.
    pub test: Option<Test>,
}

/// What can happen to a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Moment {
    /// It is entered.
    Enter,
    /// It ends, with either result.
    End,
    /// It succeeds.
    Success,
    /// It fails.
    Failure,
    /// It is aborted.
    Abort,
}

/// What the game tells a client. What it has to say at one time comes in this order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Message {
    /// Comes first, and whenever it has changed.
    Status(Status),
    /// What is new in the chosen crowd's recording.
    Feed(Vec<u8>),
    /// A breakpoint has been hit. The game is asked to pause, and the agent is watched.
    Hit {
        /// Which.
        breakpoint: BreakpointId,
        /// By whom.
        agent: Agent,
        /// In which frame of the feed.
        frame: u64,
    },
    /// The game has picked an agent. Its crowd is the chosen one, and it is watched.
    Picked(Agent),
    /// What came of a command, or why nothing did.
    Answer(RequestId, Result<Reply, String>),
}

/// What came of a command.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    /// It has been done.
    Done,
    /// The agents that match.
    Found {
        /// The first [`MAX_FOUND`] from the slot that was asked for.
        agents: Vec<Agent>,
        /// How many there are in all.
        total: u64,
    },
}

/// Where things stand.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Status {
    /// The game's name.
    pub game: String,
    /// Its crowds, oldest first.
    pub crowds: Vec<CrowdStatus>,
    /// The crowd that the feed and the commands are about. To begin with it is the oldest.
    pub chosen: Option<String>,
    /// What to give [`Command::For`].
    pub revision: Revision,
    /// Whether the game is being asked to pause. If more frames come than steps, it ignores that.
    pub paused: bool,
    /// The slots in the feed, oldest first.
    pub watched: Vec<u32>,
    /// The breakpoints that are set. A change of program drops those that no longer fit.
    pub breakpoints: Vec<BreakpointId>,
    /// Whether the whole crowd is counted.
    pub counting: bool,
}

/// One of the game's crowds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CrowdStatus {
    /// The game's name for it.
    pub name: String,
    /// How many agents it has.
    pub agents: u64,
}
