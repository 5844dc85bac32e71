//! A table from predicate bits straight to the action that the tree would choose.
//!
//! It covers the top of a tree where pure guards lead to plain actions, and no node on the way
//! remembers a choice. There a tick comes to the same action wherever the agent was.

use alloc::vec::Vec;

use super::{Arguments, Gate, Plan, Role, Step};
use crate::arena::Cursor;
use crate::format::NodeId;

/// The table looks at no more bits than this, so that it stays in the first-level cache.
const MOST_BITS: usize = 10;

/// A longer way to an action is left to the interpreter, which bounds the time to build the table.
const LONGEST_WAY: usize = 256;

pub struct Shortcuts {
    /// A power of two of them.
    choices: Vec<Cursor>,
}

impl Shortcuts {
    /// What the first lane should hold, given the first word of bits; [`Cursor::UNKNOWN`] if only
    /// the interpreter can tell.
    #[inline(always)]
    pub fn choice(&self, bits: u32) -> Cursor {
        let index = bits as usize & self.choices.len().wrapping_sub(1);
        self.choices.get(index).copied().unwrap_or(Cursor::UNKNOWN)
    }

    pub(super) fn plan(plan: &Plan) -> Option<Self> {
        if plan.layout.signal_words > 1 {
            return None;
        }
        let size = 1 << plan.signals.len().min(MOST_BITS);
        let choose = |bits| follow(plan, bits, size - 1).map_or(Cursor::UNKNOWN, Cursor::acting);
        let choices: Vec<_> = (0..size).map(choose).collect();
        choices.iter().any(|&choice| choice != Cursor::UNKNOWN).then_some(Self { choices })
    }
}

/// The action that a fresh tick starts, if the `known` bits are enough to tell.
fn follow(plan: &Plan, bits: u32, known: u32) -> Option<NodeId> {
    let admits = |gate: Gate| (gate.mask & !known == 0).then(|| gate.admits(bits));
    let mut link = plan.nodes[NodeId::ROOT].enter;
    for _ in 0..LONGEST_WAY {
        link = match plan.steps[link] {
            Step::Bits { gate, yes, no } | Step::Offer { gate, open: yes, closed: no, .. } => {
                if admits(gate)? {
                    yes
                } else {
                    no
                }
            }
            Step::Scan { scan, from } => {
                // It skips a child only if that is closed whatever the unknown bits are.
                let [clear, set] =
                    [bits, bits | !known].map(|bits| plan.scans[scan].next(from, |_| bits));
                (clear == set).then_some(clear)?
            }
            Step::Decide { next, .. } => next,
            Step::Start(node) => {
                let Role::Action { site, updates } = plan.nodes[node].role else { return None };
                let plain = !updates && !matches!(plan.sites[site].arguments, Arguments::Impure);
                return (plain && plan.nodes[node].is_found_afresh()).then_some(node);
            }
            _ => return None,
        };
    }
    None
}
