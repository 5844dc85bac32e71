//! Events and results.

use js_sys::Array;
use treeherd_vm as vm;
use wasm_bindgen::prelude::*;

use super::Crowd;
use crate::ids;
use crate::refusal::Result;
use crate::values::{Contents, Reader};

#[wasm_bindgen]
impl Crowd {
    pub fn send(&mut self, agent: f64, event: &str, fields: &JsValue) -> Result<()> {
        let agent = ids::agent(agent)?;
        self.write(
            |reader| reader.event(event, fields),
            |crowd, (event, fields)| crowd.send(agent, event, &fields),
        )
    }

    pub fn send_to_group(&mut self, group: f64, event: &str, fields: &JsValue) -> Result<()> {
        let group = ids::group(group)?;
        self.write(
            |reader| reader.event(event, fields),
            |crowd, (event, fields)| crowd.send_to_group(group, event, &fields),
        )
    }

    pub fn broadcast(&mut self, event: &str, fields: &JsValue) -> Result<()> {
        self.write(
            |reader| reader.event(event, fields),
            |crowd, (event, fields)| crowd.broadcast(event, &fields),
        )
    }

    pub fn finish(&mut self, agent: f64, serial: f64, succeeded: bool) -> Result<bool> {
        Ok(self.0.finish(ids::ticket(agent, serial)?, succeeded.into()))
    }

    /// Each of `names` is an `out` parameter of `action`, and `values` has its value.
    pub fn finish_with(
        &mut self,
        agent: f64,
        serial: f64,
        succeeded: bool,
        action: &str,
        names: Vec<String>,
        values: &Array,
    ) -> Result<bool> {
        let ticket = ids::ticket(agent, serial)?;
        let Some(leaf) = self.0.program().leaf(action).ok() else {
            // A reload has removed the action, so its values have nowhere to go.
            return Ok(self.0.finish(ticket, succeeded.into()));
        };
        let read = |reader: &mut Reader| {
            let info = reader.program.leaves().nth(leaf.index());
            let params = info.iter().flat_map(|info| info.params());
            let outs = names.iter().zip(values.iter());
            outs.map(|(name, value)| reader.out(params.clone(), name, &value)).collect()
        };
        self.write(read, |crowd: &mut vm::Crowd, outs: Vec<_>| {
            let mut singles = Vec::new();
            for (at, contents) in outs {
                match contents {
                    Contents::One(value) => singles.push((at, value)),
                    Contents::Items(items) => _ = crowd.set_out_list(ticket, at, &items)?,
                }
            }
            crowd.finish_with(ticket, succeeded.into(), &singles)
        })
    }

    /// Each ticket is an agent and then a serial, here and in `running`.
    pub fn finish_many(&mut self, tickets: &[f64], succeeded: bool) -> Result<usize> {
        let result =
            |&[agent, serial]: &[f64; 2]| Ok((ids::ticket(agent, serial)?, succeeded.into()));
        let results: Vec<_> = tickets.as_chunks().0.iter().map(result).collect::<Result<_>>()?;
        Ok(self.0.finish_many(results))
    }

    pub fn running(&self, action: &str) -> Result<Vec<f64>> {
        let tickets = self.0.running(self.0.program().leaf(action)?)?;
        Ok(tickets.flat_map(|it| [ids::of_agent(it.agent()), ids::serial(it).into()]).collect())
    }
}
