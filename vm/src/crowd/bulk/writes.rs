//! Scattered writes.
//!
//! They go a chunk at a time, in three passes: find each value's cell, store the values, and visit
//! the rows of the agents for whom a new value matters. Each pass asks for the memory that the next
//! will need, and none takes a branch that depends on a key or a value.

use alloc::vec::Vec;

use super::keep_first;
use crate::agent::Agents;
use crate::arena::{Dirty, DirtyPage, Flags, Offset, PAGE, Row};
use crate::format::{Id, KeyId};
use crate::plan::{ColumnId, Interval};
use crate::program::Stamp;
use crate::values::Raw;
use crate::world::World;
use crate::{AgentId, Crowd, Data, Error, Key, Type, Value, simd};

/// The writes in a chunk: enough that the first's memory has come by the time that it is needed.
const CHUNK: usize = 256;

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
#[derive(Clone, Copy)]
struct Routed<'a> {
    route: &'a Route,
    cell: usize,
    slot: u32,
    generation: u32,
    value: u32,
    /// The value's lowest bit in its cell, modulo 32.
    shift: u32,
}

/// The positions in a chunk of the writes that matter to their key's readers.
type News = [u8; CHUNK];

impl Crowd {
    /// Makes many writes, in order, much faster than [`set`](Self::set) would.
    ///
    /// A write that is refused does not stop the others; the error names the first.
    #[inline]
    pub fn set_many(&mut self, writes: impl IntoIterator<Item = Write>) -> Result<(), Error> {
        let (mut writes, mut result, mut done) = (writes.into_iter(), Ok(()), 0);
        if writes.size_hint().1 == Some(0) {
            return result;
        }
        while let Some(write) = self.set_routed(&mut writes, &mut done, &mut result) {
            keep_first(&mut result, done, self.set_general(write));
            done += 1;
        }
        result
    }

    /// Makes writes until one has no route, and returns that one.
    #[inline]
    fn set_routed(
        &mut self,
        writes: &mut impl Iterator<Item = Write>,
        done: &mut usize,
        result: &mut Result<(), Error>,
    ) -> Option<Write> {
        let Self { world, rows, cells, generations, dirty, routes, .. } = self;
        let mut agents = Agents { world, rows, cells, first: 0 };
        let Some(first) = routes.first() else { return writes.next() };
        let unset = Routed { route: first, cell: 0, slot: 0, generation: 0, value: 0, shift: 0 };
        let (mut chunk, mut news) = ([unset; CHUNK], [0; CHUNK]);
        loop {
            let page_words = world.plan.layout.page_words;
            let (count, other) = simd::widest(
                #[inline(always)]
                || route(writes, routes, generations, agents.cells, page_words, &mut chunk),
            );
            let mut rest = &chunk[..count];
            while !rest.is_empty() {
                let (stored, matter) = simd::widest(
                    #[inline(always)]
                    || store(rest, generations, agents.cells, &mut news),
                );
                announce(&mut agents, dirty, rest, &news[..matter]);
                if let Some(&Routed { slot, generation, .. }) = rest.get(stored) {
                    let stale = Error::StaleAgent(AgentId::new(slot as usize, generation));
                    keep_first(result, *done + count - rest.len() + stored, Err(stale));
                }
                rest = rest.get(stored + 1..).unwrap_or_default();
            }
            *done += count;
            if count < CHUNK {
                return other;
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

/// The first pass. Fills `chunk`, or stops short at the end or at a write without a route.
#[inline(always)]
fn route<'a>(
    writes: &mut impl Iterator<Item = Write>,
    routes: &'a [Route],
    generations: &[u32],
    cells: &[u32],
    page_words: usize,
    chunk: &mut [Routed<'a>; CHUNK],
) -> (usize, Option<Write>) {
    for (count, routed) in chunk.iter_mut().enumerate() {
        let Some(write) = writes.next() else { return (count, None) };
        let (slot, value) = (write.agent.slot(), write.value[0]);
        let fits = |route: &&Route| route.stamp == write.stamp.0 && value <= route.most;
        let Some(route) = routes.get(write.stamp.index()).filter(fits) else {
            return (count, Some(write));
        };
        let shift = ((slot % PAGE) as u32) << route.width;
        let in_page = route.offset as usize + shift as usize / 32;
        let cell = (slot / PAGE).wrapping_mul(page_words).wrapping_add(in_page);
        simd::prefetch(generations, slot);
        simd::prefetch(cells, cell);
        *routed = Routed {
            route,
            cell,
            slot: slot as u32,
            generation: write.agent.generation(),
            value,
            shift,
        };
    }
    (CHUNK, None)
}

/// The second pass, as far as the first write to a stale agent. Returns how many writes it made,
/// and how many of them matter.
#[inline(always)]
fn store(
    chunk: &[Routed<'_>],
    generations: &[u32],
    cells: &mut [u32],
    news: &mut News,
) -> (usize, usize) {
    let mut matter = 0;
    for (index, write) in chunk.iter().enumerate() {
        let is_alive = generations.get(write.slot as usize) == Some(&write.generation);
        let Some(cell) = cells.get_mut(write.cell).filter(|_| is_alive) else {
            return (index, matter);
        };
        let (route, new) = (write.route, write.value);
        let old = cell.wrapping_shr(write.shift) & route.mask;
        *cell ^= (old ^ new).wrapping_shl(write.shift);
        news[matter % CHUNK] = index as u8;
        let crosses = route.interval.contains(old) != route.interval.contains(new);
        matter += usize::from(crosses | ((old ^ new) & route.general != 0));
    }
    (chunk.len(), matter)
}

/// The third pass.
fn announce(agents: &mut Agents<'_>, dirty: &mut Dirty, chunk: &[Routed<'_>], news: &[u8]) {
    let (world, pages) = (agents.world, &mut dirty.pages[..]);
    let (rows, stride) = (&mut *agents.rows, world.plan.layout.stride);
    let news = news.iter().filter_map(|&index| chunk.get(usize::from(index)));
    let general = simd::widest(
        #[inline(always)]
        || match world.table() {
            Some(table) => {
                flip_all::<true>(news.clone(), rows, stride, pages, |row| !table.confirms(row))
            }
            None => flip_all::<false>(news.clone(), rows, stride, pages, |_| true),
        },
    );
    dirty.any |= news.clone().next().is_some();
    for write in news.take_while(|_| general).filter(|write| write.route.general != 0) {
        let (mut agent, key) =
            (agents.at(write.slot as usize), ColumnId::at(Stamp(write.route.stamp).index()));
        agent.tell(&world.plan.columns[key].readers, agent.read(key));
        dirty.mark_if(agent.row.is_awake(), agent.slot());
    }
}

/// Flips the predicate of each write's route, and says whether any route has other readers.
/// With `ONE_WORD`, every predicate is in the first word of signals.
#[inline(always)]
fn flip_all<'a, const ONE_WORD: bool>(
    news: impl Iterator<Item = &'a Routed<'a>> + Clone,
    rows: &mut [u32],
    stride: usize,
    dirty: &mut [DirtyPage],
    wakes: impl Fn(&Row) -> bool,
) -> bool {
    let bits = |route: &Route| if ONE_WORD { Row::signal_word(0) } else { route.bits };
    for write in news.clone() {
        simd::prefetch(rows, write.slot as usize * stride);
        if !ONE_WORD {
            simd::prefetch(rows, write.slot as usize * stride + write.route.bits.index());
        }
    }
    let mut general = 0;
    for &Routed { route, slot, .. } in news {
        let row = Row::of_mut(rows, stride, slot as usize);
        row.flip(bits(route), route.bit, Flags(route.raised));
        dirty[slot as usize / PAGE].mark_if(wakes(row), slot as usize);
        general |= route.general;
    }
    general != 0
}
