//! `needs`: three needs drift in every frame, and a `utility` picks the most pressing.

use treeherd_vm::{Crowd, Program};

use super::{Feed, World};
use crate::engines::vm;
use crate::harness::Dice;

pub(super) struct Needs([Vec<f32>; 3]);

impl World for Needs {
    const SOURCE: &str = "
        blackboard { hunger: float  tired: float  bored: float }
        action Eat  action Nap  action Play

        tree Needs {
            utility margin 0.125 {
                score hunger * hunger { Eat }
                score tired { Nap }
                score bored * 0.5 { Play }
            }
        }";

    fn new(agents: usize) -> Self {
        let mut dice = Dice(13);
        Self(std::array::from_fn(|_| (0..agents).map(|_| dice.unit()).collect()))
    }

    fn advance(&mut self) {
        for (column, rate) in self.0.iter_mut().zip([0.001, 0.002, 0.003]) {
            column.iter_mut().for_each(|need| *need = (*need + rate).fract());
        }
    }

    fn decide(&self, current: &[u8], next: &mut [u8]) {
        let [a, b, c] = &self.0;
        for ((((next, &now), &a), &b), &c) in next.iter_mut().zip(current).zip(a).zip(b).zip(c) {
            let scores = [a * a, b, c * 0.5];
            let with = |i: u8| scores[i as usize] + if now == i { 0.125 } else { 0.0 };
            let better =
                |i: u8, best: u8| with(i) > with(best) || (with(i) == with(best) && now == i);
            let best = if better(1, 0) { 1 } else { 0 };
            *next = if better(2, best) { 2 } else { best };
        }
    }

    fn connect(&self, program: &Program, _: &mut Crowd) -> Feed<Self> {
        let keys = ["hunger", "tired", "bored"].map(|name| vm::key(program, name));
        Box::new(move |Self(columns), crowd| {
            keys.iter().zip(columns).try_for_each(|(&key, column)| crowd.set_column(key, column))
        })
    }
}
