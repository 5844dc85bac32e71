//! A part of a frame that one thread can tick.

use alloc::sync::Arc;
use core::fmt;

use super::page::Page;
use super::{Phase, Progress, Worker};
use crate::agent::Agents;
use crate::arena::{AlarmPage, DirtyPage, PAGE, SteadyPage};
use crate::record::Log;
use crate::record::probe::Probes;
use crate::unwind::on_unwind;
use crate::{Host, simd};

/// Consecutive slots of a crowd, to be ticked on any thread. From
/// [`Frame::ranges`](crate::Frame::ranges).
#[must_use = "a range's agents miss the frame unless it is ticked"]
pub struct SlotRange<'a> {
    pub(crate) agents: Agents<'a>,
    /// A bit for each of the crowd's pages that may have work.
    pub(crate) busy: &'a DirtyPage,
    pub(crate) dirty: &'a mut [DirtyPage],
    /// These two have one for each page, or none.
    pub(crate) steady: &'a mut [SteadyPage],
    pub(crate) alarms: &'a mut [AlarmPage],
    /// Those of its agents that are being recorded.
    pub(crate) logs: &'a mut [Log],
    pub(crate) probes: Option<&'a Arc<Probes>>,
    pub(crate) worker: &'a mut Worker,
}

impl SlotRange<'_> {
    /// The slots that this range covers.
    pub fn slots(&self) -> core::ops::Range<usize> {
        let Agents { world, rows, first, .. } = &self.agents;
        *first..first + rows.len() / world.plan.layout.stride
    }

    /// Ticks the agents that need it, in slot order. What `host` fails to serve is reported when
    /// the frame [`end`](crate::Frame::end)s.
    pub fn tick(self, host: &mut impl Host) {
        self.tick_observed(host, |_| {});
    }

    /// As [`tick`](Self::tick), but calls `begins` whenever a phase begins, for a profiler. A range
    /// may go through the phases many times, for some of its slots each time.
    ///
    /// # Panics
    ///
    /// A panic in `begins` passes through, and the agents that have not been reached miss the frame.
    pub fn tick_observed(mut self, host: &mut impl Host, mut begins: impl FnMut(Phase)) {
        if let Err(unserved) = crate::host::check(host, self.agents.world) {
            self.worker.scratch.outbox.fault = Some(unserved);
            return;
        }
        let first = self.agents.first;
        // Page 3 is tested, then page 2 is ticked, and only then is page 3 woken. By then the rows
        // that its flips have asked for are in the cache.
        let own = first / PAGE..first / PAGE + self.dirty.len();
        let busy = self.busy.places_within(own).map(|page| Some(page - first / PAGE));
        let mut tested = None;
        for next in busy.chain([None]) {
            self.worker.progress = Progress::Done(first..first + tested.unwrap_or(0) * PAGE);
            let with_news = next.filter(|&next| self.prepare(next, &mut begins));
            let run = |range: &mut Self| {
                if let Some(page) = tested.filter(|&page| range.has_work(page)) {
                    begins(Phase::Run);
                    range.worker.progress = Progress::Ticking { first };
                    range.tick_page(page, host);
                    range.worker.progress = Progress::Done(first..first + (page + 1) * PAGE);
                }
                if with_news.is_some() {
                    begins(Phase::Wake);
                }
            };
            let tell = |range: &mut Self| with_news.into_iter().for_each(|page| range.tell(page));
            on_unwind(&mut self, run, tell);
            tell(&mut self);
            tested = next;
        }
        self.worker.progress = Progress::Done(self.slots());
    }

    #[inline(always)]
    fn has_work(&self, page: usize) -> bool {
        !self.dirty[page].is_clean()
            || self.steady.get(page).is_some_and(|page| !page.members.is_clean())
    }

    fn tick_page(&mut self, page: usize, host: &mut impl Host) {
        match self.probes.is_some_and(|probes| self.prepare_probed(page, probes)) {
            true => self.run_page::<true>(page, host),
            false => self.run_page::<false>(page, host),
        }
    }

    /// Says whether `probes` cover any agent of `page`, and if so gives them to the tracer.
    #[cold]
    fn prepare_probed(&mut self, page: usize, probes: &Arc<Probes>) -> bool {
        let first = self.agents.first + page * PAGE;
        if !probes.cover(first..first + PAGE) {
            return false;
        }
        let plan = &self.agents.world.plan;
        self.worker.scratch.tracer.iter_mut().for_each(|it| it.probe(probes, plan));
        // An update is counted only if it is made in a visit.
        if let Some(steady) = self.steady.get(page) {
            for slot in probes.sample.within(first..first + PAGE) {
                self.dirty[page].mark_if(steady.members.contains(slot), slot);
            }
        }
        true
    }

    #[inline(always)]
    fn run_page<const PROBED: bool>(&mut self, page: usize, host: &mut impl Host) {
        let Worker { scratch, places, .. } = self.worker;
        let (agents, dirty) = (self.agents.page(page), &mut self.dirty[page]);
        let (alarms, steady) = (self.alarms.get_mut(page), self.steady.get_mut(page));
        let count = simd::widest(
            #[inline(always)]
            || dirty.drain(places),
        );
        Page { agents, dirty, alarms, logs: self.logs, scratch, host }
            .run::<PROBED>(&places[..count], steady);
    }
}

impl fmt::Debug for SlotRange<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SlotRange").field(&self.slots()).finish()
    }
}
