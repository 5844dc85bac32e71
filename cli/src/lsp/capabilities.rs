//! What the client and the server tell each other that they can do.

use gen_lsp_types::{self as lsp, PositionEncodingKind};
use serde_json::Value;

use super::features::{scenarios, tokens};
use super::lines::Encoding;
use super::markdown::Markup;

/// What differs between clients.
pub struct Client {
    pub encoding: Encoding,
    pub hover_markup: Markup,
    pub completion_markup: Markup,
    pub signature_markup: Markup,
    pub has_snippets: bool,
    pub has_label_offsets: bool,
    pub has_nested_symbols: bool,
    pub has_code_actions: bool,
    pub has_versioned_edits: bool,
    pub applies_edits: bool,
    pub watches_files: bool,
    pub refreshes_tokens: bool,
    pub refreshes_hints: bool,
}

impl Client {
    /// Whatever is missing or malformed in `capabilities` is something that it cannot do.
    pub fn new(capabilities: &Value) -> Self {
        let get = |pointer: &str| capabilities.pointer(pointer).unwrap_or(&Value::Null);
        let has = |pointer| *get(pointer) == true;
        let lists = |pointer, item: &str| {
            get(pointer).as_array().is_some_and(|items| items.iter().any(|it| it == item))
        };
        let markup =
            |pointer| if lists(pointer, "markdown") { Markup::Markdown } else { Markup::Plain };
        let has_utf8 = lists("/general/positionEncodings", "utf-8");
        Self {
            encoding: if has_utf8 { Encoding::Utf8 } else { Encoding::Utf16 },
            hover_markup: markup("/textDocument/hover/contentFormat"),
            completion_markup: markup(
                "/textDocument/completion/completionItem/documentationFormat",
            ),
            signature_markup: markup(
                "/textDocument/signatureHelp/signatureInformation/documentationFormat",
            ),
            has_snippets: has("/textDocument/completion/completionItem/snippetSupport"),
            has_label_offsets: has(
                "/textDocument/signatureHelp/signatureInformation/parameterInformation/labelOffsetSupport",
            ),
            has_nested_symbols: has(
                "/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport",
            ),
            has_code_actions: get("/textDocument/codeAction/codeActionLiteralSupport").is_object(),
            has_versioned_edits: has("/workspace/workspaceEdit/documentChanges"),
            applies_edits: has("/workspace/applyEdit"),
            watches_files: has("/workspace/didChangeWatchedFiles/dynamicRegistration"),
            refreshes_tokens: has("/workspace/semanticTokens/refreshSupport"),
            refreshes_hints: has("/workspace/inlayHint/refreshSupport"),
        }
    }
}

pub fn of_server(client: &Client) -> lsp::InitializeResult {
    let characters = |all: &str| Some(all.chars().map(String::from).collect());
    let sync = lsp::TextDocumentSyncOptions {
        open_close: Some(true),
        // So the edit after one that could not be read puts our text right again.
        change: Some(lsp::TextDocumentSyncKind::Full),
        ..Default::default()
    };
    let rename = lsp::RenameOptions { prepare_provider: Some(true), ..Default::default() };
    let actions = lsp::CodeActionOptions {
        code_action_kinds: Some(vec![lsp::CodeActionKind::QuickFix, lsp::CodeActionKind::Source]),
        ..Default::default()
    };
    let tokens = lsp::SemanticTokensOptions {
        legend: tokens::legend(),
        full: Some(true.into()),
        ..Default::default()
    };
    let capabilities = lsp::ServerCapabilities {
        position_encoding: Some(match client.encoding {
            Encoding::Utf8 => PositionEncodingKind::UTF8,
            Encoding::Utf16 => PositionEncodingKind::UTF16,
        }),
        text_document_sync: Some(sync.into()),
        completion_provider: Some(lsp::CompletionOptions {
            trigger_characters: characters(".:(@\"/"),
            ..Default::default()
        }),
        signature_help_provider: Some(lsp::SignatureHelpOptions {
            trigger_characters: characters("(,"),
            retrigger_characters: characters(":"),
            ..Default::default()
        }),
        hover_provider: Some(true.into()),
        inlay_hint_provider: Some(true.into()),
        definition_provider: Some(true.into()),
        references_provider: Some(true.into()),
        document_highlight_provider: Some(true.into()),
        document_symbol_provider: Some(true.into()),
        workspace_symbol_provider: Some(true.into()),
        folding_range_provider: Some(true.into()),
        semantic_tokens_provider: Some(tokens.into()),
        document_formatting_provider: Some(true.into()),
        rename_provider: Some(rename.into()),
        code_action_provider: Some(actions.into()),
        code_lens_provider: Some(Default::default()),
        execute_command_provider: Some(lsp::ExecuteCommandOptions {
            commands: [scenarios::RUN, scenarios::BLESS].map(String::from).into(),
            ..Default::default()
        }),
        workspace: Some(lsp::WorkspaceOptions {
            workspace_folders: Some(lsp::WorkspaceFoldersServerCapabilities {
                supported: Some(true),
                change_notifications: Some(true.into()),
            }),
            ..Default::default()
        }),
        ..Default::default()
    };
    let version = Some(env!("CARGO_PKG_VERSION").to_owned());
    let server_info = Some(lsp::ServerInfo { name: "treeherd".to_owned(), version });
    lsp::InitializeResult { capabilities, server_info }
}
