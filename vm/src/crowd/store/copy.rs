//! Copies one page of a column, and marks what has changed.

use crate::arena::{Cover, Marker, PLANE_WORDS};
use crate::bits::ones;
use crate::plan::{Column, Plan};
use crate::simd::{self, mask};
use crate::values::{LANES, Packed, split, tile_bits};

/// Copies `values` to `column`, from the tile at `first` on, in the page at the start of `cells`.
pub fn copy(plan: &Plan, column: &Column, cells: &mut [u32], first: usize, values: Packed<'_>) {
    let marker = column.readers.trigger.map(|plane| plan.layout.planes.marker(plane));
    let to = Destination { plan, column, cells, first, marker };
    let readers = &column.readers;
    let is_filtered =
        readers.has_only_intervals() && (1..=MOST_INTERVALS).contains(&readers.intervals.len());
    simd::widest(
        #[inline(always)]
        || match (values, column.words) {
            (Packed::Bools(values), _) => to.bools(values),
            (Packed::Words(words), 1) if is_filtered => to.crossings(words),
            (Packed::Words(words), 1) => to.words::<1>(words),
            (Packed::Words(words), 2) => to.words::<2>(words),
            (Packed::Words(words), _) => to.words::<3>(words),
        },
    );
}

struct Destination<'a> {
    plan: &'a Plan,
    column: &'a Column,
    cells: &'a mut [u32],
    first: usize,
    /// `None` if nothing reads the column between ticks.
    marker: Option<Marker>,
}

impl Destination<'_> {
    #[inline(always)]
    fn bools(mut self, values: &[bool]) {
        let (tiles, rest) = values.as_chunks::<LANES>();
        for (index, tile) in tiles.iter().enumerate() {
            self.bits(index, mask(LANES, |lane| tile[lane]));
        }
        // Past the crowd's last slot, the column is zero too.
        if !rest.is_empty() {
            self.bits(tiles.len(), mask(rest.len(), |lane| rest[lane]));
        }
    }

    #[inline(always)]
    fn bits(&mut self, index: usize, new: u64) {
        let tile = &mut self.cells[self.column.offset..].as_chunks_mut().0[self.first + index];
        let old = tile_bits(&core::mem::replace(tile, split(new)));
        if let Some(marker) = self.marker.filter(|_| old != new) {
            marker.mark(self.cells, self.first + index, old ^ new);
        }
    }

    /// For a column that is only compared with constants. That takes no longer than waiting for the
    /// values to come from memory, and spares the test phase from reading them again: an agent is
    /// marked only if a comparison disagrees with its known answer.
    #[inline(always)]
    fn crossings(self, new: &[u32]) {
        let (tiles, rest) = new.as_chunks::<LANES>();
        let (columns, planes) = self.plan.layout.planes.split(self.cells);
        let old = &mut columns[self.column.offset + self.first * LANES..][..new.len()];
        let (old_tiles, old_rest) = old.as_chunks_mut::<LANES>();
        let mut marks = [0; PLANE_WORDS];
        for (index, &(interval, signal)) in self.column.readers.intervals.iter().enumerate() {
            let known = &planes[self.plan.answers(signal)][self.first..];
            for (((new, old), marks), known) in
                tiles.iter().zip(&mut *old_tiles).zip(&mut marks).zip(known)
            {
                *marks |= known
                    ^ match index {
                        0 => interval.mask(|lane| {
                            old[lane] = new[lane];
                            new[lane]
                        }),
                        _ => interval.mask(|lane| old[lane]),
                    };
            }
        }
        if !rest.is_empty() {
            marks[tiles.len()] = mask(rest.len(), |lane| old_rest[lane] != rest[lane]);
            old_rest.copy_from_slice(rest);
        }
        for word in ones(Cover::of(u64::MAX).summarise(&marks)) {
            self.marker
                .into_iter()
                .for_each(|marker| marker.mark(self.cells, self.first + word, marks[word]));
        }
    }

    #[inline(always)]
    fn words<const N: usize>(self, new: &[u32]) {
        let start = self.column.offset + self.first * LANES * N;
        let old = &mut self.cells[start..][..new.len()];
        let Some(marker) = self.marker else { return old.copy_from_slice(new) };
        let is_exact = self.column.readers.wants_every_change();

        // A test costs little more than a comparison. So if the first values have all moved, it is
        // quicker to suppose that the rest have.
        let mut sample = old.as_chunks::<N>().0.iter().zip(new.as_chunks::<N>().0).take(SAMPLE);
        if !is_exact && self.first == 0 && sample.all(|(old, new)| old != new) {
            old.copy_from_slice(new);
            return marker.mark_all(self.cells, new.len() / N);
        }

        let (tiles, rest) = new.as_chunks::<N>().0.as_chunks::<LANES>();
        for (index, new) in tiles.iter().enumerate() {
            let old =
                &mut self.cells[start..].as_chunks_mut::<N>().0.as_chunks_mut::<LANES>().0[index];
            let changed = differences(old, new);
            if changed != 0 {
                *old = *new;
                marker.mark(self.cells, self.first + index, changed);
            }
        }
        if !rest.is_empty() {
            let old = &mut self.cells[start..].as_chunks_mut::<N>().0[tiles.len() * LANES..]
                [..rest.len()];
            let changed = mask(rest.len(), |lane| old[lane] != rest[lane]);
            old.copy_from_slice(rest);
            marker.mark(self.cells, self.first + tiles.len(), changed);
        }
    }
}

/// With more comparisons than this, a column is left to the test phase.
const MOST_INTERVALS: usize = 2;

/// How many values are compared to find out whether a whole page is on the move.
const SAMPLE: usize = 4;

#[inline(always)]
fn differences<const N: usize>(old: &[[u32; N]; LANES], new: &[[u32; N]; LANES]) -> u64 {
    mask(
        LANES,
        #[inline(always)]
        |lane| {
            let mut bits = 0;
            for word in 0..N {
                bits |= old[lane][word] ^ new[lane][word];
            }
            bits != 0
        },
    )
}
