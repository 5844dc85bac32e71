//! A scenario that is played as it is written.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use treeherd_vm::format::{Home, KeyId, KeyShape, Module};
use treeherd_vm::internals::recording::{Datum, Named, Recording};
use treeherd_vm::{AgentId, Nanos, Type, Value};

use crate::FRAME;
use crate::notation;
use crate::scenario::lexer::{Lexer, spelling};
use crate::scenario::lines::Line;
use crate::scenario::reader::Reader;
use crate::scenario::roster::{IMPLICIT, Member, Preview, Roster};
use crate::scenario::step::{Printed, Subject};
use crate::scenario::{NoFolder, Player, Settings, TraceLine};

/// The one group that stands for any that the agent is in.
pub const GROUP: &str = "squad";

/// Why a frame cannot be replayed.
pub type Played<T = ()> = Result<T, String>;

/// What all the stretches of a scenario share.
pub struct Setting {
    pub root: String,
    /// The trees that the agent runs.
    pub trees: BTreeSet<String>,
    /// The agent's name, if it needs none because it is alone.
    pub name: Option<&'static str>,
    /// The work that is left for all attempts together. A unit is a byte of a step, or one item of a search.
    pub work_left: Cell<usize>,
}

impl Setting {
    /// Takes `work` from what is left, so that a small damaged recording cannot ask for hours of it.
    pub fn spend(&self, work: usize) -> Played {
        let left = self.work_left.get().checked_sub(work);
        self.work_left.set(left.unwrap_or(0));
        left.map(drop).ok_or_else(|| "the scenario would take too long to write".to_owned())
    }
}

pub struct Stage<'a> {
    pub setting: &'a Setting,
    pub part: &'a Recording,
    pub module: &'a Module,
    pub player: Player,
    reader: Reader,
    /// The steps so far, with their `>` lines.
    pub text: String,
    /// The recorded agent's name.
    pub own: String,
    /// By the ids that they had in the game.
    pub names: BTreeMap<AgentId, String>,
    /// The latest agent in each of the game's slots, unless that is despawned.
    pub living: BTreeMap<u32, AgentId>,
    /// Frames that are yet to be written, as one `tick`.
    pub pending: Option<Tick>,
}

#[derive(Clone, Copy)]
pub struct Tick {
    pub dt: Nanos,
    pub is_deferred: bool,
}

impl<'a> Stage<'a> {
    pub fn new(part: &'a Recording, setting: &'a Setting) -> Played<Self> {
        let options = Settings { drive: Some(part.drive), ..Settings::default() }.options();
        let preview = Preview { spawns: setting.name.is_none(), trees: setting.trees.clone() };
        let player = Player::new(part.program.source(), &setting.root, options);
        let mut player = player.map_err(|error| error.to_string())?;
        let reader = player.begin(preview).map_err(|error| error.to_string())?;
        let (text, own, names, living, pending) = Default::default();
        Ok(Self {
            setting,
            part,
            module: part.program.module(),
            player,
            reader,
            text,
            own,
            names,
            living,
            pending,
        })
    }

    /// Writes a step and plays it.
    pub fn step(&mut self, step: &str) -> Played {
        self.flush()?;
        self.play(step).map(drop)
    }

    /// The same for a step of the recorded agent.
    pub fn own_step(&mut self, step: &str) -> Played {
        self.step(&(self.prefix() + step))
    }

    /// What stands before the recorded agent's steps and calls.
    pub fn prefix(&self) -> String {
        if self.own == IMPLICIT { String::new() } else { format!("{}: ", self.own) }
    }

    /// Writes the pending frames, in which the agent made no call.
    pub fn flush(&mut self) -> Played {
        let calls = self.pending.take().map(|tick| self.tick(tick)).transpose()?;
        let call = calls.into_iter().flatten().next();
        call.map_or(Ok(()), |call| {
            Err(format!("a replay gives `{call}`, where the game had no call"))
        })
    }

    /// Writes a `tick`, and gives its calls.
    pub fn tick(&mut self, Tick { dt, is_deferred }: Tick) -> Played<Vec<String>> {
        if is_deferred {
            self.play(&(self.prefix() + "defer"))?;
        }
        let is_usual = dt.to_duration() == FRAME;
        let step =
            if is_usual { "tick".to_owned() } else { format!("tick {}", notation::duration(dt)) };
        let (mut lines, end) = (self.play(&step)?, self.prefix() + "done ");
        lines.retain(|line| !line.starts_with(&end));
        Ok(lines)
    }

    fn play(&mut self, text: &str) -> Played<Vec<String>> {
        self.setting.spend(text.len())?;
        let (line, mut lines) = (Line { number: 1, start: 0, text, ending: "" }, Vec::new());
        let tell = |line: TraceLine| {
            lines.push(line.text);
            Ok(())
        };
        let played = self.player.play_line(&mut self.reader, line, &mut NoFolder, tell);
        played.map_err(|it| it.0.into_iter().map(|(it, _)| it.message).collect::<String>())?;
        self.text.extend([text, "\n"]);
        self.text.extend(lines.iter().flat_map(|line| ["> ", line, "\n"]));
        Ok(lines)
    }

    /// Adds an agent that has a name of its own.
    pub fn spawn(&mut self, agent: AgentId, tree: Option<&str>) -> Played<String> {
        self.setting.spend(self.part.names.len() + self.names.len())?;
        let given = self.part.names.iter().find(|name| name.of == Named::Agent(agent));
        let usual = format!("agent_{}", agent.slot());
        let earlier = self.names.keys().filter(|it| it.slot() == agent.slot()).count();
        let numbered = (earlier.max(1) + 1..).map(|number| format!("{usual}_{number}"));
        let mut choices =
            given.map(|it| it.text.clone()).into_iter().chain([usual.clone()]).chain(numbered);
        let name = choices
            .find(|it| is_name(it) && self.reader.roster.get(it).is_none())
            .unwrap_or_default();
        let tree = tree.map(|tree| format!(" as {}", spelling(tree))).unwrap_or_default();
        self.step(&format!("spawn {name}{tree}"))?;
        self.admit(agent, &name);
        Ok(name)
    }

    pub fn admit(&mut self, agent: AgentId, name: &str) {
        self.names.insert(agent, name.to_owned());
        self.living.insert(agent.slot() as u32, agent);
    }

    /// Gives `agent` a stand-in that does nothing, unless it has a name already.
    pub fn introduce(&mut self, agent: AgentId) -> Played {
        if self.names.contains_key(&agent) {
            return Ok(());
        }
        let name = self.spawn(agent, None)?;
        self.step(&format!("{name}: suspend"))
    }

    pub fn despawn(&mut self, agent: AgentId) -> Played {
        let slot = agent.slot() as u32;
        if self.living.get(&slot) == Some(&agent) {
            self.living.remove(&slot);
        }
        let is_alive = |name: &&String| self.reader.roster.get(name) == Some(Member::Agent);
        let step = self.names.get(&agent).filter(is_alive).map(|name| format!("despawn {name}"));
        step.map_or(Ok(()), |step| self.step(&step))
    }

    /// The agents that no step has despawned. The game may have, once nothing referred to one.
    pub fn living_names(&self) -> Vec<String> {
        let living = self.reader.roster.0.iter().filter(|(_, it)| **it == Member::Agent);
        living.map(|(name, _)| name.clone()).collect()
    }

    /// Has the key of the agent called `name` hold `value`, with a step if it does not already.
    pub fn set(&mut self, name: &str, key: KeyId, value: &str) -> Played {
        let def = &self.module.keys[key];
        if self.player.agent(name).is_none()
            || key.0 as usize >= self.part.program.source().module().keys.len()
        {
            return Err("the recording is damaged".to_owned());
        }
        self.setting.spend(value.len())?;
        // What a timer has left depends on the frames that are pending.
        if def.shape == KeyShape::Timer && self.show(name, key)? != value {
            self.flush()?;
        }
        if self.show(name, key)? == value {
            return Ok(());
        }
        let prefix = match def.home {
            Home::Shared => String::new(),
            Home::Group => format!("{GROUP}: "),
            Home::Agent | Home::Private(_) | Home::Host if name == IMPLICIT => String::new(),
            Home::Agent | Home::Private(_) | Home::Host => format!("{name}: "),
        };
        self.step(&format!("{prefix}set {} = {value}", spelling(&def.name)))
    }

    fn show(&mut self, name: &str, key: KeyId) -> Played<String> {
        let printed = Printed::Key(Subject::Agent(name.to_owned()), key);
        self.player.show(&printed).map_err(|error| error.to_string())
    }

    /// The `data` of a key, as a step has it.
    pub fn key_value(&self, key: KeyId, data: &[Datum]) -> String {
        let def = &self.module.keys[key];
        self.value(def.ty, def.capacity().is_some(), data)
    }

    /// One value of type `ty`, or a list of them, as a step and a trace have it.
    pub fn value(&self, ty: Type, is_list: bool, data: &[Datum]) -> String {
        let values = data.iter().map(|datum| match datum {
            Datum::Text(text) => {
                notation::value(self.module, ty, Value::String(Default::default()), |_| Some(text))
            }
            Datum::Bits(bits) => {
                let value = bits.to_value(ty);
                let name =
                    if let Value::Agent(Some(it)) = value { self.names.get(&it) } else { None };
                name.cloned().unwrap_or_else(|| notation::value(self.module, ty, value, |_| None))
            }
        });
        if is_list { notation::list(values) } else { values.collect() }
    }
}

/// Whether a scenario can call an agent `name`.
fn is_name(name: &str) -> bool {
    let token = Lexer::new(name).next().and_then(Result::ok).filter(|token| token.text == name);
    name != GROUP && token.is_some_and(|it| Roster::default().add(&it, Member::Agent).is_ok())
}
