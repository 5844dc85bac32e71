//! The VM's host: it runs a leaf's handler, or lists a call that has none.

use std::time::Duration;

use treeherd_vm::format::KeyId;
use treeherd_vm::{
    self as vm, AgentId, Call, FrameStats, HostMethod, Key, Outcome, Program, Property, Status,
    Ticket, Value,
};
use wasm_bindgen::JsValue;

use super::notices::{Kind, Notices, arguments};
use super::{Relay, Strings, requests};
use crate::ids;
use crate::values::{Reader, Writer, milliseconds};

/// The fields of `Host`, in `src/host.ts`, that have a handler for each leaf.
#[derive(Clone, Copy)]
enum Table {
    Actions,
    Updates,
    Aborts,
    Suspends,
    Resumes,
    Instants,
    Conditions,
}

const TABLES: [&str; 7] =
    ["actions", "updates", "aborts", "suspends", "resumes", "instants", "conditions"];

/// What has been looked up about a leaf in this frame.
#[derive(Clone, Default)]
struct Known {
    handlers: [Option<Option<JsValue>>; TABLES.len()],
    /// Its position among the notices' names.
    name: Option<u32>,
}

pub struct Host<'a> {
    relay: &'a Relay,
    program: &'a Program,
    strings: &'a Strings,
    /// By the leaves' indices. Those that a reload has removed share one more, which is never kept.
    leaves: Vec<Known>,
    notices: Notices,
    /// The VM gives a property's setter no way to read a string, so these wait for the frame's end.
    string_writes: Vec<(AgentId, Property, Value)>,
    /// Whether the game has a `keyChanged`. If not, a `set` node need not leave wasm.
    wants_key_changes: bool,
}

impl<'a> Host<'a> {
    pub(super) fn new(relay: &'a Relay, program: &'a Program, strings: &'a Strings) -> Self {
        let (leaves, notices, string_writes) = Default::default();
        let wants_key_changes = relay.serves("keyChanged");
        Self { relay, program, strings, leaves, notices, string_writes, wants_key_changes }
    }

    pub(super) fn end(&self, writer: &Writer, stats: FrameStats) {
        for &(agent, property, value) in &self.string_writes {
            self.write_property(writer, agent, property, value);
        }
        self.notices.hand_over(self.relay, stats);
    }

    fn write_property(&self, writer: &Writer, agent: AgentId, property: Property, value: Value) {
        let value = writer.key(property.index(), value);
        self.relay.set(self.name_of(property), ids::of_agent(agent), value);
    }

    fn end_root(&mut self, agent: AgentId, kind: Kind) {
        if !self.relay.root_ended(ids::of_agent(agent), kind as u8) {
            self.notices.push(kind, agent, 0, Notices::NO_NAME);
        }
    }

    fn name_of(&self, property: Property) -> &'a str {
        &self.program.module().keys[KeyId(property.index() as u32)].name
    }

    /// Runs the call's handler, or else lists it as `kind`. With neither, there is no answer.
    #[inline(never)]
    fn serve(
        &mut self,
        table: Table,
        kind: Option<Kind>,
        call: &mut Call,
        serial: u32,
        elapsed: Duration,
    ) -> Option<Status> {
        let index = call.leaf().index();
        if self.leaves.len() <= index {
            self.leaves.resize(index + 1, Known::default());
        }
        let known = &mut self.leaves[index];
        if index == self.program.leaves().len() {
            *known = Known::default();
        }
        let handler = known.handlers[table as usize].get_or_insert_with(|| {
            Some(self.relay.find(TABLES[table as usize], call.name())).filter(JsValue::is_object)
        });
        let Some(handler) = handler else {
            if let Some(kind) = kind {
                let name = *known.name.get_or_insert_with(|| self.notices.add_name(call.name()));
                self.notices.push_call(kind, call, serial, name);
            }
            return None;
        };
        let (agent, args) = (ids::of_agent(call.agent()), arguments(call));
        let mut ask = |request: String, id, name: String, given| {
            requests::answer(call, self.strings, (&request, id, &name, &given))
        };
        // As `Answer` in `src/relay.ts`.
        Some(
            match self.relay.run(
                handler,
                agent,
                serial,
                args,
                milliseconds(elapsed.into()),
                &mut ask,
            ) {
                0 => Status::Running,
                1 => Status::Success,
                2 => Status::Failure,
                _ => {
                    call.decline();
                    Status::Failure
                }
            },
        )
    }

    fn tell(
        &mut self,
        table: Table,
        kind: Kind,
        call: &mut Call,
        ticket: Ticket,
    ) -> Option<Status> {
        self.serve(table, Some(kind), call, ids::serial(ticket), Duration::ZERO)
    }
}

impl vm::Host for Host<'_> {
    fn serves(&self, method: HostMethod) -> bool {
        match method {
            HostMethod::Condition => self.relay.serves("conditions"),
            HostMethod::GetProperty | HostMethod::SetProperty => self.relay.serves("properties"),
            _ => true,
        }
    }

    fn start(&mut self, call: &mut Call<'_>, ticket: Ticket) -> Status {
        self.tell(Table::Actions, Kind::Start, call, ticket).unwrap_or(Status::Running)
    }

    fn update(&mut self, call: &mut Call<'_>, ticket: Ticket, elapsed: Duration) -> Status {
        let answer = self.serve(Table::Updates, None, call, ids::serial(ticket), elapsed);
        answer.unwrap_or(Status::Running)
    }

    fn abort(&mut self, call: &mut Call<'_>, ticket: Ticket) {
        self.tell(Table::Aborts, Kind::Abort, call, ticket);
    }

    fn suspend(&mut self, call: &mut Call<'_>, ticket: Ticket) {
        self.tell(Table::Suspends, Kind::Suspend, call, ticket);
    }

    fn resume(&mut self, call: &mut Call<'_>, ticket: Ticket) {
        self.tell(Table::Resumes, Kind::Resume, call, ticket);
    }

    fn instant(&mut self, call: &mut Call<'_>) -> Outcome {
        let answer = self.serve(Table::Instants, Some(Kind::Instant), call, 0, Duration::ZERO);
        (answer != Some(Status::Failure)).into()
    }

    fn condition(&mut self, call: &mut Call<'_>) -> bool {
        let answer = self.serve(Table::Conditions, None, call, 0, Duration::ZERO);
        if answer.is_none() {
            call.decline();
        }
        answer == Some(Status::Success)
    }

    fn get_property(&mut self, _: &Program, agent: AgentId, property: Property) -> Option<Value> {
        let mut own = self.string_writes.iter().rev().take_while(|write| write.0 == agent);
        if let Some(&(.., value)) = own.find(|write| write.1 == property) {
            return Some(value);
        }
        let given = self.relay.get(self.name_of(property), ids::of_agent(agent));
        let mut reader = Reader { program: self.program, string: &mut |it| self.strings.id(it) };
        reader.key(property.index(), &given).inspect_err(|it| self.relay.refuse(&it.0)).ok()
    }

    fn set_property(&mut self, _: &Program, agent: AgentId, property: Property, value: Value) {
        if let Value::String(_) = value {
            return self.string_writes.push((agent, property, value));
        }
        let writer = Writer { program: self.program, text: &|_| None };
        self.write_property(&writer, agent, property, value);
    }

    fn key_changed(&mut self, agent: AgentId, key: Key) {
        if !self.wants_key_changes {
            return;
        }
        let key = &self.program.module().keys[KeyId(key.index() as u32)];
        if !key.is_internal() {
            self.relay.key_changed(ids::of_agent(agent), &key.name);
        }
    }

    fn tree_changed(&mut self, agent: AgentId, tree: &str) {
        if !self.relay.tree_changed(ids::of_agent(agent), tree) {
            let name = self.notices.add_name(tree);
            self.notices.push(Kind::TreeChanged, agent, 0, name);
        }
    }

    fn root_ended(&mut self, agent: AgentId, outcome: Outcome) {
        let kind = if outcome == Outcome::Success { Kind::RootSucceeded } else { Kind::RootFailed };
        self.end_root(agent, kind);
    }

    fn root_skipped(&mut self, agent: AgentId) {
        self.end_root(agent, Kind::RootSkipped);
    }
}
