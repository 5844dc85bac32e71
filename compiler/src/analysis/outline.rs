//! The declarations and nodes of a file, nested as they are written.

use std::ops::Range;

use super::declaration::on_one_line;
use super::{Analysis, Symbol, SymbolKind};
use crate::source::FileId;
use crate::syntax::{SyntaxElement, SyntaxKind, SyntaxNode};

/// A declaration or a node.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OutlineItem {
    /// Its name, or for a node without one, all that comes before its block.
    pub name: String,
    /// What its declaration has after the name.
    pub detail: String,
    /// `None` for a node without a name.
    pub kind: Option<SymbolKind>,
    /// All of it.
    pub range: Range<usize>,
    /// Its name.
    pub name_range: Range<usize>,
    /// What it holds.
    pub children: Vec<OutlineItem>,
}

impl Analysis {
    /// The outline of a file. For JSON and XML, that is just the top-level names.
    pub fn outline(&self, path: &str) -> Vec<OutlineItem> {
        let Some(file) = self.file(path) else { return Vec::new() };
        if let Some(root) = self.syntax(file) {
            return self.items_in(file, &root);
        }
        let declared = self.index.of_file(file).iter().filter(|it| it.is_spelled && !it.is_use);
        let symbols = declared.map(|it| &self[it.symbol]).filter(|it| it.parent.is_none());
        symbols.map(|it| self.outline_item(it, it.span.range(), Vec::new())).collect()
    }

    fn items_in(&self, file: FileId, parent: &SyntaxNode) -> Vec<OutlineItem> {
        use SyntaxKind::*;
        let mut items = Vec::new();
        for node in parent.children() {
            match node.kind() {
                Keys | Members | Parameters | Block => items.extend(self.items_in(file, &node)),
                Node | Choice => self.add_clauses(file, &node, &mut items),
                Property | Const | Let | Enum | Event | Leaf | Tree | Variable | Variant => {
                    let (range, children) = (node.text_range().into(), self.items_in(file, &node));
                    let symbol = self.declared_by(file, &node);
                    items.extend(symbol.map(|symbol| self.outline_item(symbol, range, children)));
                }
                _ => {}
            }
        }
        items
    }

    /// Adds an item for each clause of `node`: `when a { } else { }` has two.
    fn add_clauses(&self, file: FileId, node: &SyntaxNode, items: &mut Vec<OutlineItem>) {
        let parts = Vec::from_iter(node.children_with_tokens().filter(|it| !it.kind().is_trivia()));
        for clause in parts.split_inclusive(|part| part.kind() == SyntaxKind::Block) {
            let part = |kind| clause.iter().find(|it| it.kind() == kind)?.as_node();
            let children = part(SyntaxKind::Block).map(|block| self.items_in(file, block));
            let children = children.unwrap_or_default();
            let is_head = |it: &&SyntaxElement| {
                !matches!(it.kind(), SyntaxKind::Allow | SyntaxKind::Label | SyntaxKind::Block)
            };
            let (Some(range), Some(head)) =
                (cover(clause.iter()), cover(clause.iter().filter(is_head)))
            else {
                items.extend(children);
                continue;
            };
            let written = on_one_line(&self.sources()[file].text()[head.clone()]);
            items.push(match part(SyntaxKind::Label).and_then(|it| self.declared_by(file, it)) {
                Some(label) => {
                    OutlineItem { detail: written, ..self.outline_item(label, range, children) }
                }
                None => {
                    let (name, detail) = (written, String::new());
                    OutlineItem { name, detail, kind: None, range, name_range: head, children }
                }
            });
        }
    }

    /// The symbol whose declaration is `node`.
    pub(super) fn declared_by(&self, file: FileId, node: &SyntaxNode) -> Option<&Symbol> {
        let mut words = node.children_with_tokens().filter_map(SyntaxElement::into_token);
        let name = words.find_map(|word| self.index.at(file, word.text_range().start().into()))?;
        (!name.is_use).then(|| &self[name.symbol])
    }

    fn outline_item(
        &self,
        symbol: &Symbol,
        range: Range<usize>,
        children: Vec<OutlineItem>,
    ) -> OutlineItem {
        let detail = match symbol.kind {
            SymbolKind::Variant => String::new(),
            _ => self.after_name(symbol).trim_start_matches([':', ' ']).to_owned(),
        };
        let (name, kind) = (symbol.name.clone(), Some(symbol.kind));
        OutlineItem { name, detail, kind, range, name_range: symbol.span.range(), children }
    }
}

fn cover<'a>(parts: impl Iterator<Item = &'a SyntaxElement>) -> Option<Range<usize>> {
    parts.map(|part| part.text_range()).reduce(|all, part| all.cover(part)).map(Range::from)
}
