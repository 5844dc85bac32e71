//! Merges tests of predicate bits, so that a guard is one step however many terms it has.

use super::{Gate, Link, Plan, Step};

/// A branch on a gate.
#[derive(Clone, Copy)]
pub struct Gated {
    pub gate: Gate,
    pub yes: Link,
    pub no: Link,
}

impl Gated {
    fn at(plan: &Plan, link: Link) -> Option<Self> {
        let Step::Bits { gate, yes, no } = plan.steps[link] else { return None };
        Some(Self { gate, yes, no })
    }

    /// The ways to write this branch: a single test can also be turned around.
    pub fn forms(self) -> impl Iterator<Item = Self> {
        let turned = self.gate.inverse().map(|gate| Self { gate, yes: self.no, no: self.yes });
        [self].into_iter().chain(turned)
    }

    /// This branch and the next as one, if they give up in the same place.
    fn merged(self, plan: &Plan) -> Option<Self> {
        self.forms().find_map(|first| {
            let second = Self::at(plan, first.yes)?.forms().find(|second| second.no == first.no)?;
            let gate = first.gate.and(second.gate).filter(|&gate| gate != first.gate)?;
            Some(Self { gate, ..second })
        })
    }
}

pub fn plan(plan: &mut Plan) {
    for link in plan.steps.ids() {
        let branches = core::iter::successors(Gated::at(plan, link), |branch| branch.merged(plan));
        if let Some(Gated { gate, yes, no }) = branches.last() {
            plan.steps[link] = Step::Bits { gate, yes, no };
        }
    }
    for link in plan.steps.ids() {
        if let Step::Offer { owner, child, open, .. } = plan.steps[link]
            && let Some(Gated { gate, yes, no }) = Gated::at(plan, open)
        {
            plan.steps[link] = Step::Offer { owner, child, gate, open: yes, closed: no };
        }
    }
}
