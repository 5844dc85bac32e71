//! A crowd's strings: its programs' literals, and those that the host has interned.
//!
//! Snapshots share the table, so whatever changes it takes it in an [`Arc`] and copies it first if
//! need be.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::sync::Arc;
use alloc::vec::Vec;

use crate::format::limits;
use crate::state::save::{Reader, Writer};
use crate::{Error, StateError, StringId};

/// An id is an index below this, plus this times the entry's generation.
const GENERATION: u32 = limits::STRINGS as u32;

#[derive(Clone, Default)]
pub struct Strings {
    entries: Vec<Entry>,
    ids: BTreeMap<Arc<str>, StringId>,
    /// The entries without a text. The lowest is reused first.
    free: BTreeSet<usize>,
    literals: usize,
}

#[derive(Clone)]
struct Entry {
    id: StringId,
    text: Option<Arc<str>>,
    /// A literal is never released: keys may hold it even after a reload has removed it.
    is_literal: bool,
}

impl Strings {
    #[inline]
    pub fn text(&self, id: StringId) -> Option<&str> {
        self.entries.get(index(id)).filter(|entry| entry.id == id)?.text.as_deref()
    }

    /// The text, to keep even if it is released.
    pub fn share(&self, id: StringId) -> Option<Arc<str>> {
        self.entries.get(index(id)).filter(|entry| entry.id == id)?.text.clone()
    }

    pub fn id(&self, text: &str) -> Option<StringId> {
        self.ids.get(text).copied()
    }

    /// The id of `text`, which is added unless the host already has `room` strings.
    pub fn intern(this: &mut Arc<Self>, text: &str, room: usize) -> Result<StringId, Error> {
        if let Some(id) = this.id(text) {
            return Ok(id);
        }
        let limit = room.min(limits::STRINGS - this.literals);
        if this.ids.len() - this.literals >= limit {
            return Err(Error::TooManyStrings { limit });
        }
        let this = Arc::make_mut(this);
        let index = this.free.pop_first().unwrap_or(this.entries.len());
        if index == this.entries.len() {
            this.entries.push(Entry { id: StringId(index as u32), text: None, is_literal: false });
        }
        let (entry, text) = (&mut this.entries[index], Arc::<str>::from(text));
        entry.text = Some(text.clone());
        this.ids.insert(text, entry.id);
        Ok(entry.id)
    }

    /// The id of a program's literal.
    pub fn literal(this: &mut Arc<Self>, text: &str) -> Result<StringId, Error> {
        let id = Self::intern(this, text, limits::STRINGS)?;
        if !this.entries[index(id)].is_literal {
            let this = Arc::make_mut(this);
            this.entries[index(id)].is_literal = true;
            this.literals += 1;
        }
        Ok(id)
    }

    pub fn release(this: &mut Arc<Self>, id: StringId) -> Result<(), Error> {
        this.text(id).ok_or(Error::StaleString)?;
        if !this.entries[index(id)].is_literal {
            let this = Arc::make_mut(this);
            let entry = &mut this.entries[index(id)];
            entry.text.take().into_iter().for_each(|text| _ = this.ids.remove(&text));
            entry.id.0 = id.0.wrapping_add(GENERATION);
            this.free.insert(index(id));
        }
        Ok(())
    }

    pub fn write(&self, w: &mut Writer) {
        w.list(self.entries.iter(), |w, entry| {
            w.number(entry.id.0 / GENERATION);
            w.maybe(entry.text.as_deref(), |w, text| {
                w.blob(text.as_bytes());
                w.flag(entry.is_literal);
            });
        });
    }

    pub fn read(r: &mut Reader<'_>) -> Result<Self, StateError> {
        let mut this = Self::default();
        for index in 0..r.count()? {
            let id = StringId(r.word()?.wrapping_mul(GENERATION) | index as u32);
            let held = r.maybe(|r| Ok((Arc::<str>::from(r.text()?), r.flag()?)))?;
            let is_literal = held.as_ref().is_some_and(|&(_, is_literal)| is_literal);
            match &held {
                Some((text, _)) => _ = this.ids.insert(text.clone(), id),
                None => _ = this.free.insert(index),
            }
            this.literals += usize::from(is_literal);
            this.entries.push(Entry { id, text: held.map(|(text, _)| text), is_literal });
        }
        let distinct = this.ids.len() + this.free.len() == this.entries.len();
        let sound =
            distinct && this.entries.len() <= limits::STRINGS && this.id("") == Some(StringId(0));
        sound.then_some(this).ok_or(StateError::Invalid("its table of strings is not sound"))
    }
}

fn index(id: StringId) -> usize {
    (id.0 % GENERATION) as usize
}
