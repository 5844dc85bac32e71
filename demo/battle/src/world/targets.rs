//! Finding a target, and keeping up with where it is.

use treeherd_vm::Handle;

use super::World;
use crate::tree::keys;
use crate::{Kind, Unit};

impl World {
    /// Makes the nearest enemy `within` range the unit's target, and says whether that is a change.
    pub fn scan(&mut self, kind: Kind, slot: usize, within: f32) -> bool {
        let troop = &mut self.troops[kind as usize];
        let found = self.grids[kind.side().enemy() as usize].scan(troop.pos[slot], within, slot);
        if let Some(found) = found {
            troop.target_pos[slot] = found.pos;
        }
        let target = found.map_or(Unit::NONE, |found| found.unit);
        std::mem::replace(&mut troop.target[slot], target) != target
    }

    /// Brings `target_pos` and `patient_pos` up to date, and forgets the targets that have died.
    pub(super) fn track_targets(&mut self) {
        for kind in Kind::ALL {
            for slot in 0..self.troop(kind).target.len() {
                let target = self.troop(kind).target[slot];
                if target == Unit::NONE {
                    continue;
                }
                let (place, troop) = (self.locate(target), self.troop_mut(kind));
                if let Some(place) = place {
                    troop.target_pos[slot] = place;
                } else {
                    troop.target[slot] = Unit::NONE;
                    troop.tell(slot, keys::TARGET, Handle::NONE);
                }
            }
        }
        for squad in &self.squads {
            if let Some((medic, place)) = squad.medic.zip(self.locate(squad.patient)) {
                self.troops[Kind::Medic as usize].patient_pos[medic] = place;
            }
        }
    }
}
