//! Squads: their members, their beats, and the state that the game copies to their trees.

use glam::{Vec2, vec2};
use treeherd_vm::AgentId;

use super::World;
use crate::tree::keys;
use crate::troop::Home;
use crate::{Kind, Town, Unit};

/// The soldiers of a full squad. It has a medic as well.
pub(super) const SQUAD: usize = 8;
/// Each squad is reviewed once in this many frames.
const REVIEW: usize = 8;
/// A squad is scattered if most of it is further than this from its leader.
const STRAYED: f32 = 20.0;
/// One leader in this many has a bike.
const BIKES: usize = 4;
/// One squad in this many patrols the streets, to put down an outbreak behind the wall.
const GUARDS: usize = 17;
/// The corners of a beat, in town radii: how far out from the centre, and how far to the side.
const BEAT: [Vec2; 4] = [vec2(1.45, -0.3), vec2(1.45, 0.3), vec2(1.05, 0.25), vec2(1.05, -0.25)];

pub(super) struct Squad {
    pub town: Town,
    /// The direction of its beat from the town's centre.
    bearing: Vec2,
    /// Slots. The first is the leader's.
    soldiers: Vec<usize>,
    pub medic: Option<usize>,
    pub patient: Unit,
    patient_hurt: f32,
    focus: Unit,
    is_scattered: bool,
}

impl Squad {
    pub fn new(town: Town, bearing: Vec2) -> Self {
        Self {
            town,
            bearing,
            soldiers: Vec::with_capacity(SQUAD),
            medic: None,
            patient: Unit::NONE,
            patient_hurt: 0.0,
            focus: Unit::NONE,
            is_scattered: false,
        }
    }
}

impl World {
    pub fn squad_of(&self, kind: Kind, slot: usize) -> Option<usize> {
        match self.troop(kind).body[slot].home {
            Home::Squad(squad) => Some(squad as usize),
            Home::Trail(_) | Home::Town(_) => None,
        }
    }

    pub fn soldiers_of(&self, squad: usize) -> impl Iterator<Item = AgentId> {
        self.squads[squad].soldiers.iter().map(|&slot| self.troop(Kind::Soldier).body[slot].agent)
    }

    pub fn waypoint(&self, squad: usize, index: i32) -> Vec2 {
        let Squad { town, bearing, .. } = self.squads[squad];
        let radius = if squad % GUARDS == GUARDS - 1 { 0.4 * town.radius } else { town.radius };
        town.centre + bearing.rotate(BEAT[index as usize % BEAT.len()]) * radius
    }

    /// Gives a squad the enemy that all of it should attack.
    pub fn set_focus(&mut self, squad: usize, focus: Unit) {
        let squad = &mut self.squads[squad];
        if std::mem::replace(&mut squad.focus, focus) != focus {
            for &slot in &squad.soldiers {
                self.troops[Kind::Soldier as usize].tell(slot, keys::SQUAD_FOCUS, focus.into());
            }
        }
    }

    /// The position and heading of a unit's leader. One who has none is their own.
    pub(super) fn leader(&self, kind: Kind, slot: usize) -> (Vec2, Vec2) {
        let leader = self.squad_of(kind, slot).and_then(|it| self.squads[it].soldiers.first());
        let (kind, slot) = leader.map_or((kind, slot), |&leader| (Kind::Soldier, leader));
        (self.troop(kind).pos[slot], self.troop(kind).fwd[slot])
    }

    pub(super) fn join_squad(&mut self, kind: Kind, slot: usize) {
        let Some(index) = self.squad_of(kind, slot) else { return };
        let squad = &mut self.squads[index];
        if kind == Kind::Medic {
            (squad.medic, squad.patient, squad.patient_hurt) = (Some(slot), Unit::NONE, 0.0);
            return;
        }
        squad.soldiers.push(slot);
        self.troops[kind as usize].tell(slot, keys::SQUAD_FOCUS, squad.focus.into());
        if squad.soldiers.len() == 1 {
            self.promote(index);
        }
    }

    pub(super) fn leave_squad(&mut self, kind: Kind, slot: usize) {
        let Some(index) = self.squad_of(kind, slot) else { return };
        self.vacancies[kind as usize].push(index as u32);
        let squad = &mut self.squads[index];
        if kind == Kind::Medic {
            squad.medic = None;
            return;
        }
        let was_leader = squad.soldiers[0] == slot;
        squad.soldiers.retain(|&soldier| soldier != slot);
        if was_leader {
            self.promote(index);
        }
    }

    /// Tells a squad's first soldier, if it has one, that they lead it.
    fn promote(&mut self, index: usize) {
        let (squad, troop) = (&self.squads[index], &mut self.troops[Kind::Soldier as usize]);
        if let Some(&leader) = squad.soldiers.first() {
            troop.tell(leader, keys::IS_LEADER, true);
            troop.tell(leader, keys::HAS_BIKE, index.is_multiple_of(BIKES));
            troop.tell(leader, keys::SQUAD_SCATTERED, squad.is_scattered);
        }
    }

    pub(super) fn review_squads(&mut self) {
        for squad in (self.frame % REVIEW..self.squads.len()).step_by(REVIEW) {
            if !self.is_alive(self.squads[squad].focus) {
                self.set_focus(squad, Unit::NONE);
            }
            self.check_formation(squad);
            self.choose_patient(squad);
        }
    }

    fn check_formation(&mut self, squad: usize) {
        let (squad, troop) = (&mut self.squads[squad], &mut self.troops[Kind::Soldier as usize]);
        let Some(&leader) = squad.soldiers.first() else { return };
        let has_strayed = |slot: &&usize| troop.pos[**slot].distance(troop.pos[leader]) > STRAYED;
        let is_scattered = squad.soldiers.iter().filter(has_strayed).count() > SQUAD / 2;
        if std::mem::replace(&mut squad.is_scattered, is_scattered) != is_scattered {
            troop.tell(leader, keys::SQUAD_SCATTERED, is_scattered);
        }
    }

    /// The medic's patient is the soldier who is worst hurt.
    fn choose_patient(&mut self, squad: usize) {
        let ([_, soldiers, medics, _], squad) = (&mut self.troops, &mut self.squads[squad]);
        let Some(medic) = squad.medic else { return };
        let (mut patient, mut worst) = (Unit::NONE, 0.0);
        for &slot in &squad.soldiers {
            let hurt = 1.0 - soldiers.body[slot].hp / soldiers.body[slot].max_hp;
            if hurt > worst {
                (patient, worst) = (soldiers.unit[slot], hurt);
            }
        }
        if (patient, worst) != (squad.patient, squad.patient_hurt) {
            (squad.patient, squad.patient_hurt) = (patient, worst);
            medics.tell(medic, keys::PATIENT, patient.into());
            medics.tell(medic, keys::PATIENT_HURT, worst);
        }
    }
}
