//! A write, and how it finds its place without a branch on its key or its type.

use alloc::sync::Arc;

use crate::arena::{Flags, Offset, PAGE, Row};
use crate::format::KeyId;
use crate::plan::Interval;
use crate::program::Stamp;
use crate::typed::Spelling;
use crate::values::Raw;
use crate::world::World;
use crate::{AgentId, Data, Error, Key, Type, Value, Variant};

/// The class of a write of a Rust enum. Its value is the variant's position in that enum, the
/// enum's digest and the variant's mark. No type has this class.
const SPELT: u8 = 15;

/// One write of a batch for [`set_many`](crate::Crowd::set_many). Keys of any types can be mixed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Write {
    pub(super) agent: AgentId,
    /// The key's stamp, but with the class of the value: the same, unless the type is wrong.
    stamp: Stamp,
    pub(super) value: [u32; 3],
    key_class: u8,
}

impl Write {
    /// A write of `value` to an agent's `key`.
    #[inline(always)]
    pub fn new<T: Data>(agent: AgentId, key: Key<T>, value: T) -> Self {
        if let Some(spelling) = T::SPELLING {
            let position = value.to_raw().word();
            let mark = spelling.mark_at(position as usize);
            let value = [position, spelling.digest as u32, mark];
            return Self { agent, stamp: key.0.with_class(SPELT), value, key_class: key.0.class() };
        }
        let stamp = if T::TYPE.is_some() { key.0 } else { key.0.with_class(value.ty().class()) };
        Self { agent, stamp, value: value.to_raw().words(), key_class: key.0.class() }
    }

    /// A write of a value that is given as its bits, for tools and bindings that keep values
    /// untyped: 0 or 1 for a `bool`, two's complement for an `int`, `to_bits` for a `float`, and so
    /// on, in the low bits. A `vec2` has `x` below `y`. For a `vec3`, `z` is zero.
    #[inline(always)]
    pub fn from_bits(agent: AgentId, key: Key, bits: u64) -> Self {
        Self { agent, stamp: key.0, value: Raw::from_long(bits).words(), key_class: key.0.class() }
    }

    /// Its key's route, if that has one and the value is valid.
    #[inline(always)]
    pub(super) fn route<'a>(&self, routes: &'a [Route]) -> Option<&'a Route> {
        routes.get(self.stamp.index()).filter(|route| {
            (route.stamp == self.stamp.0 || self.is_spelt_as(route)) && self.value[0] <= route.most
        })
    }

    /// Whether it is of a Rust enum whose positions are those of the route's key.
    #[inline(always)]
    fn is_spelt_as(&self, route: &Route) -> bool {
        Stamp(route.stamp).with_class(SPELT) == self.stamp && route.spelling == self.value[1]
    }

    /// Its key and value as they were given.
    pub(super) fn unpack(&self, world: &World) -> Result<(Key, Value), Error> {
        let key = Key::new(self.stamp.with_class(self.key_class));
        if self.stamp.class() == SPELT {
            return Ok((key, self.marked_variant(world, world.key(key)?)?.into()));
        }
        let ty = Type::of_class(self.stamp.class());
        let raw = Raw::load(&self.value[..ty.words() as usize]);
        Ok((key, raw.to_value(ty)))
    }

    /// The one variant of the key's enum that has this write's mark.
    fn marked_variant(&self, world: &World, key: KeyId) -> Result<Variant, Error> {
        let ([position, digest, mark], key) = (self.value, &world.module().keys[key]);
        let Type::Enum(id) = key.ty else {
            return Err(Error::wrong_type(&key.name, key.ty, "enum"));
        };
        if world.program.0.enums[id] as u32 == digest {
            return Ok(Variant(position));
        }
        let variants = (0..).zip(&world.module().enums[id].variants);
        let mut marked = variants.filter(|(_, name)| Spelling::mark(name) == mark);
        match (marked.next(), marked.next()) {
            (Some((position, _)), None) => Ok(Variant(position)),
            _ => Err(Error::undeclared("variant written to", &key.name)),
        }
    }
}

/// How to write a key whose value is at most one word.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Route {
    /// The key's stamp; no write has this stamp if the key is not of that kind.
    stamp: u64,
    /// Where the column starts in a page.
    offset: u32,
    /// A value takes 2 to this power bits.
    width: u32,
    /// A value's bits, at the bottom of a word.
    mask: u32,
    /// The largest valid value.
    most: u32,
    /// For an enum, the low half of its [`Spelling::digest`].
    spelling: u32,
    /// If the key has just one reader, a comparison with a constant: the values that it holds for.
    pub interval: Interval,
    /// Where that predicate's bit is, which it is, and the flag that says it was raised.
    pub bits: Offset,
    pub bit: u32,
    pub raised: u32,
    pub has_other_readers: bool,
}

impl Route {
    pub fn all(world: &World) -> Arc<[Self]> {
        let route = |(key, stamp): (KeyId, &Stamp)| {
            Self::of(world, key, *stamp).unwrap_or(Self { stamp: !stamp.0, ..Self::default() })
        };
        world.program.0.keys.stamps.rows().map(route).collect()
    }

    pub fn key(&self) -> KeyId {
        KeyId(Stamp(self.stamp).index() as u32)
    }

    /// The cell that holds the value of `slot`, and modulo 32, its lowest bit there.
    #[inline(always)]
    pub fn place(&self, slot: usize, page_words: usize) -> (usize, u32) {
        let shift = ((slot % PAGE) as u32) << self.width;
        let in_page = self.offset as usize + shift as usize / 32;
        ((slot / PAGE).wrapping_mul(page_words).wrapping_add(in_page), shift)
    }

    /// Stores a value in its cell, and returns the old one.
    #[inline(always)]
    pub fn replace(&self, cell: &mut u32, shift: u32, new: u32) -> u32 {
        let old = cell.wrapping_shr(shift) & self.mask;
        *cell ^= (old ^ new).wrapping_shl(shift);
        old
    }

    /// Stores the value of `slot`. A whole word replaces its cell, so in place of that cell, which
    /// may be far away, it reads the first.
    #[inline(always)]
    pub fn overwrite(&self, cells: &mut [u32], slot: usize, page_words: usize, new: u32) {
        let (cell, shift) = self.place(slot, page_words);
        let mut word = cells[core::hint::select_unpredictable(self.mask == u32::MAX, 0, cell)];
        self.replace(&mut word, shift, new);
        cells[cell] = word;
    }

    fn of(world: &World, key: KeyId, stamp: Stamp) -> Option<Self> {
        let column = &world.plan.columns[key.into()];
        let (width, mask, most) = match column.ty {
            Type::Bool => (0, 1, 1),
            Type::Int | Type::Float => (5, u32::MAX, u32::MAX),
            Type::Enum(id) => (5, u32::MAX, world.variants(id) - 1),
            _ => return None,
        };
        let spelling =
            if let Type::Enum(id) = column.ty { world.program.0.enums[id] as u32 } else { 0 };
        let offset = u32::try_from(column.offset).ok().filter(|_| column.exists)?;
        let interval = Interval { reach: u32::MAX, ..Interval::default() };
        let unread = Self {
            stamp: stamp.0,
            offset,
            width,
            mask,
            most,
            spelling,
            interval,
            ..Self::default()
        };
        Some(match (&column.readers.intervals[..], column.readers.wants_every_change()) {
            ([], false) => unread,
            (&[(interval, signal)], false) => Self {
                interval,
                bits: Row::signal_word(signal.word()),
                bit: signal.mask(),
                raised: Flags::raised(signal.word() >> world.plan.layout.summary_shift).0,
                ..unread
            },
            _ => Self { has_other_readers: true, ..unread },
        })
    }
}
