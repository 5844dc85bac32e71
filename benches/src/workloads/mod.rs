//! The catalogue: which workloads there are, at which sizes, and who takes part in each.

mod busy;
mod column;
mod contender;
mod formulas;
mod horde;
mod mixed;
mod queued;
mod rollback;
mod spawn;
mod squad;
mod village;
mod warrior;
mod wide;

pub use contender::Contender;
pub use formulas::{Formula, Sparse, Unseen};
pub use squad::Order;
pub use warrior::WarriorForm;

use std::fmt;

use crate::Run;

/// A tree, and what happens to its agents in each frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Workload {
    /// `examples/horde.bt`: the demo's battle, in which everyone moves and the trees perceive.
    Horde,
    /// Guards that are formulas, over data that moves for everyone.
    Formula(Formula),
    /// The same guards, with one agent in a hundred written.
    Sparse(Sparse),
    /// A costly guard over moving data, whose answer few agents or none need.
    Unseen(Unseen),
    /// `examples/warrior.bt`. Some agents get one random key written.
    Warrior {
        /// How many agents in a hundred.
        percent: usize,
    },
    /// The warrior written by `set`, or with more nodes around it.
    Form(WarriorForm),
    /// The warrior with a condition for each guard, so that no agent can sleep.
    Asking,
    /// `examples/village.bt`. Actions end, timers fire, hunger arrives as a column, and now and
    /// then the alarm is broadcast.
    Village,
    /// A reactive selector with a key for each branch. One agent in a hundred has a guard flipped.
    Wide {
        /// How many guarded branches.
        branches: usize,
    },
    /// Three guards over an `updates` action, so that no agent can sleep.
    Busy,
    /// The warriors' health arrives as a whole column, and no test of it changes its answer.
    Column,
    /// Groups of eight, one of which is given an order in each frame.
    Squad(Order),
    /// All but eight agents want a place that is taken, and nothing changes.
    Queued,
    /// Each frame spawns a new crowd of warriors and gives it its first tick.
    Spawn,
    /// Each frame copies a crowd of villagers to a snapshot, and back.
    Rollback,
    /// Four trees, whose agents take turns in the slots. Some agents get one random key written.
    Mixed {
        /// How many agents in a hundred.
        percent: usize,
    },
    /// Among those agents, one in a hundred is given another tree.
    Retrain,
}

impl Workload {
    /// Every workload that is measured.
    pub const ALL: &[Self] = &[
        Self::Horde,
        Self::Formula(Formula::Hunter),
        Self::Formula(Formula::Needs),
        Self::Formula(Formula::Ratio),
        Self::Formula(Formula::Cone),
        Self::Formula(Formula::Doubles),
        Self::Formula(Formula::Wholes),
        Self::Formula(Formula::Clock),
        Self::Formula(Formula::Chaser),
        Self::Sparse(Sparse::Hunter),
        Self::Sparse(Sparse::Ratio),
        Self::Sparse(Sparse::Cone),
        Self::Sparse(Sparse::Doubles),
        Self::Sparse(Sparse::Wholes),
        Self::Unseen(Unseen::Gated),
        Self::Unseen(Unseen::Suspended),
        Self::Unseen(Unseen::Every),
        Self::Warrior { percent: 0 },
        Self::Warrior { percent: 1 },
        Self::Warrior { percent: 10 },
        Self::Warrior { percent: 100 },
        Self::Form(WarriorForm::Set),
        Self::Form(WarriorForm::Grown { percent: 1 }),
        Self::Form(WarriorForm::Grown { percent: 100 }),
        Self::Form(WarriorForm::Laned),
        Self::Asking,
        Self::Village,
        Self::Wide { branches: 20 },
        Self::Wide { branches: 200 },
        Self::Wide { branches: 2000 },
        Self::Busy,
        Self::Column,
        Self::Squad(Order::Key),
        Self::Squad(Order::Event),
        Self::Queued,
        Self::Spawn,
        Self::Rollback,
        Self::Mixed { percent: 1 },
        Self::Mixed { percent: 10 },
        Self::Retrain,
    ];

    /// The sizes of crowd at which it is measured.
    pub fn sizes(self) -> &'static [usize] {
        match self {
            Self::Formula(Formula::Hunter | Formula::Needs | Formula::Ratio) => {
                &[100_000, 1_000_000]
            }
            Self::Formula(_) | Self::Sparse(_) | Self::Unseen(_) | Self::Form(_) | Self::Asking => {
                &[100_000]
            }
            Self::Horde | Self::Mixed { .. } | Self::Queued | Self::Retrain => &[100_000],
            _ => &[10_000, 100_000, 1_000_000],
        }
    }

    /// Everyone who can play it. bonsai-bt lacks the village's cooldowns and random choices, and
    /// its `While` cannot give an earlier branch priority, as `wide` needs.
    pub fn contenders(self) -> &'static [Contender] {
        use Contender::*;
        match self {
            Self::Horde => &[Events, Flags, Listening, Watching, Counting, Breakpoint],
            Self::Squad(_) => &[Events],
            Self::Formula(_) | Self::Sparse(_) | Self::Form(_) | Self::Asking => {
                &[Events, HandWritten]
            }
            Self::Warrior { .. } => &[
                Events,
                Matched,
                Typed,
                CAbi,
                Recording,
                HandWritten,
                HandSweep,
                Polling,
                Inlined,
                Boxed,
                BonsaiWhile,
                BonsaiMemoryless,
            ],
            Self::Village => &[
                Events,
                TwoThreads,
                ParTick,
                Recording,
                HandWritten,
                HandTwoThreads,
                Polling,
                Boxed,
            ],
            Self::Wide { .. } => &[Events, Polling, Boxed, BonsaiMemoryless],
            Self::Busy => &[Events, Polling, Boxed, BonsaiWhile, BonsaiMemoryless],
            Self::Unseen(_) | Self::Column | Self::Rollback => &[Events, Memcpy],
            Self::Queued => &[Events, Polling],
            Self::Mixed { .. } => &[Events, Apart],
            Self::Retrain => &[Events, Respawn],
            Self::Spawn => &[Events, HandSweep, Boxed, BonsaiWhile, BonsaiMemoryless],
        }
    }

    /// The frames that a new crowd takes to reach its steady state.
    fn settling_frames(self) -> usize {
        match self {
            Self::Horde => horde::SETTLING_FRAMES,
            Self::Village => village::SETTLING_FRAMES,
            Self::Squad(_) => squad::SETTLING_FRAMES,
            Self::Queued => queued::SETTLING_FRAMES,
            Self::Spawn => 0,
            _ => 2,
        }
    }
}

impl fmt::Display for Workload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Horde => f.write_str("horde"),
            Self::Formula(formula) => f.write_str(formula.name()),
            Self::Sparse(sparse) => write!(f, "{}-1%", sparse.formula().name()),
            Self::Unseen(unseen) => f.write_str(unseen.name()),
            Self::Warrior { percent: 0 } => f.write_str("warrior-idle"),
            Self::Warrior { percent } => write!(f, "warrior-{percent}%"),
            Self::Form(form) => form.fmt(f),
            Self::Asking => f.write_str("asking"),
            Self::Village => f.write_str("village"),
            Self::Wide { branches } => write!(f, "wide-{branches}"),
            Self::Busy => f.write_str("busy"),
            Self::Column => f.write_str("column"),
            Self::Squad(order) => f.write_str(order.name()),
            Self::Queued => f.write_str("queued"),
            Self::Mixed { percent } => write!(f, "mixed-{percent}%"),
            Self::Retrain => f.write_str("retrain"),
            Self::Spawn => f.write_str("spawn"),
            Self::Rollback => f.write_str("rollback"),
        }
    }
}

/// A workload on a crowd of some size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Case {
    /// What is played.
    pub workload: Workload,
    /// By how many agents.
    pub agents: usize,
}

impl Case {
    /// The workload's contenders, less those that would take minutes or many gigabytes here.
    pub fn contenders(self) -> impl Iterator<Item = Contender> {
        self.workload.contenders().iter().copied().filter(move |&who| self.is_affordable(who))
    }

    fn is_affordable(self, contender: Contender) -> bool {
        let small = self.agents <= 100_000;
        match self.workload {
            Workload::Warrior { percent } => small || percent == 1 || !contender.is_bonsai(),
            Workload::Village => small || !contender.polls(),
            Workload::Wide { branches } => {
                let most_branches = match contender {
                    Contender::Events => 200_000_000,
                    Contender::BonsaiMemoryless => 2_000_000,
                    _ => 20_000_000,
                };
                branches.saturating_mul(self.agents) <= most_branches
            }
            _ => true,
        }
    }

    /// Spawns the contender's agents and plays them into their steady state.
    ///
    /// # Panics
    ///
    /// If it is not one of the workload's [contenders](Workload::contenders).
    pub fn start(self, contender: Contender) -> Run {
        let Self { workload, agents } = self;
        assert!(workload.contenders().contains(&contender), "{contender} cannot play {workload}");
        let mut run = match workload {
            Workload::Horde => horde::run(agents, contender),
            Workload::Formula(formula) => formula.run(agents, contender),
            Workload::Sparse(sparse) => sparse.run(agents, contender),
            Workload::Unseen(unseen) => unseen.run(agents, contender),
            Workload::Warrior { percent } => warrior::run(agents, percent, contender),
            Workload::Form(form) => form.run(agents, contender),
            Workload::Asking => warrior::asking::run(agents, contender),
            Workload::Village => village::run(agents, contender),
            Workload::Wide { branches } => wide::run(agents, branches, contender),
            Workload::Busy => busy::run(agents, contender),
            Workload::Column => column::run(agents, contender),
            Workload::Squad(order) => order.run(agents),
            Workload::Queued => queued::run(agents, contender),
            Workload::Mixed { percent } => mixed::run(agents, percent, contender),
            Workload::Retrain => mixed::retrain(agents, contender),
            Workload::Spawn => spawn::run(agents, contender),
            Workload::Rollback => rollback::run(agents, contender),
        };
        run.skip(workload.settling_frames());
        run
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.workload, self.agents)
    }
}
