//! What a recording has of each of one slot's frames.

use std::collections::BTreeMap;

use treeherd_vm::Nanos;
use treeherd_vm::format::{KeyId, Raw};
use treeherd_vm::internals::recording::{Checkpoint, Cue, Delay, Fact, History, Recording};

use super::omission;
use crate::{Error, FrameNumber};

pub struct Frame<'a> {
    pub part: &'a Recording,
    history: &'a History,
    pub number: FrameNumber,
    pub clock: Nanos,
    pub cues: Vec<Cue>,
    /// Whether the slot had an agent.
    pub is_present: bool,
    /// Whether that was ticked.
    pub woke: bool,
    /// Whether the budget or the host kept it from that.
    pub is_deferred: bool,
    /// The keys of others that it has newly read, by their slots.
    pub seen: Vec<(u32, KeyId, Raw)>,
}

impl Frame<'_> {
    pub fn checkpoint(&self) -> Option<&Checkpoint> {
        if let Some(Cue::Checkpoint(checkpoint)) = self.cues.first() {
            Some(checkpoint)
        } else {
            None
        }
    }

    /// Whether the frames before it do not lead to it. Those of another part never do.
    pub fn is_break(&self) -> bool {
        self.number == self.history.first_frame || self.checkpoint().is_some_and(|it| it.is_break)
    }

    /// The keys of others that the agent had read before it, by their slots.
    pub fn seen_before(&self) -> BTreeMap<(u32, KeyId), Raw> {
        let mut picture = self.history.start.clone();
        let earlier = self.history.facts.iter().take_while(|&&(then, _)| then < self.number);
        earlier.for_each(|&(then, fact)| picture.apply(then, fact));
        picture.relations.seen
    }
}

/// The frames of `slot` since the program was last edited, and the omission of any before.
pub fn read(recording: &Recording, slot: u32) -> Result<(Vec<Frame<'_>>, Vec<String>), Error> {
    let code = |part: &Recording| treeherd_vm::format::encode(part.program.source().module(), None);
    let (parts, latest) = (Vec::from_iter(recording.parts()), code(recording));
    let edited = parts.iter().rposition(|part| code(part) != latest);
    let (earlier, current) = parts.split_at(edited.map_or(0, |at| at + 1));

    let history = |part| find(part, slot).map(|history| (part, history));
    let first = earlier.iter().copied().find_map(history).map(|(_, history)| history.first_frame);
    let last = earlier.last().map(|part| FrameNumber(part.end().0.saturating_sub(1)));
    let span = first.zip(last).map(|(first, last)| first..=last).filter(|span| !span.is_empty());
    let omitted = span.map(|span| omission(&span, "the tree was then another, before a reload"));

    let mut frames = Vec::new();
    for (part, history) in current.iter().copied().filter_map(history) {
        add(part, history, &mut frames)?;
    }
    Ok((frames, omitted.into_iter().collect()))
}

fn find(part: &Recording, slot: u32) -> Option<&History> {
    part.agents.iter().find(|history| history.slot == slot)
}

fn add<'a>(
    part: &'a Recording,
    history: &'a History,
    frames: &mut Vec<Frame<'a>>,
) -> Result<(), Error> {
    let (mut picture, mut transcript) =
        (history.start.clone(), history.transcript.iter().peekable());
    for number in (history.first_frame.0..part.end().0).map(FrameNumber) {
        let Some(clock) = part.frame(number).map(|frame| frame.clock) else { continue };
        let bytes = transcript.next_if(|(frame, _)| *frame == number).map_or(&[][..], |it| &it.1);
        let cues = Cue::read_all(bytes, part.program.module()).map_err(Error::new)?;
        let is_deferred = cues.contains(&Cue::Deferred);
        let (is_present, woke, seen) = Default::default();
        let mut frame =
            Frame { part, history, number, clock, cues, is_present, woke, is_deferred, seen };
        for fact in history.during(number) {
            picture.apply(number, fact);
            frame.woke |= matches!(fact, Fact::Woke(_));
            frame.is_deferred |= fact == Fact::Deferred(Delay::Host);
            if let Fact::Saw { slot, key, value } = fact {
                frame.seen.push((slot, key, value));
            }
        }
        frame.is_present = picture.present || !frame.cues.is_empty();
        frames.push(frame);
    }
    Ok(())
}
