//! What a scenario does to an agent in place of the crowd around it.

use alloc::vec::Vec;
use core::time::Duration;

use super::Crowd;
use crate::arena::{Flags, Stale};
use crate::format::{EventId, NodeId};
use crate::plan::{Bid, Claim, Denial, FrameCount, Stage};
use crate::world::{Answer, Claimant, Entry, Part};
use crate::{AgentId, Error, Nanos, Thing};

#[doc(hidden)]
impl Crowd {
    /// Keeps `agent` from its tick in the next frame, which is of `dt`, as a budget would.
    ///
    /// # Errors
    ///
    /// [`Error::StaleAgent`] if the agent is despawned, or of another crowd.
    pub fn defer(&mut self, agent: AgentId, dt: Duration) -> Result<(), Error> {
        let (slot, world) = (self.find(agent)?, &mut self.world);
        let before = core::mem::replace(&mut world.before, world.now);
        let has_turn = world.next_turn(slot) < world.now.saturating_add(Nanos::from(dt).0);
        world.before = before;
        self.wake_if_steady(slot);
        self.request(agent, |row| {
            let is_owed = has_turn && row.flags().any(Flags::PACED);
            row.insert(Flags::CONTROL_ONLY | if is_owed { Flags::OWED } else { Flags::NONE });
        })
    }

    /// Has others take all the room at `thing`, and any place whose claim has yet to run its body.
    /// A `ticket` that no other thing has stands for them, until [`vacate`](Self::vacate) or a load.
    pub fn occupy_thing(&mut self, ticket: u32, thing: Thing) {
        // Nobody may pass a waiter that does not fit, and one that allows no places never does.
        let entry = Entry { thing, places: 0, part: Part::Waiter(FrameCount::MIN) };
        self.world.claims.set(outsider(ticket), Some(entry));
        for Claimant { agent, node } in Vec::from_iter(self.world.claims.holders(thing)) {
            let claim = *self.world.plan.claim_at(node).expect("only claims hold places");
            self.change(agent.slot(), |agent| {
                let plan = agent.plan();
                if let Some(denial @ Denial { bid: Bid::Reserved(places), .. }) =
                    claim.denial(agent.row)
                {
                    claim.set_denial(
                        agent.row,
                        Some(Denial { bid: Bid::Standing(places), ..denial }),
                    );
                } else if let Some(held) = plan.claim_of(agent.row, &claim)
                    && agent.cursor_at(node).node() == node
                {
                    plan.set_claim(agent.row, node, Claim { stage: Stage::Waiting, ..held });
                    agent.row.invalidate(Stale::at(node));
                }
            });
            self.index_claim(agent.slot(), claim);
        }
        self.grant_places();
    }

    /// Has others take free places at `thing` until so many `places` are held, in place of whatever
    /// their `ticket` stood for.
    pub fn occupy_places(&mut self, ticket: u32, thing: Thing, places: u32) {
        let claims = &mut self.world.claims;
        claims.set(outsider(ticket), None);
        let part = Part::Outsiders(claims.occupancy_of(thing).room(places));
        claims.set(outsider(ticket), Some(Entry { thing, places: u32::MAX, part }));
        self.grant_places();
    }

    /// The thing of each of `agent`'s claims that has yet to run its body, and whether it has been given
    /// a place. They are in tree order, and include standing bids.
    ///
    /// # Errors
    ///
    /// [`Error::StaleAgent`] if the agent is despawned, or of another crowd.
    pub fn pending_claims(&self, agent: AgentId) -> Result<Vec<(Thing, bool)>, Error> {
        let all = self.world.plan.pending_claims(self.row(self.find(agent)?));
        Ok(all.map(|(_, it)| (it.thing, it.is_granted)).collect())
    }

    /// Gives a place, ahead of any queue, to each of those at `thing` that fits, or only to the `nth`.
    ///
    /// # Errors
    ///
    /// [`Error::StaleAgent`] if the agent is despawned, or of another crowd.
    pub fn grant(&mut self, agent: AgentId, thing: Thing, nth: Option<usize>) -> Result<(), Error> {
        let slot = self.find(agent)?;
        let all = self.world.plan.pending_claims(self.row(slot)).filter(|it| it.1.thing == thing);
        let chosen = all.zip(0..).filter(|&(_, at)| nth.is_none_or(|nth| nth == at));
        for (claim, it) in Vec::from_iter(chosen.map(|((&claim, it), _)| (claim, it))) {
            if !it.is_granted && self.world.claims.occupancy_of(thing).fits(it.places) {
                self.answer_claim(slot, claim, Answer::Granted);
            }
        }
        self.grant_places();
        Ok(())
    }

    /// Sends away the others that `ticket` stands for, and grants the places at once.
    pub fn vacate(&mut self, ticket: u32) {
        self.world.claims.set(outsider(ticket), None);
        self.grant_places();
    }

    /// How many of `event` wait for `agent`.
    ///
    /// # Errors
    ///
    /// [`Error::StaleAgent`] if the agent is despawned, or of another crowd.
    pub fn waiting_events(&self, agent: AgentId, event: EventId) -> Result<u32, Error> {
        Ok(self.cell(self.find(agent)?, self.world.plan.event(event).waiting).word())
    }
}

/// A claimant at a node that no tree has.
fn outsider(ticket: u32) -> Claimant {
    Claimant {
        agent: AgentId::from_bits(1 << 32).expect("it is odd"),
        node: NodeId(ticket | 1 << 31),
    }
}
