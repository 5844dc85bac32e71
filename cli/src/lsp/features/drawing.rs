//! Our own request, for a picture of a tree. `docs/cli.md` describes it.

use gen_lsp_types as lsp;
use serde::{Deserialize, Serialize};
use treeherd_tools::editor::Choice;

use crate::lsp::server::Server;

pub const METHOD: &str = "treeherd/drawing";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Params {
    text_document: lsp::TextDocumentIdentifier,
    position: Option<lsp::Position>,
    tree: Option<String>,
}

#[derive(Serialize)]
pub struct Drawing {
    trees: Vec<String>,
    tree: String,
    svg: String,
    places: Vec<Place>,
}

/// Where the node with this `data-node` is written.
#[derive(Serialize)]
struct Place {
    id: String,
    location: lsp::Location,
}

pub fn draw(server: &mut Server, params: Params) -> Option<Drawing> {
    let documents = &mut server.documents;
    let document = documents.find(&params.text_document.uri)?;
    let choice = match (&params.tree, params.position) {
        (Some(name), _) => Choice::Named(name),
        (None, Some(position)) => Choice::At(document.lines.offset(position)),
        (None, None) => Choice::First,
    };
    let drawing = documents.workspace.drawing(&document.path, choice)?;
    let places = drawing.places.iter().filter_map(|(id, place)| {
        Some(Place { id: id.to_string(), location: documents.location(&place.path, &place.range)? })
    });
    let places = places.collect();
    Some(Drawing { trees: drawing.trees, tree: drawing.tree, svg: drawing.svg, places })
}
