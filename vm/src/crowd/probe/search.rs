//! Finding agents: by slot, by the action that they run, and by a test on their keys.

use alloc::vec::Vec;

use crate::format::{KeyId, LeafId};
use crate::record::probe::{ProbeError, Test};
use crate::{AgentId, Crowd, Leaf};

/// About how many operations one slice of a search evaluates.
const SLICE: usize = 1 << 15;

/// A search that goes through a crowd a slice at a time, so that a large one stalls no frame. Each
/// agent is taken as it is when its slice is searched.
#[derive(Clone, Debug)]
pub struct Search {
    action: Option<Leaf>,
    test: Option<Test>,
    from: usize,
    most: usize,
    /// The first slot of the next slice.
    next: usize,
    found: Vec<AgentId>,
    total: u64,
}

impl Search {
    /// Counts the agents that run `action` and pass `test`, and lists at `most` so many, `from` that
    /// slot on.
    pub fn new(action: Option<Leaf>, test: Option<Test>, from: usize, most: usize) -> Self {
        Self { action, test, from, most, next: 0, found: Vec::new(), total: 0 }
    }

    /// Those listed so far, in slot order.
    pub fn found(&self) -> &[AgentId] {
        &self.found
    }

    /// How many have been counted so far.
    pub fn total(&self) -> u64 {
        self.total
    }
}

#[doc(hidden)]
impl Crowd {
    /// The agent in `slot`, if there is one.
    pub fn agent_in(&self, slot: usize) -> Option<AgentId> {
        (slot < self.slots() && self.generations.is_alive(slot))
            .then(|| AgentId::new(slot, self.generation(slot), self.world.lineage.own))
    }

    /// Verifies a compiled test, and finds its keys. Any bytes are safe to try.
    ///
    /// # Errors
    ///
    /// If they are not a test, or it reads a key that the crowd lacks.
    pub fn load_test(&self, bytes: &[u8]) -> Result<Test, ProbeError> {
        Test::load(&self.world, bytes)
    }

    /// Whether `test` holds for `agent`.
    ///
    /// # Errors
    ///
    /// If either is stale.
    pub fn passes(&self, agent: AgentId, test: &Test) -> Result<bool, ProbeError> {
        test.check(&self.world)?;
        self.find(agent)?;
        Ok(self.holds_for(agent, test))
    }

    /// Goes on with `search` for one slice, and says whether it is done.
    ///
    /// # Errors
    ///
    /// If its test is stale, or the program lacks its action.
    pub fn search(&self, search: &mut Search) -> Result<bool, ProbeError> {
        let Search { action, test, from, most, next, found, total } = search;
        test.iter().try_for_each(|test| test.check(&self.world))?;
        let action = action.map(|it| self.world.leaf(it)).transpose()?;
        let lanes = action.map_or(0, |_| self.world.plan.layout.lanes().count());
        let cost = 1 + lanes + test.as_ref().map_or(0, Test::cost);
        let slots = *next..self.slots().min(*next + SLICE.div_ceil(cost));
        *next = slots.end.max(slots.start);
        for agent in slots.filter_map(|slot| self.agent_in(slot)) {
            if action.is_none_or(|action| self.runs(agent, action))
                && test.as_ref().is_none_or(|test| self.holds_for(agent, test))
            {
                *total += 1;
                found.extend((agent.slot() >= *from && found.len() < *most).then_some(agent));
            }
        }
        Ok(*next >= self.slots())
    }

    fn runs(&self, agent: AgentId, action: LeafId) -> bool {
        let (plan, row) = (&self.world.plan, self.row(agent.slot()));
        let mut sites = plan.layout.lanes().filter_map(|lane| plan.acting(row.cursor(lane)));
        sites.any(|site| plan.sites[site].leaf == action)
    }

    fn holds_for(&self, agent: AgentId, test: &Test) -> bool {
        let own = |column| self.cell(agent.slot(), column);
        let other = |who: AgentId, key: KeyId| {
            (who.slot() < self.slots()).then(|| self.cell(who.slot(), key.into()))
        };
        test.passes(&self.world, agent, self.row(agent.slot()), own, other)
    }
}
