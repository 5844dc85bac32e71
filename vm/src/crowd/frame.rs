//! A frame: advancing the clock, handing the agents out, and taking them back.

use core::fmt;
use core::time::Duration;

use super::Crowd;
use crate::format::limits;
use crate::values::or_panic;
use crate::{Error, FrameStats, Host, Nanos, SlotRange};

/// A range is worth a thread only with about this many agents to look at.
const AGENTS_PER_RANGE: usize = 512;

/// Testing this many written keys, and waking whom that flips, is taken to be as much work as a visit.
const MARKS_PER_VISIT: usize = 4;

const LONGEST_FRAME: Duration = Duration::from_secs(limits::FRAME_DAYS as u64 * 24 * 60 * 60);

/// A frame that has begun. From [`Crowd::begin_frame`].
///
/// It ends when it is dropped, if not before.
pub struct Frame<'a> {
    crowd: &'a mut Crowd,
    stage: Stage,
    stats: FrameStats,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// No agent has anything to do.
    Idle,
    /// There is work, which has not been handed out.
    Pending,
    /// It has been handed to so many workers.
    Lent(usize),
    Ended,
}

impl Crowd {
    /// Runs a frame: advances the clock by `dt`, and ticks the agents that need it.
    ///
    /// A `dt` of more than 3,650 days counts as that.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use treeherd_vm::*;
    /// # let load = |text| Program::load(&treeherd_compiler::compile_text("t.bt", text).into_bytes().unwrap());
    /// let program = load("blackboard { hp: int = 9 } action Flee tree Guard { when hp < 5 { Flee } }")?;
    /// let mut crowd = Crowd::new(&program, "Guard")?;
    /// let (guard, mut host) = (crowd.spawn(), Collector::new());
    /// crowd.set(guard, program.key("hp")?, 3)?;
    /// let stats = crowd.tick(Duration::from_millis(16), &mut host);
    /// assert_eq!((stats.ticks, host.starts()[0].leaf), (1, program.leaf("Flee")?));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Panics
    ///
    /// If `host` does not serve the tree, with the error that [`try_tick`](Self::try_tick) gives.
    ///
    /// A panic in a callback passes through, and the crowd stays sound. That call's agent keeps its
    /// keys and begins again at its root, with its actions forgotten and not aborted. The agents
    /// that had not been reached have their ticks in the next frame, or at their next turn.
    #[track_caller]
    pub fn tick(&mut self, dt: Duration, host: &mut impl Host) -> FrameStats {
        or_panic(self.try_tick(dt, host))
    }

    /// As [`tick`](Self::tick), but a host that does not serve the tree is an error.
    ///
    /// # Errors
    ///
    /// [`Error::Unserved`] or [`Error::BadProperty`], which name the leaf or property.
    ///
    /// If [`Host::serves`] tells of it, no frame is run. Otherwise the frame runs to its end, and
    /// this is the first thing that went wrong. Each agent that lacked an answer has had its root
    /// aborted there, and begins again in the next frame.
    #[inline]
    pub fn try_tick(&mut self, dt: Duration, host: &mut impl Host) -> Result<FrameStats, Error> {
        self.check_host(host)?;
        let mut frame = self.begin_frame(dt);
        if frame.stage == Stage::Pending {
            frame.ranges(1).for_each(|range| range.tick(host));
        }
        frame.try_end()
    }

    /// Checks, without running a frame, that `host` [`serves`](Host::serves) all that the tree uses.
    ///
    /// # Errors
    ///
    /// [`Error::Unserved`], for the first leaf or property that it does not.
    #[inline]
    pub fn check_host(&self, host: &impl Host) -> Result<(), Error> {
        crate::host::check(host, &self.world)
    }

    /// Runs a frame on rayon's threads, in at most one range for each of `hosts`.
    ///
    /// The hosts' calls, joined in order, are those that [`tick`](Self::tick) would have made.
    ///
    /// # Panics
    ///
    /// As `tick` does, and if there are no hosts.
    #[cfg(feature = "rayon")]
    #[track_caller]
    pub fn par_tick<H: Host + Send>(&mut self, dt: Duration, hosts: &mut [H]) -> FrameStats {
        or_panic(self.try_par_tick(dt, hosts))
    }

    /// As [`par_tick`](Self::par_tick), but with errors in place of its own panics.
    ///
    /// # Errors
    ///
    /// Those of [`try_tick`](Self::try_tick), and [`Error::NoHosts`], for which no frame is run.
    #[cfg(feature = "rayon")]
    pub fn try_par_tick<H: Host + Send>(
        &mut self,
        dt: Duration,
        hosts: &mut [H],
    ) -> Result<FrameStats, Error> {
        hosts.first().ok_or(Error::NoHosts)?;
        hosts.iter().try_for_each(|host| self.check_host(host))?;
        let mut frame = self.begin_frame(dt);
        super::split::in_parallel(frame.ranges(hosts.len()).zip(hosts), |(range, host)| {
            range.tick(host)
        });
        frame.try_end()
    }

    /// Begins a frame that the engine's own job system will run: see [`Frame::ranges`].
    #[inline]
    pub fn begin_frame(&mut self, dt: Duration) -> Frame<'_> {
        self.world.before = self.world.now;
        self.world.now = self.world.now.saturating_add(Nanos::from(dt.min(LONGEST_FRAME)).0);
        self.world.claims.frame += 1;
        if self.probing.is_some() {
            self.prepare_probes();
        }
        self.share_out();
        self.world.strings.free_unheld();
        self.spread_shared();
        self.tell_flips();
        self.note_new_frame();
        let mut stats = self.hold_back();
        stats.tests += core::mem::take(&mut self.flips.tests);
        stats.flips += core::mem::take(&mut self.flips.told);
        self.dirty.any |= self.alarms.is_due(self.world.now);
        let stage = if self.dirty.has_work() { Stage::Pending } else { Stage::Idle };
        Frame { crowd: self, stage, stats }
    }

    #[inline(always)]
    fn has_work(&self) -> bool {
        self.dirty.has_work() || self.alarms.is_due(self.world.now)
    }

    /// Does the test and wake phases for the whole crowd, before any range does.
    pub(super) fn wake_all(&mut self) -> FrameStats {
        if self.has_work() {
            let mut range = self.whole();
            for page in 0..range.dirty.len() {
                if range.prepare(page, &mut |_| {}) {
                    range.tell(page);
                }
            }
            self.dirty.any = true;
        }
        core::mem::take(&mut self.workers[0].scratch.stats)
    }

    /// Finds out which pages the next frame has work in, and when the next alarm rings.
    fn review_pages(&mut self) {
        match self.dirty.any {
            true => self.alarms.refresh(),
            false => self.dirty.busy_pages().for_each(|page| self.alarms.refresh_page(page)),
        }
        let layout = &self.world.plan.layout;
        self.dirty.review(|page| {
            self.steady.get(page).is_some_and(|steady| !steady.members.is_clean())
                || layout.planes.head(&self.cells[page * layout.page_words..]).is_pending()
        });
    }

    /// Ends a frame whose agents were lent to so many `workers`.
    fn take_back(&mut self, workers: usize, stats: &mut FrameStats) {
        let has_panicked = self.mend_missed(workers);
        if self.probing.is_some() {
            self.collect_hits();
        }
        self.note_frame();
        self.review_pages();
        self.pass_unread_broadcasts();
        let population = &mut self.population;
        population.most = population.most.max(self.generations.len() - population.free.len());
        self.merge(workers, stats);
        self.shrink_if_sparse();
        self.forget_owed_calls();
        if has_panicked {
            self.count_strings();
        }
    }

    /// How many agents this frame has to look at, roughly.
    fn workload(&self) -> usize {
        let layout = &self.world.plan.layout;
        let in_page = |page: usize| {
            let marks = layout.planes.count_marks(&self.cells[page * layout.page_words..]);
            self.dirty.pages[page].count()
                + self.steady.get(page).map_or(0, |steady| steady.members.count())
                + self.alarms.pages().get(page).map_or(0, |alarms| alarms.estimate(self.world.now))
                + marks / MARKS_PER_VISIT
        };
        self.dirty.busy_pages().map(in_page).sum()
    }
}

impl Frame<'_> {
    /// Splits the crowd into `at_most` ranges, in slot order, that can be ticked at the same time.
    ///
    /// A frame with little to do gives fewer, and one with nothing to do, or a second call, none.
    /// However many there are, their calls joined in order are the same.
    pub fn ranges(&mut self, at_most: usize) -> impl ExactSizeIterator<Item = SlotRange<'_>> {
        let mut count = 0;
        if self.stage == Stage::Pending {
            count = at_most.min(self.crowd.dirty.pages.len());
            if count > 1 {
                count = count.min(self.crowd.workload() / AGENTS_PER_RANGE).max(1);
            }
            self.stage = Stage::Lent(count);
        }
        self.crowd.split(count)
    }

    /// Ends the frame: does the shared writes, sends and the like that its ticks queued.
    ///
    /// # Panics
    ///
    /// If a host did not serve the tree, with the error that [`try_end`](Self::try_end) gives.
    #[inline]
    #[track_caller]
    pub fn end(self) -> FrameStats {
        or_panic(self.try_end())
    }

    /// As [`end`](Self::end), but a host that did not serve the tree is an error.
    ///
    /// # Errors
    ///
    /// Those of [`Crowd::try_tick`]. That of a frame which was dropped comes from the next.
    #[inline]
    pub fn try_end(self) -> Result<FrameStats, Error> {
        let (stats, fault) = self.end_regardless();
        fault.map_or(Ok(stats), Err)
    }

    /// Ends the frame, and gives both what it did and what went wrong. For Treeherd's own C ABI.
    #[doc(hidden)]
    #[inline]
    pub fn end_regardless(mut self) -> (FrameStats, Option<Error>) {
        self.finish();
        self.stats.dropped_events = core::mem::take(&mut self.crowd.events.dropped);
        (self.stats, self.crowd.fault.take())
    }

    #[inline]
    fn finish(&mut self) {
        match core::mem::replace(&mut self.stage, Stage::Ended) {
            Stage::Idle => self.crowd.note_frame(),
            Stage::Pending => self.crowd.take_back(0, &mut self.stats),
            Stage::Lent(workers) => self.crowd.take_back(workers, &mut self.stats),
            Stage::Ended => return,
        }
        self.crowd.readmit();
    }
}

impl Drop for Frame<'_> {
    #[inline]
    fn drop(&mut self) {
        self.finish();
    }
}

impl fmt::Debug for Frame<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Frame").field(&self.crowd).finish()
    }
}
