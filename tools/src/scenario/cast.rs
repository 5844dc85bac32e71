//! The ids behind a scenario's names.

use std::collections::BTreeMap;

use treeherd_vm::internals::recording::Named;
use treeherd_vm::{AgentId, Crowd, GroupId};

use super::roster::{IMPLICIT, Member, Roster};
use crate::wording::counted;

/// Every name that is looked up here has been checked against a [`Roster`].
#[derive(Clone, Default)]
pub struct Cast {
    /// The latest agent of each name, living or not.
    pub agents: BTreeMap<String, AgentId>,
    /// Each agent's name, even if a later one has taken it.
    pub names: BTreeMap<AgentId, String>,
    pub groups: BTreeMap<String, GroupId>,
    /// The living agents' names. Ids cannot tell that once the crowd has been replaced.
    living: BTreeMap<AgentId, String>,
    /// Oldest first. Some may be despawned.
    spawned: Vec<AgentId>,
}

impl Cast {
    pub fn add_agent(&mut self, name: &str, agent: AgentId) {
        self.agents.insert(name.to_owned(), agent);
        self.names.insert(agent, name.to_owned());
        self.living.insert(agent, name.to_owned());
        self.spawned.push(agent);
    }

    pub fn note_despawn(&mut self, agent: AgentId) {
        self.living.remove(&agent);
    }

    /// The same for a crowd that has nothing to do with this one. The living have made-up ids, whose
    /// slots are in the order of their spawns, until they [`move_to`](Self::move_to) it.
    pub fn detached(&self) -> Self {
        let mut cast = Self { groups: self.groups.clone(), ..Self::default() };
        let living = self.spawned.iter().filter_map(|agent| self.living.get(agent));
        let ids =
            (0..).filter_map(|slot: u64| AgentId::from_bits(u64::from(u32::MAX) << 32 | slot));
        living.zip(ids).for_each(|(name, agent)| cast.add_agent(name, agent));
        cast
    }

    /// The name of `agent`, unless a later one has taken it.
    pub fn own_name(&self, agent: AgentId) -> Option<&str> {
        self.names.get(&agent).filter(|&name| self.agents.get(name) == Some(&agent)).map(|it| &**it)
    }

    /// What stands before the lines of `agent` in a trace.
    pub fn prefix(&self, agent: AgentId) -> String {
        match self.names.get(&agent) {
            Some(name) if name != IMPLICIT => format!("{name}: "),
            None if !self.agents.contains_key(IMPLICIT) => format!("agent {}: ", agent.slot()),
            _ => String::new(),
        }
    }

    /// Whom each name stands for now.
    pub fn named(&self) -> impl Iterator<Item = (Named, &str)> {
        let agents = self.living.iter().map(|(&agent, name)| (Named::Agent(agent), &**name));
        agents
            .chain(self.groups.iter().map(|(name, it)| (Named::Group(it.index() as u32), &**name)))
    }

    pub fn roster(&self) -> Roster {
        let mut roster = Roster::default();
        self.agents.keys().for_each(|name| roster.insert(name, Member::Despawned));
        self.living.values().for_each(|name| roster.insert(name, Member::Agent));
        self.groups.keys().for_each(|name| roster.insert(name, Member::Group));
        roster
    }

    /// Gives the names to the agents and groups of a `crowd` that has just been loaded, in the order
    /// of their slots. That changes nothing if it was saved with this cast.
    pub fn move_to(&mut self, crowd: &Crowd) -> Result<(), String> {
        let (agents, groups) = (Vec::from_iter(crowd.agents()), Vec::from_iter(crowd.groups()));
        let differs = |found, named, noun| {
            format!("it holds {}, and the scenario has {named} here", counted(found, noun))
        };
        if agents.len() != self.living.len() {
            return Err(differs(agents.len(), self.living.len(), "agent"));
        }
        if groups.len() != self.groups.len() && !self.groups.is_empty() {
            return Err(differs(groups.len(), self.groups.len(), "group"));
        }
        let mut living = Vec::from_iter(std::mem::take(&mut self.living));
        living.sort_by_key(|(agent, _)| agent.slot());
        self.spawned.clear();
        if !living.iter().map(|(agent, _)| agent).eq(&agents) {
            // The ids of the despawned mean nothing in another's crowd, and may be in use there.
            self.agents.clear();
            self.names.clear();
        }
        living.iter().zip(agents).for_each(|((_, name), agent)| self.add_agent(name, agent));
        let mut named = Vec::from_iter(self.groups.values_mut());
        named.sort_by_key(|group| group.index());
        named.into_iter().zip(groups).for_each(|(named, group)| *named = group);
        Ok(())
    }
}
