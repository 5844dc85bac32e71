//! From a name to its declaration and its uses.

use gen_lsp_types as lsp;
use treeherd_compiler::analysis::Place;

use crate::lsp::server::Server;

pub fn definition(
    server: &mut Server,
    place: lsp::TextDocumentPositionParams,
) -> Option<Vec<lsp::Location>> {
    let (document, offset) = server.documents.at(&place)?;
    let places = server.documents.workspace.definition(&document.path, offset);
    Some(locations(server, &places))
}

pub fn references(server: &mut Server, params: lsp::ReferenceParams) -> Option<Vec<lsp::Location>> {
    let (document, offset) = server.documents.at(&params.text_document_position_params)?;
    let with_declaration = params.context.include_declaration;
    let places = server.documents.workspace.references(&document.path, offset, with_declaration);
    Some(locations(server, &places))
}

pub fn highlights(
    server: &mut Server,
    place: lsp::TextDocumentPositionParams,
) -> Option<Vec<lsp::DocumentHighlight>> {
    let (document, offset) = server.documents.at(&place)?;
    let places = server.documents.workspace.references(&document.path, offset, true).into_iter();
    let ranges =
        places.filter(|it| it.path == document.path).map(|it| document.lines.range(&it.range));
    Some(ranges.map(|range| lsp::DocumentHighlight { range, kind: None }).collect())
}

fn locations(server: &mut Server, places: &[Place]) -> Vec<lsp::Location> {
    places.iter().filter_map(|it| server.documents.location(&it.path, &it.range)).collect()
}
