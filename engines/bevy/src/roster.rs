//! Which entity is which agent of which herd, and who still waits for a tree.

use std::collections::VecDeque;

use bevy_asset::Assets;
use bevy_ecs::entity::{EntityGeneration, EntityIndexMap};
use bevy_ecs::prelude::*;
use bevy_reflect::PartialReflect;
use slab::Slab;
use treeherd_vm::{AgentId, Drive, Options};

use crate::agents::Order;
use crate::herd::{Herd, HerdId, Log};
use crate::notices::Notice;
use crate::registry::Registry;
use crate::{Behavior, BehaviorTree};

/// How many orders an entity keeps while it waits, since its tree may never load.
const HELD_ORDERS: usize = 256;

#[derive(Resource)]
pub struct Roster {
    pub herds: Slab<Herd>,
    /// By the entity's index.
    seats: Vec<Option<Seat>>,
    queues: Vec<Queue>,
    seed: u64,
    drive: Drive,
}

#[derive(Clone, Copy)]
struct Seat {
    generation: EntityGeneration,
    herd: HerdId,
    agent: AgentId,
}

/// The entities that are about to join one tree, each with the orders that it has been given.
struct Queue {
    behavior: Behavior,
    entities: EntityIndexMap<VecDeque<Order>>,
    /// The version of the asset that was found to lack the tree.
    refused: Option<BehaviorTree>,
}

impl Roster {
    pub fn new(seed: u64, drive: Drive) -> Self {
        Self { herds: Slab::new(), seats: Vec::new(), queues: Vec::new(), seed, drive }
    }

    #[inline]
    fn seat(&self, entity: Entity) -> Option<Seat> {
        let seat = self.seats.get(entity.index_u32() as usize)?;
        seat.filter(|seat| seat.generation == entity.generation())
    }

    pub fn herd(&mut self, id: HerdId) -> &mut Herd {
        &mut self.herds[id.0 as usize]
    }

    pub fn note(&mut self, entity: Entity, notice: Notice, world: &World) {
        match (notice, self.seat(entity)) {
            (Notice::Joined, _) => self.enqueue(entity, world),
            (Notice::Left, Some(seat)) => {
                self.seats[entity.index_u32() as usize] = None;
                self.herd(seat.herd).dismiss(seat.agent);
            }
            (Notice::Left, None) => {
                self.queues.iter_mut().for_each(|queue| _ = queue.entities.swap_remove(&entity));
            }
            (Notice::Toggled, Some(seat)) => self.herd(seat.herd).toggle(seat.agent, world),
            (Notice::Paced, Some(seat)) => self.herd(seat.herd).pace(seat.agent, world),
            (Notice::Toggled | Notice::Paced, None) => {}
        }
    }

    /// Makes agents of the entities whose tree is there. Those that it has no room for wait on.
    pub fn admit(&mut self, world: &World, registry: &Registry) {
        let mut queues = std::mem::take(&mut self.queues);
        queues.retain_mut(|queue| {
            if let Some(id) = self.herd_for(queue, world, registry) {
                queue.entities.retain(|&entity, orders| {
                    let herd = self.herd(id);
                    let Some(agent) = herd.admit(entity, world, registry) else { return true };
                    orders.iter().for_each(|order| herd.obey(agent, order));
                    let index = entity.index_u32() as usize;
                    self.seats.resize(self.seats.len().max(index + 1), None);
                    self.seats[index] =
                        Some(Seat { generation: entity.generation(), herd: id, agent });
                    false
                });
            }
            !queue.entities.is_empty()
        });
        self.queues = queues;
    }

    /// Has agents read their `changed` components, which are of the binding at `index`.
    pub fn read_components<C: PartialReflect>(&mut self, index: usize, changed: &[(Entity, &C)]) {
        // The next loop's stores would keep these cache misses from overlapping.
        for (entity, _) in changed {
            let seat = self.seats.get(entity.index_u32() as usize);
            std::hint::black_box(seat.is_some_and(Option::is_some));
        }
        let share = changed.len() / self.herds.len().max(1);
        let ids = self.herds.iter().next_back().map_or(0, |(last, _)| last + 1);
        let mut batches: Vec<_> = (0..ids).map(|_| Vec::with_capacity(share)).collect();
        for &(entity, component) in changed {
            if let Some(Seat { herd, agent, .. }) = self.seat(entity) {
                batches[herd.0 as usize].push((agent, component));
            }
        }
        for (id, herd) in self.herds.iter_mut().filter(|(id, _)| !batches[*id].is_empty()) {
            herd.read_components(index, &batches[id]);
        }
    }

    /// Gives `order` to one entity, or to all.
    pub fn deliver(&mut self, entity: Option<Entity>, order: Order) {
        let Some(entity) = entity else {
            let obey = |known, (_, herd): (_, &mut Herd)| herd.obey_all(&order) | known;
            if !self.herds.iter_mut().fold(false, obey) {
                self.herds.iter_mut().for_each(|(_, herd)| herd.report_unknown(&order));
            }
            return;
        };
        if let Some(seat) = self.seat(entity) {
            self.herd(seat.herd).obey(seat.agent, &order);
        } else if let Some(held) = self.queues.iter_mut().find_map(|q| q.entities.get_mut(&entity))
        {
            if held.len() == HELD_ORDERS {
                held.pop_front();
            }
            held.push_back(order);
        }
    }

    /// Drops the herds that have neither agents nor an asset.
    pub fn drop_unused(&mut self, assets: &Assets<BehaviorTree>) {
        self.herds.retain(|_, herd| !herd.is_empty() || assets.contains(herd.asset));
    }

    fn enqueue(&mut self, entity: Entity, world: &World) {
        let Some(behavior) = world.get::<Behavior>(entity) else { return };
        let known = self.queues.iter().position(|queue| queue.behavior == *behavior);
        let queue = match known {
            Some(index) => &mut self.queues[index],
            None => self.queues.push_mut(Queue {
                behavior: behavior.clone(),
                entities: EntityIndexMap::new(),
                refused: None,
            }),
        };
        queue.entities.insert(entity, VecDeque::new());
    }

    fn herd_for(
        &mut self,
        queue: &mut Queue,
        world: &World,
        registry: &Registry,
    ) -> Option<HerdId> {
        let asset = queue.behavior.asset.id();
        let source = world.resource::<Assets<BehaviorTree>>().get(asset)?;
        let tree = queue.behavior.tree.as_deref().unwrap_or(source.program().default_tree());
        let known = self.herds.iter().find(|(_, herd)| herd.asset == asset && herd.tree == tree);
        if let Some((_, herd)) = known {
            return Some(herd.id);
        }
        if queue.refused.as_ref().is_some_and(|refused| refused.is(source)) {
            return None;
        }
        let id = HerdId(self.herds.vacant_key() as u32);
        // Herds must not draw the same numbers. Their ids follow the order in which files happen to
        // load, so only one without a path goes by that.
        let file = queue.behavior.asset.path().map_or(id.0.to_string(), ToString::to_string);
        let seed = salt(self.seed, &format!("{}#{tree}", file.replace('\\', "/")));
        let options = Options::new().seed(seed).drive(self.drive);
        let mut log = Log::new(&queue.behavior.asset, tree);
        match Herd::new(id, asset, source, tree, options, log.clone()) {
            Ok(mut herd) => {
                herd.refresh(world, registry);
                self.herds.insert(herd);
                Some(id)
            }
            Err(error) => {
                let trees = source.program().trees().collect::<Vec<_>>().join(", ");
                log.error(format!("{error}; its trees are {trees}"));
                queue.refused = Some(source.clone());
                None
            }
        }
    }
}

/// FNV-1a, which is the same on every platform and in every release.
fn salt(seed: u64, name: &str) -> u64 {
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    seed ^ name.bytes().fold(0xcbf2_9ce4_8422_2325, step)
}
