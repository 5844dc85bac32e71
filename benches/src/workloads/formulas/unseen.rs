//! The hunters move under a costly guard whose answer few or none of them need.
//!
//! A VM that skips what nobody can see takes about as long as a copy of the column. The guard is
//! never true, so the copy makes the same calls: none.

use treeherd_vm::Key;

use super::dense::Moving;
use super::hunter::Hunters;
use super::{Spawned, World};
use crate::engines::vm;
use crate::harness::{Herd, Journal, Work, sample};
use crate::{Contender, Run};

/// Why the guard need not be evaluated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unseen {
    /// It is behind an `&&` whose left side is false for everyone.
    Gated,
    /// Every agent is suspended.
    Suspended,
    /// The tree has `every 500ms`, so one agent in thirty has its turn in a frame.
    Every,
}

/// Four roots and two divisions.
const COSTLY: &str = "distance(place, player) / (1 + distance(place, home))
    + length(place) / (1 + distance(home, player)) > 1e6";

/// Enough for every agent to have a turn under `every 500ms`.
const FIRST_TURNS: usize = 31;

impl Unseen {
    pub(in crate::workloads) fn name(self) -> &'static str {
        match self {
            Self::Gated => "unseen-gated",
            Self::Suspended => "unseen-suspended",
            Self::Every => "unseen-every",
        }
    }

    pub(in crate::workloads) fn run(self, agents: usize, contender: Contender) -> Run {
        let world = Hunters::new(agents);
        let herd: Box<dyn Herd<Hunters>> = match contender {
            Contender::Memcpy => Box::new(Copier(world.motion.places.clone())),
            _ => Box::new(Wanderers::new(self, &world, agents)),
        };
        Run::new(Moving(world), herd)
    }

    fn source(self) -> String {
        let (rate, gate) = match self {
            Self::Gated => ("", "hungry &&"),
            Self::Suspended => ("", ""),
            Self::Every => ("every 500ms", ""),
        };
        format!(
            "blackboard {{ place: vec2  home: vec2  hungry: bool }}
            shared {{ player: vec2 }}
            action Chase  action Wander
            tree Unseen {rate} {{ when {gate} {COSTLY} {{ Chase }} else {{ Wander }} }}"
        )
    }
}

fn bits([x, y]: [f32; 2]) -> u64 {
    u64::from(x.to_bits()) << 32 | u64::from(y.to_bits())
}

struct Copier(Vec<[f32; 2]>);

impl Herd<Hunters> for Copier {
    fn frame(&mut self, world: &Hunters, _: &mut Journal) -> Option<Work> {
        self.0.copy_from_slice(&world.motion.places);
        None
    }

    fn report(&mut self, journal: &mut Journal) {
        journal.state = sample(self.0.len(), |slot| bits(self.0[slot]));
    }
}

/// Hunters who have all begun to wander.
struct Wanderers {
    spawned: Spawned<Hunters>,
    place: Key<[f32; 2]>,
}

impl Wanderers {
    fn new(unseen: Unseen, world: &Hunters, agents: usize) -> Self {
        let mut spawned = world.spawn(&unseen.source(), agents);
        let mut journal = Journal::default();
        for _ in 0..FIRST_TURNS {
            spawned.frame(world, &mut journal);
        }
        assert_eq!(journal.changes.len(), agents, "every agent has started its action");
        if unseen == Unseen::Suspended {
            let Spawned { crowd, ids, .. } = &mut spawned;
            ids.iter().try_for_each(|&id| crowd.suspend(id)).expect("the agents are alive");
        }
        Self { place: vm::key(&spawned.program, "place"), spawned }
    }
}

impl Herd<Hunters> for Wanderers {
    fn frame(&mut self, world: &Hunters, journal: &mut Journal) -> Option<Work> {
        self.spawned.frame(world, journal)
    }

    fn report(&mut self, journal: &mut Journal) {
        let Spawned { crowd, ids, .. } = &self.spawned;
        let read = |slot: usize| crowd.get(ids[slot], self.place).expect("the agent is alive");
        journal.state = sample(ids.len(), |slot| bits(read(slot)));
    }
}
