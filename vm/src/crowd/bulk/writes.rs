//! Scattered writes.
//!
//! They go a chunk at a time, in three passes: find each value's cell, store the values, and visit
//! the rows of the agents whose predicate has flipped. Only the last leaves the compact arrays.
//! Each asks for the memory that the next will need, and none branches on a key or a value.

use core::hint::select_unpredictable;

use super::keep_first;
use super::route::{Route, Write};
use crate::arena::{Census, DirtyPage, Flags, PAGE, Row};
use crate::values::Raw;
use crate::{AgentId, Crowd, Error, simd};

/// The writes in a chunk: enough that the first's memory has come by the time that it is needed.
const CHUNK: usize = 128;

/// So few writes are made sooner than a chunk is set up.
const FEW: usize = 8;

/// A write that has a route.
#[derive(Clone, Copy)]
struct Routed<'a> {
    route: &'a Route,
    cell: usize,
    agent: AgentId,
    value: u32,
    /// The value's lowest bit in its cell, modulo 32.
    shift: u32,
}

/// A write that has flipped its route's predicate in this slot.
type Flip<'a> = (&'a Route, usize);

impl Crowd {
    /// Makes many writes, in order, much faster than [`set`](Self::set) would.
    ///
    /// A write that is refused does not stop the others; the error names the first.
    #[inline]
    pub fn set_many(&mut self, writes: impl IntoIterator<Item = Write>) -> Result<(), Error> {
        let (mut writes, mut result, mut done) = (writes.into_iter(), Ok(()), 0);
        let (least, most) = writes.size_hint();
        if most.is_some_and(|most| most <= FEW) || self.recorder.is_some() {
            writes
                .enumerate()
                .for_each(|(index, write)| keep_first(&mut result, index, self.set_one(write)));
            return result;
        }
        if self.is_dense(least) {
            let Some(write) = self.set_swept(&mut writes, &mut done) else { return result };
            keep_first(&mut result, done, self.set_one(write));
            done += 1;
        }

        let (routes, no_route) = (self.routes.clone(), Route::default());
        let agent = AgentId::new(0, 1);
        let mut chunk = [Routed { route: &no_route, cell: 0, agent, value: 0, shift: 0 }; CHUNK];
        let mut flips = [(&no_route, 0); CHUNK];
        loop {
            let page_words = self.world.plan.layout.page_words;
            let (count, other) = simd::widest(
                #[inline(always)]
                || {
                    locate(
                        &mut writes,
                        &routes,
                        self.generations.census(),
                        &self.cells,
                        page_words,
                        &mut chunk,
                    )
                },
            );
            self.set_chunk(&chunk[..count], &mut flips, done, &mut result);
            done += count;
            match other {
                Some(write) => keep_first(&mut result, done, self.set_one(write)),
                None if count == CHUNK => continue,
                None => break,
            }
            done += 1;
        }
        result
    }

    /// Makes the writes of a chunk that comes after `done` others.
    fn set_chunk<'a>(
        &mut self,
        chunk: &[Routed<'a>],
        flips: &mut [Flip<'a>; CHUNK],
        done: usize,
        result: &mut Result<(), Error>,
    ) {
        let mut next = 0;
        while next < chunk.len() {
            let (rows, stride) = (&mut self.rows[..], self.world.plan.layout.stride);
            let (count, flipped) = simd::widest(
                #[inline(always)]
                || {
                    store(
                        &chunk[next..],
                        self.generations.census(),
                        &mut self.cells,
                        (rows, stride),
                        flips,
                    )
                },
            );
            let (flips, dirty) = (&flips[..flipped], &mut self.dirty.pages[..]);
            simd::widest(
                #[inline(always)]
                || match self.world.action_table() {
                    Some(table) => {
                        flip::<true>(flips, rows, stride, dirty, |row| !table.confirms(row))
                    }
                    None => flip::<false>(flips, rows, stride, dirty, |_| true),
                },
            );
            self.dirty.any |= flipped > 0;
            next += count;
            if let Some(&Routed { route, agent, value, .. }) = chunk.get(next) {
                let (column, value) = (route.key().into(), Raw::from_word(value));
                let made = self
                    .find(agent)
                    .map(|slot| _ = self.change(slot, |agent| agent.write(column, value)));
                keep_first(result, done + next, made);
                next += 1;
            }
        }
    }

    #[inline(never)]
    fn set_one(&mut self, write: Write) -> Result<(), Error> {
        let (key, value) = write.unpack(&self.world)?;
        self.set(write.agent, key, value)
    }
}

/// The first pass. Fills `chunk`, or stops short at the end or at a write without a route.
#[inline(always)]
fn locate<'a>(
    writes: &mut impl Iterator<Item = Write>,
    routes: &'a [Route],
    census: Census<'_>,
    cells: &[u32],
    page_words: usize,
    chunk: &mut [Routed<'a>; CHUNK],
) -> (usize, Option<Write>) {
    for (count, routed) in chunk.iter_mut().enumerate() {
        let Some(write) = writes.next() else { return (count, None) };
        let Some(route) = write.route(routes) else { return (count, Some(write)) };
        let (cell, shift) = route.place(write.agent.slot(), page_words);
        census.prefetch(write.agent);
        simd::prefetch(cells, cell);
        *routed = Routed { route, cell, agent: write.agent, value: write.value[0], shift };
    }
    (CHUNK, None)
}

/// The second pass, as far as the first write to a stale agent or to a key with other readers.
/// Returns how many writes it made, and how many `flips` they caused.
#[inline(always)]
fn store<'a>(
    chunk: &[Routed<'a>],
    census: Census<'_>,
    cells: &mut [u32],
    (rows, stride): (&[u32], usize),
    flips: &mut [Flip<'a>; CHUNK],
) -> (usize, usize) {
    let (mut rest, mut flipped) = (chunk, 0);
    while let [Routed { route, cell, agent, value, shift }, later @ ..] = rest {
        let is_simple = census.has(*agent) && !route.has_other_readers;
        let Some(cell) = cells.get_mut(*cell).filter(|_| is_simple) else { break };
        let old = route.replace(cell, *shift, *value);
        let flips_now = route.interval.contains(old) != route.interval.contains(*value);
        simd::prefetch(rows, select_unpredictable(flips_now, agent.slot() * stride, 0));
        flips[flipped % CHUNK] = (route, agent.slot());
        (rest, flipped) = (later, flipped + usize::from(flips_now));
    }
    (chunk.len() - rest.len(), flipped)
}

/// The third pass. With `ONE_WORD`, every predicate is in the first word of signals.
#[inline(always)]
fn flip<const ONE_WORD: bool>(
    flips: &[Flip<'_>],
    rows: &mut [u32],
    stride: usize,
    dirty: &mut [DirtyPage],
    wakes: impl Fn(&Row) -> bool,
) {
    for &(route, slot) in flips.iter().filter(|_| !ONE_WORD) {
        simd::prefetch(rows, slot * stride + route.bits.index());
    }
    for &(route, slot) in flips {
        let row = Row::of_mut(rows, stride, slot);
        row.flip(
            if ONE_WORD { Row::signal_word(0) } else { route.bits },
            route.bit,
            Flags(route.raised),
        );
        dirty[slot / PAGE].mark_if(wakes(row), slot);
    }
}
