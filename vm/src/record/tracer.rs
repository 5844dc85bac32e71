//! The part of the recorder that one range has to itself.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::probe::{Hits, Moment, Probes, Trail};
use super::{Cause, Counts, Fact, Log};
use crate::agent::Agent;
use crate::format::{Kind, NodeId};
use crate::plan::{Note, Plan, Role};
use crate::{Nanos, Outcome, Thing};

#[derive(Default)]
pub struct Tracer {
    pub counts: Counts,
    /// The log of the agent in hand, if it is a chosen one.
    pub log: Option<Log>,
    /// The causes of the tick that is about to begin.
    pub causes: Vec<Cause>,
    /// The node at work, which any write is put down to.
    at: Option<NodeId>,
    /// How much the work of the agent in hand counts for.
    weight: u64,

    /// Those of this frame, once the range has come to an agent that they cover.
    pub probes: Option<Arc<Probes>>,
    pub hits: Hits,
    /// The log that was begun for the agent of the first of those.
    pub log_of_hit: Option<Log>,
    trail: Trail,
    /// Whether the agent in hand leaves a trail.
    has_trail: bool,
}

/// What a tick tells the tracer.
#[derive(Clone, Copy)]
pub enum Report {
    Fact(Fact),
    Note(NodeId, Note),
    Abort { deepest: NodeId, above: NodeId },
    ReturnTo(NodeId),
    CatchUp,
    Deliver,
    Wake,
    Resume,
}

impl Report {
    /// The node that the writes since the last report are put down to. `at` is the node at work.
    #[inline]
    pub fn writer(self, at: &mut Option<NodeId>) -> Option<NodeId> {
        match self {
            // A node that ends or has a verdict has just been at work. One that begins has not.
            Self::Note(node, Note::Ended(_) | Note::Tested(_)) => Some(*at.insert(node)),
            Self::Note(node, Note::Entered | Note::Resumed | Note::Spent)
            | Self::ReturnTo(node) => at.replace(node),
            Self::Abort { deepest, .. } => Some(deepest),
            Self::Fact(_) | Self::CatchUp | Self::Deliver | Self::Wake | Self::Resume => *at,
        }
    }
}

impl Tracer {
    pub fn new(nodes: usize) -> Self {
        Self { counts: Counts::new(nodes), ..Self::default() }
    }

    /// Takes up this frame's `probes`.
    pub fn probe(&mut self, probes: &Arc<Probes>, plan: &Plan) {
        self.probes = Some(probes.clone());
        self.trail.lay_out(plan);
    }

    /// Begins an agent's share of the frame, with its `log` if it is a chosen one.
    pub fn begin(&mut self, agent: &Agent<'_>, log: Option<Log>) {
        let (slot, probes) = (agent.slot(), self.probes.as_deref());
        let sampled = probes.map_or(0, |probes| probes.sample.weight_of(slot));
        self.weight = if agent.world.traces_everyone { 1 } else { sampled };
        let may_hit = |it: &Probes| it.new_log.is_some() && it.breakpoints.cover(slot..slot + 1);
        self.has_trail = log.is_none() && self.hits.total == 0 && probes.is_some_and(may_hit);
        if self.has_trail {
            self.trail.begin(agent);
        }
        self.log = log;
    }

    pub fn add(&mut self, agent: &Agent<'_>, fact: Fact) {
        if let Fact::Aborted(node) = fact {
            self.catch(agent, node, Moment::Abort);
        }
        self.report(agent, Report::Fact(fact));
    }

    /// Logs how the agent has changed since the last fact.
    pub fn catch_up(&mut self, agent: &Agent<'_>) {
        self.report(agent, Report::CatchUp);
    }

    /// Logs the events that the agent has just been given.
    pub fn deliver(&mut self, agent: &Agent<'_>) {
        self.report(agent, Report::Deliver);
    }

    /// Counts and logs the `causes`, since they have led to a tick.
    pub fn wake(&mut self, agent: &Agent<'_>) {
        self.causes.sort_unstable();
        self.causes.dedup();
        self.report(agent, Report::Wake);
        for index in 0..self.causes.len() {
            if self.weight > 0 {
                *self.counts.wakes.entry(self.causes[index]).or_default() += self.weight;
            }
            self.add(agent, Fact::Woke(self.causes[index]));
        }
    }

    #[inline(never)]
    pub fn note(&mut self, agent: &Agent<'_>, node: NodeId, note: Note) {
        match note {
            Note::Entered => self.catch(agent, node, Moment::Enter),
            Note::Ended(outcome) => self.catch(agent, node, outcome.into()),
            Note::Resumed | Note::Spent | Note::Tested(_) => {}
        }
        if matches!(note, Note::Entered | Note::Resumed) {
            self.counts.visits[node] += self.weight;
        }
        self.report(agent, Report::Note(node, note));
    }

    /// Puts the writes that follow down to `node`, which is neither entered nor resumed for them.
    pub fn return_to(&mut self, agent: &Agent<'_>, node: NodeId) {
        self.report(agent, Report::ReturnTo(node));
    }

    /// Notes the abort of `deepest` and of its ancestors below `above`.
    #[inline(never)]
    pub fn abort(&mut self, agent: &Agent<'_>, deepest: NodeId, above: NodeId) {
        if let Some(probes) = &self.probes {
            let catch = |node| probes.catch(agent, node, Moment::Abort, &mut self.hits);
            upwards(agent, deepest, above).for_each(catch);
        }
        self.report(agent, Report::Abort { deepest, above });
    }

    /// Notes when each cooldown now ends, since a suspension has put that off.
    pub fn resume(&mut self, agent: &Agent<'_>) {
        self.report(agent, Report::Resume);
    }

    /// Transcribes whether `thing` has room for a `try claim` that allows so many `places`.
    pub fn note_room(&mut self, agent: &Agent<'_>, thing: Thing, places: u32) {
        if let Some(log) = &mut self.log {
            log.each(|journal| journal.transcriber.note_room(agent.world, thing, places));
        }
    }

    /// Forgets an agent whose tick was cut short, and gives its log back.
    pub fn abandon(&mut self) -> Option<Log> {
        self.at = None;
        self.log.take()
    }

    /// Ends an agent's share of the frame, and gives its log back.
    pub fn leave(&mut self, agent: &mut Agent<'_>) -> Option<Log> {
        self.catch_up(agent);
        if self.has_trail && self.hits.total > 0 {
            self.log_of_hit = self.log_from_trail(agent);
        }
        self.abandon()
    }

    #[inline]
    fn catch(&mut self, agent: &Agent<'_>, node: NodeId, what: Moment) {
        self.probes.iter().for_each(|probes| probes.catch(agent, node, what, &mut self.hits));
    }

    #[inline]
    fn report(&mut self, agent: &Agent<'_>, report: Report) {
        if let Some(log) = &mut self.log {
            write(log, &mut self.at, agent, report);
        } else if self.has_trail {
            self.trail.add(agent, report);
        }
    }

    #[cold]
    fn log_from_trail(&mut self, agent: &mut Agent<'_>) -> Option<Log> {
        let (frame, options) = self.probes.as_ref()?.new_log?;
        self.trail.rewind(agent);
        let mut log = Log::new(agent.world, agent.slot(), Some(agent), frame, options);
        self.trail.replay(agent, |agent, report| write(&mut log, &mut self.at, agent, report));
        log.had_turn = true;
        Some(log)
    }
}

/// Adds what a `report` comes to. `at` is the node at work.
fn write(log: &mut Log, at: &mut Option<NodeId>, agent: &Agent<'_>, report: Report) {
    if !matches!(report, Report::Deliver | Report::Resume) {
        log.catch_up(agent, report.writer(at));
    }
    match report {
        Report::Fact(fact) => log.add(fact),
        Report::Note(node, note) => write_note(log, agent, node, note),
        Report::Abort { deepest, above } => {
            upwards(agent, deepest, above).for_each(|it| stop(log, agent, it, Fact::Aborted(it)));
        }
        Report::ReturnTo(_) | Report::CatchUp => {}
        Report::Deliver => log.deliver(agent),
        Report::Wake => {
            log.look_at_others(agent);
            log.look_at_claims(agent);
        }
        Report::Resume => {
            agent.plan().cooldowns.iter().for_each(|&(node, _)| note_cooling(log, agent, node));
        }
    }
}

fn write_note(log: &mut Log, agent: &Agent<'_>, node: NodeId, note: Note) {
    log.look_at_others(agent);
    if matches!(note, Note::Ended(Outcome::Failure)) {
        log.note_denial(agent, node);
    }
    match note {
        Note::Entered => log.add(Fact::Entered(node)),
        Note::Resumed if is_utility(agent, node) => log.add(Fact::Ranked(node)),
        Note::Resumed => {}
        Note::Spent => log.add(Fact::Spent(node)),
        Note::Tested(verdict) => log.add(Fact::Tested(node, verdict)),
        Note::Ended(outcome) => stop(log, agent, node, Fact::Ended(node, outcome)),
    }
}

/// `deepest` and its ancestors below `above`.
fn upwards(agent: &Agent<'_>, deepest: NodeId, above: NodeId) -> impl Iterator<Item = NodeId> {
    let parent = |&node: &NodeId| Some(agent.plan().nodes[node].parent);
    core::iter::successors(Some(deepest), parent).take_while(move |&node| node > above)
}

/// Logs that `node` has stopped, and whether that leaves it cooling down.
fn stop(log: &mut Log, agent: &Agent<'_>, node: NodeId, fact: Fact) {
    log.add(fact);
    note_cooling(log, agent, node);
}

fn is_utility(agent: &Agent<'_>, node: NodeId) -> bool {
    matches!(agent.world.module().trees[agent.world.tree].nodes[node].kind, Kind::Utility { .. })
}

fn note_cooling(log: &mut Log, agent: &Agent<'_>, node: NodeId) {
    let info = &agent.plan().nodes[node];
    if matches!(info.role, Role::Cooldown { .. }) && agent.row.time(info.state) > agent.world.now {
        log.add(Fact::Cooling { node, until: Nanos(agent.row.time(info.state)) });
    }
}
