//! Finding the agents whose bound component has changed.

use bevy_ecs::change_detection::{ContiguousRef, Tick};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemState;
use bevy_reflect::PartialReflect;

use crate::Behavior;

/// How many change ticks are tested at once.
const CHUNK: usize = 32;

/// The [`Changes`] of any component.
pub trait AnyChanges: Send + Sync {
    /// Adds to `found` the agents' components that have changed since the last call.
    fn find<'w>(&mut self, world: &'w World, found: &mut Vec<(Entity, &'w dyn PartialReflect)>);
}

/// Naming `Disabled` keeps disabled entities in the query.
type Bound<C> = Query<'static, 'static, (Entity, Ref<'static, C>, Has<Disabled>), With<Behavior>>;

pub struct Changes<C: Component>(SystemState<Bound<C>>);

impl<C: Component> Changes<C> {
    pub fn new(world: &mut World) -> Self {
        Self(SystemState::new(world))
    }
}

impl<C: Component + PartialReflect> AnyChanges for Changes<C> {
    fn find<'w>(&mut self, world: &'w World, found: &mut Vec<(Entity, &'w dyn PartialReflect)>) {
        let Ok(query) = self.0.get(world) else { return };
        if query.contiguous_iter().is_err() {
            // A sparse set has no columns.
            for (entity, component, _) in query.into_iter().filter(|item| item.1.is_changed()) {
                found.push((entity, component.into_inner()));
            }
            return;
        }
        for (entities, column, _) in query.contiguous_iter_inner().into_iter().flatten() {
            let (components, ticks) = ContiguousRef::split(column);
            each_newer(ticks.changed(), ticks.last_run(), ticks.this_run(), |row| {
                found.push((entities[row], &components[row]));
            });
        }
    }
}

/// What a `Changed` filter does, but with a branch for each chunk and not each entity.
#[inline]
fn each_newer(ticks: &[Tick], last_run: Tick, this_run: Tick, mut visit: impl FnMut(usize)) {
    let age = |tick: Tick| this_run.get().wrapping_sub(tick.get());
    let limit = age(last_run).min(Tick::MAX.get());
    let mask = |ticks: &[Tick]| {
        let bits = ticks.iter().enumerate().map(|(bit, &tick)| u32::from(age(tick) < limit) << bit);
        bits.fold(0, |mask, bit| mask | bit)
    };
    let (chunks, rest) = ticks.as_chunks::<CHUNK>();
    let masks = chunks.iter().map(|chunk| mask(chunk)).chain([mask(rest)]);
    masks.enumerate().for_each(|(chunk, mut mask)| {
        while mask != 0 {
            visit(chunk * CHUNK + mask.trailing_zeros() as usize);
            mask &= mask - 1;
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_bevy_where_ticks_wrap_and_age() {
        for now in [0, 40, u32::MAX - 5] {
            let ages = (0..75).chain([Tick::MAX.get() - 1, Tick::MAX.get(), Tick::MAX.get() + 1]);
            let ticks: Vec<Tick> = ages.map(|age| Tick::new(now.wrapping_sub(age))).collect();
            for &last_run in &ticks {
                let mut rows = Vec::new();
                each_newer(&ticks, last_run, Tick::new(now), |row| rows.push(row));
                let is_newer = |&row: &usize| ticks[row].is_newer_than(last_run, Tick::new(now));
                assert_eq!(rows, (0..ticks.len()).filter(is_newer).collect::<Vec<_>>());
            }
        }
    }
}
