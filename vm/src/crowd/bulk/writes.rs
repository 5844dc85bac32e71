//! Scattered writes.
//!
//! They go a chunk at a time, in three passes: find each value's cell, store the values, and visit
//! the rows of the agents for whom a new value matters. Each pass asks for the memory that the next
//! will need, and none takes a branch that depends on a key or a value.

use super::keep_first;
use super::route::{Route, Write};
use crate::agent::Agents;
use crate::arena::{Dirty, DirtyPage, Flags, PAGE, Row};
use crate::plan::ColumnId;
use crate::{AgentId, Crowd, Error, simd};

/// The writes in a chunk: enough that the first's memory has come by the time that it is needed.
const CHUNK: usize = 256;

/// So few writes are made sooner than a chunk is set up.
const FEW: usize = 8;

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
        if writes.size_hint().1.is_some_and(|most| most <= FEW) {
            writes
                .enumerate()
                .for_each(|(index, write)| keep_first(&mut result, index, self.set_general(write)));
            return result;
        }
        let mut other = match self.is_dense(writes.size_hint().0) {
            true => self.set_swept(&mut writes, &mut done),
            false => self.set_routed(&mut writes, &mut done, &mut result),
        };
        while let Some(write) = other {
            keep_first(&mut result, done, self.set_general(write));
            done += 1;
            other = self.set_routed(&mut writes, &mut done, &mut result);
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
        // Setting a chunk up is not worth it for a write that cannot go in it.
        let first = writes.next()?;
        let Some(route) = first.route(routes) else { return Some(first) };
        let mut first = Some(first);
        let unset = Routed { route, cell: 0, slot: 0, generation: 0, value: 0, shift: 0 };
        let (mut chunk, mut news) = ([unset; CHUNK], [0; CHUNK]);
        loop {
            let page_words = world.plan.layout.page_words;
            let (count, other) = simd::widest(
                #[inline(always)]
                || {
                    locate(
                        first.take(),
                        writes,
                        routes,
                        generations,
                        agents.cells,
                        page_words,
                        &mut chunk,
                    )
                },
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
        let (key, value) = write.unpack();
        self.set(write.agent, key, value)
    }
}

/// The first pass. Fills `chunk`, or stops short at the end or at a write without a route.
#[inline(always)]
fn locate<'a>(
    first: Option<Write>,
    writes: &mut impl Iterator<Item = Write>,
    routes: &'a [Route],
    generations: &[u32],
    cells: &[u32],
    page_words: usize,
    chunk: &mut [Routed<'a>; CHUNK],
) -> (usize, Option<Write>) {
    let locate = |write: Write| {
        let (slot, route) = (write.agent.slot(), write.route(routes)?);
        let (cell, shift) = route.place(slot, page_words);
        simd::prefetch(generations, slot);
        simd::prefetch(cells, cell);
        let (generation, value) = (write.agent.generation(), write.value[0]);
        Some(Routed { route, cell, slot: slot as u32, generation, value, shift })
    };
    let mut count = 0;
    if let Some(first) = first.and_then(locate) {
        (chunk[0], count) = (first, 1);
    }
    while count < CHUNK {
        let Some(write) = writes.next() else { break };
        let Some(routed) = locate(write) else { return (count, Some(write)) };
        chunk[count] = routed;
        count += 1;
    }
    (count, None)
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
        let old = route.replace(cell, write.shift, new);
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
        let (mut agent, key) = (agents.at(write.slot as usize), ColumnId::from(write.route.key()));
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
