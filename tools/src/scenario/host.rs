//! The host of a scenario: it answers as the steps have said.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use treeherd_vm::format::{Home, KeyId, LeafId, Table};
use treeherd_vm::internals::recording::Verb;
use treeherd_vm::{AgentId, Call, Error, Host, Outcome, Program, Property, Status, Ticket, Value};

use super::given::Given;

pub struct Answer {
    pub status: Status,
    /// Written to the leaf's `out` parameters at each call.
    pub outs: Vec<(usize, Given<Value>)>,
    /// Written to the agent's keys and properties likewise.
    pub writes: Vec<(KeyId, Given<Value>)>,
}

/// What the host answers to one leaf.
#[derive(Default)]
pub struct Answers {
    /// For every agent that has none of its `own`.
    pub usual: Option<Answer>,
    pub own: BTreeMap<AgentId, Answer>,
    /// Each is for one call, and comes before the others.
    pub replies: BTreeMap<AgentId, VecDeque<Answer>>,
    /// Each is for one `abort`, `suspend` or `resume`.
    pub notices: BTreeMap<(AgentId, Verb), VecDeque<Answer>>,
}

pub struct ScriptedHost {
    /// The answers that steps have given.
    pub answers: Table<LeafId, Answers>,
    /// Every property of every agent.
    pub properties: BTreeMap<(AgentId, KeyId), Value>,
    /// The first thing that the VM refused during a call, where there is no way to return it.
    pub error: Option<Error>,
}

impl ScriptedHost {
    pub fn new(program: &Program) -> Self {
        let answers = program.module().leaves.iter().map(|_| Answers::default()).collect();
        Self { answers, properties: BTreeMap::new(), error: None }
    }

    /// Gives the properties of `agent` their defaults.
    pub fn admit(&mut self, program: &Program, agent: AgentId) {
        let properties = program.module().keys.rows().filter(|(_, key)| key.home == Home::Host);
        self.properties
            .extend(properties.map(|(id, it)| ((agent, id), it.initial.to_value(it.ty))));
    }

    pub fn property(&self, agent: AgentId, key: KeyId) -> Option<Value> {
        self.properties.get(&(agent, key)).copied()
    }

    /// Makes the writes of the answer to `call`, and gives its status.
    fn answer(&mut self, call: &mut Call<'_>, verb: Verb) -> Option<Status> {
        // A leaf that a reload has removed has no row.
        let answers = self.answers.get_mut(call.leaf().index())?;
        let (agent, program) = (call.agent(), call.program());
        let (queue, standing) = match verb {
            Verb::Abort | Verb::Suspend | Verb::Resume => {
                (answers.notices.get_mut(&(agent, verb)), None)
            }
            Verb::Start | Verb::Update | Verb::Call => (
                answers.replies.get_mut(&agent),
                answers.own.get(&agent).or(answers.usual.as_ref()),
            ),
        };
        let reply = queue.and_then(VecDeque::pop_front);
        let answer = reply.as_ref().or(standing)?;
        for (at, given) in &answer.outs {
            let written = match given {
                Given::One(value) => call.set_out(*at, *value),
                Given::List(items) => call.set_out_list(*at, items),
            };
            match written {
                // The last call of a `finally` that a reload removed may have lost its key too.
                Ok(()) | Err(Error::NoSuchArgument { .. }) => {}
                Err(error) => _ = self.error.get_or_insert(error),
            }
        }
        for (id, given) in &answer.writes {
            let key = &program.module().keys[*id];
            let written = match given {
                Given::One(value) if key.home == Home::Host => {
                    self.properties.insert((agent, *id), *value);
                    continue;
                }
                Given::One(value) => program.key(&key.name).and_then(|it| call.set(it, *value)),
                Given::List(items) => {
                    program.list_key(&key.name).and_then(|it| call.set_list(it, items))
                }
            };
            self.error = self.error.take().or(written.err());
        }
        Some(answer.status)
    }
}

impl Host for ScriptedHost {
    fn start(&mut self, call: &mut Call<'_>, _: Ticket) -> Status {
        self.answer(call, Verb::Start).unwrap_or(Status::Running)
    }

    fn update(&mut self, call: &mut Call<'_>, _: Ticket, _: Duration) -> Status {
        self.answer(call, Verb::Update).unwrap_or(Status::Running)
    }

    fn abort(&mut self, call: &mut Call<'_>, _: Ticket) {
        self.answer(call, Verb::Abort);
    }

    fn suspend(&mut self, call: &mut Call<'_>, _: Ticket) {
        self.answer(call, Verb::Suspend);
    }

    fn resume(&mut self, call: &mut Call<'_>, _: Ticket) {
        self.answer(call, Verb::Resume);
    }

    fn instant(&mut self, call: &mut Call<'_>) -> Outcome {
        if self.condition(call) { Outcome::Success } else { Outcome::Failure }
    }

    fn condition(&mut self, call: &mut Call<'_>) -> bool {
        self.answer(call, Verb::Call).is_none_or(|it| it == Status::Success)
    }

    fn get_property(
        &mut self,
        program: &Program,
        agent: AgentId,
        property: Property,
    ) -> Option<Value> {
        // A load can bring an agent that has no name, since it is despawned and has calls still to make.
        let id = KeyId(property.index() as u32);
        let key = &program.module().keys[id];
        Some(self.property(agent, id).unwrap_or(key.initial.to_value(key.ty)))
    }

    fn set_property(&mut self, _: &Program, agent: AgentId, property: Property, value: Value) {
        self.properties.insert((agent, KeyId(property.index() as u32)), value);
    }
}
