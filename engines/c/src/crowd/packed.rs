//! Scattered writes in half the memory, for keys of one word.

use treeherd_vm as vm;

use super::access::{Herd, between_frames};
use super::batch::{apply, nobody};
use super::key_types::typed;
use crate::boundary::{Checked, fail, guard, items};
use crate::types::Tag;
use crate::{AgentId, Code, Crowd, Key, Type};

/// A key that a packed batch writes.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct PackedKey {
    /// The key.
    pub key: Key,
    /// Its type: `bool`, `int`, `float` or an enum.
    pub r#type: Type,
}

/// A packed value. Its key's type says which member holds it.
#[derive(Clone, Copy)]
#[repr(C)]
pub union Word {
    /// A `bool`. Any number but zero is true.
    pub truth: u32,
    /// An `int`.
    pub int32: i32,
    /// A `float`.
    pub float32: f32,
    /// A value of an enum: its position in the declaration, from 0.
    pub variant: u32,
}

/// One write of a packed batch, in 16 bytes.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct PackedWrite {
    /// Whose key.
    pub agent: AgentId,
    /// Which key: its position in the batch's `keys`.
    pub key: u32,
    /// Its new value.
    pub value: Word,
}

const _: () = assert!(size_of::<PackedWrite>() == 16);

/// A key whose type has been checked, and its largest word.
pub(super) type Target = (vm::Key, u32);

impl PackedKey {
    fn open(self, crowd: &vm::Crowd) -> Checked<Target> {
        let key = match self.r#type {
            Type::BOOL => typed::<bool>(crowd, self.key)?.untyped(),
            Type::INT => typed::<i32>(crowd, self.key)?.untyped(),
            Type::FLOAT => typed::<f32>(crowd, self.key)?.untyped(),
            Type::ENUM => typed::<vm::Variant>(crowd, self.key)?.untyped(),
            other => fail!(WRONG_TYPE, "only bool, int, float and enum can be packed, not {other}"),
        };
        Ok((key, self.r#type.largest_word()))
    }
}

impl PackedWrite {
    #[inline(always)]
    fn translate(&self, targets: &[Target], tag: Tag) -> vm::Write {
        let (Some(&(key, most)), Some(agent)) =
            (targets.get(self.key as usize), tag.try_agent(self.agent))
        else {
            return vm::Write::from_bits(nobody(), vm::Key::from_bits(0), 0);
        };
        // SAFETY: every member is a word, and any bits are valid.
        vm::Write::from_bits(agent, key, unsafe { self.value.truth }.min(most).into())
    }

    fn check(&self, key_count: usize, tag: Tag) -> Checked {
        if self.key as usize >= key_count {
            fail!(INVALID, "its key is number {}, but `keys` has {key_count}", self.key);
        }
        tag.open_agent(self.agent).map(drop)
    }
}

/// Does what `treeherd_set_many` does, faster: each key and its type are given once, in `keys`.
/// If one of those is null or not of its type, nothing is written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn treeherd_set_packed(
    crowd: Crowd,
    keys: *const PackedKey,
    key_count: usize,
    writes: *const PackedWrite,
    count: usize,
) -> Code {
    guard(|| {
        // SAFETY: the crate's contract.
        let (keys, writes) =
            unsafe { (items("keys", keys, key_count)?, items("writes", writes, count)?) };
        between_frames(crowd, |Herd { crowd, tag, targets, .. }| {
            targets.clear();
            for (index, key) in keys.iter().enumerate() {
                targets.push(key.open(crowd).map_err(|failure| failure.in_array("keys", index))?);
            }
            let (targets, tag) = (&targets[..], *tag);
            apply(
                crowd,
                writes,
                #[inline(always)]
                move |write| write.translate(targets, tag),
                |write| write.check(key_count, tag),
            )
        })
    })
}
