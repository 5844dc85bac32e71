//! The flips that writes have made, on their way to the agents' rows.
//!
//! For a key whose only reader is one comparison with a constant, making that test costs less than
//! leaving a mark and finding it again. So the store notes the flip instead. Rows are far apart in
//! memory, so they are told some time later, once they have been fetched.

use crate::Crowd;
use crate::arena::{PAGE, PlaneId, Row};
use crate::plan::Signal;

const ROOM: usize = 256;

/// Predicates whose planes have been flipped, but not their bits in the rows.
#[derive(Clone, Copy)]
pub struct Flips {
    /// A slot, and a signal.
    list: [(u32, Signal); ROOM],
    len: usize,
    /// The tests and the flips since the last frame began.
    pub tests: u64,
    pub told: u64,
}

impl Default for Flips {
    fn default() -> Self {
        Self { list: [(0, Signal(0)); ROOM], len: 0, tests: 0, told: 0 }
    }
}

impl Flips {
    #[inline(always)]
    pub fn has_room_for(&self, writes: usize) -> bool {
        self.len + writes <= ROOM
    }

    /// Counts a test, and notes its flip if it has `flipped`. There must be room.
    #[inline(always)]
    pub fn note_if(&mut self, flipped: bool, slot: usize, signal: Signal) {
        self.list[self.len % ROOM] = (slot as u32, signal);
        self.len += usize::from(flipped);
        self.tests += 1;
    }
}

impl Crowd {
    /// Tells the rows. That has to come before anything reads their predicates.
    #[inline]
    pub(in crate::crowd) fn tell_flips(&mut self) {
        if self.flips.len > 0 {
            self.tell_all();
        }
    }

    #[inline(never)]
    fn tell_all(&mut self) {
        let (plan, cells) = (&self.world.plan, &self.cells[..]);
        let (layout, rows, dirty) = (&plan.layout, &mut self.rows[..], &mut self.dirty.pages[..]);
        let flips = &self.flips.list[..core::mem::take(&mut self.flips.len)];
        self.flips.told += flips.len() as u64;
        // The table cannot vouch for an agent whose other predicates are out of date.
        let lags = |slot: usize| {
            let page = &cells[slot / PAGE * layout.page_words..];
            layout.planes.get(page, PlaneId::LAGGING, slot % PAGE)
        };
        let table = self.world.action_table();
        crate::simd::widest(
            #[inline(always)]
            || {
                for &(slot, signal) in flips {
                    let (slot, shift) = (slot as usize, layout.summary_shift);
                    let row = Row::of_mut(rows, layout.stride, slot);
                    let wakes = match table {
                        Some(table) => {
                            row.flip(signal.in_first_word(), shift);
                            !table.confirms(row) | (plan.can_lag && lags(slot))
                        }
                        None => {
                            row.flip(signal, shift);
                            true
                        }
                    };
                    dirty[slot / PAGE].mark_if(wakes, slot);
                }
            },
        );
    }
}
