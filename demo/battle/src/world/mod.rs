//! The simulation. It decides nothing, and leaves what the crowds must hear in each troop's news.

mod combat;
mod movement;
mod recruits;
mod roaming;
mod squads;
mod targets;

use fastrand::Rng;
use glam::Vec2;
use treeherd_vm::Handle;

use crate::grid::Grid;
use crate::unit::Side;
use crate::{Kind, Map, Toll, Troop, Unit};
use combat::Effect;
use squads::Squad;

pub(crate) struct World {
    pub map: Map,
    /// One for each of [`Kind::ALL`].
    pub troops: [Troop; Kind::ALL.len()],
    pub player: Vec2,
    pub toll: Toll,
    /// Those who have called `TurnZombie` since the last frame.
    pub turning: Vec<Unit>,
    /// The corner of the circuit that the player is driving to.
    corner: usize,
    /// One for each [`Side`].
    grids: [Grid; 2],
    squads: Vec<Squad>,
    /// The squad of each soldier, and of each medic, who has fallen and not been replaced.
    vacancies: [Vec<u32>; Kind::ALL.len()],
    /// How many units of each kind reinforcements aim for.
    quotas: [usize; Kind::ALL.len()],
    /// What this frame's finished tasks do to others.
    effects: Vec<Effect>,
    /// How many units there have ever been.
    enlisted: u64,
    frame: usize,
    rng: Rng,
}

impl World {
    /// A world whose units are all still recruits.
    pub fn new(population: usize, seed: u64) -> Self {
        let map = Map::new(population);
        let mut world = Self {
            troops: Default::default(),
            player: map.circuit[0],
            toll: Toll::default(),
            turning: Vec::new(),
            corner: 0,
            grids: [Grid::new(map.size), Grid::new(map.size)],
            squads: Vec::new(),
            vacancies: Default::default(),
            quotas: recruits::quotas(population),
            effects: Vec::new(),
            enlisted: 0,
            frame: 0,
            rng: Rng::with_seed(seed),
            map,
        };
        world.deploy();
        world
    }

    pub fn advance(&mut self, seconds: f32) {
        self.frame += 1;
        self.drive_player(seconds);
        for kind in Kind::ALL {
            self.carry_out_tasks(kind, seconds);
        }
        self.apply_effects();
        self.raise_the_bitten();
        self.review_squads();
        self.reinforce();
        self.track_targets();
        let (zombies, people) = self.troops.split_at(1);
        self.grids[Side::Dead as usize].rebuild(zombies);
        self.grids[Side::Living as usize].rebuild(people);
    }

    pub fn troop(&self, kind: Kind) -> &Troop {
        &self.troops[kind as usize]
    }

    pub fn troop_mut(&mut self, kind: Kind) -> &mut Troop {
        &mut self.troops[kind as usize]
    }

    /// Any handle will do, since an edited tree can make one up.
    fn is_alive(&self, unit: Unit) -> bool {
        unit != Unit::NONE && self.troop(unit.kind()).unit.get(unit.slot()) == Some(&unit)
    }

    /// Where `unit` is, if it is alive.
    fn locate(&self, unit: Unit) -> Option<Vec2> {
        self.is_alive(unit).then(|| self.troop(unit.kind()).pos[unit.slot()])
    }

    pub fn checksum(&self) -> u64 {
        let pair = |v: Vec2| u64::from(v.x.to_bits()) << 32 | u64::from(v.y.to_bits());
        let mix = |hash: u64, word: u64| (hash.rotate_left(23) ^ word).wrapping_mul(0x9E37_79B9);
        let mut hash = self.rng.get_seed();
        for troop in &self.troops {
            for slot in 0..troop.unit.len() {
                let action = troop.task[slot].map_or(0, |task| task.action as u64 + 1);
                let words = [
                    Handle::from(troop.unit[slot]).0,
                    Handle::from(troop.target[slot]).0,
                    pair(troop.pos[slot]),
                    pair(troop.fwd[slot]),
                    action << 32 | u64::from(troop.body[slot].hp.to_bits()),
                ];
                hash = words.into_iter().fold(hash, mix);
            }
        }
        hash
    }
}
