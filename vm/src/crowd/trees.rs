//! Several trees in one crowd.

use alloc::vec::Vec;

use bytemuck::TransparentWrapper;

use super::Crowd;
use crate::arena::{Flags, PAGE};
use crate::format::TreeId;
use crate::plan::Cells;
use crate::record::Arrival;
use crate::values::Lineage;
use crate::world::{Forest, Reason, Strings, World};
use crate::{AgentId, Error, Options, Program};

impl Crowd {
    /// An empty crowd whose agents can run any of `trees`. [`spawn`](Self::spawn) uses the first.
    ///
    /// Like any crowd, it also has each tree that a `become` in its trees can lead to.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use treeherd_vm::*;
    /// # let load = |text| Program::load(&treeherd_compiler::compile_text("t.bt", text).into_bytes().unwrap());
    /// let program = load("action Patrol action Graze tree Guard { Patrol } tree Goat { Graze }")?;
    /// let mut crowd = Crowd::with_trees(&program, &["Guard", "Goat"], Options::new())?;
    /// let (guard, goat) = (crowd.spawn(), crowd.spawn_as("Goat")?);
    /// assert_eq!((crowd.tree_of(guard)?, crowd.tree_of(goat)?), ("Guard", "Goat"));
    /// assert_eq!(crowd.tick(Duration::from_millis(16), &mut ()).starts, 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::UnknownName`] if the program has no such tree, [`Error::NoTrees`] if none is named,
    /// and [`Error::TooManyNodes`] if they are too large together.
    pub fn with_trees(program: &Program, trees: &[&str], options: Options) -> Result<Self, Error> {
        let given = trees.iter().map(|name| Ok((program.tree(name)?, Reason::Given)));
        let forest = Forest::new(program, given.collect::<Result<Vec<_>, Error>>()?)?;
        let lineage = Lineage::new(forest.name(forest.first()));
        World::new(forest, options, lineage, Strings::default(), false).map(Self::of)
    }

    /// Lets agents run one more of the program's trees, and those that it can become.
    ///
    /// Unless the crowd has it already, this costs what a [`reload`](Self::reload) does, and like
    /// one it makes earlier snapshots useless. No agent loses anything.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownName`] if the program has no such tree, and [`Error::TooManyNodes`] if the
    /// crowd's trees would be too large together.
    pub fn add_tree(&mut self, tree: &str) -> Result<(), Error> {
        let (program, forest) = (&self.world.program, &self.world.forest);
        if forest.find(tree).is_ok() {
            return Ok(());
        }
        let added = (program.tree(tree)?, Reason::Added);
        let forest = Forest::new(program, forest.trees().chain([added]))?;
        self.gain_trees(forest);
        Ok(())
    }

    /// The names of the trees that its agents can run: first those that it was made for, and then
    /// the others as it came by them.
    pub fn trees(&self) -> impl Iterator<Item = &str> {
        self.world.forest.trees().map(|(tree, _)| self.world.forest.name(tree))
    }

    /// As [`spawn`](Self::spawn), for an agent that runs `tree`.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownName`] if the program has no such tree, [`Error::TreeNotInCrowd`] if the
    /// crowd lacks it, and [`Error::TooManyAgents`].
    pub fn spawn_as(&mut self, tree: &str) -> Result<AgentId, Error> {
        self.spawn_in(tree, |crowd| crowd.try_spawn().map(|agent| [agent])).map(|[agent]| agent)
    }

    /// As [`spawn_many`](Self::spawn_many), for agents that run `tree`.
    ///
    /// # Errors
    ///
    /// Those of [`spawn_as`](Self::spawn_as). No agent is then added.
    pub fn spawn_many_as(&mut self, tree: &str, count: usize) -> Result<Vec<AgentId>, Error> {
        self.spawn_in(tree, |crowd| crowd.try_spawn_many(count))
    }

    /// Has an agent run `tree`. As with [`restart`](Self::restart), the next frame aborts its root,
    /// and then enters the new one. It keeps its id, keys and waiting events.
    ///
    /// [`Host::tree_changed`](crate::Host::tree_changed) is not called.
    ///
    /// # Errors
    ///
    /// [`Error::StaleAgent`] if the agent is despawned, or of another crowd. [`Error::UnknownName`]
    /// if the program has no such tree, and [`Error::TreeNotInCrowd`] if the crowd lacks it.
    pub fn set_tree(&mut self, agent: AgentId, tree: &str) -> Result<(), Error> {
        self.restart_as(agent, self.world.forest.find(tree)?)
    }

    /// The name of the tree that an agent runs, or after [`set_tree`](Self::set_tree) is about to.
    ///
    /// # Errors
    ///
    /// [`Error::StaleAgent`] if the agent is despawned, or of another crowd.
    pub fn tree_of(&self, agent: AgentId) -> Result<&str, Error> {
        Ok(self.world.forest.name(self.tree_in(self.find(agent)?)))
    }

    /// The tree of the agent in `slot`.
    pub(super) fn tree_in(&self, slot: usize) -> TreeId {
        let Some(key) = self.world.tree_key() else { return self.world.tree };
        let plan = &self.world.plan;
        let page = Cells::wrap_ref(&self.cells[slot / PAGE * plan.layout.page_words..]);
        TreeId(page.get(&plan.columns[key.into()], slot % PAGE).word())
    }

    pub(super) fn restart_as(&mut self, agent: AgentId, tree: TreeId) -> Result<(), Error> {
        self.request(agent, |row| row.insert(Flags::RESTART))?;
        self.agent(agent.slot()).assign_tree(tree);
        self.follow_tree(agent.slot());
        self.note_change(agent.slot());
        Ok(())
    }

    /// Gives `tree` to the agents that `spawn` adds.
    fn spawn_in<A: AsRef<[AgentId]>>(
        &mut self,
        tree: &str,
        spawn: impl FnOnce(&mut Self) -> Result<A, Error>,
    ) -> Result<A, Error> {
        let tree = self.world.forest.find(tree)?;
        // The recorder must not see them before they have it.
        let recorder = self.recorder.take();
        let agents = spawn(self);
        self.recorder = recorder;
        for slot in agents.iter().flat_map(A::as_ref).map(|agent| agent.slot()) {
            self.agent(slot).begin_in(tree);
            self.follow_tree(slot);
            self.note_arrivals(slot..slot + 1, Arrival::Spawned);
        }
        agents
    }
}
