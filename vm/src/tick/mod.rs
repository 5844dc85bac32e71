//! Ticking agents: the only code that calls the host.
//!
//! A [`SlotRange`] goes a page at a time. It has the page's tests made, `wake`s the agents that need
//! it, and takes the dirty ones in slot order. A tick begins with its cursor's `block`, if it has
//! one, and the interpreter in `walk` does the rest. An agent that needs more than a tick, such as
//! its mail, gets that from a `visit`.

mod block;
mod choices;
mod leaf;
mod page;
mod range;
mod releases;
mod steady;
mod traced;
mod transcribing;
mod visit;
mod wake;
mod walk;

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::ops::Range;

pub use range::SlotRange;
pub use walk::Walk;

use crate::FrameStats;
use crate::arena::Places;
use crate::format::NodeId;
use crate::plan::ScopeId;
use crate::record::{Log, Tracer};
use crate::retest::Tester;
use crate::world::{Outbox, World};

/// A part of the work on a [`SlotRange`]. See [`SlotRange::tick_observed`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Phase {
    /// Evaluating the tests whose keys were written.
    Test,
    /// Finding the agents to tick: those for whom a test has flipped, or a timer is due.
    Wake,
    /// Ticking them, which includes the host's calls.
    Run,
}

/// The working memory of one range, kept between frames so that ticking does not allocate.
/// It is aligned so that two threads never write to one cache line.
#[repr(align(128))]
pub struct Worker {
    pub scratch: Scratch,
    pub progress: Progress,
    pub tester: Tester,
    /// The agents to look at in the page in hand.
    places: Box<Places>,
}

/// How far a worker has got with its range in this frame.
#[derive(Default)]
pub enum Progress {
    #[default]
    Idle,
    /// Seen at the end of a frame, this means that a callback has panicked.
    Ticking { first: usize },
    /// It has been through these slots. The last page may end sooner.
    Done(Range<usize>),
}

pub struct Scratch {
    pub outbox: Outbox,
    /// The slot of the agent that the host may be being called for.
    in_hand: u32,
    pub stats: FrameStats,
    /// Only while the crowd records.
    pub tracer: Option<Box<Tracer>>,
    /// The scopes in which the tick in hand has had an effect.
    effects: Vec<ScopeId>,
    /// The running state of a child that an earlier one is challenging.
    stash: Vec<u32>,
    /// The last `become` that the agent in hand has reached, if it has the `BECOMING` flag.
    latest_become: NodeId,
    weights: Vec<f64>,
    choices: choices::Choices,
    releases: releases::Releases,
    /// Counts up with each tick, and for each node, is what that was when its test last held. That is
    /// kept only for tests that have a `Step::Once`.
    tick: u64,
    held: Vec<u64>,
}

impl Worker {
    pub fn new(world: &World) -> Self {
        let plan = &world.plan;
        let scratch = Scratch {
            outbox: Outbox::default(),
            in_hand: 0,
            stats: FrameStats::default(),
            tracer: world.traced.as_ref().map(|_| Box::new(Tracer::new(plan.nodes.len()))),
            effects: Vec::with_capacity(plan.steps.len()),
            stash: alloc::vec![0; plan.layout.running.len()],
            latest_become: NodeId::ROOT,
            weights: Vec::with_capacity(plan.operands.len()),
            choices: choices::Choices::new(plan),
            releases: releases::Releases::new(plan),
            tick: 0,
            held: alloc::vec![0; if plan.has_once { plan.nodes.len() } else { 0 }],
        };
        Self {
            scratch,
            progress: Progress::Idle,
            tester: Tester::new(plan),
            places: Box::new([0; _]),
        }
    }
}

impl Scratch {
    /// Forgets a tick that a panic has cut short. Gives its agent's slot, and any log that it had.
    pub fn abandon(&mut self) -> (usize, Option<Log>) {
        self.effects.clear();
        self.choices.abandon();
        self.releases.clear();
        self.releases.letters.iter_mut().for_each(Vec::clear);
        (self.in_hand as usize, self.tracer.as_deref_mut().and_then(Tracer::abandon))
    }
}
