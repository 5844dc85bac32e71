//! What a frame takes, and the arithmetic for a mean of several.

use std::ops::{Add, Div};
use std::time::Duration;

#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    /// Handing the crowd its input and ticking it, with the calls of actions that this makes.
    pub tree: Duration,
    pub simulation: Duration,
    /// How many agents were ticked. The others slept.
    pub woken: u64,
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            tree: self.tree + other.tree,
            simulation: self.simulation + other.simulation,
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
            woken: self.woken / u64::from(frames),
        }
    }
}
