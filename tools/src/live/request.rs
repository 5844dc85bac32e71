//! What the page asks for, and the commands that stand for that.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};
use treeherd_live::protocol::{self, Agent, BreakpointId, Command, Reply, Revision};
use treeherd_vm::format::Home;
use treeherd_vm::internals::recording::FrameNumber;

use super::breakpoints::{Breakpoint, Moment, compile_test};
use super::link::{Link, Pending};
use super::state::State;
use super::tree::{Node, Tree};
use super::values;
use crate::wording::{counted, printable};

/// A request of the page's. Keys and events go by the names that it shows, and values as typed.
#[derive(Deserialize)]
#[serde(transparent)]
pub struct Request(Wanted);

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "camelCase")]
enum Wanted {
    Choose { crowd: String },
    Watch { agent: String },
    Unwatch { slot: u32 },
    Find { action: Option<String>, test: String, from: u32 },
    Pause,
    Step,
    Resume,
    Count { on: bool },
    SetBreakpoint { at: Shown, on: Moment, slot: Option<u32>, test: String },
    ClearBreakpoint { id: u32 },
    Write { slot: u32, key: String, value: String },
    Send { slot: Option<u32>, event: String, fields: Vec<String> },
    Force { slot: u32, at: Shown, success: bool },
}

/// A node of the tree that the page shows in a frame.
#[derive(Deserialize)]
struct Shown {
    frame: String,
    node: u32,
}

/// The agents that a request has found, or has begun to watch.
#[derive(Default, Serialize)]
pub struct Response {
    slots: Vec<u32>,
    total: u64,
}

/// Why a request was not carried out.
#[derive(Debug, Serialize)]
pub struct Problem {
    message: String,
    /// Which of the typed values is at fault, if one is.
    field: Option<usize>,
}

impl Problem {
    /// One that is in no field.
    pub fn new(message: impl Display) -> Self {
        Self { message: message.to_string(), field: None }
    }

    pub(super) fn disconnected() -> Self {
        Self::new("the game is not connected")
    }

    fn in_field(field: usize) -> impl Fn(String) -> Self {
        move |message| Self { message, field: Some(field) }
    }
}

impl Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// A request that has been passed on to the game.
pub(super) struct Sent {
    /// `None` if the game had nothing to do.
    pending: Option<Pending>,
    watched: Option<u32>,
}

impl Sent {
    pub fn wait(self) -> Result<Response, Problem> {
        let slots = Vec::from_iter(self.watched);
        Ok(match self.pending.map(Pending::wait).transpose()? {
            Some(Reply::Found { agents, total }) => {
                Response { slots: agents.iter().map(|agent| agent.slot).collect(), total }
            }
            Some(Reply::Done) | None => Response { total: slots.len() as u64, slots },
        })
    }
}

impl Request {
    pub(super) fn send(self, state: &mut State) -> Result<Sent, Problem> {
        let mut watched = None;
        let command = match self.0 {
            Wanted::Choose { crowd } => {
                state.wanted = None;
                Command::Choose(crowd)
            }
            Wanted::Watch { agent } => {
                let slot = values::agent(&agent).map_err(Problem::in_field(0))?.slot;
                state.prefer(slot);
                watched = Some(slot);
                Command::Watch(slot)
            }
            Wanted::Unwatch { slot } => Command::Unwatch(slot),
            Wanted::Find { action, test, from } => {
                let (tree, revision) = present(state)?;
                let test = compile_test(tree, &test).map_err(Problem::in_field(0))?;
                Command::For(revision, protocol::Request::Find { action, test, from })
            }
            Wanted::Pause => Command::Pause,
            Wanted::Step => {
                state.pacer.note_step();
                Command::Step
            }
            Wanted::Resume => Command::Resume,
            Wanted::Count { on } => Command::Count(on),
            Wanted::SetBreakpoint { at, on, slot, test } => {
                let id = state.change as u32;
                let breakpoint = Breakpoint::new(id, at.present(state)?, on, slot, &test);
                set_breakpoint(state, breakpoint)?
            }
            Wanted::ClearBreakpoint { id } => {
                let breakpoints = &mut state.setup().breakpoints;
                let cleared = breakpoints.extract_if(.., |it| it.id == id).next();
                let (Some(_), Ok((_, revision))) = (cleared, present(state)) else {
                    return Ok(Sent { pending: None, watched });
                };
                link(state)?.tell(Command::ClearBreakpoint(BreakpointId(id)));
                state.setup().breakpoints_sent(revision)
            }
            Wanted::Write { slot, key, value } => write(state, slot, &key, &value)?,
            Wanted::Send { slot, event, fields } => send(state, slot, &event, &fields)?,
            Wanted::Force { slot, at, success } => {
                let action = at.present(state)?.action();
                let node = action.ok_or_else(|| Problem::new("this node is not an action"))?.0;
                let force = protocol::Request::Force { agent: Agent::in_slot(slot), node, success };
                Command::For(present(state)?.1, force)
            }
        };
        Ok(Sent { pending: Some(link(state)?.ask(command)?), watched })
    }
}

impl Shown {
    /// The same node in the tree that the game has now.
    fn present(&self, state: &State) -> Result<Node, Problem> {
        let tree = self.frame.parse().ok().and_then(|it| state.past.tree_at(FrameNumber(it)));
        let node = tree.and_then(|tree| Node::new(tree, self.node));
        let (tree, _) = present(state)?;
        node.and_then(|node| node.carried_to(tree)).ok_or_else(|| gone("this node"))
    }
}

fn link(state: &mut State) -> Result<&mut Link, Problem> {
    state.link.as_mut().map_err(|_| Problem::disconnected())
}

/// The tree that the game has now.
fn present(state: &State) -> Result<(&Tree, Revision), Problem> {
    match (&state.link, &state.tree) {
        (Err(_), _) => Err(Problem::disconnected()),
        (Ok(_), None) => Err(Problem::new("the game shows no crowd")),
        (Ok(_), Some((tree, revision))) => Ok((tree, *revision)),
    }
}

fn gone(what: &str) -> Problem {
    Problem::new(format!("the game's tree no longer has {what}"))
}

/// Gives the command whose answer shows that the game has dealt with it.
fn set_breakpoint(state: &mut State, mut breakpoint: Breakpoint) -> Result<Command, Problem> {
    let revision = present(state)?.1;
    let command = breakpoint.command(revision).map_err(Problem::in_field(0))?;
    if state.setup().breakpoints.iter().any(|other| other.is_like(&breakpoint)) {
        return Err(Problem::new("there is such a breakpoint already"));
    }
    // If the game refuses it, it is listed as lost, with the reason.
    breakpoint.request = link(state)?.tell(command);
    state.setup().breakpoints.push(breakpoint);
    Ok(state.setup().breakpoints_sent(revision))
}

fn write(state: &State, slot: u32, name: &str, text: &str) -> Result<Command, Problem> {
    let (tree, revision) = present(state)?;
    let key = tree.module().keys.iter().find(|key| printable(&key.name) == name);
    let key = key.ok_or_else(|| gone(&format!("the key `{name}`")))?;
    let values = values::read(tree.module(), key.ty, key.capacity(), text);
    let values = values.map_err(Problem::in_field(0))?;
    let agent = (key.home != Home::Shared).then(|| Agent::in_slot(slot));
    Ok(Command::For(revision, protocol::Request::Write { agent, key: key.name.clone(), values }))
}

/// A field that is left blank is zero, as is one that a scenario leaves out.
fn send(
    state: &State,
    slot: Option<u32>,
    name: &str,
    texts: &[String],
) -> Result<Command, Problem> {
    let (tree, revision) = present(state)?;
    let event = tree.module().events.iter().find(|event| printable(&event.name) == name);
    let event = event.ok_or_else(|| gone(&format!("the event `{name}`")))?;
    if texts.len() != event.fields.len() {
        return Err(Problem::new(format!("`{name}` has {}", counted(event.fields.len(), "field"))));
    }
    let mut fields = Vec::new();
    for (at, (field, text)) in event.fields.iter().zip(texts).enumerate() {
        let read = match text.trim() {
            "" => values::zero(field.ty).map(|zero| vec![zero]),
            _ => values::read(tree.module(), field.ty, None, text),
        };
        fields.extend(read.map_err(Problem::in_field(at))?);
    }
    let (agent, event) = (slot.map(Agent::in_slot), event.name.clone());
    Ok(Command::For(revision, protocol::Request::Send { agent, event, fields }))
}
