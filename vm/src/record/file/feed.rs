//! The bytes of a feed's message. Only the same version of Treeherd reads them, and none is stored.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::read::{self, Context, NO_SUCH_THING, OUT_OF_ORDER, Result, TOO_MANY_PARTS};
use super::write;
use crate::Type;
use crate::format::{Module, Reader, Writer, limits};
use crate::record::*;
use crate::values::Raw;

/// What a message says before anything else.
#[derive(Clone, Copy)]
pub struct Heading {
    /// One more than that of the message before.
    pub serial: u64,
    /// Whether it stands alone, so that all that came before is to be dropped.
    pub is_fresh: bool,
    /// Whether its first part goes on from the message before, which had the program.
    pub continues_part: bool,
    pub population: u64,
}

/// A message that has been read and checked.
pub struct News {
    pub first_frame: FrameNumber,
    pub parts: Vec<(Part, Vec<FrameRecord>, Vec<Landmark>)>,
    /// Every chosen slot, in order.
    pub tapes: Vec<TapeNews>,
}

pub struct TapeNews {
    pub slot: u32,
    /// Unless it goes on from the message before.
    pub start: Option<(FrameNumber, Start)>,
    pub entries: Vec<Entry>,
    /// Whether the crowd had no room for some cues between the last message's and these.
    pub has_gap: bool,
    pub transcript: Vec<(FrameNumber, Box<[u8]>)>,
}

impl Heading {
    /// A message with all of `timeline`. Each of the `tapes` has its slot, and whether its start is needed.
    pub fn write(self, timeline: &Timeline, tapes: &[(u32, &Tape, bool)]) -> Vec<u8> {
        let mut w = Writer::default();
        w.number(self.serial);
        w.flag(self.is_fresh);
        w.flag(self.continues_part);
        w.number(self.population);
        w.number(timeline.first_frame().0);
        w.list(timeline.parts().enumerate(), |w, (index, (part, span))| {
            if index > 0 || !self.continues_part {
                write::program(w, &part.program, part.tree, part.drive);
            }
            w.number(part.population);
            write::frames(w, &timeline.frames(&span));
            write::landmarks(w, span.start, &timeline.landmarks(&span));
            write_counts(w, &part.counts);
            write::sampling(w, &part.counts);
        });
        let parts = Vec::from_iter(timeline.parts().map(|(part, _)| part));
        let part_at = |frame| parts[parts.partition_point(|it| it.first_frame <= frame) - 1];
        w.list(tapes.iter(), |w, &(slot, tape, needs_start)| {
            w.number(slot);
            let mut latest = tape.first_frame().min(timeline.end());
            w.maybe(needs_start.then(|| tape.start()), |w, start| {
                w.number(latest.0);
                write_start(w, part_at(latest), start);
            });
            w.list(tape.before(timeline.end()), |w, Entry { frame, fact, text }| {
                w.number(frame.0 - core::mem::replace(&mut latest, *frame).0);
                let module = part_at(*frame).program.module();
                write::fact(w, module, *fact);
                if has_text(module, *fact) {
                    w.maybe(text.as_deref(), |w, text| w.blob(text.as_bytes()));
                }
            });
            let first = timeline.first_frame();
            w.flag(tape.transcript.has_dropped_since(first));
            write::transcript(w, first, &tape.transcript.cues(first..timeline.end()));
        });
        w.bytes
    }

    pub fn read(r: &mut Reader<'_>) -> Result<Self> {
        Ok(Self {
            serial: r.number()?,
            is_fresh: r.flag()?,
            continues_part: r.flag()?,
            population: r.number()?,
        })
    }
}

fn has_text(module: &Module, mut fact: Fact) -> bool {
    matches!(value_of(module, &mut fact), Some((Type::String, _)))
}

/// Most messages are of a crowd that is not counted, and are spared a zero for each node.
fn write_counts(w: &mut Writer, counts: &Counts) {
    let is_bare = counts.wakes.is_empty() && counts.visits.iter().all(|&visits| visits == 0);
    w.flag(is_bare);
    match is_bare {
        true => [counts.frames, counts.ticks].into_iter().for_each(|number| w.number(number)),
        false => write::counts(w, counts),
    }
}

fn read_counts(r: &mut Reader<'_>, context: &Context<'_>) -> Result<Counts> {
    if !r.flag()? {
        return context.counts(r);
    }
    Ok(Counts { frames: r.number()?, ticks: r.number()?, ..Counts::new(context.tree.nodes.len()) })
}

fn write_start(w: &mut Writer, part: &Part, Start { picture, texts }: &Start) {
    let module = part.program.module();
    write::picture(w, module, &module.trees[part.tree], picture);
    w.list(texts.iter(), |w, (&place, text)| {
        let numbers = match place {
            Place::Key(key) => [0, key.0, 0],
            Place::Item(key, index) => [1, key.0, index],
            Place::Seen(key, slot) => [2, key.0, slot],
        };
        numbers.into_iter().for_each(|number| w.number(number));
        w.blob(text.as_bytes());
    });
}

fn read_start(r: &mut Reader<'_>, context: &Context<'_>) -> Result<Start> {
    let picture = context.picture(r)?;
    let texts = r.list(|r| {
        let place = match (r.word()?, read::id(r, &context.module.keys)?, r.word()?) {
            (0, key, _) => Place::Key(key),
            (1, key, index) => Place::Item(key, index),
            (2, key, slot) => Place::Seen(key, slot),
            _ => return Err(NO_SUCH_THING),
        };
        Ok((place, r.text()?.into()))
    })?;
    let mut start = Start { picture, texts: texts.into_iter().collect() };
    // Every item that a list has room for is written, but the crowd has only those it was told of.
    start.picture.items.retain(|&(key, index), value| {
        *value != Raw::ZERO || start.texts.contains_key(&Place::Item(key, index))
    });
    Ok(start)
}

impl News {
    /// Reads what follows the heading. The first part is `continued` if the heading said so.
    pub fn read(mut reader: Reader<'_>, mut continued: Option<&Part>) -> Result<Self> {
        let r = &mut reader;
        let (first_frame, count) = (FrameNumber(r.number()?), r.count()?);
        if !(1..=limits::RECORDING_PARTS + 1).contains(&count) {
            return Err(TOO_MANY_PARTS);
        }
        let (mut parts, mut end) = (Vec::new(), first_frame);
        for _ in 0..count {
            let (program, tree, drive) = match continued.take() {
                Some(part) => (part.program.clone(), part.tree, part.drive),
                None => read::program(r)?,
            };
            let (population, frames) = (r.number()?, read::frames(r)?);
            let span = end..read::end_of(end, &frames)?;
            let landmarks = read::landmarks(r, &span)?;
            let mut counts = read_counts(r, &Context::new(&program, tree))?;
            read::sampling(r, &mut counts)?;
            let first_frame = span.start;
            let part = Part { program, tree, drive, first_frame, population, counts, revision: 0 };
            parts.push((part, frames, landmarks));
            end = span.end;
        }
        let context_at = |frame| {
            let begun = parts.partition_point(|(part, ..)| part.first_frame <= frame);
            let (part, ..) = &parts[begun.checked_sub(1).ok_or(OUT_OF_ORDER)?];
            (frame <= end).then(|| Context::new(&part.program, part.tree)).ok_or(OUT_OF_ORDER)
        };
        let tapes = r.list(|r| {
            let (slot, mut frame) = (r.word()?, first_frame);
            let start = r.maybe(|r| {
                frame = FrameNumber(r.number()?);
                Ok((frame, read_start(r, &context_at(frame)?)?))
            })?;
            let entries = r.list(|r| {
                let frame = read::next_frame(r, &mut frame, &(first_frame..end))?;
                let context = context_at(frame)?;
                let fact = context.fact(r)?;
                let text = has_text(context.module, fact).then(|| r.maybe(Reader::text));
                Ok(Entry { frame, fact, text: text.transpose()?.flatten().map(Into::into) })
            })?;
            let (has_gap, transcript) = (r.flag()?, read::transcript(r, &(first_frame..end))?);
            Ok(TapeNews { slot, start, entries, has_gap, transcript })
        })?;
        reader.end()?;
        let are_in_order = tapes.is_sorted_by(|a, b| a.slot < b.slot);
        are_in_order.then_some(Self { first_frame, parts, tapes }).ok_or(OUT_OF_ORDER)
    }
}
