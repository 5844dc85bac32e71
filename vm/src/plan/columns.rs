//! Gives each per-agent value a column.
//!
//! Events and `changed` become hidden columns that are written just before a tick. From there on
//! they are keys like any other, with predicates and watchers, and so wake on both edges.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::{Instr, Interval, Plan, Signal};
use crate::arena::PlaneId;
use crate::format::{EventId, Home, Id, KeyId, Module, Op, TreeId};
use crate::table::{Span, ids};
use crate::values::{Raw, StringId, Type};

ids! {
    /// A column. The first ones have the numbers of the module's keys.
    ColumnId,
    /// A kind of [`Mail`], and its bit in an agent. The first ones have the numbers of the events.
    MailId,
}

impl From<KeyId> for ColumnId {
    #[inline]
    fn from(key: KeyId) -> Self {
        Self(key.0)
    }
}

impl From<EventId> for MailId {
    #[inline]
    fn from(event: EventId) -> Self {
        Self(event.0)
    }
}

/// One value for each agent.
pub struct Column {
    pub ty: Type,
    /// Whether agents of this tree have it. Other keys have a row here only to keep the numbering.
    pub exists: bool,
    /// Whether it can be written without its readers being told at once, and so needs a trigger.
    pub takes_marks: bool,
    /// Where it starts in a page of cells.
    pub offset: usize,
    /// The words in a value.
    pub words: usize,
    pub initial: Raw,
    pub readers: Readers,
}

impl Column {
    /// One that only ticks and their mail write. It has no offset until the page is laid out.
    pub(super) fn hidden(ty: Type, initial: Raw) -> Self {
        let (words, readers) = (ty.words() as usize, Readers::default());
        Self { ty, words, exists: true, takes_marks: false, offset: 0, initial, readers }
    }

    /// The bits that an agent takes in this column.
    pub fn bits(&self) -> usize {
        match self.ty {
            _ if !self.exists => 0,
            Type::Bool => 1,
            _ => 32 * self.words,
        }
    }
}

/// What a write to a column or a shared key has to bring up to date.
#[derive(Default)]
pub struct Readers {
    /// Predicates that compare this value alone with a constant.
    pub intervals: Vec<(Interval, Signal)>,
    /// Other predicates that read it.
    pub formulas: Vec<Signal>,
    /// Raised by any change, for those who use the value itself: a `wait`, say.
    pub change: Option<Signal>,
    /// Posted by any change, if the tree asks `changed` of this key.
    pub mail: Option<MailId>,
    /// Where a write from outside a tick leaves its mark, if any of these needs one.
    pub trigger: Option<PlaneId>,
}

impl Readers {
    /// Whether nothing but comparisons with constants reads it between ticks.
    pub fn has_only_intervals(&self) -> bool {
        self.formulas.is_empty() && !self.wants_every_change()
    }

    /// Whether a change is news in itself, so that marking an agent in vain could wake it.
    pub fn wants_every_change(&self) -> bool {
        self.change.is_some() || self.mail.is_some()
    }
}

/// Something that is delivered just before an agent's tick.
pub enum Mail {
    /// `waiting` collects what is sent, and `delivered` is what the tree reads. In each, the count
    /// comes first, then the fields.
    Event { waiting: Span<ColumnId>, delivered: Span<ColumnId> },
    /// Sets `changed` to whether `key` differs from `previous`.
    Change { key: Instr, previous: ColumnId, changed: ColumnId },
}

/// What expressions read, other than keys.
#[derive(Default)]
pub struct Inputs {
    /// Each event's count. Its fields follow.
    pub counts: Vec<ColumnId>,
    pub changed: BTreeMap<KeyId, ColumnId>,
    pub literals: Vec<StringId>,
}

pub fn plan(plan: &mut Plan, module: &Module, tree: TreeId, literals: &[StringId]) -> Inputs {
    let column = |ty: Type, initial: Raw| Column::hidden(ty, initial.localised(ty, literals));
    plan.columns.add_all(module.keys.iter().map(|key| Column {
        exists: key.home == Home::Agent || key.home == Home::Private(tree),
        takes_marks: true,
        ..column(key.ty, key.initial)
    }));
    plan.shared = module.keys.iter().map(|_| Readers::default()).collect();

    let mut inputs = Inputs { literals: literals.to_vec(), ..Inputs::default() };
    for event in module.events.iter() {
        let [waiting, delivered] = [(); 2].map(|()| {
            let types = [Type::Int].into_iter().chain(event.fields.iter().map(|field| field.ty));
            plan.columns.add_all(types.map(|ty| column(ty, Raw::ZERO)))
        });
        inputs.counts.push(delivered.start);
        plan.mail.add(Mail::Event { waiting, delivered });
    }

    let ops = module.trees[tree].nodes.iter().flat_map(|node| node.kind.exprs()).flatten();
    for key in ops.filter_map(|&op| if let Op::Changed(key) = op { Some(key) } else { None }) {
        inputs.changed.entry(key).or_insert_with(|| {
            let def = &module.keys[key];
            let previous = plan.columns.add(column(def.ty, def.initial));
            let changed = plan.columns.add(column(Type::Bool, Raw::ZERO));
            let key = Instr::read(key, def.home);
            let mail = plan.mail.add(Mail::Change { key, previous, changed });
            plan.readers(key).into_iter().for_each(|readers| readers.mail = Some(mail));
            changed
        });
    }

    inputs
}

impl Plan {
    /// The readers of the column or shared key that `instr` reads, if it reads one.
    pub(super) fn readers(&mut self, instr: Instr) -> Option<&mut Readers> {
        match instr {
            Instr::Column(column) => Some(&mut self.columns[column].readers),
            Instr::Shared(key) => Some(&mut self.shared[key]),
            _ => None,
        }
    }
}

impl ColumnId {
    /// The column of an event's field, given that of its count.
    pub fn field(self, field: u8) -> Self {
        Self::at(self.index() + 1 + usize::from(field))
    }
}
