//! Fills an agent's tracks, by watching the replay that explains its frames.

use std::collections::{BTreeMap, BTreeSet};

use treeherd_vm::Nanos;
use treeherd_vm::format::{EventId, Id, KeyId, NodeId};
use treeherd_vm::internals::recording::{Arrival, Fact, FrameNumber, History, Phase, Picture};

use super::agent::{Agent, Answer, Presence, ProgramTracks, ShownPhase, State};
use super::data::Source;
use super::pool::{self, Pooled, Pools};
use super::track::{FrameIndex, Track};
use crate::explain::{Explanation, Replay, tell};
use crate::wording::printable;

/// How many running leaves are named on the timeline.
const MOST_NAMED: usize = 4;

/// Adds one part's `history` to the tracks of `agent`, and gives those that go by its program.
pub fn add_history(
    source: &Source,
    history: &History,
    agent: &mut Agent,
    pools: &mut Pools,
) -> ProgramTracks {
    let (module, rows) = (source.recording.program.module(), source.outline.nodes().len());
    let first = source.index(history.first_frame);
    let tracks = ProgramTracks {
        first,
        phases: vec![Track::default(); rows],
        verdicts: vec![Track::default(); rows],
        cooldowns: vec![Track::default(); rows],
        keys: vec![Track::default(); module.keys.len() + source.derived.len()],
        lets: vec![Track::default(); source.lets.len()],
        events: vec![Track::default(); module.events.len()],
    };
    let mut writer = TrackWriter {
        source,
        pools,
        agent,
        tracks,
        frame: FrameIndex(first.0 - 1),
        is_resuming: false,
        written: BTreeMap::new(),
        has_news: false,
        timers: module.keys.ids().filter(|&key| source.explainer.is_timer(key)).collect(),
        running: BTreeSet::new(),
        cooling: BTreeMap::new(),
        mail: BTreeMap::new(),
    };
    let mut replay = Replay::new(source.explainer, history);
    writer.begin(&replay);
    for frame in (history.first_frame.0..source.recording.end().0).map(FrameNumber) {
        writer.frame.0 += 1;
        let explanation = tell(&mut replay, frame, |replay, fact| {
            writer.note(&replay.picture, fact);
            writer.note_resumption(replay, fact);
        });
        writer.end_frame(&replay, explanation);
    }
    // The next part may not have the slot.
    let (agent, end) = (writer.agent, source.index(source.recording.end()));
    agent.presence.set(end, Presence::Unknown);
    agent.doing.set(end, Pooled::default());
    writer.tracks
}

/// The latest of an event to be sent to the agent.
#[derive(Default)]
struct Mail {
    waiting: u32,
    fields: Vec<String>,
}

struct TrackWriter<'a> {
    source: &'a Source<'a>,
    pools: &'a mut Pools,
    agent: &'a mut Agent,
    tracks: ProgramTracks,
    frame: FrameIndex,
    /// Whether the facts are still telling what the agent has brought along from the part before.
    is_resuming: bool,
    /// The keys that have a new value in this frame, each with whether it was written or only found.
    written: BTreeMap<KeyId, bool>,
    /// Whether anything else has changed that a `let` or a derived value may hang on.
    has_news: bool,
    /// These change in every frame while they count.
    timers: Vec<KeyId>,
    /// The rows that run and have no children.
    running: BTreeSet<usize>,
    /// The rows that refuse entry, and until when.
    cooling: BTreeMap<usize, Nanos>,
    mail: BTreeMap<EventId, Mail>,
}

impl TrackWriter<'_> {
    /// Notes the state that the history starts from.
    fn begin(&mut self, replay: &Replay<'_>) {
        let picture = &replay.picture;
        for node in picture.nodes.ids() {
            if picture.nodes[node].phase != Phase::Unseen {
                self.note_phase(picture, node);
            }
            if let Some(verdict) = picture.nodes[node].verdict {
                self.note_verdict(node, verdict.holds);
            }
        }
        self.written.extend(picture.keys.ids().map(|key| (key, true)));
        self.note_keys(replay);
    }

    /// Notes a `fact` that `picture` already shows.
    fn note(&mut self, picture: &Picture, fact: Fact) {
        match fact {
            Fact::Arrived(arrival) => {
                self.forget();
                if arrival == Arrival::Spawned {
                    self.agent.spawns.mark(self.frame, true);
                }
            }
            Fact::Has { key, .. } | Fact::Item { key, .. } => {
                _ = self.written.entry(key).or_default()
            }
            Fact::Wrote { key, .. } => _ = self.written.insert(key, true),
            Fact::Runs(node)
            | Fact::Entered(node)
            | Fact::Ended(node, _)
            | Fact::Cooling { node, .. } => self.note_phase(picture, node),
            Fact::Aborted(node) => {
                self.note_phase(picture, node);
                self.note_abort(node);
            }
            Fact::Tested(node, verdict) => self.note_verdict(node, verdict.holds),
            Fact::Received { event, count } => {
                let mail = self.mail.entry(event).or_default();
                *mail = Mail { waiting: mail.waiting.saturating_add(count), fields: Vec::new() };
                self.note_event(event, "waiting");
            }
            Fact::Field { event, index, value } => {
                let module = self.source.recording.program.module();
                let field = &module.events[event].fields[usize::from(index)];
                let value = self.source.explainer.value(field.ty, value);
                let text = format!("{}: {value}", printable(&field.name));
                let fields = &mut self.mail.entry(event).or_default().fields;
                fields.truncate(index.into());
                fields.push(text);
                self.note_event(event, "waiting");
            }
            Fact::Delivered { event, count } => {
                self.mail.entry(event).or_default().waiting = count;
                self.note_event(event, "delivered");
                self.mail.remove(&event);
                self.has_news |= !self.source.derived.is_empty();
            }
            Fact::Is(_)
            | Fact::IsIn(_)
            | Fact::Moved(_)
            | Fact::Saw { .. }
            | Fact::LostSight { .. }
            | Fact::Cleared { .. } => self.has_news = true,
            Fact::Woke(_) => self.agent.wakes.mark(self.frame, true),
            Fact::Deferred(_)
            | Fact::IsSuspended
            | Fact::IsVacant
            | Fact::Suspended
            | Fact::Resumed
            | Fact::Restarted
            | Fact::Despawned
            | Fact::Again
            | Fact::Aborting { .. }
            | Fact::Released(_)
            | Fact::Spent(_)
            | Fact::Dropped(..)
            | Fact::Became(_)
            | Fact::From(_)
            | Fact::Queued { .. }
            | Fact::Rival { .. }
            | Fact::MoreRivals { .. }
            | Fact::Ranked(_) => {}
        }
    }

    /// Puts the keys that outlast a reload before the part's first frame, since they did not change.
    fn note_resumption(&mut self, replay: &Replay<'_>, fact: Fact) {
        if fact == Fact::Arrived(Arrival::Restored) {
            self.is_resuming = self.frame == self.tracks.first && !replay.history.start.present;
        }
        self.is_resuming &= !matches!(fact, Fact::Wrote { .. } | Fact::Woke(_));
        if self.is_resuming && (self.has_news || !self.written.is_empty()) {
            self.frame.0 -= 1;
            self.note_keys(replay);
            self.frame.0 += 1;
        }
    }

    /// Forgets the slot's earlier state, but for its keys.
    fn forget(&mut self) {
        let ProgramTracks { phases, verdicts, cooldowns, events, .. } = &mut self.tracks;
        phases.iter_mut().for_each(|track| track.set(self.frame, ShownPhase::default()));
        verdicts.iter_mut().for_each(|track| track.set(self.frame, Answer::default()));
        cooldowns.iter_mut().chain(events).for_each(|it| it.set(self.frame, Pooled::default()));
        self.running.clear();
        self.cooling.clear();
        self.mail.clear();
    }

    fn note_phase(&mut self, picture: &Picture, node: NodeId) {
        let shown = &self.source.outline[node];
        let mark = &picture.nodes[node];
        if let Some(until) = mark.cooling_until {
            self.cooling.insert(shown.index, until);
        }
        if shown.id != node {
            return;
        }
        let state = State::of(mark, self.source.outline.was_skipped(node, picture));
        let track = &mut self.tracks.phases[shown.index];
        track.mark(self.frame, track.change_in(self.frame).unwrap_or_default().then(state));
        if mark.phase == Phase::Running && shown.children.is_empty() {
            self.running.insert(shown.index);
        } else {
            self.running.remove(&shown.index);
        }
    }

    /// An abort goes from the inside out, so the first of a frame is of the innermost node.
    fn note_abort(&mut self, node: NodeId) {
        let shown = &self.source.outline[node];
        if shown.id == node && self.agent.aborts.change_in(self.frame).is_none() {
            self.agent.aborts.mark(self.frame, shown.index as u32);
        }
    }

    fn note_verdict(&mut self, node: NodeId, holds: bool) {
        // A row has room for one answer, which must not be taken for that of another test.
        let shown = &self.source.outline[node];
        if shown.tests == [node] {
            self.tracks.verdicts[shown.index].mark(self.frame, Answer(Some(holds)));
        }
    }

    /// Notes the keys that have changed, and works the `let`s out again if there are any.
    fn note_keys(&mut self, replay: &Replay<'_>) {
        let Source { explainer, lets, derived, .. } = self.source;
        let mut keys = std::mem::take(&mut self.written);
        self.timers.iter().for_each(|&timer| _ = keys.entry(timer).or_default());
        for (&key, &was_written) in &keys {
            let text = self.pools.texts.add(explainer.contents_text(key, &replay.contents(key)));
            let track = &mut self.tracks.keys[key.index()];
            if was_written { track.mark(self.frame, text) } else { track.set(self.frame, text) }
        }
        if keys.is_empty() && !std::mem::take(&mut self.has_news) && self.frame >= self.tracks.first
        {
            return;
        }
        for (derived, track) in derived.iter().rev().zip(self.tracks.keys.iter_mut().rev()) {
            track.set(self.frame, self.pools.texts.add(derived.text(replay)));
        }
        for (listed, track) in lets.iter().zip(&mut self.tracks.lets) {
            let text = replay.evaluate(listed.code).map(|(ty, raw)| explainer.value(ty, raw));
            track.set(self.frame, self.pools.texts.add(text.unwrap_or_default()));
        }
    }

    fn note_event(&mut self, event: EventId, state: &str) {
        let Mail { waiting, fields } = &self.mail[&event];
        let mut text = format!("{waiting} {state}");
        if !fields.is_empty() {
            text += &format!(" ({})", fields.join(", "));
        }
        self.tracks.events[event.index()].mark(self.frame, self.pools.texts.add(text));
    }

    fn end_frame(&mut self, replay: &Replay<'_>, explanation: Explanation) {
        let picture = &replay.picture;
        self.note_keys(replay);
        self.is_resuming = false;
        let Self { source, pools, agent, tracks, frame, .. } = self;
        let Source { recording, outline, .. } = source;
        agent.presence.set(*frame, Presence::of(picture, replay.current.delay.is_some()));

        let name = replay.explainer.agent_name(agent.slot, replay.frame);
        agent.name.set(*frame, pools.texts.add(name.unwrap_or_default()));

        let running = self.running.iter().take(MOST_NAMED).filter(|_| picture.present);
        let names: Vec<_> = running.map(|&row| outline.nodes()[row].title()).collect();
        agent.doing.set(*frame, pools.texts.add(names.join(", ")));

        let now = recording.frame(explanation.frame).map(|record| record.clock);
        self.cooling.retain(|&row, &mut until| {
            let cools = now < Some(until);
            let text = format!("cooling until {:.3} s", until.0 as f64 / 1e9);
            tracks.cooldowns[row].set(*frame, pools.texts.add(if cools { &text } else { "" }));
            cools
        });

        let lines = explanation.lines.into_iter().map(|line| {
            let texts = [line.topic.label().into(), line.text, line.position.unwrap_or_default()];
            let [topic, text, position] = texts.map(|text| pools.texts.add(text));
            let row = line.node.map(|node| outline[node].index);
            let index = |frame| source.index(frame);
            let links = line.links.iter().map(|link| {
                let name = replay.explainer.agent(link.slot, link.frame.unwrap_or(replay.frame));
                pool::Link(pools.texts.add(name), link.slot, link.frame.map(index))
            });
            let links = links.collect();
            pools.lines.add(pool::Line(topic, text, position, row, links))
        });
        let lines = lines.collect();
        let headline = pools.texts.add(explanation.headline);
        agent.why.set(*frame, pools.explanations.add(pool::Explanation(headline, lines)));
    }
}
