//! Carries out steps on a crowd of one.

use std::fmt;

use treeherd_vm::format::{EventId, Home, KeyId, LeafId};
use treeherd_vm::{AgentId, Crowd, Error, Event, Leaf, Options, Program, Value};

use super::host::{Answer, ScriptedHost};
use super::literal::Literal;
use super::step::{Outs, Step};
use crate::notation;
use crate::wording::printable;

/// One thing that the host was told, or that `print` showed.
#[derive(Debug)]
pub struct TraceLine {
    /// The number of the scenario's line that holds the step.
    pub(super) step: usize,
    frame: u64,
    pub(super) text: String,
}

impl fmt::Display for TraceLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.frame, self.text)
    }
}

pub struct Player<'a> {
    program: &'a Program,
    crowd: Crowd,
    agent: AgentId,
    host: ScriptedHost<'a>,
    frame: u64,
    trace: Vec<TraceLine>,
}

impl<'a> Player<'a> {
    pub fn new(program: &'a Program, tree: &str, options: Options) -> Result<Self, Error> {
        let mut crowd = Crowd::with_options(program, tree, options)?;
        let agent = crowd.spawn();
        let host = ScriptedHost::new(program.module());
        Ok(Self { program, crowd, agent, host, frame: 0, trace: Vec::new() })
    }

    pub fn into_trace(self) -> Vec<TraceLine> {
        self.trace
    }

    /// Plays the step that is written on `line`.
    pub fn play(&mut self, step: &Step, line: usize) -> Result<(), Error> {
        self.perform(step)?;
        let frame = self.frame;
        let told = self.host.told.drain(..).map(|text| printable(&text).into_owned());
        self.trace.extend(told.map(|text| TraceLine { step: line, frame, text }));
        self.host.error.take().map_or(Ok(()), Err)
    }

    fn perform(&mut self, step: &Step) -> Result<(), Error> {
        let agent = self.agent;
        match step {
            Step::Tick(dt) => {
                self.frame += 1;
                self.crowd.tick(*dt, &mut self.host);
            }
            Step::Set(key, literal) => self.set(*key, literal)?,
            Step::Print(key, name) => {
                let value = self.show(*key)?;
                self.host.told.push(format!("print {name} = {value}"));
            }
            Step::Send(event, fields) => {
                let (event, fields) = self.event(*event, fields)?;
                self.crowd.send(agent, event, &fields)?;
            }
            Step::Broadcast(event, fields) => {
                let (event, fields) = self.event(*event, fields)?;
                self.crowd.broadcast(event, &fields)?;
            }
            Step::Finish(leaf, outs, outcome) => {
                let outs = self.outs(outs)?;
                let running: Vec<_> = self.crowd.running(self.leaf(*leaf)?)?.collect();
                for ticket in running {
                    self.crowd.finish_with(ticket, *outcome, &outs)?;
                }
            }
            Step::Answer(leaf, outs, status) => {
                self.host.answers[*leaf] = Answer { status: *status, outs: self.outs(outs)? };
            }
            Step::Invalidate(leaf) => self.crowd.invalidate(agent, self.leaf(*leaf)?)?,
            Step::Interval(interval) => self.crowd.set_interval(agent, *interval)?,
            Step::Suspend => self.crowd.suspend(agent)?,
            Step::Resume => self.crowd.resume(agent)?,
            Step::Restart => self.crowd.restart(agent)?,
        }
        Ok(())
    }

    fn set(&mut self, id: KeyId, literal: &Literal) -> Result<(), Error> {
        let (key, value) = (&self.program.module().keys[id], self.value(literal)?);
        match key.home {
            Home::Host => self.host.properties[id] = value,
            Home::Shared => self.crowd.set_shared(self.program.shared(&key.name)?, value)?,
            Home::Agent | Home::Private(_) => {
                self.crowd.set(self.agent, self.program.key(&key.name)?, value)?;
            }
        }
        Ok(())
    }

    fn show(&self, id: KeyId) -> Result<String, Error> {
        let module = self.program.module();
        let key = &module.keys[id];
        let value = match key.home {
            Home::Host => self.host.properties[id],
            Home::Shared => self.crowd.get_shared(self.program.shared(&key.name)?)?,
            Home::Agent | Home::Private(_) => {
                self.crowd.get(self.agent, self.program.key(&key.name)?)?
            }
        };
        Ok(notation::value(module, key.ty, value, |id| self.crowd.string(id)))
    }

    fn leaf(&self, id: LeafId) -> Result<Leaf, Error> {
        self.program.leaf(&self.program.module().leaves[id].name)
    }

    fn event(&mut self, id: EventId, fields: &[Literal]) -> Result<(Event, Vec<Value>), Error> {
        let event = self.program.event(&self.program.module().events[id].name)?;
        Ok((event, fields.iter().map(|field| self.value(field)).collect::<Result<_, _>>()?))
    }

    fn outs(&mut self, outs: &Outs) -> Result<Vec<(usize, Value)>, Error> {
        outs.iter().map(|(at, literal)| Ok((*at, self.value(literal)?))).collect()
    }

    fn value(&mut self, literal: &Literal) -> Result<Value, Error> {
        match literal {
            Literal::Value(value) => Ok(*value),
            Literal::Text(text) => self.crowd.intern(text).map(Value::String),
        }
    }
}
