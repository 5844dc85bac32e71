//! Carries out a scenario on a crowd.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use treeherd_vm::format::{EventId, Home, KeyId, LeafId};
use treeherd_vm::internals::recording::{FrameNumber, Name, Named, Recording};
use treeherd_vm::{
    AgentId, Crowd, Error, Event, Leaf, Options, Outcome, Program, RecordOptions, Report,
    StateError, Thing, Ticket, Value,
};

use super::answers::SavedAnswers;
use super::cast::Cast;
use super::folder::Folder;
use super::given::Given;
use super::host::{Answer, Answers, ScriptedHost};
use super::lines::{Line, lines};
use super::literal::Literal;
use super::mistake::Mistakes;
use super::names::Names;
use super::reader::Reader;
use super::reloads::Reloads;
use super::roster::{IMPLICIT, Member, Preview};
use super::step::{Calls, Outs, Reply, Step, Subject};
use super::tokens::Tokens;
use super::trace::TraceLine;
use crate::wording::printable;
use crate::{CallLog, TooLong};

/// A recording keeps the latest frames that fit in this many bytes.
const RECORDED_BYTES: usize = 128 << 20;

/// Why a step could not be played.
type StepError = Box<dyn std::error::Error>;

/// A crowd, and the host that a scenario scripts for it. Unlike [`play`](super::play), it gives
/// the trace as it goes, and can record.
pub struct Player {
    pub(crate) crowd: Crowd,
    pub(super) cast: Cast,
    pub(super) log: CallLog<ScriptedHost>,
    tree: String,
    /// The trees that the scenario's steps name.
    other_trees: BTreeSet<String>,
    /// The cast at the scenario's latest `save` to each file.
    saved_casts: HashMap<String, Cast>,
    reloads: Reloads,
    saved: SavedAnswers,
    /// Those who sit the next frame out.
    deferred: BTreeSet<AgentId>,
    /// A number for each thing that a step has occupied or vacated.
    pub(super) things: BTreeMap<Thing, u32>,
    frame: u64,
    /// The names for its recording, if the recorder is on.
    recorded_names: Option<Vec<Name>>,
    has_given_up: bool,
    tell_losses: fn(usize, &Report),
}

impl Player {
    /// A new crowd of `tree`. Its agents come with the first scenario.
    ///
    /// # Errors
    ///
    /// If the program has no such root.
    pub fn new(program: &Program, tree: &str, options: Options) -> Result<Self, Error> {
        Ok(Self {
            crowd: Crowd::with_options(program, tree, options)?,
            cast: Cast::default(),
            log: CallLog::new(ScriptedHost::new(program)),
            tree: tree.to_owned(),
            other_trees: BTreeSet::new(),
            saved_casts: HashMap::new(),
            reloads: Reloads::default(),
            saved: SavedAnswers::default(),
            deferred: BTreeSet::new(),
            things: BTreeMap::new(),
            frame: 0,
            recorded_names: None,
            has_given_up: false,
            tell_losses: |_, _| {},
        })
    }

    /// Has `tell` hear of each `load` or `reload` that loses state, with the number of its line.
    pub fn on_loss(&mut self, tell: fn(usize, &Report)) {
        self.tell_losses = tell;
    }

    /// Turns the recorder on.
    ///
    /// # Errors
    ///
    /// If the crowd refuses to record one of its agents.
    pub fn start_recording(&mut self) -> Result<(), Error> {
        let options = RecordOptions::new().frames(usize::MAX).bytes_per_agent(RECORDED_BYTES);
        self.crowd.start_recording(options.count_crowd(true));
        self.recorded_names = Some(Vec::new());
        self.record_all()
    }

    /// The frames so far, if the recorder is on.
    pub fn recording(&self) -> Option<Vec<u8>> {
        let (bytes, names) = (self.crowd.recording()?, self.recorded_names.clone()?);
        if names.is_empty() {
            return Some(bytes);
        }
        let recording = Recording::from_bytes(&bytes).expect("a crowd's own recording loads");
        Some(Recording { names: names.into(), ..recording }.to_bytes())
    }

    /// Whether a scenario has stopped at a tick that gave up, as one does that reads past the end of a
    /// list. The [`recording`](Self::recording) has that frame.
    pub fn has_given_up(&self) -> bool {
        self.has_given_up
    }

    /// Checks every line of `scenario` and, if none has a mistake, plays it. Each line of the trace
    /// goes to `tell` as its step ends.
    ///
    /// The scenario's own settings are checked but not applied: the caller has chosen already.
    ///
    /// # Errors
    ///
    /// With every mistake in the scenario, or else at the step that could not be played.
    pub fn play(
        &mut self,
        scenario: &str,
        folder: &mut dyn Folder,
        mut tell: impl FnMut(TraceLine) -> Result<(), TooLong>,
    ) -> Result<(), Mistakes> {
        // It is read twice, since its steps would take twenty times the room of its text.
        let instructions = lines(scenario).filter(|line| line.is_instruction());
        let Preview { spawns, trees } = Preview::new(instructions.clone());
        let (mut roster, needs_agent) = (self.cast.roster(), !spawns && self.cast.names.is_empty());
        if needs_agent {
            roster.insert(IMPLICIT, Member::Agent);
        }
        let names = Rc::new(Names::new(self.crowd.program().module(), &self.tree, &trees));
        let mut reader = Reader::new(names.clone(), roster.clone());
        self.reloads = Reloads::default();
        let load = &mut |files: &[_]| self.reloads.names(files, &self.tree, &trees, folder);
        Mistakes::gather(instructions.clone(), |tokens| reader.read(tokens, load).map(drop))?;

        (self.other_trees, self.saved_casts) = (trees, HashMap::new());
        self.add_trees().map_err(Mistakes::unplaced)?;
        if needs_agent {
            self.spawn(IMPLICIT, None).map_err(Mistakes::unplaced)?;
        }
        let mut reader = Reader::new(names, roster);
        for line in instructions {
            self.play_line(&mut reader, line, folder, &mut tell)?;
        }
        Ok(())
    }

    /// Gives a new player a scenario that is yet to be written, whose steps will name these `trees`,
    /// and which either `spawns` its agents or has one. The reader is for [`play_line`](Self::play_line).
    pub(crate) fn begin(&mut self, Preview { spawns, trees }: Preview) -> Result<Reader, Error> {
        let names = Names::new(self.crowd.program().module(), &self.tree, &trees);
        self.other_trees = trees;
        self.add_trees()?;
        if !spawns {
            self.spawn(IMPLICIT, None)?;
        }
        Ok(Reader::new(names.into(), self.cast.roster()))
    }

    /// Reads a step or a setting, and plays it.
    pub(crate) fn play_line(
        &mut self,
        reader: &mut Reader,
        line: Line<'_>,
        folder: &mut dyn Folder,
        tell: impl FnMut(TraceLine) -> Result<(), TooLong>,
    ) -> Result<(), Mistakes> {
        let (root, others) = (&self.tree, &self.other_trees);
        let load = &mut |files: &[_]| self.reloads.names(files, root, others, folder);
        let step = Tokens::new(line.text).and_then(|mut it| reader.read(&mut it, load));
        let Some(step) = step.map_err(|mistake| mistake.on(line))? else { return Ok(()) };
        self.step(&step, line.number, folder, tell)
            .map_err(|error| Mistakes::at_line(line, message(&error)))
    }

    /// The latest agent that was called `name`.
    pub(crate) fn agent(&self, name: &str) -> Option<AgentId> {
        self.cast.agents.get(name).copied()
    }

    /// Plays the step that is written on `line`.
    fn step(
        &mut self,
        step: &Step,
        line: usize,
        folder: &mut dyn Folder,
        tell: impl FnMut(TraceLine) -> Result<(), TooLong>,
    ) -> Result<(), StepError> {
        let printed = self.perform(step, line, folder)?;
        let (calls, frame) = (self.log.take()?.into_iter(), self.frame);
        let calls = calls.map(|call| self.cast.prefix(call.agent) + &call.text);
        calls
            .chain(printed)
            .map(|text| TraceLine { step: line, frame, text })
            .try_for_each(tell)?;
        self.log.inner_mut().error.take().map_or(Ok(()), |error| Err(error.into()))
    }

    /// Gives the line that `step` prints, if it does.
    fn perform(
        &mut self,
        step: &Step,
        line: usize,
        folder: &mut dyn Folder,
    ) -> Result<Option<String>, StepError> {
        let (crowd, agents) = (&mut self.crowd, &self.cast.agents);
        match step {
            Step::Tick(dt) => {
                self.frame += 1;
                // One that has been despawned since has no tick to lose.
                std::mem::take(&mut self.deferred)
                    .into_iter()
                    .for_each(|it| _ = crowd.defer(it, *dt));
                if let Err(error) = crowd.try_tick(*dt, &mut self.log) {
                    // The frame has run to its end, so its calls are told first.
                    self.log.inner_mut().error.get_or_insert(error);
                    self.has_given_up = true;
                }
            }
            Step::Set(subject, key, given) => self.set(subject, *key, given)?,
            Step::Print(printed, label) => {
                return Ok(Some(printable(&format!("{label} = {}", self.show(printed)?)).into()));
            }
            Step::Send(subject, event, fields) => {
                let (event, fields) = self.event(*event, fields)?;
                let (crowd, cast) = (&mut self.crowd, &self.cast);
                match subject {
                    Subject::Crowd => crowd.broadcast(event, &fields)?,
                    Subject::Agent(agent) => crowd.send(cast.agents[agent], event, &fields)?,
                    Subject::Group(group) => {
                        crowd.send_to_group(cast.groups[group], event, &fields)?
                    }
                }
            }
            Step::Finish(agent, leaf, position, outs, outcome) => {
                let (agent, outs) = (agent.as_ref().map(|it| agents[it]), self.outs(outs)?);
                let running = self.crowd.running(self.leaf(*leaf)?)?;
                let running = running.filter(|it| agent.is_none_or(|agent| it.agent() == agent));
                for own in Vec::from_iter(running).chunk_by(|a, b| a.agent() == b.agent()) {
                    let chosen =
                        own.iter().zip(0..).filter(|it| position.is_none_or(|at| at == it.1));
                    chosen.into_iter().try_for_each(|(&it, _)| self.finish(it, *outcome, &outs))?;
                }
            }
            Step::Answer(agent, leaf, calls, Reply { outs, status, writes }) => {
                let agent = agent.as_ref().map(|it| agents[it]);
                let writes =
                    writes.iter().map(|(key, it)| Ok((*key, it.try_map(|it| self.value(it))?)));
                let writes = writes.collect::<Result<_, Error>>()?;
                let answer = Answer { status: *status, outs: self.outs(outs)?, writes };
                let answers = &mut self.log.inner_mut().answers[*leaf];
                match (agent, calls) {
                    (Some(agent), Calls::All) => _ = answers.own.insert(agent, answer),
                    (Some(agent), Calls::Next) => {
                        answers.replies.entry(agent).or_default().push_back(answer)
                    }
                    (Some(agent), &Calls::Notice(verb)) => {
                        answers.notices.entry((agent, verb)).or_default().push_back(answer)
                    }
                    (None, _) => *answers = Answers { usual: Some(answer), ..Answers::default() },
                }
            }
            Step::Invalidate(Some(agent), leaf) => {
                self.crowd.invalidate(self.cast.agents[agent], self.leaf(*leaf)?)?;
            }
            Step::Invalidate(None, leaf) => self.crowd.invalidate_all(self.leaf(*leaf)?)?,
            Step::Interval(agent, interval) => crowd.set_interval(agents[agent], *interval)?,
            Step::Suspend(agent) => crowd.suspend(agents[agent])?,
            Step::Resume(agent) => crowd.resume(agents[agent])?,
            Step::Restart(agent) => crowd.restart(agents[agent])?,
            Step::Defer(agent) => _ = self.deferred.insert(agents[agent]),
            Step::Occupy(ty, thing, taken) => self.occupy(*ty, thing, *taken)?,
            Step::Grant(agent, ty, thing, position) => self.grant(agent, *ty, thing, *position)?,
            Step::Become(agent, tree) => crowd.set_tree(agents[agent], tree)?,
            Step::Spawn(agent, tree) => self.spawn(agent, tree.as_deref())?,
            Step::Despawn(agent) => {
                let agent = agents[agent];
                crowd.despawn(agent)?;
                self.cast.note_despawn(agent);
            }
            Step::AddGroup(name) => {
                let group = crowd.add_group()?;
                self.cast.groups.insert(name.clone(), group);
                self.record(Named::Group(group.index() as u32), name)?;
            }
            Step::SetGroup(agent, group) => {
                crowd.set_group(agents[agent], group.as_ref().map(|it| self.cast.groups[it]))?;
            }
            Step::Save(name) => {
                folder.write(name, &crowd.save())?;
                self.saved_casts.insert(name.clone(), self.cast.clone());
            }
            Step::Load(name) => {
                let (save, cast) = (folder.read(name)?, self.saved_casts.get(name).cloned());
                self.replace_state(line, cast, |crowd| crowd.load(&save))
                    .map_err(|error| format!("cannot load `{name}`: {error}"))?;
            }
            Step::Restore(save) => {
                let host = ScriptedHost::new(self.crowd.program());
                (self.log, self.saved) = (CallLog::new(host), SavedAnswers::default());
                self.replace_state(line, Some(self.cast.detached()), |crowd| crowd.load(save))
                    .map_err(|error| format!("cannot restore: {error}"))?;
            }
            Step::Reload(files) => {
                let program = self.reloads.program(files);
                self.replace_state(line, None, |crowd| crowd.reload(&program))?;
            }
        }
        Ok(None)
    }

    fn spawn(&mut self, name: &str, tree: Option<&str>) -> Result<(), Error> {
        let agent = match tree {
            Some(tree) => self.crowd.spawn_as(tree)?,
            None => self.crowd.try_spawn()?,
        };
        self.cast.add_agent(name, agent);
        self.saved.forget(name);
        self.log.name(agent, name);
        self.log.inner_mut().admit(self.crowd.program(), agent);
        self.record(Named::Agent(agent), name)
    }

    /// Puts an agent or a group in the recording under `name`, if the recorder is on.
    fn record(&mut self, of: Named, name: &str) -> Result<(), Error> {
        let Some(names) = &mut self.recorded_names else { return Ok(()) };
        let since = FrameNumber(self.frame + 1);
        names.extend((name != IMPLICIT).then(|| Name { of, since, text: name.to_owned() }));
        if let Named::Agent(agent) = of { self.crowd.record_agent(agent) } else { Ok(()) }
    }

    /// Gives the crowd the trees that the steps name. Adding one begins another part of a recording,
    /// so none is left until its step.
    fn add_trees(&mut self) -> Result<(), Error> {
        let program = self.crowd.program().clone();
        for tree in program.trees().filter(|&tree| self.other_trees.contains(tree)) {
            if self.crowd.trees().all(|it| it != tree) {
                self.crowd.add_tree(tree)?;
            }
        }
        Ok(())
    }

    fn record_all(&mut self) -> Result<(), Error> {
        self.cast.clone().named().try_for_each(|(of, name)| self.record(of, name))
    }

    /// Loads or reloads, and carries the names and the scripted answers over to the new ids. `cast`
    /// is that of the new state, if it is known to differ.
    fn replace_state(
        &mut self,
        line: usize,
        cast: Option<Cast>,
        replace: impl FnOnce(&mut Crowd) -> Result<Report, StateError>,
    ) -> Result<(), StepError> {
        self.saved.keep(self.log.inner(), &self.crowd, &self.cast);
        let report = replace(&mut self.crowd)?;
        if !report.is_lossless() {
            (self.tell_losses)(line, &report);
        }
        self.add_trees()?;
        let mut cast = cast.unwrap_or_else(|| self.cast.clone());
        cast.move_to(&self.crowd)?;
        self.log = CallLog::new(self.saved.host(&mut self.crowd, &cast)?);
        cast.names.iter().for_each(|(&agent, name)| self.log.name(agent, name));
        self.cast = cast;
        // A save's agents may be in other slots.
        Ok(self.record_all()?)
    }

    fn finish(
        &mut self,
        ticket: Ticket,
        outcome: Outcome,
        outs: &[(usize, Given<Value>)],
    ) -> Result<(), Error> {
        let mut values = Vec::new();
        for (at, given) in outs {
            match given {
                Given::One(value) => values.push((*at, *value)),
                Given::List(items) => _ = self.crowd.set_out_list(ticket, *at, items)?,
            }
        }
        self.crowd.finish_with(ticket, outcome, &values).map(drop)
    }

    fn set(&mut self, subject: &Subject, id: KeyId, given: &Given<Literal>) -> Result<(), Error> {
        let (given, program) = (given.try_map(|it| self.value(it))?, self.crowd.program().clone());
        let (key, crowd, cast) = (&program.module().keys[id], &mut self.crowd, &self.cast);
        match (subject, given) {
            (Subject::Agent(agent), Given::One(value)) if key.home == Home::Host => {
                self.log.inner_mut().properties.insert((cast.agents[agent], id), value);
                Ok(())
            }
            (Subject::Agent(agent), Given::One(value)) => {
                crowd.set(cast.agents[agent], program.key(&key.name)?, value)
            }
            (Subject::Agent(agent), Given::List(items)) => {
                crowd.set_list(cast.agents[agent], program.list_key(&key.name)?, &items)
            }
            (Subject::Group(group), Given::One(value)) => {
                crowd.set_group_key(cast.groups[group], program.group_key(&key.name)?, value)
            }
            (Subject::Crowd, Given::One(value)) => {
                crowd.set_shared(program.shared(&key.name)?, value)
            }
            (Subject::Group(_) | Subject::Crowd, Given::List(_)) => {
                unreachable!("only an agent has lists")
            }
        }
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

    fn outs(&mut self, outs: &Outs) -> Result<Vec<(usize, Given<Value>)>, Error> {
        outs.iter().map(|(at, given)| Ok((*at, given.try_map(|it| self.value(it))?))).collect()
    }

    pub(super) fn value(&mut self, literal: &Literal) -> Result<Value, Error> {
        match literal {
            Literal::Value(value) => Ok(*value),
            Literal::Text(text) => self.crowd.intern(text).map(Value::String),
            // The load of another's save forgets the despawned.
            Literal::Agent(name) => Ok(Value::Agent(self.cast.agents.get(name).copied())),
        }
    }
}

/// The VM advises a game to release some strings, which a scenario cannot do.
fn message(error: &StepError) -> String {
    match error.downcast_ref() {
        Some(Error::TooManyStrings { limit, .. }) => {
            format!("too many different strings: the limit is {limit}, besides the tree's own")
        }
        _ => error.to_string(),
    }
}
