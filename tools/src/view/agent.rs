//! One agent's history, as a track for each thing that is shown.

use serde::Serialize;
use treeherd_vm::Outcome;
use treeherd_vm::internals::recording::{Mark, Phase, Picture};

use super::pool::Pooled;
use super::track::{FrameIndex, Track};

#[derive(Default, Serialize)]
pub struct Agent {
    pub slot: u32,
    pub name: Track<Pooled>,
    pub presence: Track<Presence>,
    pub spawns: Track<bool>,
    pub wakes: Track<bool>,
    /// The row of the innermost node that was aborted.
    pub aborts: Track<u32>,
    pub doing: Track<Pooled>,
    pub why: Track<Pooled>,
    /// For each part, if the slot was recorded in it.
    pub parts: Vec<Option<ProgramTracks>>,
}

impl Agent {
    pub fn new(slot: u32, parts: usize) -> Self {
        Self { slot, parts: vec![None; parts], ..Self::default() }
    }
}

/// The tracks that go by one part's program.
#[derive(Clone, Serialize)]
pub struct ProgramTracks {
    pub first: FrameIndex,
    pub phases: Vec<Track<ShownPhase>>,
    pub verdicts: Vec<Track<Answer>>,
    pub cooldowns: Vec<Track<Pooled>>,
    pub keys: Vec<Track<Pooled>>,
    pub lets: Vec<Track<Pooled>>,
    pub events: Vec<Track<Pooled>>,
}

/// Whether the slot has an agent. Its numbers are those of the page's `PRESENCES`.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Presence {
    #[default]
    Unknown,
    Vacant,
    Present,
    Suspended,
    /// It waits for its interval, the budget or the host.
    Deferred,
}

impl Presence {
    pub fn of(picture: &Picture, is_deferred: bool) -> Self {
        match (picture.present, picture.suspended) {
            (false, _) => Self::Vacant,
            (true, false) if is_deferred => Self::Deferred,
            (true, false) => Self::Present,
            (true, true) => Self::Suspended,
        }
    }
}

impl From<Presence> for u32 {
    fn from(presence: Presence) -> Self {
        presence as Self
    }
}

/// A node's state. Its numbers are those of the page's `PHASES`.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum State {
    #[default]
    Unseen,
    Running,
    Succeeded,
    Failed,
    Aborted,
    Skipped,
    Dropped,
    /// It was running already, so its start is unknown.
    Found,
}

impl State {
    const COUNT: u32 = Self::Found as u32 + 1;

    pub fn of(mark: &Mark, is_skipped: bool) -> Self {
        match mark.phase {
            _ if is_skipped => Self::Skipped,
            Phase::Unseen => Self::Unseen,
            Phase::Running if mark.was_found => Self::Found,
            Phase::Running => Self::Running,
            Phase::Ended(Outcome::Success) => Self::Succeeded,
            Phase::Ended(Outcome::Failure) => Self::Failed,
            Phase::Aborted if mark.dropped.is_some() => Self::Dropped,
            Phase::Aborted => Self::Aborted,
        }
    }

    fn has_stopped(self) -> bool {
        !matches!(self, Self::Unseen | Self::Running | Self::Found)
    }
}

/// What became of a node in one frame. The page's `phaseOf` reads it.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct ShownPhase {
    last: State,
    /// How it stopped before that, if it did: by an abort if there was one.
    earlier: State,
}

impl ShownPhase {
    /// The same frame, once the node has come to `last`.
    pub fn then(self, last: State) -> Self {
        let keeps = matches!(self.earlier, State::Aborted | State::Dropped);
        let is_entered_again = self.last.has_stopped() && last == State::Running;
        Self { last, earlier: if is_entered_again && !keeps { self.last } else { self.earlier } }
    }
}

impl From<ShownPhase> for u32 {
    fn from(ShownPhase { last, earlier }: ShownPhase) -> Self {
        last as Self + if earlier == last { 0 } else { State::COUNT * earlier as Self }
    }
}

/// What a test came to, if it was asked. Its numbers are those of the page's `VERDICTS`.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Answer(pub Option<bool>);

impl From<Answer> for u32 {
    fn from(Answer(holds): Answer) -> Self {
        holds.map_or(0, |holds| 1 + Self::from(holds))
    }
}
