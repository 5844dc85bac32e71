//! One slot's latest facts, in bounded memory.

use alloc::collections::{BTreeMap, VecDeque};
use alloc::sync::Arc;

use super::texts::{Text, Texts};
use super::{Fact, FrameNumber, History, Part, Picture, RecordOptions, Relations, Ring};
use crate::format::{KeyId, Module, TreeId};
use crate::values::Raw;
use crate::{Program, Type};

/// The transcript has one part in so many of `bytes_per_agent`, and the facts have the rest.
const TRANSCRIPT_SHARE: usize = 4;

/// It runs on from one part to the next, so that one bound holds for them all.
pub struct Tape {
    first_frame: FrameNumber,
    /// What the forgotten facts came to, under the program of `first_frame`.
    start: Start,
    entries: VecDeque<Entry>,
    capacity: usize,
    /// It may reach less far back than the facts, so that a large state costs `why` no frames.
    pub transcript: Ring,
    /// The parts that begin after `first_frame`.
    later_parts: VecDeque<(FrameNumber, Program, TreeId)>,
}

pub struct Entry {
    pub frame: FrameNumber,
    pub fact: Fact,
    pub text: Text,
}

/// A picture, and what its strings said.
pub struct Start {
    pub picture: Picture,
    pub texts: BTreeMap<Place, Arc<str>>,
}

/// Where a value is in a picture.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    Key(KeyId),
    /// With the item's index.
    Item(KeyId, u32),
    /// With the slot of the agent whose key it is.
    Seen(KeyId, u32),
}

impl Tape {
    pub fn new(first_frame: FrameNumber, start: Start, options: RecordOptions) -> Self {
        let (entries, later_parts) = Default::default();
        let share = options.bytes_per_agent / TRANSCRIPT_SHARE;
        let capacity = (options.bytes_per_agent - share) / size_of::<Entry>();
        Self { first_frame, start, entries, capacity, transcript: Ring::new(share), later_parts }
    }

    /// The first frame that it has whole. If one that has yet to end does not fit, it is the next.
    pub fn first_frame(&self) -> FrameNumber {
        self.first_frame
    }

    pub fn start(&self) -> &Start {
        &self.start
    }

    pub fn before(&self, end: FrameNumber) -> impl ExactSizeIterator<Item = &Entry> {
        self.entries.range(..self.position(end))
    }

    fn position(&self, frame: FrameNumber) -> usize {
        self.entries.partition_point(|entry| entry.frame < frame)
    }

    pub fn push(&mut self, entry: Entry) {
        if self.entries.len() == self.capacity {
            let oldest = self.entries.front().map_or(entry.frame, |entry| entry.frame);
            self.forget_before(oldest.plus(1));
        }
        if entry.frame < self.first_frame {
            return self.start.apply(entry);
        }
        let len = self.entries.len();
        if len == self.entries.capacity() {
            self.entries.reserve_exact(len.max(64).min(self.capacity - len));
        }
        self.entries.push_back(entry);
    }

    /// Makes all that it has so far part of its start, which is then that of `frame`.
    pub fn begin_at(&mut self, frame: FrameNumber) {
        self.forget_before(frame.plus(1));
        self.first_frame = frame;
    }

    /// Goes on in a new part, from a vacant slot. What it has of that part's first frame is dropped,
    /// as the ids in it are of the old program.
    pub fn begin_part(&mut self, Part { first_frame, program, tree, .. }: &Part) {
        self.entries.truncate(self.position(*first_frame));
        self.later_parts.retain(|(earlier, ..)| earlier < first_frame);
        if self.first_frame < *first_frame {
            self.later_parts.push_back((*first_frame, program.clone(), *tree));
        } else {
            (self.first_frame, self.start) = (*first_frame, Start::vacant(program.module(), *tree));
        }
    }

    pub fn forget_before(&mut self, first: FrameNumber) {
        self.first_frame = self.first_frame.max(first);
        let begun = self.later_parts.partition_point(|&(frame, ..)| frame <= first);
        let latest = (begun > 0).then(|| self.later_parts.drain(..begun).next_back());
        if let Some((frame, program, tree)) = latest.flatten() {
            self.entries.drain(..self.position(frame));
            self.start = Start::vacant(program.module(), tree);
        }
        while self.entries.front().is_some_and(|entry| entry.frame < first) {
            self.entries.pop_front().into_iter().for_each(|entry| self.start.apply(entry));
        }
        self.transcript.forget_before(self.first_frame);
    }

    /// What it has of a `part` whose frames stop short of `end`.
    pub fn history(&self, slot: u32, part: &Part, end: FrameNumber, texts: &mut Texts) -> History {
        let module = part.program.module();
        let start = match self.first_frame < part.first_frame {
            true => Start::vacant(module, part.tree).numbered(module, texts),
            false => self.start.numbered(module, texts),
        };
        let entries = self.entries.range(self.position(part.first_frame)..self.position(end));
        let facts = entries.map(|entry| {
            let mut fact = entry.fact;
            if let Some((ty, value)) = value_of(module, &mut fact) {
                texts.renumber(ty, value, &entry.text);
            }
            (entry.frame, fact)
        });
        let first_frame = self.first_frame.clamp(part.first_frame, end);
        let transcript = self.transcript.cues(first_frame..end);
        History { slot, first_frame, start, facts: facts.collect(), transcript }
    }
}

impl Start {
    pub fn vacant(module: &Module, tree: TreeId) -> Self {
        Self { picture: Picture::vacant(module, tree), texts: BTreeMap::new() }
    }

    fn apply(&mut self, Entry { frame, fact, text }: Entry) {
        // Only a garbled feed sees more than a crowd would, and that must not grow without bound.
        let Picture { relations, keys, .. } = &self.picture;
        let is_full = relations.seen.len() > Relations::MOST_SEEN * keys.len();
        if is_full && matches!(fact, Fact::Saw { .. }) {
            return;
        }
        self.picture.apply(frame, fact);
        let place = match fact {
            Fact::Has { key, .. } | Fact::Wrote { key, .. } => Place::Key(key),
            Fact::Item { key, index, .. } => Place::Item(key, index),
            Fact::Saw { slot, key, .. } | Fact::LostSight { slot, key } => Place::Seen(key, slot),
            Fact::Arrived(_) => return self.texts.retain(|it, _| matches!(it, Place::Key(_))),
            _ => return,
        };
        match text {
            Some(text) => self.texts.insert(place, text),
            None => self.texts.remove(&place),
        };
    }

    /// The picture, with its strings as `texts` numbers them.
    fn numbered(&self, module: &Module, texts: &mut Texts) -> Picture {
        let mut picture = self.picture.clone();
        let mut renumber = |place, ty, value: &mut Raw| {
            // A key that no fact ever tells of stays zero, which as a string is the empty one.
            let empty = || (ty == Type::String && *value == Raw::ZERO).then(Arc::default);
            let text = self.texts.get(&place).cloned().or_else(empty);
            texts.renumber(ty, value, &text);
        };
        for (key, def) in module.keys.rows() {
            renumber(Place::Key(key), def.stored_type(), &mut picture.keys[key]);
        }
        for (&(key, index), value) in &mut picture.items {
            renumber(Place::Item(key, index), module.keys[key].ty, value);
        }
        for (&(slot, key), value) in &mut picture.relations.seen {
            renumber(Place::Seen(key, slot), module.keys[key].ty, value);
        }
        picture
    }
}

/// The value in a fact that has one, and its type.
pub fn value_of<'f>(module: &Module, fact: &'f mut Fact) -> Option<(Type, &'f mut Raw)> {
    match fact {
        Fact::Has { key, value } | Fact::Wrote { key, value, .. } => {
            Some((module.keys[*key].stored_type(), value))
        }
        Fact::Item { key, value, .. } | Fact::Saw { key, value, .. } => {
            Some((module.keys[*key].ty, value))
        }
        Fact::Field { event, index, value } => {
            Some((module.events[*event].fields[usize::from(*index)].ty, value))
        }
        _ => None,
    }
}
