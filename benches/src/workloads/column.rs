//! `column`: every warrior's health changes in every frame, and never crosses the threshold.

use treeherd_vm::{Crowd, Drive, Key};

use super::warrior::{LOW_HEALTH, PROGRAM};
use crate::engines::vm;
use crate::harness::{DT, Herd, Journal, Random, Script, Work, sample};
use crate::{Contender, Run};

pub(super) fn run(agents: usize, contender: Contender) -> Run {
    let mut random = Random(5);
    let health: Vec<i32> = (0..agents).map(|_| random.below(1000) as i32).collect();
    let herd: Box<dyn Herd<[i32]>> = match contender {
        Contender::Memcpy => Box::new(Copier(health.clone())),
        _ => Box::new(Fighters::new(&health)),
    };
    Run::new(Drift(health), herd)
}

/// Moves each health by one, wrapping on its own side of the threshold.
struct Drift(Vec<i32>);

impl Script for Drift {
    type Input = [i32];

    fn next(&mut self) -> &[i32] {
        for health in &mut self.0 {
            let wraps = *health == LOW_HEALTH - 1 || *health == 2 * LOW_HEALTH - 1;
            *health += if wraps { 1 - LOW_HEALTH } else { 1 };
        }
        &self.0
    }
}

struct Copier(Vec<i32>);

impl Herd<[i32]> for Copier {
    fn frame(&mut self, column: &[i32], _: &mut Journal) -> Option<Work> {
        self.0.copy_from_slice(column);
        None
    }

    fn report(&mut self, journal: &mut Journal) {
        journal.state = sample(self.0.len(), |slot| self.0[slot] as u64);
    }
}

/// Warriors who all have a target, so that every one of them watches its health.
struct Fighters {
    crowd: Crowd,
    health: Key<i32>,
}

impl Fighters {
    fn new(column: &[i32]) -> Self {
        let (mut crowd, _) = vm::spawn(&PROGRAM, Drive::Events, column.len());
        let has_target = PROGRAM.key("has_target").expect("a declared key");
        crowd.set_column(has_target, &vec![true; column.len()]).expect("a value for each slot");
        let mut fighters = Self { crowd, health: PROGRAM.key("health").expect("a declared key") };
        fighters.frame(column, &mut Journal::default());
        fighters
    }
}

impl Herd<[i32]> for Fighters {
    fn frame(&mut self, column: &[i32], journal: &mut Journal) -> Option<Work> {
        self.crowd.set_column(self.health, column).expect("a value for each slot");
        let stats = self.crowd.tick(DT, journal);
        Some(vm::work(&self.crowd, stats))
    }

    fn report(&mut self, journal: &mut Journal) {
        let read = |slot| self.crowd.get(vm::agent_in(slot as u32), self.health);
        let bits = |slot| read(slot).expect("the agent is alive") as u64;
        journal.state = sample(self.crowd.slots(), bits);
    }
}
