//! `claim` and `try claim`. A tick only changes its own row, and asks for that to be indexed. Places
//! are granted when the frame ends.

use super::Walk;
use crate::Host;
use crate::format::NodeId;
use crate::plan::{Bid, Claim, ClaimId, Code, Denial, Link, Role, Stage};
use crate::values::Thing;
use crate::world::Request;

impl<H: Host> Walk<'_, H> {
    #[inline(never)]
    pub(super) fn enter_claim(&mut self, id: ClaimId, thing: Code, places: Code) -> Link {
        let (plan, claims) = (self.agent.plan(), &self.agent.world.claims);
        let (claim, node) = (&plan.claims[id], plan.claims[id].node);
        let info = self.node(node);
        let Some(thing) = self.evaluate(thing, info.own) else { return self.give_up(node, false) };
        let Some(count) = self.evaluate(places, info.own) else { return self.give_up(node, false) };
        let (thing, places) = (Thing::of(claim.ty, thing), count.get::<i32>().max(1) as u32);

        let old = claim.denial(self.agent.row);
        let same = old.filter(|it| Some(it.thing) == thing);
        let since = same.map_or(claims.frame, |it| it.since);
        if let Some(Denial { thing, bid: Bid::Reserved(places), .. }) = same {
            return self.take_reserved(id, Claim { thing, places, since, stage: Stage::Granted });
        }
        let is_challenger = !self.at_stake.is_none() && self.is_challenger(node);
        if let Some(thing) = thing.filter(|_| claim.is_try() && !is_challenger) {
            self.trace(|tracer, agent| tracer.note_room(agent, thing, places));
        }
        let waits = |&it: &Thing| !claim.is_try() || !is_challenger && claims.has_room(it, places);
        let Some(thing) = thing.filter(waits) else {
            let stands = is_challenger || same.is_some_and(|it| it.bid.is_made());
            let bid = if stands { Bid::Standing(places) } else { Bid::Watching(places) };
            let denial = thing.map(|thing| Denial { thing, since, bid });
            // To fail in the same way again changes nothing, so this is no effect.
            if denial != old {
                claim.set_denial(self.agent.row, denial);
                self.index_claim(id);
            }
            // But to fail as a challenger is another way.
            if denial.is_some() && !stands {
                self.effect(claim.challenge);
            }
            return info.failure;
        };
        claim.set_denial(self.agent.row, same.map(|it| Denial { bid: Bid::None, ..it }));
        self.index_claim(id);
        // Nothing watches for room going, so in `fail_if_running { try claim ... }` the agent stays awake.
        self.effect(info.own);
        if let Some(instead) = self.stay_at(node) {
            return instead;
        }
        plan.set_claim(self.agent.row, node, Claim { thing, places, since, stage: Stage::Waiting });
        info.running
    }

    /// Whether the claim `node` has a branch to leave alone. One inside another claim that challenges does
    /// not count: it could never have its reservation in the same tick as that.
    fn is_challenger(&self, node: NodeId) -> bool {
        let plan = self.agent.plan();
        let mut above = plan.upwards(node).skip(1);
        let first =
            above.find(|&it| self.at_stake.under(it).is_some() || plan.claim_at(it).is_some());
        first.is_some_and(|it| plan.claim_at(it).is_none())
    }

    /// Enters the body of a `try claim`, with the `place` that was reserved for it.
    fn take_reserved(&mut self, id: ClaimId, place: Claim) -> Link {
        let plan = self.agent.plan();
        let node = plan.claims[id].node;
        plan.claims[id].set_denial(self.agent.row, None);
        self.index_claim(id);
        self.effect(self.node(node).own);
        self.stash_stake();
        plan.set_claim(self.agent.row, node, place);
        self.body(node)
    }

    #[inline(never)]
    pub(super) fn resume_claim(&mut self, node: NodeId) -> Link {
        if self.agent.cursor_at(node).node() != node {
            return self.below(node);
        }
        match self.agent.plan().stage(self.agent.row, node) {
            Stage::Waiting => self.node(node).running,
            Stage::Granted => self.body(node),
            Stage::Refused => {
                // It has tried nothing, so a `cooldown` that it is the body of does not begin.
                let parent = self.node(node).parent;
                if matches!(self.node(parent).role, Role::Cooldown { .. }) {
                    self.untried = self.agent.plan().subtree(parent);
                }
                self.node(node).failure
            }
        }
    }

    /// Has a `try claim` that is given up as a challenger keep its place until the abort is over.
    #[cold]
    pub(super) fn reserve_again(&mut self, id: ClaimId) {
        let (plan, row) = (self.agent.plan(), &mut *self.agent.row);
        let claim = &plan.claims[id];
        let denial = plan.last_claim(row, claim).map(|Claim { thing, places, since, .. }| Denial {
            thing,
            since,
            bid: Bid::Reserved(places),
        });
        claim.set_denial(row, denial);
    }

    /// Gives up the reservations that the agent's ticks in this frame have not used.
    #[inline(never)]
    pub fn give_up_reservations(&mut self) {
        let plan = self.agent.plan();
        for (id, claim) in plan.claims.rows() {
            if plan.is_reservation_due(self.agent.row, claim) {
                claim.withdraw(self.agent.row);
                self.index_claim(id);
            }
        }
    }

    /// Withdraws every standing bid and reservation, and says whether there was any.
    pub fn withdraw_bids(&mut self) -> bool {
        let mut any = false;
        for (id, claim) in self.agent.plan().claims.rows() {
            if claim.withdraw(self.agent.row) {
                self.index_claim(id);
                any = true;
            }
        }
        any
    }

    /// Has the frame's end look at a `claim` that has begun, stopped or failed.
    #[inline(never)]
    pub(super) fn index_claim(&mut self, claim: ClaimId) {
        self.scratch.outbox.requests.push(Request::IndexClaim(self.agent.slot() as u32, claim));
    }
}
