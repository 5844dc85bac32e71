//! The one system that moves every herd on by a tick.

use std::time::Duration;

use bevy_asset::Assets;
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use bevy_time::{Time, Virtual};

use crate::disabling::Observed;
use crate::notices::{Notice, Notices};
use crate::registry::Registry;
use crate::roster::Roster;
use crate::{Agents, Behavior, BehaviorTree};

/// It is exclusive, because instants, conditions and properties may touch anything.
pub fn run(world: &mut World, mut disabling: Local<Observed>) {
    if !world.resource::<Roster>().is_waiting(world) {
        let has_new_disabling = disabling.catch_up(world);
        // A tick that took no time would still start actions and call instants.
        let is_paused = world.resource::<Time<Virtual>>().was_paused();
        advance(world, has_new_disabling, is_paused);
    }
}

/// All of [`run`] but the tick.
#[cfg(feature = "live")]
pub fn run_paused(world: &mut World) {
    if world.get_resource::<Roster>().is_some_and(|roster| !roster.is_waiting(world)) {
        advance(world, false, true);
    }
}

fn advance(world: &mut World, has_new_disabling: bool, is_paused: bool) {
    let dt = world.resource::<Time>().delta();
    let tree_changes = world.resource_scope(|world, registry: Mut<Registry>| {
        world.resource_scope(|world, roster: Mut<Roster>| {
            let (registry, roster) = (registry.into_inner(), roster.into_inner());
            update_roster(world, registry, roster);
            if has_new_disabling {
                roster.herds.iter_mut().for_each(|(_, herd)| herd.toggle_all(world));
            }
            read_components(world, registry, roster);
            collect_results(world, registry, roster, dt);
            roster.herds.iter_mut().for_each(|(_, herd)| herd.despawn_leavers());
            for (index, column) in registry.columns.iter_mut().enumerate() {
                column.deliver(index, world, roster);
            }
            for (audience, order) in world.resource_mut::<Agents>().orders.drain(..) {
                roster.deliver(audience, order);
            }
            for (_, herd) in &mut roster.herds {
                herd.read_resources(world, registry);
            }
            #[cfg(feature = "live")]
            let is_paused = crate::live::begin_round(world, roster) || is_paused;
            let mut tree_changes = Vec::new();
            for (_, herd) in &mut roster.herds {
                if !is_paused {
                    herd.tick(dt, world, registry, &roster.settings);
                }
                #[cfg(feature = "live")]
                crate::live::serve(herd, world, registry);
                herd.write_back(world, registry);
                tree_changes.append(&mut herd.tree_changes);
                herd.reloads.drain(..).for_each(|message| _ = world.write_message(message));
            }
            if !is_paused {
                roster.drop_unused(world.resource::<Assets<BehaviorTree>>());
            }
            roster.awaited.clear();
            tree_changes
        })
    });
    show_tree_changes(world, tree_changes);
}

/// Replaces the `Behavior` of each agent that has reached a `become`. The next tick finds that it runs
/// that tree already. One that an instant has replaced in this tick is the game's news, and stands.
fn show_tree_changes(world: &mut World, changes: Vec<(Entity, String)>) {
    let notices = world.resource::<Notices>().0.iter();
    let replaced = notices.filter(|(_, notice)| matches!(notice, Notice::Replaced));
    let replaced = EntityHashSet::from_iter(replaced.map(|&(entity, _)| entity));
    for (entity, tree) in changes.into_iter().filter(|(entity, _)| !replaced.contains(entity)) {
        if let Some(old) = world.get::<Behavior>(entity) {
            let new = Behavior::named(old.asset.clone(), tree);
            world.entity_mut(entity).insert(new);
        }
    }
}

fn update_roster(world: &mut World, registry: &Registry, roster: &mut Roster) {
    for (entity, notice) in std::mem::take(&mut world.resource_mut::<Notices>().0) {
        roster.note(entity, notice, world);
    }
    for (_, herd) in &mut roster.herds {
        herd.refresh(world, registry);
    }
    roster.join_herds(world);
    roster.switch_trees(world, registry);
    roster.admit(world, registry);
    roster.regroup(world, registry);
}

fn read_components(world: &World, registry: &mut Registry, roster: &mut Roster) {
    for (index, binding) in registry.bindings.iter_mut().enumerate() {
        if let Some(changes) = &mut binding.changes {
            changes.deliver(index, world, roster);
        }
    }
    roster.herds.iter_mut().for_each(|(_, herd)| herd.flush_writes());
}

fn collect_results(world: &mut World, registry: &Registry, roster: &mut Roster, dt: Duration) {
    for (index, handler) in registry.handlers.iter().enumerate() {
        let Some(runs) = handler.runs(world) else { continue };
        runs.collect(dt, &mut |origin, outcome, args| {
            roster.herd(origin.herd).finish(origin.ticket, outcome, index, args);
        });
    }
}
