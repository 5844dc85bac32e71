//! A write, and how it finds its place without a branch on its key or its type.

use alloc::boxed::Box;

use crate::arena::{Marker, PAGE, PlaneId};
use crate::format::KeyId;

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
    /// The key's stamp. No write has it if the key's values have to be looked up, as strings do, or
    /// compared with the old ones because a change is news in itself.
    stamp: u64,
    marker: Marker,
    /// The words in a page, and where in it the column starts.
    page_words: usize,
    offset: usize,
    /// The bits that a value takes.
    bits: u32,
    /// 1 if anything reads the key between ticks, and otherwise 0.
    is_read: u32,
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

    /// Stores the value of `slot`, and marks it. `ty` is the key's type, if that is a constant.
    ///
    /// Only a `bool` is compared with the old value. For any other, waiting for that to come from
    /// memory would take longer than a test in vain.
    #[inline(always)]
    pub fn store(&self, cells: &mut [u32], slot: usize, ty: Option<Type>, value: [u32; 3]) {
        let (page, place) = (&mut cells[slot / PAGE * self.page_words..], slot % PAGE);
        let bits = ty.map_or(self.bits, |ty| if ty == Type::Bool { 1 } else { 32 * ty.words() });
        let mut is_marked = self.is_read;
        match bits {
            1 => {
                let cell = &mut page[self.offset + place / 32];
                let flip = (*cell >> (place % 32) ^ value[0]) & 1;
                *cell ^= flip << (place % 32);
                is_marked &= flip;
            }
            32 => page[self.offset + place] = value[0],
            64 => page[self.offset + 2 * place..][..2].copy_from_slice(&value[..2]),
            _ => page[self.offset + 3 * place..][..3].copy_from_slice(&value),
        }
        self.marker.mark_if(page, place, is_marked.into());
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
            stamp: if column.exists
                && column.ty != Type::String
                && !column.readers.wants_every_change()
            {
                stamp.0
            } else {
                !stamp.0
            },

            // A key that nothing reads adds no bits to a plane that every page has.
            marker: layout.planes.marker(trigger.unwrap_or(PlaneId::LAGGING)),
            is_read: trigger.is_some().into(),
            page_words: layout.page_words,
            offset: column.offset,
            bits,
            most,
            spelling,
        }
    }
}
