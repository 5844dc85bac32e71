//! `wholes`: health is a whole number. One guard divides it by a key, and one converts it.

use treeherd_vm::{Crowd, Program};

use super::sparse::Scattered;
use super::{Feed, World, fix};
use crate::engines::vm;
use crate::harness::Dice;

pub(super) struct Knights {
    health: Vec<i32>,
    most: Vec<i32>,
    armor: Vec<f32>,
}

#[inline(always)]
fn choice(health: i32, most: i32, armor: f32) -> u8 {
    let (hurt, sturdy) = (health * 100 / most < 30, health as f32 * armor > most as f32);
    if hurt { 0 } else { 2 - u8::from(sturdy) }
}

impl World for Knights {
    const SOURCE: &str = "
        blackboard { health: int  most: int  armor: float }
        action Flee  action Charge  action Fight

        tree Knight {
            reactive selector {
                when health * 100 / most < 30 { Flee }
                when float(health) * armor > float(most) { Charge }
                Fight
            }
        }";

    fn new(agents: usize) -> Self {
        let mut dice = Dice(37);
        let most: Vec<i32> = (0..agents).map(|_| 500 + dice.below(1000) as i32).collect();
        let health = most.iter().map(|&most| dice.below(most as usize) as i32).collect();
        Self { health, most, armor: (0..agents).map(|_| 1.0 + dice.unit()).collect() }
    }

    fn advance(&mut self) {
        (0..self.health.len()).for_each(|agent| self.health[agent] = self.stepped(agent));
    }

    fn decide(&self, _: &[u8], next: &mut [u8]) {
        let agents = self.health.iter().zip(&self.most).zip(&self.armor);
        for (next, ((&health, &most), &armor)) in next.iter_mut().zip(agents) {
            *next = choice(health, most, armor);
        }
    }

    fn connect(&self, program: &Program, crowd: &mut Crowd) -> Feed<Self> {
        fix(program, crowd, "most", &self.most);
        fix(program, crowd, "armor", &self.armor);
        let health = vm::key(program, Self::KEY);
        Box::new(move |world, crowd| crowd.set_column(health, &world.health))
    }
}

impl Scattered for Knights {
    type Value = i32;
    const KEY: &str = "health";

    fn column(&mut self) -> &mut [i32] {
        &mut self.health
    }

    fn stepped(&self, agent: usize) -> i32 {
        (self.health[agent] + 1) % self.most[agent]
    }

    #[inline(always)]
    fn decide_one(&self, agent: usize) -> u8 {
        choice(self.health[agent], self.most[agent], self.armor[agent])
    }
}
