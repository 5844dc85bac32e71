//! Turning the recorder on and off, and choosing its agents.

use alloc::vec::Vec;

use super::Crowd;
use super::recorder::ALL_SLOTS;
use crate::agent::Agents;
use crate::arena::Flags;
use crate::plan::Traced;
use crate::record::*;
use crate::tick::Worker;
use crate::world::World;
use crate::{AgentId, Error};

impl Crowd {
    /// Begins a new recording, which keeps all that happens to the agents that are given to
    /// [`record_agent`](Self::record_agent). The others run at full speed, unless `options` ask to
    /// [`count_crowd`](RecordOptions::count_crowd).
    ///
    /// The host is called just as it would have been, but for who waits under a budget. The recording
    /// goes on through a [`reload`](Self::reload), a [`load`](Self::load) and a
    /// [`restore`](Self::restore), and says where they happened.
    pub fn start_recording(&mut self, options: RecordOptions) {
        let part = Part::new(&self.world, FrameNumber(options.first_frame));
        self.set_timeline(Owner::Game, Some(Timeline::new(options, part)));
    }

    /// Records, from now on, what happens in an agent's slot: to it, and to any that come after it.
    /// If the crowd is not recording, it begins to, with the default options.
    ///
    /// # Errors
    ///
    /// [`Error::StaleAgent`] if the agent is despawned, or of another crowd.
    pub fn record_agent(&mut self, agent: AgentId) -> Result<(), Error> {
        let slot = self.find(agent)?;
        if self.timeline(Owner::Game).is_none() {
            self.start_recording(RecordOptions::new());
        }
        self.record_slot(Owner::Game, slot);
        Ok(())
    }

    /// Stops recording an agent's slot, and drops what has been recorded of it. The agent may have
    /// been despawned. Nothing happens if the slot is not being recorded.
    pub fn forget_agent(&mut self, agent: AgentId) {
        self.forget_slots(Owner::Game, |slot| slot == agent.slot());
    }

    /// The frames that have been recorded, as a file for `treeherd why` and `treeherd view`;
    /// `None` if the crowd is not recording. It goes on recording.
    pub fn recording(&self) -> Option<Vec<u8>> {
        let timeline = self.timeline(Owner::Game)?;
        let mut recording = timeline.recording(self.tapes(Owner::Game), self.len() as u64);
        if self.takes_counts(Owner::Game) {
            let tracers = self.workers.iter().flat_map(|worker| &worker.scratch.tracer);
            tracers.for_each(|tracer| recording.counts.add(&tracer.counts));
        }
        Some(recording.to_bytes())
    }

    /// Drops the recording.
    pub fn stop_recording(&mut self) {
        if self.timeline(Owner::Game).is_some() {
            self.set_timeline(Owner::Game, None);
        }
    }

    /// Goes on with the recordings of `old`, whose place this crowd takes because of a `kind` of thing.
    #[doc(hidden)]
    pub fn inherit_recording(&mut self, old: &mut Self, kind: LandmarkKind) {
        self.inherit_probing(old);
        old.gather_counts();
        let Some(recorder) = old.recorder.take() else { return };
        old.world.traces_everyone = false;
        self.recorder = Some(recorder);
        self.retrace();
        let (new, old) = (&self.world, &old.world);
        if !new.forest.is_like(&old.forest) || new.options.drive != old.options.drive {
            Owner::ALL.into_iter().for_each(|owner| self.begin_part(owner));
        }
        self.note_landmark(kind);
    }

    /// Has `owner`'s next frames belong to the crowd's present program. Its agents have yet to arrive.
    pub(super) fn begin_part(&mut self, owner: Owner) {
        self.give_room_to_all();
        let Self { recorder: Some(recorder), world, .. } = self else { return };
        let Some(timeline) = &mut recorder.timelines[owner as usize] else { return };
        timeline.begin_part(Part::new(world, timeline.end()));
        let journals = recorder.logs.iter_mut().flat_map(|log| &mut log.journals[owner as usize]);
        journals.for_each(|journal| journal.begin_part(world, timeline.latest()));
    }

    pub(super) fn timeline(&self, owner: Owner) -> Option<&Timeline> {
        self.recorder.as_ref()?.timelines[owner as usize].as_ref()
    }

    pub(super) fn timeline_mut(&mut self, owner: Owner) -> Option<&mut Timeline> {
        self.recorder.as_mut()?.timelines[owner as usize].as_mut()
    }

    /// Those of the slots that `owner` has chosen, in order.
    pub(super) fn tapes(&self, owner: Owner) -> impl Iterator<Item = (u32, &Tape)> + Clone {
        let logs = self.recorder.iter().flat_map(|recorder| &recorder.logs);
        logs.filter_map(move |log| {
            Some((log.slot as u32, &log.journals[owner as usize].as_ref()?.tape))
        })
    }

    /// Replaces `owner`'s recording with one that has no agents, or with none.
    pub(super) fn set_timeline(&mut self, owner: Owner, timeline: Option<Timeline>) {
        self.gather_counts();
        self.forget_slots(owner, |_| true);
        self.recorder.get_or_insert_default().timelines[owner as usize] = timeline;
        self.recorder.take_if(|recorder| recorder.timelines.iter().all(Option::is_none));
        self.retrace();
    }

    /// Whether what the workers count, of the whole crowd or of a sample, is for `owner`.
    fn takes_counts(&self, owner: Owner) -> bool {
        self.timeline(owner).is_some_and(|it| it.options.count_crowd || owner == self.probed())
    }

    /// Moves what the workers have counted to the recordings that it is for.
    pub(super) fn gather_counts(&mut self) {
        let takes_counts = Owner::ALL.map(|owner| self.takes_counts(owner));
        let Self { recorder: Some(recorder), workers, .. } = self else { return };
        for tracer in workers.iter_mut().flat_map(|worker| &mut worker.scratch.tracer) {
            for (timeline, _) in recorder.timelines.iter_mut().zip(takes_counts).filter(|it| it.1) {
                timeline.iter_mut().for_each(|it| it.latest_mut().counts.add(&tracer.counts));
            }
            tracer.counts.visits.fill(0);
            tracer.counts.wakes.clear();
        }
    }

    /// Has those agents traced that the recordings now need, and no others.
    pub(super) fn retrace(&mut self) {
        if self.world.traced.is_some() {
            for slot in 0..self.slots() {
                if self.row(slot).flags().any(Flags::RECORDED) {
                    self.agent(slot).row.remove(Flags::RECORDED);
                }
            }
        }
        let World { forest, tree, literals, plan, traced, traces_everyone, .. } = &mut self.world;
        let steps = || Traced::new(plan, forest.planned.module(), *tree, literals);
        *traced = self.recorder.as_ref().map(|_| traced.take().unwrap_or_else(steps));
        let mut timelines = self.recorder.iter().flat_map(|it| it.timelines.iter().flatten());
        *traces_everyone = timelines.any(|timeline| timeline.options.count_crowd);
        // A worker is made with a tracer only if there is tracing to do.
        if traced.is_some() && self.workers.iter().any(|it| it.scratch.tracer.is_none()) {
            self.workers = alloc::vec![Worker::new(&self.world)];
        }
        self.flag_recorded(ALL_SLOTS);
    }

    /// Adds a slot to `owner`'s recording, which has begun.
    pub(super) fn record_slot(&mut self, owner: Owner, slot: usize) {
        // A call's write to a key without room would be seen only when the frame is over.
        self.give_room_to_all();
        let Self { recorder: Some(recorder), world, rows, cells, .. } = self else { return };
        let Some(timeline) = &recorder.timelines[owner as usize] else { return };
        let (frame, options) = (timeline.end(), timeline.options);
        let journal = &mut recorder.log(slot).journals[owner as usize];
        if journal.is_none() {
            let mut agents = Agents { world, rows, cells, first: 0 };
            let agent = agents.occupant(slot);
            *journal = Some(Journal::new(world, agent.as_ref(), frame, options).into());
            self.flag_recorded(slot..slot + 1);
            self.review(slot);
        }
    }

    /// Whose recording a debugger's probes add to.
    fn probed(&self) -> Owner {
        if self.timeline(Owner::Feed).is_some() { Owner::Feed } else { Owner::Game }
    }

    /// The next frame and the options of that recording.
    pub(super) fn probed_recording(&self) -> Option<(FrameNumber, RecordOptions)> {
        self.timeline(self.probed()).map(|timeline| (timeline.end(), timeline.options))
    }

    /// The counts of its latest part.
    pub(super) fn probed_counts(&mut self) -> Option<&mut Counts> {
        self.timeline_mut(self.probed()).map(|timeline| &mut timeline.latest_mut().counts)
    }

    /// Gives it a `log` that was begun in this frame, unless it has that slot already.
    pub(super) fn adopt_log(&mut self, Log { slot, had_turn, journals: [journal, _] }: Log) {
        let owner = self.probed();
        if self.tapes(owner).all(|(chosen, _)| chosen as usize != slot) {
            self.record_slot(owner, slot);
            let Some(log) = self.recorder.as_mut().map(|it| it.log(slot)) else { return };
            log.journals[owner as usize] = journal;
            log.had_turn |= had_turn;
        }
    }

    /// Takes slots out of `owner`'s recording. An agent loses its `RECORDED` flag at its next visit.
    pub(super) fn forget_slots(&mut self, owner: Owner, is_forgotten: impl Fn(usize) -> bool) {
        let Some(recorder) = self.recorder.as_deref_mut() else { return };
        recorder.logs.retain_mut(|log| {
            log.journals[owner as usize].take_if(|_| is_forgotten(log.slot));
            let is_chosen = log.journals.iter().any(Option::is_some);
            recorder.is_chosen[log.slot / 64] &= !(u64::from(!is_chosen) << (log.slot % 64));
            is_chosen
        });
    }
}
