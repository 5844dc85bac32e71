//! The `.json` front end: one tree as a flat list of nodes. `docs/json.md` describes the format,
//! and `docs/tree.schema.json` is its schema.

mod declarations;
mod document;
mod kinds;
mod links;
mod nodes;
mod parameters;
mod reader;

#[cfg(feature = "editor")]
pub use declarations::{DECLARATIONS, HEADER, TREE};
pub use document::values;
use reader::Reader;

use super::{Names, Outline, Output};
use crate::model::{Model, Tree};
use crate::source::{FileId, Span};

/// The first pass over a file.
pub(super) fn outline(text: &str, file: FileId, model: &mut Model, output: &mut Output) -> Outline {
    let origin = Span::new(file, 0..text.len());
    let mut reader = Reader { text, origin, names: &mut Names::default(), output };
    let outline = reader.document().and_then(|document| reader.declarations(&document, model));
    model.incomplete |= outline.is_none();
    outline.unwrap_or_default()
}

/// The second pass, over the list of nodes at `span`.
pub(super) fn body(
    text: &str,
    span: Span,
    tree: &mut Tree,
    names: &mut Names,
    output: &mut Output,
) {
    let mut reader = Reader { text: &text[span.range()], origin: span, names, output };
    if let Some(list) = reader.measured_value() {
        tree.body = reader.nodes(&list);
    }
}
