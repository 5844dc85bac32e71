//! Formatting and renaming.

use std::collections::BTreeMap;
use std::ops::Range;

use gen_lsp_types as lsp;

use crate::lsp::dispatch::Refusal;
use crate::lsp::server::Server;

/// `None` for a file with syntax errors, so that formatting on save does not complain of them.
pub fn format(
    server: &mut Server,
    params: lsp::DocumentFormattingParams,
) -> Option<Vec<lsp::TextEdit>> {
    let document = server.documents.find(&params.text_document.uri)?;
    let formatted = server.documents.workspace.format(&document.path)?;
    let change = document.lines.change_to(&formatted);
    Some(Vec::from_iter(change.map(|(bytes, text)| document.lines.edit(&bytes, text))))
}

pub fn prepare_rename(
    server: &mut Server,
    place: lsp::TextDocumentPositionParams,
) -> Result<Option<lsp::Range>, Refusal> {
    let Some((document, offset)) = server.documents.at(&place) else { return Ok(None) };
    let name = server.documents.workspace.prepare_rename(&document.path, offset);
    Ok(Some(document.lines.range(&name.map_err(Refusal::failed)?)))
}

pub fn rename(
    server: &mut Server,
    params: lsp::RenameParams,
) -> Result<Option<lsp::WorkspaceEdit>, Refusal> {
    // Edits that were worked out for an older text would damage a file.
    server.look_at_disk();
    let Some((document, offset)) = server.documents.at(&params.text_document_position_params)
    else {
        return Ok(None);
    };
    let changes = server.documents.workspace.rename(&document.path, offset, &params.new_name);
    let changes = changes.map_err(Refusal::failed)?.into_iter();
    Ok(Some(across_files(server, changes.map(|(place, text)| (place.path, place.range, text)))))
}

/// Each change is a path, some of its bytes, and what replaces them.
pub fn across_files(
    server: &mut Server,
    changes: impl IntoIterator<Item = (String, Range<usize>, String)>,
) -> lsp::WorkspaceEdit {
    let mut by_path = BTreeMap::<_, Vec<_>>::new();
    for (path, bytes, text) in changes {
        by_path.entry(path).or_default().push((bytes, text));
    }
    let files = by_path.into_iter().filter_map(|(path, changes)| {
        let document = server.documents.get(&path)?;
        let edits = changes.into_iter().map(|(bytes, text)| document.lines.edit(&bytes, text));
        Some((document.uri.clone(), document.version, Vec::from_iter(edits)))
    });
    if !server.client.has_versioned_edits {
        let changes = Some(files.map(|(uri, _, edits)| (uri, edits)).collect());
        return lsp::WorkspaceEdit { changes, ..Default::default() };
    }
    let files = files.map(|(uri, version, edits)| {
        let text_document_identifier = lsp::TextDocumentIdentifier { uri };
        let text_document =
            lsp::OptionalVersionedTextDocumentIdentifier { version, text_document_identifier };
        let edits = edits.into_iter().map(Into::into).collect();
        lsp::TextDocumentEdit { text_document, edits }.into()
    });
    lsp::WorkspaceEdit { document_changes: Some(files.collect()), ..Default::default() }
}
