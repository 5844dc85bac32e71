//! The game: a crowd that decides, and a world that carries its decisions out.

mod actions;
mod census;
mod cost;
#[cfg(test)]
mod tests;
mod villager;
mod world;

use std::time::{Duration, Instant};

use fastrand::Rng;
use treeherd_vm::{Crowd, Error, Options, Program, Report};

pub use census::Census;
pub use cost::Cost;
pub use villager::{Activity, Villager};

use crate::tree::enums::Job;
use crate::tree::{self, Adapter, events, keys, trees};
use world::World;

/// The step of a run without a terminal, and the one that a run with a terminal aims for.
pub const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 30);

pub struct Village {
    crowd: Crowd,
    world: World,
}

impl Village {
    /// A village in which everyone is at home.
    pub fn new(population: usize, seed: u64) -> Result<Self, Error> {
        let options = Options::new().seed(seed);
        let mut crowd = Crowd::with_options(&tree::program(), trees::VILLAGER, options)?;
        let mut rng = Rng::with_seed(seed);
        for agent in crowd.spawn_many(population) {
            let job = match rng.u8(0..100) {
                0..42 => Job::Farmer,
                42..70 => Job::Woodcutter,
                70..90 => Job::Fisher,
                _ => Job::Guard,
            };
            crowd.set(agent, keys::JOB, job)?;
            // So that they do not all tire, or fill their baskets, at the same time.
            crowd.set(agent, keys::ENERGY, rng.i32(-10..=100))?;
            crowd.set(agent, keys::COINS, rng.i32(0..8))?;
            crowd.set(agent, keys::GOODS, if job == Job::Guard { 0 } else { rng.i32(0..=6) })?;
        }
        Ok(Self { crowd, world: World::new(population, rng) })
    }

    /// Runs a frame. The world moves on, and then the crowd hears what came of it.
    pub fn step(&mut self, dt: Duration) -> Result<Cost, Error> {
        let began = Instant::now();
        self.world.advance(dt);
        let simulation = began.elapsed();

        // Everyone's hunger is written, but only one who has just become hungry is woken by it.
        self.crowd.set_column(keys::HUNGER, &self.world.hunger)?;
        self.crowd.finish_many(self.world.results.drain(..));
        let frame = self.crowd.tick(dt, &mut Adapter(&mut self.world));
        Ok(Cost { tree: began.elapsed() - simulation, simulation, woken: frame.ticks })
    }

    pub fn ring_alarm(&mut self) -> Result<(), Error> {
        self.world.begin_raid();
        self.crowd.broadcast_message(events::Alarm)
    }

    /// Moves everyone to an edited tree, unless it no longer fits the code that this was built with.
    pub fn reload(&mut self, program: &Program) -> anyhow::Result<Report> {
        tree::check(program)?;
        Ok(self.crowd.reload(program)?)
    }

    pub fn villagers(&self) -> &[Villager] {
        &self.world.villagers
    }

    pub fn is_raided(&self) -> bool {
        self.world.is_raided()
    }
}
