//! `ratio`: health drifts for everyone, and the threshold is another key.

use treeherd_vm::{Crowd, Program};

use super::sparse::Scattered;
use super::{Feed, World, fix};
use crate::engines::vm;
use crate::harness::Dice;

pub(super) struct Healths {
    health: Vec<f32>,
    most: Vec<f32>,
}

#[inline(always)]
fn choice(health: f32, most: f32) -> u8 {
    let flees = health < most * 0.3;
    u8::from(!flees)
}

impl World for Healths {
    const SOURCE: &str = "
        blackboard { health: float  most: float }
        action Flee  action Fight

        tree Ratio {
            when health < most * 0.3 { Flee } else { Fight }
        }";

    fn new(agents: usize) -> Self {
        let mut dice = Dice(17);
        let most: Vec<f32> = (0..agents).map(|_| 50.0 + dice.unit() * 100.0).collect();
        Self { health: most.iter().map(|most| most * dice.unit()).collect(), most }
    }

    fn advance(&mut self) {
        (0..self.health.len()).for_each(|agent| self.health[agent] = self.stepped(agent));
    }

    fn decide(&self, _: &[u8], next: &mut [u8]) {
        for ((next, &health), &most) in next.iter_mut().zip(&self.health).zip(&self.most) {
            *next = choice(health, most);
        }
    }

    fn connect(&self, program: &Program, crowd: &mut Crowd) -> Feed<Self> {
        fix(program, crowd, "most", &self.most);
        let health = vm::key(program, Self::KEY);
        Box::new(move |world, crowd| crowd.set_column(health, &world.health))
    }
}

impl Scattered for Healths {
    type Value = f32;
    const KEY: &str = "health";

    fn column(&mut self) -> &mut [f32] {
        &mut self.health
    }

    fn stepped(&self, agent: usize) -> f32 {
        (self.health[agent] + 0.2) % self.most[agent]
    }

    #[inline(always)]
    fn decide_one(&self, agent: usize) -> u8 {
        choice(self.health[agent], self.most[agent])
    }
}
