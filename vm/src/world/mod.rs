//! What all of a crowd's agents share, and no tick changes.

mod options;
mod strings;

use alloc::sync::Arc;
use alloc::vec::Vec;

pub use options::{Drive, Options};
pub use strings::Strings;

use crate::agent::Values;
use crate::arena::Time;
use crate::format::{EventId, Home, Id, KeyId, LeafDef, LeafId, Module, Table, TreeDef, TreeId};
use crate::plan::{Plan, Shortcuts};
use crate::state::{Farewell, Parting};
use crate::values::Raw;
use crate::{Data, Error, Event, Key, Leaf, Program, Shared, StringId, Type, Value};

/// The calls that a reload owes the host, with their slots, in order.
pub type Farewells = Option<Arc<Vec<(u32, Farewell)>>>;

/// In [`World::intervals`]: the slot has its tree's interval.
pub const INHERITED: Time = -1;

pub struct World {
    pub program: Program,
    pub tree: TreeId,
    pub plan: Plan,
    pub options: Options,
    /// The shared keys' values. Other keys have a row only to keep the numbering.
    pub shared: Table<KeyId, Raw>,
    pub strings: Arc<Strings>,
    /// The id of each of the program's literals. Only a reload makes one differ from its index.
    pub literals: Arc<[StringId]>,
    pub farewells: Farewells,
    /// The tree's `every`.
    pub every: Time,
    /// Each slot's interval, as far as the last slot that was given one of its own.
    pub intervals: Vec<Time>,
    /// The clock before the latest frame's `dt`.
    pub before: Time,
    pub now: Time,
}

impl World {
    /// `overlapping` is for agents that come from a tree with several lanes: see [`Plan::new`].
    pub fn new(
        program: &Program,
        tree: TreeId,
        options: Options,
        mut strings: Arc<Strings>,
        overlapping: bool,
    ) -> Result<Self, Error> {
        let module = program.module();
        let literals = module.texts.iter().map(|text| Strings::literal(&mut strings, text));
        let literals: Arc<[_]> = literals.collect::<Result<_, _>>()?;
        Ok(Self {
            program: program.clone(),
            tree,
            plan: Plan::new(module, tree, &literals, overlapping),
            options,
            shared: module
                .keys
                .iter()
                .map(|key| key.initial.localised(key.ty, &literals))
                .collect(),
            strings,
            literals,
            farewells: None,
            every: module.trees[tree].every.0,
            intervals: Vec::new(),
            before: 0,
            now: 0,
        })
    }

    /// The table from bits to actions, if there is one and the drive may use it.
    #[inline(always)]
    pub fn table(&self) -> Option<&Shortcuts> {
        self.plan.shortcuts.as_ref().filter(|_| self.options.drive == Drive::Events)
    }

    pub fn tree_def(&self) -> &TreeDef {
        &self.module().trees[self.tree]
    }

    /// A constant of the program, as this crowd holds it.
    #[inline]
    pub fn literal(&self, ty: Type, value: Raw) -> Raw {
        value.localised(ty, &self.literals)
    }

    /// Whether any agent may have an interval.
    pub fn has_intervals(&self) -> bool {
        self.every > 0 || !self.intervals.is_empty()
    }

    /// The interval that the host has set for `slot`.
    pub fn own_interval(&self, slot: usize) -> Option<Time> {
        self.intervals.get(slot).copied().filter(|&interval| interval != INHERITED)
    }

    /// The calls that the agent in `slot` is owed, if it has the `FAREWELL` flag.
    pub fn farewells_of(&self, slot: usize) -> impl Iterator<Item = &Farewell> {
        let all = self.farewells.as_deref().map_or(&[][..], Vec::as_slice);
        let first = all.partition_point(|&(other, _)| (other as usize) < slot);
        all[first..]
            .iter()
            .take_while(move |&&(other, _)| other as usize == slot)
            .map(|(_, owed)| owed)
            .filter(|owed| owed.parting != Parting::Spared)
    }

    #[inline(always)]
    pub fn module(&self) -> &Module {
        self.program.module()
    }

    /// The declaration of a leaf that is being called.
    #[inline(always)]
    pub fn leaf_def(&self, leaf: Leaf) -> &LeafDef {
        &self.module().leaves[LeafId::at(leaf.index())]
    }

    /// When the agent in `slot`, which has an interval, has its next turn, counting from the start
    /// of this frame. Phases step by the golden ratio, so any run of slots is spread evenly.
    pub fn next_turn(&self, slot: usize) -> Time {
        let interval = self.own_interval(slot).unwrap_or(self.every).max(1);
        let fraction = (slot as u32).wrapping_mul(0x9E37_79B9);
        let phase = ((i128::from(fraction) * i128::from(interval)) >> 32) as Time;
        self.before.saturating_add((phase - self.before).rem_euclid(interval))
    }

    /// The key behind a handle, if this tree's agents have it.
    #[inline(always)]
    pub fn key<T>(&self, key: Key<T>) -> Result<KeyId, Error> {
        match self.program.0.keys.find(key.0) {
            Some(id) if self.plan.columns[id.into()].exists => Ok(id),
            _ => Err(Error::StaleHandle),
        }
    }

    #[inline]
    pub fn shared_key<T>(&self, key: Shared<T>) -> Result<KeyId, Error> {
        let found = self.program.0.keys.find(key.0);
        found.filter(|&id| self.module().keys[id].home == Home::Shared).ok_or(Error::StaleHandle)
    }

    #[inline]
    pub fn event(&self, event: Event) -> Result<EventId, Error> {
        self.program.0.events.find(event.0).ok_or(Error::StaleHandle)
    }

    pub fn leaf(&self, leaf: Leaf) -> Result<LeafId, Error> {
        self.program.0.leaves.find(leaf.0).ok_or(Error::StaleHandle)
    }

    #[inline]
    pub fn get_shared<T: Data>(&self, key: Shared<T>) -> Result<T, Error> {
        let key = self.shared_key(key)?;
        self.program.read_as(self.shared[key], self.module().keys[key].ty)
    }

    /// Checks a value that the host gives for `name`, which is declared as `ty`.
    #[inline(always)]
    pub fn admit(&self, name: &str, ty: Type, value: impl Data) -> Result<Raw, Error> {
        let raw = self.program.raw_of(value, ty)?;
        match (value.ty(), ty) {
            (found, _) if found.class() != ty.class() => {
                Err(Error::wrong_type(name, ty, found.keyword()))
            }
            (Type::Enum(_), Type::Enum(id)) if raw.word() >= self.variants(id) => {
                Err(Error::NoSuchVariant { name: name.into(), variant: raw.word() })
            }
            (Type::String, _) if self.strings.text(raw.get()).is_none() => Err(Error::StaleString),
            _ => Ok(raw),
        }
    }

    #[inline(always)]
    pub fn admit_key(&self, key: KeyId, value: impl Data) -> Result<Raw, Error> {
        let key = &self.module().keys[key];
        self.admit(&key.name, key.ty, value)
    }

    #[inline]
    pub fn admit_payload(&self, event: EventId, values: &[Value]) -> Result<Values, Error> {
        let event = &self.module().events[event];
        if values.len() != event.fields.len() {
            return Err(Error::wrong_length(&event.name, event.fields.len(), values.len()));
        }
        let fields = event.fields.iter().zip(values);
        fields.map(|(field, &value)| self.admit(&field.name, field.ty, value)).collect()
    }

    #[inline]
    pub fn variants(&self, of: crate::Enum) -> u32 {
        self.module().enums[of].variants.len() as u32
    }
}
