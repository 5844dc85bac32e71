//! Where a crowd's work has gone.

use alloc::collections::BTreeMap;

use super::Cause;
use crate::format::{NodeId, Table};

/// Totals for the whole crowd, since a part of a recording began. It has no visits or wakes unless it was asked to
/// [`count_crowd`](crate::RecordOptions::count_crowd), or a debugger has taken samples.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Counts {
    /// The frames, with those that have been forgotten.
    pub frames: u64,
    /// The agents' ticks.
    pub ticks: u64,
    /// The frames whose visits and wakes were counted in a sample, and scaled up to the whole crowd.
    pub sampled_frames: u64,
    /// Whether any of those samples was less than the whole crowd.
    pub is_estimate: bool,
    /// How often each node was entered, or looked at again while it ran.
    pub visits: Table<NodeId, u64>,
    /// How many ticks had each cause. A tick can have several.
    pub wakes: BTreeMap<Cause, u64>,
}

impl Counts {
    pub(crate) fn new(nodes: usize) -> Self {
        Self { visits: alloc::vec![0; nodes].into(), ..Self::default() }
    }

    pub(crate) fn add(&mut self, other: &Self) {
        self.frames += other.frames;
        self.ticks += other.ticks;
        self.sampled_frames += other.sampled_frames;
        self.is_estimate |= other.is_estimate;
        self.visits.iter_mut().zip(other.visits.iter()).for_each(|(sum, more)| *sum += more);
        other.wakes.iter().for_each(|(&cause, more)| *self.wakes.entry(cause).or_default() += more);
    }
}
