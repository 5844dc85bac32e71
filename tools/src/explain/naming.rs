//! What agents and groups are called: by a scenario's names if the recording has them, or by number.

use std::collections::BTreeMap;

use treeherd_vm::AgentId;
use treeherd_vm::internals::recording::{FrameNumber, Named, Recording};

use super::Explainer;
use super::replay::Replay;
use crate::wording::printable;

/// A recording's names.
#[derive(Default)]
pub struct Naming<'a> {
    /// By slot or index, and the frame from which each holds.
    agents: BTreeMap<(u32, FrameNumber), &'a str>,
    groups: BTreeMap<(u32, FrameNumber), &'a str>,
    /// `None` for an id that has had two names, as it can after a load.
    ids: BTreeMap<AgentId, Option<&'a str>>,
}

impl<'a> Naming<'a> {
    pub fn new(recording: &'a Recording) -> Self {
        let mut naming = Self::default();
        for name in recording.names.iter() {
            match name.of {
                Named::Agent(id) => {
                    naming.agents.insert((id.slot() as u32, name.since), &name.text);
                    let known = naming.ids.entry(id).or_insert(Some(&name.text));
                    *known = known.filter(|&known| known == name.text);
                }
                Named::Group(index) => _ = naming.groups.insert((index, name.since), &name.text),
            }
        }
        naming
    }

    pub fn of_id(&self, id: AgentId) -> Option<&'a str> {
        *self.ids.get(&id)?
    }
}

fn find(names: &BTreeMap<(u32, FrameNumber), &str>, at: u32, frame: FrameNumber) -> Option<String> {
    let mut so_far = names.range((at, FrameNumber(0))..=(at, frame));
    so_far.next_back().map(|(_, name)| printable(name).into())
}

impl Explainer<'_> {
    /// The name of the agent that is in `slot` in `frame`, or was last, if it has one.
    pub(crate) fn agent_name(&self, slot: u32, frame: FrameNumber) -> Option<String> {
        find(&self.naming.agents, slot, frame)
    }

    /// That, or else `agent 3`.
    pub(crate) fn agent(&self, slot: u32, frame: FrameNumber) -> String {
        self.agent_name(slot, frame).unwrap_or_else(|| format!("agent {slot}"))
    }
}

impl Replay<'_> {
    /// What the agent in `slot` is called in this frame.
    pub(super) fn agent(&self, slot: u32) -> String {
        self.explainer.agent(slot, self.frame)
    }

    /// `reds`, `group 3` or `none`.
    pub fn group(&self, group: Option<u32>) -> String {
        group.map_or("none".to_owned(), |group| {
            find(&self.explainer.naming.groups, group, self.frame)
                .unwrap_or_else(|| format!("group {group}"))
        })
    }
}
