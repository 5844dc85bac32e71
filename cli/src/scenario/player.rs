//! Carries out steps on a crowd of one.

use std::fmt;

use treeherd_vm::format::{EventId, Home, KeyId, LeafId};
use treeherd_vm::{
    AgentId, Crowd, Error, Event, Leaf, Options, Program, RecordOptions, Report, StateError, Value,
};

use super::folder::Folder;
use super::host::{Answer, ScriptedHost};
use super::literal::Literal;
use super::memory::Memory;
use super::step::{Outs, Step};
use crate::notation;
use crate::wording::{counted, printable};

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

/// Why a step could not be played.
type Trouble = Box<dyn std::error::Error>;

pub struct Player {
    crowd: Crowd,
    agent: AgentId,
    host: ScriptedHost,
    memory: Memory,
    frame: u64,
    trace: Vec<TraceLine>,
    records: bool,
}

impl Player {
    pub fn new(program: &Program, tree: &str, options: Options) -> Result<Self, Error> {
        let mut crowd = Crowd::with_options(program, tree, options)?;
        let (agent, host) = (crowd.spawn(), ScriptedHost::new(program));
        Ok(Self {
            crowd,
            agent,
            host,
            memory: Memory::default(),
            frame: 0,
            trace: Vec::new(),
            records: false,
        })
    }

    /// Turns the recorder on, with no bounds.
    pub fn recorded(mut self) -> Result<Self, Error> {
        let everything = RecordOptions::new().frames(usize::MAX).bytes_per_agent(usize::MAX);
        self.crowd.start_recording(everything);
        self.crowd.record_agent(self.agent)?;
        Ok(Self { records: true, ..self })
    }

    pub fn recording(&self) -> Option<Vec<u8>> {
        self.crowd.recording()
    }

    pub fn into_trace(self) -> Vec<TraceLine> {
        self.trace
    }

    /// Plays the step that is written on `line`.
    pub fn play(
        &mut self,
        step: &Step,
        line: usize,
        folder: &mut dyn Folder,
    ) -> Result<(), Trouble> {
        self.perform(step, folder)?;
        let frame = self.frame;
        let told = self.host.told.drain(..).map(|text| printable(&text).into_owned());
        self.trace.extend(told.map(|text| TraceLine { step: line, frame, text }));
        self.host.error.take().map_or(Ok(()), |error| Err(error.into()))
    }

    fn perform(&mut self, step: &Step, folder: &mut dyn Folder) -> Result<(), Trouble> {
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
                self.host.answers[*leaf] = Some(Answer { status: *status, outs: self.outs(outs)? });
            }
            Step::Invalidate(leaf) => self.crowd.invalidate(agent, self.leaf(*leaf)?)?,
            Step::Interval(interval) => self.crowd.set_interval(agent, *interval)?,
            Step::Suspend => self.crowd.suspend(agent)?,
            Step::Resume => self.crowd.resume(agent)?,
            Step::Restart => self.crowd.restart(agent)?,
            Step::Save(name) => folder.write(name, &self.crowd.save())?,
            Step::Load(name) => {
                let save = folder.read(name)?;
                self.replace_state(|crowd| crowd.load(&save))
                    .map_err(|trouble| format!("cannot load `{name}`: {trouble}"))?;
            }
            Step::Reload(program) => self.replace_state(|crowd| crowd.reload(program))?,
        }
        Ok(())
    }

    /// Loads or reloads, and has the host follow.
    fn replace_state(
        &mut self,
        replace: impl FnOnce(&mut Crowd) -> Result<Report, StateError>,
    ) -> Result<(), Trouble> {
        self.memory.absorb(&self.host, &self.crowd);
        replace(&mut self.crowd)?;
        self.host = self.memory.host(&mut self.crowd)?;
        let agents = Vec::from_iter(self.crowd.agents());
        let [agent] = agents[..] else {
            let all = counted(agents.len(), "agent");
            return Err(format!("it holds {all}, and a scenario plays one").into());
        };
        self.agent = agent;
        if self.records {
            // A save's agent may be in another slot.
            self.crowd.record_agent(agent)?;
        }
        Ok(())
    }

    fn set(&mut self, id: KeyId, literal: &Literal) -> Result<(), Error> {
        let (value, program) = (self.value(literal)?, self.crowd.program().clone());
        let key = &program.module().keys[id];
        match key.home {
            Home::Host => self.host.properties[id] = value,
            Home::Shared => self.crowd.set_shared(program.shared(&key.name)?, value)?,
            Home::Agent | Home::Private(_) => {
                self.crowd.set(self.agent, program.key(&key.name)?, value)?;
            }
        }
        Ok(())
    }

    fn show(&self, id: KeyId) -> Result<String, Error> {
        let program = self.crowd.program();
        let (module, key) = (program.module(), &program.module().keys[id]);
        let value = match key.home {
            Home::Host => self.host.properties[id],
            Home::Shared => self.crowd.get_shared(program.shared(&key.name)?)?,
            Home::Agent | Home::Private(_) => {
                self.crowd.get(self.agent, program.key(&key.name)?)?
            }
        };
        Ok(notation::value(module, key.ty, value, |id| self.crowd.text(id)))
    }

    fn leaf(&self, id: LeafId) -> Result<Leaf, Error> {
        let program = self.crowd.program();
        program.leaf(&program.module().leaves[id].name)
    }

    fn event(&mut self, id: EventId, fields: &[Literal]) -> Result<(Event, Vec<Value>), Error> {
        let program = self.crowd.program();
        let event = program.event(&program.module().events[id].name)?;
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
