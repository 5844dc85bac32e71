//! `clock`: only the time of day moves, and every agent has its own time to get up.

use treeherd_vm::{Crowd, Program};

use super::{Feed, World, fix};
use crate::engines::vm;
use crate::harness::{DT, Dice};

/// In seconds. In the frame that begins a day, nearly everyone goes back to sleep.
const DAY: f32 = 10.0;

pub(super) struct Sleepers {
    now: f32,
    rises_at: Vec<f32>,
}

impl World for Sleepers {
    const SOURCE: &str = "
        blackboard { rises_at: float }
        shared { now: float }
        action Sleep  action Work

        tree Sleeper {
            when now >= rises_at { Work } else { Sleep }
        }";

    fn new(agents: usize) -> Self {
        let mut dice = Dice(41);
        Self { now: 0.0, rises_at: (0..agents).map(|_| dice.unit() * DAY).collect() }
    }

    fn advance(&mut self) {
        self.now = (self.now + DT.as_secs_f32()) % DAY;
    }

    fn decide(&self, _: &[u8], next: &mut [u8]) {
        let now = self.now;
        for (next, &rises_at) in next.iter_mut().zip(&self.rises_at) {
            *next = u8::from(now >= rises_at);
        }
    }

    fn connect(&self, program: &Program, crowd: &mut Crowd) -> Feed<Self> {
        fix(program, crowd, "rises_at", &self.rises_at);
        let now = vm::shared(program, "now");
        Box::new(move |world, crowd| crowd.set_shared(now, world.now))
    }
}
