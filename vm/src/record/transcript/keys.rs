//! An agent's keys, as a transcript has them.

use alloc::vec::Vec;

use super::Datum;
use crate::Type;
use crate::agent::Agent;
use crate::format::{Home, KeyId, KeyShape};
use crate::values::Raw;
use crate::world::World;

/// A copy of every key and item that an agent reads, in order.
#[derive(Default)]
pub struct Keys(Vec<Raw>);

impl Keys {
    /// Brings the copy up to date, and tells of each key that has `changed`. At first they all have.
    pub fn refresh(&mut self, agent: &Agent<'_>, mut changed: impl FnMut(KeyId)) {
        let (module, plan, mut at) = (agent.world.module(), agent.plan(), 0);
        for key in module.keys.ids() {
            let Some(value) = stored_value(agent, key) else { continue };
            let mut is_new = false;
            for value in [value].into_iter().chain(plan.items(key).ids().map(|it| agent.read(it))) {
                is_new |= self.0.get(at) != Some(&value);
                self.0.resize(self.0.len().max(at + 1), value);
                self.0[at] = value;
                at += 1;
            }
            if is_new && Some(key) != agent.world.tree_key() {
                changed(key);
            }
        }
    }
}

/// What is stored for a key of the agent, of its group or of the crowd. `None` if it has no such key.
#[inline(always)]
pub fn stored_value(agent: &Agent<'_>, key: KeyId) -> Option<Raw> {
    match agent.world.module().keys[key].home {
        Home::Shared | Home::Group => Some(agent.key_value(key)),
        _ => agent.plan().columns[key.into()].exists.then(|| agent.read(key.into())),
    }
}

/// The value of a key: the time left of a timer, and the items of a list.
pub fn key_data(agent: &Agent<'_>, key: KeyId) -> Vec<Datum> {
    let (world, def) = (agent.world, &agent.world.module().keys[key]);
    let datum = |value| datum(world, def.ty, world.roster.current(def.ty, value));
    if def.capacity().is_some() {
        let items = agent.plan().items(key).ids().take(agent.read(key.into()).word() as usize);
        return items.map(|item| datum(agent.read(item))).collect();
    }
    let is_timer = def.shape == KeyShape::Timer;
    alloc::vec![datum(if is_timer { agent.time_left(key) } else { agent.key_value(key) })]
}

pub fn datum(world: &World, ty: Type, value: Raw) -> Datum {
    match ty {
        Type::String => Datum::Text(world.text(value.get()).unwrap_or_default().into()),
        _ => Datum::Bits(value),
    }
}
