//! A crowd: some agents and their trees, and all that a host can do with them between frames.

mod broadcasts;
mod budget;
mod bulk;
mod claims;
mod control;
mod events;
mod feed;
mod frame;
mod groups;
mod input;
mod keeping;
mod listing;
mod memory;
mod merge;
mod missed;
mod ordered;
mod population;
mod probe;
mod query;
mod recorder;
mod recording;
mod references;
mod spawn;
mod split;
mod staging;
mod store;
mod strings;
mod trees;

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

pub use feed::Feed;
pub use frame::Frame;
pub use keeping::Snapshot;
pub use probe::{Search, carry_node};
pub use query::NodeState;
pub use store::Write;

use crate::agent::{Agent, Agents};
use crate::arena::{Alarms, Dirty, Generations, Row, SteadyPage, Words};
use crate::tick::Worker;
use crate::world::World;
use crate::{AgentId, Error, Options, Program, Value};

/// Agents that run one tree, or each one of [several](Self::with_trees).
///
/// Between frames the host writes keys, sends events and finishes actions; then
/// [`tick`](Self::tick) calls it back for whatever that changed. A crowd owns a share of its
/// program and borrows nothing.
pub struct Crowd {
    world: World,
    rows: Words,
    cells: Words,
    generations: Generations,
    dirty: Dirty,
    /// One for each page, if the tree has an `updates` action and the agents can sleep.
    steady: Vec<SteadyPage>,
    alarms: Alarms,

    population: population::Population,
    shared_changes: store::Changes,
    budget: budget::Budget,
    ordered: ordered::Ordered,
    routes: Arc<[store::Route]>,
    flips: store::Flips,
    events: events::Events,
    /// The first thing that a host has failed to serve, until that is reported.
    fault: Option<Error>,
    tag: u32,
    workers: Vec<Worker>,
    recorder: Option<Box<recorder::Recorder>>,
    probing: Option<Box<probe::Probing>>,
    /// The despawned agents that a load has brought, until `list_running` has shown them.
    unlisted: Vec<AgentId>,
    /// Working memory for `set_column`.
    spared: Vec<(usize, Value)>,
    moved: references::Moved,
}

impl Crowd {
    /// An empty crowd for the tree called `tree`, with the default [`Options`].
    ///
    /// # Errors
    ///
    /// Those of [`with_options`](Self::with_options).
    pub fn new(program: &Program, tree: &str) -> Result<Self, Error> {
        Self::with_options(program, tree, Options::new())
    }

    /// An empty crowd for the tree called `tree`.
    ///
    /// This plans the tree, and any that a `become` in it can lead to, in time proportional to their size.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownName`] if the program has no such tree, and [`Error::TooManyNodes`] if it is too
    /// large together with those that it can become.
    pub fn with_options(program: &Program, tree: &str, options: Options) -> Result<Self, Error> {
        Self::with_trees(program, &[tree], options)
    }

    fn of(world: World) -> Self {
        Self {
            rows: Words::default(),
            cells: Words::default(),
            generations: Generations::default(),
            dirty: Dirty::default(),
            steady: Vec::new(),
            alarms: Alarms::default(),

            population: population::Population::new(&world),
            shared_changes: store::Changes::new(&world),
            budget: budget::Budget::default(),
            ordered: ordered::Ordered::default(),
            routes: store::Route::all(&world),
            flips: store::Flips::default(),
            unlisted: Vec::new(),
            events: events::Events::new(&world),
            fault: None,
            tag: 0,
            spared: Vec::new(),
            moved: references::Moved::default(),
            recorder: None,
            probing: None,
            workers: alloc::vec![Worker::new(&world)],
            world,
        }
    }

    /// The program that the crowd runs.
    pub fn program(&self) -> &Program {
        &self.world.program
    }

    /// A number that goes with the crowd's saves and snapshots, and is zero in those of format 1.
    ///
    /// For Treeherd's own C ABI, which mixes it into its ids.
    #[doc(hidden)]
    pub fn tag_mut(&mut self) -> &mut u32 {
        &mut self.tag
    }

    #[inline(always)]
    fn row(&self, slot: usize) -> &Row {
        Row::of(&self.rows, self.world.plan.layout.stride, slot)
    }

    fn generation(&self, slot: usize) -> u32 {
        self.world.census(&self.generations, &self.rows).generation(slot)
    }

    /// The slot of an agent that is not stale.
    #[inline(always)]
    fn find(&self, agent: AgentId) -> Result<usize, Error> {
        if self.world.census(&self.generations, &self.rows).has(agent) {
            Ok(agent.slot())
        } else {
            Err(Error::StaleAgent(agent))
        }
    }

    #[inline(always)]
    fn agent(&mut self, slot: usize) -> Agent<'_> {
        Agents { world: &self.world, rows: &mut self.rows, cells: &mut self.cells, first: 0 }
            .into_agent(slot)
    }

    /// Changes the agent in `slot`, and makes it dirty if that gave it something to do.
    #[inline(always)]
    fn change<R>(&mut self, slot: usize, change: impl FnOnce(&mut Agent<'_>) -> R) -> R {
        let mut agent = self.agent(slot);
        let result = change(&mut agent);
        let awake = agent.row.is_awake();
        self.dirty.mark_if(awake, slot);
        self.note_change(slot);
        result
    }

    /// Changes every agent, as [`change`](Self::change) does, but without telling the recorder.
    #[inline(always)]
    fn change_all(&mut self, mut change: impl FnMut(&mut Agent<'_>)) {
        let mut agents =
            Agents { world: &self.world, rows: &mut self.rows, cells: &mut self.cells, first: 0 };
        for slot in 0..self.generations.len() {
            let mut agent = agents.at(slot);
            if !agent.row.is_vacant() {
                change(&mut agent);
                self.dirty.mark_if(agent.row.is_awake(), slot);
            }
        }
    }
}

impl fmt::Debug for Crowd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut crowd = f.debug_struct("Crowd");
        match &Vec::from_iter(self.trees())[..] {
            [only] => crowd.field("tree", only),
            trees => crowd.field("trees", &trees),
        };
        crowd.field("agents", &self.len()).finish()
    }
}
