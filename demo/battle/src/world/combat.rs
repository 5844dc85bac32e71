//! Tokens, wounds, cures and deaths.

use glam::Vec2;

use super::World;
use crate::tree::keys;
use crate::unit::Side;
use crate::{Kind, Unit};

// The damage that each does. Most of the shots at a crowd go to one who has just fallen.
const BITE: f32 = 14.0;
const SHOT: f32 = 120.0;
const BLAST: f32 = 120.0;

/// How many zombies a grenade can hurt.
const MOST_BLASTED: usize = 6;
/// How many zombies can bite one victim at a time.
const TOKENS: u8 = 3;

/// What a finished task does to another unit.
#[derive(Clone, Copy)]
pub(super) enum Effect {
    Bite(Unit),
    Shot(Unit),
    Blast(Vec2),
    Cure(Unit),
}

impl World {
    /// Takes one of the places around `victim`, if there is one left.
    pub fn take_token(&mut self, victim: Unit) -> bool {
        let free = self.attackers(victim).filter(|attackers| **attackers < TOKENS);
        free.map(|attackers| *attackers += 1).is_some()
    }

    pub fn drop_token(&mut self, victim: Unit) {
        if let Some(attackers) = self.attackers(victim) {
            *attackers = attackers.saturating_sub(1);
        }
    }

    fn attackers(&mut self, unit: Unit) -> Option<&mut u8> {
        self.is_alive(unit).then(|| &mut self.troop_mut(unit.kind()).body[unit.slot()].attackers)
    }

    pub(super) fn apply_effects(&mut self) {
        while let Some(effect) = self.effects.pop() {
            match effect {
                Effect::Bite(victim) => {
                    if victim.kind() == Kind::Civilian && self.is_alive(victim) {
                        let troop = self.troop_mut(Kind::Civilian);
                        troop.news.bitten.push(troop.body[victim.slot()].agent);
                    }
                    self.change_hp(victim, -BITE);
                }
                Effect::Shot(zombie) => self.change_hp(zombie, -SHOT),
                Effect::Blast(place) => {
                    let mut victims = [Unit::NONE; MOST_BLASTED];
                    let near = self.grids[Side::Dead as usize].around(place);
                    victims.iter_mut().zip(near).for_each(|(victim, near)| *victim = near.unit);
                    victims.into_iter().for_each(|victim| self.change_hp(victim, -BLAST));
                }
                Effect::Cure(patient) => self.change_hp(patient, f32::INFINITY),
            }
        }
    }

    fn change_hp(&mut self, unit: Unit, change: f32) {
        if !self.is_alive(unit) {
            return;
        }
        let troop = self.troop_mut(unit.kind());
        let body = &mut troop.body[unit.slot()];
        body.hp = (body.hp + change).min(body.max_hp);
        match body.hp {
            ..=0.0 => self.kill(unit),
            // A zombie feels no pain: its tree does not read `hp`.
            _ if unit.kind() == Kind::Zombie => {}
            hp => troop.tell(unit.slot(), keys::HP, hp),
        }
    }

    pub(super) fn kill(&mut self, unit: Unit) {
        self.leave_squad(unit.kind(), unit.slot());
        self.troop_mut(unit.kind()).remove(unit.slot());
        self.toll.fallen[unit.kind() as usize] += 1;
    }
}
