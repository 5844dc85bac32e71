//! The cost of the latest frames.

use std::collections::VecDeque;
use std::time::Duration;

use crate::cost::Cost;

/// How many frames are remembered.
const HISTORY: usize = 240;
/// How many frames a mean covers: enough for it to be read.
const SMOOTHING: usize = 30;

/// Each frame's cost and drawing time, the newest first.
#[derive(Default)]
pub struct Meter(VecDeque<(Cost, Duration)>);

impl Meter {
    pub fn record(&mut self, cost: Cost, drawing: Duration) {
        self.0.push_front((cost, drawing));
        self.0.truncate(HISTORY);
    }

    /// The mean cost and drawing time.
    pub fn mean(&self) -> (Cost, Duration) {
        let latest = self.0.iter().take(SMOOTHING);
        let frames = latest.len().max(1) as u32;
        let cost = latest.clone().fold(Cost::default(), |sum, frame| sum + frame.0);
        (cost / frames, latest.map(|frame| frame.1).sum::<Duration>() / frames)
    }

    /// The most agents that one frame woke, in each of `spans` spans of time, the newest first.
    pub fn peaks(&self, spans: usize) -> Vec<u64> {
        let woken: Vec<_> = self.0.iter().map(|frame| frame.0.woken).collect();
        let spans = woken.chunks((HISTORY / spans.max(1)).max(1));
        spans.map(|span| span.iter().copied().fold(0, u64::max)).collect()
    }
}
