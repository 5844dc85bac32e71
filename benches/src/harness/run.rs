//! Plays a workload's frames on one contender. This file alone decides what is timed.

use std::hint::black_box;
use std::time::{Duration, Instant};

use super::{Change, History, Journal, KeyWrite};

/// Makes a workload's inputs, off the clock.
pub(crate) trait Script {
    type Input: ?Sized;

    /// The input of the next frame.
    fn next(&mut self) -> &Self::Input;

    /// Learns what the agents did in the frame just played.
    fn observe(&mut self, _changes: &[Change]) {}
}

/// The script of a workload in which no key is written.
pub(crate) struct NoWrites;

impl Script for NoWrites {
    type Input = [KeyWrite];

    fn next(&mut self) -> &[KeyWrite] {
        &[]
    }
}

/// One contender's agents, driven by inputs of type `I`.
pub(crate) trait Herd<I: ?Sized> {
    /// Off the clock: looks up what a game would have at hand, such as the ticket of an action.
    fn prepare(&mut self, _input: &I) {}

    /// On the clock: takes the input, ticks, and records each change of action, in `journal` or
    /// in a flat array of its own.
    fn frame(&mut self, input: &I, journal: &mut Journal) -> Option<Work>;

    /// Off the clock: moves to `journal` whatever was recorded elsewhere.
    fn report(&mut self, _journal: &mut Journal) {}
}

/// What the VM says of a frame.
#[derive(Clone, Copy, Debug)]
pub struct Work {
    /// Agents ticked.
    pub ticks: u64,
    /// Nodes evaluated.
    pub visits: u64,
    /// The memory that an agent takes.
    pub bytes_per_agent: usize,
}

/// One frame, played.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    /// The time for the inputs to go in, the tick, and the host's record of it.
    pub time: Duration,
    /// How many actions were started or aborted.
    pub changes: usize,
    /// Known only for the VM.
    pub work: Option<Work>,
}

/// A contender at play on a workload.
pub struct Run {
    play: Box<dyn FnMut(&mut Journal) -> Frame>,
    journal: Journal,
    history: History,
}

impl Run {
    pub(crate) fn new<S: Script + 'static>(
        mut script: S,
        mut herd: Box<dyn Herd<S::Input>>,
    ) -> Self {
        let play = move |journal: &mut Journal| {
            let input = script.next();
            herd.prepare(input);

            let start = Instant::now();
            let work = herd.frame(black_box(input), black_box(journal));
            let time = start.elapsed();

            herd.report(journal);
            script.observe(&journal.changes);
            Frame { time, changes: journal.changes.len(), work }
        };
        Self { play: Box::new(play), journal: Journal::default(), history: History::default() }
    }

    pub(crate) fn with_journal(self, journal: Journal) -> Self {
        Self { journal, ..self }
    }

    /// Plays the next frame.
    pub fn frame(&mut self) -> Frame {
        self.journal.changes.clear();
        let frame = (self.play)(&mut self.journal);
        self.history.push(self.journal.checksum());
        frame
    }

    /// Plays frames whose times do not matter.
    pub fn skip(&mut self, frames: usize) {
        for _ in 0..frames {
            self.frame();
        }
    }

    /// Ends the run, and keeps its checksums for [`compare`](super::compare).
    pub fn into_history(self) -> History {
        self.history
    }
}
