//! Keys, as JavaScript's own values.

use treeherd_vm::AgentId;
use wasm_bindgen::prelude::*;

use super::Crowd;
use crate::ids;
use crate::refusal::{Refusal, Result};
use crate::values::{AgentKey, elements, key_type};

#[wasm_bindgen]
impl Crowd {
    pub fn get(&self, agent: f64, name: &str) -> Result<JsValue> {
        let (agent, program) = (ids::agent(agent)?, self.0.program());
        self.read(|writer| match AgentKey::find(program, name)? {
            AgentKey::One(key) => Ok(writer.key(key.index(), self.0.get(agent, key)?)),
            AgentKey::List(key) => {
                Ok(writer.items(key_type(program, key.index()), self.0.get_list(agent, key)?))
            }
        })
    }

    pub fn set(&mut self, agent: f64, name: &str, given: &JsValue) -> Result<()> {
        self.set_key(ids::agent(agent)?, name, AgentKey::find(self.0.program(), name)?, given)
    }

    /// As in the VM's `set_many`, a write that is refused does not stop the others.
    pub fn set_many(&mut self, agents: &[f64], name: &str, given: &JsValue) -> Result<()> {
        let (agents, key) = (ids::agents(agents)?, AgentKey::find(self.0.program(), name)?);
        let count = agents.len();
        let values = elements(given).filter(|values| values.len() == count);
        let values =
            values.ok_or_else(|| Refusal(format!("expected an array of length {count}")))?;
        let mut result = Ok(());
        for (index, (agent, value)) in agents.into_iter().zip(values).enumerate() {
            if let Err(Refusal(cause)) = self.set_key(agent, name, key, &value) {
                result = result.and(Err(Refusal(format!("item {index} of the batch: {cause}"))));
            }
        }
        result
    }

    pub fn get_shared(&self, name: &str) -> Result<JsValue> {
        let key = self.0.program().shared(name)?;
        self.read(|writer| Ok(writer.key(key.index(), self.0.get_shared(key)?)))
    }

    pub fn set_shared(&mut self, name: &str, given: &JsValue) -> Result<()> {
        let key = self.0.program().shared(name)?;
        self.write(
            |reader| reader.key(key.index(), given),
            |crowd, value| crowd.set_shared(key, value),
        )
    }

    pub fn get_group_key(&self, group: f64, name: &str) -> Result<JsValue> {
        let (group, key) = (ids::group(group)?, self.0.program().group_key(name)?);
        self.read(|writer| Ok(writer.key(key.index(), self.0.get_group_key(group, key)?)))
    }

    pub fn set_group_key(&mut self, group: f64, name: &str, given: &JsValue) -> Result<()> {
        let (group, key) = (ids::group(group)?, self.0.program().group_key(name)?);
        self.write(
            |reader| reader.key(key.index(), given),
            |crowd, value| crowd.set_group_key(group, key, value),
        )
    }
}

impl Crowd {
    fn set_key(
        &mut self,
        agent: AgentId,
        name: &str,
        key: AgentKey,
        given: &JsValue,
    ) -> Result<()> {
        match key {
            AgentKey::One(key) => self.write(
                |reader| reader.key(key.index(), given),
                |crowd, value| crowd.set(agent, key, value),
            ),
            AgentKey::List(key) => self.write(
                |reader| reader.items(name, key_type(reader.program, key.index()), given),
                |crowd, items| crowd.set_list(agent, key, &items),
            ),
        }
    }
}
