//! Setting the probes as a frame begins, and collecting what they have found as it ends.

use alloc::sync::Arc;

use crate::Crowd;
use crate::plan::Traced;
use crate::record::Log;
use crate::record::probe::Sample;
use crate::tick::Worker;
use crate::world::World;

impl Crowd {
    #[cold]
    pub(in crate::crowd) fn prepare_probes(&mut self) {
        let Some(mut probing) = self.probing.take() else { return };
        let World { forest, tree, literals, plan, traced, .. } = &mut self.world;
        if traced.is_none() {
            *traced = Some(Traced::new(plan, forest.planned.module(), *tree, literals));
            self.workers = alloc::vec![Worker::new(&self.world)];
        }
        // With a budget, an agent that was woken for less would take another's place.
        self.world.keeps_causes = self.budget.cap.is_none();

        let (probes, slots) = (Arc::make_mut(&mut probing.probes), self.slots());
        probes.sample = Sample::default();
        let is_sampling = probing.is_sampling && !self.world.traces_everyone;
        if let Some(counts) = self.probed_counts().filter(|_| is_sampling) {
            probes.sample = Sample::new(probing.samples, slots);
            probing.samples += 1;
            counts.sampled_frames += 1;
            counts.is_estimate |= probes.sample.weight > 1;
        }
        let awaits_hit = !probes.breakpoints.is_empty() && probing.hits.total == 0;
        probes.new_log = self.probed_recording().filter(|_| awaits_hit);
        if !probes.breakpoints.is_empty() {
            // A call's write to a key without room would be seen only when the frame is over.
            self.give_room_to_all();
        }
        for (key, values) in &mut probes.copies {
            values.clear();
            values.extend((0..slots).map(|slot| self.cell(slot, (*key).into())));
        }
        self.probing = Some(probing);
    }

    /// Takes the workers' hits in slot order, and records the agent of the first.
    #[cold]
    pub(in crate::crowd) fn collect_hits(&mut self) {
        let Some(probing) = &mut self.probing else { return };
        let mut log = None;
        for tracer in self.workers.iter_mut().flat_map(|worker| &mut worker.scratch.tracer) {
            let own = tracer.log_of_hit.take();
            log = if probing.hits.total == 0 { own } else { log };
            probing.hits.append(&mut tracer.hits);
            tracer.probes = None;
        }
        let first = probing.hits.first.first().map(|hit| hit.agent.slot());
        let Some((slot, (frame, options))) = first.zip(probing.probes.new_log) else { return };
        // There is none if the agent has a log already, or if a call has panicked in its tick.
        let log = log.unwrap_or_else(|| {
            let agent = self.agent(slot);
            let occupant = (!agent.row.is_vacant()).then_some(&agent);
            Log::new(agent.world, slot, occupant, frame, options)
        });
        self.adopt_log(log);
    }

    pub(in crate::crowd) fn stop_probing(&mut self) {
        self.world.keeps_causes = false;
        if self.recorder.is_none() && self.world.traced.take().is_some() {
            self.workers = alloc::vec![Worker::new(&self.world)];
        }
    }
}
