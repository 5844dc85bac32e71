//! Breakpoints, and finding those that a tick has reached.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;
use core::ops::Range;

use super::{Hit, Hits, ProbeError, Probes, Test};
use crate::agent::Agent;
use crate::arena::Flags;
use crate::format::{KeyId, NodeId, Table, limits, originals};
use crate::values::Raw;
use crate::world::World;
use crate::{AgentId, Outcome};

/// Something that happens to a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    /// It is entered.
    Enter,
    /// It ends with either result.
    End,
    /// It succeeds.
    Success,
    /// It fails.
    Failure,
    /// It is aborted.
    Abort,
}

impl From<Outcome> for Moment {
    fn from(outcome: Outcome) -> Self {
        if outcome == Outcome::Success { Self::Success } else { Self::Failure }
    }
}

/// Catches agents at a node.
#[derive(Clone, Debug)]
pub struct Breakpoint {
    /// The caller's own number for it.
    pub id: u32,
    /// A node of the tree that the crowd's recording has. It stands for its copies too.
    pub node: NodeId,
    /// What has to happen to it.
    pub on: Moment,
    /// The slot of the only agent to catch.
    pub slot: Option<usize>,
    /// What the agent has to pass at that moment.
    pub test: Option<Test>,
}

impl Breakpoint {
    fn catches(&self, slot: usize, node: NodeId, what: Moment) -> bool {
        let is_end = matches!(what, Moment::Success | Moment::Failure);
        self.node == node
            && (self.on == what || self.on == Moment::End && is_end)
            && self.slot.is_none_or(|only| only == slot)
    }
}

/// A crowd's breakpoints.
#[derive(Clone, Default)]
pub struct Breakpoints {
    list: Vec<Breakpoint>,
    /// For each node that has any, the node that they are set on: itself, or the original of a copy.
    targets: Table<NodeId, Option<NodeId>>,
    /// For each node, whether a tick that resumes there can come to any. It cannot if they are all in the
    /// crowd's other trees.
    is_in_reach: Table<NodeId, bool>,
    /// Whether one is for any agent.
    is_for_all: bool,
    /// The slots that have their own, in order.
    slots: Vec<usize>,
}

impl Breakpoints {
    pub fn new(world: &World, list: Vec<Breakpoint>) -> Result<Self, ProbeError> {
        if list.len() > limits::BREAKPOINTS {
            return Err(ProbeError::TooMany { what: "breakpoints", limit: limits::BREAKPOINTS });
        }
        let mut is_set: Table<NodeId, bool> = world.plan.nodes.iter().map(|_| false).collect();
        for Breakpoint { node, test, .. } in &list {
            is_set.row(*node).ok_or(ProbeError::NoSuchNode)?;
            test.iter().try_for_each(|test| test.check(world))?;
            is_set[*node] = true;
        }
        let target = |&original: &NodeId| is_set[original].then_some(original);
        let targets = original_nodes(world).iter().map(target).collect();
        let tree_at = |node| world.plan.tree_at(node);
        let trees = BTreeSet::from_iter(list.iter().map(|it| tree_at(it.node)));
        let reaches =
            |tree: Option<_>| tree.is_none() || trees.contains(&tree) || trees.contains(&None);
        let is_in_reach = world.plan.nodes.ids().map(tree_at).map(reaches).collect();
        let mut slots = Vec::from_iter(list.iter().filter_map(|it| it.slot));
        slots.sort_unstable();
        Ok(Self { is_for_all: slots.len() < list.len(), list, targets, is_in_reach, slots })
    }

    /// Those that fit another `world`, in which `carry` finds their nodes.
    pub fn carried(
        &self,
        world: &World,
        carry: impl Fn(NodeId) -> Option<NodeId>,
    ) -> Vec<Breakpoint> {
        Vec::from_iter(self.list.iter().filter_map(|it| {
            let test = it.test.as_ref().map(|test| test.carried(world)).transpose().ok()?;
            Some(Breakpoint { node: carry(it.node)?, test, ..*it })
        }))
    }

    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// Whether any is for an agent in `slots`.
    pub fn cover(&self, slots: Range<usize>) -> bool {
        let next = self.slots.partition_point(|&slot| slot < slots.start);
        self.is_for_all || self.slots.get(next).is_some_and(|&slot| slot < slots.end)
    }

    /// Whether any could catch `agent` in the visit that is about to begin.
    #[inline]
    pub fn may_catch(&self, agent: &Agent<'_>) -> bool {
        // Only a restart takes it to another tree in the same visit.
        self.cover(agent.slot()..agent.slot() + 1)
            && (agent.row.flags().any(Flags::CONTROL)
                || self.is_in_reach[agent.cursor_at(NodeId::ROOT).node()])
    }

    /// The keys that their tests read of other agents.
    pub fn remote_keys(&self) -> impl Iterator<Item = KeyId> {
        self.list.iter().flat_map(|it| &it.test).flat_map(Test::remote_keys)
    }
}

fn original_nodes(world: &World) -> Table<NodeId, NodeId> {
    let (nodes, descriptions) = (&world.tree_def().nodes, world.forest.planned.descriptions());
    let appearance = |node| descriptions.map(|it| it.appearance(world.tree, node));
    originals(nodes, &nodes.ids().map(|node| appearance(node).unwrap_or_default()).collect())
}

impl Probes {
    /// Adds to `hits` each breakpoint that catches `agent`, now that `what` has happened to `node`.
    #[inline]
    pub fn catch(&self, agent: &Agent<'_>, node: NodeId, what: Moment, hits: &mut Hits) {
        let Some(&Some(node)) = self.breakpoints.targets.row(node) else { return };
        for it in self.breakpoints.list.iter().filter(|it| it.catches(agent.slot(), node, what)) {
            if it.test.as_ref().is_none_or(|test| self.passes(agent, test)) {
                hits.add(Hit { breakpoint: it.id, agent: agent.id(), what });
            }
        }
    }

    fn passes(&self, agent: &Agent<'_>, test: &Test) -> bool {
        let other = |who: AgentId, key: KeyId| match self.copies.iter().find(|it| it.0 == key) {
            Some((_, values)) => values.get(who.slot()).copied(),
            None => agent.world.remote(Raw::of(Some(who)), key),
        };
        test.passes(agent.world, agent.id(), agent.row, |column| agent.read(column), other)
    }
}
