//! The steps from one checkpoint on, for as long as they give the recorded calls.

use std::ops::RangeInclusive;

use treeherd_vm::internals::recording::Cue;

use super::frames::Frame;
use super::stage::Setting;
use super::writer::{Manner, Writer};
use crate::FrameNumber;

pub struct Stretch {
    pub text: String,
    first: FrameNumber,
    /// How many it plays.
    pub frames: usize,
    /// What keeps it from playing the next, unless the agent is gone or there is none.
    pub problem: Option<String>,
    /// The agents that it leaves alive.
    pub living: Vec<String>,
    pub has_group: bool,
}

impl Stretch {
    /// As many as can be replayed of `frames`, which begin at a checkpoint, in about so many bytes of `room`.
    /// It is written in the plainest manner that gets so far.
    pub fn longest(
        setting: &Setting,
        frames: &[Frame<'_>],
        previous: Option<&Self>,
        room: usize,
    ) -> Self {
        let is_new = previous.is_none() && frames[0].checkpoint().is_some_and(|it| it.is_fresh);
        let manners =
            [(false, true), (true, true), (true, false)].into_iter().skip((!is_new).into());
        let mut best: Option<Self> = None;
        for manner in manners.map(|(restores, merges)| Manner { restores, merges }) {
            let stretch = Self::write(setting, frames, previous, room, manner);
            if stretch.problem.is_none() {
                return stretch;
            }
            best = best.filter(|best| best.frames >= stretch.frames).or(Some(stretch));
        }
        best.expect("there is a manner")
    }

    pub fn span(&self) -> RangeInclusive<FrameNumber> {
        self.first..=self.first.plus(self.frames as u64 - 1)
    }

    fn write(
        setting: &Setting,
        frames: &[Frame<'_>],
        previous: Option<&Self>,
        room: usize,
        manner: Manner,
    ) -> Self {
        let (text, living, has_group, problem) = Default::default();
        let mut stretch =
            Self { text, first: frames[0].number, frames: 0, problem, living, has_group };
        let mut end = frames
            .iter()
            .position(|it| it.cues.contains(&Cue::Despawned))
            .map_or(frames.len(), |at| at + 1);
        // After a problem it is written again, up to the frame that had that.
        while end > 0 {
            let mut played = 0;
            let written =
                Writer::begin(setting, &frames[0], previous, manner).and_then(|mut writer| {
                    for (frame, count) in frames[..end].iter().zip(1..) {
                        writer.frame(frame)?;
                        if writer.stage.text.len() > room {
                            return Err("the scenario would be too long".to_owned());
                        }
                        // A second problem is in pending frames, so fall back to the last written one.
                        if stretch.problem.is_none() || writer.stage.pending.is_none() {
                            played = count;
                        }
                    }
                    writer.stage.flush().map(|()| writer)
                });
            match written {
                Ok(Writer { stage, has_group, .. }) => {
                    let living = stage.living_names();
                    return Self { text: stage.text, frames: end, living, has_group, ..stretch };
                }
                Err(problem) => (stretch.problem, end) = (Some(problem), played.min(end - 1)),
            }
        }
        stretch
    }
}
