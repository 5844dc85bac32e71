//! The few agents whose work is counted in one frame, to stand for the whole crowd's.

use core::ops::Range;

/// The slots in one sample. A traced tick costs several plain ones, and this many hardly show in the
/// frame of a large crowd.
const SLOTS: usize = 256;

/// A run of slots. By default there are none.
#[derive(Clone, Default)]
pub struct Sample {
    slots: Range<usize>,
    /// How many such runs the crowd has, and so how much each count stands for.
    pub weight: u64,
}

impl Sample {
    /// The sample of the `frame`th frame, for a crowd with so many `slots`.
    ///
    /// The choice steps by the golden ratio. Were the runs taken in turn, each would always be seen
    /// at the same point of any behaviour whose period divides their number.
    pub fn new(frame: u64, slots: usize) -> Self {
        let runs = slots.div_ceil(SLOTS).max(1) as u64;
        let fraction = frame.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32;
        let first = ((fraction * runs) >> 32) as usize * SLOTS;
        Self { slots: first..first + SLOTS, weight: runs }
    }

    /// Those of `slots` that are in it.
    pub fn within(&self, slots: Range<usize>) -> Range<usize> {
        slots.start.max(self.slots.start)..slots.end.min(self.slots.end)
    }

    /// How much the work of the agent in `slot` counts for.
    pub fn weight_of(&self, slot: usize) -> u64 {
        if self.slots.contains(&slot) { self.weight } else { 0 }
    }
}
