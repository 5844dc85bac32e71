//! Where the whole crowd's work went.

use std::cmp::Reverse;

use serde::Serialize;
use treeherd_vm::format::NodeId;
use treeherd_vm::internals::recording::{Cause, Counts, Recording};

use super::data::Source;
use super::pool::{Line, Pooled, Pools};
use crate::describe::{Decorator, Flow, Leaf};
use crate::wording::{counted, printable};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Crowd {
    work: String,
    all_ticks: u64,
    estimated: bool,
    visits: Vec<u64>,
    causes: Vec<Tally>,
}

#[derive(Serialize)]
struct Tally {
    line: Pooled,
    ticks: u64,
}

impl Crowd {
    pub fn new(source: &Source, is_one_of_several: bool, pools: &mut Pools) -> Self {
        let Recording { counts, first_frame, .. } = source.recording;
        let tally = |(&cause, &ticks)| Tally { line: line(source, cause, pools), ticks };
        let mut causes: Vec<_> = counts.wakes.iter().map(tally).collect();
        causes.sort_by_key(|tally| Reverse(tally.ticks));
        let mut work = work(source.recording);
        if is_one_of_several {
            let last = source.recording.end().0.saturating_sub(1);
            work = format!("Under the program of frames {first_frame} to {last}: {work}");
        }
        Self {
            work,
            all_ticks: counted_ticks(counts),
            estimated: counts.is_estimate,
            visits: source.outline.nodes().iter().map(|node| counts.visits[node.id]).collect(),
            causes,
        }
    }
}

/// The ticks that the visits and causes are of. A debugger's samples may be of only some frames.
fn counted_ticks(counts: &Counts) -> u64 {
    if counts.sampled_frames == 0 {
        return counts.ticks;
    }
    let share = counts.sampled_frames as f64 / counts.frames.max(1) as f64;
    let ticks = (counts.ticks as f64 * share).round() as u64;
    counts.wakes.values().copied().fold(ticks, u64::max)
}

fn work(Recording { counts, frames, .. }: &Recording) -> String {
    if counts.frames == 0 {
        return "No frame was recorded.".to_owned();
    }
    let visits: f64 = counts.visits.iter().map(|&visits| visits as f64).sum();
    let mut work = format!(
        "{} in {}. On average, {:.1} ticks a frame",
        counted(counts.ticks as usize, "tick"),
        counted(counts.frames as usize, "frame"),
        counts.ticks as f64 / counts.frames as f64,
    );
    // Every tick has a cause, so a recording with ticks and no causes did not count them.
    work += &match counts.ticks > 0 && counts.wakes.is_empty() && counts.sampled_frames == 0 {
        true => {
            ". Visits and wake-ups were not counted: record with `count_crowd` for those.".into()
        }
        false => format!(" and {:.1} visits a tick.", visits / counted_ticks(counts).max(1) as f64),
    };
    if counts.sampled_frames > 0 {
        let how = if counts.is_estimate {
            "estimates (≈), from a sample of the agents"
        } else {
            "those"
        };
        let sampled = counted(counts.sampled_frames as usize, "frame");
        work += &format!(" Visits and wake-ups are {how} in {sampled}.");
    }
    if counts.frames > frames.len() as u64 {
        work += &format!(" The timeline has only the latest {}.", counted(frames.len(), "frame"));
    }
    work
}

/// Why a node that the last tick left `Unsettled` needs another.
fn unsettled(source: &Source, node: NodeId) -> &'static str {
    let (shown, flow) = (&source.outline[node], source.flow(node));
    if shown.host.is_some() {
        "asking the host in every tick"
    } else if flow == Flow::Leaf(Leaf::Action { updates: true }) {
        "being updated in every tick"
    } else if flow.is(Decorator::Loop) || flow.is(Decorator::For) {
        "beginning another round"
    } else if shown.parent.is_none() {
        "beginning again from the top"
    } else {
        "being tried again, since it may call the host, draw, or go another way"
    }
}

fn line(source: &Source, cause: Cause, pools: &mut Pools) -> Pooled {
    let Source { recording, outline, explainer, .. } = source;
    let module = recording.program.module();
    let named = |kind, name| (format!("{kind} `{}`", printable(name)), None);
    let at = |node, what| (format!("`{}` {what}", outline[node].title()), Some(&outline[node]));
    let (text, node) = match cause {
        Cause::Key(key) if module.keys[key].is_internal() => {
            ("the progress of a node".to_owned(), None)
        }
        Cause::Key(key) => named("the key", &module.keys[key].name),
        Cause::Event(event) => named("the event", &module.events[event].name),
        Cause::Invalidated(leaf) => named("the host invalidating", &module.leaves[leaf].name),
        Cause::Timer(node) => at(node, "coming due"),
        Cause::Finished(node) => at(node, "finished by the host"),
        Cause::Answered(node) => at(node, "granted or refused"),
        Cause::Room(node) => at(node, "having room"),
        Cause::Unsettled(node) if explainer.is_joint(node) => {
            ("a tree beginning again from the top".to_owned(), None)
        }
        Cause::Unsettled(node) => at(node, unsettled(source, node)),
        Cause::Fresh => ("being new or restarted".to_owned(), None),
        Cause::Review => ("the start of recording, a load or a reload".to_owned(), None),
        Cause::Polled => ("the `polling` drive".to_owned(), None),
    };
    let position = node.and_then(|node| node.position).map(|position| position.to_string());
    let [text, position] = [text, position.unwrap_or_default()].map(|it| pools.texts.add(it));
    pools.lines.add(Line(
        Pooled::default(),
        text,
        position,
        node.map(|node| node.index),
        Vec::new(),
    ))
}
