//! What the page knows of a program: its rows, keys, `let`s and events.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde::Serialize;
use treeherd_vm::format::{EventDef, EventId, Home, KeyId, Module, Op};
use treeherd_vm::internals::recording::Recording;

use super::data::Source;
use crate::describe::{Flow, Leaf};
use crate::lets::Listed;
use crate::outline::Category;
use crate::wording::{listed, printable};

#[derive(Hash, Serialize)]
pub struct Program {
    /// A hash of the rest, by which the page sees that it can keep its elements.
    id: String,
    tree: String,
    rows: Vec<Row>,
    keys: Vec<Declared>,
    lets: Vec<Declared>,
    events: Vec<Declared>,
}

#[derive(Hash, Serialize)]
struct Row {
    node: u32,
    action: String,
    text: String,
    place: String,
    doc: String,
    depth: usize,
    leaf: bool,
    subtree: bool,
}

#[derive(Default, Hash, Serialize)]
struct Declared {
    /// Its place among an agent's tracks.
    id: u32,
    name: String,
    note: String,
    doc: String,
    derived: bool,
}

impl Program {
    pub fn new(source: &Source) -> Self {
        let (recording, module) = (source.recording, source.recording.program.module());
        let event = |(id, event): (EventId, &EventDef)| Declared {
            id: id.0,
            name: printable(&event.name).into(),
            ..Declared::default()
        };
        let named = |(it, id): (&Listed, u32)| Declared {
            id,
            name: printable(&it.name).into(),
            note: printable(&format!("= {}", it.meaning)).into(),
            doc: first_line(it.doc),
            derived: true,
        };
        let derived = source.derived.iter().zip(module.keys.len() as u32..).map(|(it, id)| {
            let (name, note) = it.heading();
            let (name, note) = (printable(name).into(), note.into());
            Declared { id, name, note, doc: String::new(), derived: true }
        });
        let members = module.members(recording.tree);
        let program = Self {
            id: String::new(),
            tree: listed(members.iter().map(|it| printable(&module.trees[it.tree].name).into())),
            rows: rows(source),
            keys: module.keys.ids().filter_map(|id| key(recording, id)).chain(derived).collect(),
            lets: source.lets.iter().zip(0..).map(named).collect(),
            events: module.events.rows().map(event).collect(),
        };
        let mut hasher = DefaultHasher::new();
        program.hash(&mut hasher);
        Self { id: format!("{:x}", hasher.finish()), ..program }
    }
}

fn first_line(doc: &str) -> String {
    printable(doc.lines().next().unwrap_or_default()).into()
}

fn rows(source: &Source) -> Vec<Row> {
    let (module, outline) = (source.recording.program.module(), source.outline);
    let mut rows: Vec<Row> = Vec::new();
    for node in outline.nodes() {
        rows.push(Row {
            node: node.id.0,
            action: String::new(),
            text: node.line(),
            place: node.position.map(|position| position.to_string()).unwrap_or_default(),
            doc: first_line(node.doc),
            depth: node.drawn_under.map_or(0, |above| rows[outline[above].index].depth + 1),
            leaf: node.category == Category::Action,
            subtree: node.begins_subtree,
        });
    }
    // An XML element can have other nodes around its action.
    for id in module.trees[source.recording.tree].nodes.ids() {
        if matches!(source.flow(id), Flow::Leaf(Leaf::Action { .. }))
            && let Some(call) = source.kind(id).invocation()
        {
            rows[outline[id].index].action = module.leaves[call.leaf].name.to_string();
        }
    }
    rows
}

/// A key, unless its values are not recorded.
fn key(recording: &Recording, id: KeyId) -> Option<Declared> {
    let (module, key) = (recording.program.module(), &recording.program.module().keys[id]);
    let note = match key.home {
        Home::Agent => "",
        Home::Shared => "shared",
        Home::Group => "group",
        Home::Private(_) if module.agents_have(recording.tree, key.home) && !key.is_internal() => {
            "private"
        }
        Home::Private(_) | Home::Host => return None,
    };
    let name = printable(&key.name).into();
    Some(Declared { id: id.0, name, note: note.to_owned(), ..Declared::default() })
}

/// Whether a `let` has a value in every frame, because it is made of recorded keys alone.
pub fn is_tracked(module: &Module, listed: &Listed) -> bool {
    /// It is worked out again in each frame with a write.
    const LONGEST: usize = 4096;
    let is_recorded = |&op: &Op| {
        let is_key = matches!(op, Op::Key(key) if module.keys[key].home != Home::Host);
        let is_of_list = matches!(op, Op::List(_) | Op::ListKey(_) | Op::Length | Op::Item);
        let is_plain = matches!(op, Op::Const(..) | Op::Counting(_) | Op::Remote(_) | Op::Myself)
            || op.operator().is_some();
        is_key || is_of_list || is_plain
    };
    listed.code.len() <= LONGEST && listed.code.iter().all(is_recorded)
}
