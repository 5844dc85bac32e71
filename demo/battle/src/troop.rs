//! The bodies of one kind of unit, as columns. Their minds are the agents of a crowd.

use glam::Vec2;
use treeherd_vm::{AgentId, Data, Key, Outcome, Ticket, Write};

use crate::map::Trail;
use crate::task::Task;
use crate::{Activity, Unit};

/// All the units of one [`Kind`](crate::Kind).
///
/// Every column is indexed by [`AgentId::slot`], so a crowd can take it whole. A slot whose unit
/// has died keeps its last values until it is reused.
#[derive(Default)]
pub struct Troop {
    /// Where each unit is, in metres.
    pub pos: Vec<Vec2>,
    /// The way that it faces. Its length is 1.
    pub fwd: Vec<Vec2>,
    /// The enemy that its last scan found, until that one dies.
    pub target: Vec<Unit>,
    /// Where that enemy is, or where the last one was.
    pub target_pos: Vec<Vec2>,
    /// Where a medic's patient is, or where the last one was.
    pub patient_pos: Vec<Vec2>,
    /// What its side's sight is multiplied by.
    pub eyesight: Vec<f32>,
    /// How far it can bite or shoot.
    pub reach: Vec<f32>,
    /// Who is in each slot, or [`Unit::NONE`].
    pub(crate) unit: Vec<Unit>,
    pub(crate) task: Vec<Option<Task>>,
    pub(crate) body: Vec<Body>,
    pub(crate) population: usize,
    pub(crate) news: News,
}

/// What no loop reads for every unit.
#[derive(Clone, Copy)]
pub(crate) struct Body {
    pub agent: AgentId,
    pub hp: f32,
    pub max_hp: f32,
    /// How many zombies hold a token for this unit.
    pub attackers: u8,
    pub home: Home,
}

/// Where a unit belongs. A town or a squad is given by its index.
#[derive(Clone, Copy)]
pub(crate) enum Home {
    Trail(Trail),
    Town(u32),
    Squad(u32),
}

/// What the crowd has yet to hear of.
#[derive(Default)]
pub(crate) struct News {
    pub writes: Vec<Write>,
    pub results: Vec<(Ticket, Outcome)>,
    pub bitten: Vec<AgentId>,
    pub deaths: Vec<AgentId>,
    pub recruits: Vec<Recruit>,
}

/// A unit that has no agent yet.
#[derive(Clone, Copy)]
pub(crate) struct Recruit {
    pub pos: Vec2,
    pub fwd: Vec2,
    pub eyesight: f32,
    pub reach: f32,
    pub max_hp: f32,
    pub home: Home,
}

impl Troop {
    /// How many units are alive.
    pub fn population(&self) -> usize {
        self.population
    }

    /// The slot of each of them, and what it is doing.
    pub fn units(&self) -> impl Iterator<Item = (usize, Activity)> {
        let slots = self.unit.iter().zip(&self.task).enumerate();
        let alive = slots.filter(|(_, (unit, _))| **unit != Unit::NONE);
        alive.map(|(slot, (_, task))| (slot, Activity::of(task.as_ref())))
    }

    /// Fills the slot of `agent`, which is either free or the next after the last.
    pub(crate) fn insert(&mut self, unit: Unit, agent: AgentId, recruit: Recruit) {
        fn put<T>(column: &mut Vec<T>, slot: usize, value: T) {
            match column.get_mut(slot) {
                Some(old) => *old = value,
                None => column.push(value),
            }
        }
        let (Recruit { pos, fwd, eyesight, reach, max_hp, home }, slot) = (recruit, agent.slot());
        put(&mut self.pos, slot, pos);
        put(&mut self.fwd, slot, fwd);
        put(&mut self.target, slot, Unit::NONE);
        put(&mut self.target_pos, slot, Vec2::ZERO);
        put(&mut self.patient_pos, slot, Vec2::ZERO);
        put(&mut self.eyesight, slot, eyesight);
        put(&mut self.reach, slot, reach);
        put(&mut self.unit, slot, unit);
        put(&mut self.task, slot, None);
        put(&mut self.body, slot, Body { agent, hp: max_hp, max_hp, attackers: 0, home });
        self.population += 1;
    }

    pub(crate) fn remove(&mut self, slot: usize) {
        (self.unit[slot], self.target[slot], self.task[slot]) = (Unit::NONE, Unit::NONE, None);
        self.population -= 1;
        self.news.deaths.push(self.body[slot].agent);
    }

    /// Queues a write to one agent's key.
    pub(crate) fn tell<T: Data>(&mut self, slot: usize, key: Key<T>, value: T) {
        self.news.writes.push(Write::new(self.body[slot].agent, key, value));
    }

    /// Faces `goal` and moves up to `stride` toward it. Says whether the unit is now within `gap`.
    pub(crate) fn approach(&mut self, slot: usize, goal: Vec2, gap: f32, stride: f32) -> bool {
        let offset = goal - self.pos[slot];
        let distance = offset.length();
        if distance > 0.01 {
            self.fwd[slot] = offset / distance;
            self.pos[slot] += self.fwd[slot] * stride.min(distance - gap).max(0.0);
        }
        distance - gap <= stride
    }
}
