//! Lending a crowd's arrays out in ranges of whole pages.

use super::Crowd;
use crate::SlotRange;
use crate::agent::Agents;
use crate::arena::{DirtyPage, PAGE};
use crate::tick::Worker;

impl Crowd {
    /// Lends every agent out.
    #[inline]
    pub(super) fn whole(&mut self) -> SlotRange<'_> {
        self.split(1).next().expect("one range was asked for")
    }

    /// Lends the agents out in `count` ranges of nearly equal length.
    pub(super) fn split(&mut self, count: usize) -> impl ExactSizeIterator<Item = SlotRange<'_>> {
        while self.workers.len() < count {
            self.workers.push(Worker::new(&self.world));
        }
        let (world, layout) = (&self.world, &self.world.plan.layout);
        let (mut rows, mut cells) = (&mut self.rows[..], &mut self.cells[..]);
        let (mut dirty, mut alarms) = (&mut self.dirty.pages[..], self.alarms.pages_mut());
        let busy = if self.dirty.any { &DirtyPage::FULL } else { &self.dirty.busy };
        let (mut steady, mut first) = (&mut self.steady[..], 0);
        let mut logs = self.recorder.as_mut().map_or(&mut [][..], |recorder| &mut recorder.logs);
        let probes = self.probing.as_ref().map(|probing| &probing.probes);
        self.workers[..count].iter_mut().enumerate().map(move |(index, worker)| {
            worker.tester.registers.forget_uniforms();
            let pages = dirty.len().div_ceil(count - index);
            let rows = take(&mut rows, pages * PAGE * layout.stride);
            let agents =
                Agents { world, rows, cells: take(&mut cells, pages * layout.page_words), first };
            first += pages * PAGE;
            let chosen = logs.partition_point(|log| log.slot < first);
            SlotRange {
                agents,
                busy,
                dirty: take(&mut dirty, pages),
                steady: take(&mut steady, pages),
                alarms: take(&mut alarms, pages),
                logs: take(&mut logs, chosen),
                probes,
                worker,
            }
        })
    }
}

/// Does the first job on this thread and the others on rayon's. Each time the same thread has the
/// first, and so finds its part of the crowd in its own cache.
#[cfg(feature = "rayon")]
pub(super) fn in_parallel<J: Send>(
    mut jobs: impl ExactSizeIterator<Item = J>,
    work: impl Fn(J) + Sync,
) {
    match (jobs.next(), jobs.len()) {
        (Some(first), 0) => work(first),
        (Some(first), _) => rayon::in_place_scope(|scope| {
            jobs.for_each(|job| scope.spawn(|_| work(job)));
            work(first);
        }),
        (None, _) => {}
    }
}

/// Splits up to `count` items off the front of `items`.
pub(super) fn take<'a, T>(items: &mut &'a mut [T], count: usize) -> &'a mut [T] {
    items.split_off_mut(..count.min(items.len())).unwrap_or_default()
}
