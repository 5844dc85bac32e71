//! Turning the recorder on and off, and telling it what happens between ticks.

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, VecDeque};
use alloc::vec::Vec;
use core::ops::Range;

use super::Crowd;
use crate::agent::{Agent, Agents};
use crate::arena::{Flags, PAGE, Stale};
use crate::format::EventId;
use crate::plan::Traced;
use crate::record::*;
use crate::tick::Worker;
use crate::world::World;
use crate::{AgentId, Error, Nanos};

pub struct Recorder {
    options: RecordOptions,
    first_frame: FrameNumber,
    frames: VecDeque<FrameRecord>,
    /// In slot order.
    pub logs: Vec<Log>,
    /// All that the workers' own counts lack.
    counts: Counts,
    /// A bit for each slot that has a log.
    is_chosen: Vec<u64>,
    /// The agent whose request is being merged.
    sender: Option<Sender>,
    /// The agent that made the latest of each broadcast that has yet to be announced.
    broadcasters: BTreeMap<EventId, Option<Sender>>,
}

impl Recorder {
    fn next_frame(&self) -> FrameNumber {
        self.first_frame.plus(self.frames.len() as u64)
    }
}

impl Crowd {
    /// Begins a new recording, which keeps all that happens to the agents that are given to
    /// [`record_agent`](Self::record_agent). The others run at full speed, unless `options` ask to
    /// [`count_crowd`](RecordOptions::count_crowd).
    ///
    /// The host is called just as it would have been, but for who waits under a budget. A [`reload`](Self::reload) begins the recording
    /// again, with the same agents.
    pub fn start_recording(&mut self, options: RecordOptions) {
        self.set_recorder(Some(Box::new(Recorder {
            options,
            first_frame: FrameNumber(options.first_frame),
            frames: VecDeque::new(),
            logs: Vec::new(),
            counts: Counts::new(self.world.plan.nodes.len()),
            is_chosen: Vec::new(),
            sender: None,
            broadcasters: BTreeMap::new(),
        })));
    }

    /// Records, from now on, what happens in an agent's slot: to it, and to any that come after it.
    /// If the crowd is not recording, it begins to, with the default options.
    ///
    /// # Errors
    ///
    /// [`Error::StaleAgent`] if the agent is despawned, or of another crowd.
    pub fn record_agent(&mut self, agent: AgentId) -> Result<(), Error> {
        let slot = self.find(agent)?;
        if self.recorder.is_none() {
            self.start_recording(RecordOptions::new());
        }
        self.record_slot(slot);
        Ok(())
    }

    /// The frames that have been recorded, as a file for `treeherd why` and `treeherd view`;
    /// `None` if the crowd is not recording. It goes on recording.
    pub fn recording(&self) -> Option<Vec<u8>> {
        let (recorder, world) = (self.recorder.as_deref()?, &self.world);
        let mut texts = Texts::default();
        let agents = recorder.logs.iter().map(|log| log.history(world.module(), &mut texts));
        let agents = agents.collect();
        let recording = Recording {
            program: world.forest.planned.clone(),
            tree: world.tree,
            drive: world.options.drive,
            population: self.len() as u64,
            strings: texts.by_number(),
            first_frame: recorder.first_frame,
            frames: recorder.frames.iter().copied().collect(),
            counts: self.counted(recorder),
            agents,
            names: Vec::new(),
        };
        Some(recording.to_bytes())
    }

    /// Drops the recording.
    pub fn stop_recording(&mut self) {
        if self.recorder.is_some() {
            self.set_recorder(None);
        }
    }

    /// Notes what the host has done to the agent in `slot`.
    #[inline(always)]
    pub(super) fn note_change(&mut self, slot: usize) {
        let word = self.recorder.as_ref().and_then(|recorder| recorder.is_chosen.get(slot / 64));
        if word.is_some_and(|word| word >> (slot % 64) & 1 != 0) {
            self.note_changes(slot..slot + 1);
        }
    }

    /// Notes what the host has done to the agents in these slots.
    #[inline(always)]
    pub(super) fn note_changes(&mut self, slots: Range<usize>) {
        if let Some(sender) = self.recorder.as_ref().map(|recorder| recorder.sender) {
            self.each_log(slots, |log, agent| agent.iter().for_each(|it| log.receive(it, sender)));
        }
    }

    /// Puts the changes that follow down to an agent, or to the host again.
    #[inline]
    pub(super) fn note_sender(&mut self, sender: Option<Sender>) {
        self.recorder.iter_mut().for_each(|recorder| recorder.sender = sender);
    }

    /// Keeps the sender of a broadcast until that is announced.
    #[inline]
    pub(super) fn note_broadcaster(&mut self, event: EventId) {
        self.recorder.iter_mut().for_each(|it| _ = it.broadcasters.insert(event, it.sender));
    }

    /// Notes the broadcasts of `event` that have just been announced.
    #[inline]
    pub(super) fn note_broadcast(&mut self, event: EventId) {
        let sender = self.recorder.as_mut().and_then(|it| *it.broadcasters.get(&event)?);
        self.note_sender(sender);
        self.note_changes(ALL_SLOTS);
        self.note_sender(None);
    }

    /// Notes the new state of these slots.
    #[inline(always)]
    pub(super) fn note_arrivals(&mut self, slots: Range<usize>, arrival: Arrival) {
        if self.recorder.is_some() {
            if arrival == Arrival::Restored {
                self.give_room_to_all();
            }
            self.flag_recorded(slots.clone());
            self.each_log(slots, |log, agent| log.arrive(arrival, agent.as_deref()));
        }
    }

    /// Has each chosen agent visited for its broadcasts, so that their delivery is recorded.
    pub(super) fn notice_for_chosen(&mut self) {
        let Self { recorder: Some(recorder), world, rows, cells, dirty, .. } = self else { return };
        let mut agents = Agents { world, rows, cells, first: 0 };
        for log in &recorder.logs {
            if agents.occupant(log.slot).is_some_and(|mut agent| agent.notice_broadcasts()) {
                dirty.mark(log.slot);
            }
        }
    }

    /// Puts back a log that a tick had borrowed when it was cut short.
    pub(super) fn return_log(&mut self, log: Log) {
        let mut logs = self.recorder.iter_mut().flat_map(|recorder| &mut recorder.logs);
        if let Some(place) = logs.find(|place| place.slot == log.slot) {
            *place = log;
        }
    }

    /// The next frame and the options of the recording that probes add to.
    pub(super) fn probed_recording(&self) -> Option<(FrameNumber, RecordOptions)> {
        self.recorder.as_ref().map(|recorder| (recorder.next_frame(), recorder.options))
    }

    /// The counts of that recording.
    pub(super) fn probed_counts(&mut self) -> Option<&mut Counts> {
        self.recorder.as_mut().map(|recorder| &mut recorder.counts)
    }

    /// Goes on with a `log` that was begun in this frame, unless its slot is recorded already.
    pub(super) fn adopt_log(&mut self, log: Log) {
        if self.recorder.iter().flat_map(|it| &it.logs).all(|it| it.slot != log.slot) {
            self.record_slot(log.slot);
            self.return_log(log);
        }
    }

    /// Notes that the frame has ended. What its ticks have queued belongs to the next.
    #[inline(always)]
    pub(super) fn note_frame(&mut self) {
        if self.recorder.is_some() {
            self.close_recorded_frame();
        }
    }

    #[cold]
    fn close_recorded_frame(&mut self) {
        let ticks = self.workers.iter().map(|worker| worker.scratch.stats.ticks).sum();
        let Self { recorder: Some(recorder), world, rows, cells, alarms, budget, .. } = self else {
            return;
        };
        let mut agents = Agents { world, rows, cells, first: 0 };
        for log in &mut recorder.logs {
            let Some(mut agent) = agents.occupant(log.slot) else { continue };
            let alarms = alarms.pages().get(log.slot / PAGE);
            let hindrance = Hindrance {
                is_over_budget: budget.holds(log.slot),
                is_unrung: alarms.is_some_and(|page| page.is_due(world.now)),
            };
            log.look_at_others(&agent);
            log.look_at_claims(&agent);
            log.note_delay(&mut agent, hindrance);
        }
        recorder.counts.frames += 1;
        recorder.counts.ticks += ticks;
        recorder.frames.push_back(FrameRecord { clock: Nanos(world.now), ticks });
        if recorder.frames.len() > recorder.options.frames {
            recorder.frames.pop_front();
            recorder.first_frame = recorder.first_frame.plus(1);
        }
        let (next, first) = (recorder.next_frame(), recorder.first_frame);
        recorder.logs.iter_mut().for_each(|log| log.advance(next, first));
    }

    /// Goes on with the recording of `old`, whose place this crowd is about to take.
    pub(super) fn inherit_recording(&mut self, old: &mut Self) {
        let Some(mut recorder) = old.recorder.take() else { return };
        if self.world.forest.is_like(&old.world.forest) {
            recorder.counts = old.counted(&recorder);
            self.set_recorder(Some(recorder));
            return self.note_arrivals(ALL_SLOTS, Arrival::Restored);
        }
        let first_frame = recorder.next_frame().0;
        self.start_recording(RecordOptions { first_frame, ..recorder.options });
        recorder.logs.iter().for_each(|log| self.record_slot(log.slot));
    }

    /// Has the next tick of each chosen agent look at every guard, so that their results are known.
    pub(super) fn review_chosen(&mut self) {
        let logs = self.recorder.iter().flat_map(|recorder| &recorder.logs);
        Vec::from_iter(logs.map(|log| log.slot)).into_iter().for_each(|slot| self.review(slot));
    }

    fn review(&mut self, slot: usize) {
        if slot < self.slots() && !self.row(slot).is_vacant() {
            self.change(slot, |agent| agent.row.invalidate(Stale::ALL));
        }
    }

    fn set_recorder(&mut self, recorder: Option<Box<Recorder>>) {
        if self.recorder.is_some() {
            for slot in 0..self.slots() {
                if self.row(slot).flags().any(Flags::RECORDED) {
                    self.agent(slot).row.remove(Flags::RECORDED);
                }
            }
        }
        let World { forest, tree, literals, plan, traced, traces_everyone, .. } = &mut self.world;
        let steps = || Traced::new(plan, forest.planned.module(), *tree, literals);
        *traced = recorder.as_ref().map(|_| traced.take().unwrap_or_else(steps));
        *traces_everyone = recorder.as_ref().is_some_and(|it| it.options.count_crowd);
        (self.recorder, self.workers) = (recorder, alloc::vec![Worker::new(&self.world)]);
        self.flag_recorded(ALL_SLOTS);
    }

    /// Gives the `RECORDED` flag to those in `slots` who need it.
    fn flag_recorded(&mut self, slots: Range<usize>) {
        if !self.world.traces_everyone {
            return self.each_log(slots, |_, agent| {
                agent.into_iter().for_each(|agent| agent.row.insert(Flags::RECORDED));
            });
        }
        for slot in slots.start..slots.end.min(self.slots()) {
            self.agent(slot).row.insert(Flags::RECORDED);
            // Only a visit takes an agent off the steady list.
            let is_steady =
                self.steady.get(slot / PAGE).is_some_and(|it| it.members.contains(slot));
            self.dirty.mark_if(is_steady, slot);
        }
    }

    fn record_slot(&mut self, slot: usize) {
        // A call's write to a key without room would be seen only when the frame is over.
        self.give_room_to_all();
        let Self { recorder: Some(recorder), world, rows, cells, .. } = self else { return };
        if let Err(at) = recorder.logs.binary_search_by_key(&slot, |log| log.slot) {
            let mut agents = Agents { world, rows, cells, first: 0 };
            let (frame, agent) = (recorder.next_frame(), agents.occupant(slot));
            recorder
                .logs
                .insert(at, Log::new(world, slot, agent.as_ref(), frame, recorder.options));
            recorder.is_chosen.resize(recorder.is_chosen.len().max(slot / 64 + 1), 0);
            recorder.is_chosen[slot / 64] |= 1 << (slot % 64);
            self.flag_recorded(slot..slot + 1);
            self.review(slot);
        }
    }

    fn counted(&self, recorder: &Recorder) -> Counts {
        let mut counts = recorder.counts.clone();
        let tracers = self.workers.iter().flat_map(|worker| &worker.scratch.tracer);
        tracers.for_each(|tracer| counts.add(&tracer.counts));
        counts
    }

    #[cold]
    #[inline(never)]
    fn each_log(
        &mut self,
        slots: Range<usize>,
        mut visit: impl FnMut(&mut Log, Option<&mut Agent<'_>>),
    ) {
        let Self { recorder: Some(recorder), world, rows, cells, .. } = self else { return };
        let mut agents = Agents { world, rows, cells, first: 0 };
        let first = recorder.logs.partition_point(|log| log.slot < slots.start);
        for log in recorder.logs[first..].iter_mut().take_while(|log| log.slot < slots.end) {
            let mut agent = agents.occupant(log.slot);
            visit(log, agent.as_mut());
        }
    }
}

pub const ALL_SLOTS: Range<usize> = 0..usize::MAX;
