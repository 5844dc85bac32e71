//! The bodies of the units, as columns. Their minds are the agents of the crowd.

use glam::Vec2;
use treeherd_vm::{AgentId, Ticket};

use crate::map::Trail;
use crate::task::Task;
use crate::{Activity, Kind};

/// Everyone in the battle.
///
/// Every column is indexed by [`AgentId::slot`], so the crowd can take it whole. A slot whose unit
/// has died has no kind, and keeps its other values until it is reused.
#[derive(Default)]
pub struct Units {
    /// What each unit is.
    pub kind: Vec<Option<Kind>>,
    /// Where it is, in metres.
    pub pos: Vec<Vec2>,
    /// The way that it faces. Its length is 1.
    pub fwd: Vec<Vec2>,
    /// What its side's sight is multiplied by.
    pub eyesight: Vec<f32>,
    /// How far it can bite or shoot.
    pub reach: Vec<f32>,
    pub(crate) agent: Vec<AgentId>,
    pub(crate) task: Vec<Option<Task>>,
    pub(crate) body: Vec<Body>,
    population: [usize; Kind::ALL.len()],
}

/// What no loop reads for every unit.
#[derive(Clone, Copy)]
pub(crate) struct Body {
    pub hp: f32,
    pub max_hp: f32,
    pub home: Home,
}

/// Where a unit belongs. A town or a squad is given by its index.
#[derive(Clone, Copy)]
pub(crate) enum Home {
    Trail(Trail),
    Town(u32),
    Squad(u32),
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

impl Units {
    /// How many of one kind are alive.
    pub fn population(&self, kind: Kind) -> usize {
        self.population[kind as usize]
    }

    /// The slot and the kind of each living unit, and what it is doing.
    pub fn living(&self) -> impl Iterator<Item = (usize, Kind, Activity)> {
        let slots = self.kind.iter().zip(&self.task).enumerate();
        slots.filter_map(|(slot, (&kind, task))| Some((slot, kind?, Activity::of(task.as_ref()))))
    }

    /// The kind of `agent`, unless it has died.
    pub(crate) fn kind_of(&self, agent: AgentId) -> Option<Kind> {
        self.kind[agent.slot()].filter(|_| self.agent[agent.slot()] == agent)
    }

    /// Where `who` is, if that is a living unit.
    pub(crate) fn locate(&self, who: Option<AgentId>) -> Option<Vec2> {
        who.filter(|&who| self.kind_of(who).is_some()).map(|who| self.pos[who.slot()])
    }

    /// Drops the task that has `ticket`, if a unit still has it.
    pub(crate) fn abandon(&mut self, ticket: Ticket) {
        self.task[ticket.agent().slot()].take_if(|task| task.ticket == ticket);
    }

    /// Fills the slot of `agent`, which is either free or the next after the last.
    pub(crate) fn insert(&mut self, agent: AgentId, kind: Kind, recruit: Recruit) {
        fn put<T>(column: &mut Vec<T>, slot: usize, value: T) {
            match column.get_mut(slot) {
                Some(old) => *old = value,
                None => column.push(value),
            }
        }
        let (Recruit { pos, fwd, eyesight, reach, max_hp, home }, slot) = (recruit, agent.slot());
        put(&mut self.kind, slot, None);
        put(&mut self.pos, slot, pos);
        put(&mut self.fwd, slot, fwd);
        put(&mut self.eyesight, slot, eyesight);
        put(&mut self.reach, slot, reach);
        put(&mut self.agent, slot, agent);
        put(&mut self.task, slot, None);
        put(&mut self.body, slot, Body { hp: max_hp, max_hp, home });
        self.set_kind(slot, Some(kind));
    }

    /// Keeps the count of each kind as a unit arrives, turns or dies.
    pub(crate) fn set_kind(&mut self, slot: usize, kind: Option<Kind>) {
        if let Some(old) = std::mem::replace(&mut self.kind[slot], kind) {
            self.population[old as usize] -= 1;
        }
        if let Some(new) = kind {
            self.population[new as usize] += 1;
        }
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
