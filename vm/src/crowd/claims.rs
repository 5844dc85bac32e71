//! Claims: keeping their index in line with the rows, granting places, and saying who has them.

use alloc::vec::Vec;

use super::Crowd;
use crate::agent::Agent;
use crate::arena::{Flags, Row, Stale};
use crate::plan::{Bid, Claim, ClaimPlan, Denial, Plan, Stage};
use crate::world::{Answer, Claimant, Entry, Part};
use crate::{AgentId, Error, Thing};

impl Crowd {
    /// The agents that hold a place at `thing`, in slot order.
    ///
    /// One with several places is listed for each, and a place that is reserved for a `try claim` counts.
    /// A despawned agent keeps its places until its root is aborted, in the next frame.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use treeherd_vm::*;
    /// # let load = |text| Program::load(&treeherd_compiler::compile_text("t.bt", text).into_bytes().unwrap());
    /// let program = load("shared { well: handle } action Drink tree Sheep { claim well, 2 { Drink } }")?;
    /// let mut crowd = Crowd::new(&program, "Sheep")?;
    /// let sheep = crowd.spawn_many(3);
    /// crowd.set_shared(program.shared("well")?, Handle(7))?;
    /// crowd.tick(Duration::from_millis(16), &mut Collector::new());
    /// let well = Thing::Handle(Handle(7));
    /// assert_eq!(Vec::from_iter(crowd.holders(well)?), sheep[..2]);
    /// assert_eq!(Vec::from_iter(crowd.waiters(well)?), sheep[2..]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::StaleAgent`] if `thing` is another crowd's agent; one that is despawned can still be
    /// claimed. [`Error::StaleHandle`] if the program has no such enum, and [`Error::NoSuchVariant`] if
    /// that has no such value.
    pub fn holders(&self, thing: Thing) -> Result<impl Iterator<Item = AgentId>, Error> {
        self.check_thing(thing)?;
        let mut holders = Vec::with_capacity(self.world.claims.holder_count(thing) as usize);
        holders.extend(self.world.claims.holders(thing).map(|it| self.id_of(it)));
        holders.sort_unstable();
        Ok(holders.into_iter())
    }

    /// The agents that wait for a place at `thing`, in the order in which they will get one. That
    /// includes those whose `try claim` has a standing bid.
    ///
    /// # Errors
    ///
    /// Those of [`holders`](Self::holders).
    pub fn waiters(&self, thing: Thing) -> Result<impl Iterator<Item = AgentId>, Error> {
        self.check_thing(thing)?;
        Ok(self.world.claims.waiters(thing).map(|it| self.id_of(it)))
    }

    fn check_thing(&self, thing: Thing) -> Result<(), Error> {
        match thing {
            Thing::Agent(agent) if !self.has_had(agent) => Err(Error::StaleAgent(agent)),
            Thing::Agent(_) | Thing::Handle(_) => Ok(()),
            Thing::Variant(id, variant) => {
                let def = self.world.module().enums.row(id).ok_or(Error::StaleHandle)?;
                let unknown =
                    || Error::NoSuchVariant { name: (*def.name).into(), variant: variant.0 };
                def.variants.get(variant.0 as usize).map(drop).ok_or_else(unknown)
            }
        }
    }

    /// Whether `agent` is one of this crowd's, or once was. A retired slot has had every generation.
    fn has_had(&self, agent: AgentId) -> bool {
        let now = (agent.slot() < self.slots()).then(|| self.generation(agent.slot()));
        self.world.lineage.accepts(agent.issuer)
            && now.is_some_and(|now| agent.generation() <= now || now == 0)
    }

    /// The index may have come with another crowd's snapshot, so its ids are issued again.
    fn id_of(&self, Claimant { agent, .. }: Claimant) -> AgentId {
        AgentId::new(agent.slot(), agent.generation(), self.world.lineage.own)
    }

    /// Brings the index into line with all the claims of the row in `slot`.
    pub(super) fn index_claims(&mut self, slot: usize) {
        for claim in self.world.plan.claims.ids() {
            self.index_claim(slot, self.world.plan.claims[claim]);
        }
    }

    /// Builds the index afresh, in no more memory than it needs.
    pub(super) fn index_all_claims(&mut self) {
        self.world.claims.clear();
        if !self.world.plan.claims.is_empty() {
            (0..self.slots()).for_each(|slot| self.index_claims(slot));
        }
    }

    /// Brings the index into line with one `claim` of the row in `slot`.
    pub(super) fn index_claim(&mut self, slot: usize, claim: ClaimPlan) {
        let agent = self.agent(slot);
        let claimant = Claimant { agent: agent.id(), node: claim.node };
        let entry = entry_of(agent.plan(), agent.row, &claim);
        self.world.claims.set(claimant, entry);
    }

    /// Grants and refuses places at the things whose claimants have changed, and tells of room.
    #[inline]
    pub(super) fn grant_places(&mut self) {
        while let Some((Claimant { agent, node }, answer)) = self.world.claims.next_answer() {
            let claim = *self.world.plan.claim_at(node).expect("only claims are in the index");
            self.answer_claim(agent.slot(), claim, answer);
        }
    }

    pub(super) fn answer_claim(&mut self, slot: usize, claim: ClaimPlan, answer: Answer) {
        self.change(slot, |agent| tell(agent, &claim, answer));
        self.index_claim(slot, claim);
    }
}

fn entry_of(plan: &Plan, row: &Row, claim: &ClaimPlan) -> Option<Entry> {
    if row.is_vacant() {
        return None;
    }
    let Some(Claim { thing, places, since, stage }) = plan.claim_of(row, claim) else {
        let Denial { thing, since, bid } = claim.denial(row)?;
        let (places, part) = match bid {
            Bid::Watching(places) if claim.room.is_some() => (places, Part::Watcher),
            Bid::None | Bid::Watching(_) => return None,
            Bid::Standing(places) => (places, Part::Waiter(since)),
            Bid::Reserved(places) => (places, Part::Holder),
        };
        return Some(Entry { thing, places, part });
    };
    let part = match stage {
        Stage::Waiting if claim.is_try() => Part::Bidder(since),
        Stage::Waiting => Part::Waiter(since),
        Stage::Granted => Part::Holder,
        Stage::Refused => return None,
    };
    Some(Entry { thing, places, part })
}

fn tell(agent: &mut Agent<'_>, claim: &ClaimPlan, answer: Answer) {
    let plan = agent.plan();
    if let Some(denial @ Denial { bid: Bid::Standing(places), .. }) = claim.denial(agent.row) {
        debug_assert!(answer == Answer::Granted, "a standing bid waits until it is granted");
        claim.set_denial(agent.row, Some(Denial { bid: Bid::Reserved(places), ..denial }));
        // The flag gets it a visit, which sees to it that the reservation lapses if it is not used.
        agent.row.insert(Flags::RUNG);
        return agent.row.invalidate(Stale::ALL);
    }
    let stage = match answer {
        Answer::Granted => Stage::Granted,
        Answer::Refused => Stage::Refused,
        // It is told once. If it still wants the thing, its next tick bids or watches again.
        Answer::Room => {
            let denial = claim.denial(agent.row).map(|it| Denial { bid: Bid::None, ..it });
            claim.set_denial(agent.row, denial);
            return claim.room.into_iter().for_each(|signal| agent.raise(signal));
        }
    };
    let waiting =
        plan.claim_of(agent.row, claim).expect("whoever waits in the index does in its row");
    let denial = Denial { thing: waiting.thing, since: waiting.since, bid: Bid::None };
    claim.set_denial(agent.row, (stage == Stage::Refused).then_some(denial));
    plan.set_claim(agent.row, claim.node, Claim { stage, ..waiting });
    agent.row.invalidate(Stale::at(claim.node));
}
