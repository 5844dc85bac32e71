//! The outline, the search for a symbol, and folding.

use gen_lsp_types::{self as lsp, FoldingRangeKind};
use treeherd_compiler::analysis::{FoldKind, OutlineItem, SymbolKind};

use crate::lsp::documents::Document;
use crate::lsp::server::Server;

pub fn outline(
    server: &mut Server,
    params: lsp::DocumentSymbolParams,
) -> Option<lsp::DocumentSymbolResponse> {
    let document = server.documents.find(&params.text_document.uri)?;
    let items = server.documents.workspace.outline(&document.path);
    Some(match server.client.has_nested_symbols {
        true => nested(&document, &items).into(),
        false => flat(&document, &items, None).into(),
    })
}

#[expect(deprecated, reason = "the field has to be given")]
fn nested(document: &Document, items: &[OutlineItem]) -> Vec<lsp::DocumentSymbol> {
    let symbols = items.iter().map(|item| lsp::DocumentSymbol {
        name: item.name.clone(),
        detail: Some(item.detail.clone()).filter(|detail| !detail.is_empty()),
        kind: kind(item.kind),
        range: document.lines.range(&item.range),
        selection_range: document.lines.range(&item.name_range),
        children: Some(nested(document, &item.children)),
        tags: None,
        deprecated: None,
    });
    symbols.collect()
}

fn flat(
    document: &Document,
    items: &[OutlineItem],
    parent: Option<&str>,
) -> Vec<lsp::SymbolInformation> {
    let mut symbols = Vec::new();
    for item in items {
        let location = lsp::Location::new(document.uri.clone(), document.lines.range(&item.range));
        symbols.push(information(&item.name, item.kind, location, parent));
        symbols.extend(flat(document, &item.children, Some(&item.name)));
    }
    symbols
}

pub fn symbols(
    server: &mut Server,
    params: lsp::WorkspaceSymbolParams,
) -> Vec<lsp::SymbolInformation> {
    let found = server.documents.workspace.symbols(&params.query).into_iter().filter_map(|it| {
        let location = server.documents.location(&it.place.path, &it.place.range)?;
        Some(information(&it.name, Some(it.kind), location, None))
    });
    found.collect()
}

#[expect(deprecated, reason = "the field has to be given")]
fn information(
    name: &str,
    of: Option<SymbolKind>,
    location: lsp::Location,
    parent: Option<&str>,
) -> lsp::SymbolInformation {
    let (name, container_name) = (name.to_owned(), parent.map(str::to_owned));
    let base_symbol_information =
        lsp::BaseSymbolInformation { name, kind: kind(of), tags: None, container_name };
    lsp::SymbolInformation { base_symbol_information, location, deprecated: None }
}

/// `None` stands for a node of a tree.
fn kind(kind: Option<SymbolKind>) -> lsp::SymbolKind {
    use SymbolKind::*;

    match kind {
        Some(Enum) => lsp::SymbolKind::Enum,
        Some(Variant) => lsp::SymbolKind::EnumMember,
        Some(Constant) => lsp::SymbolKind::Constant,
        Some(Key | SharedKey | GroupKey | PrivateKey | Let | Parameter | Block | Item) => {
            lsp::SymbolKind::Variable
        }
        Some(Property) => lsp::SymbolKind::Property,
        Some(Event) => lsp::SymbolKind::Event,
        Some(Field) => lsp::SymbolKind::Field,
        Some(Action | Instant | Condition) => lsp::SymbolKind::Function,
        Some(Tree) => lsp::SymbolKind::Class,
        Some(Label) | None => lsp::SymbolKind::Object,
    }
}

pub fn folding(
    server: &mut Server,
    params: lsp::FoldingRangeParams,
) -> Option<Vec<lsp::FoldingRange>> {
    let document = server.documents.find(&params.text_document.uri)?;
    let folds = server.documents.workspace.folding(&document.path).into_iter().filter_map(|fold| {
        let lsp::Range { start, end } = document.lines.range(&fold.range);
        // A block's last line stays in sight, since `} else {` begins the next fold.
        let is_closed = document.lines.text().get(fold.range).is_some_and(|it| it.ends_with('}'));
        let (end_line, kind) = match fold.kind {
            FoldKind::Block => (end.line.checked_sub(is_closed.into())?, None),
            FoldKind::Comment => (end.line, Some(FoldingRangeKind::Comment)),
            FoldKind::Imports => (end.line, Some(FoldingRangeKind::Imports)),
        };
        let start_line = start.line;
        (start_line < end_line).then(|| lsp::FoldingRange {
            start_line,
            end_line,
            kind,
            ..Default::default()
        })
    });
    Some(folds.collect())
}
