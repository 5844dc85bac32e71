//! What a frame takes, and the arithmetic for a mean of several.

use std::ops::{Add, Div};
use std::time::Duration;

#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    /// Handing the crowd its input and ticking it, with the calls of actions that this makes.
    pub tree: Duration,
    pub simulation: Duration,
    /// How many tests were made to find out whom to wake.
    pub tests: u64,
    /// How many of them had a new answer.
    pub flips: u64,
    /// How many agents were ticked. The others slept.
    pub woken: u64,
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            tree: self.tree + other.tree,
            simulation: self.simulation + other.simulation,
            tests: self.tests + other.tests,
            flips: self.flips + other.flips,
            woken: self.woken + other.woken,
        }
    }
}

impl Div<u32> for Cost {
    type Output = Self;

    fn div(self, frames: u32) -> Self {
        Self {
            tree: self.tree / frames,
            simulation: self.simulation / frames,
            tests: self.tests / u64::from(frames),
            flips: self.flips / u64::from(frames),
            woken: self.woken / u64::from(frames),
        }
    }
}
