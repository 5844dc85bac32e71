//! The steps of an agent that is recorded: they work on the same row, but say what they do.

use alloc::vec::Vec;

use super::flow::Notes;
use super::survey::sourced_signals;
use super::{Link, NodePlan, Plan, Signal, Source, Step};
use crate::format::{EventId, KeyId, Kind, LeafId, Module, NodeId, Op, TreeId};

use crate::table::Table;
use crate::{Outcome, StringId};

/// What a step tells the recorder about a node.
#[derive(Clone, Copy)]
pub enum Note {
    Entered,
    Resumed,
    /// Its test has held in this tick, and is about to be evaluated without the events.
    Spent,
    Tested(Verdict),
    Ended(Outcome),
}

/// What a test came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// Its value.
    pub holds: bool,
    /// The term that settled it, among those joined by `&&`, `||` and `!`: the position in the
    /// test of that term's last operation. Zero for a condition that stands as a node.
    pub term: u32,
}

/// Why an agent is ticked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cause {
    /// Something that it watches, and that reads this key, has changed. A test of several keys
    /// names them all.
    Key(KeyId),
    /// An event that it watches has arrived, or has passed.
    Event(EventId),
    /// A `wait`, `timeout` or `service` is due, or a `cooldown` is over.
    Timer(NodeId),
    /// The host has finished this action.
    Finished(NodeId),
    /// This `claim` or `try claim` has been granted a place, or refused one.
    Answered(NodeId),
    /// There is room at the thing that this `try claim` has failed for.
    Room(NodeId),
    /// The host has invalidated this `cached` condition.
    Invalidated(LeafId),
    /// The last tick left this node to be run again, since that may call the host, draw a number
    /// or go another way.
    Unsettled(NodeId),
    /// It is new, or has been restarted.
    Fresh,
    /// The whole tree is looked at, as it is when recording begins and after a reload or a load.
    Review,
    /// The drive is `polling`.
    Polled,
}

/// What each signal means, when it wakes an agent.
type Causes = Table<Signal, Vec<Cause>>;

/// A second set of steps, with notes between them. An agent can change sets between any two ticks.
pub struct Traced {
    pub steps: Table<Link, Step>,
    /// The plan's nodes, with their links into these steps.
    pub nodes: Table<NodeId, NodePlan>,
    pub causes: Causes,
    /// Whether a key or an event can change while each node is at work.
    pub may_write: Table<NodeId, bool>,
}

impl Traced {
    /// Notes make no code, site or scope, so those have the same numbers in both sets of steps.
    pub fn new(plan: &Plan, module: &Module, tree: TreeId, literals: &[StringId]) -> Self {
        let (noted, _) = Plan::threaded(module, tree, literals, Notes::Taken);
        let relinked = |(node, noted): (&NodePlan, &NodePlan)| {
            let NodePlan { enter, resume, offer, success, failure, running, .. } = *noted;
            NodePlan { enter, resume, offer, success, failure, running, ..*node }
        };
        let nodes = plan.nodes.iter().zip(noted.nodes.iter()).map(relinked).collect();
        let may_write = module.trees[tree].nodes.iter().map(|it| may_write(&it.kind)).collect();
        Self { steps: noted.steps, nodes, causes: causes(plan, module), may_write }
    }
}

fn may_write(kind: &Kind) -> bool {
    let is_send = matches!(
        kind,
        Kind::Send(..) | Kind::Broadcast(..) | Kind::SendTo(..) | Kind::SendToGroup(..)
    );
    let asks = kind.exprs().flatten().any(|op| matches!(op, Op::Ask(_)));
    is_send || asks || kind.written_key().is_some() || kind.invocation().is_some()
}

fn causes(plan: &Plan, module: &Module) -> Causes {
    let inputs = sourced_signals(plan, module).into_iter().map(|(source, signal)| match source {
        Source::Key(key) => (Some(signal), Cause::Key(key)),
        Source::Event(event) => (Some(signal), Cause::Event(event)),
    });
    let cooldowns = plan.cooldowns.iter().map(|&(node, signal)| (signal, Cause::Timer(node)));
    let caches = plan.caches.iter().map(|cache| (cache.signal, Cause::Invalidated(cache.leaf)));
    let claims = plan.claims.iter().map(|claim| (claim.room, Cause::Room(claim.node)));
    let mut causes: Causes = plan.signals.iter().map(|_| Vec::new()).collect();
    for (signal, cause) in inputs.chain(cooldowns).chain(caches).chain(claims) {
        signal.into_iter().for_each(|signal| causes[signal].push(cause));
    }
    causes
}
