//! What breakpoints have caught.

use alloc::vec::Vec;

use super::Moment;
use crate::AgentId;
use crate::format::limits;

/// One agent at one breakpoint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hit {
    /// Its [`id`](super::Breakpoint::id).
    pub breakpoint: u32,
    /// It may have been despawned, if that is what aborted the node.
    pub agent: AgentId,
    /// What happened to the node. It is never [`Moment::End`], but says which result.
    pub what: Moment,
}

/// The hits of some frames.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Hits {
    /// The first 64, by frame, then by slot, and then as they happened.
    pub first: Vec<Hit>,
    /// How many there were.
    pub total: u64,
}

impl Hits {
    pub(crate) fn add(&mut self, hit: Hit) {
        self.first.extend((self.first.len() < limits::LISTED_HITS).then_some(hit));
        self.total += 1;
    }

    /// Moves the `later` ones here.
    pub(crate) fn append(&mut self, later: &mut Self) {
        let room = limits::LISTED_HITS - self.first.len();
        self.first.extend(later.first.drain(..).take(room));
        self.total += core::mem::take(&mut later.total);
    }
}
