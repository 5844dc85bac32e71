//! Telling the recorder what happens between ticks.

use alloc::collections::BTreeMap;
use alloc::sync::Weak;
use alloc::vec::Vec;
use core::ops::Range;

use super::Crowd;
use crate::Nanos;
use crate::agent::{Agent, Agents};
use crate::arena::{Flags, PAGE, Stale};
use crate::format::EventId;
use crate::record::*;

#[derive(Default)]
pub struct Recorder {
    /// For each [`Owner`] that is recording. Their counts lack what the workers have.
    pub timelines: [Option<Timeline>; 2],
    /// By which a [`Feed`](super::Feed) knows the crowd that records for it.
    pub feed_token: Option<Weak<()>>,
    /// In slot order.
    pub logs: Vec<Log>,
    /// A bit for each slot that has a log.
    pub is_chosen: Vec<u64>,
    /// The agent whose request is being merged.
    sender: Option<Sender>,
    /// The agent that made the latest of each broadcast that has yet to be announced.
    broadcasters: BTreeMap<EventId, Option<Sender>>,
}

impl Recorder {
    /// The log of `slot`. If that is new, it must be given a journal.
    pub fn log(&mut self, slot: usize) -> &mut Log {
        let at = self.logs.binary_search_by_key(&slot, |log| log.slot).unwrap_or_else(|at| {
            self.logs.insert(at, Log { slot, ..Log::default() });
            self.is_chosen.resize(self.is_chosen.len().max(slot / 64 + 1), 0);
            self.is_chosen[slot / 64] |= 1 << (slot % 64);
            at
        });
        &mut self.logs[at]
    }
}

impl Crowd {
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

    /// Notes that the whole crowd has come by a new state.
    pub(super) fn note_landmark(&mut self, kind: LandmarkKind) {
        let Some(recorder) = &mut self.recorder else { return };
        recorder.broadcasters.clear();
        let timelines = recorder.timelines.iter_mut().flatten();
        timelines.for_each(|timeline| timeline.mark(kind, Nanos(self.world.now)));
        let chosen = Vec::from_iter(recorder.logs.iter().map(|log| log.slot));
        self.note_arrivals(ALL_SLOTS, Arrival::Restored);
        chosen.into_iter().for_each(|slot| self.review(slot));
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

    /// Notes what the chosen agents find as a frame begins.
    #[inline(always)]
    pub(super) fn note_new_frame(&mut self) {
        if self.recorder.is_some() {
            self.open_recorded_frame();
        }
    }

    #[cold]
    fn open_recorded_frame(&mut self) {
        self.note_changes(ALL_SLOTS);
        let Some(mut recorder) = self.recorder.take() else { return };
        // The clock goes back for a moment, as a transcript has each agent as the host left it.
        let now = core::mem::replace(&mut self.world.now, self.world.before);
        self.world.claims.frame -= 1;
        for log in &mut recorder.logs {
            let slot = log.slot;
            if slot < self.slots() && !self.row(slot).is_vacant() {
                log.each(|journal| {
                    let needs =
                        journal.transcriber.needs_checkpoint(&self.agent(slot), journal.frame);
                    let checkpoint = needs.then(|| self.checkpoint(slot)).flatten();
                    journal.transcriber.open(&self.agent(slot), checkpoint);
                });
            }
        }
        self.world.claims.frame += 1;
        (self.world.now, self.recorder) = (now, Some(recorder));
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
        let population = self.len() as u64;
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
            log.each(|journal| journal.transcriber.close(&agent, hindrance.is_over_budget));
        }
        recorder.logs.iter_mut().for_each(|log| log.had_turn = false);
        for owner in Owner::ALL {
            let Some(timeline) = &mut recorder.timelines[owner as usize] else { continue };
            let part = timeline.latest_mut();
            part.population = population;
            part.counts.frames += 1;
            part.counts.ticks += ticks;
            timeline.add_frame(FrameRecord { clock: Nanos(world.now), ticks });
            let journals = recorder.logs.iter_mut().flat_map(|it| &mut it.journals[owner as usize]);
            journals.for_each(|journal| journal.advance(timeline.end(), timeline.first_frame()));
        }
        if recorder.feed_token.as_ref().is_some_and(|token| token.strong_count() == 0) {
            self.shed_feed();
        }
    }

    /// Has the next tick of a chosen agent look at every guard, so that their results are known.
    pub(super) fn review(&mut self, slot: usize) {
        if slot < self.slots() && !self.row(slot).is_vacant() {
            self.change(slot, |agent| agent.row.invalidate(Stale::ALL));
        }
    }

    /// Gives the `RECORDED` flag to those in `slots` who need it.
    pub(super) fn flag_recorded(&mut self, slots: Range<usize>) {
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

    #[cold]
    #[inline(never)]
    pub(super) fn each_log(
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
