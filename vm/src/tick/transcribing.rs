//! The host of a chosen agent, which notes each call and its answer for the transcript.

use alloc::vec::Vec;
use core::time::Duration;

use crate::format::{KeyId, LeafId, Passing};
use crate::record::{Cue, Datum, Exchange, Keys, Verb, datum, key_data};
use crate::values::Raw;
use crate::world::World;
use crate::{
    AgentId, Call, Host, HostMethod, Key, Outcome, Program, Property, Status, Ticket, Value,
};

/// It is not generic, so that a game has one more copy of the interpreter however many hosts it has.
pub struct Transcribing<'a> {
    host: &'a mut dyn Host,
    world: &'a World,
    keys: Keys,
    pub cues: Vec<Cue>,
}

impl<'a> Transcribing<'a> {
    pub fn new(host: &'a mut dyn Host, world: &'a World) -> Self {
        Self { host, world, keys: Keys::default(), cues: Vec::new() }
    }

    /// Has `method` make the call, and gives its answer.
    fn pass_on(
        &mut self,
        verb: Verb,
        call: &mut Call<'_>,
        method: impl FnOnce(&mut dyn Host, &mut Call<'_>) -> Option<Status>,
    ) -> Status {
        if call.is_removed() {
            self.cues.push(Cue::OwedCall);
            return method(self.host, call).unwrap_or(Status::Running);
        }
        let count = if matches!(verb, Verb::Start | Verb::Call) { call.arg_count() } else { 0 };
        let args = (0..count).map(|at| self.argument(call, at)).collect();
        self.keys.refresh(&call.agent, |_| {});
        let status = method(self.host, call);
        let (mut outs, mut writes) = (Vec::new(), Vec::new());
        self.keys.refresh(&call.agent, |key| {
            let is_given = |&at: &usize| {
                [Passing::Out, Passing::OutList]
                    .map(|it| call.out_argument(at, it))
                    .contains(&Some(key))
            };
            match (0..call.params().len()).find(is_given) {
                Some(at) => outs.push((at as u32, key_data(&call.agent, key))),
                None => writes.push((key, key_data(&call.agent, key))),
            }
        });
        let leaf = LeafId(call.leaf().index() as u32);
        self.cues.push(Cue::Call(Exchange { verb, leaf, args, status, outs, writes }.into()));
        status.unwrap_or(Status::Running)
    }

    fn argument(&self, call: &Call<'_>, at: usize) -> Vec<Datum> {
        let Some(param) = call.params().nth(at) else { return Vec::new() };
        let datum = |value: Value| datum(self.world, param.ty(), Raw::of(value));
        match param.passing() {
            Passing::Value | Passing::Out => call.arg(at).into_iter().map(datum).collect(),
            Passing::List | Passing::OutList => {
                call.list(at).into_iter().flatten().map(datum).collect()
            }
        }
    }

    /// A property's key and its `value`, unless it cannot hold that.
    fn property(&self, property: Property, value: Value) -> Option<(KeyId, Datum)> {
        let key = KeyId(property.index() as u32);
        let value = self.world.admit_key(key, value).ok()?;
        Some((key, datum(self.world, self.world.module().keys[key].ty, value)))
    }
}

#[deny(clippy::missing_trait_methods, reason = "a default would hide a call from the game's host")]
impl Host for Transcribing<'_> {
    fn serves(&self, method: HostMethod) -> bool {
        self.host.serves(method)
    }

    fn start(&mut self, call: &mut Call<'_>, ticket: Ticket) -> Status {
        self.pass_on(Verb::Start, call, |host, call| Some(host.start(call, ticket)))
    }

    fn update(&mut self, call: &mut Call<'_>, ticket: Ticket, elapsed: Duration) -> Status {
        self.pass_on(Verb::Update, call, |host, call| Some(host.update(call, ticket, elapsed)))
    }

    fn abort(&mut self, call: &mut Call<'_>, ticket: Ticket) {
        self.pass_on(Verb::Abort, call, |host, call| {
            host.abort(call, ticket);
            None
        });
    }

    fn suspend(&mut self, call: &mut Call<'_>, ticket: Ticket) {
        self.pass_on(Verb::Suspend, call, |host, call| {
            host.suspend(call, ticket);
            None
        });
    }

    fn resume(&mut self, call: &mut Call<'_>, ticket: Ticket) {
        self.pass_on(Verb::Resume, call, |host, call| {
            host.resume(call, ticket);
            None
        });
    }

    fn instant(&mut self, call: &mut Call<'_>) -> Outcome {
        let status = self.pass_on(Verb::Call, call, |host, call| Some(host.instant(call).into()));
        (status == Status::Success).into()
    }

    fn condition(&mut self, call: &mut Call<'_>) -> bool {
        let ask = |host: &mut dyn Host, call: &mut Call<'_>| Outcome::from(host.condition(call));
        self.pass_on(Verb::Call, call, |host, call| Some(ask(host, call).into())) == Status::Success
    }

    fn get_property(
        &mut self,
        program: &Program,
        agent: AgentId,
        property: Property,
    ) -> Option<Value> {
        let value = self.host.get_property(program, agent, property)?;
        self.cues
            .extend(self.property(property, value).map(|(key, value)| Cue::Read { key, value }));
        Some(value)
    }

    fn set_property(
        &mut self,
        program: &Program,
        agent: AgentId,
        property: Property,
        value: Value,
    ) {
        self.cues
            .extend(self.property(property, value).map(|(key, value)| Cue::Wrote { key, value }));
        self.host.set_property(program, agent, property, value);
    }

    fn key_changed(&mut self, agent: AgentId, key: Key) {
        self.host.key_changed(agent, key);
    }

    fn tree_changed(&mut self, agent: AgentId, tree: &str) {
        self.host.tree_changed(agent, tree);
    }

    fn root_ended(&mut self, agent: AgentId, outcome: Outcome) {
        self.host.root_ended(agent, outcome);
    }

    fn root_skipped(&mut self, agent: AgentId) {
        self.host.root_skipped(agent);
    }
}
