//! The game: four crowds that decide, and a world that carries their decisions out.

use std::time::Duration;

use glam::Vec2;
use treeherd_vm::{Crowd, Error, Options, Program, Report, StateError};

use crate::leaves::Orders;
use crate::tree::{self, Adapter, events};
use crate::world::World;
use crate::{Census, InTrees, Kind, Map, Senses, Toll, Troop};

/// A battle in progress. A frame is [`advance`](Self::advance) and then [`think`](Self::think).
pub struct Battle<S = InTrees> {
    /// One for each of [`Kind::ALL`].
    crowds: Vec<Crowd>,
    world: World,
    senses: S,
}

/// What the four crowds did in a frame: the sums of their [`FrameStats`](treeherd_vm::FrameStats).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effort {
    /// The agents that were ticked.
    pub ticks: u64,
    /// The nodes that were evaluated.
    pub visits: u64,
    /// The actions that were started.
    pub starts: u64,
    /// The tests that were evaluated because an input was written.
    pub tests: u64,
    /// Those of them whose answer changed.
    pub flips: u64,
}

impl Battle {
    /// A battle of `population` units, run by the trees that this crate was built with.
    pub fn new(population: usize, seed: u64) -> Result<Self, Error> {
        Self::with_senses(&tree::program(), InTrees, population, seed)
    }
}

impl<S: Senses> Battle<S> {
    /// The same battle, under another program that fits the bindings and has the trees of `senses`.
    pub fn with_senses(
        program: &Program,
        senses: S,
        population: usize,
        seed: u64,
    ) -> Result<Self, Error> {
        tree::check(program)?;
        let crowds = Kind::ALL.into_iter().map(|kind| {
            let options = Options::new().seed(seed.wrapping_mul(4) | kind as u64);
            Crowd::with_options(program, senses.tree(kind), options)
        });
        let crowds = crowds.collect::<Result<_, _>>()?;
        let mut battle = Self { crowds, world: World::new(population, seed), senses };
        battle.spawn_recruits()?;
        Ok(battle)
    }

    /// Moves the world on: units move, blows land, and the fallen are replaced. No crowd is used.
    pub fn advance(&mut self, dt: Duration) {
        self.world.advance(dt.as_secs_f32());
    }

    /// Tells each crowd what has happened, and ticks it. This is all that the AI costs the game.
    pub fn think(&mut self, dt: Duration) -> Result<Effort, Error> {
        self.spawn_recruits()?;
        let mut effort = Effort::default();
        for (kind, crowd) in Kind::ALL.into_iter().zip(&mut self.crowds) {
            let news = &mut self.world.troops[kind as usize].news;
            crowd.set_many(news.writes.drain(..))?;
            crowd.finish_many(news.results.drain(..));
            news.bitten
                .drain(..)
                .try_for_each(|agent| crowd.send_message(agent, events::Bitten))?;
            // Last, since the other news may be for those who have just died.
            news.deaths.drain(..).try_for_each(|agent| crowd.despawn(agent))?;
            self.senses.hand_over(kind, self.world.troop(kind), self.world.player, crowd)?;

            let orders = Orders { kind, world: &mut self.world, senses: &self.senses };
            let frame = crowd.tick(dt, &mut Adapter(orders));
            effort.ticks += frame.ticks;
            effort.visits += frame.visits;
            effort.starts += frame.starts;
            effort.tests += frame.tests;
            effort.flips += frame.flips;
        }
        Ok(effort)
    }

    fn spawn_recruits(&mut self) -> Result<(), Error> {
        for (kind, crowd) in Kind::ALL.into_iter().zip(&mut self.crowds) {
            while let Some(recruit) = self.world.troop_mut(kind).news.recruits.pop() {
                let agent = crowd.try_spawn()?;
                self.world.enlist(kind, agent, recruit);
                self.senses.introduce(self.world.troop(kind), agent, crowd)?;
            }
        }
        Ok(())
    }

    /// Hands every soldier a fresh grenade.
    pub fn resupply(&mut self) -> Result<(), Error> {
        self.crowds[Kind::Soldier as usize].broadcast_message(events::Resupply)
    }

    /// Checks that an edited program fits the code that this was built with, and has all four trees.
    pub fn check(&self, program: &Program) -> Result<(), Error> {
        tree::check(program)?;
        Kind::ALL.iter().try_for_each(|&kind| Crowd::new(program, self.senses.tree(kind)).map(drop))
    }

    /// Moves every crowd to an edited program. [`check`](Self::check) it first, so that no crowd
    /// is moved unless all can be.
    pub fn reload(&mut self, program: &Program) -> Result<Vec<Report>, StateError> {
        self.crowds.iter_mut().map(|crowd| crowd.reload(program)).collect()
    }

    /// The units of one kind.
    pub fn troop(&self, kind: Kind) -> &Troop {
        self.world.troop(kind)
    }

    /// Their agents.
    pub fn crowd(&self, kind: Kind) -> &Crowd {
        &self.crowds[kind as usize]
    }

    /// Where the towns and graveyards are.
    pub fn map(&self) -> &Map {
        &self.world.map
    }

    /// Where the player is. They drive round the map, and cannot be hurt.
    pub fn player(&self) -> Vec2 {
        self.world.player
    }

    /// Counts what everyone is doing.
    pub fn census(&self) -> Census {
        Census::of(&self.world.troops)
    }

    /// The losses so far.
    pub fn toll(&self) -> Toll {
        self.world.toll
    }

    /// A hash of every unit's place, heading, health, target and running action.
    pub fn checksum(&self) -> u64 {
        self.world.checksum()
    }
}
