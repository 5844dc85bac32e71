//! The game: a crowd that decides, and a world that carries its decisions out.

mod actions;
mod census;
#[cfg(test)]
mod tests;
mod villager;
mod world;

use std::fmt;
use std::time::{Duration, Instant};

use fastrand::Rng;
use treeherd_vm::{Crowd, Error, FrameStats, Options, Program, Ticket};

pub use census::Census;
pub use villager::{Activity, Villager};

use crate::cost::Cost;
use crate::scene::Scene;
use crate::tree::enums::{Job, Place};
use crate::tree::{self, Adapter, events, keys, trees};
use world::World;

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

    pub fn villagers(&self) -> &[Villager] {
        &self.world.villagers
    }

    pub fn is_raided(&self) -> bool {
        self.world.is_raided()
    }
}

impl Scene for Village {
    const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/village.bt");

    fn population(&self) -> usize {
        self.crowd.len()
    }

    /// The world moves on, and then the crowd hears what came of it.
    fn step(&mut self, dt: Duration) -> Result<Cost, Error> {
        let began = Instant::now();
        self.world.advance(dt);
        let simulation = began.elapsed();

        // Everyone's hunger is written, but only one who has just become hungry is woken by it.
        self.crowd.set_column(keys::HUNGER, &self.world.hunger)?;
        self.crowd.finish_many(self.world.results.drain(..));
        let frame = self.crowd.tick(dt, &mut Adapter(&mut self.world));
        let FrameStats { tests, flips, ticks: woken, .. } = frame;
        Ok(Cost { tree: began.elapsed() - simulation, simulation, tests, flips, woken })
    }

    fn crowd_mut(&mut self) -> &mut Crowd {
        &mut self.crowd
    }

    fn abandon(&mut self, ticket: Ticket) {
        self.world.villagers[ticket.agent().slot()].abandon(ticket);
    }

    fn ring_alarm(&mut self) -> Result<(), Error> {
        self.world.begin_raid();
        self.crowd.broadcast_message(events::Alarm)
    }

    fn reload(&mut self, program: &Program) -> anyhow::Result<String> {
        tree::check(program)?;
        Ok(self.crowd.reload(program)?.to_string())
    }

    fn write_counts(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let census = Census::of(self.villagers());
        for activity in Activity::ALL {
            writeln!(f, "{:<11}{:>10}", format!("{activity:?}"), census.doing(activity))?;
        }
        writeln!(f, "\n{:>21}{:>10}", "coming", "there")?;
        Place::ALL.into_iter().try_for_each(|place| {
            let traffic = census.at(place);
            writeln!(f, "{:<11}{:>10}{:>10}", place.name(), traffic.coming, traffic.there)
        })
    }
}
