//! One frame, told as its facts go by.

use std::collections::BTreeSet;
use std::ops::Range;

use treeherd_vm::format::{EventId, Home, KeyId, Kind, NodeId};
use treeherd_vm::internals::recording::{Arrival, Delay, Fact, FrameNumber, Phase, Verdict};
use treeherd_vm::{Drive, Outcome};

use super::contents::Contents;
use super::replay::Replay;
use super::{Explanation, Line, Topic};
use crate::describe::{Choice, Decorator, Flow, Leaf};
use crate::notation;
use crate::outline::Edge;
use crate::wording::{counted, finished_by_host, past_tense};

/// Of the tests that did not flip, a frame tells no more than this.
const MOST_STEADY_TESTS: usize = 8;

#[derive(Default)]
struct Story {
    lines: Vec<Line>,
    steady_tests: usize,
    received: BTreeSet<EventId>,
    cooling: BTreeSet<NodeId>,
    /// The index of the latest `started` line. When `Flee` displaces `Walk`, the facts are "entered
    /// `Flee`, aborted `Walk`", but the host hears of the abort first. So that line goes in here.
    starting: Option<usize>,
    /// The write whose facts are going by. That of a list has one for each item.
    write: Option<Write>,
    /// The index of the latest tick's first line.
    tick: usize,
    acts: Acts,
    /// The lines of the frame's landmarks, until the agent's arrival has been told.
    landmarks: Vec<Line>,
}

/// Each node that may have reached another agent, with the lines of its tick up to there. Each tick is
/// also listed whole, under no node, for what the host may have done in its calls.
pub type Acts = Vec<(Option<NodeId>, Range<usize>)>;

/// A write by the tree.
struct Write {
    key: KeyId,
    by: NodeId,
    from: Contents,
}

/// Replays the next frame, and explains it. `after` is shown each fact once it has taken effect.
pub fn tell(
    replay: &mut Replay<'_>,
    frame: FrameNumber,
    after: impl FnMut(&Replay<'_>, Fact),
) -> Explanation {
    let (told, _) = tell_alone(replay, frame, after);
    Explanation { lines: replay.explainer.with_chains(replay.history.slot, told.lines), ..told }
}

/// The same, without following any cause into another recording.
pub fn tell_alone(
    replay: &mut Replay<'_>,
    frame: FrameNumber,
    after: impl FnMut(&Replay<'_>, Fact),
) -> (Explanation, Acts) {
    let mut story = Story { landmarks: replay.explainer.landmark_lines(frame), ..Story::default() };
    // An agent that was chosen after them has no arrival.
    if replay.history.during(frame).all(|fact| fact != Fact::Arrived(Arrival::Restored)) {
        story.lines.append(&mut story.landmarks);
    }
    replay.play(frame, |replay, fact| story.observe(replay, fact), after);
    story.end_write(replay);
    let (explainer, ticked) = (replay.explainer, replay.current.ticked);
    story.end_tick(replay);
    if let Some(untold @ 1..) = story.steady_tests.checked_sub(MOST_STEADY_TESTS) {
        let text = format!("and {}, none of which flipped", counted(untold, "other test"));
        story.lines.push(explainer.line(Topic::Guard, None, text));
    }
    if replay.picture.present {
        story.close(replay);
    }
    (Explanation { frame, ticked, headline: headline(replay), lines: story.lines }, story.acts)
}

fn headline(replay: &Replay<'_>) -> String {
    let since = |what: &str, frame: Option<FrameNumber>| match (frame, replay.restored) {
        (Some(frame), _) => format!("since {what} {frame}"),
        (None, Some(frame)) => {
            format!("since before the {} in frame {frame}", replay.explainer.landmark_noun(frame))
        }
        (None, None) => "since before its recorded frames".to_owned(),
    };
    match (replay.current.delay, replay.explainer.recording.drive) {
        _ if !replay.picture.present => "not in the crowd".to_owned(),
        _ if replay.picture.suspended => format!("suspended {}", since("frame", replay.toggled)),
        (_, Drive::Polling) if replay.current.ticked => "polled".to_owned(),
        _ if replay.current.ticked => "woke".to_owned(),
        (Some(Delay::Interval), _) => "waiting for its turn in its interval".to_owned(),
        (Some(Delay::Budget), _) => "waiting for room in the crowd's budget".to_owned(),
        (Some(Delay::Host), _) => "passed over, as the host did not tick its range".to_owned(),
        (None, _) => format!("asleep {}", since("its tick in frame", replay.last_tick)),
    }
}

impl Story {
    fn observe(&mut self, replay: &Replay<'_>, fact: Fact) {
        let explainer = replay.explainer;
        let by_host = |text: &str| Some(explainer.line(Topic::Host, None, text));
        let about = |topic, node, rest: &str| {
            Some(explainer.line(topic, node, explainer.name(node) + rest))
        };
        self.note_act(replay, fact);
        if let Fact::Wrote { key, by: Some(by), .. } | Fact::Item { key, by: Some(by), .. } = fact {
            return self.begin_write(replay, key, by);
        }
        self.end_write(replay);
        if !matches!(
            fact,
            Fact::Dropped(..) | Fact::Aborted(_) | Fact::Cooling { .. } | Fact::Wrote { .. }
        ) {
            self.starting = None;
        }
        if let Fact::Aborted(node) = fact
            && let Some(leaf) = (replay.current.lacking_items.get(&node).copied())
                .or_else(|| replay.current.displacements.ended_by(node))
        {
            // Its line goes after those of the handlers that have run meanwhile, or away if it got no call.
            let started = about(Topic::Started, leaf, "");
            let at = self.lines.iter().rposition(|line| Some(line) == started.as_ref());
            let line = at.map(|at| self.lines.remove(at));
            self.starting = None;
            if leaf == node {
                return;
            }
            self.starting = line.is_some().then_some(self.lines.len());
            self.lines.extend(line);
        }
        let line = match fact {
            Fact::Arrived(Arrival::Spawned) => by_host("spawned it"),
            Fact::Arrived(Arrival::Restored)
                if explainer.recording.landmarks_in(replay.frame).is_empty() =>
            {
                by_host("loaded a save or restored a snapshot")
            }
            Fact::Arrived(Arrival::Restored) => return self.lines.append(&mut self.landmarks),
            Fact::Suspended => by_host("suspended it"),
            Fact::Resumed => by_host("resumed it"),
            Fact::Restarted => by_host(&replay.restart()),
            Fact::Moved(None) => by_host("took it out of its group"),
            Fact::Moved(group) => by_host(&format!("put it in {}", replay.group(group))),
            Fact::Became(node) => Some(replay.becoming(node)),
            // In a handler of the abort that an earlier one has caused.
            Fact::Entered(node)
                if replay.became().is_some()
                    && explainer.flow(node) == Flow::Leaf(Leaf::Become) =>
            {
                about(Topic::Tree, node, " comes later, and stands instead")
            }
            Fact::Aborted(node) if explainer.flow(node).is(Decorator::Claim) => {
                replay.release(node)
            }
            Fact::Despawned => by_host("despawned it"),
            Fact::Woke(_) if replay.current.awaits_tick() => {
                // The tick after a hold goes on from what caused the one before.
                if !replay.current.released {
                    self.end_tick(replay);
                }
                return self.lines.extend(replay.wake_up());
            }
            // An event that no tick was needed for has not been told yet.
            Fact::Again if replay.current.awaits_tick() => {
                return self.lines.extend(replay.unseen_events(&[], "; that woke nothing"));
            }
            Fact::Received { event, .. } => return self.received.extend([event]),
            Fact::Released(node) => {
                let text =
                    format!("{} is over, so what waited for it goes on", replay.hold_name(node));
                Some(explainer.line(Topic::Ended, node, text))
            }
            Fact::Tested(node, verdict)
                if explainer.outline.shows_test(node) && !explainer.is_of_run(node) =>
            {
                self.test(replay, node, verdict)
            }
            Fact::Entered(node) => {
                self.lines.extend(choice(replay, node).or_else(|| replay.pick(node)));
                let line = explainer.is_activity(node).then(|| about(Topic::Started, node, ""));
                self.starting = line.is_some().then_some(self.lines.len());
                line.flatten()
            }
            Fact::Aborted(node) if explainer.is_activity(node) => {
                let line = match replay.mark(node).dropped.map(finished_by_host) {
                    Some(finished) if has_run_then(replay, node) => {
                        let rest = format!(": {finished}, which counted only for its `then`");
                        about(Topic::Dropped, node, &rest)
                    }
                    Some(finished) => {
                        let rest = format!(": {finished}, but the tree dropped the result");
                        about(Topic::Dropped, node, &rest)
                    }
                    None => about(Topic::Aborted, node, ""),
                };
                match (&mut self.starting, line) {
                    (Some(at), Some(line)) if !replay.current.entered.contains(&node) => {
                        self.lines.insert(*at, line);
                        return *at += 1;
                    }
                    (_, line) => line,
                }
            }
            Fact::Aborted(NodeId::ROOT) if replay.current.ticked && replay.became().is_none() => {
                Some(replay.giving_up(Topic::Aborted))
            }
            Fact::Aborted(node) if explainer.is_host_node(node) => about(Topic::Aborted, node, ""),
            // Once is enough for a cooldown that begins and then refuses entry.
            Fact::Cooling { node, .. } if !self.cooling.insert(node) => None,
            Fact::Ended(node, outcome) => ended(replay, node, outcome),
            Fact::Cooling { node, until } => replay.time_left(Some(until)).and_then(|left| {
                about(Topic::Cooldown, node, &format!(" has {} left", notation::duration(left)))
            }),
            // These show in the lines of other facts, or belong to scaffolding.
            Fact::Has { .. }
            | Fact::Runs(_)
            | Fact::IsSuspended
            | Fact::IsVacant
            | Fact::Wrote { .. }
            | Fact::Item { .. }
            | Fact::Aborting { .. }
            | Fact::Field { .. }
            | Fact::Delivered { .. }
            | Fact::Again
            | Fact::Woke(_)
            | Fact::Deferred(_)
            | Fact::Ranked(_)
            | Fact::Spent(_)
            | Fact::Tested(..)
            | Fact::Dropped(..)
            | Fact::Is(_)
            | Fact::IsIn(_)
            | Fact::From(_)
            | Fact::Saw { .. }
            | Fact::LostSight { .. }
            | Fact::Cleared { .. }
            | Fact::Queued { .. }
            | Fact::Rival { .. }
            | Fact::MoreRivals { .. }
            | Fact::Aborted(_) => None,
        };
        self.lines.extend(line);
    }

    fn note_act(&mut self, replay: &Replay<'_>, fact: Fact) {
        let explainer = replay.explainer;
        let is_outward = |kind: &Kind| {
            let home = kind.written_key().map(|key| explainer.module.keys[key].home);
            matches!(
                kind,
                Kind::Send(..)
                    | Kind::SendTo(..)
                    | Kind::SendToGroup(..)
                    | Kind::Broadcast(..)
                    | Kind::Become(_)
            ) || matches!(home, Some(Home::Shared | Home::Group))
        };
        let node = if let Fact::Entered(node) = fact {
            Some(node).filter(|&node| is_outward(explainer.kind(node)))
        } else if let Fact::Wrote { key, by, .. } = fact {
            by.filter(|_| explainer.remote_keys.contains(&key))
        } else {
            None
        };
        // A loop may come to it many times in one tick.
        let mut in_tick = self.acts.iter().rev().take_while(|(it, _)| it.is_some());
        if node.is_some() && in_tick.all(|(it, _)| *it != node) {
            self.acts.push((node, self.tick..self.lines.len()));
        }
    }

    fn end_tick(&mut self, replay: &Replay<'_>) {
        if replay.current.ticked {
            self.acts.push((None, self.tick..self.lines.len()));
            self.tick = self.lines.len();
        }
    }

    fn begin_write(&mut self, replay: &Replay<'_>, key: KeyId, by: NodeId) {
        let goes_on = self.write.as_ref().is_some_and(|it| (it.key, it.by) == (key, by));
        if goes_on && replay.explainer.is_list(key) {
            return;
        }
        self.end_write(replay);
        let is_shown = !replay.explainer.is_internal(key);
        self.write = is_shown.then(|| Write { key, by, from: replay.contents(key) });
    }

    fn end_write(&mut self, replay: &Replay<'_>) {
        let Some(Write { key, by, from }) = self.write.take() else { return };
        let (transition, writer) = (replay.transition(key, &from), replay.explainer.name(by));
        let text = format!("{transition}, set by {writer}");
        self.lines.push(replay.explainer.line(Topic::Wrote, by, text));
    }

    /// A test is worth a line if it has flipped, or is reached anew.
    fn test(&mut self, replay: &Replay<'_>, node: NodeId, verdict: Verdict) -> Option<Line> {
        let explainer = replay.explainer;
        let before = replay.mark(node).verdict;
        let flipped = before.is_some_and(|before| before.holds != verdict.holds);
        let flow = explainer.flow(node);
        // A reactive node enters each guard before the running one in every tick. One that is
        // false again, and has no `else`, is left out.
        let takes_branch = matches!(flow, Flow::Branch { .. })
            && replay.current.entered.contains(&node)
            && (verdict.holds || explainer.tree.children(node).count() > 1);
        let is_news = match flow.is(Decorator::Restart) {
            true => verdict.holds,
            false => flipped || before.is_none() || takes_branch,
        };
        self.steady_tests += usize::from(is_news && !flipped);
        if !is_news || !flipped && self.steady_tests > MOST_STEADY_TESTS {
            return None;
        }
        let result =
            explainer.verdict(node, if flipped { "is now" } else { "is" }, verdict, before);
        let mut text = result + &explainer.input_values(node, &replay.inputs(node));
        if replay.current.spent.is_some() {
            text += match replay.current.passed.contains(&node) {
                true => ", since an event or a change passes a test only once",
                false => ", without the events and changes that it has already had",
            };
        }
        if flow.is(Decorator::Restart) {
            text += ", so its body begins again";
        }
        Some(explainer.line(Topic::Guard, node, text))
    }

    /// Adds the writes and events that caused no tick, and what is still running.
    fn close(&mut self, replay: &Replay<'_>) {
        let (explainer, current) = (replay.explainer, &replay.current);
        if !current.ticked {
            let is_held = current.delay.is_some() || replay.picture.suspended;
            let remark = match replay.is_up_to_date() {
                true => "; that woke nothing",
                false if is_held => "; that waits for its next tick",
                false => "; under `hybrid` a write wakes nothing",
            };
            self.lines.extend(replay.other_inputs(&[], remark));
            self.lines.extend(replay.remote_changes(&[], remark));
            let withheld = replay.withheld();
            for &event in
                self.received.difference(&withheld).filter(|it| !current.events.contains_key(it))
            {
                let text = format!("{} was sent", replay.event(event));
                self.lines.push(replay.event_line(Topic::Event, event, &text, remark));
            }
        }
        if current.ticked && current.again {
            self.lines.extend(replay.unseen_events(&[], "; that woke nothing"));
        }
        let waiting = replay.waiting_alone().into_iter();
        for node in replay.activities.difference(&current.entered).copied().chain(waiting) {
            let text = format!("{}, {}", explainer.name(node), replay.running_since(node));
            self.lines.push(explainer.line(Topic::Running, node, text));
        }
        self.lines.extend(replay.open_claims());
        self.lines.extend(replay.waiting());
        let root = replay.mark(replay.root());
        if let (Phase::Ended(outcome), false) = (root.phase, current.ticked) {
            let ending = replay.ending(replay.root(), outcome);
            let text = format!("nothing: the tree {ending} in frame {}", root.since);
            self.lines.push(explainer.line(Topic::Running, replay.root(), text));
        }
        if explainer.is_joint(NodeId::ROOT) && replay.became().is_none() {
            self.lines.push(replay.tree_line(Topic::Tree, ""));
        }
    }
}

/// Whether `action` has a `then` block, which has run for it.
fn has_run_then(replay: &Replay<'_>, action: NodeId) -> bool {
    let explainer = replay.explainer;
    let then = explainer.outline[action].parent.filter(|&it| *explainer.kind(it) == Kind::Then);
    then.is_some_and(|then| replay.took_part(then, explainer.tree.nodes[action].end))
}

/// The line for `node`, which is about to end. Most nodes with children get none.
fn ended(replay: &Replay<'_>, node: NodeId, outcome: Outcome) -> Option<Line> {
    let explainer = replay.explainer;
    let line = |topic, rest: &str| explainer.line(topic, node, explainer.name(node) + rest);
    if let Some(call) = replay.ending_call(node, outcome) {
        return Some(line(Topic::Called, &format!(": {}", explainer.host_call(node, call))));
    }
    if outcome == Outcome::Failure
        && let Some(reason) = replay.failure(node)
    {
        return Some(replay.claim_line(Topic::Ended, node, &format!("failed: {reason}")));
    }
    if explainer.flow(node).is(Decorator::Claim) {
        return replay.release(node);
    }
    let (topic, is_skipped) = if node == replay.root() {
        (Topic::Ended, replay.is_root_skipped())
    } else if explainer.is_host_node(node) {
        (Topic::Ended, explainer.outline.is_skipping(node, &replay.picture))
    } else if explainer.is_activity(node) {
        (Topic::Ended, false)
    } else if explainer.flow(node) == Flow::Leaf(Leaf::Instant) {
        (Topic::Called, false)
    } else {
        return None;
    };
    let ending = if is_skipped { "was skipped" } else { past_tense(outcome) };
    Some(line(topic, &format!(" {ending}")))
}

/// Says so if `child` is entered because its parent has picked it.
fn choice(replay: &Replay<'_>, child: NodeId) -> Option<Line> {
    let explainer = replay.explainer;
    let shown = Some(&explainer.outline[child]).filter(|shown| shown.id == child)?;
    let parent = shown.parent?;
    if *explainer.kind(parent) == Kind::Resumable {
        let is_resumed = child != parent.next()
            && replay.participants(parent).next().is_none()
            && replay.current.entered.contains(&parent);
        let text = || format!("{}, where the `resumable sequence` left off", explainer.name(child));
        return is_resumed.then(|| explainer.line(Topic::Chose, child, text()));
    }
    let Some(edge @ (Edge::Weight(_) | Edge::Score(_))) = &shown.edge else {
        let text = || format!("{}, whose turn it is in the `cycle`", explainer.name(child));
        return (explainer.flow(parent) == Flow::Choice(Choice::Cycle))
            .then(|| explainer.line(Topic::Chose, child, text()));
    };
    let values = explainer.input_values(parent, &replay.inputs(parent));
    let text = format!("{}, with `{edge}`{values}", explainer.name(child));
    Some(explainer.line(Topic::Chose, child, text))
}
