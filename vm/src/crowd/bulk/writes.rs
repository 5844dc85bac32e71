//! Scattered writes.
//!
//! They go a chunk at a time, in three passes: find each value's cell, store the values, and visit
//! the rows of the agents for whom a new value matters. Each pass asks for the memory that the next
//! will need, and none takes a branch that depends on a key or a value.

use alloc::vec::Vec;

use super::keep_first;
use crate::arena::{Flags, Offset, PAGE, Row};
use crate::format::KeyId;
use crate::plan::{ColumnId, Interval};
use crate::program::Stamp;
use crate::values::Raw;
use crate::world::World;
use crate::{AgentId, Crowd, Data, Error, Key, Type, Value, simd};

/// The writes in a chunk: enough that the first's memory has come by the time that it is needed.
const CHUNK: usize = 128;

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

/// A write that has a route.
#[derive(Clone, Copy, Default)]
struct Routed {
    cell: usize,
    slot: u32,
    generation: u32,
    value: u32,
    key: u16,
    /// The value's lowest bit in its cell, modulo 32.
    shift: u16,
}

impl Crowd {
    /// Makes many writes, in order, much faster than [`set`](Self::set) would.
    ///
    /// A write that is refused does not stop the others; the error names the first.
    #[inline]
    pub fn set_many(&mut self, writes: impl IntoIterator<Item = Write>) -> Result<(), Error> {
        let writes = writes.into_iter();
        if writes.size_hint().1 == Some(0) {
            return Ok(());
        }
        simd::widest(
            #[inline(always)]
            move || self.set_all(writes),
        )
    }

    #[inline(always)]
    fn set_all(&mut self, mut writes: impl Iterator<Item = Write>) -> Result<(), Error> {
        let (mut result, mut done, mut chunk) = (Ok(()), 0, [Routed::default(); CHUNK]);
        loop {
            let (count, other) = self.route(&mut writes, &mut chunk);
            if let Some((index, agent)) = self.store(&mut chunk, count) {
                keep_first(&mut result, done + index, Err(Error::StaleAgent(agent)));
            }
            done += count;
            if let Some(write) = other {
                keep_first(&mut result, done, self.set_general(write));
                done += 1;
            } else if count < CHUNK {
                return result;
            }
        }
    }

    /// The first pass. Fills `chunk`, or stops short at the end or at a write without a route.
    #[inline(always)]
    fn route(
        &self,
        writes: &mut impl Iterator<Item = Write>,
        chunk: &mut [Routed; CHUNK],
    ) -> (usize, Option<Write>) {
        let (cells, page_words) = (&self.cells[..], self.world.plan.layout.page_words);
        let (routes, generations) = (&self.routes[..], &self.generations[..]);
        for (count, routed) in chunk.iter_mut().enumerate() {
            let Some(write) = writes.next() else { return (count, None) };
            let (slot, key, value) = (write.agent.slot(), write.stamp.index(), write.value[0]);
            let route =
                routes.get(key).filter(|route| route.stamp == write.stamp.0 && value <= route.most);
            let Some(route) = route else { return (count, Some(write)) };
            let bit = (slot % PAGE) << route.width;
            let cell = (slot / PAGE)
                .wrapping_mul(page_words)
                .wrapping_add(route.offset as usize + bit / 32);
            simd::prefetch(generations, slot);
            simd::prefetch(cells, cell);
            let generation = write.agent.generation();
            *routed = Routed {
                cell,
                slot: slot as u32,
                generation,
                value,
                key: key as u16,
                shift: bit as u16,
            };
        }
        (CHUNK, None)
    }

    /// The second pass, and then the third. Returns the first write to a stale agent.
    fn store(&mut self, chunk: &mut [Routed; CHUNK], count: usize) -> Option<(usize, AgentId)> {
        simd::widest(
            #[inline(always)]
            || {
                let (cells, routes, generations) =
                    (&mut self.cells[..], &self.routes[..], &self.generations[..]);
                let (mut news, mut matter, mut stale) = ([(0, 0); CHUNK], 0, None);
                for (index, &Routed { cell, slot, generation, value, key, shift }) in
                    chunk[..count].iter().enumerate()
                {
                    if generations.get(slot as usize) != Some(&generation) {
                        stale = stale.or(Some((index, AgentId::new(slot as usize, generation))));
                        continue;
                    }
                    let (route, cell) = (&routes[usize::from(key)], &mut cells[cell]);
                    let old = *cell >> (shift % 32) & route.mask;
                    *cell ^= (old ^ value) << (shift % 32);
                    let crosses = route.interval.contains(old) != route.interval.contains(value);
                    news[matter % CHUNK] = (slot, key);
                    matter += usize::from(crosses | ((old ^ value) & route.general != 0));
                }
                self.announce(&news[..matter]);
                stale
            },
        )
    }

    /// The third pass: tells the readers of each slot's key that it has changed.
    #[inline(always)]
    fn announce(&mut self, news: &[(u32, u16)]) {
        let (stride, routes) = (self.world.plan.layout.stride, &self.routes[..]);
        let (rows, dirty) = (&mut self.rows[..], &mut self.dirty.pages[..]);
        let table = self.world.table();
        for &(slot, key) in news {
            simd::prefetch(rows, slot as usize * stride);
            if table.is_none() {
                simd::prefetch(
                    rows,
                    slot as usize * stride + routes[usize::from(key)].bits.index(),
                );
            }
        }
        let mut general = 0;
        for &(slot, key) in news {
            let (slot, route) = (slot as usize, &routes[usize::from(key)]);
            let row = Row::of_mut(rows, stride, slot);
            row.flip(route.bits, route.bit, Flags(route.raised));
            dirty[slot / PAGE].mark_if(table.is_none_or(|table| !table.confirms(row)), slot);
            general |= route.general;
        }
        self.dirty.any |= !news.is_empty();
        if general != 0 {
            self.announce_in_general(news);
        }
    }

    fn announce_in_general(&mut self, news: &[(u32, u16)]) {
        for &(slot, key) in news {
            if self.routes[usize::from(key)].general != 0 {
                let key = ColumnId(key.into());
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
