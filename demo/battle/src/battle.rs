//! The game: a crowd that decides, and a world that carries its decisions out.

use std::time::Duration;

use glam::Vec2;
use treeherd_vm::{
    AgentId, Crowd, Error, FrameStats, GroupId, Options, Program, Report, StateError, Ticket,
};

use crate::leaves::Orders;
use crate::tree::enums::Tree;
use crate::tree::{self, Adapter, events, group, keys};
use crate::world::World;
use crate::{Census, InTrees, Kind, Map, Senses, Toll, Units};

/// One squad in this many has a bike.
const BIKES: usize = 4;

/// A battle in progress. A frame is [`advance`](Self::advance) and then [`think`](Self::think).
pub struct Battle<S = InTrees> {
    crowd: Crowd,
    /// The group of each of the world's squads.
    squads: Vec<GroupId>,
    world: World,
    senses: S,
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
        let mut crowd = Crowd::with_trees(program, &S::TREES, Options::new().seed(seed))?;
        let world = World::new(population, seed);
        let squads: Vec<_> =
            world.beats.iter().map(|_| crowd.add_group()).collect::<Result<_, _>>()?;
        for &squad in squads.iter().step_by(BIKES) {
            crowd.set_group_key(squad, group::JOB, Tree::BikePatrol)?;
        }
        let mut battle = Self { crowd, squads, world, senses };
        battle.spawn_recruits()?;
        Ok(battle)
    }

    /// Moves the world on: units move, blows land, and the fallen are replaced. The crowd is idle.
    pub fn advance(&mut self, dt: Duration) {
        self.world.advance(dt.as_secs_f32());
    }

    /// Tells the crowd what has happened, and ticks it. This is all that the AI costs the game.
    pub fn think(&mut self, dt: Duration) -> Result<FrameStats, Error> {
        self.spawn_recruits()?;
        let Self { crowd, world, senses, .. } = self;
        let news = &mut world.news;
        crowd.set_many(news.writes.drain(..))?;
        crowd.finish_many(news.results.drain(..));
        news.bitten.drain(..).try_for_each(|agent| crowd.send_message(agent, events::Bitten))?;
        // Last, since the other news may be for those who have just died.
        news.deaths.drain(..).try_for_each(|agent| crowd.despawn(agent))?;
        senses.hand_over(&world.units, world.player, crowd)?;
        Ok(crowd.tick(dt, &mut Adapter(Orders { world, senses })))
    }

    /// Kind by kind, since the crowd is quickest where neighbouring slots run the same tree.
    fn spawn_recruits(&mut self) -> Result<(), Error> {
        let Self { crowd, squads, world, senses } = self;
        for (kind, tree) in Kind::ALL.into_iter().zip(S::TREES) {
            while let Some(recruit) = world.news.recruits[kind as usize].pop() {
                let agent = crowd.spawn_as(tree)?;
                world.units.insert(agent, kind, recruit);
                if kind != Kind::Zombie {
                    crowd.set(agent, keys::HP, recruit.max_hp)?;
                    crowd.set(agent, keys::MAX_HP, recruit.max_hp)?;
                }
                if let Some(squad) = world.squad_of(agent.slot()) {
                    crowd.set_group(agent, Some(squads[squad]))?;
                }
                senses.introduce(&world.units, agent, crowd)?;
            }
        }
        Ok(())
    }

    /// Hands every soldier a fresh grenade.
    pub fn resupply(&mut self) -> Result<(), Error> {
        self.crowd.broadcast_message(events::Resupply)
    }

    /// Moves everyone to an edited program, which must have passed [`tree::check`].
    pub fn reload(&mut self, program: &Program) -> Result<Report, StateError> {
        self.crowd.reload(program)
    }

    /// Everyone's body.
    pub fn units(&self) -> &Units {
        &self.world.units
    }

    /// Their agents.
    pub fn crowd(&self) -> &Crowd {
        &self.crowd
    }

    /// Their agents, for a debugger. Only the battle may spawn and despawn them.
    pub fn crowd_mut(&mut self) -> &mut Crowd {
        &mut self.crowd
    }

    /// Stops the work on an action that a debugger has ended.
    pub fn abandon(&mut self, ticket: Ticket) {
        self.world.units.abandon(ticket);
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
        Census::of(self.units())
    }

    /// The losses so far.
    pub fn toll(&self) -> Toll {
        self.world.toll
    }

    /// A hash of every unit's id, place, heading, health, target and running action.
    pub fn checksum(&self) -> u64 {
        let pair = |v: Vec2| u64::from(v.x.to_bits()) << 32 | u64::from(v.y.to_bits());
        let mix = |hash: u64, word: u64| (hash.rotate_left(23) ^ word).wrapping_mul(0x9E37_79B9);
        let units = self.units();
        let words = units.living().flat_map(|(slot, ..)| {
            let target = self.crowd.get(units.agent[slot], keys::TARGET).ok().flatten();
            let action = units.task[slot].map_or(0, |task| task.action as u64 + 1);
            [
                units.agent[slot].to_bits(),
                target.map_or(0, AgentId::to_bits),
                pair(units.pos[slot]),
                pair(units.fwd[slot]),
                action << 32 | u64::from(units.body[slot].hp.to_bits()),
            ]
        });
        words.fold(self.world.rng.get_seed(), mix)
    }
}
