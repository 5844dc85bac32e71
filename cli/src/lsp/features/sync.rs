//! Keeping up with the client's buffers, files and folders.

use gen_lsp_types::{self as lsp, Notification};
use serde::de::IgnoredAny;
use serde_json::json;

use crate::lsp::paths;
use crate::lsp::server::Server;

pub fn open(server: &mut Server, params: lsp::DidOpenTextDocumentParams) {
    server.look_at_disk();
    server.documents.open(params.text_document);
    server.needs_refresh |= server.documents.open_count() > 1;
}

pub fn change(server: &mut Server, params: lsp::DidChangeTextDocumentParams) {
    let lsp::VersionedTextDocumentIdentifier { version, text_document_identifier: document } =
        params.text_document;
    server.documents.change(&document.uri, version, params.content_changes);
    server.needs_refresh |= server.documents.open_count() > 1;
}

pub fn close(server: &mut Server, params: lsp::DidCloseTextDocumentParams) {
    server.documents.close(&params.text_document.uri);
    server.look_at_disk();
    server.needs_refresh |= server.documents.open_count() > 0;
}

pub fn watch_files(server: &mut Server, _: IgnoredAny) {
    if !server.client.watches_files {
        return;
    }
    let watcher = json!({ "globPattern": "**/*.{bt,json,xml,btproj,btc,scenario}" });
    let registrations = vec![lsp::Registration {
        id: "files".to_owned(),
        method: lsp::DidChangeWatchedFilesNotification::METHOD.into(),
        register_options: Some(json!({ "watchers": [watcher] })),
    }];
    server.request::<lsp::RegistrationRequest>(lsp::RegistrationParams { registrations });
}

pub fn change_files(server: &mut Server, params: lsp::DidChangeWatchedFilesParams) {
    for change in params.changes {
        if let Some(path) = paths::of_uri(&change.uri) {
            server.documents.workspace.changed_on_disk(&path);
        }
    }
    server.needs_refresh = true;
}

pub fn change_folders(server: &mut Server, params: lsp::DidChangeWorkspaceFoldersParams) {
    params.event.removed.iter().for_each(|folder| server.documents.remove_folder(&folder.uri));
    params.event.added.iter().for_each(|folder| server.documents.add_folder(&folder.uri));
    server.needs_refresh = true;
}
