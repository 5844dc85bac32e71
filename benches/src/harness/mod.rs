//! The rules of the contest: the same inputs, the same duties, and the same result.

mod history;
mod journal;
mod random;
mod run;

pub use history::{Disagreement, History, compare};
pub(crate) use journal::{ActionId, Change, ChangeKind, Journal, NO_ACTION, sample};
pub(crate) use random::{Dice, Lottery, Random, mix};
pub use run::{Frame, Run, Work};
pub(crate) use run::{Herd, NoWrites, Script};

use std::time::Duration;

/// The step of every frame: sixty a second.
pub(crate) const DT: Duration = Duration::from_nanos(16_666_667);

/// A write to one key of one agent, in the compact form that every contender is given.
#[derive(Clone, Copy)]
pub(crate) struct KeyWrite {
    pub agent: u32,
    /// The key's place in the blackboard.
    pub key: u16,
    pub value: u16,
}
