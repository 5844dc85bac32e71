//! Who is in a crowd, in which group, and at which claim.

use treeherd_vm::{AgentId, Error, NodeState, Thing, Type, Value};
use wasm_bindgen::prelude::*;

use super::{Crowd, seed_of};
use crate::ids;
use crate::refusal::{Refusal, Result, whole};
use crate::values::duration;

#[wasm_bindgen]
impl Crowd {
    pub fn spawn(&mut self, count: f64, tree: Option<String>) -> Result<Vec<f64>> {
        let count = whole("a number of agents", count)?;
        let agents = match tree {
            Some(tree) => self.0.spawn_many_as(&tree, count)?,
            None => self.0.try_spawn_many(count)?,
        };
        self.admit(agents)
    }

    pub fn despawn(&mut self, agent: f64) -> Result<()> {
        Ok(self.0.despawn(ids::agent(agent)?)?)
    }

    pub fn has(&self, agent: f64) -> bool {
        ids::agent(agent).is_ok_and(|agent| self.0.contains(agent))
    }

    pub fn agents(&self) -> Vec<f64> {
        numbers(self.0.agents())
    }

    pub fn set_tree(&mut self, agent: f64, tree: &str) -> Result<()> {
        Ok(self.0.set_tree(ids::agent(agent)?, tree)?)
    }

    pub fn tree_of(&self, agent: f64) -> Result<String> {
        Ok(self.0.tree_of(ids::agent(agent)?)?.into())
    }

    /// Each is a position in `NODE_STATES`, in `src/nodes.ts`.
    pub fn node_states(&self, agent: f64) -> Result<Vec<u8>> {
        let agent = ids::agent(agent)?;
        let nodes = self.0.program().nodes(self.0.tree_of(agent)?)?;
        let states = nodes.map(|node| {
            Ok(match self.0.node_state(agent, node.id())? {
                NodeState::Running => 1,
                NodeState::Succeeded => 2,
                NodeState::Failed => 3,
                _ => 0,
            })
        });
        states.collect()
    }

    pub fn suspend(&mut self, agent: f64) -> Result<()> {
        Ok(self.0.suspend(ids::agent(agent)?)?)
    }

    pub fn resume(&mut self, agent: f64) -> Result<()> {
        Ok(self.0.resume(ids::agent(agent)?)?)
    }

    pub fn is_suspended(&self, agent: f64) -> Result<bool> {
        Ok(self.0.is_suspended(ids::agent(agent)?)?)
    }

    pub fn restart(&mut self, agent: f64) -> Result<()> {
        Ok(self.0.restart(ids::agent(agent)?)?)
    }

    pub fn set_interval(&mut self, agent: f64, milliseconds: Option<f64>) -> Result<()> {
        let agent = ids::agent(agent)?;
        Ok(match milliseconds {
            Some(interval) => self.0.set_interval(agent, duration(interval)?),
            None => self.0.clear_interval(agent),
        }?)
    }

    pub fn seed(&mut self, agent: f64, seed: &JsValue) -> Result<()> {
        Ok(self.0.seed(ids::agent(agent)?, seed_of(seed)?)?)
    }

    pub fn invalidate(&mut self, condition: &str, agent: Option<f64>) -> Result<()> {
        let condition = self.0.program().leaf(condition)?;
        Ok(match agent {
            Some(agent) => self.0.invalidate(ids::agent(agent)?, condition),
            None => self.0.invalidate_all(condition),
        }?)
    }

    pub fn add_group(&mut self) -> Result<f64> {
        let group = self.0.add_group()?;
        if let Err(refusal) = ids::check_room(group.to_bits()) {
            self.0.remove_group(group)?;
            return Err(refusal);
        }
        Ok(ids::of_group(group))
    }

    pub fn remove_group(&mut self, group: f64) -> Result<()> {
        Ok(self.0.remove_group(ids::group(group)?)?)
    }

    pub fn groups(&self) -> Vec<f64> {
        self.0.groups().map(ids::of_group).collect()
    }

    pub fn set_group(&mut self, agent: f64, group: Option<f64>) -> Result<()> {
        Ok(self.0.set_group(ids::agent(agent)?, group.map(ids::group).transpose()?)?)
    }

    pub fn group_of(&self, agent: f64) -> Result<Option<f64>> {
        Ok(self.0.group_of(ids::agent(agent)?)?.map(ids::of_group))
    }

    pub fn members(&self, group: f64) -> Result<Vec<f64>> {
        Ok(numbers(self.0.members(ids::group(group)?)?))
    }

    /// Who holds or waits for `thing`, whose type is `agent`, `handle` or the name of an enum.
    pub fn claimants(&mut self, ty: &str, thing: &JsValue, hold: bool) -> Result<Vec<f64>> {
        let declared = self.0.program().enums().find(|it| it.name() == ty);
        let of = match (ty, declared) {
            ("agent", _) => Type::Agent,
            ("handle", _) => Type::Handle,
            (_, Some(declared)) => Type::Enum(declared.id()),
            _ => return Err(Refusal(format!("there is no enum called `{ty}`"))),
        };
        let list = |crowd: &mut treeherd_vm::Crowd, value| {
            let thing = match (value, of) {
                (Value::Agent(Some(agent)), _) => Thing::Agent(agent),
                (Value::Handle(handle), _) => Thing::Handle(handle),
                (Value::Enum(variant), Type::Enum(id)) => Thing::Variant(id, variant),
                _ => return Ok::<_, Error>(Vec::new()),
            };
            Ok(if hold { numbers(crowd.holders(thing)?) } else { numbers(crowd.waiters(thing)?) })
        };
        self.write(|reader| reader.value(ty, of, thing), list)
    }
}

impl Crowd {
    /// The numbers of new agents. If one can have none, they are all despawned.
    pub(super) fn admit(&mut self, agents: Vec<AgentId>) -> Result<Vec<f64>> {
        if let Err(refusal) = agents.iter().try_for_each(|it| ids::check_room(it.to_bits())) {
            agents.into_iter().try_for_each(|agent| self.0.despawn(agent))?;
            return Err(refusal);
        }
        Ok(numbers(agents))
    }
}

fn numbers(agents: impl IntoIterator<Item = AgentId>) -> Vec<f64> {
    agents.into_iter().map(ids::of_agent).collect()
}
