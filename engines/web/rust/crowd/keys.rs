//! One key at a time.

use wasm_bindgen::prelude::*;

use super::Crowd;
use crate::ids;
use crate::refusal::Result;
use crate::values::{AgentKey, key_type};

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
        let agent = ids::agent(agent)?;
        match AgentKey::find(self.0.program(), name)? {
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
