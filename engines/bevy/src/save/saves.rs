//! Saving the plugin's state, and loading it among other entities.

use bevy_asset::{AssetId, AssetPath, AssetServer, Handle};
use bevy_ecs::entity::{EntityGeneration, EntityHashMap, EntityIndex};
use bevy_ecs::prelude::*;
use slab::Slab;
use treeherd_vm::Crowd;
use treeherd_vm::internals::recording::LandmarkKind;

use super::cast::{Cast, Others};
use super::file::{Saved, SavedHerd};
use super::{SaveError, check_distinct, find_runs, with_state};
use crate::action::SavedRuns;
use crate::asset::file_of;
use crate::data::name_of;
use crate::herd::{Herd, HerdId, Log};
use crate::registry::{Handler, Registry, Work};
use crate::roster::Roster;
use crate::{Behavior, BehaviorTree};

pub fn save(world: &mut World) -> Result<Vec<u8>, SaveError> {
    with_state(world, |world, registry, roster| {
        let mut assets = Vec::<(AssetId<BehaviorTree>, Option<String>)>::new();
        let mut place_of = |asset, file| {
            let known = assets.iter().position(|&(id, _)| id == asset);
            assets.extend(known.is_none().then_some((asset, file)));
            known.unwrap_or(assets.len() - 1) as u32
        };
        let (cast, behaviors) = Cast::of(world, roster);
        let behaviors = behaviors
            .iter()
            .map(|it| (place_of(it.asset.id(), file_of(&it.asset)), it.tree().map(String::from)));
        let behaviors = behaviors.collect();

        let crowds = Vec::from_iter(roster.herds.iter().map(|(_, herd)| herd.crowd().save()));
        let mut herds = Vec::new();
        for ((id, herd), crowd) in roster.herds.iter().zip(&crowds) {
            let asset = place_of(herd.asset, herd.file().map(String::from));
            herds.resize_with(id, || None);
            let tree = herd.crowd().trees().next().unwrap_or_default();
            herds.push(Some(SavedHerd { asset, tree, ties: herd.ties(), crowd }));
        }
        let actions = registry.handlers.iter().filter_map(|it| Some(it.runs(world)?.save()));
        let actions = actions.collect::<Result<_, _>>()?;
        let assets = assets.into_iter().map(|(_, file)| file).collect();
        Ok(Saved { assets, behaviors, cast, herds, actions }.to_bytes())
    })
}

pub fn load(world: &mut World, bytes: &[u8], map: &EntityHashMap<Entity>) -> Result<(), SaveError> {
    let mut saved = Saved::from_bytes(bytes)?;
    let mapper = &mut Arrivals { given: map, missing: EntityHashMap::new() };
    let behaviors = with_state(world, |world, registry, roster| {
        check_distinct(&saved.cast, mapper)?;
        let crowds = saved.herds.iter().flatten().map(|herd| read_crowd(herd, &saved, roster));
        let crowds = crowds.collect::<Result<Vec<_>, _>>()?;
        let assets = (0..).zip(&saved.assets).map(|(place, file)| match file {
            Some(file) => load_asset(file, world),
            None => find_asset(place, &saved, world, mapper),
        });
        let assets = assets.collect::<Result<Vec<_>, _>>()?;

        // Nothing fails from here on.
        let (mut herds, mut awaited) = (Vec::new(), Vec::new());
        let ids = saved.herds.iter().enumerate().filter_map(|(id, it)| Some((id, it.as_ref()?)));
        for ((id, SavedHerd { asset, ties, .. }), crowd) in ids.zip(crowds) {
            let asset = &assets[*asset as usize];
            let log = Log::new(file_of(asset), None);
            let mut herd = Herd::loaded(HerdId(id as u32), asset.id(), log, crowd, ties, mapper);
            herd.inherit(&mut roster.herds, LandmarkKind::Load);
            herds.push((id, herd));
            awaited.push(asset.clone());
        }
        roster.replace(Slab::from_iter(herds), awaited, world);
        load_runs(&mut saved.actions, world, registry, roster, mapper);
        let behavior = |(asset, tree): &(u32, Option<String>)| Behavior {
            asset: assets[*asset as usize].clone(),
            tree: tree.clone().map(Into::into),
        };
        Ok(Vec::from_iter(saved.behaviors.iter().map(behavior)))
    })?;
    saved.cast.put_back(world, &behaviors, Others::StartAfresh, mapper);
    Ok(())
}

fn read_crowd(
    herd: &SavedHerd<'_>,
    saved: &Saved<'_>,
    roster: &Roster,
) -> Result<Crowd, SaveError> {
    let crowd =
        Crowd::from_save(herd.crowd, herd.tree, roster.settings.options()).map_err(|error| {
            SaveError::Crowd { file: saved.assets[herd.asset as usize].clone(), error }
        })?;
    match herd.ties.fit(&crowd) {
        true => Ok(crowd),
        false => Err(SaveError::Invalid("its entities do not fit its agents")),
    }
}

fn load_asset(file: &str, world: &World) -> Result<Handle<BehaviorTree>, SaveError> {
    let path = AssetPath::try_parse(file).map_err(|_| SaveError::Invalid("a path is malformed"))?;
    let server = world.resource::<AssetServer>();
    // `load` refuses a path outside the asset folder, even if the game has that asset already.
    let held = server.get_handle(&path).filter(|_| path.is_unapproved());
    Ok(held.unwrap_or_else(|| server.load(path)))
}

/// The asset without a path that was at `place`: the one that its entities have been given. If they are all
/// gone, it is none that exists, and their last calls are made under the save's version of their trees.
fn find_asset(
    place: u32,
    saved: &Saved<'_>,
    world: &World,
    mapper: &mut Arrivals<'_>,
) -> Result<Handle<BehaviorTree>, SaveError> {
    let actors = saved.cast.actors.iter();
    let actors = actors.filter(|actor| {
        actor.behavior().is_some_and(|id| saved.behaviors[id.0 as usize].0 == place)
    });
    let mut found = Ok(Handle::default());
    for entity in actors.filter_map(|actor| world.get_entity(actor.entity.mapped(mapper)).ok()) {
        match entity.get::<Behavior>() {
            Some(behavior) => return Ok(behavior.asset.clone()),
            None => found = Err(SaveError::UnknownAsset(entity.id())),
        }
    }
    found
}

/// Gives each action the saved runs of its type, or if that has moved to another module, of its name.
fn load_runs(
    saved: &mut [SavedRuns],
    world: &mut World,
    registry: &Registry,
    roster: &mut Roster,
    mapper: &mut Arrivals<'_>,
) {
    let actions = || registry.handlers.iter().filter(|it| matches!(it.work, Work::Action { .. }));
    let is_of = |runs: &SavedRuns, action: &Handler| runs.type_path == action.ty.type_path();
    let mut has_moved =
        Vec::from_iter(saved.iter().map(|runs| !actions().any(|it| is_of(runs, it))));
    for action in actions() {
        let own = saved.iter().position(|runs| is_of(runs, action)).or_else(|| {
            let at = (0..saved.len())
                .find(|&at| has_moved[at] && saved[at].name == name_of(action.ty))?;
            has_moved[at] = false;
            Some(at)
        });
        let none = &mut SavedRuns::default();
        if let Some(runs) = action.runs(world) {
            runs.load(own.map_or(none, |at| &mut saved[at]), mapper);
        }
    }
    for SavedRuns { name, runs, .. } in saved {
        for (origin, run) in runs.iter().flatten().filter_map(|run| Some((run.origin()?, run))) {
            roster.herd(origin.herd).drop_run(name, origin.ticket, run.outcome());
        }
    }
    find_runs(world, registry, roster);
}

/// Maps a save's entities. One that the game has not brought back gets an id of its own that names nothing,
/// like that of a despawned entity. Its old id might be another entity's by now.
struct Arrivals<'a> {
    given: &'a EntityHashMap<Entity>,
    missing: EntityHashMap<Entity>,
}

impl EntityMapper for Arrivals<'_> {
    fn get_mapped(&mut self, saved: Entity) -> Entity {
        if saved == Entity::PLACEHOLDER {
            return saved;
        }
        // Bevy gives out indices from the other end. It takes the first generation of one that it has
        // not given out for an entity that is about to be spawned.
        let index = Entity::PLACEHOLDER.index_u32() - 1 - self.missing.len() as u32;
        let index = EntityIndex::from_raw_u32(index).expect("only the highest index is invalid");
        let unused =
            Entity::from_index_and_generation(index, EntityGeneration::FIRST.after_versions(1));
        self.given
            .get(&saved)
            .copied()
            .unwrap_or_else(|| *self.missing.entry(saved).or_insert(unused))
    }

    fn set_mapped(&mut self, saved: Entity, entity: Entity) {
        self.missing.insert(saved, entity);
    }
}
