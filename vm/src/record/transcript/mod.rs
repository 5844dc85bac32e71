//! The game's part in a chosen agent's life, from which a scenario can play it again.
//!
//! Facts say what an agent did and why. A transcript has what they lack for that: each call with its
//! answer, and now and then the agent's whole state. It is kept as bytes, a list of [`Cue`]s to a frame.

mod codec;
mod keys;
mod ring;
mod transcriber;

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

pub use self::keys::{Keys, datum, key_data, stored_value};
pub use self::ring::Ring;
pub use self::transcriber::Transcriber;
use crate::format::{EventId, KeyId, LeafId, TreeId};
use crate::values::Raw;
use crate::{AgentId, Nanos, Status, Type};

/// One thing that passed between an agent and the rest of the game.
///
/// Those up to `Despawned` are what the agent found when its frame began.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Cue {
    /// Its whole state. The cues that follow tell of every key and waiting event, changed or not.
    Checkpoint(Box<Checkpoint>),
    /// An agent that it has referred to is despawned.
    Gone(AgentId),
    /// It is in a group, or in none.
    Grouped(bool),
    /// The host has finished an action, and changed the keys of these `outs`. If several of that
    /// `leaf` were unfinished, it was the `nth` in [`Crowd::running`](crate::Crowd::running), from 0.
    Finished { leaf: LeafId, nth: Option<u32>, status: Status, outs: Vec<(u32, Vec<Datum>)> },
    /// A key that may have changed. A timer has the time left, and a list its items.
    Key { key: KeyId, value: Vec<Datum> },
    /// So many of an event are `waiting`. The fields of the new ones are `latest`, oldest first.
    Sent { event: EventId, waiting: u32, latest: Vec<Vec<Datum>> },
    /// The answers of a `cached` condition are forgotten.
    Invalidated(LeafId),
    /// The host has set its interval.
    Interval(Nanos),
    /// It is to be suspended, or else resumed.
    Suspend(bool),
    /// It is to begin this tree again.
    Restart(TreeId),
    /// Whether a claim that has yet to run its body has been given a place. Each has one, in tree order.
    Claim { ty: Type, thing: Raw, is_granted: bool },
    /// It is to leave its slot.
    Despawned,

    /// It called the host.
    Call(Box<Exchange>),
    /// It called the host for a node that a reload had removed.
    OwedCall,
    /// It read a property.
    Read { key: KeyId, value: Datum },
    /// It wrote a property.
    Wrote { key: KeyId, value: Datum },
    /// It looked for room at a thing, or slept for want of that, with a `try claim` of so many `places`.
    Room { ty: Type, thing: Raw, places: u32, has_room: bool },
    /// The budget kept it from its tick.
    Deferred,
}

/// A value that needs no crowd. Its type is that of its place.
#[derive(Clone, Debug, PartialEq)]
pub enum Datum {
    /// Any but a string.
    Bits(Raw),
    /// A string.
    Text(String),
}

/// An agent as a frame began, for [`Crowd::save_of`](crate::Crowd::save_of).
#[derive(Clone, Debug, PartialEq)]
pub struct Checkpoint {
    /// Whether the cues before it do not lead to it, as after a spawn, a load or a new seed.
    pub is_break: bool,
    /// Whether its root has yet to be entered.
    pub is_fresh: bool,
    /// The crowd's clock before the frame.
    pub clock: Nanos,
    /// Who it is.
    pub agent: AgentId,
    /// The tree that it runs.
    pub tree: TreeId,
    /// The living agents that it refers to, but for itself.
    pub others: Vec<AgentId>,
    /// The despawned ones that it remembers.
    pub gone: Vec<AgentId>,
    /// Its strings and its record, as a save has them.
    pub state: Vec<u8>,
}

/// A call of a leaf, and what the host made of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Exchange {
    /// Which of the host's methods it was.
    pub verb: Verb,
    /// The leaf.
    pub leaf: LeafId,
    /// One for each parameter, if the verb is `Start` or `Call`.
    pub args: Vec<Vec<Datum>>,
    /// The answer, if the verb has one.
    pub status: Option<Status>,
    /// The `out` parameters whose keys the host changed, by position.
    pub outs: Vec<(u32, Vec<Datum>)>,
    /// The other keys that it changed.
    pub writes: Vec<(KeyId, Vec<Datum>)>,
}

/// What a call asks of the host.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs, reason = "they are the first words of a trace's lines")]
pub enum Verb {
    Start,
    Update,
    Abort,
    Suspend,
    Resume,
    Call,
}
