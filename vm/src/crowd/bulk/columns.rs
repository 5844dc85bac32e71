//! Whole columns in and out.

use bytemuck::TransparentWrapper;

use super::kernels::{self, BLOCK, CopyWords, Matters, Touched};
use crate::arena::{Cells, PAGE, Row};
use crate::bits::ones;
use crate::crowd::recorder::ALL_SLOTS;
use crate::format::KeyId;
use crate::plan::Column;
use crate::values::Packed;
use crate::{Crowd, Data, Error, Key, SlotRange, Value, simd};

impl Crowd {
    /// Writes `key` for every agent, from a value for each of the crowd's [`slots`](Self::slots).
    ///
    /// Values for slots without an agent are checked and then ignored. For `bool`s, numbers and
    /// vectors this costs little more than copying them, plus the work for each test that flips.
    pub fn set_column<T: Data>(&mut self, key: Key<T>, values: &[T]) -> Result<(), Error> {
        self.hand_over(key, values, |crowd, key, packed| crowd.whole().set_packed(key, packed))
    }

    /// [`set_column`](Self::set_column), on rayon's threads if the crowd is large enough.
    #[cfg(feature = "rayon")]
    pub fn par_set_column<T: Data>(&mut self, key: Key<T>, values: &[T]) -> Result<(), Error> {
        /// About as many values as take the time that waking a thread does.
        const WORTH_A_THREAD: usize = 1 << 17;
        self.hand_over(key, values, |crowd, key, packed| {
            crowd.par_sum(values.len() / WORTH_A_THREAD, |mut range| range.set_packed(key, packed))
        })
    }

    /// Writes a column, by `copy` if it can be copied. That counts the agents that it woke.
    fn hand_over<T: Data>(
        &mut self,
        key: Key<T>,
        values: &[T],
        copy: impl FnOnce(&mut Self, KeyId, Packed<'_>) -> usize,
    ) -> Result<(), Error> {
        let key = self.column_key(key, values.len())?;
        if let Some(packed) = T::as_packed(values) {
            self.sparing_leavers(key, |crowd| {
                let woken = copy(crowd, key, packed);
                crowd.dirty.any |= woken > 0;
            });
            self.note_changes(ALL_SLOTS);
            return Ok(());
        }
        for (slot, &value) in values.iter().enumerate() {
            self.world.admit_key(key, value).map_err(|error| error.in_batch(slot))?;
        }
        let ty = self.world.module().keys[key].ty;
        self.change_all(|agent| {
            let admitted = agent.world.program.raw_of(values[agent.slot()], ty);
            agent.write(key.into(), admitted.unwrap_or_default());
        });
        Ok(())
    }

    /// Reads `key` into a place for each of the crowd's [`slots`](Self::slots). What a vacant slot
    /// gives is some value of the key's type.
    pub fn read_column<T: Data>(&self, key: Key<T>, values: &mut [T]) -> Result<(), Error> {
        let key = self.column_key(key, values.len())?;
        for (slot, value) in values.iter_mut().enumerate() {
            *value = self.read(slot, key).map_err(|error| error.in_batch(slot))?;
        }
        Ok(())
    }

    fn column_key<T>(&self, key: Key<T>, length: usize) -> Result<KeyId, Error> {
        let key = self.world.key(key)?;
        if length != self.slots() {
            return Err(Error::wrong_length(
                &self.world.module().keys[key].name,
                self.slots(),
                length,
            ));
        }
        Ok(key)
    }

    /// Undoes `overwrite` for despawned agents, whose last calls are still to read their keys.
    fn sparing_leavers(&mut self, key: KeyId, overwrite: impl FnOnce(&mut Self)) {
        let mut kept = core::mem::take(&mut self.spared);
        let leavers = self.ordered.slots().filter(|&slot| self.generations[slot].is_multiple_of(2));
        kept.extend(leavers.filter_map(|slot| Some((slot, self.read::<Value>(slot, key).ok()?))));
        overwrite(self);
        for (slot, value) in kept.drain(..) {
            self.agent(slot).write(key.into(), value.to_raw());
        }
        self.spared = kept;
    }
}

impl SlotRange<'_> {
    /// Takes this range's part of a whole column, and counts the agents that it woke.
    fn set_packed(&mut self, key: KeyId, values: Packed<'_>) -> usize {
        let (all, world) = (self.slots(), self.agents.world);
        let (layout, column) = (&world.plan.layout, &world.plan.columns[key.into()]);
        let mut woken = 0;
        for (page, first) in all.clone().step_by(PAGE).enumerate() {
            let cells = Cells::wrap_mut(&mut self.agents.cells[page * layout.page_words..]);
            let (slots, mut touched) = (first..all.end.min(first + PAGE), [0; PAGE / BLOCK]);
            if !copy_page(column, cells.column_mut(column), values, slots, &mut touched) {
                continue;
            }
            let blocks =
                || touched.iter().zip((first..).step_by(BLOCK)).filter(|(bits, _)| **bits != 0);
            let slots =
                || blocks().flat_map(|(&bits, first)| ones(bits).map(move |bit| first + bit));
            slots()
                .for_each(|slot| Row::prefetch(self.agents.rows, layout.stride, slot - all.start));
            slots().for_each(|slot| {
                let mut agent = self.agents.at(slot);
                agent.tell(&column.readers, agent.read(key.into()));
                self.dirty[page].mark_if(agent.row.is_awake(), slot);
                woken += usize::from(agent.row.is_awake());
            });
        }
        woken
    }
}

/// Copies the values of `slots`, and says whether any agent's readers have to be told.
fn copy_page(
    column: &Column,
    cells: &mut [u32],
    values: Packed<'_>,
    slots: core::ops::Range<usize>,
    touched: &mut Touched,
) -> bool {
    let readers = &column.readers;
    match values {
        Packed::Bools(all) => {
            let changed = simd::widest(
                #[inline(always)]
                || kernels::copy_bools(cells, &all[slots], touched),
            );
            changed && !readers.is_empty()
        }
        Packed::Words(all) => {
            let new = &all[slots.start * column.words..slots.end * column.words];
            let old = &mut cells[..new.len()];
            let matters = match readers.wants_every_change() {
                true if column.words > 1 => {
                    return kernels::copy_wide(old, new, column.words, touched);
                }
                true => Matters::Any,
                false => Matters::Crossing(&readers.intervals),
            };
            pulp::Arch::new().dispatch(CopyWords { old, new, matters, touched })
        }
    }
}
