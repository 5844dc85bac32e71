//! Rollback: a crowd's arrays, copied as they are.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use crate::arena::{DirtyPage, FreeSlots, Generations, SteadyPage, Words};
use crate::crowd::memory::Arrays;
use crate::crowd::store::Flips;
use crate::format::{EventId, KeyId};
use crate::plan::Arrangement;
use crate::record::LandmarkKind;
use crate::values::{Lineage, Raw, Time};
use crate::world::{Claims, Forest, Groups, Mailbag, OwedCalls, Published, Roster, Strings, World};
use crate::{Crowd, Options, StateError, StringId};

/// A copy of a crowd's whole state, to [`restore`](Crowd::restore) it to.
///
/// Reuse one: once it is large enough, neither direction allocates. It is tied to this process
/// and to the crowd's program; for anything else, [`save`](Crowd::save).
#[derive(Default)]
pub struct Snapshot {
    origin: Option<Origin>,
    generations: Generations,
    dirty: Vec<DirtyPage>,
    steady: Vec<SteadyPage>,
    rows: Words,
    cells: Words,
    alarms: Words,
    /// The words of those three that were copied.
    copied: usize,
    template: Vec<u32>,
    free: FreeSlots,
    posted: Vec<EventId>,
    ordered: Vec<u32>,
    shared: Vec<Raw>,
    shared_changes: Vec<KeyId>,
    groups: Groups,
    roster: Roster,
    published: Vec<Published>,
    intervals: Vec<Time>,
    strings: Strings,
    mailbags: Vec<Mailbag>,
    owed_calls: OwedCalls,
    claims: Claims,
    flips: Flips,
    scalars: Scalars,
}

/// All that decides what the arrays mean, and whose ids they go by.
struct Origin {
    forest: Forest,
    options: Options,
    stride: usize,
    overlapping: bool,
    arrangement: Arrangement,
    literals: Arc<[StringId]>,
    lineage: Lineage,
}

#[derive(Clone, Copy, Default)]
struct Scalars {
    clock: (Time, Time),
    agents: usize,
    any_dirty: bool,
    next_in_budget: usize,
    dropped_events: u64,
    tag: u32,
}

impl Snapshot {
    /// An empty snapshot.
    pub fn new() -> Self {
        Self::default()
    }

    /// The bytes that taking or restoring it copies.
    pub fn size_in_bytes(&self) -> usize {
        let words = self.copied + self.template.len() + self.ordered.len();
        4 * words
            + self.generations.len()
            + size_of_val(self.free.runs())
            + size_of_val(&self.dirty[..])
            + size_of_val(&self.steady[..])
            + size_of_val(&self.intervals[..])
            + size_of_val(&self.shared[..])
            + self.claims.size_in_bytes()
            + self.groups.size_in_bytes()
            + self.roster.size_in_bytes()
            + self.published.iter().map(Published::size_in_bytes).sum::<usize>()
            + self.mailbags.iter().map(Mailbag::size_in_bytes).sum::<usize>()
    }
}

impl Origin {
    fn matches(&self, world: &World) -> bool {
        self.forest.is_like(&world.forest)
            && (self.options, self.stride) == (world.options, world.plan.layout.stride)
            && self.literals == world.literals
    }
}

impl Crowd {
    /// Copies the crowd's whole state to `snapshot`.
    pub fn snapshot(&self, snapshot: &mut Snapshot) {
        let world = &self.world;
        let arrangement = world.plan.layout.arrangement.clone();
        let Snapshot { origin, rows, cells, alarms, .. } = snapshot;
        if !origin.as_ref().is_some_and(|it| it.matches(world) && it.arrangement == arrangement) {
            [&mut *rows, cells, alarms].into_iter().for_each(|words| words.resize(0));
        }
        snapshot.copied = self.arrays().copy(&world.plan, Arrays { rows, cells, alarms });
        snapshot.origin = Some(Origin {
            arrangement,
            forest: world.forest.clone(),
            options: world.options,
            stride: world.plan.layout.stride,
            overlapping: world.plan.layout.is_overlapping(),
            literals: world.literals.clone(),
            lineage: world.lineage.clone(),
        });
        snapshot.strings.clone_from(&world.strings);
        snapshot.mailbags.resize_with(world.mailbags.len(), Mailbag::default);
        snapshot
            .mailbags
            .iter_mut()
            .zip(world.mailbags.iter())
            .for_each(|(to, from)| to.copy_from(from));
        snapshot.generations.copy_from(&self.generations);
        copy(&mut snapshot.dirty, &self.dirty.pages);
        copy(&mut snapshot.steady, &self.steady);
        copy(&mut snapshot.template, &self.population.template);
        snapshot.free.copy_from(&self.population.free);
        snapshot.posted.reserve(world.mailbags.len().saturating_sub(snapshot.posted.len()));
        copy(&mut snapshot.posted, &world.posted);
        copy(&mut snapshot.ordered, &self.ordered.0);
        copy(&mut snapshot.shared, &world.shared);
        snapshot
            .shared_changes
            .reserve(world.shared.len().saturating_sub(snapshot.shared_changes.len()));
        copy(&mut snapshot.shared_changes, self.shared_changes.keys());
        snapshot.groups.copy_from(&world.groups);
        snapshot.roster.copy_from(&world.roster);
        snapshot.published.resize_with(world.published.len(), Published::default);
        let published = snapshot.published.iter_mut().zip(world.published.iter());
        published.for_each(|(to, from)| to.copy_from(from));
        copy(&mut snapshot.intervals, &world.intervals);
        snapshot.flips = self.flips;
        snapshot.owed_calls.clone_from(&world.owed_calls);
        snapshot.claims.copy_from(&world.claims);
        snapshot.scalars = Scalars {
            clock: (world.before, world.now),
            agents: self.population.len,
            any_dirty: self.dirty.has_work(),
            next_in_budget: self.budget.next,
            dropped_events: self.events.dropped,
            tag: self.tag,
        };
    }

    /// A crowd as it was at `snapshot`, with the program, trees and options that it then had. Unlike
    /// [`restore`](Self::restore), this goes back past a reload. It has no budget, and is not recording.
    ///
    /// # Errors
    ///
    /// [`StateError::ForeignSnapshot`] if the snapshot is empty.
    pub fn from_snapshot(snapshot: &Snapshot) -> Result<Self, StateError> {
        let Origin { forest, options, overlapping, .. } =
            snapshot.origin.as_ref().ok_or(StateError::ForeignSnapshot)?;
        let (lineage, strings) =
            (Lineage::new(forest.name(forest.first())), snapshot.strings.clone());
        let world = World::new(forest.clone(), *options, lineage, strings, *overlapping);
        let mut crowd = Self::of(world.map_err(|_| StateError::TooManyStrings)?);
        crowd.restore(snapshot)?;
        Ok(crowd)
    }

    /// Puts the crowd back as it was at `snapshot`: its agents with their ids and tickets, its
    /// clock, its shared keys, its groups and its strings. The host is not called, so it must roll its own
    /// state back too.
    ///
    /// The snapshot must be of a crowd with the same [`Program`](crate::Program), trees and options.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use treeherd_vm::*;
    /// # let load = |text| Program::load(&treeherd_compiler::compile_text("t.bt", text).into_bytes().unwrap());
    /// let program = load("blackboard { hp: int = 9 } action Flee tree Guard { when hp < 5 { Flee } }")?;
    /// let mut crowd = Crowd::new(&program, "Guard")?;
    /// let (guard, mut snapshot) = (crowd.spawn(), Snapshot::new());
    /// crowd.snapshot(&mut snapshot);
    /// crowd.despawn(guard)?;
    /// crowd.restore(&snapshot)?;
    /// assert!(crowd.contains(guard));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`StateError::ForeignSnapshot`] if it is not.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), StateError> {
        let origin = snapshot.origin.as_ref().filter(|origin| origin.matches(&self.world));
        let origin = origin.ok_or(StateError::ForeignSnapshot)?;
        if origin.arrangement != self.world.plan.layout.arrangement {
            self.arrange(origin.arrangement.clone());
            [&mut self.rows, &mut self.cells, &mut self.alarms.words]
                .into_iter()
                .for_each(|it| it.resize(0));
        }
        let world = &mut self.world;
        world.lineage.restore(&origin.lineage);
        world.strings.clone_from(&snapshot.strings);
        world.mailbags.iter_mut().zip(&snapshot.mailbags).for_each(|(to, from)| to.copy_from(from));
        let from = Arrays::<&[u32]> {
            rows: &snapshot.rows,
            cells: &snapshot.cells,
            alarms: &snapshot.alarms,
        };
        from.copy(
            &world.plan,
            Arrays { rows: &mut self.rows, cells: &mut self.cells, alarms: &mut self.alarms.words },
        );
        self.generations.copy_from(&snapshot.generations);
        copy(&mut self.dirty.pages, &snapshot.dirty);
        self.dirty.busy = DirtyPage::CLEAN;
        copy(&mut self.steady, &snapshot.steady);
        self.alarms.refresh();
        copy(&mut self.population.template, &snapshot.template);
        self.population.free.copy_from(&snapshot.free);
        copy(&mut world.posted, &snapshot.posted);
        copy(&mut self.ordered.0, &snapshot.ordered);
        world.shared.copy_from_slice(&snapshot.shared);
        world.groups.copy_from(&snapshot.groups);
        world.roster.copy_from(&snapshot.roster);
        let published = world.published.iter_mut().zip(&snapshot.published);
        published.for_each(|(to, from)| to.copy_from(from));
        self.flips = snapshot.flips;
        self.shared_changes.set_keys(&snapshot.shared_changes);
        copy(&mut world.intervals, &snapshot.intervals);
        world.owed_calls.clone_from(&snapshot.owed_calls);
        world.claims.copy_from(&snapshot.claims);
        Scalars {
            clock: (world.before, world.now),
            agents: self.population.len,
            any_dirty: self.dirty.any,
            next_in_budget: self.budget.next,
            dropped_events: self.events.dropped,
            tag: self.tag,
        } = snapshot.scalars;
        self.budget.unsettle();
        self.note_landmark(LandmarkKind::Rollback);
        Ok(())
    }
}

fn copy<T: Copy>(to: &mut Vec<T>, from: &[T]) {
    to.clear();
    to.extend_from_slice(from);
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot").field("agents", &self.scalars.agents).finish()
    }
}
