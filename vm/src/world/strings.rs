//! A crowd's strings: the program's literals, then those that the host has interned.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use crate::format::limits;
use crate::{Error, StringId};

/// An id is an index below this, plus this times the entry's generation.
const GENERATION: u32 = limits::STRINGS as u32;

pub struct Strings {
    entries: Vec<Entry>,
    ids: BTreeMap<Arc<str>, StringId>,
    free: Vec<usize>,
    literals: usize,
    /// How many entries there may be.
    capacity: usize,
}

struct Entry {
    id: StringId,
    text: Option<Arc<str>>,
}

impl Strings {
    pub fn new(literals: &[String], room: usize) -> Self {
        let mut strings = Self {
            entries: Vec::new(),
            ids: BTreeMap::new(),
            free: Vec::new(),
            literals: literals.len(),
            capacity: (literals.len() + room).min(limits::STRINGS),
        };
        literals.iter().for_each(|text| _ = strings.intern(text));
        strings
    }

    #[inline]
    pub fn text(&self, id: StringId) -> Option<&str> {
        self.entries.get(index(id)).filter(|entry| entry.id == id)?.text.as_deref()
    }

    pub fn intern(&mut self, text: &str) -> Result<StringId, Error> {
        if let Some(&id) = self.ids.get(text) {
            return Ok(id);
        }
        if self.free.is_empty() && self.entries.len() == self.capacity {
            return Err(Error::TooManyStrings { limit: self.capacity - self.literals });
        }
        let index = self.free.pop().unwrap_or_else(|| {
            self.entries.push(Entry { id: StringId(self.entries.len() as u32), text: None });
            self.entries.len() - 1
        });
        let (entry, text) = (&mut self.entries[index], Arc::<str>::from(text));
        entry.text = Some(text.clone());
        self.ids.insert(text, entry.id);
        Ok(entry.id)
    }

    pub fn release(&mut self, id: StringId) -> Result<(), Error> {
        self.text(id).ok_or(Error::StaleString)?;
        let entry = &mut self.entries[index(id)];
        if let Some(text) = entry.text.take_if(|_| index(id) >= self.literals) {
            self.ids.remove(&text);
            entry.id.0 = id.0.wrapping_add(GENERATION);
            self.free.push(index(id));
        }
        Ok(())
    }
}

fn index(id: StringId) -> usize {
    (id.0 % GENERATION) as usize
}
