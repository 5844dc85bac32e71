//! How the names and values of one program carry over to another.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::matching::Matching;
use super::record::{Cell, cells};
use super::{Fate, Report, ReportEntry, Subject};
use crate::format::{EventId, Home, KeyDef, KeyId, Kind, Module, NodeId, Table, TreeDef, TreeId};
use crate::plan::ColumnId;
use crate::values::{Enum, Raw, StringId, Type};
use crate::world::World;

/// An old enum's new self, and that of each of its variants.
type NewEnum = (Enum, Vec<Option<u32>>);

/// Takes records of an old tree into a crowd, and keeps count for the report.
pub struct Migration<'a> {
    pub(super) old: &'a Module,
    pub(super) old_tree: TreeId,
    pub(super) matching: Matching,
    /// Each old key's new self: the one of the same name, sort and type.
    keys: Table<KeyId, Option<KeyId>>,
    enums: Table<Enum, Option<NewEnum>>,
    /// The crowd's id for each string of the records; `None` if they are the crowd's already.
    strings: Option<BTreeMap<u32, StringId>>,
    /// The crowd's id for each of the old program's literals.
    pub(super) literals: Vec<StringId>,
    /// For each of a record's values: what it is, its type, and its new column.
    pub(super) cells: Vec<(Cell, Type, Option<ColumnId>)>,
    pub(super) agents: usize,
    /// How many agents held a variant that is gone, for each key.
    pub(super) lost_values: BTreeMap<KeyId, usize>,
    pub(super) node_fates: BTreeMap<(NodeId, Fate), usize>,
}

impl<'a> Migration<'a> {
    pub fn new(
        old: &'a Module,
        old_tree: TreeId,
        world: &World,
        strings: Option<BTreeMap<u32, StringId>>,
    ) -> Self {
        let (new, loaded) = (world.module(), &world.program.0);
        let new_enums: BTreeMap<_, _> = new.enums.rows().map(|(id, def)| (&def.name, id)).collect();
        let enums = old.enums.iter().map(|def| {
            let id = *new_enums.get(&def.name)?;
            let positions: BTreeMap<_, u32> = new.enums[id].variants.iter().zip(0..).collect();
            Some((id, def.variants.iter().map(|name| positions.get(name).copied()).collect()))
        });
        let mut migration = Self {
            old,
            old_tree,
            matching: Matching::new((old, &old.trees[old_tree]), (new, world.tree_def())),
            keys: Table::default(),
            enums: enums.collect(),
            strings,
            literals: old
                .texts
                .iter()
                .map(|text| world.strings.id(text).unwrap_or_default())
                .collect(),
            cells: Vec::new(),
            agents: 0,
            lost_values: BTreeMap::new(),
            node_fates: BTreeMap::new(),
        };
        let key = |key: &KeyDef| {
            let id = loaded.keys.named(&new.keys, &key.name)?;
            let at_home = new.keys[id].home == key.home && !key.home.is_per_agent()
                || key.home.is_per_agent() && world.plan.columns[id.into()].exists;
            (at_home && migration.ty(key.ty) == Some(new.keys[id].ty)).then_some(id)
        };
        migration.keys = old.keys.iter().map(key).collect();
        let place = |(cell, ty)| {
            (cell, ty, migration.cell(world, cell).and_then(|cell| cell.column(&world.plan)))
        };
        migration.cells = cells(old, old_tree).into_iter().map(place).collect();
        migration
    }

    pub(super) fn tree(&self) -> &'a TreeDef {
        &self.old.trees[self.old_tree]
    }

    pub fn key(&self, key: KeyId) -> Option<KeyId> {
        *self.keys.row(key)?
    }

    pub(super) fn ty(&self, ty: Type) -> Option<Type> {
        match ty {
            Type::Enum(id) => self.enums.row(id)?.as_ref().map(|&(id, _)| Type::Enum(id)),
            _ => Some(ty),
        }
    }

    /// An old value as the new crowd holds it; `None` if it is a variant that is gone.
    pub fn value(&self, ty: Type, value: Raw) -> Option<Raw> {
        match (ty, &self.strings) {
            (Type::Enum(id), _) => {
                let (_, variants) = self.enums.row(id)?.as_ref()?;
                variants.get(value.word() as usize)?.map(Raw::from_word)
            }
            (Type::String, Some(ids)) => {
                Some(Raw::of(ids.get(&value.word()).copied().unwrap_or_default()))
            }
            _ => Some(value),
        }
    }

    fn event(&self, world: &World, event: EventId) -> Option<EventId> {
        world.program.0.events.named(&world.module().events, &self.old.events[event].name)
    }

    fn cell(&self, world: &World, cell: Cell) -> Option<Cell> {
        let field = |event: EventId, index: u8| {
            let (old, id) =
                (&self.old.events[event].fields[usize::from(index)], self.event(world, event)?);
            let mut fields = world.module().events[id].fields.iter();
            Some((
                id,
                fields.position(|new| new.name == old.name && Some(new.ty) == self.ty(old.ty))?
                    as u8,
            ))
        };
        match cell {
            Cell::Key(key) => self.key(key).map(Cell::Key),
            Cell::Previous(key) => self.key(key).map(Cell::Previous),
            Cell::Waiting(event) => self.event(world, event).map(Cell::Waiting),
            Cell::WaitingField(event, index) => {
                field(event, index).map(|(id, at)| Cell::WaitingField(id, at))
            }
            Cell::Field(event, index) => field(event, index).map(|(id, at)| Cell::Field(id, at)),
        }
    }

    /// What became of everything. Shared keys count only if a whole crowd has moved.
    pub fn report(self, world: &World, whole_crowd: bool) -> Report {
        let (old, new) = (self.old, world.module());
        let counts = |home: Home, tree| {
            home == Home::Agent
                || home == Home::Private(tree)
                || home == Home::Shared && whole_crowd
        };
        let mut entries = Vec::new();
        let mut add = |subject, name: &str, fate, agents| {
            entries.push(ReportEntry { subject, name: name.into(), fate, agents });
        };
        let mut unseen: BTreeSet<_> = new
            .keys
            .iter()
            .filter(|key| counts(key.home, world.tree))
            .map(|key| &key.name)
            .collect();
        for (id, key) in old.keys.rows().filter(|(_, key)| counts(key.home, self.old_tree)) {
            let (fate, agents) =
                match (unseen.remove(&key.name), self.key(id), self.lost_values.get(&id)) {
                    (_, Some(_), Some(&lost)) => (Fate::Reset, lost),
                    (_, Some(_), None) => (Fate::Kept, self.agents),
                    (true, None, _) => (Fate::Reset, self.agents),
                    (false, None, _) => (Fate::Dropped, self.agents),
                };
            add(Subject::Key, &key.name, fate, agents);
        }
        unseen.into_iter().for_each(|name| add(Subject::Key, name, Fate::Added, self.agents));
        for (id, event) in old.events.rows() {
            let fate = if self.event(world, id).is_some() { Fate::Kept } else { Fate::Dropped };
            add(Subject::Event, &event.name, fate, self.agents);
        }
        let mut trees: Vec<(NodeId, &String)> = Vec::new();
        for (id, node) in self.tree().nodes.rows() {
            while trees.pop_if(|&mut (end, _)| end <= id).is_some() {}
            for (&(_, fate), &agents) in
                self.node_fates.range((id, Fate::Kept)..(id.next(), Fate::Kept))
            {
                let name = match &node.kind {
                    _ if !node.label.is_empty() => &node.label,
                    Kind::Tree(name) => name,
                    Kind::Leaf(call) => &old.leaves[call.leaf].name,
                    kind => kind.keyword(),
                };
                let name =
                    trees.last().map_or(name.into(), |(_, tree)| format!("{name} in {tree}"));
                add(Subject::Node, &name, fate, agents);
            }
            if let Kind::Tree(name) = &node.kind {
                trees.push((node.end, name));
            }
        }
        Report { entries }
    }
}
