//! The latest frames of a transcript, in bounded memory.

use alloc::boxed::Box;
use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::ops::Range;

use crate::record::FrameNumber;

/// Each frame's cues follow two `u64`s: its number, and their length.
const HEADER: usize = 16;

/// It never skips a frame: to make room, it drops the oldest.
pub struct Ring {
    bytes: VecDeque<u8>,
    capacity: usize,
    /// It has no frame before this one.
    first: FrameNumber,
    /// The latest frame that was dropped for lack of room.
    dropped: Option<FrameNumber>,
}

impl Ring {
    pub fn new(capacity: usize) -> Self {
        Self { bytes: VecDeque::new(), capacity, first: FrameNumber(0), dropped: None }
    }

    /// Adds the `cues` of a `frame` that is later than all that it has.
    pub fn push(&mut self, frame: FrameNumber, cues: &[u8]) {
        let size = HEADER + cues.len();
        while self.capacity - self.bytes.len() < size {
            let Some((oldest, span)) = self.frame_at(0) else {
                self.dropped = Some(frame);
                return;
            };
            self.bytes.drain(..span.end);
            self.dropped = Some(oldest);
        }
        let len = self.bytes.len();
        if self.bytes.capacity() - len < size {
            self.bytes.reserve_exact(len.max(size).min(self.capacity - len));
        }
        self.bytes.extend([frame.0, cues.len() as u64].into_iter().flat_map(u64::to_le_bytes));
        self.bytes.extend(cues);
    }

    pub fn forget_before(&mut self, first: FrameNumber) {
        while self.first < first
            && let Some((oldest, span)) = self.frame_at(0)
        {
            self.first = oldest;
            if oldest < first {
                self.bytes.drain(..span.end);
            }
        }
    }

    /// Whether it has had to drop `first` or a later frame.
    pub fn has_dropped_since(&self, first: FrameNumber) -> bool {
        self.dropped >= Some(first)
    }

    /// The cues of those `frames` that have any.
    pub fn cues(&self, frames: Range<FrameNumber>) -> Vec<(FrameNumber, Box<[u8]>)> {
        let all = core::iter::successors(self.frame_at(0), |(_, span)| self.frame_at(span.end));
        let within = all.filter(|(frame, _)| frames.contains(frame));
        within.map(|(frame, span)| (frame, self.bytes.range(span).copied().collect())).collect()
    }

    /// The frame whose header is `at` this byte, and where its cues are.
    fn frame_at(&self, at: usize) -> Option<(FrameNumber, Range<usize>)> {
        let number = |at| u64::from_le_bytes(core::array::from_fn(|byte| self.bytes[at + byte]));
        let cues = at + HEADER;
        (at < self.bytes.len())
            .then(|| (FrameNumber(number(at)), cues..cues + number(at + 8) as usize))
    }
}
