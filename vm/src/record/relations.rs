//! What a recorded agent has to do with others.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::Fact;
use crate::format::{Home, KeyId, Kind, Module, NodeId, Op, TreeDef};
use crate::values::{Raw, Thing};
use crate::world::Sender;
use crate::{AgentId, Type};

/// Where a write or an event came from, if not from the host or the agent's own tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// An agent queued it in the frame before.
    Agent(Sender),
    /// It is a reference to the agent in this slot, which has been despawned.
    Despawn(u32),
    /// It is a key of groups, and the agent has moved.
    Move,
}

/// The part of a [`Picture`](super::Picture) that only a tree with references, groups or claims has.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Relations {
    /// What `self` is.
    pub id: Option<AgentId>,
    /// The index of its group.
    pub group: Option<u32>,
    /// The keys that it can read of others, by their slots, as they were when the frame began.
    pub seen: BTreeMap<(u32, KeyId), Raw>,
    /// What is known of each claim since its node was last entered.
    pub queues: BTreeMap<NodeId, ClaimQueue>,
}

/// One `claim` or `try claim`, and the others who are after its thing, as a frame began.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClaimQueue {
    /// What it is for.
    pub thing: Thing,
    /// How far it has come.
    pub standing: Standing,
    /// The others that hold a place.
    pub holders: Rivals,
    /// Those that wait, and would be granted one first.
    pub ahead: Rivals,
}

/// How far a claim has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// It waits for a place, or has bid for one.
    Waiting,
    /// It holds one, or has one reserved.
    Granted,
    /// It is a `try claim` that has found no room, or has been refused.
    Denied,
    /// It is a `try claim` that has failed as a challenger, and has left a standing bid.
    Bidding,
}

/// Some of the others who are after a thing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rivals {
    /// The slots of the first few.
    pub first: Vec<u32>,
    /// How many more there are, up to [`MOST_COUNTED`](Self::MOST_COUNTED).
    pub more: u32,
}

impl Rivals {
    /// Counting stops here, so that a long queue does not slow every frame.
    pub const MOST_COUNTED: u32 = 1_000;
    const MOST_NAMED: usize = 8;

    pub(super) fn new(mut slots: impl Iterator<Item = u32>) -> Self {
        let first = slots.by_ref().take(Self::MOST_NAMED).collect();
        Self { first, more: slots.take(Self::MOST_COUNTED as usize).count() as u32 }
    }

    fn facts(&self, node: NodeId, holds: bool) -> impl Iterator<Item = Fact> {
        let more = (self.more > 0).then_some(Fact::MoreRivals { node, holds, count: self.more });
        self.first.iter().map(move |&slot| Fact::Rival { node, holds, slot }).chain(more)
    }
}

impl ClaimQueue {
    /// Its thing, as a value.
    pub fn value(&self) -> (Type, Raw) {
        (self.thing.ty(), self.thing.to_raw())
    }

    pub(super) fn facts(&self, node: NodeId) -> impl Iterator<Item = Fact> {
        let head = Fact::Queued { node, thing: self.thing, standing: self.standing };
        [head]
            .into_iter()
            .chain(self.holders.facts(node, true))
            .chain(self.ahead.facts(node, false))
    }
}

impl Relations {
    /// The keys of no more agents than this are logged for one reader.
    pub(super) const MOST_SEEN: usize = 256;

    /// Moves on by one fact.
    pub(super) fn apply(&mut self, fact: Fact) {
        match fact {
            Fact::Arrived(_) => *self = Self::default(),
            Fact::Is(id) => self.id = Some(id),
            Fact::IsIn(group) => self.group = Some(group),
            Fact::Moved(group) => self.group = group,
            Fact::Saw { slot, key, value } => _ = self.seen.insert((slot, key), value),
            Fact::LostSight { slot, key } => _ = self.seen.remove(&(slot, key)),
            Fact::Entered(node) => _ = self.queues.remove(&node),
            Fact::Queued { node, thing, standing } => {
                let (holders, ahead) = Default::default();
                self.queues.insert(node, ClaimQueue { thing, standing, holders, ahead });
            }
            Fact::Rival { node, holds, slot } => {
                let rivals =
                    self.rivals(node, holds).filter(|it| it.first.len() < Rivals::MOST_NAMED);
                rivals.into_iter().for_each(|it| it.first.push(slot));
            }
            Fact::MoreRivals { node, holds, count } => {
                self.rivals(node, holds).into_iter().for_each(|it| it.more = count);
            }
            _ => {}
        }
    }

    fn rivals(&mut self, node: NodeId, holds: bool) -> Option<&mut Rivals> {
        self.queues.get_mut(&node).map(|it| if holds { &mut it.holders } else { &mut it.ahead })
    }

    /// The facts that come to this.
    pub(super) fn facts(&self) -> impl Iterator<Item = Fact> {
        let seen = self.seen.iter().map(|(&(slot, key), &value)| Fact::Saw { slot, key, value });
        let queues = self.queues.iter().flat_map(|(&node, queue)| queue.facts(node));
        self.id
            .map(Fact::Is)
            .into_iter()
            .chain(self.group.map(Fact::IsIn))
            .chain(seen)
            .chain(queues)
    }
}

/// Whether `tree` can refer to other agents, or has to do with groups or claims.
pub fn involves_others(module: &Module, tree: &TreeDef) -> bool {
    let fields = module.events.iter().flat_map(|event| &event.fields).map(|field| field.ty);
    let mut types = module.keys.iter().map(|key| key.ty).chain(fields);
    let reaches_out = |kind: &Kind| {
        matches!(kind, Kind::SendToGroup(..) | Kind::Claim(_) | Kind::TryClaim(_))
            || kind.exprs().flatten().any(|&op| op == Op::Myself)
    };
    types.any(|ty| ty == Type::Agent)
        || module.keys.iter().any(|key| key.home == Home::Group)
        || tree.nodes.iter().any(|node| reaches_out(&node.kind))
}
