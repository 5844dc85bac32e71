//! The two commonest ticks, done without walking the tree: a switch from one action to another by
//! the table, and the update of an action that nothing else disturbs.

use super::Scratch;
use super::walk::{call_site, elapsed};
use crate::agent::{Agent, Agents, Environment, Values};
use crate::arena::{Cursor, DirtyPage, Flags, Lane, PAGE, Row, Stale};
use crate::format::NodeId;
use crate::plan::{Arguments, Role, Shortcuts, SiteId};
use crate::values::Raw;
use crate::{Call, Host, Outcome, simd};

/// When more than this many agents of a page are dirty, a sweep of every row beats the list.
const DENSE: usize = PAGE / 2;

/// What is left to do after [`attempt`].
#[derive(Clone, Copy)]
pub enum Shortcut {
    /// Everything: no shortcut applies.
    None,
    /// Nothing.
    Done,
    /// The tick goes on from an action that has ended.
    Ended(NodeId, Outcome),
    /// The host wrote to the agent while it was told of an abort, so the table no longer knows the
    /// rest. The tick is done again from these bits, as far as that abort.
    Interrupted(u32),
}

/// Clears a page's marks, and lists the slots that need a closer look.
#[inline]
pub fn gather<'s>(
    agents: &mut Agents<'_>,
    dirty: &mut DirtyPage,
    table: Option<&Shortcuts>,
    slots: &'s mut [u32; PAGE + DirtyPage::OVERRUN],
) -> &'s [u32] {
    let (layout, first) = (&agents.world.plan.layout, agents.first);
    let (rows, stride, lane) = (&mut *agents.rows, layout.stride, layout.first_lane);
    let count = simd::widest(
        #[inline(always)]
        || {
            let Some(table) = table else { return dirty.drain(first as u32, slots) };
            // Neither loop branches on what it finds, so the rows' cache misses overlap.
            let mut kept = 0;
            if dirty.estimate() == 64 && dirty.count() > DENSE {
                let marks = core::mem::replace(dirty, DirtyPage::CLEAN);
                for (place, row) in Row::each_mut(rows, stride).enumerate() {
                    slots[kept % PAGE] = (first + place) as u32;
                    kept += usize::from(!stays(row, lane, table) & marks.contains(place));
                }
            } else {
                for index in 0..dirty.drain(first as u32, slots) {
                    let slot = slots[index % PAGE];
                    slots[kept % PAGE] = slot;
                    kept += usize::from(!stays(
                        Row::of_mut(rows, stride, slot as usize % PAGE),
                        lane,
                        table,
                    ));
                }
            }
            kept
        },
    );
    &slots[..count]
}

/// Puts the agent back to sleep if the table still chooses the action that it runs.
#[inline(always)]
fn stays(row: &mut Row, lane: Lane, table: &Shortcuts) -> bool {
    let stays = (table.choice(row.bits(0)) == row.cursor(lane)) & !row.flags().any(Flags::UNUSUAL);
    row.calm_if(stays);
    stays
}

#[inline(always)]
pub fn attempt(
    agent: &mut Agent<'_>,
    table: Option<&Shortcuts>,
    host: &mut impl Host,
    scratch: &mut Scratch,
) -> Shortcut {
    let (plan, flags) = (agent.plan(), agent.row.flags());
    if flags.any(Flags::UNUSUAL) {
        return Shortcut::None;
    }
    let cursor = agent.row.cursor(plan.layout.first_lane);
    let current = &plan.nodes[cursor.node()];
    if let Some(choice) = table.map(|table| table.choice(agent.row.bits(0)))
        && choice != Cursor::UNKNOWN
        && (cursor.is_idle() || cursor.is_acting() && current.is_found_afresh())
    {
        return switch(agent, cursor, choice, host, scratch);
    }
    match current.role {
        Role::Action { site, updates: true }
            if flags == Flags::NONE
                && cursor.is_acting()
                && agent.row.stale() == Stale::at(cursor.node())
                && !matches!(plan.sites[site].arguments, Arguments::Impure) =>
        {
            update(agent, cursor.node(), site, host, scratch)
        }
        _ => Shortcut::None,
    }
}

#[inline(always)]
fn switch(
    agent: &mut Agent<'_>,
    from: Cursor,
    to: Cursor,
    host: &mut impl Host,
    scratch: &mut Scratch,
) -> Shortcut {
    let (plan, bits) = (agent.plan(), agent.row.bits(0));
    let lane = plan.layout.first_lane;
    let Role::Action { site: next, .. } = plan.nodes[to.node()].role else { return Shortcut::None };
    agent.row.calm_if(true);
    scratch.stats.ticks += 1;
    scratch.stats.visits += 1;
    if let Role::Action { site, .. } = plan.nodes[from.node()].role {
        let ticket = agent.ticket(lane);
        host.abort(&mut call_site(agent, &mut scratch.outbox, site, &[]), ticket);
        if agent.row.flags().any(Flags::RAISED) {
            return Shortcut::Interrupted(bits);
        }
    }
    let ticket = agent.next_ticket(lane);
    scratch.stats.starts += 1;
    let status = with_pure_args(agent, next, scratch, |call| host.start(call, ticket));
    agent.row.set_cursor(lane, to);
    status.outcome().map_or(Shortcut::Done, |outcome| Shortcut::Ended(to.node(), outcome))
}

#[inline(always)]
fn update(
    agent: &mut Agent<'_>,
    node: NodeId,
    site: SiteId,
    host: &mut impl Host,
    scratch: &mut Scratch,
) -> Shortcut {
    let info = &agent.plan().nodes[node];
    let ticket = agent.ticket(info.lane);
    let elapsed = elapsed(agent, info.state);
    scratch.stats.ticks += 1;
    scratch.stats.visits += 1;
    // The action stays stale, for the next frame. Any `timeout` above it that is due has rung.
    let status = with_pure_args(agent, site, scratch, |call| host.update(call, ticket, elapsed));
    status.outcome().map_or(Shortcut::Done, |outcome| Shortcut::Ended(node, outcome))
}

#[inline(always)]
fn with_pure_args<R>(
    agent: &mut Agent<'_>,
    site: SiteId,
    scratch: &mut Scratch,
    call: impl FnOnce(&mut Call<'_>) -> R,
) -> R {
    let info = &agent.plan().sites[site];
    let mut evaluated;
    let args: &[Raw] = match &info.arguments {
        Arguments::Constant(args) => args,
        _ => {
            evaluated = Values::new();
            agent.values(info.operands, &mut evaluated);
            &evaluated
        }
    };
    call(&mut call_site(agent, &mut scratch.outbox, site, args))
}
