//! Moving a crowd to another program, by building a new crowd and swapping it in.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::links::SavedGroups;
use super::slots::Slots;
use crate::arena::{Flags, Row};
use crate::format::{Home, KeyId, Module, TreeId};
use crate::record::LandmarkKind;
use crate::state::{Broadcasts, Exporter, HandleMap, Imported, Letter, Migration, Record};
use crate::values::{Raw, Time};
use crate::world::{Forest, OwedCall, Strings, World};
use crate::{Crowd, Handle, Program, Report, StateError};

/// A crowd's state other than its agents.
pub struct Surroundings {
    pub seed: u64,
    pub now: Time,
    /// Whether an action's serial number may be other than its agent's latest.
    pub overlapping: bool,
    pub strings: Strings,
    /// A value for each shared key, in order.
    pub shared: Vec<Raw>,
    pub groups: SavedGroups,
    pub slots: Slots,
    pub next_in_budget: usize,
    /// Those with fields that some agent may have yet to read. Each event's are oldest first.
    pub broadcasts: Vec<Letter>,
}

pub fn shared_keys(module: &Module) -> impl Iterator<Item = KeyId> {
    module.keys.ids().filter(|&key| module.keys[key].home == Home::Shared)
}

impl Crowd {
    /// Moves the crowd to the trees of the same names in `program`, and says what carried over.
    ///
    /// Keys carry over by name and type, and private ones follow their use of a tree. A running
    /// node that no longer exists is aborted in the next frame, and its parent entered afresh;
    /// everything else keeps running with its timers, even if it was wrapped or moved.
    /// Ids, tickets and strings stay valid, and so do the handles of whatever is still declared.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use treeherd_vm::*;
    /// # let load = |text| Program::load(&treeherd_compiler::compile_text("t.bt", text).into_bytes().unwrap());
    /// let program = load("action Walk tree Guard { Walk }")?;
    /// let mut crowd = Crowd::new(&program, "Guard")?;
    /// crowd.spawn();
    /// crowd.tick(Duration::from_millis(16), &mut ());
    /// assert!(crowd.reload(&load("action Walk tree Guard { timeout 5s { Walk } }")?)?.is_lossless());
    /// assert_eq!(crowd.tick(Duration::from_millis(16), &mut ()).starts, 0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`StateError::TreeGone`] if the program lacks a tree that the crowd was made for, or that has
    /// agents. [`StateError::TooManyNodes`], or [`StateError::TooManyStrings`] if the new literals do not
    /// fit. The crowd is then as it was.
    pub fn reload(&mut self, program: &Program) -> Result<Report, StateError> {
        self.move_to(self.forest_in(program)?, None, LandmarkKind::Reload)
    }

    /// Replaces each handle that the crowd holds, other than `none`, with what `map` gives for it: in
    /// keys, events, claims and kept arguments. It is for a game whose things have other numbers after a
    /// [`load`](Self::load). No tree sees a change, and it costs what a [`reload`](Self::reload) does.
    ///
    /// The report has the claims that are entered afresh, because `map` gave `none` for their thing or
    /// made one thing of two.
    pub fn map_handles(&mut self, map: impl Fn(Handle) -> Handle) -> Report {
        let forest = self.world.forest.clone();
        self.move_to(forest, Some(&map), LandmarkKind::MappedHandles)
            .expect("its agents and its literals fit already")
    }

    pub(super) fn move_to(
        &mut self,
        forest: Forest,
        handles: Option<HandleMap<'_>>,
        why: LandmarkKind,
    ) -> Result<Report, StateError> {
        let (old, surroundings) = (&self.world, self.surroundings());
        let mut crowd = self.successor(forest, &surroundings)?;
        let mut migration = Migration::new(old.module(), old.tree, &crowd.world, None);
        migration.handles = handles;
        crowd.adopt_surroundings(old.module(), &surroundings, &mut migration);
        let mut exporter = Exporter::new(old, &self.rows, &self.cells, Broadcasts::Counted);
        for slot in 0..self.slots() {
            crowd.adopt(slot, exporter.export(slot), &mut migration)?;
        }
        let report = migration.report(&crowd.world, old.forest.planned.copy_descriptions(), true);
        crowd.count_strings();
        crowd.index_all_claims();
        crowd.unlisted = core::mem::take(&mut self.unlisted);
        (crowd.tag, crowd.events.dropped) = (self.tag, self.events.dropped);
        crowd.inherit_recording(self, why);
        *self = crowd;
        Ok(report)
    }

    /// Frees the list of calls that a reload owed, once they have been made.
    #[inline]
    pub(in crate::crowd) fn forget_owed_calls(&mut self) {
        let is_owed = |&(slot, _): &(u32, _)| self.row(slot as usize).flags().any(Flags::RELOADED);
        if self.world.owed_calls.as_ref().is_some_and(|all| !all.iter().any(is_owed)) {
            self.world.owed_strings().for_each(|string| self.world.strings.let_go(string));
            self.world.owed_calls = None;
        }
    }

    pub(super) fn surroundings(&self) -> Surroundings {
        let (world, layout) = (&self.world, &self.world.plan.layout);
        Surroundings {
            seed: world.options.seed,
            now: world.now,
            overlapping: layout.is_overlapping(),
            strings: world.strings.clone(),
            shared: shared_keys(world.module())
                .map(|key| world.roster.current(world.module().keys[key].ty, world.shared[key]))
                .collect(),
            groups: SavedGroups::of(world),
            slots: Slots {
                generations: (0..self.slots()).map(|slot| self.generation(slot)).collect(),
                free: self.population.free.runs().to_vec(),
            },
            next_in_budget: self.budget.next,
            broadcasts: Vec::from_iter(world.mailbags.rows().flat_map(|(event, bag)| {
                bag.read_broadcasts()
                    .map(move |fields| (event, world.current_fields(event, fields)))
            })),
        }
    }

    /// A crowd with this one's settings, for `forest`, in `surroundings`. Each of its slots has yet
    /// to be [`adopt`](Self::adopt)ed.
    pub(super) fn successor(
        &self,
        forest: Forest,
        surroundings: &Surroundings,
    ) -> Result<Self, StateError> {
        let (options, strings) =
            (self.world.options.seed(surroundings.seed), surroundings.strings.clone());
        let world = World::new(
            forest,
            options,
            self.world.lineage.clone(),
            strings,
            surroundings.overlapping,
        );
        let mut crowd = Self::of(world.map_err(|_| StateError::TooManyStrings)?);
        crowd.fault.clone_from(&self.fault);
        (crowd.world.before, crowd.world.now) = (surroundings.now, surroundings.now);
        (crowd.budget.cap, crowd.budget.next) = (self.budget.cap, surroundings.next_in_budget);
        let Slots { generations, free } = &surroundings.slots;
        crowd.check_room(generations.len()).map_err(|_| StateError::TooManyAgents)?;
        crowd.add_vacant_slots(generations.len());
        generations.iter().enumerate().for_each(|(slot, &it)| crowd.set_generation(slot, it));
        // A damaged save may refer to anyone.
        crowd.world.roster.has_gone = true;
        free.iter().for_each(|run| crowd.population.free.push(run.clone()));
        // A free slot is left as zeros, which take no memory.
        let is_free = surroundings.slots.are_free().into_iter().enumerate();
        let needs_row =
            Vec::from_iter(is_free.map(|(slot, free)| !free || crowd.generations.needs_row(slot)));
        let mut first = 0;
        for run in needs_row.chunk_by(|a, b| a == b) {
            if run[0] {
                crowd.occupy(first..first + run.len());
            }
            first += run.len();
        }
        // An agent that is leaving has the generation before its slot's.
        for (slot, generation) in generations.iter().enumerate().filter(|it| needs_row[it.0]) {
            crowd.agent(slot).row[Row::GENERATION] = generation.wrapping_sub(1) | 1;
        }
        crowd.population.most = generations.len() - crowd.population.free.len();
        crowd.population.len = crowd.agents().count();
        Ok(crowd)
    }

    /// Gives a [`successor`](Self::successor) the shared keys, groups and broadcasts of the `old` program.
    pub(super) fn adopt_surroundings(
        &mut self,
        old: &Module,
        surroundings: &Surroundings,
        migration: &mut Migration<'_>,
    ) {
        for letter in &surroundings.broadcasts {
            if let Some((event, fields)) = migration.broadcast(&self.world, letter) {
                self.world.mailbags[event].broadcast(&fields, &self.world.strings);
                self.world.mailbags[event].announce();
            }
        }
        for (key, &value) in shared_keys(old).zip(&surroundings.shared) {
            if let Some((key, value)) = migration.shared(key, value) {
                self.write_shared(key, value);
            }
        }
        surroundings.groups.carry(old, &mut self.world, migration);
        // Arriving agents test the keys as they now are, and a later write is measured from that.
        self.spread_shared();
    }

    /// Gives a slot of a [`successor`](Self::successor) its agent, or leaves it vacant.
    pub(super) fn adopt(
        &mut self,
        slot: usize,
        record: Option<&Record>,
        migration: &mut Migration<'_>,
    ) -> Result<(), StateError> {
        if self.row(slot).is_vacant() {
            return Ok(());
        }
        self.seed_from_id(slot);
        let Some(record) = record else {
            self.agent(slot).row.remove(Flags::OCCUPIED);
            return Ok(());
        };
        let tree = migration.tree_of(record, &self.world)?;
        let owed_calls = self.import(slot, tree, record, migration);
        self.owe(slot, owed_calls);
        Ok(())
    }

    /// Has the next frame make these calls for `slot`. The list of them must end up in slot order.
    pub(super) fn owe(&mut self, slot: usize, owed_calls: Vec<OwedCall>) {
        if !owed_calls.is_empty() {
            self.agent(slot).row.insert(Flags::RELOADED);
            self.ordered.add(slot);
            let all = Arc::make_mut(self.world.owed_calls.get_or_insert_default());
            all.extend(owed_calls.into_iter().map(|owed_call| (slot as u32, owed_call)));
        }
    }

    /// Gives the new agent in `slot` its `tree` and the state of `record`, and returns the calls that it is owed.
    pub(super) fn import(
        &mut self,
        slot: usize,
        tree: TreeId,
        record: &Record,
        migration: &mut Migration<'_>,
    ) -> Vec<OwedCall> {
        let keys = migration.needs_room(record, &self.world.plan);
        if !keys.is_empty() {
            self.rearrange(self.world.plan.with_room_for(self.world.module(), &keys));
        }
        record.interval.into_iter().for_each(|interval| self.pace(slot, interval));
        self.agent(slot).assign_tree(tree);
        self.follow_tree(slot);
        self.rejoin(slot, record, migration);
        let Imported { owed_calls, backlogs, kept } =
            migration.import(record, &mut self.agent(slot));
        backlogs.iter().for_each(|backlog| self.enqueue_all(slot, backlog));
        kept.iter().for_each(|(event, fields)| self.keep_letter(slot, *event, fields));
        if self.row(slot).flags().any(Flags::CONTROL) {
            self.ordered.add(slot);
        }
        owed_calls
    }
}
