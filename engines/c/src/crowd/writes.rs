//! Scattered writes, in bulk.

use treeherd_vm as vm;

use super::access::{Herd, between_frames};
use crate::boundary::{Checked, guard, items};
use crate::types::Tag;
use crate::{Agent, Code, Crowd, Key, Type, Value};

/// One write of a batch.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Write {
    /// Whose key.
    pub agent: Agent,
    /// Which key.
    pub key: Key,
    /// Its new value.
    pub value: Value,
}

/// The type of each of a program's keys, by position, so that a write is checked without a branch
/// on its type.
pub(crate) struct KeyTable(Vec<Entry>);

struct Entry {
    /// The handle of a blackboard key whose value is one word that needs no translating; else 0.
    plain: u64,
    ty: Type,
    /// Larger words are cut down to this, which makes any true `bool` a 1.
    most: u32,
}

impl KeyTable {
    pub fn new(program: &vm::Program) -> Self {
        let entry = |info: vm::KeyInfo<'_>| {
            let ty = Type::of(info.ty());
            let is_plain = matches!(ty, Type::BOOL | Type::INT | Type::FLOAT | Type::ENUM);
            let key: Option<vm::Key> = program.key(info.name()).ok().filter(|_| is_plain);
            let most = if ty == Type::BOOL { 1 } else { u32::MAX };
            Entry { plain: key.map_or(0, vm::Key::to_bits), ty, most }
        };
        Self(program.keys().map(entry).collect())
    }

    pub fn type_of(&self, property: vm::Property) -> Type {
        self.0[property.index()].ty
    }
}

type Parts = (vm::AgentId, vm::Key, vm::Value);

impl Write {
    #[inline(always)]
    fn open_plain(&self, keys: &[Entry], tag: Tag) -> Option<vm::Write> {
        let key = vm::Key::from_bits(self.key.bits);
        let fits = |entry: &&Entry| entry.plain == self.key.bits && entry.ty == self.value.r#type;
        let most = keys.get(key.index()).filter(fits)?.most;
        // SAFETY: every member is at least a word long, and any bits are valid.
        let word = unsafe { self.value.data.truth }.min(most);
        Some(vm::Write::from_bits(tag.try_agent(self.agent)?, key, word.into()))
    }

    fn open(&self, tag: Tag) -> Checked<Parts> {
        Ok((tag.open_agent(self.agent)?, self.key.open()?, self.value.open(tag)?))
    }

    /// The write, or one that the VM will refuse in its place.
    #[cold]
    #[inline(never)]
    fn open_or_void(&self, tag: Tag) -> Parts {
        let nobody = vm::AgentId::from_bits(u64::MAX).expect("the generation is odd");
        self.open(tag).unwrap_or((nobody, vm::Key::from_bits(0), false.into()))
    }

    /// Both ways build the write here. One that came from a call would drag the other through
    /// memory too, and stall on reading it back.
    #[inline(always)]
    fn translate(&self, keys: &[Entry], tag: Tag) -> vm::Write {
        if let Some(write) = self.open_plain(keys, tag) {
            return write;
        }
        let (agent, key, value) = self.open_or_void(tag);
        vm::Write::new(agent, key, value)
    }
}

/// Unlike `map`'s, this `next` is sure to be inlined into the VM's loops.
struct Translated<'a> {
    writes: std::slice::Iter<'a, Write>,
    keys: &'a [Entry],
    tag: Tag,
}

impl Iterator for Translated<'_> {
    type Item = vm::Write;

    #[inline(always)]
    fn next(&mut self) -> Option<vm::Write> {
        Some(self.writes.next()?.translate(self.keys, self.tag))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.writes.size_hint()
    }
}

/// Makes many writes, in order, much faster than `treeherd_set` would. A write that is refused does
/// not stop the others; the message names the first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn treeherd_set_many(
    crowd: Crowd,
    writes: *const Write,
    count: usize,
) -> Code {
    guard(|| {
        // SAFETY: the crate's contract.
        let writes = unsafe { items("writes", writes, count)? };
        between_frames(crowd, |Herd { crowd, tag, keys, .. }| {
            let result =
                crowd.set_many(Translated { writes: writes.iter(), keys: &keys.0, tag: *tag });
            if let Err(vm::Error::InBatch { index, .. }) = result {
                writes[index].open(*tag).map_err(|failure| failure.in_batch(index))?;
            }
            Ok(result?)
        })
    })
}
