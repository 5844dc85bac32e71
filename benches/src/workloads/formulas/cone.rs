//! `cone`: everyone moves, and watches for the player within its own sight and 60° of its facing.

use treeherd_vm::{Crowd, Program};

use super::motion::Motion;
use super::sparse::Scattered;
use super::{Feed, World, fix};
use crate::engines::vm;
use crate::harness::Dice;

pub(super) struct Lookouts {
    motion: Motion<3>,
    facings: Vec<[f32; 3]>,
    sights: Vec<f32>,
}

#[inline(always)]
fn dot(a: [f32; 3], b: [f32; 3]) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[inline(always)]
fn choice(pos: [f32; 3], facing: [f32; 3], sight: f32, player: [f32; 3]) -> u8 {
    let to = [player[0] - pos[0], player[1] - pos[1], player[2] - pos[2]];
    let distance = dot(to, to).sqrt();
    u8::from((distance < sight) & (dot(to, facing) > 0.5 * distance))
}

impl World for Lookouts {
    const SOURCE: &str = "
        blackboard { pos: vec3  facing: vec3  sight: float }
        shared { player: vec3 }
        action Patrol  action Chase

        tree Lookout {
            when distance(pos, player) < sight
                && (player.x - pos.x) * facing.x + (player.y - pos.y) * facing.y
                    + (player.z - pos.z) * facing.z > 0.5 * distance(pos, player)
            { Chase } else { Patrol }
        }";

    fn new(agents: usize) -> Self {
        let mut dice = Dice(29);
        let places = (0..agents).map(|_| dice.point([1000.0, 1000.0, 50.0])).collect();
        let steps = (0..agents).map(|_| dice.point([1.0; 3])).collect();
        let sights = (0..agents).map(|_| 100.0 + dice.unit() * 200.0).collect();
        let facing = |_| {
            let toward = dice.point([1.0; 3]).map(|component| component - 0.5);
            toward.map(|component| component / dot(toward, toward).sqrt())
        };
        let facings = (0..agents).map(facing).collect();
        Self { motion: Motion::new(places, steps, [400.0, 500.0, 25.0]), facings, sights }
    }

    fn advance(&mut self) {
        self.motion.advance();
    }

    fn decide(&self, _: &[u8], next: &mut [u8]) {
        let Motion { ref places, player, .. } = self.motion;
        let agents = places.iter().zip(&self.facings).zip(&self.sights);
        for (next, ((&pos, &facing), &sight)) in next.iter_mut().zip(agents) {
            *next = choice(pos, facing, sight, player);
        }
    }

    fn connect(&self, program: &Program, crowd: &mut Crowd) -> Feed<Self> {
        fix(program, crowd, "facing", &self.facings);
        fix(program, crowd, "sight", &self.sights);
        let (pos, player) = (vm::key(program, "pos"), vm::shared(program, "player"));
        Box::new(move |Self { motion, .. }, crowd| {
            crowd.set_column(pos, &motion.places)?;
            crowd.set_shared(player, motion.player)
        })
    }
}

impl Scattered for Lookouts {
    type Value = [f32; 3];
    const KEY: &str = "pos";

    fn column(&mut self) -> &mut [[f32; 3]] {
        &mut self.motion.places
    }

    fn stepped(&self, agent: usize) -> [f32; 3] {
        self.motion.stepped(agent)
    }

    #[inline(always)]
    fn decide_one(&self, agent: usize) -> u8 {
        let Self { motion, facings, sights } = self;
        choice(motion.places[agent], facings[agent], sights[agent], motion.player)
    }
}
