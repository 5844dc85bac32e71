//! What a debugger asks of a running crowd: tests on keys, breakpoints, and a sample to count.
//!
//! A probed agent takes the steps that have notes, as a recorded one does. But it has no flag in its
//! row, so it is woken exactly as if nobody looked, and a budget picks the same agents.

mod breakpoints;
mod error;
mod hits;
mod key_test;
mod sample;
mod trail;

use alloc::vec::Vec;
use core::ops::Range;

pub(crate) use breakpoints::Breakpoints;
pub use breakpoints::{Breakpoint, Moment};
pub use error::ProbeError;
pub use hits::{Hit, Hits};
pub use key_test::Test;
pub(crate) use sample::Sample;
pub(crate) use trail::Trail;

use super::{FrameNumber, RecordOptions};
use crate::format::KeyId;
use crate::values::Raw;

/// What the ticks of one frame look out for.
#[derive(Clone, Default)]
pub struct Probes {
    pub breakpoints: Breakpoints,
    pub sample: Sample,
    /// Each slot's value, as the frame began, of the keys that a breakpoint's test reads of other
    /// agents. Those that the tree itself reads so are published already.
    pub copies: Vec<(KeyId, Vec<Raw>)>,
    /// How to begin a log, if the agent of the first hit is to be recorded.
    pub new_log: Option<(FrameNumber, RecordOptions)>,
}

impl Probes {
    /// Whether any agent in `slots` is probed.
    pub fn cover(&self, slots: Range<usize>) -> bool {
        !self.sample.within(slots.clone()).is_empty() || self.breakpoints.cover(slots)
    }
}
