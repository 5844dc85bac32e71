//! The two commonest ticks, done without walking the tree: a switch from one action to another by
//! the table, and the update of an action that nothing else disturbs.

use super::Scratch;
use super::walk::{call_site, elapsed};
use crate::agent::{Agent, Agents, Environment, Values};
use crate::arena::{DirtyPage, Flags, PAGE, Places, Row, Stale};
use crate::format::NodeId;
use crate::plan::{Arguments, Role, Shortcuts, Site};
use crate::values::Raw;
use crate::{Call, Host, Outcome};

/// When more than this many agents of a page are dirty, a sweep of every row beats the list.
const DENSE: usize = PAGE / 2;

/// What is left to do after trying one.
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

/// Clears a page's marks, and lists the places of the agents that the table does not leave as they
/// are. Neither loop branches on what it finds, so the rows' cache misses overlap.
#[inline(always)]
pub fn sift(
    agents: &mut Agents<'_>,
    dirty: &mut DirtyPage,
    table: &Shortcuts,
    places: &mut Places,
) -> usize {
    let layout = &agents.world.plan.layout;
    let (rows, stride) = (&mut *agents.rows, layout.stride);
    let mut kept = 0;
    if dirty.estimate() == 64 && dirty.count() > DENSE {
        let marks = core::mem::replace(dirty, DirtyPage::CLEAN);
        for (place, row) in Row::each_mut(rows, stride).enumerate() {
            places[kept % PAGE] = place as u32;
            kept += usize::from(!stays(row, table) & marks.contains(place));
        }
    } else {
        for index in 0..dirty.drain(places) {
            let place = places[index % PAGE];
            places[kept % PAGE] = place;
            kept += usize::from(!stays(Row::of_mut(rows, stride, place as usize), table));
        }
    }
    kept
}

/// Puts the agent back to sleep if the table still chooses the action that it runs.
#[inline(always)]
fn stays(row: &mut Row, table: &Shortcuts) -> bool {
    let stays = (table.choice(row.bits(0)) == row.cursor(Shortcuts::LANE))
        & !row.flags().any(Flags::UNUSUAL);
    row.calm_if(stays);
    stays
}

/// Goes from one action to another, or from none to one, if the table knows which.
#[inline(always)]
pub fn switch(
    agent: &mut Agent<'_>,
    table: &Shortcuts,
    host: &mut impl Host,
    scratch: &mut Scratch,
) -> Shortcut {
    let (bits, from) = (agent.row.bits(0), agent.row.cursor(Shortcuts::LANE));
    let (to, plan) = (table.choice(bits), agent.plan());
    let site = |cursor| table.site(cursor).map(|site| &plan.sites[site]);
    let (old, Some(new)) = (site(from), site(to)) else { return Shortcut::None };
    if agent.row.flags().any(Flags::UNUSUAL) || !(old.is_some() || from.is_idle()) {
        return Shortcut::None;
    }
    agent.row.calm_if(true);
    scratch.shortcuts += 1;
    if let Some(old) = old {
        let ticket = agent.ticket(Shortcuts::LANE);
        host.abort(&mut call_site(agent, &mut scratch.outbox, old, &[]), ticket);
        if agent.row.flags().any(Flags::RAISED) {
            return Shortcut::Interrupted(bits);
        }
    }
    let ticket = agent.next_ticket(Shortcuts::LANE);
    agent.row.set_cursor(Shortcuts::LANE, to);
    scratch.stats.starts += 1;
    let status = with_pure_args(agent, new, scratch, |call| host.start(call, ticket));
    status.outcome().map_or(Shortcut::Done, |outcome| Shortcut::Ended(to.node(), outcome))
}

/// Updates the first lane's action, if nothing else is stale. It stays stale, for the next frame.
#[inline(always)]
pub fn update(agent: &mut Agent<'_>, host: &mut impl Host, scratch: &mut Scratch) -> Shortcut {
    let (plan, lane) = (agent.plan(), agent.plan().layout.first_lane);
    let cursor = agent.row.cursor(lane);
    let (node, info) = (cursor.node(), &plan.nodes[cursor.node()]);
    let Role::Action { site, updates: true } = info.role else { return Shortcut::None };
    let site = &plan.sites[site];
    // A `timeout` above it that is due has rung, and so set a flag.
    let undisturbed = agent.row.flags() == Flags::NONE && agent.row.stale() == Stale::at(node);
    if !undisturbed || !cursor.is_acting() || matches!(site.arguments, Arguments::Impure) {
        return Shortcut::None;
    }
    let (ticket, elapsed) = (agent.ticket(lane), elapsed(agent, info.state));
    scratch.shortcuts += 1;
    let status = with_pure_args(agent, site, scratch, |call| host.update(call, ticket, elapsed));
    status.outcome().map_or(Shortcut::Done, |outcome| Shortcut::Ended(node, outcome))
}

#[inline(always)]
fn with_pure_args<R>(
    agent: &mut Agent<'_>,
    site: &Site,
    scratch: &mut Scratch,
    call: impl FnOnce(&mut Call<'_>) -> R,
) -> R {
    let mut evaluated;
    let args: &[Raw] = match &site.arguments {
        Arguments::Constant(args) => args,
        _ => {
            evaluated = Values::new();
            agent.values(site.operands, &mut evaluated);
            &evaluated
        }
    };
    call(&mut call_site(agent, &mut scratch.outbox, site, args))
}
