//! Writes a recording.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::{StoredPhase, causes, facts};
use crate::format::{Envelope, Kind, Listed, Module, TreeDef, TreeId, Writer, version_of};
use crate::record::*;
use crate::{Drive, Outcome, Program};

pub fn recording(recording: &Recording) -> Vec<u8> {
    // The file stops after the last section that has anything in it.
    let has_supplement = !recording.landmarks.is_empty()
        || !recording.earlier.is_empty()
        || recording.counts.sampled_frames > 0
        || recording.agents.iter().any(|agent| !agent.transcript.is_empty());
    let has_names = has_supplement || !recording.names.is_empty();
    let least = version_of(recording.program.module()).max(1 + u32::from(has_names));
    let version = recording.agents.iter().map(version_needed).fold(least, u32::max);
    let mut w = Writer::begin(&Envelope::RECORDING, version);
    part(&mut w, recording);
    if has_names {
        w.list(recording.names.iter(), name);
    }
    if has_supplement {
        supplement(&mut w, recording);
        w.list(recording.earlier.iter(), |w, earlier| {
            part(w, earlier);
            supplement(w, earlier);
        });
    }
    w.finish(&Envelope::RECORDING)
}

fn part(w: &mut Writer, part: &Recording) {
    let module = part.program.module();
    program(w, &part.program, part.tree, part.drive);
    w.number(part.population);
    w.list(part.strings.iter(), |w, (&id, text)| {
        w.number(id);
        w.blob(text.as_bytes());
    });
    w.number(part.first_frame.0);
    frames(w, &part.frames);
    w.list(part.agents.iter(), |w, agent| history(w, module, &module.trees[part.tree], agent));
    counts(w, &part.counts);
}

/// What a part has that the first version lacks.
fn supplement(w: &mut Writer, part: &Recording) {
    landmarks(w, part.first_frame, &part.landmarks);
    sampling(w, &part.counts);
    part.agents.iter().for_each(|agent| transcript(w, agent.first_frame, &agent.transcript));
}

pub fn transcript(w: &mut Writer, mut latest: FrameNumber, frames: &[(FrameNumber, Box<[u8]>)]) {
    w.list(frames.iter(), |w, (frame, cues)| {
        w.number(frame.0 - core::mem::replace(&mut latest, *frame).0);
        w.blob(cues);
    });
}

pub fn sampling(w: &mut Writer, counts: &Counts) {
    w.number(counts.sampled_frames);
    w.flag(counts.is_estimate);
}

pub fn program(w: &mut Writer, program: &Program, tree: TreeId, drive: Drive) {
    w.blob(&program.to_bytes());
    program.write_tree(w, tree);
    w.number(drive.number().get());
}

pub fn frames(w: &mut Writer, frames: &[FrameRecord]) {
    let mut clock = 0;
    w.list(frames.iter(), |w, frame| {
        w.time(frame.clock.0.wrapping_sub(core::mem::replace(&mut clock, frame.clock.0)));
        w.number(frame.ticks);
    });
}

pub fn landmarks(w: &mut Writer, mut latest: FrameNumber, landmarks: &[Landmark]) {
    w.list(landmarks.iter(), |w, &Landmark { frame, kind, clock }| {
        w.number(frame.0 - core::mem::replace(&mut latest, frame).0);
        w.number(kind.number().get());
        w.time(clock.0);
    });
}

fn name(w: &mut Writer, Name { of, since, text }: &Name) {
    w.flag(matches!(of, Named::Group(_)));
    w.number(match *of {
        Named::Agent(id) => id.to_bits(),
        Named::Group(index) => index.into(),
    });
    w.number(since.0);
    w.blob(text.as_bytes());
}

/// The oldest format version that can hold `history`. The first has no dropped results, no
/// further ticks, no spent tests and no senders.
fn version_needed(History { start, facts, .. }: &History) -> u32 {
    let is_new = |fact| {
        matches!(
            fact,
            Fact::Dropped(_, DroppedResult::Known(_))
                | Fact::Again
                | Fact::Spent(_)
                | Fact::From(_)
        )
    };
    let has_new = start.nodes.iter().any(|&mark| StoredPhase::of(mark).1.is_some())
        || facts.iter().any(|&(_, fact)| is_new(fact));
    if has_new { 2 } else { 1 }
}

fn history(w: &mut Writer, module: &Module, tree: &TreeDef, history: &History) {
    w.number(history.slot);
    w.number(history.first_frame.0);
    picture(w, module, tree, &history.start);
    let mut latest = history.first_frame;
    // The reader works these out again.
    let is_implied = |fact| matches!(fact, Fact::Dropped(_, DroppedResult::Unrecorded));
    let stored = Vec::from_iter(history.facts.iter().filter(|&&(_, fact)| !is_implied(fact)));
    w.list(stored.into_iter(), |w, &(frame, happened)| {
        w.number(frame.0 - core::mem::replace(&mut latest, frame).0);
        fact(w, module, happened);
    });
}

pub fn picture(w: &mut Writer, module: &Module, tree: &TreeDef, picture: &Picture) {
    w.flag(picture.present);
    w.flag(picture.suspended);
    picture.keys.rows().for_each(|(key, &value)| w.value(module.keys[key].stored_type(), value));
    for &mark in picture.nodes.iter() {
        let Mark { since, was_found, run, verdict: latest, tested, cooling_until, .. } = mark;
        w.number(StoredPhase::of(mark).number().get());
        w.number(since.0);
        w.flag(was_found);
        w.number(run);
        w.maybe(latest, verdict);
        w.number(tested.0);
        w.maybe(cooling_until, |w, until| w.time(until.0));
    }
    for (key, def) in module.keys.rows() {
        let item = |index| picture.items.get(&(key, index)).copied().unwrap_or_default();
        (0..def.capacity().unwrap_or(0)).for_each(|index| w.value(def.ty, item(index)));
    }
    for (node, _) in tree.nodes.rows().filter(|(_, node)| node.kind == Kind::SlowAbort) {
        w.maybe(picture.nodes[node].aborted_by, |w, by| w.number(by.0));
    }
    if involves_others(module, tree) {
        w.list(Vec::from_iter(picture.relations.facts()).into_iter(), |w, it| fact(w, module, it));
    }
}

fn verdict(w: &mut Writer, Verdict { holds, term }: Verdict) {
    w.flag(holds);
    w.number(term);
}

pub fn fact(w: &mut Writer, module: &Module, fact: Fact) {
    let numbers: &[u32] = match fact {
        Fact::Arrived(Arrival::Spawned) => &[facts::SPAWNED],
        Fact::Arrived(Arrival::Restored) => &[facts::RESTORED],
        Fact::Has { key, .. } => &[facts::HAS, key.0],
        Fact::Runs(node) => &[facts::RUNS, node.0],
        Fact::IsSuspended => &[facts::IS_SUSPENDED],
        Fact::IsVacant => &[facts::IS_VACANT],
        Fact::Wrote { key, .. } => &[facts::WROTE, key.0],
        Fact::Received { event, count } => &[facts::RECEIVED, event.0, count],
        Fact::Field { event, index, .. } => &[facts::FIELD, event.0, index.into()],
        Fact::Delivered { event, count } => &[facts::DELIVERED, event.0, count],
        Fact::Item { key, index, .. } => &[facts::ITEM, key.0, index],
        Fact::Aborting { node, by } => &[facts::ABORTING, node.0, by.0],
        Fact::Released(node) => &[facts::RELEASED, node.0],
        Fact::Again => &[facts::AGAIN],
        Fact::Spent(node) => &[facts::SPENT, node.0],
        Fact::Is(_) => &[facts::IS],
        Fact::IsIn(group) => &[facts::IS_IN, group],
        Fact::From(Origin::Agent(sender)) => &[facts::FROM_AGENT, sender.slot],
        Fact::From(Origin::Despawn(slot)) => &[facts::FROM_DESPAWN, slot],
        Fact::From(Origin::Move) => &[facts::FROM_MOVE],
        Fact::Moved(_) => &[facts::MOVED],
        Fact::Saw { slot, key, .. } => &[facts::SAW, slot, key.0],
        Fact::LostSight { slot, key } => &[facts::LOST_SIGHT, slot, key.0],
        Fact::Cleared { event, index } => &[facts::CLEARED, event.0, index.into()],
        Fact::Queued { node, thing, standing } => {
            &[facts::QUEUED, node.0, standing.number().get(), thing.ty().number().get()]
        }
        Fact::Rival { node, holds, slot } => &[facts::RIVAL, node.0, holds.into(), slot],
        Fact::MoreRivals { node, holds, count } => {
            &[facts::MORE_RIVALS, node.0, holds.into(), count]
        }
        Fact::Suspended => &[facts::SUSPENDED],
        Fact::Resumed => &[facts::RESUMED],
        Fact::Restarted => &[facts::RESTARTED],
        Fact::Became(node) => &[facts::BECAME, node.0],
        Fact::Despawned => &[facts::DESPAWNED],
        Fact::Woke(_) => &[facts::WOKE],
        Fact::Deferred(Delay::Interval) => &[facts::AWAITS_TURN],
        Fact::Deferred(Delay::Budget) => &[facts::CONTROL_ONLY],
        Fact::Deferred(Delay::Host) => &[facts::PASSED_OVER],
        Fact::Ranked(node) => &[facts::RANKED, node.0],
        Fact::Entered(node) => &[facts::ENTERED, node.0],
        Fact::Tested(node, _) => &[facts::TESTED, node.0],
        Fact::Ended(node, outcome) => &[facts::ENDED, node.0, (outcome == Outcome::Success).into()],
        Fact::Dropped(node, result) => {
            &[facts::DROPPED, node.0, (result == DroppedResult::Known(Outcome::Success)).into()]
        }
        Fact::Aborted(node) => &[facts::ABORTED, node.0],
        Fact::Cooling { node, .. } => &[facts::COOLING, node.0],
    };
    numbers.iter().for_each(|&number| w.number(number));
    match fact {
        Fact::Saw { key, value, .. } => w.value(module.keys[key].ty, value),
        Fact::Has { key, value } => w.value(module.keys[key].stored_type(), value),
        Fact::Wrote { key, value, by } => {
            w.value(module.keys[key].stored_type(), value);
            w.maybe(by, |w, node| w.number(node.0));
        }
        Fact::Item { key, value, by, .. } => {
            w.value(module.keys[key].ty, value);
            w.maybe(by, |w, node| w.number(node.0));
        }
        Fact::Field { event, index, value } => {
            w.value(module.events[event].fields[usize::from(index)].ty, value);
        }
        Fact::Is(id) => w.number(id.to_bits()),
        Fact::From(Origin::Agent(sender)) => w.maybe(sender.node, |w, node| w.number(node.0)),
        Fact::Moved(group) => w.maybe(group, Writer::number),
        Fact::Queued { thing, .. } => w.value(thing.ty(), thing.to_raw()),
        Fact::Woke(why) => cause(w, why),
        Fact::Tested(_, result) => verdict(w, result),
        Fact::Cooling { until, .. } => w.time(until.0),
        _ => {}
    }
}

fn cause(w: &mut Writer, cause: Cause) {
    let numbers: &[u32] = match cause {
        Cause::Key(key) => &[causes::KEY, key.0],
        Cause::Event(event) => &[causes::EVENT, event.0],
        Cause::Timer(node) => &[causes::TIMER, node.0],
        Cause::Finished(node) => &[causes::FINISHED, node.0],
        Cause::Invalidated(leaf) => &[causes::INVALIDATED, leaf.0],
        Cause::Unsettled(node) => &[causes::UNSETTLED, node.0],
        Cause::Answered(node) => &[causes::ANSWERED, node.0],
        Cause::Room(node) => &[causes::ROOM, node.0],
        Cause::Fresh => &[causes::FRESH],
        Cause::Review => &[causes::REVIEW],
        Cause::Polled => &[causes::POLLED],
    };
    numbers.iter().for_each(|&number| w.number(number));
}

pub fn counts(w: &mut Writer, counts: &Counts) {
    w.number(counts.frames);
    w.number(counts.ticks);
    counts.visits.iter().for_each(|&visits| w.number(visits));
    w.list(counts.wakes.iter(), |w, (&why, &ticks)| {
        cause(w, why);
        w.number(ticks);
    });
}
