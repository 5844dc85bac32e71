//! What a frame lists, in columns.

use js_sys::Array;
use treeherd_vm::{AgentId, Call, FrameStats, Passing, Value};
use wasm_bindgen::JsValue;

use super::Relay;
use crate::ids;
use crate::values::Writer;

/// As `NoticeKind` in `src/frame.ts`.
#[derive(Clone, Copy)]
pub enum Kind {
    Start,
    Abort,
    Instant,
    Suspend,
    Resume,
    TreeChanged,
    RootSucceeded,
    RootFailed,
    RootSkipped,
}

#[derive(Default)]
pub struct Notices {
    kinds: Vec<u8>,
    agents: Vec<f64>,
    serials: Vec<u32>,
    /// Positions in `names`.
    leaves: Vec<u32>,
    names: Array,
    /// It has a hole for each notice with no arguments.
    args: Array,
}

impl Notices {
    pub const NO_NAME: u32 = u32::MAX;

    pub fn add_name(&mut self, name: &str) -> u32 {
        self.names.push(&name.into()) - 1
    }

    pub fn push(&mut self, kind: Kind, agent: AgentId, serial: u32, name: u32) {
        self.kinds.push(kind as u8);
        self.agents.push(ids::of_agent(agent));
        self.serials.push(serial);
        self.leaves.push(name);
    }

    pub fn push_call(&mut self, kind: Kind, call: &Call, serial: u32, name: u32) {
        if call.arg_count() > 0 {
            self.args.set(self.kinds.len() as u32, arguments(call));
        }
        self.push(kind, call.agent(), serial, name);
    }

    pub fn hand_over(&self, relay: &Relay, stats: FrameStats) {
        let FrameStats { ticks, visits, starts, waiting, tests, flips, dropped_events, .. } = stats;
        let stats = [ticks, visits, starts, waiting, tests, flips, dropped_events];
        let Self { kinds, agents, serials, leaves, names, args } = self;
        relay.list(kinds, agents, serials, leaves, names, args, &stats.map(|it| it as f64));
    }
}

/// An array of a call's arguments, if it has any that its program's declarations can name.
pub fn arguments(call: &Call) -> JsValue {
    if call.arg_count() == 0 || call.is_removed() {
        return JsValue::UNDEFINED;
    }
    let writer = Writer { program: call.program(), text: &|id| call.text(id) };
    let args = call.params().enumerate().map(|(at, param)| match param.passing() {
        Passing::List | Passing::OutList => call.list(at).map(|it| writer.items(param.ty(), it)),
        _ => call.arg::<Value>(at).map(|it| writer.value(param.ty(), it)),
    });
    Array::from_iter(args.map(Result::unwrap_or_default)).into()
}
