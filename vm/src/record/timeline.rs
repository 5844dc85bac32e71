//! What a recording keeps of the whole crowd: its latest frames, and the programs that they ran.

use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::ops::Range;

use super::{
    Counts, FrameNumber, FrameRecord, Landmark, LandmarkKind, RecordOptions, Recording, Tape, Texts,
};
use crate::format::{TreeId, limits};
use crate::world::World;
use crate::{Drive, Nanos, Program};

/// A run of frames under one program.
#[derive(Clone)]
pub struct Part {
    pub program: Program,
    pub tree: TreeId,
    pub drive: Drive,
    /// The first that is kept.
    pub first_frame: FrameNumber,
    /// As its last frame ended.
    pub population: u64,
    pub counts: Counts,
    /// One more than that of the part before, even if that had no frames and is gone.
    pub revision: u64,
}

impl Part {
    pub fn new(world: &World, first_frame: FrameNumber) -> Self {
        Self {
            program: world.forest.planned.clone(),
            tree: world.tree,
            drive: world.options.drive,
            first_frame,
            population: 0,
            counts: Counts::new(world.plan.nodes.len()),
            revision: 0,
        }
    }
}

pub struct Timeline {
    pub options: RecordOptions,
    /// There is at least one, and only the last may be without frames.
    parts: VecDeque<Part>,
    frames: VecDeque<FrameRecord>,
    landmarks: VecDeque<Landmark>,
}

impl Timeline {
    pub fn new(options: RecordOptions, part: Part) -> Self {
        let (frames, landmarks) = Default::default();
        Self { options, parts: [part].into(), frames, landmarks }
    }

    pub fn first_frame(&self) -> FrameNumber {
        self.parts[0].first_frame
    }

    /// The frame that has yet to end.
    pub fn end(&self) -> FrameNumber {
        self.first_frame().plus(self.frames.len() as u64)
    }

    pub fn latest(&self) -> &Part {
        &self.parts[self.parts.len() - 1]
    }

    pub fn latest_mut(&mut self) -> &mut Part {
        self.parts.back_mut().expect("there is always a part")
    }

    /// Each part, with the numbers of its frames.
    pub fn parts(&self) -> impl ExactSizeIterator<Item = (&Part, Range<FrameNumber>)> {
        self.parts.iter().enumerate().map(|(index, part)| {
            let end = self.parts.get(index + 1).map_or(self.end(), |next| next.first_frame);
            (part, part.first_frame..end)
        })
    }

    pub fn frames(&self, span: &Range<FrameNumber>) -> Vec<FrameRecord> {
        let index = |frame: FrameNumber| (frame.0 - self.first_frame().0) as usize;
        self.frames.range(index(span.start)..index(span.end)).copied().collect()
    }

    pub fn landmarks(&self, span: &Range<FrameNumber>) -> Vec<Landmark> {
        self.landmarks.iter().filter(|it| span.contains(&it.frame)).copied().collect()
    }

    /// Has the frames from the [`end`](Self::end) on belong to `part`.
    pub fn begin_part(&mut self, part: Part) {
        let revision = self.latest().revision + 1;
        if self.latest().first_frame == part.first_frame {
            self.parts.pop_back();
        }
        self.parts.push_back(Part { revision, ..part });
    }

    /// Notes what has happened before the frame that has yet to end.
    pub fn mark(&mut self, kind: LandmarkKind, clock: Nanos) {
        let frame = self.end();
        let mut before_frame = self.landmarks.iter().rev().take_while(|it| it.frame == frame);
        if let Some(back) = before_frame.position(|it| it.kind == kind) {
            self.landmarks.remove(self.landmarks.len() - 1 - back);
        }
        self.landmarks.push_back(Landmark { frame, kind, clock });
    }

    /// Ends a frame, and forgets those that are now beyond a bound.
    pub fn add_frame(&mut self, frame: FrameRecord) {
        self.frames.push_back(frame);
        let excess = self.frames.len().saturating_sub(self.options.frames);
        let oldest_part = &self.parts[self.parts.len().saturating_sub(limits::RECORDING_PARTS)];
        self.forget_before(oldest_part.first_frame.max(self.first_frame().plus(excess as u64)));
    }

    /// `first` is one of its frames, or its end.
    pub fn forget_before(&mut self, first: FrameNumber) {
        self.frames.drain(..(first.0 - self.first_frame().0) as usize);
        while self.parts.get(1).is_some_and(|next| next.first_frame <= first) {
            self.parts.pop_front();
        }
        self.parts[0].first_frame = first;
        self.landmarks.drain(..self.landmarks.partition_point(|it| it.frame < first));
    }

    /// The frames that have ended, with these `tapes` in slot order and the crowd's present `population`.
    pub fn recording<'t>(
        &self,
        tapes: impl Iterator<Item = (u32, &'t Tape)> + Clone,
        population: u64,
    ) -> Recording {
        let shown = self.parts().filter(|(_, span)| !span.is_empty() || self.frames.is_empty());
        let mut parts = Vec::from_iter(shown.map(|(part, span)| {
            let (mut texts, is_latest) = (Texts::default(), core::ptr::eq(part, self.latest()));
            let tapes =
                tapes.clone().filter(|(_, tape)| is_latest || tape.first_frame() < span.end);
            let agents = tapes.map(|(slot, tape)| tape.history(slot, part, span.end, &mut texts));
            Recording {
                agents: agents.collect(),
                program: part.program.clone(),
                tree: part.tree,
                drive: part.drive,
                population: if is_latest { population } else { part.population },
                strings: texts.by_number(),
                first_frame: span.start,
                frames: self.frames(&span),
                counts: part.counts.clone(),
                names: Default::default(),
                landmarks: self.landmarks(&span),
                earlier: Vec::new(),
            }
        }));
        let latest = parts.pop().expect("there is always a part");
        Recording { earlier: parts, ..latest }
    }
}
