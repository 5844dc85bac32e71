//! What a debugger does to a crowd between frames. None of it is a stable API.

mod frames;
mod search;

use alloc::collections::BTreeSet;
use alloc::sync::Arc;
use alloc::vec::Vec;

pub use search::Search;

use super::Crowd;
use crate::format::{NodeId, TreeId};
use crate::record::probe::{Breakpoint, Breakpoints, Hits, ProbeError, Probes};
use crate::state::{Matching, Version};
use crate::{AgentId, Outcome, Program, Ticket};

/// A crowd has this only while it has a breakpoint, takes samples, or has hits to report.
#[derive(Default)]
pub struct Probing {
    /// The ranges of a frame share these.
    pub probes: Arc<Probes>,
    is_sampling: bool,
    /// How many samples have been taken.
    samples: u64,
    hits: Hits,
}

#[doc(hidden)]
impl Crowd {
    /// Replaces the crowd's breakpoints. A reload moves each to the same node, and drops it if that or
    /// a key of its test has gone. The host is called just as it would have been.
    ///
    /// # Errors
    ///
    /// If one names no node or has a stale test, or there are too many. Nothing then changes.
    pub fn set_breakpoints(&mut self, list: Vec<Breakpoint>) -> Result<(), ProbeError> {
        let breakpoints = Breakpoints::new(&self.world, list)?;
        let is_unpublished = |&key: &_| self.world.plan.references.remote(key).is_none();
        let keys = BTreeSet::from_iter(breakpoints.remote_keys().filter(is_unpublished));
        let copies = keys.into_iter().map(|key| (key, Vec::new())).collect();
        let probes = Arc::new(Probes { breakpoints, copies, ..Probes::default() });
        self.change_probing(|probing| probing.probes = probes);
        Ok(())
    }

    /// The tree whose nodes breakpoints and recordings go by, and the program that has it.
    pub fn planned(&self) -> (&Program, TreeId) {
        (&self.world.forest.planned, self.world.tree)
    }

    /// The hits since this was last called.
    ///
    /// If the crowd is recording, it has been recording the agent of the first since the tick of that
    /// hit began. What woke the agent is known, but not what its keys were before.
    pub fn take_hits(&mut self) -> Hits {
        match self.probing {
            Some(_) => self.change_probing(|probing| core::mem::take(&mut probing.hits)),
            None => Hits::default(),
        }
    }

    /// Whether each frame adds to the recording's counts an estimate of the whole crowd's visits and
    /// wake-ups, from a few of its agents. A small crowd is counted whole, and so is one that was asked
    /// to [`count_crowd`](crate::RecordOptions::count_crowd).
    pub fn sample_crowd(&mut self, is_sampling: bool) {
        self.change_probing(|probing| probing.is_sampling = is_sampling);
    }

    /// [`finish`](Self::finish)es the action that `agent` runs at `node`, and gives its ticket. The host
    /// gets no call for it, so it has to be told to stop its own work.
    ///
    /// # Errors
    ///
    /// If the agent is stale, or `node` is not an unfinished action of its.
    pub fn force(
        &mut self,
        agent: AgentId,
        node: NodeId,
        outcome: Outcome,
    ) -> Result<Ticket, ProbeError> {
        let lane = self.world.plan.nodes.row(node).ok_or(ProbeError::NoSuchNode)?.lane;
        let agent = self.agent(self.find(agent)?);
        let (cursor, ticket) = (agent.row.cursor(lane), agent.ticket(lane));
        let is_running = cursor.node() == node && agent.plan().acting(cursor).is_some();
        (is_running && self.finish(ticket, outcome)).then_some(ticket).ok_or(ProbeError::NotRunning)
    }

    /// Goes on with the probing of `old`, whose place this crowd is about to take.
    pub(super) fn inherit_probing(&mut self, old: &mut Self) {
        let Some(probing) = old.probing.take() else { return };
        let probes = self.probing.insert(probing).probes.clone();
        if !self.world.forest.is_like(&old.world.forest) {
            let carry = |node| carry_node(old.planned(), self.planned(), node);
            let carried = probes.breakpoints.carried(&self.world, carry);
            self.set_breakpoints(carried).expect("each was made for this program");
        }
    }

    fn change_probing<R>(&mut self, change: impl FnOnce(&mut Probing) -> R) -> R {
        let mut probing = self.probing.take().unwrap_or_default();
        let result = change(&mut probing);
        if probing.is_sampling || !probing.probes.breakpoints.is_empty() || probing.hits.total > 0 {
            self.probing = Some(probing);
        } else {
            self.stop_probing();
        }
        result
    }
}

/// What a reload from the tree `old` to the tree `new` makes of `node`, unless it removes it.
pub fn carry_node(
    old: (&Program, TreeId),
    new: (&Program, TreeId),
    node: NodeId,
) -> Option<NodeId> {
    let [old, new] = [old, new].map(|(program, id)| {
        program.module().trees.row(id).map(|_| Version { module: program.module(), id })
    });
    *Matching::new(old?, new?).nodes.row(node)?
}
