//! A frame: calling the game's handlers, and listing the rest.

mod host;
mod notices;
mod requests;

use std::collections::hash_map::{Entry, HashMap};

use treeherd_vm::{self as vm, FrameStats, StringId};
use wasm_bindgen::prelude::*;

use crate::crowd::Crowd;
use crate::ids;
use crate::refusal::{Refusal, Result};
use crate::values::duration;
use host::Host;

#[wasm_bindgen]
extern "C" {
    /// The class of that name in `src/relay.ts`. None of its methods throws.
    pub type Relay;

    #[wasm_bindgen(method)]
    fn serves(this: &Relay, table: &str) -> bool;
    #[wasm_bindgen(method)]
    fn find(this: &Relay, table: &str, leaf: &str) -> JsValue;
    #[wasm_bindgen(method)]
    fn run(
        this: &Relay,
        handler: &JsValue,
        agent: f64,
        serial: u32,
        args: JsValue,
        elapsed: f64,
        ask: &mut dyn FnMut(String, f64, String, JsValue) -> Result<JsValue>,
    ) -> u8;
    #[wasm_bindgen(method)]
    fn get(this: &Relay, property: &str, agent: f64) -> JsValue;
    #[wasm_bindgen(method)]
    fn set(this: &Relay, property: &str, agent: f64, value: JsValue);
    #[wasm_bindgen(method, js_name = keyChanged)]
    fn key_changed(this: &Relay, agent: f64, key: &str);
    #[wasm_bindgen(method, js_name = treeChanged)]
    fn tree_changed(this: &Relay, agent: f64, tree: &str) -> bool;
    #[wasm_bindgen(method, js_name = rootEnded)]
    fn root_ended(this: &Relay, agent: f64, kind: u8) -> bool;
    #[wasm_bindgen(method)]
    fn refuse(this: &Relay, message: &str);
    #[wasm_bindgen(method)]
    fn list(
        this: &Relay,
        kinds: &[u8],
        agents: &[f64],
        serials: &[u32],
        leaves: &[u32],
        names: &js_sys::Array,
        args: &js_sys::Array,
        stats: &[f64],
    );
}

/// The strings that handlers may give. A crowd's table cannot grow during its frame.
struct Strings(HashMap<String, StringId>);

impl Strings {
    fn id(&self, text: &str) -> Result<StringId> {
        self.0.get(text).copied().ok_or_else(|| {
            Refusal(format!("{text:?} is neither in the program nor among the host's `strings`"))
        })
    }
}

#[wasm_bindgen]
impl Crowd {
    /// `strings` are the host's, and are `None` if there is no host.
    pub fn tick(&mut self, time: f64, relay: &Relay, strings: Option<Vec<String>>) -> Result<()> {
        let time = duration(time)?;
        self.serve(relay, strings, |crowd, host| {
            crowd.check_host(host)?;
            let mut frame = crowd.begin_frame(time);
            frame.ranges(1).for_each(|range| range.tick(host));
            Ok(frame.end_regardless())
        })
    }

    pub fn list_running(
        &mut self,
        agents: &[f64],
        relay: &Relay,
        strings: Option<Vec<String>>,
    ) -> Result<()> {
        let agents = ids::agents(agents)?;
        self.serve(relay, strings, |crowd, host| {
            Ok((FrameStats::default(), crowd.try_list_running(&agents, host).err()))
        })
    }
}

impl Crowd {
    /// Does `work` with a host, and hands over its notices even if an agent's tick went wrong.
    fn serve(
        &mut self,
        relay: &Relay,
        texts: Option<Vec<String>>,
        work: impl FnOnce(&mut vm::Crowd, &mut Host) -> Result<(FrameStats, Option<vm::Error>)>,
    ) -> Result<()> {
        let (program, mut strings) = (self.0.program().clone(), Strings(HashMap::new()));
        let literals = || program.literals().map(String::from);
        let mut texts = texts.into_iter().flat_map(|texts| texts.into_iter().chain(literals()));
        let interned = texts.try_for_each(|text| {
            if let Entry::Vacant(entry) = strings.0.entry(text) {
                let id = self.0.intern(entry.key())?;
                entry.insert(id);
            }
            Ok(())
        });
        let mut host = Host::new(relay, &program, &strings);
        let result = interned.and_then(|()| work(&mut self.0, &mut host)).and_then(|ended| {
            self.read(|writer| host.end(writer, ended.0));
            ended.1.map_or(Ok(()), |fault| Err(fault.into()))
        });
        // In order, since that decides which ids later strings get.
        let mut held = Vec::from_iter(strings.0.into_values());
        held.sort_by_key(|id| id.to_bits());
        held.into_iter().try_for_each(|id| self.0.release(id))?;
        result
    }
}
