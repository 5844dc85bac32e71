//! A write, and how it finds its place without a branch on its key or its type.

use alloc::boxed::Box;

use crate::arena::{Marker, PAGE, PlaneId};
use crate::format::KeyId;

use crate::program::Stamp;
use crate::typed::Spelling;
use crate::values::{Raw, join, split};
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

    /// Its key's route, if the value is valid and needs no looking up.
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

/// How to write a key.

pub struct Route {
    /// The key's stamp. No write has it if the key's values have to be looked up, as strings do.
    stamp: u64,
    /// The bits of a value, or of its first two words.
    mask: u64,
    marker: Marker,
    /// The words in a page, and where in it the column starts.
    page_words: usize,
    offset: usize,
    /// The bits that a value takes.
    bits: u32,
    /// 1 if anything reads the key between ticks, and otherwise 0.
    is_read: u32,
    /// Whether a change is news in itself, so that a write of the same value must leave no mark.
    is_exact: bool,
    /// The largest valid first word.
    most: u32,
    /// For an enum, the low half of its [`Spelling::digest`].
    spelling: u32,
}

impl Route {
    /// One for each key of the program.
    pub fn all(world: &World) -> Box<[Self]> {
        world
            .program
            .0
            .keys
            .stamps
            .rows()
            .map(|(key, &stamp)| Self::of(world, key, stamp))
            .collect()
    }

    /// Where the page of `slot` starts.
    #[inline(always)]
    pub fn page(&self, slot: usize) -> usize {
        (slot / PAGE).wrapping_mul(self.page_words)
    }

    /// The word of its page that the value of `slot` starts in.
    #[inline(always)]
    pub fn cell(&self, slot: usize) -> usize {
        self.offset + slot % PAGE * self.bits as usize / 32
    }

    /// Stores the value of `slot` in its `page`, and marks it if that has changed it.
    #[inline(always)]
    pub fn store(&self, page: &mut [u32], slot: usize, value: [u32; 3]) {
        let changed = if self.bits <= 64 {
            // All but a `vec3` lie within 64 bits, so a batch of mixed keys has no branch to miss.
            let shift = slot * self.bits as usize % 64;
            let cell = &mut page.as_chunks_mut().0[self.cell(slot) / 2];
            let difference = (join(*cell) >> shift ^ join([value[0], value[1]])) & self.mask;
            *cell = split(join(*cell) ^ difference << shift);
            difference != 0
        } else {
            let cell = &mut page[self.cell(slot)..][..3];
            let difference = (cell[0] ^ value[0]) | (cell[1] ^ value[1]) | (cell[2] ^ value[2]);
            (cell[0], cell[1], cell[2]) = value.into();
            difference != 0
        };
        self.marker.mark_if(page, slot % PAGE, (u32::from(changed) & self.is_read).into());
    }

    /// As [`store`](Self::store), for a lone write of type `ty`. Nothing has asked for the old value
    /// ahead, and waiting for it would take longer than a test in vain, so it may mark regardless.
    #[inline(always)]
    pub fn overwrite(&self, page: &mut [u32], slot: usize, ty: Option<Type>, value: [u32; 3]) {
        let Some(ty) = ty.filter(|&ty| ty != Type::Bool && !self.is_exact) else {
            return self.store(page, slot, value);
        };
        let (words, place) = (ty.words() as usize, slot % PAGE);
        page[self.offset + words * place..][..words].copy_from_slice(&value[..words]);
        self.marker.mark_if(page, place, self.is_read.into());
    }

    fn of(world: &World, key: KeyId, stamp: Stamp) -> Self {
        let (layout, column) = (&world.plan.layout, &world.plan.columns[key.into()]);
        let (most, spelling) = match column.ty {
            Type::Bool => (1, 0),
            Type::Enum(id) => (world.variants(id) - 1, world.program.0.enums[id] as u32),
            _ => (u32::MAX, 0),
        };
        let (bits, trigger) = (column.bits() as u32, column.readers.trigger);
        Self {
            stamp: if column.exists && column.ty != Type::String { stamp.0 } else { !stamp.0 },

            // A key that nothing reads adds no bits to a plane that every page has.
            marker: layout.planes.marker(trigger.unwrap_or(PlaneId::LAGGING)),
            is_read: trigger.is_some().into(),
            is_exact: column.readers.wants_every_change(),
            mask: u64::MAX.unbounded_shr(64u32.saturating_sub(bits)),
            page_words: layout.page_words,
            offset: column.offset,
            bits,
            most,
            spelling,
        }
    }
}
