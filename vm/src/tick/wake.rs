//! The test and wake phases of a range: from marks and alarms to the dirty list.

use super::{Phase, SlotRange, Worker};
use crate::arena::{DirtyPage, Flags, PAGE, Row};
use crate::plan::{Layout, Signal};
use crate::retest::{News, Retest};
use crate::simd;

impl SlotRange<'_> {
    /// Makes dirty the agents of `page` that have to be visited, and brings their predicates up to
    /// date. A second call in one frame finds nothing more to do.
    #[inline(always)]
    pub(crate) fn wake(&mut self, page: usize, begins: &mut impl FnMut(Phase)) {
        let world = self.agents.world;
        if self.alarms.get(page).is_some_and(|alarms| alarms.is_due(world.now)) {
            begins(Phase::Wake);
            self.ring(page);
        }
        let layout = &world.plan.layout;
        let head = layout.planes.head(&self.agents.cells[page * layout.page_words..]);
        if head.written != 0 || head.retained | head.lagging != 0 && !self.dirty[page].is_clean() {
            begins(Phase::Test);
            self.test(page);
            begins(Phase::Wake);
            self.tell(page);
        }
    }

    /// Makes the agents whose alarm is due dirty.
    fn ring(&mut self, page: usize) {
        let (world, alarms) = (self.agents.world, &mut self.alarms[page]);
        let (stride, places) = (world.plan.layout.stride, &mut *self.worker.places);
        let count = simd::widest(
            #[inline(always)]
            || alarms.ring(world.now, places),
        );
        let (rows, places) = (&mut self.agents.rows[page * PAGE * stride..], &places[..count]);
        places.iter().for_each(|&place| simd::prefetch(rows, place as usize * stride));
        for &place in places {
            Row::of_mut(rows, stride, place as usize).insert(Flags::RUNG);
            self.dirty[page].mark_if(true, place as usize);
        }
    }

    fn test(&mut self, page: usize) {
        let (agents, Worker { tester, scratch, .. }) = (self.agents.page(page), &mut *self.worker);
        let (world, first, rows) = (agents.world, agents.first, agents.rows);
        let (columns, planes) = world.plan.layout.planes.split(agents.cells);
        let (dirty, stats) = (&self.dirty[page], &mut scratch.stats);
        Retest { world, first, rows, columns, planes, dirty, tester, stats }.run();
    }

    /// Passes on what the test phase has found to the agents' rows.
    fn tell(&mut self, page: usize) {
        let (agents, News { signals, mail }) =
            (self.agents.page(page), &mut self.worker.tester.news);
        let (layout, dirty) = (&agents.world.plan.layout, &mut self.dirty[page]);
        for (place, mail) in mail.drain(..) {
            Row::of_mut(agents.rows, layout.stride, place as usize).post(layout.mail, mail);
            dirty.mark_if(true, place as usize);
        }
        match agents.world.action_table() {
            // A flip that leaves the choice of action as it was does not even make the agent dirty.
            Some(table) => flip(signals, agents.rows, layout, dirty, |row| !table.confirms(row)),
            None => flip(signals, agents.rows, layout, dirty, |_| true),
        }
        signals.clear();
    }
}

#[inline(always)]
fn flip(
    signals: &[(u32, Signal)],
    rows: &mut [u32],
    layout: &Layout,
    dirty: &mut DirtyPage,
    wakes: impl Fn(&Row) -> bool,
) {
    for &(place, signal) in signals {
        let row = Row::of_mut(rows, layout.stride, place as usize);
        row.flip(signal, layout.summary_shift);
        dirty.mark_if(wakes(row), place as usize);
    }
}
