//! A run without a terminal.

use std::fmt;

use treeherd_vm::Error;

use crate::cost::Cost;
use crate::scene::{FRAME, Scene};

/// How a run ended, and its mean frame.
pub struct Summary<S> {
    scene: S,
    mean: Cost,
}

pub fn run<S: Scene>(
    mut scene: S,
    frames: u32,
    alarm_at: Option<u32>,
) -> Result<Summary<S>, Error> {
    let mut total = Cost::default();
    for frame in 0..frames {
        if alarm_at == Some(frame) {
            scene.ring_alarm()?;
        }
        total = total + scene.step(FRAME)?;
    }
    Ok(Summary { scene, mean: total / frames })
}

impl<S: Scene> fmt::Display for Summary<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.scene.write_counts(f)?;
        let Cost { tree, simulation, tests, flips, woken } = self.mean;
        write!(f, "\nA mean frame: {tests} tests, {flips} flips, {woken} woken, ")?;
        writeln!(f, "trees {tree:.2?}, simulation {simulation:.2?}")
    }
}
