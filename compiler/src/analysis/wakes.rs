//! What a change of a key, or an event, can wake.
//!
//! The VM's planner says which keys and events are watched, but not which node reads them. So each
//! node that mentions the one in question is given a copy of its own, and the planner is asked
//! about the copies.

use std::collections::{BTreeMap, HashMap};

use treeherd_vm::format::{EventId, Id, KeyId, Kind, Module, NodeId, Op, TreeId};
use treeherd_vm::internals::{Source, survey};

use super::{Analysis, Place, SymbolId, SymbolKind};
use crate::inline::Inlined;
use crate::lint;
use crate::source::Span;

/// A node that a sleeping agent is woken for, when what it reads changes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Watcher {
    /// The node's first word.
    pub place: Place,
    /// The tree that it is written in.
    pub tree: String,
    /// What it is, such as `when`, `wait until`, `utility` or `set`.
    pub keyword: &'static str,
}

impl Analysis {
    /// The nodes that watch a key or an event, in the order of the source; empty if it wakes
    /// nothing. `None` for a property and any other symbol, and while the program has errors.
    pub fn wakes(&self, id: SymbolId) -> Option<Vec<Watcher>> {
        let inlined = self.inlined.as_ref()?;
        let sources = self.sources_of(id, inlined)?;
        let (mut module, mut found) = (inlined.module.clone(), BTreeMap::new());
        for tree in lint::roots(&self.checked) {
            let nodes = &inlined.module.trees[tree].nodes;
            for node in watchers(&mut module, tree, &sources) {
                let span = inlined.origins[tree.index()][node].span;
                let is_on = matches!(nodes[node].kind, Kind::If(_))
                    && inlined.origins[tree.index()][NodeId::at(node.index() + 1)].span == span;
                let keyword = if is_on { "on" } else { nodes[node].kind.keyword() };
                found.entry(span).or_insert(keyword);
            }
        }
        let trees: HashMap<Span, &str> = (self.checked.templates.iter())
            .flat_map(|tree| tree.nodes.iter().map(|node| (node.span, &*tree.header.name.text)))
            .filter(|(span, _)| found.contains_key(span))
            .collect();
        let watcher = |(span, keyword)| {
            Some(Watcher {
                place: self.place(span),
                tree: (*trees.get(&span)?).to_owned(),
                keyword,
            })
        };
        Some(found.into_iter().filter_map(watcher).collect())
    }

    /// What a symbol is in the module. A private key is another key in each use of its tree.
    fn sources_of(&self, id: SymbolId, inlined: &Inlined) -> Option<Vec<Source>> {
        let (symbol, module) = (&self[id], &inlined.module);
        Some(match symbol.kind {
            SymbolKind::Event => {
                vec![Source::Event(module.events.rows().find(|it| it.1.name == symbol.name)?.0)]
            }
            SymbolKind::Key | SymbolKind::SharedKey | SymbolKind::GroupKey => {
                vec![Source::Key(module.keys.rows().find(|it| it.1.name == symbol.name)?.0)]
            }
            SymbolKind::PrivateKey => {
                let place = (symbol.span.file.0, self.sources().position(symbol.span));
                let declared = inlined.descriptions.declared.keys.iter().zip(module.keys.ids());
                let copies = declared.filter(|(it, _)| (it.file, (it.line, it.column)) == place);
                copies.map(|(_, key)| Source::Key(key)).collect()
            }
            _ => return None,
        })
    }
}

/// The nodes of `tree` that watch one of `sources`, which are in order. It spoils that tree.
fn watchers(module: &mut Module, tree: TreeId, sources: &[Source]) -> Vec<NodeId> {
    let Module { keys, events, trees, .. } = module;
    let (old_keys, old_events) = (keys.clone(), events.clone());
    let mut readers = BTreeMap::new();
    for (at, node) in trees[tree].nodes.iter_mut().enumerate() {
        let mut copies = BTreeMap::new();
        replace_sources(&mut node.kind, |source| match source {
            _ if sources.binary_search(&source).is_err() => source,
            Source::Key(key) => {
                *copies.entry(source).or_insert_with(|| Source::Key(keys.add(keys[key].clone())))
            }
            Source::Event(event) => *copies
                .entry(source)
                .or_insert_with(|| Source::Event(events.add(events[event].clone()))),
        });
        readers.extend(copies.into_values().map(|copy| (copy, NodeId::at(at))));
    }
    let wakes = if readers.is_empty() { Vec::new() } else { survey(module, tree).wakes };
    (module.keys, module.events) = (old_keys, old_events);
    let watched = wakes.iter().filter(|wake| !wake.nodes.is_empty());
    let mut nodes = Vec::from_iter(watched.filter_map(|wake| readers.get(&wake.source).copied()));
    nodes.sort();
    nodes
}

/// Replaces each key and event that a node reads, and the key that it sets.
fn replace_sources(kind: &mut Kind, mut with: impl FnMut(Source) -> Source) {
    let mut replace = |key: Option<&mut KeyId>, event: Option<&mut EventId>| match (key, event) {
        (Some(key), _) => {
            if let Source::Key(copy) = with(Source::Key(*key)) {
                *key = copy;
            }
        }
        (_, Some(event)) => {
            if let Source::Event(copy) = with(Source::Event(*event)) {
                *event = copy;
            }
        }
        _ => {}
    };
    if let Kind::Set(key, _)
    | Kind::SetList(key, _)
    | Kind::SetItems(key, _)
    | Kind::Append(key, _)
    | Kind::SetItem(key, _) = kind
    {
        replace(Some(key), None);
    }
    for op in kind.exprs_mut().flatten() {
        match op {
            Op::Key(key)
            | Op::Changed(key)
            | Op::Counting(key)
            | Op::Remote(key)
            | Op::ListKey(key) => replace(Some(key), None),
            Op::Delivered(event) | Op::Count(event) | Op::Field(event, _) => {
                replace(None, Some(event))
            }
            _ => {}
        }
    }
}
