//! Errors and warnings, for open files and closed ones.

use gen_lsp_types::{self as lsp, DiagnosticSeverity};
use treeherd_compiler::{Diagnostic, Severity};

use crate::lsp::documents::{Document, Documents};
use crate::lsp::server::Server;

/// Checks one program, and sends what has changed.
pub fn publish_next(server: &mut Server) {
    for (path, found) in server.documents.workspace.check_next() {
        let document = server.documents.get(&path);
        // A file's URI changes if it is opened through a link, and an unsaved buffer's goes with it.
        if let Some(uri) = server.published.remove(&path)
            && document.as_ref().is_none_or(|document| document.uri != uri)
        {
            send(server, uri, None, Vec::new());
        }
        let Some(document) = document else { continue };
        if !found.is_empty() {
            server.published.insert(path, document.uri.clone());
        }
        let found = found.iter().map(|it| convert(&mut server.documents, &document, it)).collect();
        send(server, document.uri.clone(), document.version, found);
    }
}

fn send(server: &mut Server, uri: lsp::Uri, version: Option<i32>, found: Vec<lsp::Diagnostic>) {
    let params = lsp::PublishDiagnosticsParams { uri, version, diagnostics: found };
    server.notify::<lsp::PublishDiagnosticsNotification>(params);
}

pub fn convert(
    documents: &mut Documents,
    within: &Document,
    found: &Diagnostic,
) -> lsp::Diagnostic {
    let related = Vec::from_iter(found.related.iter().filter_map(|related| {
        let location = documents.location(&related.location.file, &related.location.range)?;
        Some(lsp::DiagnosticRelatedInformation { location, message: related.message.clone() })
    }));
    let message = match &found.help {
        Some(help) => format!("{}\nhelp: {help}", found.message),
        None => found.message.clone(),
    };
    let is_needless = matches!(found.code, "unused" | "unreachable");
    lsp::Diagnostic {
        range: found.location.as_ref().map(|it| within.lines.range(&it.range)).unwrap_or_default(),
        severity: Some(match found.severity {
            Severity::Error => DiagnosticSeverity::Error,
            _ => DiagnosticSeverity::Warning,
        }),
        code: Some(found.code.to_owned().into()),
        source: Some("treeherd".to_owned()),
        message: message.into(),
        tags: is_needless.then(|| vec![lsp::DiagnosticTag::Unnecessary]),
        related_information: (!related.is_empty()).then_some(related),
        ..Default::default()
    }
}
