//! Code actions: quick fixes, and a scenario's commands for editors that show no code lenses.

use gen_lsp_types::{self as lsp, CodeActionKind, CodeActionResponse};

use super::{diagnostics, edits, scenarios};
use crate::lsp::documents::Document;
use crate::lsp::server::Server;

pub fn list(server: &mut Server, params: lsp::CodeActionParams) -> Option<Vec<CodeActionResponse>> {
    let document = server.documents.find(&params.text_document.uri)?;
    let commands = scenarios::commands(&server.client, &document);
    if !server.client.has_code_actions {
        return Some(commands.into_iter().map(Into::into).collect());
    }
    let is_wanted = |kind| params.context.only.as_ref().is_none_or(|only| only.contains(&kind));
    let mut actions = Vec::new();
    if is_wanted(CodeActionKind::QuickFix) {
        actions = fixes(server, &document, params.range);
    }
    if is_wanted(CodeActionKind::Source) {
        actions.extend(commands.into_iter().map(|command| lsp::CodeAction {
            title: command.title.clone(),
            kind: Some(CodeActionKind::Source),
            command: Some(command),
            ..Default::default()
        }));
    }
    Some(actions.into_iter().map(Into::into).collect())
}

fn fixes(server: &mut Server, document: &Document, range: lsp::Range) -> Vec<lsp::CodeAction> {
    let mut actions = Vec::new();
    for found in server.documents.workspace.fixes(&document.path, document.lines.offsets(range)) {
        let diagnostic = diagnostics::convert(&mut server.documents, document, &found);
        for (rank, fix) in found.fixes.into_iter().enumerate() {
            let changes =
                fix.edits.into_iter().map(|it| (it.location.file, it.location.range, it.text));
            let Ok(edit) = edits::across_files(server, changes) else { continue };
            actions.push(lsp::CodeAction {
                title: fix.title,
                kind: Some(CodeActionKind::QuickFix),
                diagnostics: Some(vec![diagnostic.clone()]),
                is_preferred: Some(rank == 0),
                edit: Some(edit),
                ..Default::default()
            });
        }
    }
    actions
}
