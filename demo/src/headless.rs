//! A run without a terminal.

use std::time::Instant;
use std::{fmt, thread};

use treeherd_live::Debugger;
use treeherd_vm::Error;

use crate::cost::Cost;
use crate::live;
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
    mut debugger: Option<Debugger>,
) -> Result<Summary<S>, Error> {
    let mut total = Cost::default();
    let mut began = Instant::now();
    for frame in 0..frames {
        // Somebody may be watching, so the game keeps to real time.
        while let Some(debugger) = &mut debugger {
            thread::sleep(FRAME.saturating_sub(began.elapsed()));
            began = Instant::now();
            if !live::is_paused(debugger, &mut scene) {
                break;
            }
        }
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
