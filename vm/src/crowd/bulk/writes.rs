//! Scattered writes.
//!
//! They go in two passes. The first stores each value and compares it with the old, touching only
//! compact arrays; the second visits the rows of the agents for whom that matters. Neither takes a
//! branch that depends on a key or a value, so the processor overlaps many cache misses.

use alloc::vec::Vec;

use super::keep_first;
use crate::arena::{Flags, Offset, PAGE, Row};
use crate::format::KeyId;
use crate::plan::{ColumnId, Interval};
use crate::program::Stamp;
use crate::values::Raw;
use crate::world::World;
use crate::{AgentId, Crowd, Data, Error, Key, Type, Value, simd};

/// How many writes that matter are gathered for one second pass.
const GATHERED: usize = 512;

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
    /// If the key has just one reader, a comparison with a constant: the values that it holds for.
    interval: Interval,
    /// Where that predicate's bit is, which it is, and the flag that says it was raised.
    bits: Offset,
    bit: u32,
    raised: u32,
    /// All ones if the key has other readers, so that any change matters.
    general: u32,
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
        let (width, mask, most) = match column.ty {
            Type::Bool => (0, 1, 1),
            Type::Int | Type::Float => (5, u32::MAX, u32::MAX),
            Type::Enum(id) => (5, u32::MAX, world.variants(id) - 1),
            _ => return None,
        };
        let offset = u32::try_from(column.offset).ok().filter(|_| column.exists)?;
        let interval = Interval { reach: u32::MAX, ..Interval::default() };
        let unread =
            Self { stamp: stamp.0, offset, width, mask, most, interval, ..Self::default() };
        Some(match (&column.readers.intervals[..], column.readers.wants_every_change()) {
            ([], false) => unread,
            (&[(interval, signal)], false) => Self {
                interval,
                bits: Row::signal_word(signal.word()),
                bit: signal.mask(),
                raised: Flags::raised(signal.word() >> world.plan.layout.summary_shift).0,
                ..unread
            },
            _ => Self { general: u32::MAX, ..unread },
        })
    }
}

/// A stored write that its key's readers have yet to hear of.
#[derive(Clone, Copy, Default)]
struct Stored {
    slot: u32,
    key: u32,
}

/// Why a first pass stopped.
enum Stop {
    Done,
    Full,
    /// This write, at this position, has no route or is wrong.
    Other(usize, Write),
}

impl Crowd {
    /// Makes many writes, in order, much faster than [`set`](Self::set) would.
    ///
    /// A write that is refused does not stop the others; the error names the first.
    #[inline]
    pub fn set_many(&mut self, writes: impl IntoIterator<Item = Write>) -> Result<(), Error> {
        let mut writes = writes.into_iter().enumerate();
        if writes.size_hint().1 == Some(0) {
            return Ok(());
        }
        let (mut result, mut stored) = (Ok(()), [Stored::default(); GATHERED]);
        loop {
            let (count, stop) = simd::widest(
                #[inline(always)]
                || self.store(&mut writes, &mut stored),
            );
            self.announce(&stored[..count]);
            match stop {
                Stop::Done => return result,
                Stop::Full => {}
                Stop::Other(index, write) => {
                    keep_first(&mut result, index, self.set_general(write))
                }
            }
        }
    }

    /// The first pass. Returns how many of `stored` it filled.
    #[inline(always)]
    fn store(
        &mut self,
        writes: &mut impl Iterator<Item = (usize, Write)>,
        stored: &mut [Stored; GATHERED],
    ) -> (usize, Stop) {
        let (cells, page_words) = (&mut self.cells[..], self.world.plan.layout.page_words);
        let (routes, generations) = (&self.routes[..], &self.generations[..]);
        let mut count = 0;
        while count < GATHERED {
            let Some((index, write)) = writes.next() else { return (count, Stop::Done) };
            let (slot, key, new) = (write.agent.slot(), write.stamp.index(), write.value[0]);
            let route =
                routes.get(key).filter(|route| route.stamp == write.stamp.0 && new <= route.most);
            let Some(route) =
                route.filter(|_| generations.get(slot) == Some(&write.agent.generation()))
            else {
                return (count, Stop::Other(index, write));
            };
            let bit = ((slot % PAGE) as u32) << route.width;
            let cell =
                &mut cells[slot / PAGE * page_words + route.offset as usize + bit as usize / 32];
            let old = *cell >> (bit % 32) & route.mask;
            *cell ^= (old ^ new) << (bit % 32);

            let crosses = route.interval.contains(old) != route.interval.contains(new);
            stored[count] = Stored { slot: slot as u32, key: key as u32 };
            count += usize::from(crosses | ((old ^ new) & route.general != 0));
        }
        (count, Stop::Full)
    }

    /// The second pass.
    fn announce(&mut self, stored: &[Stored]) {
        let (stride, routes) = (self.world.plan.layout.stride, &self.routes[..]);
        let (rows, dirty) = (&mut self.rows[..], &mut self.dirty.pages[..]);
        let fetch = |rows: &[u32], Stored { slot, key }| {
            simd::prefetch(rows, slot as usize * stride);
            simd::prefetch(rows, slot as usize * stride + routes[key as usize].bits.index());
        };
        stored.iter().take(super::LOOK_AHEAD).for_each(|&write| fetch(rows, write));
        let mut general = 0;
        for (index, &Stored { slot, key }) in stored.iter().enumerate() {
            stored.get(index + super::LOOK_AHEAD).into_iter().for_each(|&write| fetch(rows, write));
            let (slot, route) = (slot as usize, &routes[key as usize]);
            let row = Row::of_mut(rows, stride, slot);
            row[route.bits] ^= route.bit;
            row[route.bits.plus(1)] |= route.bit;
            row[Row::FLAGS] |= route.raised;
            dirty[slot / PAGE].mark_if(route.general == 0, slot);
            general |= route.general;
        }
        self.dirty.any |= !stored.is_empty();

        for &Stored { slot, key } in stored.iter().take_while(|_| general != 0) {
            if self.routes[key as usize].general != 0 {
                let key = ColumnId(key);
                self.change(slot as usize, |agent| {
                    agent.tell(&agent.plan().columns[key].readers, agent.read(key))
                });
            }
        }
    }

    #[inline(never)]
    fn set_general(&mut self, write: Write) -> Result<(), Error> {
        let key = Key::<Value>::new(write.stamp.with_class(write.key_class));
        let ty = Type::of_class(write.stamp.class());
        let raw = Raw::load(&write.value[..ty.words() as usize]);
        self.set(write.agent, key, raw.to_value(ty))
    }
}
