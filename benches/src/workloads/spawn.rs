//! `spawn`: a new crowd of warriors and its first tick, from an empty heap to every start.

use std::sync::LazyLock;

use super::warrior;
use crate::harness::{Herd, Journal, KeyWrite, NoWrites, Work};
use crate::{Contender, Run};

pub(super) fn run(agents: usize, contender: Contender) -> Run {
    // A game compiles its trees long before it spawns anyone.
    LazyLock::force(&warrior::PROGRAM);
    Run::new(NoWrites, Box::new(Spawner { agents, contender, spawned: None }))
}

struct Spawner {
    agents: usize,
    contender: Contender,
    /// Kept until the clock has stopped, so that freeing it is not timed.
    spawned: Option<Box<dyn Herd<[KeyWrite]>>>,
}

impl Herd<[KeyWrite]> for Spawner {
    fn frame(&mut self, writes: &[KeyWrite], journal: &mut Journal) -> Option<Work> {
        self.spawned.insert(warrior::herd(self.agents, self.contender)).frame(writes, journal)
    }

    fn report(&mut self, journal: &mut Journal) {
        if let Some(mut spawned) = self.spawned.take() {
            spawned.report(journal);
        }
    }
}
