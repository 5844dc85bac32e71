//! A herd: the VM's crowd for one tree of an asset or for all of them, linked to the game's types.

mod claims;
mod columns;
mod groups;
mod journal;
mod keeping;
mod keys;
mod known;
mod leaves;
mod lists;
#[cfg(feature = "live")]
mod live;
mod log;
mod members;
mod orders;
mod range_host;
mod references;
mod strings;
mod sync;
mod tick;
mod timers;
mod trees;
mod world_host;

use std::any::TypeId;

use bevy_asset::{AssetId, Assets};
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_platform::collections::HashMap;
use bevy_reflect::structs::Struct;
use smallvec::SmallVec;
use treeherd_vm::{AgentId, Crowd, FrameStats, Key, ListKey, Outcome, Passing, Ticket, Write};

pub use self::claims::Standing;
pub use self::keeping::{HerdSnapshot, Ties};
pub use self::log::Log;
pub use self::members::Held;
pub use self::trees::Intake;
use crate::data::{Items, References};
use crate::disabling::is_disabled;
use crate::registry::Registry;
use crate::{BehaviorTree, InGroup, Interval, Reloaded, Suspended};
use columns::ColumnLink;
use groups::GroupLink;
use journal::Journal;
use keys::Keys;
use known::KnownBools;
use leaves::Leaves;
use members::Members;
use orders::EventLink;
use strings::Strings;
use timers::Countdowns;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct HerdId(pub u32);

pub struct Herd {
    pub id: HerdId,
    pub asset: AssetId<BehaviorTree>,
    pub intake: Intake,
    /// What the live debugger calls it, if there is one.
    pub name: Option<String>,
    /// The latest version of the asset, even if the crowd could not move to it.
    source: BehaviorTree,
    /// The version of the registry that the links are for.
    linked: Option<u64>,
    /// Whether the version that the crowd runs has agents that act together.
    pub acts_together: bool,
    /// Whether that is an older version than [`source`](Self::source).
    pub is_outdated: bool,
    /// Whether the crowd may have to call a `finally` that a reload has taken out of its trees.
    may_owe_calls: bool,
    /// Whether a load may have brought running actions that have no run.
    may_lack_runs: bool,
    /// Whether any bound field may differ from its key without being marked as changed, as after a
    /// reload or a rollback, or when an entity that one names has become an agent.
    pub is_out_of_step: bool,
    /// What the last frame did, and in how many ranges.
    pub stats: (FrameStats, usize),
    /// The reloads that the game has yet to be told of.
    pub reloads: Vec<Reloaded>,

    crowd: Crowd,
    members: Members,
    /// The agents that have yet to be [despawned](Self::despawn_leavers).
    leavers: Vec<AgentId>,
    /// Those that have been since the last [`write_back`](Self::write_back).
    despawned: Vec<AgentId>,
    /// Empty unless the agents [act together](Self::acts_together).
    references: References,
    groups: EntityHashMap<GroupLink>,
    /// The `become`s that the entities' components have yet to show.
    pub tree_changes: Vec<(Entity, String)>,
    /// The keys that have yet to be copied back to their fields.
    touched: Vec<(AgentId, Key)>,
    /// The fields' news, until [`flush_writes`](Self::flush_writes).
    writes: Vec<Write>,
    list_writes: Vec<(AgentId, ListKey, Items)>,
    countdowns: Countdowns,
    words: Vec<(AgentId, u32)>,
    known: KnownBools,
    strings: Strings,
    /// One for each range that a frame has had.
    journals: Vec<Journal>,

    leaves: Leaves,
    keys: Keys,
    /// One for each column of the registry.
    columns: Vec<ColumnLink>,
    events: HashMap<TypeId, EventLink>,
    log: Log,
}

impl Herd {
    /// A herd with no members, that has yet to be [`refresh`](Self::refresh)ed. `source` is the latest
    /// version of the asset that `crowd` was meant to run.
    pub fn new(
        id: HerdId,
        asset: AssetId<BehaviorTree>,
        source: &BehaviorTree,
        crowd: Crowd,
        intake: Intake,
        mut log: Log,
    ) -> Self {
        log.set_tree(intake.tree());
        Self {
            id,
            asset,
            intake,
            name: None,
            source: source.clone(),
            linked: None,
            acts_together: source.acts_together,
            is_outdated: false,
            may_owe_calls: false,
            may_lack_runs: false,
            is_out_of_step: false,
            stats: Default::default(),
            reloads: Vec::new(),

            crowd,
            members: Members::default(),
            leavers: Vec::new(),
            despawned: Vec::new(),
            references: References::default(),
            groups: EntityHashMap::new(),
            tree_changes: Vec::new(),
            touched: Vec::new(),
            writes: Vec::new(),
            list_writes: Vec::new(),
            countdowns: Countdowns::new(),
            words: Vec::new(),
            known: KnownBools::default(),
            strings: Strings::default(),
            journals: Vec::new(),

            leaves: Leaves::default(),
            keys: Keys::default(),
            columns: Vec::new(),
            events: HashMap::new(),
            log,
        }
    }

    pub fn crowd(&self) -> &Crowd {
        &self.crowd
    }

    pub fn is_empty(&self) -> bool {
        self.crowd.is_empty()
    }

    pub fn len(&self) -> usize {
        self.crowd.len()
    }

    /// Each agent with its entity, dismissed ones included.
    pub fn agents(&self) -> impl Iterator<Item = (AgentId, Entity)> {
        self.crowd.agents().map(|agent| (agent, self.members.entity(agent)))
    }

    /// Catches up with the asset and the registry.
    pub fn refresh(&mut self, world: &World, registry: &Registry) {
        let assets = world.resource::<Assets<BehaviorTree>>();
        if let Some(source) = assets.get(self.asset).filter(|source| !source.is(&self.source)) {
            self.source = source.clone();
            self.log.forget();
            let reloaded = self.crowd.reload(source.program());
            self.is_outdated = reloaded.is_err();
            match &reloaded {
                Ok(report) => {
                    self.log.info(format!("reloaded\n{report}").trim_end());
                    (self.linked, self.may_owe_calls) = (None, true);
                    if source.acts_together && !self.acts_together {
                        self.references = References::default();
                        let entity = |agent| self.members.entity(agent);
                        self.crowd.agents().for_each(|it| _ = self.references.add(it, entity(it)));
                    }
                    self.acts_together = source.acts_together;
                }
                Err(error) => self.log.error(format!("the old version keeps running: {error}")),
            }
            let tree = self.intake.tree().map(String::from);
            self.reloads.push(Reloaded { asset: self.asset, tree, result: reloaded });
        }
        if self.linked.replace(registry.version) != Some(registry.version) {
            self.events.clear();
            self.countdowns.clear();
            self.journals.clear();
            self.leaves.link(&self.crowd, registry, &mut self.log);
            self.keys = Keys::link(&self.crowd, registry, assets);
            self.link_columns(registry, assets);
            self.known = KnownBools::new(self.keys.holders.len());
            for (entity, link) in std::mem::take(&mut self.groups) {
                self.link_group(entity, link.id);
            }
            self.is_out_of_step |= !self.is_empty() || !self.groups.is_empty();
            for (_, entity) in Vec::from_iter(self.agents()) {
                self.check_for_group_keys(entity, world, registry);
            }
        }
    }

    /// Makes `entity` an agent of `tree`, unless the crowd is full. It has yet to be
    /// [`welcome`](Self::welcome)d.
    pub fn admit(&mut self, entity: Entity, tree: &str) -> Option<AgentId> {
        let agent = self.log.check(self.crowd.spawn_as(tree))?;
        self.members.admit(agent, entity);
        self.known.forget_all(agent);
        if self.acts_together {
            self.is_out_of_step |= self.references.add(agent, entity);
        }
        Some(agent)
    }

    /// Gives a new agent what its components say. They may refer to any that came with it.
    pub fn welcome(&mut self, agent: AgentId, world: &World, registry: &Registry) {
        self.adopt_components(agent, world, registry);
        self.check_for_group_keys(self.members.entity(agent), world, registry);
        self.toggle(agent, world);
        self.pace(agent, world);
        if world.get::<InGroup>(self.members.entity(agent)).is_some() {
            self.regroup(agent, world, registry);
        }
    }

    pub fn dismiss(&mut self, agent: AgentId) {
        self.leavers.push(agent);
    }

    /// Despawns those who were dismissed. It comes after the frame's results, so that an action that
    /// succeeded just before its entity went still has its `then`.
    pub fn despawn_leavers(&mut self) {
        // A load finds them in another order than the game despawned them in.
        self.leavers.sort_unstable();
        if self.acts_together && !self.leavers.is_empty() {
            self.touch_referrers();
            self.despawned.extend(&self.leavers);
        }
        self.leavers.drain(..).for_each(|agent| _ = self.log.check(self.crowd.despawn(agent)));
    }

    /// Suspends or resumes `agent`, as its components say.
    pub fn toggle(&mut self, agent: AgentId, world: &World) {
        let Ok(entity) = world.get_entity(self.members.entity(agent)) else { return };
        let is_suspended = entity.contains::<Suspended>() || is_disabled(entity, world);
        let toggle = if is_suspended { Crowd::suspend } else { Crowd::resume };
        self.log.check(toggle(&mut self.crowd, agent));
    }

    pub fn toggle_all(&mut self, world: &World) {
        for agent in self.crowd.agents().collect::<Vec<_>>() {
            self.toggle(agent, world);
        }
    }

    /// Gives `agent` the interval that its component says.
    pub fn pace(&mut self, agent: AgentId, world: &World) {
        self.log.check(match world.get(self.members.entity(agent)) {
            Some(&Interval(interval)) => self.crowd.set_interval(agent, interval),
            None => self.crowd.clear_interval(agent),
        });
    }

    /// Reports the end of a run, whose `args` are of the type of the handler at `handler`.
    pub fn finish(&mut self, ticket: Ticket, outcome: Outcome, handler: usize, args: &dyn Struct) {
        let all_fit = self.write_out_lists(ticket, handler, args);
        let outcome = if all_fit { outcome } else { Outcome::Failure };
        let Self { crowd, strings, log, references, .. } = self;
        self.members.release(ticket);
        let mut outs = SmallVec::<[_; 4]>::new();
        if let Some(signature) = self.leaves.signature_of(handler) {
            let intern = |text: &str| strings.intern(text, crowd, log);
            outs.extend(signature.values(args, Passing::Out, intern, references));
        }
        if !outs.is_empty() {
            let agent = ticket.agent();
            let sample = self.keys.sample(|key| crowd.get(agent, key));
            log.check(crowd.finish_with(ticket, outcome, &outs));
            self.touched
                .extend(sample.changed(|key| crowd.get(agent, key)).map(|key| (agent, key)));
        }
        // Whatever became of its `out` fields, the run is over.
        crowd.finish(ticket, outcome);
    }
}
