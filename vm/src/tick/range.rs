//! A part of a frame that one thread can tick.

use core::fmt;

use super::Worker;
use super::shortcuts::{self, Shortcut};
use super::walk::Walk;
use crate::agent::Agents;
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
    }

    /// Makes the agents whose alarm is due dirty.
    #[inline]
    pub(crate) fn ring(&mut self, page: usize) {
        let Agents { world, rows, .. } = &mut self.agents;
        let Some(alarms) = self.alarms.get_mut(page).filter(|alarms| alarms.is_due(world.now))
        else {
            return;
        };
        let (dirty, stride) = (&mut self.dirty[page], world.plan.layout.stride);
        simd::widest(
            #[inline(always)]
            || {
                alarms.ring(world.now, |place| {
                    Row::of_mut(rows, stride, page * PAGE + place).insert(Flags::RUNG);
                    dirty.mark_if(true, place);
                })
            },
        );
    }

    fn tick_page(&mut self, page: usize, host: &mut impl Host) {
        let Agents { world, first, .. } = self.agents;
        let (layout, first) = (&world.plan.layout, first + page * PAGE);
        let rows = &mut self.agents.rows[page * PAGE * layout.stride..];
        let length = rows.len().min(PAGE * layout.stride);
        let cells = &mut self.agents.cells[page * layout.page_words..];
        let mut agents = Agents { world, rows: &mut rows[..length], cells, first };
        let (dirty, mut alarms) = (&mut self.dirty[page], self.alarms.get_mut(page));
        let Worker { scratch, slots } = self.worker;

        let sleeps = world.options.drive == Drive::Events;
        let table = world.plan.shortcuts.as_ref().filter(|_| sleeps);
        let slots = shortcuts::gather(&mut agents, dirty, table, slots);
        let prefetch = |agents: &Agents<'_>, index: usize| {
            if let Some(&slot) = slots.get(index) {
                simd::prefetch(Row::words_of(agents.rows, layout.stride, slot as usize - first));
            }
        };
        (0..LOOK_AHEAD).for_each(|index| prefetch(&agents, index));

        for (index, &slot) in slots.iter().enumerate() {
            prefetch(&agents, index + LOOK_AHEAD);
            let mut agent = agents.at(slot as usize);
            let shortcut = match sleeps {
                true => shortcuts::attempt(&mut agent, table, host, scratch),
                false => Shortcut::None,
            };
            let awake = match shortcut {
                Shortcut::Done => agent.row.is_awake(),
                rest => Walk::new(agent, host, scratch, alarms.as_deref_mut()).visit(rest),
            };
            dirty.mark_if(awake, slot as usize);
        }
    }
}

impl fmt::Debug for Range<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Range").field(&self.slots()).finish()
    }
}
