//! The dense way to take writes: store them all, then test whole columns again.
//!
//! When a batch writes to much of the crowd, one pass over the rows in order costs less than a
//! visit to a random row for each flip.

use smallvec::SmallVec;

use super::route::{Route, Write};
use crate::arena::{Census, Dirty, Flags, PAGE, Row};
use crate::bits::ones;
use crate::plan::{Column, Interval};
use crate::unwind::mending;
use crate::world::World;
use crate::{Crowd, Type, simd};

/// The agents whose bits are worked out together.
const BLOCK: usize = 32;

/// How many words ahead the rows are fetched.
const AHEAD: usize = 1024;

impl Crowd {
    /// Whether a batch of so many writes is better swept.
    pub(super) fn is_dense(&self, writes: usize) -> bool {
        self.world.plan.layout.signal_words == 1 && writes >= self.slots().max(PAGE) / 2
    }

    /// Makes writes until one is not simple or is wrong, and returns that one.
    #[inline]
    pub(super) fn set_swept(
        &mut self,
        writes: &mut impl Iterator<Item = Write>,
        done: &mut usize,
    ) -> Option<Write> {
        let (count, written, other) = mending(
            self,
            #[inline(always)]
            |Self { world, cells, generations, routes, .. }| {
                let page_words = world.plan.layout.page_words;
                simd::widest(
                    #[inline(always)]
                    || store(writes, routes, generations.census(), cells, page_words),
                )
            },
            // The game's iterator has panicked, and any key may have been stored.
            |crowd| crowd.retest(crowd.routes.iter().fold(0, |all, route| all | route.bit)),
        );
        *done += count;
        self.retest(written);
        other
    }

    fn retest(&mut self, predicates: u32) {
        let Self { world, rows, cells, dirty, .. } = self;
        simd::widest(
            #[inline(always)]
            || retest(world, rows, cells, dirty, predicates),
        );
    }
}

/// Returns how many writes it made, the bits of their keys' predicates, and the write it stopped at.
#[inline(always)]
fn store(
    writes: &mut impl Iterator<Item = Write>,
    routes: &[Route],
    census: Census<'_>,
    cells: &mut [u32],
    page_words: usize,
) -> (usize, u32, Option<Write>) {
    let (mut count, mut written) = (0, 0);
    for write in writes {
        let route =
            write.route(routes).filter(|route| !route.has_other_readers && census.has(write.agent));
        let Some(route) = route else { return (count, written, Some(write)) };
        route.overwrite(cells, write.agent.slot(), page_words, write.value[0]);
        (count, written) = (count + 1, written | route.bit);
    }
    (count, written, None)
}

/// Tests the predicates in `mask` again for every agent. Each is an interval of one column.
#[inline(always)]
fn retest(world: &World, rows: &mut [u32], cells: &[u32], dirty: &mut Dirty, mask: u32) {
    let layout = &world.plan.layout;
    let mut tests = SmallVec::<[(&Column, Interval, u32); 32]>::new();
    for column in world.plan.columns.iter() {
        let intervals =
            column.readers.intervals.iter().filter(|(_, signal)| signal.mask() & mask != 0);
        tests.extend(intervals.map(|&(interval, signal)| (column, interval, signal.mask())));
    }
    let blocks = rows.chunks_mut(BLOCK * layout.stride).take_while(|_| mask != 0);
    for (rows, first) in blocks.zip((0..).step_by(BLOCK)) {
        let (page, mut bits) = (&cells[first / PAGE * layout.page_words..], [0; BLOCK]);
        for &(column, interval, bit) in &tests {
            let values: [u32; BLOCK] = match column.ty {
                Type::Bool => {
                    let word = page[column.offset + first % PAGE / BLOCK];
                    core::array::from_fn(|index| word >> index & 1)
                }
                _ => {
                    page[column.offset + first % PAGE..].first_chunk().copied().unwrap_or_default()
                }
            };
            for (bits, value) in bits.iter_mut().zip(values) {
                *bits |= if interval.contains(value) { bit } else { 0 };
            }
        }
        let woken = match world.action_table() {
            Some(table) => put_all(rows, layout.stride, bits, mask, |row| !table.confirms(row)),
            None => put_all(rows, layout.stride, bits, mask, |_| true),
        };
        dirty.mark_word(first / 64, u64::from(woken) << (first % 64));
    }
}

/// Gives each row its new bits, and returns a bit for each that has flipped and `wakes`. The
/// others are left as if they had been ticked.
#[inline(always)]
fn put_all(
    rows: &mut [u32],
    stride: usize,
    mut bits: [u32; BLOCK],
    mask: u32,
    wakes: impl Fn(&Row) -> bool,
) -> u32 {
    let (mut woken, mut rest) = (0, &mut *rows);
    for (index, bits) in bits.iter_mut().enumerate() {
        let Some(row) = Row::take(&mut rest, stride) else { break };
        simd::prefetch(row.words(0..0), AHEAD);
        // From here on, the bits that flip.
        *bits = (row.bits(0) ^ *bits) & mask;
        row[Row::signal_word(0)] ^= *bits;
        woken |= u32::from((*bits != 0) & wakes(row)) << index;
    }
    for index in ones(woken) {
        let row = Row::of_mut(rows, stride, index);
        row[Row::signal_word(0).plus(1)] |= bits[index % BLOCK];
        row.insert(Flags::raised(0));
    }
    woken
}
