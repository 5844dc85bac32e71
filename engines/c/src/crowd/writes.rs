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
    most: u32,
    /// How many variants it has, if it is of an enum.
    variants: usize,
}

impl KeyTable {
    pub fn new(program: &vm::Program) -> Self {
        let entry = |info: vm::KeyInfo<'_>| {
            let ty = Type::of(info.ty());
            let is_plain = matches!(ty, Type::BOOL | Type::INT | Type::FLOAT | Type::ENUM);
            let key: Option<vm::Key> = program.key(info.name()).ok().filter(|_| is_plain);
            let of = program.enums().find(|of| vm::Type::Enum(of.id()) == info.ty());
            let variants = of.map_or(0, |of| of.variants().len());
            Entry { plain: key.map_or(0, vm::Key::to_bits), ty, most: ty.largest_word(), variants }
        };
        Self(program.keys().map(entry).collect())
    }

    pub fn type_of(&self, property: vm::Property) -> Type {
        self.0[property.index()].ty
    }

    pub fn has_variant(&self, property: vm::Property, variant: vm::Variant) -> bool {
        (variant.0 as usize) < self.0[property.index()].variants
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
        self.open(tag).unwrap_or((nobody(), vm::Key::from_bits(0), false.into()))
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

/// An agent that no crowd has.
#[inline(always)]
pub(super) fn nobody() -> vm::AgentId {
    vm::AgentId::from_bits(u64::MAX).expect("the generation is odd")
}

/// Makes a batch of writes. `translate` turns a bad one into one that the VM refuses, and `check`
/// then has the first say on why.
#[inline(always)]
pub(super) fn apply<W>(
    crowd: &mut vm::Crowd,
    writes: &[W],
    translate: impl Fn(&W) -> vm::Write,
    check: impl FnOnce(&W) -> Checked,
) -> Checked {
    let result = crowd.set_many(Translated(writes.iter(), translate));
    if let Err(vm::Error::InBatch { index, .. }) = result {
        check(&writes[index]).map_err(|failure| failure.in_batch(index))?;
    }
    Ok(result?)
}

/// Unlike `map`'s, this `next` is sure to be inlined into the VM's loops.
struct Translated<'a, W, F>(std::slice::Iter<'a, W>, F);

impl<W, F: Fn(&W) -> vm::Write> Iterator for Translated<'_, W, F> {
    type Item = vm::Write;

    #[inline(always)]
    fn next(&mut self) -> Option<vm::Write> {
        Some(self.1(self.0.next()?))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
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
            let (keys, tag) = (&keys.0[..], *tag);
            apply(
                crowd,
                writes,
                #[inline(always)]
                move |write| write.translate(keys, tag),
                |write| write.open(tag).map(drop),
            )
        })
    })
}
