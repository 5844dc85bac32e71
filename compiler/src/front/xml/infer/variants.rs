//! A host gives its enums' names to scripts in C++, where we cannot see them. So they are guessed,
//! among the names that scripts only read.

use treeherd_vm::format::Id;
use treeherd_vm::{Enum, Type};

use super::graph::Graph;
use crate::front::xml::declared::{Declared, Enumeration};
use crate::front::xml::expand::{Entry, EntryIndex, Sort};
use crate::model::Name;

/// The enum that is made of the names that nothing declares.
const GUESSED_ENUM: &str = "ScriptEnum";

pub fn guess(graph: &mut Graph, entries: &mut [Entry], declared: &mut Declared) {
    let id = Enum::at(declared.enums.len());
    let mut make_variant = |graph: &mut Graph, at: EntryIndex, entry: &mut Entry| {
        let span = entry.written.span;
        if declared.enums.len() == id.index() {
            let name = Name { text: GUESSED_ENUM.to_owned(), span };
            declared.enums.push(Enumeration::new(name, true));
        }
        declared.enums[id.index()].add(&entry.written);
        entry.sort = Sort::Variant(id);
        graph.fix(at, (Type::Enum(id), span));
    };
    for (at, entry) in entries.iter_mut().enumerate().filter(|(_, it)| it.looks_constant()) {
        // What is used as a number, a test or text is no variant. In a root, the host can write it.
        if !(matches!(entry.sort, Sort::Root) && graph.has_hint(at)) {
            make_variant(graph, at, entry);
        }
    }
    // A key may be spelled `Idle` too, so that is a variant only if it is compared and has no type.
    if entries.iter().any(is_capitalised) {
        let only_compared = graph.only_compared();
        for (at, entry) in entries.iter_mut().enumerate() {
            if is_capitalised(entry) && only_compared[at] {
                make_variant(graph, at, entry);
            }
        }
    }
}

/// Whether it is only read, and is spelled like `Idle` or `kIdle`.
fn is_capitalised(entry: &Entry) -> bool {
    let text = &entry.written.text;
    entry.is_only_read() && text.strip_prefix('k').unwrap_or(text).starts_with(char::is_uppercase)
}
