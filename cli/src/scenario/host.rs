//! The host of a scenario: it answers as the steps have said, and writes down what it is told.

use std::time::Duration;

use treeherd_vm::format::{KeyId, LeafId, Module, Passing, Table};
use treeherd_vm::{AgentId, Call, Error, Host, Outcome, Property, Status, Ticket, Value};

use crate::notation;

pub struct Answer {
    pub status: Status,
    /// Written to the leaf's `out` parameters at each call.
    pub outs: Vec<(usize, Value)>,
}

pub struct ScriptedHost<'a> {
    module: &'a Module,
    pub answers: Table<LeafId, Answer>,
    /// A value for every key, of which only the properties' are used.
    pub properties: Table<KeyId, Value>,
    /// The trace lines of the current step.
    pub told: Vec<String>,
    /// The first thing that the VM refused during a call, where there is no way to return it.
    pub error: Option<Error>,
}

impl<'a> ScriptedHost<'a> {
    pub fn new(module: &'a Module) -> Self {
        let answers = module.leaves.iter().map(|leaf| Answer {
            status: if leaf.kind.is_action() { Status::Running } else { Status::Success },
            outs: Vec::new(),
        });
        let properties = module.keys.iter().map(|key| key.initial.to_value(key.ty)).collect();
        Self { module, answers: answers.collect(), properties, told: Vec::new(), error: None }
    }

    fn note(&mut self, verb: &str, call: &Call<'_>) {
        self.told.push(format!("{verb} {}", call.name()));
    }

    fn note_with_arguments(&mut self, verb: &str, call: &Call<'_>) {
        match self.arguments(call) {
            Ok(args) => self.told.push(format!("{verb} {}", notation::call(call.name(), args))),
            Err(error) => _ = self.error.get_or_insert(error),
        }
    }

    fn arguments(&self, call: &Call<'_>) -> Result<Vec<(&'a String, String)>, Error> {
        let params = self.module.leaves[leaf_id(call)].params.iter().enumerate();
        params
            .map(|(at, param)| {
                let write =
                    |value| notation::value(self.module, param.ty, value, |id| call.string(id));
                let text = match param.passing {
                    Passing::List => notation::list(call.list::<Value>(at)?.map(write)),
                    _ => write(call.arg(at)?),
                };
                Ok((&param.name, text))
            })
            .collect()
    }

    fn answer(&mut self, call: &mut Call<'_>) -> Status {
        let answer = &self.answers[leaf_id(call)];
        if let Err(error) = answer.outs.iter().try_for_each(|&(at, value)| call.set_out(at, value))
        {
            self.error.get_or_insert(error);
        }
        answer.status
    }
}

fn leaf_id(call: &Call<'_>) -> LeafId {
    LeafId(call.leaf().index() as u32)
}

impl Host for ScriptedHost<'_> {
    fn start(&mut self, call: &mut Call<'_>, _: Ticket) -> Status {
        self.note_with_arguments("start", call);
        self.answer(call)
    }

    fn update(&mut self, call: &mut Call<'_>, _: Ticket, _: Duration) -> Status {
        self.note("update", call);
        self.answer(call)
    }

    fn abort(&mut self, call: &mut Call<'_>, _: Ticket) {
        self.note("abort", call);
    }

    fn suspend(&mut self, call: &mut Call<'_>, _: Ticket) {
        self.note("suspend", call);
    }

    fn resume(&mut self, call: &mut Call<'_>, _: Ticket) {
        self.note("resume", call);
    }

    fn instant(&mut self, call: &mut Call<'_>) -> Outcome {
        if self.condition(call) { Outcome::Success } else { Outcome::Failure }
    }

    fn condition(&mut self, call: &mut Call<'_>) -> bool {
        self.note_with_arguments("call", call);
        self.answer(call) == Status::Success
    }

    fn get_property(&mut self, _: AgentId, property: Property) -> Option<Value> {
        Some(self.properties[KeyId(property.index() as u32)])
    }

    fn set_property(&mut self, _: AgentId, property: Property, value: Value) {
        self.properties[KeyId(property.index() as u32)] = value;
    }

    fn root_ended(&mut self, _: AgentId, outcome: Outcome) {
        let result = if outcome == Outcome::Success { "success" } else { "failure" };
        self.told.push(format!("done {result}"));
    }
}
