//! Measures cases, and presents the figures.

mod measure;
mod plot;
mod tables;
mod targets;
mod units;

pub use measure::{Measurement, Schedule, measure};
pub use plot::plot;
pub use tables::{case_table, cost_table};
pub use targets::target_table;

use crate::Contender;

/// Contenders that count as one, by whichever of them is the faster.
#[derive(Clone, Copy)]
struct Team {
    name: &'static str,
    members: &'static [Contender],
}

impl Team {
    const EVENTS: Self = Self { name: "Treeherd", members: &[Contender::Events] };
    const TWO_THREADS: Self = Self { name: "two threads", members: &[Contender::TwoThreads] };
    const PAR_TICK: Self = Self { name: "`par_tick` alone", members: &[Contender::ParTick] };
    const BY_HAND_ON_TWO: Self =
        Self { name: "hand-written on two threads", members: &[Contender::HandTwoThreads] };
    const C_ABI: Self = Self { name: "the C ABI", members: &[Contender::CAbi] };
    const BY_HAND: Self =
        Self { name: "hand-written", members: &[Contender::HandWritten, Contender::HandSweep] };
    const FLAGS: Self = Self { name: "flags from the game", members: &[Contender::Flags] };
    const APART: Self = Self { name: "a crowd for each tree", members: &[Contender::Apart] };
    const RESPAWN: Self = Self { name: "a despawn and a spawn", members: &[Contender::Respawn] };
    const POLLING: Self = Self { name: "the polling drive", members: &[Contender::Polling] };
    const RECORDING: Self = Self { name: "the recorder", members: &[Contender::Recording] };
    const LISTENING: Self =
        Self { name: "a debugger with no client", members: &[Contender::Listening] };
    const WATCHING: Self = Self { name: "watching 8 agents live", members: &[Contender::Watching] };
    const INLINED: Self = Self { name: "inlined tree", members: &[Contender::Inlined] };
    const BOXED: Self = Self { name: "boxed tree", members: &[Contender::Boxed] };
    const BONSAI: Self =
        Self { name: "bonsai-bt", members: &[Contender::BonsaiWhile, Contender::BonsaiMemoryless] };
    const MEMCPY: Self = Self { name: "memcpy", members: &[Contender::Memcpy] };
}
