//! A table from predicate bits straight to the action that the tree would choose.
//!
//! It covers the top of a tree where pure guards lead to plain actions, and no node on the way
//! remembers a choice. There a tick comes to the same action wherever the agent was.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::{Arguments, Gate, NodePlan, Plan, Role, Site, Step};
use crate::arena::{Cursor, Flags, Lane, Row};
use crate::format::{NodeId, Table};

/// The table looks at no more bits than this, so that it stays in the first-level cache.
const MOST_BITS: usize = 10;

/// A longer way to an action is left to the interpreter, which bounds the time to build the table.
const LONGEST_WAY: usize = 256;

pub struct ActionTable {
    choices: Box<[Cursor; 1 << MOST_BITS]>,
    /// For each node, whether it is an action that a tick can leave by the table, and if so its call.
    sites: Table<NodeId, (bool, Site)>,
}

impl ActionTable {
    /// The first lane. It is always here in a row with one word of signals.
    pub const LANE: Lane = Lane::at(Row::signal_word(1));

    /// What the first lane should hold, given the first word of bits; [`Cursor::UNKNOWN`] if only
    /// the interpreter can tell.
    #[inline(always)]
    pub fn choice(&self, bits: u32) -> Cursor {
        self.choices[bits as usize % self.choices.len()]
    }

    /// Whether the agent runs the action that the table chooses, and so has nothing to do.
    #[inline(always)]
    pub fn confirms(&self, row: &Row) -> bool {
        (self.choice(row.bits(0)) == row.cursor(Self::LANE)) & !row.flags().any(Flags::UNUSUAL)
    }

    /// The calls that take an agent from one cursor to the table's choice: the action to abort, if
    /// any, and the one to start. `None` if a node above the first remembers a choice.
    #[inline(always)]
    pub fn calls(&self, from: Cursor, choice: Cursor) -> Option<(Option<&Site>, &Site)> {
        let ((can_leave, old), (_, new)) =
            (self.sites.row(from.node())?, self.sites.row(choice.node())?);
        if *can_leave && from.is_acting() {
            return Some((Some(old), new));
        }
        from.is_idle().then_some((None, new))
    }

    pub(super) fn plan(plan: &Plan) -> Option<Self> {
        if plan.layout.first_lane != Self::LANE || plan.interleaves() {
            return None;
        }
        let known = (1 << MOST_BITS) - 1;
        let choose = |bits| follow(plan, bits, known).map_or(Cursor::UNKNOWN, Cursor::acting);
        let distinct: Vec<_> = (0..1 << plan.signals.len().min(MOST_BITS)).map(choose).collect();
        let unused = Site { arguments: Arguments::Pure, ..*plan.sites.first()? };
        let site = |node: &NodePlan| match node.role {
            Role::Action { site, .. } if node.is_found_afresh() => (true, plan.sites[site].clone()),
            _ => (false, unused.clone()),
        };
        let actions = distinct.iter().filter(|&&choice| choice != Cursor::UNKNOWN).count();
        // Consulting a table that seldom knows costs more than it saves.
        (4 * actions >= distinct.len()).then(|| Self {
            choices: Box::new(core::array::from_fn(|bits| distinct[bits % distinct.len()])),
            sites: plan.nodes.iter().map(site).collect(),
        })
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
