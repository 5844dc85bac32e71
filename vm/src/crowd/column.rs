//! Whole columns in and out.
//!
//! A column comes in 64 agents at a time: vector code copies the values, tests the old and the
//! new, and only the agents whose tests came out differently are looked at.

use bytemuck::TransparentWrapper;

use super::Crowd;
use crate::agent::Agents;
use crate::arena::{Cells, PAGE};
use crate::bits::ones;
use crate::format::KeyId;
use crate::plan::{Column, Interval, Signal};
use crate::values::{Packed, Raw};
use crate::{Data, Error, Key, simd};

const BLOCK: usize = 64;

/// For each block of a page, the agents whose readers have to be told.
type Touched = [u64; PAGE / BLOCK];

impl Crowd {
    /// Writes `key` for every agent, from a value for each of the crowd's [`slots`](Self::slots).
    ///
    /// Values for vacant slots are checked and then ignored. For `bool`s, numbers and vectors
    /// this costs little more than copying them, plus the work for each test that flips.
    pub fn set_column<T: Data>(&mut self, key: Key<T>, values: &[T]) -> Result<(), Error> {
        let key = self.column_key(key, values.len())?;
        match T::as_packed(values) {
            Some(packed) => self.set_packed(key, packed),
            None => {
                for (slot, &value) in values.iter().enumerate() {
                    self.world.admit_key(key, value).map_err(|error| error.in_batch(slot))?;
                }
                self.change_all(|agent| _ = agent.write(key.into(), values[agent.slot()].to_raw()));
            }
        }
        Ok(())
    }

    /// Reads `key` into a place for each of the crowd's [`slots`](Self::slots). What a vacant slot
    /// gives is some value of the key's type.
    pub fn read_column<T: Data>(&self, key: Key<T>, values: &mut [T]) -> Result<(), Error> {
        let key = self.column_key(key, values.len())?;
        values.iter_mut().enumerate().for_each(|(slot, value)| *value = self.read(slot, key));
        Ok(())
    }

    fn column_key<T>(&self, key: Key<T>, length: usize) -> Result<KeyId, Error> {
        let key = self.world.key(key)?;
        if length != self.slots {
            return Err(Error::wrong_length(
                &self.world.module().keys[key].name,
                self.slots,
                length,
            ));
        }
        Ok(key)
    }

    fn set_packed(&mut self, key: KeyId, values: Packed<'_>) {
        let (plan, slots) = (&self.world.plan, self.slots);
        let column = &plan.columns[key.into()];
        let mut agents =
            Agents { world: &self.world, rows: &mut self.rows, cells: &mut self.cells, first: 0 };
        for first in (0..slots).step_by(PAGE) {
            let end = slots.min(first + PAGE);
            let page = Cells::wrap_mut(&mut agents.cells[first / PAGE * plan.layout.page_words..]);
            let (cells, mut touched) = (page.column_mut(column), [0; PAGE / BLOCK]);
            let any = simd::widest(
                #[inline(always)]
                || {
                    match values {
                        Packed::Bools(all) => copy_bools(cells, &all[first..end], &mut touched),
                        Packed::Words(all) => {
                            let new = &all[first * column.words..end * column.words];
                            copy_words(column, &mut cells[..new.len()], new, &mut touched);
                        }
                    }
                    touched.iter().fold(0, |any, block| any | block) != 0
                },
            );
            if !any || column.readers.is_empty() {
                continue;
            }
            for (block, &word) in touched.iter().enumerate() {
                for slot in ones(word).map(|bit| first + block * BLOCK + bit) {
                    let mut agent = agents.at(slot);
                    let value: Raw = agent.read(key.into());
                    agent.tell(&column.readers, value);
                    self.dirty.mark(slot);
                }
            }
        }
    }
}

#[inline(always)]
fn copy_bools(cells: &mut [u32], new: &[bool], touched: &mut Touched) {
    let (blocks, rest) = new.as_chunks::<BLOCK>();
    let mut last = [false; BLOCK];
    last[..rest.len()].copy_from_slice(rest);
    let blocks = blocks.iter().chain((!rest.is_empty()).then_some(&last));
    for ((old, new), touched) in cells.as_chunks_mut::<2>().0.iter_mut().zip(blocks).zip(touched) {
        let new = mask(|index| new[index]);
        *touched = new ^ (u64::from(old[0]) | u64::from(old[1]) << 32);
        *old = [new as u32, (new >> 32) as u32];
    }
}

#[inline(always)]
fn copy_words(column: &Column, old: &mut [u32], new: &[u32], touched: &mut Touched) {
    let readers = &column.readers;
    if readers.is_empty() {
        old.copy_from_slice(new);
    } else if column.words > 1 {
        let values = old.chunks_exact(column.words).zip(new.chunks_exact(column.words));
        for (place, (old, new)) in values.enumerate() {
            touched[place / BLOCK] |= u64::from(old != new) << (place % BLOCK);
        }
        old.copy_from_slice(new);
    } else if readers.wants_every_change() {
        copy_blocks(old, new, touched, |old, new| mask(|index| old[index] != new[index]));
    } else {
        copy_blocks(old, new, touched, |old, new| flips(&readers.intervals, old, new));
    }
}

#[inline(always)]
fn copy_blocks(
    old: &mut [u32],
    new: &[u32],
    touched: &mut Touched,
    differ: impl Fn(&[u32; BLOCK], &[u32; BLOCK]) -> u64,
) {
    let ((old_blocks, old_rest), (new_blocks, new_rest)) = (old.as_chunks_mut(), new.as_chunks());
    for ((old, new), touched) in old_blocks.iter_mut().zip(new_blocks).zip(&mut *touched) {
        *touched = differ(old, new);
        *old = *new;
    }
    if !new_rest.is_empty() {
        let padded =
            |rest: &[u32]| core::array::from_fn(|index| rest.get(index).copied().unwrap_or(0));
        touched[new_blocks.len()] = differ(&padded(old_rest), &padded(new_rest));
        old_rest.copy_from_slice(new_rest);
    }
}

#[inline(always)]
fn flips(intervals: &[(Interval, Signal)], old: &[u32; BLOCK], new: &[u32; BLOCK]) -> u64 {
    let mut flips = 0;
    for (interval, _) in intervals {
        flips |= mask(|index| interval.contains(old[index]) != interval.contains(new[index]));
    }
    flips
}

/// A bit for each place in a block that `test` holds for.
#[inline(always)]
fn mask(test: impl Fn(usize) -> bool) -> u64 {
    let mut mask = 0;
    for index in 0..BLOCK {
        mask |= u64::from(test(index)) << index;
    }
    mask
}
