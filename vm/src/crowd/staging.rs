//! What a scenario does to an agent in place of the crowd around it.

use core::time::Duration;

use super::Crowd;
use crate::arena::{Flags, Stale};
use crate::format::{EventId, NodeId};
use crate::plan::{Bid, Claim, Denial, FrameCount, Stage};
use crate::world::{Claimant, Entry, Part};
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
        for Claimant { agent, node } in alloc::vec::Vec::from_iter(self.world.claims.holders(thing))
        {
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

    /// Undoes [`occupy_thing`](Self::occupy_thing), and grants the places at once.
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
