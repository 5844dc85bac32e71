//! Reloads, loads and rollbacks, in words.

use treeherd_vm::internals::recording::{FrameNumber, Landmark, LandmarkKind};

use super::{Explainer, Line, Topic};
use crate::notation;

/// What the host did.
pub fn landmark(&Landmark { kind, clock, .. }: &Landmark) -> String {
    let clock = notation::duration(clock);
    match kind {
        LandmarkKind::Reload => "reloaded the program".to_owned(),
        LandmarkKind::NewTrees => "added to the crowd's trees".to_owned(),
        LandmarkKind::Load => format!("loaded a save, which put the clock at {clock}"),
        LandmarkKind::Rollback => format!("restored a snapshot, which put the clock at {clock}"),
        LandmarkKind::MappedHandles => "mapped the crowd's handles".to_owned(),
    }
}

impl Explainer<'_> {
    /// A line for each landmark that came just before `frame`.
    pub(super) fn landmark_lines(&self, frame: FrameNumber) -> Vec<Line> {
        let landmarks = self.recording.landmarks_in(frame).iter();
        landmarks.map(|it| self.line(Topic::Host, None, super::landmark(it))).collect()
    }

    /// A noun for what gave the agents a new state in `frame`.
    pub(super) fn landmark_noun(&self, frame: FrameNumber) -> &'static str {
        match self.recording.landmarks_in(frame).last().map(|it| it.kind) {
            Some(LandmarkKind::Reload) => "reload",
            Some(LandmarkKind::NewTrees) => "adding of trees",
            Some(LandmarkKind::Rollback) => "rollback",
            Some(LandmarkKind::MappedHandles) => "mapping of handles",
            Some(LandmarkKind::Load) | None => "load",
        }
    }
}
