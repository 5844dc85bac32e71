//! A part of a frame that one thread can tick.

use core::fmt;

use super::shortcuts::{self, Shortcut};
use super::walk::Walk;
use super::{Scratch, Worker};
use crate::agent::{Agent, Agents};
use crate::arena::{AlarmPage, DirtyPage, Flags, PAGE, Row};
use crate::{Drive, Host, simd};

/// How many agents ahead a row is fetched: about as many as are ticked during one cache miss.
const LOOK_AHEAD: usize = 8;

/// Consecutive slots of a crowd, to be ticked on any thread. From
/// [`Frame::ranges`](crate::Frame::ranges).
#[must_use = "a range's agents wait for a later frame unless it is ticked"]
pub struct Range<'a> {
    pub(crate) agents: Agents<'a>,
    pub(crate) dirty: &'a mut [DirtyPage],
    /// One for each page, or none.
    pub(crate) alarms: &'a mut [AlarmPage],
    pub(crate) worker: &'a mut Worker,
}

impl Range<'_> {
    /// The slots that this range covers.
    pub fn slots(&self) -> core::ops::Range<usize> {
        let Agents { world, rows, first, .. } = &self.agents;
        *first..first + rows.len() / world.plan.layout.stride
    }

    /// Ticks the agents that need it, in slot order.
    pub fn tick(mut self, host: &mut impl Host) {
        for page in 0..self.dirty.len() {
            self.ring(page);
            if !self.dirty[page].is_clean() {
                self.tick_page(page, host);
            }
        }
        let Scratch { stats, shortcuts, .. } = &mut self.worker.scratch;
        stats.ticks += *shortcuts;
        stats.visits += core::mem::take(shortcuts);
    }

    /// Makes the agents whose alarm is due dirty.
    #[inline]
    pub(crate) fn ring(&mut self, page: usize) {
        let Agents { world, rows, .. } = &mut self.agents;
        let Some(alarms) = self.alarms.get_mut(page).filter(|alarms| alarms.is_due(world.now))
        else {
            return;
        };
        let (stride, places) = (world.plan.layout.stride, &mut *self.worker.places);
        let count = simd::widest(
            #[inline(always)]
            || alarms.ring(world.now, places),
        );
        for &place in &places[..count] {
            Row::of_mut(rows, stride, page * PAGE + place as usize).insert(Flags::RUNG);
            self.dirty[page].mark_if(true, place as usize);
        }
    }

    fn tick_page(&mut self, page: usize, host: &mut impl Host) {
        let Agents { world, first, .. } = self.agents;
        let (plan, first) = (&world.plan, first + page * PAGE);
        let rows = &mut self.agents.rows[page * PAGE * plan.layout.stride..];
        let length = rows.len().min(PAGE * plan.layout.stride);
        let cells = &mut self.agents.cells[page * plan.layout.page_words..];
        let mut agents = Agents { world, rows: &mut rows[..length], cells, first };
        let Worker { scratch, places } = self.worker;
        let (dirty, alarms) = (&mut self.dirty[page], self.alarms.get_mut(page));

        let sleeps = world.options.drive == Drive::Events;
        let table = plan.shortcuts.as_ref().filter(|_| sleeps);
        let count = simd::widest(
            #[inline(always)]
            || match table {
                Some(table) => shortcuts::sift(&mut agents, dirty, table, places),
                None => dirty.drain(places),
            },
        );
        let page = Page { agents, dirty, alarms, scratch, host, places: &places[..count] };
        match (table, sleeps && plan.has_updates) {
            (Some(table), false) => page.run::<false>(|a, h, s| shortcuts::switch(a, table, h, s)),
            (Some(table), true) => page.run::<false>(|a, h, s| match shortcuts::update(a, h, s) {
                Shortcut::None => shortcuts::switch(a, table, h, s),
                done => done,
            }),
            // The processor's own prefetching follows a crowd that is nearly all awake.
            (None, true) if count > PAGE / 2 => page.run::<false>(shortcuts::update),
            (None, true) => page.run::<true>(shortcuts::update),
            (None, false) => page.run::<true>(|_, _, _| Shortcut::None),
        }
    }
}

/// One page's agents, and those of them to look at.
struct Page<'a, H> {
    agents: Agents<'a>,
    places: &'a [u32],
    dirty: &'a mut DirtyPage,
    alarms: Option<&'a mut AlarmPage>,
    scratch: &'a mut Scratch,
    host: &'a mut H,
}

impl<H: Host> Page<'_, H> {
    /// Gives each agent `shortcut`, and a visit if that is not enough.
    #[inline(never)]
    fn run<const FETCH: bool>(
        self,
        shortcut: impl Fn(&mut Agent<'_>, &mut H, &mut Scratch) -> Shortcut,
    ) {
        let Self { mut agents, places, dirty, mut alarms, scratch, host } = self;
        for (index, &place) in places.iter().enumerate() {
            if FETCH {
                let ahead = if index == 0 { 0 } else { index + LOOK_AHEAD };
                for &place in places.iter().take(index + LOOK_AHEAD + 1).skip(ahead) {
                    agents.prefetch(place as usize);
                    alarms.iter().for_each(|alarms| alarms.prefetch(place as usize));
                }
            }
            let slot = agents.first + place as usize % PAGE;
            let mut agent = agents.at(slot);
            let awake = match shortcut(&mut agent, host, scratch) {
                Shortcut::Done => agent.row.is_awake(),
                left => visit(agents.at(slot), left, host, scratch, alarms.as_deref_mut()),
            };
            dirty.mark_if(awake, place as usize);
        }
    }
}

#[inline(never)]
fn visit(
    agent: Agent<'_>,
    left: Shortcut,
    host: &mut impl Host,
    scratch: &mut Scratch,
    alarms: Option<&mut AlarmPage>,
) -> bool {
    Walk::new(agent, host, scratch, alarms).visit(left)
}

impl fmt::Debug for Range<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Range").field(&self.slots()).finish()
    }
}
