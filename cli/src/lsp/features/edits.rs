//! Formatting and renaming.

use std::collections::BTreeMap;
use std::ops::Range;

use gen_lsp_types as lsp;

use crate::lsp::dispatch::Refusal;
use crate::lsp::documents::Document;
use crate::lsp::server::Server;

/// `None` for a file with syntax errors, so that formatting on save does not complain of them.
pub fn format(
    server: &mut Server,
    params: lsp::DocumentFormattingParams,
) -> Result<Option<Vec<lsp::TextEdit>>, Refusal> {
    let Some(document) = server.documents.find(&params.text_document.uri) else { return Ok(None) };
    require_in_step(server, &document)?;
    let formatted = server.documents.workspace.format(&document.path);
    Ok(formatted.map(|formatted| {
        let change = document.lines.change_to(&formatted);
        Vec::from_iter(change.map(|(bytes, text)| document.lines.edit(&bytes, text)))
    }))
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
    across_files(server, changes.map(|(place, text)| (place.path, place.range, text))).map(Some)
}

/// Each change is a path, some of its bytes, and what replaces them.
pub fn across_files(
    server: &mut Server,
    changes: impl IntoIterator<Item = (String, Range<usize>, String)>,
) -> Result<lsp::WorkspaceEdit, Refusal> {
    let mut by_path = BTreeMap::<_, Vec<_>>::new();
    for (path, bytes, text) in changes {
        by_path.entry(path).or_default().push((bytes, text));
    }
    let mut files = Vec::new();
    for (path, changes) in by_path {
        let Some(document) = server.documents.get(&path) else { continue };
        if !server.client.has_versioned_edits {
            require_in_step(server, &document)?;
        }
        let edits = changes.into_iter().map(|(bytes, text)| document.lines.edit(&bytes, text));
        files.push((document.uri.clone(), document.version, Vec::from_iter(edits)));
    }
    if !server.client.has_versioned_edits {
        let changes = Some(files.into_iter().map(|(uri, _, edits)| (uri, edits)).collect());
        return Ok(lsp::WorkspaceEdit { changes, ..Default::default() });
    }
    let files = files.into_iter().map(|(uri, version, edits)| {
        let text_document_identifier = lsp::TextDocumentIdentifier { uri };
        let text_document =
            lsp::OptionalVersionedTextDocumentIdentifier { version, text_document_identifier };
        let edits = edits.into_iter().map(Into::into).collect();
        lsp::TextDocumentEdit { text_document, edits }.into()
    });
    Ok(lsp::WorkspaceEdit { document_changes: Some(files.collect()), ..Default::default() })
}

/// For an edit that carries no version, by which the editor could see that it is for an older text.
fn require_in_step(server: &Server, document: &Document) -> Result<(), Refusal> {
    match server.documents.is_in_step(document) {
        true => Ok(()),
        false => Err(Refusal::failed(format!(
            "the editor has sent text that is not valid Unicode, so a change to `{}` may have been \
             missed; remove any broken character, then edit that file or restart the server",
            document.path
        ))),
    }
}
