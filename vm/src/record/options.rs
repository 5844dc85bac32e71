//! How much a crowd records.

/// The settings of [`Crowd::start_recording`](crate::Crowd::start_recording).
///
/// When either bound is reached the oldest frames are forgotten.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct RecordOptions {
    pub(crate) frames: usize,
    pub(crate) bytes_per_agent: usize,
    pub(crate) first_frame: u64,
    pub(crate) count_crowd: bool,
}

impl RecordOptions {
    /// The latest 10,000 frames, in at most 4 MiB for each chosen agent, numbered from 1. The
    /// crowd is not counted.
    pub const fn new() -> Self {
        Self { frames: 10_000, bytes_per_agent: 4 << 20, first_frame: 1, count_crowd: false }
    }

    /// Whether to count, for the whole crowd, each node's visits and each cause's wake-ups. Every
    /// agent is then traced as a chosen one is, and frames take several times as long.
    pub const fn count_crowd(self, count_crowd: bool) -> Self {
        Self { count_crowd, ..self }
    }

    /// How many frames are kept. Each takes 16 bytes, beside what the agents did in it.
    pub const fn frames(self, frames: usize) -> Self {
        Self { frames, ..self }
    }

    /// The memory for what one chosen agent did. A node that runs takes about 150 bytes of it, and
    /// a quarter is set aside for what `treeherd scenario` needs. Copies of the agent's state and the
    /// text of its strings are kept besides, even if the host releases them.
    pub const fn bytes_per_agent(self, bytes_per_agent: usize) -> Self {
        Self { bytes_per_agent, ..self }
    }

    /// The number of the next frame, so that a recording can go by the game's own numbers.
    /// One above 2^63 is taken as that, which leaves numbers for all the frames to come.
    pub const fn first_frame(self, first_frame: u64) -> Self {
        const HIGHEST: u64 = 1 << 63;
        Self { first_frame: if first_frame > HIGHEST { HIGHEST } else { first_frame }, ..self }
    }
}

impl Default for RecordOptions {
    fn default() -> Self {
        Self::new()
    }
}
