//! Which trees a crowd has after a reload or a load.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use crate::format::{Module, TreeId};
use crate::record::LandmarkKind;
use crate::world::{Forest, Reason};
use crate::{Crowd, Program, StateError};

impl Crowd {
    /// The trees that the crowd keeps when it moves to `program`.
    pub(super) fn forest_in(&self, program: &Program) -> Result<Forest, StateError> {
        let (forest, by_name) = (&self.world.forest, trees_by_name(program));
        let in_use = self.trees_in_use();
        let mut kept = Vec::new();
        for (tree, reason) in forest.trees() {
            let name = forest.name(tree);
            match by_name.get(name) {
                Some(&new) => kept.push((new, reason)),
                None if reason == Reason::Given || in_use.contains(&tree) => {
                    return Err(StateError::TreeGone(name.into()));
                }
                None => {}
            }
        }
        Forest::new(program, kept).map_err(|_| StateError::TooManyNodes)
    }

    /// The crowd's trees, with those of a save's `tree` that its program still has.
    pub(super) fn forest_with(&self, saved: &Module, tree: TreeId) -> Result<Forest, StateError> {
        let (forest, members) = (&self.world.forest, saved.members(tree));
        let names = || members.iter().map(|member| saved.trees[member.tree].name.as_str());
        let by_name = trees_by_name(&self.world.program);
        let own = BTreeSet::from_iter(forest.trees().map(|(tree, _)| tree));
        let known = names().filter_map(|name| by_name.get(name).copied());
        let (common, gained): (Vec<_>, Vec<_>) = known.partition(|tree| own.contains(tree));
        if common.is_empty() {
            let (saved, running) =
                (names().next().unwrap_or_default(), forest.name(forest.first()));
            return Err(StateError::OtherTree { saved: saved.into(), running: running.into() });
        }
        if gained.is_empty() {
            return Ok(forest.clone());
        }
        let gained = gained.into_iter().map(|tree| (tree, Reason::Added));
        Forest::new(&self.world.program, forest.trees().chain(gained))
            .map_err(|_| StateError::TooManyNodes)
    }

    /// Moves the crowd to a `forest` of its own program, which has all of its trees.
    pub(in crate::crowd) fn gain_trees(&mut self, forest: Forest) {
        if !forest.is_like(&self.world.forest) {
            self.move_to(forest, None, LandmarkKind::NewTrees)
                .expect("its agents and its literals fit already");
        }
    }

    /// The trees that living agents have, if there are several.
    fn trees_in_use(&self) -> BTreeSet<TreeId> {
        match self.world.tree_key() {
            Some(_) => self.agents().map(|agent| self.tree_in(agent.slot())).collect(),
            None => BTreeSet::new(),
        }
    }
}

fn trees_by_name(program: &Program) -> BTreeMap<&str, TreeId> {
    program.module().trees.rows().map(|(id, tree)| (tree.name.as_str(), id)).collect()
}
