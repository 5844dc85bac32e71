//! Steady agents: those whose whole tick would be one `Step::Poll` of an `updates` action.
//!
//! That step is taken for many of them in one loop, which leaves their rows alone. One whose action
//! ends, or whose keys the host writes, goes back to the interpreter.

use core::ops::Range;
use core::time::Duration;

use super::Scratch;
use super::leaf::{call_site, with_pure_args};
use super::page::Page;
use crate::agent::{Agent, Agents};
use crate::arena::{DirtyPage, EVERY_FRAME, Flags, Stale, SteadyPage};
use crate::bits::{ones, within};
use crate::format::NodeId;
use crate::host::Occasion;
use crate::plan::{Arguments, Role, Site};
use crate::unwind::on_unwind;
use crate::values::Time;
use crate::world::Outbox;
use crate::{Call, Host, Nanos, Status};

impl<H: Host> Page<'_, H> {
    /// Updates the steady agents among `places`.
    #[inline(always)]
    pub fn update_steady<const PROBED: bool>(
        &mut self,
        mut places: Range<usize>,
        steady: &mut SteadyPage,
    ) {
        while !places.is_empty()
            && !steady.members.is_clean()
            && let Some((place, answer)) =
                update_all(&mut self.agents, places.clone(), steady, self.host, self.scratch)
        {
            self.go_on_from_update::<PROBED>(place, answer, steady);
            places.start = place + 1;
        }
    }

    /// Takes the agent at `place` off the steady list, if it is there. Its last update was at `time`.
    #[inline(always)]
    pub fn leave_steady(&mut self, place: usize, time: Time, steady: &mut SteadyPage) {
        if steady.members.take(place) {
            self.agents.in_first_page(place).set_last_update(time);
        }
    }

    /// Puts the agent at `place` on the steady list if it is awake for nothing else, and says so.
    #[inline]
    pub fn join_steady(&mut self, place: usize, steady: &mut SteadyPage) -> bool {
        let mut agent = self.agents.in_first_page(place);
        let Some(node) = only_update(&agent) else { return false };
        agent.set_last_update(EVERY_FRAME);
        steady.join(place, node);
        true
    }

    #[inline(never)]
    fn go_on_from_update<const PROBED: bool>(
        &mut self,
        place: usize,
        answer: Option<Status>,
        steady: &mut SteadyPage,
    ) {
        self.agents.in_first_page(place).catch_up();
        self.leave_steady(place, self.agents.world.now, steady);
        let is_awake = match PROBED && answer != Some(Status::Running) && self.is_probed(place) {
            true => self.walk(place, |walk, _| walk.after_probed_update(answer)),
            false => self.walk(place, |walk, _| walk.after_update(answer)),
        };
        if !self.join_steady(place, steady) {
            self.dirty.mark_if(is_awake, place);
        }
        self.track(&[place as u32]);
    }
}

/// The node of the first lane's action, if the agent is awake only for that to be updated.
#[inline(always)]
fn only_update(agent: &Agent<'_>) -> Option<NodeId> {
    let plan = agent.plan();
    let cursor = agent.row.cursor(plan.layout.first_lane);
    let Role::Action { site, updates: true } = plan.nodes[cursor.node()].role else { return None };
    let undisturbed =
        agent.row.flags() == Flags::OCCUPIED && agent.row.stale() == Stale::at(cursor.node());
    let pure = !matches!(plan.sites[site].arguments, Arguments::Impure);
    // The budget may have kept it from this frame's call.
    let was_called = agent.row.time(plan.nodes[cursor.node()].state) == agent.world.now;
    (undisturbed && cursor.is_acting() && pure && was_called).then_some(cursor.node())
}

/// Updates steady agents until one's action ends or the host writes to it, and returns that one
/// as [`update`] does.
#[inline(never)]
fn update_all(
    agents: &mut Agents<'_>,
    places: Range<usize>,
    steady: &SteadyPage,
    host: &mut impl Host,
    scratch: &mut Scratch,
) -> Option<(usize, Option<Status>)> {
    let (mut agents, members) = (agents.reborrow(), &steady.members);
    let plan = &agents.world.plan;
    let site_at = |node: NodeId| match plan.nodes[node].role {
        Role::Action { site, .. } => Some(&plan.sites[site]),
        _ => None,
    };
    let (mut count, elapsed) = (0, Nanos(agents.world.now - agents.world.before).to_duration());
    let (Scratch { outbox, in_hand, stats, .. }, first) = (scratch, agents.first);
    let stopped = on_unwind(
        &mut 0,
        #[inline(always)]
        |latest| match site_at(steady.node) {
            Some(site) if site.operands.len() == 0 => each(
                members,
                places,
                #[inline(always)]
                |place| {
                    (count, *latest) = (count + 1, place);
                    update::<false>(&mut agents, place, site, elapsed, host, outbox)
                },
            ),
            _ => each(
                members,
                places,
                #[inline(always)]
                |place| {
                    (count, *latest) = (count + 1, place);
                    let site = site_at(agents.at(first + place).cursor_at(NodeId::ROOT).node())?;
                    update::<true>(&mut agents, place, site, elapsed, host, outbox)
                },
            ),
        },
        // Only after a panic: a store for each agent shows in so short a loop.
        |latest| *in_hand = (first + *latest) as u32,
    );
    stats.ticks += count;
    stats.visits += count;
    stopped
}

/// Visits the marked `places` in order, until `visit` finds something.
#[inline(always)]
fn each<T>(
    marks: &DirtyPage,
    places: Range<usize>,
    mut visit: impl FnMut(usize) -> Option<T>,
) -> Option<T> {
    for word in places.start / 64..places.end.div_ceil(64) {
        let marked = marks.word(word) & within(word, &places);
        if marked == u64::MAX {
            for place in 64 * word..64 * (word + 1) {
                if let found @ Some(_) = visit(place) {
                    return found;
                }
            }
        } else {
            for bit in ones(marked) {
                if let found @ Some(_) = visit(64 * word + bit) {
                    return found;
                }
            }
        }
    }
    None
}

/// Makes one call. If the agent needs a closer look, returns its place, with the host's answer
/// unless it declined.
#[inline(always)]
fn update<const ARGS: bool>(
    agents: &mut Agents<'_>,
    place: usize,
    site: &Site,
    elapsed: Duration,
    host: &mut impl Host,
    outbox: &mut Outbox,
) -> Option<(usize, Option<Status>)> {
    let mut agent = agents.at(agents.first + place);
    let ticket = agent.ticket(agent.plan().layout.first_lane);
    let mut make = |call: &mut Call<'_>| {
        call.occasion = Occasion::SteadyUpdate;
        let status = Some(host.update(call, ticket, elapsed)).filter(|_| !call.is_declined);
        if status != Some(Status::Running) {
            call.before_going_on();
        }
        (status, call.has_written)
    };
    let (status, has_written) = match ARGS {
        true => with_pure_args(&mut agent, outbox, site, make),
        false => make(&mut call_site(&mut agent, outbox, site, &[])),
    };
    (status != Some(Status::Running) || has_written && agent.row.flags() != Flags::OCCUPIED)
        .then_some((place, status))
}
