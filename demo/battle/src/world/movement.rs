//! Carrying out tasks: where each action takes a unit, and when it is over.

use glam::{Vec2, vec2};
use treeherd_vm::Outcome;

use super::World;
use super::combat::Effect;
use crate::Kind;
use crate::task::Task;
use crate::tree::Action;

// Speeds, in metres a second. They are brisk, so that a whole map of them can be seen to move.
const WALK: f32 = 8.0;
const RUN: f32 = 11.0;
const CHARGE: f32 = 13.0;
const RIDE: f32 = 16.0;
const DRIVE: f32 = 18.0;

/// How near a zombie or a medic gets to the unit that it is after.
const ARM: f32 = 1.0;
/// How near to the leader counts as regrouped, and to a town's centre as at its depot.
const NEARBY: f32 = 6.0;

impl World {
    pub(super) fn drive_player(&mut self, seconds: f32) {
        let corner = self.map.circuit[self.corner];
        self.player = self.player.move_towards(corner, DRIVE * seconds);
        if self.player == corner {
            self.corner = (self.corner + 1) % self.map.circuit.len();
        }
    }

    pub(super) fn carry_out_tasks(&mut self, kind: Kind, seconds: f32) {
        let mut tasks = std::mem::take(&mut self.troop_mut(kind).task);
        for (slot, held) in tasks.iter_mut().enumerate() {
            let Some(task) = held else { continue };
            if let Some(outcome) = self.carry_out(kind, slot, task, seconds) {
                self.troop_mut(kind).news.results.push((task.ticket, outcome));
                *held = None;
            }
        }
        self.troop_mut(kind).task = tasks;
    }

    /// Gives the task's outcome if it is now over.
    fn carry_out(
        &mut self,
        kind: Kind,
        slot: usize,
        task: &mut Task,
        seconds: f32,
    ) -> Option<Outcome> {
        let go = |world: &mut Self, goal, gap, speed: f32| {
            world.troop_mut(kind).approach(slot, goal, gap, speed * seconds)
        };
        let (pos, other) = (self.troop(kind).pos[slot], self.locate(task.who));
        let is_done = match (task.action, other) {
            (Action::MoveTo, _) => go(self, task.place, 0.0, WALK),
            (Action::Ride, _) => go(self, task.place, 0.0, RIDE),
            (Action::Chase | Action::Circle | Action::Heal, None) => return Some(Outcome::Failure),
            (Action::Chase, Some(victim)) => {
                go(self, victim, ARM, CHARGE);
                false
            }
            (Action::ChasePlayer, _) => {
                go(self, self.player, ARM, CHARGE);
                false
            }
            (Action::Circle, Some(victim)) => {
                let sidestep = self.troop(kind).fwd[slot].perp() * WALK / 2.0 * seconds;
                self.troop_mut(kind).pos[slot] = self.map.confine(pos + sidestep);
                go(self, victim, ARM, CHARGE);
                false
            }
            (Action::Swing, victim) => {
                let has_hold = victim.is_some_and(|victim| go(self, victim, ARM, CHARGE));
                self.conclude(task.work(seconds, 0.6), has_hold.then_some(Effect::Bite(task.who)))
            }
            (Action::Shoot, zombie) => {
                let range = 2.0 * self.troop(kind).reach[slot];
                let hits = zombie.is_some_and(|zombie| go(self, zombie, range, 0.0));
                self.conclude(task.work(seconds, 0.5), hits.then_some(Effect::Shot(task.who)))
            }
            (Action::Grenade, zombie) => {
                self.conclude(task.work(seconds, 0.8), zombie.map(Effect::Blast))
            }
            (Action::Heal, Some(patient)) => {
                let is_done = go(self, patient, ARM, CHARGE) && task.work(seconds, 1.0);
                self.conclude(is_done, Some(Effect::Cure(task.who)))
            }
            (Action::Flee, _) => {
                go(self, self.escape(kind, slot), 0.0, RUN);
                task.work(seconds, 1.5)
            }
            (Action::Follow, _) => {
                let (leader, heading) = self.leader(kind, slot);
                if go(self, self.map.confine(leader + place_in_squad(slot)), 0.0, RUN) {
                    self.troop_mut(kind).fwd[slot] = heading;
                }
                false
            }
            (Action::Regroup, _) => go(self, self.leader(kind, slot).0, NEARBY, CHARGE),
            (Action::Restock, _) => {
                go(self, self.refuge(kind, slot), NEARBY, RUN) && task.work(seconds, 1.0)
            }
            (Action::Reload, _) => task.work(seconds, 1.5),
            (Action::Dismount, _) => task.work(seconds, 0.4),
            (Action::Convulse, _) => task.work(seconds, 2.0),
        };
        is_done.then_some(Outcome::Success)
    }

    /// Queues the `effect` of a task if it `is_done`, and passes that on.
    fn conclude(&mut self, is_done: bool, effect: Option<Effect>) -> bool {
        if is_done {
            self.effects.extend(effect);
        }
        is_done
    }
}

/// Where a soldier keeps, from the leader.
fn place_in_squad(slot: usize) -> Vec2 {
    vec2((slot % 7) as f32 - 3.0, (slot % 5) as f32 - 2.0) * 1.5
}
