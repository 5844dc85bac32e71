//! The far end of a feed.

use alloc::collections::BTreeMap;

use super::file::{Heading, News, TapeNews};
use super::{FrameNumber, Part, RecordOptions, Recording, RecordingError, Tape, Timeline};
use crate::format::{Reader, TreeId};
use crate::{Program, StateError};

const MISSED: StateError = StateError::Invalid("it goes on from a message that has not come");

/// Puts the messages of a [`Feed`](crate::internals::recording::Feed) together, into the recording
/// that the crowd would have kept under the same options.
pub struct Assembler {
    options: RecordOptions,
    /// With the heading of the latest message.
    timeline: Option<(Timeline, Heading)>,
    tapes: BTreeMap<u32, Tape>,
}

impl Assembler {
    /// One that keeps no more `frames` and `bytes_per_agent` than `options` say.
    pub fn new(options: RecordOptions) -> Self {
        Self { options, timeline: None, tapes: BTreeMap::new() }
    }

    /// Takes the next message. Any bytes are safe to try.
    ///
    /// # Errors
    ///
    /// If it is damaged, or one before it is missing. Nothing has then changed, and the feed must be
    /// [restarted](crate::internals::recording::Feed::restart).
    pub fn push(&mut self, message: &[u8]) -> Result<(), RecordingError> {
        let (heading, news) = self.read(message).map_err(RecordingError)?;
        let mut known = core::mem::take(&mut self.tapes);
        let new_parts = &news.parts[usize::from(heading.continues_part)..];
        for TapeNews { slot, start, entries, has_gap, transcript } in news.tapes {
            // A start that is in the message is under the program of its own frame already.
            let begun = start.as_ref().map(|&(frame, _)| frame);
            let mut tape = match start {
                Some((frame, start)) => Tape::new(frame, start, self.options),
                None => known.remove(&slot).expect("`read` has checked"),
            };
            let later = new_parts.iter().filter(|(part, ..)| Some(part.first_frame) > begun);
            let mut later = later.map(|(part, ..)| part).peekable();
            for entry in entries {
                while let Some(part) = later.next_if(|part| part.first_frame <= entry.frame) {
                    tape.begin_part(part);
                }
                tape.push(entry);
            }
            later.for_each(|part| tape.begin_part(part));
            if has_gap {
                tape.transcript.forget_before(news.first_frame);
            }
            transcript.iter().for_each(|(frame, cues)| tape.transcript.push(*frame, cues));
            self.tapes.insert(slot, tape);
        }

        let mut timeline = self.timeline.take().filter(|_| !heading.is_fresh).map(|it| it.0);
        for (index, (part, frames, landmarks)) in news.parts.into_iter().enumerate() {
            let timeline =
                timeline.get_or_insert_with(|| Timeline::new(self.options, part.clone()));
            if index > 0 || !heading.continues_part {
                timeline.begin_part(part);
            } else {
                let latest = timeline.latest_mut();
                *latest = Part { first_frame: latest.first_frame, ..part };
            }
            let mut landmarks = landmarks.into_iter().peekable();
            for frame in frames {
                while let Some(landmark) = landmarks.next_if(|it| it.frame == timeline.end()) {
                    timeline.mark(landmark.kind, landmark.clock);
                }
                timeline.add_frame(frame);
            }
        }
        let timeline = timeline.expect("a message has a part");
        self.tapes.values_mut().for_each(|tape| tape.forget_before(timeline.first_frame()));
        self.timeline = Some((timeline, heading));
        Ok(())
    }

    fn read(&self, message: &[u8]) -> Result<(Heading, News), StateError> {
        let mut reader = Reader(message);
        let heading = Heading::read(&mut reader)?;
        let follows = |(_, last): &&(_, Heading)| last.serial.wrapping_add(1) == heading.serial;
        let before = match heading.is_fresh {
            true => None,
            false => Some(&self.timeline.as_ref().filter(follows).ok_or(MISSED)?.0),
        };
        let continued = heading.continues_part.then(|| before.map(Timeline::latest).ok_or(MISSED));
        let news = News::read(reader, continued.transpose()?)?;
        let is_known = |slot| before.is_some() && self.tapes.contains_key(slot);
        let fits = before.is_none_or(|before| before.end() == news.first_frame)
            && news.tapes.iter().all(|tape| tape.start.is_some() || is_known(&tape.slot));
        fits.then_some((heading, news)).ok_or(MISSED)
    }

    /// All that it keeps, once a message has come. This takes time in proportion to that.
    pub fn recording(&self) -> Option<Recording> {
        let (timeline, heading) = self.timeline.as_ref()?;
        let tapes = self.tapes.iter().map(|(&slot, tape)| (slot, tape));
        Some(timeline.recording(tapes, heading.population))
    }

    /// The program and the tree that the crowd has now. A recording has them once a frame has run.
    pub fn program(&self) -> Option<(&Program, TreeId)> {
        let part = self.timeline.as_ref()?.0.latest();
        Some((&part.program, part.tree))
    }

    /// The frame after the last.
    pub fn end(&self) -> Option<FrameNumber> {
        Some(self.timeline.as_ref()?.0.end())
    }
}
