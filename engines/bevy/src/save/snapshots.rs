//! Rollback: copying the plugin's state, and putting the copy back in the same world.

use std::fmt;
use std::mem::take;

use bevy_asset::Handle;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_ecs::world::WorldId;
use slab::Slab;

use super::cast::{Cast, Others};
use super::{SaveError, check_distinct, find_runs, with_state};
use crate::action::RunsSnapshot;
use crate::herd::{Herd, HerdSnapshot};
use crate::{Behavior, BehaviorTree};

/// A copy of all of the plugin's state, for [`restore_behaviors`](crate::TreeherdWorld::restore_behaviors).
///
/// It is for the world that it was taken in, and keeps its agents' assets loaded. Taking one over an
/// older one saves allocating for the crowds.
#[derive(Default)]
pub struct BehaviorSnapshot(Option<Contents>);

struct Contents {
    world: WorldId,
    cast: Cast,
    behaviors: Vec<Behavior>,
    herds: Vec<HerdSnapshot>,
    awaited: Vec<Handle<BehaviorTree>>,
    actions: Vec<RunsSnapshot>,
}

impl BehaviorSnapshot {
    pub(super) fn take(&mut self, world: &mut World) -> Result<(), SaveError> {
        with_state(world, |world, registry, roster| {
            let actions =
                registry.handlers.iter().filter_map(|it| Some(it.runs(world)?.snapshot()));
            let actions = actions.collect::<Result<_, _>>()?;
            let mut spare = self.0.take().into_iter().flat_map(|old| old.herds).map(|it| it.crowd);
            let herds =
                roster.herds.iter().map(|(_, it)| it.snapshot(spare.next().unwrap_or_default()));
            let (herds, awaited) = (herds.collect(), roster.awaited.clone());
            let (cast, behaviors) = Cast::of(world, roster);
            self.0 = Some(Contents { world: world.id(), cast, behaviors, herds, awaited, actions });
            Ok(())
        })
    }

    pub(super) fn restore(
        &self,
        world: &mut World,
        respawned: &EntityHashMap<Entity>,
    ) -> Result<(), SaveError> {
        let Contents { world: origin, cast, behaviors, herds, awaited, actions } =
            self.0.as_ref().ok_or(SaveError::EmptySnapshot)?;
        if *origin != world.id() {
            return Err(SaveError::OtherWorld);
        }
        let (mapper, is_mapped) = (&mut respawned.clone(), !respawned.is_empty());
        with_state(world, |world, registry, roster| {
            if is_mapped {
                check_distinct(cast, mapper)?;
            }
            let mut present = take(&mut roster.herds);
            let herds = herds.iter().map(|herd| {
                let id = herd.id.0 as usize;
                (id, Herd::restored(&mut present, herd, is_mapped.then_some(mapper)))
            });
            roster.replace(Slab::from_iter(herds), awaited.clone(), world);
            for handler in &registry.handlers {
                if let Some(runs) = handler.runs(world) {
                    runs.restore(actions, is_mapped.then_some(mapper));
                }
            }
            find_runs(world, registry, roster);
            Ok(())
        })?;
        cast.put_back(world, behaviors, Others::LoseComponents, mapper);
        Ok(())
    }
}

impl fmt::Debug for BehaviorSnapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entities = self.0.as_ref().map(|contents| contents.cast.actors.len());
        f.debug_struct("BehaviorSnapshot").field("entities", &entities).finish()
    }
}
