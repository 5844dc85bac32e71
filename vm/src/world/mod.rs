//! What all of a crowd's agents share, and no tick changes.

mod admit;
mod claims;
mod forest;
mod groups;
mod mailbag;
mod options;
mod outbox;
mod owed;
mod published;
mod roster;
mod stats;
mod strings;

use alloc::sync::Arc;
use alloc::vec::Vec;

pub use claims::{Answer, Claimant, Claims, Entry, Occupancy, Part};
pub use forest::{Forest, Reason};
pub use groups::{GroupIndex, GroupKeyDef, Groups};
pub use mailbag::{LetterId, Mailbag, Queue, Taken};
pub use options::{Drive, Options};
pub use outbox::{Outbox, Request, Sender};
pub use owed::{Owed, OwedCall};
pub use published::{Published, entry_of};
pub use roster::Roster;
pub use stats::FrameStats;
pub use strings::{Strings, string_args};

use crate::arena::{Census, Generations};
use crate::format::{EventId, Id, KeyId, LeafDef, LeafId, Module, Table, TreeDef, TreeId};
use crate::plan::{Plan, RemoteId, Traced, Waker};
use crate::values::Time;

use crate::values::{Lineage, Raw};
use crate::{Error, Leaf, Program, StringId, Type};

/// The calls that a reload owes the host, with their slots, in order.
pub type OwedCalls = Option<Arc<Vec<(u32, OwedCall)>>>;

/// In [`World::intervals`]: the slot has the interval of the crowd's first tree.
pub const INHERITED: Time = -1;

/// In [`World::intervals`]: the slot has the interval of another tree, which is `every`. Given that
/// entry, this gives `every` back.
pub fn inherited(every: Time) -> Time {
    (INHERITED - 1).saturating_sub(every)
}

pub struct World {
    /// The host's, which has no joined tree.
    pub program: Program,
    pub forest: Forest,
    /// The tree of [`module`](Self::module) that is planned.
    pub tree: TreeId,
    pub plan: Plan,
    /// Only while the crowd records or is probed.
    pub traced: Option<Traced>,
    /// Whether it then traces every agent, to count their work.
    pub traces_everyone: bool,
    /// Whether a probed agent that waits for its turn keeps the signals that have woken it.
    pub keeps_causes: bool,
    pub options: Options,
    pub lineage: Lineage,
    /// The shared keys' values. Other keys have a row only to keep the numbering.
    pub shared: Table<KeyId, Raw>,
    pub groups: Groups,
    pub roster: Roster,
    pub published: Table<RemoteId, Published>,
    pub strings: Strings,
    /// The id of each of the program's literals. Only a reload makes one differ from its index.
    pub literals: Arc<[StringId]>,
    /// That of an event without fields stays empty.
    pub mailbags: Table<EventId, Mailbag>,
    /// In order, the events that an agent in the `POSTED` plane may have had a broadcast of.
    pub posted: Vec<EventId>,
    pub owed_calls: OwedCalls,
    pub claims: Claims,
    /// The first tree's `every`.
    pub every: Time,
    /// Each slot's interval, as far as the last slot that has had another than that.
    pub intervals: Vec<Time>,
    /// The clock before the latest frame's `dt`.
    pub before: Time,
    pub now: Time,
}

impl World {
    /// `overlapping` is for agents that come from a tree with several lanes: see [`Plan::new`].
    pub fn new(
        forest: Forest,
        options: Options,
        lineage: Lineage,
        mut strings: Strings,
        overlapping: bool,
    ) -> Result<Self, Error> {
        let (planned, tree) = (forest.planned.clone(), forest.tree);
        let module = planned.module();
        let literals = module.texts.iter().map(|text| strings.literal(text));
        let literals: Arc<[_]> = literals.collect::<Result<_, _>>()?;
        let plan = Plan::new(module, tree, &literals, overlapping);
        let shared = module.keys.iter().map(|it| it.initial.localised(it.ty, &literals)).collect();
        let remotes = plan.references.remotes.iter();
        Ok(Self {
            program: forest.program().clone(),
            forest,
            tree,
            groups: Groups::new(module, &shared),
            roster: Roster::new(module, &plan),
            published: remotes.map(|it| Published::new(&plan.columns[it.key.into()])).collect(),
            plan,
            traced: None,
            traces_everyone: false,
            keeps_causes: false,
            options,
            lineage,
            shared,
            strings,
            literals,
            mailbags: module.events.iter().map(Mailbag::new).collect(),
            posted: Vec::with_capacity(module.events.len()),
            owed_calls: None,
            claims: Claims::default(),
            every: module.trees[tree].every.0,
            intervals: Vec::new(),
            before: 0,
            now: 0,
        })
    }

    /// Under the other drives, an agent is woken by every flip.
    #[inline(always)]
    pub fn waker(&self) -> Waker<'_> {
        Waker::new(&self.plan, self.options.drive == Drive::Events)
    }

    /// What checks ids, for a crowd with these `generations` and `rows`.
    #[inline(always)]
    pub fn census<'a>(&'a self, generations: &'a Generations, rows: &'a [u32]) -> Census<'a> {
        generations.census(&self.lineage, rows, self.plan.layout.stride)
    }

    pub fn tree_def(&self) -> &TreeDef {
        &self.module().trees[self.tree]
    }

    /// The hidden key that says which tree an agent runs, if the crowd's trees are joined.
    #[inline]
    pub fn tree_key(&self) -> Option<KeyId> {
        self.module().tree_key(self.tree)
    }

    /// A constant of the program, as this crowd holds it.
    #[inline]
    pub fn literal(&self, ty: Type, value: Raw) -> Raw {
        value.localised(ty, &self.literals)
    }

    /// What `who.key` gives in this frame, if the tree reads `key` so.
    pub fn remote(&self, who: Raw, key: KeyId) -> Option<Raw> {
        Some(self.published[self.plan.references.remote(key)?].get(who))
    }

    /// The `fields` of an `event` that waits, without references to agents that are gone.
    pub fn current_fields(&self, event: EventId, fields: &[Raw]) -> Vec<Raw> {
        let typed = self.module().events[event].fields.iter().zip(fields);
        typed.map(|(field, &value)| self.roster.current(field.ty, value)).collect()
    }

    /// Whether any agent may have an interval.
    pub fn has_intervals(&self) -> bool {
        self.every > 0 || !self.intervals.is_empty()
    }

    /// The interval that the host has set for `slot`.
    pub fn own_interval(&self, slot: usize) -> Option<Time> {
        self.intervals.get(slot).copied().filter(|&interval| interval >= 0)
    }

    /// The interval of the agent in `slot`: its own, or else its tree's.
    #[inline]
    pub fn interval(&self, slot: usize) -> Time {
        self.intervals.get(slot).map_or(self.every, |&entry| self.interval_of(entry))
    }

    /// The interval that an `entry` of [`intervals`](Self::intervals) stands for.
    #[inline]
    pub fn interval_of(&self, entry: Time) -> Time {
        match entry {
            0.. => entry,
            INHERITED => self.every,
            _ => inherited(entry),
        }
    }

    /// The calls that the agent in `slot` is owed, if it has the `RELOADED` flag.
    pub fn owed_calls_of(&self, slot: usize) -> impl Iterator<Item = &OwedCall> {
        let all = self.owed_calls.as_deref().map_or(&[][..], Vec::as_slice);
        let first = all.partition_point(|&(other, _)| (other as usize) < slot);
        all[first..]
            .iter()
            .take_while(move |&&(other, _)| other as usize == slot)
            .map(|(_, owed)| owed)
            .filter(|owed| owed.what != Owed::Spared)
    }

    /// The strings that the calls which a reload owes will be given.
    pub fn owed_strings(&self) -> impl Iterator<Item = Raw> {
        self.owed_calls.iter().flat_map(|all| all.iter()).flat_map(|(_, owed)| {
            let (args, lists) = match &owed.what {
                Owed::Finally { args, lists } => (&args[..], &lists[..]),
                Owed::Abort(_) | Owed::Spared => (&[][..], &[][..]),
            };
            let lists = lists.iter().filter(|list| list.ty == Type::String);
            let items = lists.flat_map(|list| list.items.iter().copied());
            string_args(&owed.leaf.params, args.iter().copied()).chain(items)
        })
    }

    /// The program's declarations and trees, with the joined tree and its key if there is one.
    #[inline(always)]
    pub fn module(&self) -> &Module {
        self.forest.planned.module()
    }

    /// The declaration of a leaf that is being called.
    #[inline(always)]
    pub fn leaf_def(&self, leaf: Leaf) -> &LeafDef {
        &self.module().leaves[LeafId::at(leaf.index())]
    }

    /// Whether the agent in `slot` has no interval, or its turn is in this frame.
    pub fn has_turn(&self, slot: usize) -> bool {
        self.interval(slot) == 0 || self.next_turn(slot) < self.now
    }

    /// When the agent in `slot`, which has an interval, has its next turn, counting from the start
    /// of this frame.
    pub fn next_turn(&self, slot: usize) -> Time {
        let interval = self.interval(slot).max(1);

        let phase = ((i128::from(phase_of(slot)) * i128::from(interval)) >> 32) as Time;
        self.before.saturating_add((phase - self.before).rem_euclid(interval))
    }
}

/// How far into each interval the agent in `slot` has its turn, out of 2³². It steps by the golden
/// ratio, so any run of slots is spread evenly.
#[inline(always)]
pub fn phase_of(slot: usize) -> u32 {
    (slot as u32).wrapping_mul(0x9E37_79B9)
}
