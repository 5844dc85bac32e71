//! `horde`: the demo's battle, with perception in the trees or with flags that the game computes.

mod flags;
mod perception;

use treeherd_battle::{Battle, Kind, Senses};

use crate::harness::{DT, Herd, Journal, KeyWrite, NoWrites, Work};
use crate::{Contender, Run};
use flags::Flags;

/// Five seconds: by then everyone has scanned, and the fronts have met.
pub(super) const SETTLING_FRAMES: usize = 300;
const SEED: u64 = 1;

pub(super) fn run(agents: usize, contender: Contender) -> Run {
    let herd: Box<dyn Herd<[KeyWrite]>> = if contender == Contender::Flags {
        let program = flags::program();
        let battle = Battle::with_senses(&program, Flags::new(&program), agents, SEED);
        Box::new(battle.expect("the flags' trees fit the game"))
    } else {
        Box::new(Battle::new(agents, SEED).expect("the crowds have room"))
    };
    Run::new(NoWrites, herd)
}

/// The battle makes its own inputs, and keeps its own record of what the trees chose.
impl<S: Senses> Herd<[KeyWrite]> for Battle<S> {
    fn prepare(&mut self, _: &[KeyWrite]) {
        self.advance(DT);
    }

    fn frame(&mut self, _: &[KeyWrite], _: &mut Journal) -> Option<Work> {
        let effort = self.think(DT).expect("the game writes only to living agents");
        let crowds = Kind::ALL.map(|kind| self.crowd(kind));
        let agents: usize = crowds.iter().map(|crowd| crowd.len()).sum();
        let bytes: usize = crowds.iter().map(|crowd| crowd.len() * crowd.bytes_per_agent()).sum();
        Some(Work { ticks: effort.ticks, visits: effort.visits, bytes_per_agent: bytes / agents })
    }

    fn report(&mut self, journal: &mut Journal) {
        journal.state = self.checksum();
    }
}
