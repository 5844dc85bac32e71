//! A herd in a save or a snapshot, and back from one.

use std::cell::RefCell;

use ::log::Level;
use bevy_asset::AssetId;
use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};
use slab::Slab;
use treeherd_vm::internals::recording::LandmarkKind;
use treeherd_vm::{
    AgentId, Call, Crowd, GroupId, Handle, Host, Outcome, Program, Property, Snapshot, Status,
    Ticket, Type, Value,
};

use super::known::KnownBools;
use super::world_host::WorldHost;
use super::{Held, Herd, HerdId, Intake, Log, Members};
use crate::BehaviorTree;
use crate::data::{References, SavedEntity};
use crate::registry::Registry;

/// What ties a crowd to entities. Agents and groups are the bits of their ids.
#[derive(Serialize, Deserialize)]
pub struct Ties {
    pub intake: Intake,
    /// By slot.
    entities: Vec<SavedEntity>,
    references: Vec<(u64, SavedEntity)>,
    groups: Vec<(u64, SavedEntity)>,
}

impl Ties {
    /// Whether each id is one that `crowd` can have given out, and each slot has an entity.
    pub fn fit(&self, crowd: &Crowd) -> bool {
        let is_group = |&(bits, _): &(u64, _)| {
            GroupId::from_bits(bits).is_some_and(|group| crowd.members(group).is_ok())
        };
        self.entities.len() >= crowd.slots()
            && self
                .references
                .iter()
                .all(|it| AgentId::from_bits(it.0).is_some_and(|it| self.has(it)))
            && self.groups.iter().all(is_group)
    }

    pub fn has(&self, agent: AgentId) -> bool {
        agent.slot() < self.entities.len()
    }
}

pub struct HerdSnapshot {
    pub id: HerdId,
    asset: AssetId<BehaviorTree>,
    file: Option<String>,
    source: BehaviorTree,
    flags: Flags,
    ties: Ties,
    pub crowd: Snapshot,
}

#[derive(Clone, Copy)]
struct Flags {
    acts_together: bool,
    is_outdated: bool,
    may_owe_calls: bool,
    may_lack_runs: bool,
}

impl Herd {
    pub fn file(&self) -> Option<&str> {
        self.log.file()
    }

    pub fn ties(&self) -> Ties {
        let pairs = self.references.pairs();
        let groups = self.groups.iter().map(|(&it, link)| (link.id.to_bits(), SavedEntity(it)));
        let mut groups = Vec::from_iter(groups);
        groups.sort_unstable_by_key(|&(bits, _)| bits);
        Ties {
            intake: self.intake.clone(),
            entities: self.members.entities().map(SavedEntity).collect(),
            references: pairs.map(|(agent, it)| (agent.to_bits(), SavedEntity(it))).collect(),
            groups,
        }
    }

    /// `crowd` is there to be overwritten, since an old snapshot has the memory for that.
    pub fn snapshot(&self, mut crowd: Snapshot) -> HerdSnapshot {
        self.crowd.snapshot(&mut crowd);
        let Self { id, asset, acts_together, is_outdated, may_owe_calls, may_lack_runs, .. } =
            *self;
        HerdSnapshot {
            id,
            asset,
            file: self.file().map(String::from),
            source: self.source.clone(),
            flags: Flags { acts_together, is_outdated, may_owe_calls, may_lack_runs },
            ties: self.ties(),
            crowd,
        }
    }

    /// The herd of `snapshot`. The `present` one with its id is taken and used again, if that runs the same
    /// trees.
    pub fn restored(
        present: &mut Slab<Self>,
        snapshot: &HerdSnapshot,
        mapper: Option<&mut dyn EntityMapper>,
    ) -> Self {
        let HerdSnapshot { id, asset, file, source, flags, ties, crowd } = snapshot;
        let is_reused = present.get_mut(id.0 as usize).is_some_and(|herd| {
            herd.asset == *asset && herd.intake == ties.intake && herd.crowd.restore(crowd).is_ok()
        });
        let mut herd = if is_reused {
            present.remove(id.0 as usize)
        } else {
            let crowd = Crowd::from_snapshot(crowd).expect("a herd's snapshot is never empty");
            let log = Log::new(file.clone(), None);
            let mut herd = Self::new(*id, *asset, source, crowd, ties.intake.clone(), log);
            herd.inherit(present, LandmarkKind::Rollback);
            herd
        };
        herd.source = source.clone();
        Flags {
            acts_together: herd.acts_together,
            is_outdated: herd.is_outdated,
            may_owe_calls: herd.may_owe_calls,
            may_lack_runs: herd.may_lack_runs,
        } = *flags;
        match mapper {
            Some(mapper) => {
                herd.map_handles(mapper);
                herd.tie(ties, mapper);
            }
            None => herd.tie(ties, &mut ()),
        }
        herd
    }

    /// The herd of a saved `crowd`, which `ties` must [`fit`](Ties::fit). It has the save's version of
    /// its trees, until it is [`refresh`](Self::refresh)ed.
    pub fn loaded(
        id: HerdId,
        asset: AssetId<BehaviorTree>,
        log: Log,
        crowd: Crowd,
        ties: &Ties,
        mapper: &mut dyn EntityMapper,
    ) -> Self {
        let source = BehaviorTree::from(crowd.program().clone());
        let mut herd = Self::new(id, asset, &source, crowd, ties.intake.clone(), log);
        (herd.may_owe_calls, herd.may_lack_runs) = (true, true);
        herd.map_handles(mapper);
        herd.tie(ties, mapper);
        herd
    }

    /// Takes the name and the recordings of the one among the `present` herds whose place it takes.
    pub fn inherit(&mut self, present: &mut Slab<Self>, kind: LandmarkKind) {
        let is_same = |old: &Self| {
            old.asset == self.asset
                && (old.intake == self.intake
                    || old.crowd.trees().next() == self.crowd.trees().next())
        };
        if let Some((id, _)) = present.iter().find(|(_, old)| is_same(old)) {
            let mut old = present.remove(id);
            self.crowd.inherit_recording(&mut old.crowd, kind);
            self.name = old.name;
        }
    }

    /// Takes on `ties`, and forgets all that it knew of fields and runs.
    fn tie(&mut self, ties: &Ties, mapper: &mut dyn EntityMapper) {
        self.members = Members::new(ties.entities.iter().map(|entity| entity.mapped(mapper)));
        let pairs = ties.references.iter();
        let pairs =
            pairs.filter_map(|&(bits, it)| Some((AgentId::from_bits(bits)?, it.mapped(mapper))));
        self.references = References::new(pairs, |agent| self.crowd.contains(agent));
        self.groups.clear();
        for &(bits, entity) in &ties.groups {
            if let Some(id) = GroupId::from_bits(bits) {
                self.link_group(entity.mapped(mapper), id);
            }
        }
        self.is_out_of_step = true;
        self.leavers.clear();
        self.countdowns.clear();
        self.known = KnownBools::new(self.keys.holders.len());
    }

    /// The crowd's hash, whatever the ids of its entities. In a copy, each `handle` becomes a number for
    /// the slot of the agent that it names, or one for all that are no agents. Numbering those as they are
    /// met would not do: the VM meets waiting broadcasts in another order after a load.
    pub fn hash(&self, slot_of: impl Fn(Entity) -> Option<usize>) -> u64 {
        if !self.has_handles() {
            return self.crowd.state_hash();
        }
        let mut snapshot = Snapshot::new();
        self.crowd.snapshot(&mut snapshot);
        let mut copy = Crowd::from_snapshot(&snapshot).expect("it has just been taken");
        map_entities(&mut copy, |entity| Handle(slot_of(entity).map_or(1, |it| it as u64 + 2)));
        copy.state_hash()
    }

    fn map_handles(&mut self, mapper: &mut dyn EntityMapper) {
        if self.has_handles() {
            map_entities(&mut self.crowd, |entity| Handle(mapper.get_mapped(entity).to_bits()));
        }
    }

    fn has_handles(&self) -> bool {
        let program = self.crowd.program();
        (program.keys().map(|key| key.ty()))
            .chain(program.events().flat_map(|event| event.fields()).map(|field| field.ty()))
            .chain(program.leaves().flat_map(|leaf| leaf.params()).map(|param| param.ty()))
            .any(|ty| ty == Type::Handle)
    }

    pub fn group_entities(&self) -> impl Iterator<Item = Entity> {
        self.groups.keys().copied()
    }

    /// Notes where the run of `ticket` is.
    pub fn hold(&mut self, ticket: Ticket, held: Held) {
        self.members.hold(ticket, held);
    }

    /// Does without a saved run of `action`, for which the game no longer has a fitting type.
    pub fn drop_run(&mut self, action: &str, ticket: Ticket, outcome: Option<Outcome>) {
        outcome.into_iter().for_each(|outcome| _ = self.crowd.finish(ticket, outcome));
        let message =
            format!("the saved runs of `{action}` fit no action's struct, and lose their fields");
        self.log.once(Level::Warn, &message);
    }

    /// Starts a run for each running action that lacks one, with its arguments as they now evaluate. An
    /// agent for which that fails is restarted, since nothing would ever end its action.
    pub(super) fn make_missing_runs(&mut self, world: &mut World, registry: &Registry) {
        let leaves = self.crowd.program().leaves();
        let tickets = leaves.flat_map(|leaf| self.crowd.running(leaf.leaf()).into_iter().flatten());
        let missing = Vec::from_iter(tickets.filter(|&it| self.members.find(it).is_none()));
        if missing.is_empty() {
            return;
        }
        let mut agents = Vec::from_iter(missing.iter().map(|ticket| ticket.agent()));
        agents.sort_unstable();
        agents.dedup();
        // The host logs what it cannot serve.
        _ = self.with_host(world, registry, |crowd, host| {
            crowd.try_list_running(&agents, &mut Listing(host))
        });
        self.close_journals(1, world, registry);
        for ticket in missing.into_iter().filter(|&it| self.members.find(it).is_none()) {
            self.log.check(self.crowd.restart(ticket.agent()));
        }
    }
}

/// A `handle` is the bits of an entity, and the crowd may keep one anywhere.
fn map_entities(crowd: &mut Crowd, map: impl FnMut(Entity) -> Handle) {
    let map = RefCell::new(map);
    crowd.map_handles(|handle| {
        Entity::try_from_bits(handle.0).map_or(handle, &mut *map.borrow_mut())
    });
}

/// The host for `list_running`: it starts only the actions that have no run.
struct Listing<'a, 'h>(&'a mut WorldHost<'h>);

impl Host for Listing<'_, '_> {
    fn start(&mut self, call: &mut Call<'_>, ticket: Ticket) -> Status {
        if !call.is_removed() && self.0.members.find(ticket).is_none() {
            self.0.reading().begin(call, ticket);
        }
        Status::Running
    }

    fn suspend(&mut self, call: &mut Call<'_>, ticket: Ticket) {
        self.0.suspend(call, ticket);
    }

    fn condition(&mut self, call: &mut Call<'_>) -> bool {
        self.0.condition(call)
    }

    fn get_property(&mut self, of: &Program, agent: AgentId, property: Property) -> Option<Value> {
        self.0.get_property(of, agent, property)
    }
}
