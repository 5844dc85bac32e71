//! All that the page knows. `page/data.js` has the same types.

use std::collections::BTreeMap;

use serde::Serialize;
use treeherd_vm::format::{Kind, NodeId};
use treeherd_vm::internals::recording::{FrameNumber, Landmark, LandmarkKind, Recording};

use super::agent::Agent;
use super::crowd::Crowd;
use super::derived::Derived;
use super::pool::Pools;
use super::program::{Program, is_tracked};
use super::timeline::add_history;
use super::track::FrameIndex;
use crate::describe::{Flow, describe};
use crate::explain::Explainer;
use crate::lets::Listed;
use crate::outline::Outline;
use crate::wording::{counted, grouped};

/// One part of a recording, and the ways to read it.
pub struct Source<'a> {
    pub recording: &'a Recording,
    /// The first frame of the first part.
    origin: FrameNumber,
    pub outline: &'a Outline<'a>,
    pub explainer: &'a Explainer<'a>,
    /// The `let`s whose values the page has.
    pub lets: Vec<Listed<'a>>,
    /// Their tracks follow those of the keys.
    pub derived: Vec<Derived<'a>>,
}

impl<'a> Source<'a> {
    fn new(recording: &'a Recording, explainer: &'a Explainer<'a>, origin: FrameNumber) -> Self {
        let outline = explainer.outline();
        let mut lets = outline.lets().list();
        lets.retain(|it| is_tracked(recording.program.module(), it));
        Self { recording, origin, outline, explainer, lets, derived: Derived::all(recording) }
    }

    pub fn index(&self, frame: FrameNumber) -> FrameIndex {
        FrameIndex(frame.0.saturating_sub(self.origin.0) as i64)
    }

    pub fn kind(&self, node: NodeId) -> &'a Kind {
        &self.recording.program.module().trees[self.recording.tree].nodes[node].kind
    }

    pub fn flow(&self, node: NodeId) -> Flow<'a> {
        describe(self.recording.program.module(), self.kind(node)).flow
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Page {
    summary: String,
    first_frame: String,
    steps: Vec<i64>,
    ticks: Vec<u64>,
    parts: Vec<Part>,
    marks: Vec<Mark>,
    agents: Vec<Agent>,
    #[serde(flatten)]
    pools: Pools,
}

/// The frames from one reload to the next.
#[derive(Serialize)]
struct Part {
    from: FrameIndex,
    to: FrameIndex,
    program: Program,
    #[serde(flatten)]
    crowd: Crowd,
}

/// A reload, a load or a rollback, at the first frame after it.
#[derive(Serialize)]
struct Mark {
    frame: FrameIndex,
    text: &'static str,
}

impl Mark {
    fn new(source: &Source, landmark: &Landmark) -> Self {
        let text = match landmark.kind {
            LandmarkKind::Reload => "reload",
            LandmarkKind::NewTrees => "change of trees",
            LandmarkKind::Load => "load",
            LandmarkKind::Rollback => "rollback",
            LandmarkKind::MappedHandles => "change of handles",
        };
        Self { frame: source.index(landmark.frame), text }
    }
}

impl Page {
    pub fn new(recording: &Recording) -> Self {
        let all = Vec::from_iter(recording.parts());
        let origin = all[0].first_frame;
        let (mut parts, mut marks) = (Vec::new(), Vec::new());
        let (mut agents, mut pools) = (BTreeMap::new(), Pools::default());
        for (index, part) in all.iter().enumerate() {
            let explainer = Explainer::new(part);
            let source = Source::new(part, &explainer, origin);
            for history in &part.agents {
                let new = || Agent::new(history.slot, all.len());
                let agent = agents.entry(history.slot).or_insert_with(new);
                agent.parts[index] = Some(add_history(&source, history, agent, &mut pools));
            }
            marks.extend(part.landmarks.iter().map(|landmark| Mark::new(&source, landmark)));
            parts.push(Part {
                from: source.index(part.first_frame),
                to: source.index(part.end()),
                program: Program::new(&source),
                crowd: Crowd::new(&source, all.len() > 1, &mut pools),
            });
        }
        let frames = Vec::from_iter(all.iter().flat_map(|part| &part.frames));
        let mut last = 0;
        let micros = frames.iter().map(|frame| frame.clock.0 / 1_000);
        Self {
            summary: summary(recording.population, agents.len(), frames.len()),
            first_frame: origin.to_string(),
            steps: micros.map(|clock| clock - std::mem::replace(&mut last, clock)).collect(),
            ticks: frames.iter().map(|frame| frame.ticks).collect(),
            parts,
            marks,
            agents: agents.into_values().collect(),
            pools,
        }
    }
}

fn summary(population: u64, recorded: usize, frames: usize) -> String {
    let recorded = if recorded == 0 { "none".to_owned() } else { grouped(recorded as u64) };
    let agents = counted(population as usize, "agent");
    format!("{agents}, {recorded} recorded · {}", counted(frames, "frame"))
}
