//! `horde`: the demo's battle, with perception in the trees or with flags that the game computes.

mod flags;
mod live;
mod perception;

use treeherd_battle::{Battle, Senses};

use crate::harness::{DT, Herd, Journal, KeyWrite, NoWrites, Work};
use crate::{Contender, Run};
use flags::Flags;
use live::Debugged;

/// Five seconds: by then everyone has scanned, and the fronts have met.
pub(super) const SETTLING_FRAMES: usize = 300;
const SEED: u64 = 1;

pub(super) fn run(agents: usize, contender: Contender) -> Run {
    let battle = || Battle::new(agents, SEED).expect("the crowd has room");
    let herd: Box<dyn Herd<[KeyWrite]>> = match contender {
        Contender::Events => Box::new(battle()),
        Contender::Flags => {
            let program = flags::program();
            let battle = Battle::with_senses(&program, Flags::new(&program), agents, SEED);
            Box::new(battle.expect("the flags' trees fit the game"))
        }
        _ => Box::new(Debugged::new(battle(), contender)),
    };
    Run::new(NoWrites, herd)
}

/// The battle makes its own inputs, and keeps its own record of what the trees chose.
impl<S: Senses> Herd<[KeyWrite]> for Battle<S> {
    fn prepare(&mut self, _: &[KeyWrite]) {
        self.advance(DT);
    }

    fn frame(&mut self, _: &[KeyWrite], _: &mut Journal) -> Option<Work> {
        let frame = self.think(DT).expect("the game writes only to living agents");
        let bytes_per_agent = self.crowd().bytes_per_agent();
        Some(Work { ticks: frame.ticks, visits: frame.visits, bytes_per_agent })
    }

    fn report(&mut self, journal: &mut Journal) {
        journal.state = self.checksum();
    }
}
