//! A value over time, stored as its changes.

use serde::{Serialize, Serializer};

/// A frame's place among those that were kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct FrameIndex(pub i64);

impl FrameIndex {
    /// The frame before the first, which holds what was so already.
    pub const BEFORE: Self = Self(-1);
}

/// A value that begins as its type's default, and has at most one change in a frame.
#[derive(Clone, Default)]
pub struct Track<T>(Vec<(FrameIndex, T)>);

impl<T: Copy + Default + PartialEq> Track<T> {
    /// Notes a change, even to the value that it has.
    pub fn mark(&mut self, frame: FrameIndex, value: T) {
        self.0.pop_if(|(last, _)| *last == frame);
        self.0.push((frame, value));
    }

    /// The change in `frame`, if that is the latest to have one.
    pub fn change_in(&self, frame: FrameIndex) -> Option<T> {
        self.0.last().filter(|&&(last, _)| last == frame).map(|&(_, value)| value)
    }

    /// Notes a change, unless it has this value.
    pub fn set(&mut self, frame: FrameIndex, value: T) {
        if self.0.last().map_or_else(T::default, |&(_, last)| last) != value {
            self.mark(frame, value);
        }
    }
}

/// One flat list of small numbers: for each change, the frames since the last, and the value.
impl<T: Copy + Into<u32>> Serialize for Track<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut last = FrameIndex::BEFORE;
        serializer.collect_seq(self.0.iter().flat_map(|&(frame, value)| {
            [frame.0 - std::mem::replace(&mut last, frame).0, i64::from(value.into())]
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_the_last_change_of_each_frame() {
        let mut track = Track::<u32>::default();
        track.set(FrameIndex::BEFORE, 0);
        track.set(FrameIndex(2), 7);
        track.set(FrameIndex(2), 8);
        track.set(FrameIndex(3), 8);
        track.mark(FrameIndex(9), 8);
        assert_eq!(serde_json::to_string(&track).unwrap(), "[3,8,7,8]");
    }
}
