//! Scattered input in batches.

use alloc::vec::Vec;

use super::Crowd;
use crate::arena::{Flags, Offset, PAGE, Row};
use crate::format::KeyId;
use crate::plan::Interval;
use crate::program::Stamp;
use crate::values::Raw;
use crate::world::World;
use crate::{AgentId, Data, Error, Event, Key, Outcome, Ticket, Type, Value, simd};

/// One write of a batch for [`Crowd::set_many`]. Writes to keys of any types can be mixed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Write {
    agent: AgentId,
    /// The key's stamp, but with the class of the value: the same, unless the type is wrong.
    stamp: Stamp,
    value: [u32; 3],
    key_class: u8,
}

impl Write {
    /// A write of `value` to an agent's `key`.
    #[inline(always)]
    pub fn new<T: Data>(agent: AgentId, key: Key<T>, value: T) -> Self {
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
}

/// All that a write to one key involves, if that is little: a value of at most one word, and at
/// most one predicate, which compares it with a constant. Such a write takes no branch that
/// depends on the key or the value, so the processor can overlap the cache misses of many.
#[derive(Clone, Copy, Default)]
pub struct Route {
    /// The key's stamp; no write has this stamp if the key needs more.
    stamp: u64,
    /// Where the column starts in a page.
    offset: u32,
    /// A value takes 2 to this power bits.
    width: u32,
    /// A value's bits, at the bottom of a word.
    mask: u32,
    /// The largest valid value.
    most: u32,
    interval: Interval,
    /// Where the predicate's bit is, and which it is; none if there is no predicate.
    bits: Offset,
    bit: u32,
    raised: u32,
}

impl Route {
    pub fn all(world: &World) -> Vec<Self> {
        let route = |(key, stamp): (KeyId, &Stamp)| {
            Self::of(world, key, *stamp).unwrap_or(Self { stamp: !stamp.0, ..Self::default() })
        };
        world.program.0.keys.stamps.rows().map(route).collect()
    }

    fn of(world: &World, key: KeyId, stamp: Stamp) -> Option<Self> {
        let column = &world.plan.columns[key.into()];
        let readers = &column.readers;
        let (width, mask, most) = match column.ty {
            Type::Bool => (0, 1, 1),
            Type::Int | Type::Float => (5, u32::MAX, u32::MAX),
            Type::Enum(id) => (5, u32::MAX, world.variants(id) - 1),
            _ => return None,
        };
        let simple = !readers.wants_every_change();
        let offset = u32::try_from(column.offset).ok().filter(|_| column.exists && simple)?;
        let bits = Row::signal_word(0);
        let unwatched = Self { stamp: stamp.0, offset, width, mask, most, bits, ..Self::default() };
        match readers.intervals[..] {
            [] => Some(unwatched),
            [(interval, signal)] => Some(Self {
                interval,
                bits: Row::signal_word(signal.word()),
                bit: signal.mask(),
                raised: Flags::raised(signal.word() >> world.plan.layout.summary_shift).0,
                ..unwatched
            }),
            _ => None,
        }
    }
}

impl Crowd {
    /// Makes many writes, in order, much faster than [`set`](Self::set) would.
    ///
    /// A write that is refused does not stop the others; the error names the first.
    #[inline]
    pub fn set_many(&mut self, writes: impl IntoIterator<Item = Write>) -> Result<(), Error> {
        let mut writes = writes.into_iter().enumerate();
        let mut result = Ok(());
        simd::widest(
            #[inline(always)]
            || {
                while let Some((index, write)) = self.set_simple(&mut writes) {
                    keep_first(&mut result, index, self.set_general(write));
                }
            },
        );
        result
    }

    /// Sends an event to many agents, each with its own fields.
    ///
    /// A send that is refused does not stop the others; the error names the first.
    pub fn send_many<'f>(
        &mut self,
        sends: impl IntoIterator<Item = (AgentId, &'f [Value])>,
        event: Event,
    ) -> Result<(), Error> {
        let mut result = Ok(());
        for (index, (agent, fields)) in sends.into_iter().enumerate() {
            keep_first(&mut result, index, self.send(agent, event, fields));
        }
        result
    }

    /// [`finish`](Self::finish)es many actions, and returns how many had not already ended.
    #[inline]
    pub fn finish_many(&mut self, results: impl IntoIterator<Item = (Ticket, Outcome)>) -> usize {
        results.into_iter().filter(|&(ticket, outcome)| self.finish(ticket, outcome)).count()
    }

    /// Makes writes until one has no [`Route`] or is wrong, and returns that one.
    #[inline(always)]
    fn set_simple(
        &mut self,
        writes: &mut impl Iterator<Item = (usize, Write)>,
    ) -> Option<(usize, Write)> {
        let (stride, page_words) =
            (self.world.plan.layout.stride, self.world.plan.layout.page_words);
        let (rows, cells, dirty) =
            (&mut self.rows[..], &mut self.cells[..], &mut self.dirty.pages[..]);
        let (routes, slots) = (&self.routes[..], self.slots);
        let mut flips = 0;
        let other = writes.find(
            #[inline(always)]
            |(_, write)| {
                let (slot, value) = (write.agent.slot(), write.value[0]);
                let Some(route) = routes.get(write.stamp.index()) else { return true };
                if route.stamp != write.stamp.0 || value > route.most || slot >= slots {
                    return true;
                }
                let row = Row::of_mut(rows, stride, slot);
                if row[Row::GENERATION] != write.agent.generation() {
                    return true;
                }
                let bit = (slot % PAGE) << route.width;
                let cell = &mut cells[slot / PAGE * page_words + route.offset as usize + bit / 32];
                *cell = *cell & !(route.mask << (bit % 32)) | value << (bit % 32);

                let holds = u32::from(route.interval.contains(value)).wrapping_neg();
                let flip = (row[route.bits] ^ holds) & route.bit;
                row[route.bits] ^= flip;
                row[route.bits.plus(1)] |= flip;
                row[Row::FLAGS] |= route.raised & u32::from(flip != 0).wrapping_neg();
                dirty[slot / PAGE].mark_if(flip != 0, slot);
                flips |= flip;
                false
            },
        );
        self.dirty.any |= flips != 0;
        other
    }

    #[inline(never)]
    fn set_general(&mut self, write: Write) -> Result<(), Error> {
        let key = Key::<Value>::new(write.stamp.with_class(write.key_class));
        let ty = Type::of_class(write.stamp.class());
        let raw = Raw::load(&write.value[..ty.words() as usize]);
        self.set(write.agent, key, raw.to_value(ty))
    }
}

fn keep_first(result: &mut Result<(), Error>, index: usize, item: Result<(), Error>) {
    if result.is_ok() {
        *result = item.map_err(|error| error.in_batch(index));
    }
}
