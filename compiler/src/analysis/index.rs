//! The symbols of a program, and every place that names one.

use std::collections::HashMap;
use std::ops;

use super::recorder::Recorder;
use super::{Analysis, Place, Symbol, SymbolId, words};
use crate::front::{Format, Names};
use crate::source::{FileId, Sources, Span};

pub struct Index {
    pub symbols: Vec<Symbol>,
    /// In the order of the source.
    pub occurrences: Vec<Occurrence>,
    /// The top-level names, for the parser.
    pub names: Names,
    values: HashMap<String, SymbolId>,
    nodes: HashMap<String, SymbolId>,
}

/// A declaration or a use.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Occurrence {
    pub span: Span,
    pub symbol: SymbolId,
    pub is_use: bool,
    /// Whether the text at `span` is the name. In JSON, `"<"` can mean the variant `Less`.
    pub is_spelled: bool,
}

impl Index {
    pub fn new(
        Recorder { mut symbols, written, uses, names, .. }: Recorder,
        sources: &Sources,
    ) -> Self {
        let occurrence = |span: Span, symbol: &Symbol, is_use| {
            let name = words::locate(&symbol.name, span, sources);
            let (span, is_spelled) = (name.unwrap_or(span), name.is_some());
            Occurrence { span, symbol: symbol.id, is_use, is_spelled }
        };
        let mut occurrences = Vec::with_capacity(symbols.len() + uses.len());
        occurrences.extend(uses.iter().map(|&(span, id)| occurrence(span, &symbols[id.0], true)));

        let (mut values, mut nodes) = (HashMap::new(), HashMap::new());
        for (symbol, (value, capacity)) in symbols.iter_mut().zip(written) {
            let declaration = occurrence(symbol.span, symbol, false);
            occurrences.push(declaration);
            symbol.span = declaration.span;
            let path = sources[symbol.span.file].path.clone();
            symbol.place = Place { path, range: symbol.span.range() };
            symbol.value = value.and_then(|span| quote(span, sources));
            if let (Some(ty), Some(capacity)) =
                (&mut symbol.written_type, capacity.and_then(|span| quote(span, sources)))
            {
                // In JSON, a capacity has the span of the whole type.
                let capacity = capacity.rsplit(',').next().unwrap_or_default();
                let capacity = capacity.trim_matches([' ', '>', '"']);
                ty.insert_str(ty.len() - 1, &format!(", {capacity}"));
            }
            if symbol.parent.is_none() {
                let names = if symbol.kind.is_node() { &mut nodes } else { &mut values };
                names.entry(symbol.name.clone()).or_insert(symbol.id);
            }
        }
        occurrences.sort_unstable();
        // The checker reads the key of `set key += 1` twice, and so the test of an `on`. And an
        // argument that is added to a call in XML has the span of its parameter's declaration.
        occurrences.dedup_by_key(|it| (it.span, it.symbol));
        Self { symbols, occurrences, names, values, nodes }
    }

    /// The occurrences in `file`.
    pub fn of_file(&self, file: FileId) -> &[Occurrence] {
        let start = self.occurrences.partition_point(|it| it.span.file < file);
        let end = self.occurrences.partition_point(|it| it.span.file <= file);
        &self.occurrences[start..end]
    }

    /// The occurrence whose name begins at `start`.
    pub fn at(&self, file: FileId, start: u32) -> Option<&Occurrence> {
        let before =
            self.occurrences.partition_point(|it| (it.span.file, it.span.start) < (file, start));
        self.occurrences.get(before).filter(|it| (it.span.file, it.span.start) == (file, start))
    }
}

/// The expression at `span`, unless it was inferred from XML, which does not write it.
fn quote(span: Span, sources: &Sources) -> Option<String> {
    let file = &sources[span.file];
    let text = file.text().get(span.range()).filter(|_| Format::of_file(file) != Format::Xml)?;
    Some(text.to_owned())
}

impl Analysis {
    /// Every declaration.
    pub fn symbols(&self) -> &[Symbol] {
        &self.index.symbols
    }

    /// The top-level key, constant, `let`, event or enum called `name`.
    pub fn value(&self, name: &str) -> Option<&Symbol> {
        self.index.values.get(name).map(|&id| &self[id])
    }

    /// The leaf or tree called `name`.
    pub fn node(&self, name: &str) -> Option<&Symbol> {
        self.index.nodes.get(name).map(|&id| &self[id])
    }

    /// The symbols that are [part of](Symbol::children) `parent`.
    pub fn children(&self, parent: SymbolId) -> impl Iterator<Item = &Symbol> {
        self[parent].children.iter().map(|&id| &self[id])
    }
}

impl ops::Index<SymbolId> for Analysis {
    type Output = Symbol;

    fn index(&self, id: SymbolId) -> &Symbol {
        &self.index.symbols[id.0]
    }
}
