//! What a `claim` or a `try claim` keeps in an agent's row.
//!
//! These words are the truth about who waits and who holds. The crowd's `Claims` is only an index of
//! them.

use super::{Plan, Role, ScopeId};
use crate::arena::{Offset, Row, Signal};
use crate::format::NodeId;
use crate::table::ids;
use crate::values::{Thing, Type};

ids! {
    /// A [`ClaimPlan`].
    ClaimId
}

/// A frame of a crowd, by number. Only differences mean anything: a load counts from zero again.
pub type FrameCount = i64;

/// A `claim` or a `try claim`.
#[derive(Clone, Copy)]
pub struct ClaimPlan {
    pub node: NodeId,
    /// That of its thing.
    pub ty: Type,
    /// For a `try claim`, where its [`Denial`] is.
    pub memory: Option<Offset>,
    /// That of room appearing for a `try claim` that has failed, if something can watch that.
    pub room: Option<Signal>,
    /// An effect here brings another tick only if that could enter the node as a challenger.
    pub challenge: ScopeId,
}

/// What such a node keeps while it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Claim {
    pub thing: Thing,
    /// The most holders that it can be one of.
    pub places: u32,
    /// Its seniority: the frame in which it began to wait.
    pub since: FrameCount,
    pub stage: Stage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Waiting,
    /// It holds a place. For as long as it is its lane's cursor, it has yet to enter its body.
    Granted,
    /// A `try claim` has lost its bid, and has yet to fail.
    Refused,
}

/// What a `try claim` remembers of the last thing that it failed or was refused for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Denial {
    pub thing: Thing,
    /// The frame in which that first happened.
    pub since: FrameCount,
    pub bid: Bid,
}

/// How a `try claim` that is not running is after its thing, and with how many places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bid {
    None,
    /// It has none, and is to be told of room. This depends on the drive, and is no part of the agent's
    /// logical state.
    Watching(u32),
    /// It has failed as a challenger, and is in the queue.
    Standing(u32),
    /// That has been granted. It holds the place until a tick has had the chance to take it.
    Reserved(u32),
}

impl Bid {
    /// Whether it is in the queue or holds a place.
    pub fn is_made(self) -> bool {
        matches!(self, Self::Standing(_) | Self::Reserved(_))
    }
}

/// A claim that is after a place, or has been given one and has yet to run its body.
#[derive(Clone, Copy)]
pub struct Pending {
    pub thing: Thing,
    pub places: u32,
    pub is_granted: bool,
}

/// Both begin with two words for the thing, and two for the frame.
const SINCE: u32 = 2;
const PLACES: u32 = 4;
/// For a `Denial` this is the kind of its `Bid`, counted from one. It is zero if there is no denial.
const STAGE: u32 = 5;

impl Claim {
    pub const WORDS: u32 = STAGE + 1;
}

impl Denial {
    pub const WORDS: u32 = STAGE + 1;
}

impl ClaimPlan {
    pub fn is_try(&self) -> bool {
        self.memory.is_some()
    }

    pub fn denial(&self, row: &Row) -> Option<Denial> {
        let at = self.memory?;
        let (kind, places) = (row[at.plus(STAGE)].checked_sub(1)?, row[at.plus(PLACES)]);
        let bids = [Bid::None, Bid::Watching(places), Bid::Standing(places), Bid::Reserved(places)];
        let thing = Thing::of(self.ty, row.load(at, 2))?;
        Some(Denial { thing, since: row.time(at.plus(SINCE)), bid: bids[kind as usize] })
    }

    pub fn bid(&self, row: &Row) -> Bid {
        self.denial(row).map_or(Bid::None, |it| it.bid)
    }

    /// Whether a place is reserved for it.
    pub fn is_reserved(&self, row: &Row) -> bool {
        matches!(self.bid(row), Bid::Reserved(_))
    }

    /// A plain `claim` remembers nothing.
    pub fn set_denial(&self, row: &mut Row, denial: Option<Denial>) {
        let Some(at) = self.memory else { return };
        (row[at.plus(STAGE)], row[at.plus(PLACES)]) = denial.map_or((0, 0), |it| match it.bid {
            Bid::None => (1, 0),
            Bid::Watching(places) => (2, places),
            Bid::Standing(places) => (3, places),
            Bid::Reserved(places) => (4, places),
        });
        if let Some(Denial { thing, since, .. }) = denial {
            row.store(at, 2, thing.to_raw());
            row.set_time(at.plus(SINCE), since);
        }
    }

    /// Withdraws its standing bid or gives up its reservation, and says whether it had either.
    pub fn withdraw(&self, row: &mut Row) -> bool {
        let had_bid = self.bid(row).is_made();
        if had_bid {
            self.set_denial(row, None);
        }
        had_bid
    }
}

impl Plan {
    /// What `node` is, if it is a `claim` or a `try claim`.
    #[inline]
    pub fn claim_at(&self, node: NodeId) -> Option<&ClaimPlan> {
        if let Role::Claim(id) = self.nodes[node].role { Some(&self.claims[id]) } else { None }
    }

    /// What a node keeps, if it runs. Cursors lag behind a tick, so this is for between them.
    pub fn claim_of(&self, row: &Row, claim: &ClaimPlan) -> Option<Claim> {
        let (node, cursor) = (claim.node, row.cursor(self.nodes[claim.node].lane));
        if !self.runs(row, node) || cursor.node() == node && cursor.is_entering() {
            return None;
        }
        self.last_claim(row, claim)
    }

    /// The same for a node that is known to run, whatever the cursors say.
    pub fn last_claim(&self, row: &Row, &ClaimPlan { node, ty, .. }: &ClaimPlan) -> Option<Claim> {
        let at = self.nodes[node].state;
        Some(Claim {
            thing: Thing::of(ty, row.load(at, 2))?,
            places: row[at.plus(PLACES)],
            since: row.time(at.plus(SINCE)),
            stage: self.stage(row, node),
        })
    }

    /// Those of an agent that is between ticks, in tree order.
    pub fn pending_claims(&self, row: &Row) -> impl Iterator<Item = (&ClaimPlan, Pending)> {
        self.claims.iter().filter_map(|it| Some((it, self.pending(row, it)?)))
    }

    fn pending(&self, row: &Row, claim: &ClaimPlan) -> Option<Pending> {
        if let Some(Claim { thing, places, stage, .. }) = self.claim_of(row, claim) {
            let is_cursor = row.cursor(self.nodes[claim.node].lane).node() == claim.node;
            return is_cursor.then_some(Pending {
                thing,
                places,
                is_granted: stage == Stage::Granted,
            });
        }
        let Denial { thing, bid, .. } = claim.denial(row)?;
        let (Bid::Standing(places) | Bid::Reserved(places)) = bid else { return None };
        Some(Pending { thing, places, is_granted: matches!(bid, Bid::Reserved(_)) })
    }

    pub fn set_claim(&self, row: &mut Row, node: NodeId, claim: Claim) {
        let at = self.nodes[node].state;
        row.store(at, 2, claim.thing.to_raw());
        row.set_time(at.plus(SINCE), claim.since);
        (row[at.plus(PLACES)], row[at.plus(STAGE)]) = (claim.places, claim.stage as u32);
    }

    /// How far a running `claim` or `try claim` has got.
    #[inline]
    pub fn stage(&self, row: &Row, node: NodeId) -> Stage {
        let word = row[self.nodes[node].state.plus(STAGE)];
        [Stage::Waiting, Stage::Granted, Stage::Refused][word as usize]
    }

    /// The claims that have been granted or refused, and that no tick has reached since.
    pub fn answered_claims(&self, row: &Row) -> impl Iterator<Item = NodeId> {
        let lanes = self.layout.lanes().filter(|_| !self.claims.is_empty());
        let at_cursors = lanes.filter_map(|lane| self.claim_at(row.cursor(lane).node()));
        let is_answered = |it: Claim| it.stage != Stage::Waiting;
        at_cursors
            .filter(move |it| self.claim_of(row, it).is_some_and(is_answered))
            .map(|it| it.node)
            .chain(
                self.claims.iter().filter(|it| self.is_reservation_due(row, it)).map(|it| it.node),
            )
    }

    /// Whether a place is reserved for `claim`, and no hold keeps it from challenging a running branch.
    pub fn is_reservation_due(&self, row: &Row, claim: &ClaimPlan) -> bool {
        let is_held = |node: NodeId| {
            matches!(self.nodes[node].role, Role::Reactive | Role::Utility(_))
                && self.runs(row, node)
                && self.is_held(row, node)
        };
        claim.is_reserved(row) && !self.upwards(claim.node).any(is_held)
    }
}
