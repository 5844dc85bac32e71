//! Which function handles which message, and what the client hears if it cannot.

use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};

use gen_lsp_types::{self as lsp, LspNotificationMethod, LspRequestMethod};
use lsp_server::{ErrorCode, Response, ResponseError};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::features::{
    actions, completion, drawing, edits, hover, navigation, scenarios, structure, sync, tokens,
};
use super::server::Server;
use crate::terminal::warn;

pub fn request(server: &mut Server, method: &str, params: Value) -> Result<Value, Refusal> {
    use LspRequestMethod as Method;

    let call = Call { server, params };
    match Method::from(method) {
        Method::TextDocumentCompletion => call.query(completion::complete),
        Method::TextDocumentSignatureHelp => call.query(completion::signature),
        Method::TextDocumentHover => call.query(hover::hover),
        Method::TextDocumentInlayHint => call.query(hover::hints),
        Method::TextDocumentDefinition => call.query(navigation::definition),
        Method::TextDocumentReferences => call.query(navigation::references),
        Method::TextDocumentDocumentHighlight => call.query(navigation::highlights),
        Method::TextDocumentDocumentSymbol => call.query(structure::outline),
        Method::WorkspaceSymbol => call.query(structure::symbols),
        Method::TextDocumentFoldingRange => call.query(structure::folding),
        Method::TextDocumentSemanticTokensFull => call.query(tokens::full),
        Method::TextDocumentFormatting => call.attempt(edits::format),
        Method::TextDocumentPrepareRename => call.attempt(edits::prepare_rename),
        Method::TextDocumentRename => call.attempt(edits::rename),
        Method::TextDocumentCodeAction => call.query(actions::list),
        Method::TextDocumentCodeLens => call.query(scenarios::lenses),
        Method::WorkspaceExecuteCommand => call.attempt(scenarios::execute),
        Method::Initialize => Err(Refusal::new(ErrorCode::InvalidRequest, "initialized already")),
        _ if method == drawing::METHOD => call.query(drawing::draw),
        _ => Err(Refusal::new(ErrorCode::MethodNotFound, format!("there is no method `{method}`"))),
    }
}

pub fn notification(server: &mut Server, method: &str, params: Value) {
    use LspNotificationMethod as Method;

    let call = Call { server, params };
    let done = match Method::from(method) {
        Method::Initialized => call.query(sync::watch_files),
        Method::TextDocumentDidOpen => call.query(sync::open),
        Method::TextDocumentDidChange => call.query(sync::change),
        Method::TextDocumentDidClose => call.query(sync::close),
        Method::WorkspaceDidChangeWatchedFiles => call.query(sync::change_files),
        Method::WorkspaceDidChangeWorkspaceFolders => call.query(sync::change_folders),
        _ => return,
    };
    if let Err(refusal) = done {
        warn(&format!("passed over `{method}`: {}", refusal.message), "restart the server");
    }
}

/// Of all that we ask of the client, only an edit that it refuses matters to the user.
pub fn response(server: &mut Server, response: Response) {
    let result = response.response_result.ok();
    let result = result.and_then(|it| lsp::ApplyWorkspaceEditResult::deserialize(it).ok());
    if let Some(lsp::ApplyWorkspaceEditResult { applied: false, failure_reason, .. }) = result {
        let reason = failure_reason.unwrap_or_else(|| "it may have changed meanwhile".to_owned());
        server.show(lsp::MessageType::Error, format!("The scenario was not blessed: {reason}"));
    }
}

struct Call<'a> {
    server: &'a mut Server,
    params: Value,
}

impl Call<'_> {
    fn query<P: DeserializeOwned, R: Serialize>(
        self,
        handler: fn(&mut Server, P) -> R,
    ) -> Result<Value, Refusal> {
        answer(self.params, |params| Ok(handler(self.server, params)))
    }

    fn attempt<P: DeserializeOwned, R: Serialize>(
        self,
        handler: fn(&mut Server, P) -> Result<R, Refusal>,
    ) -> Result<Value, Refusal> {
        answer(self.params, |params| handler(self.server, params))
    }
}

pub fn answer<P: DeserializeOwned, R: Serialize>(
    params: Value,
    handler: impl FnOnce(P) -> Result<R, Refusal>,
) -> Result<Value, Refusal> {
    let params = P::deserialize(params).map_err(|it| Refusal::new(ErrorCode::InvalidParams, it))?;
    let result = guarded(|| handler(params))??;
    serde_json::to_value(result).map_err(|error| Refusal::new(ErrorCode::InternalError, error))
}

/// Survives a panic in `work`. The hook of [`crate::crash`] has reported it on standard error.
pub fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, Refusal> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|_| {
        let message = "This is a bug in treeherd. Please report it, with the server's log.";
        Refusal::new(ErrorCode::InternalError, message)
    })
}

/// Why a request has no result.
#[derive(Debug)]
pub struct Refusal {
    code: ErrorCode,
    pub message: String,
}

impl Refusal {
    pub fn new(code: ErrorCode, message: impl Display) -> Self {
        Self { code, message: message.to_string() }
    }

    /// For a sound request that cannot be met. Editors show the message.
    pub fn failed(message: impl Display) -> Self {
        Self::new(ErrorCode::RequestFailed, message)
    }
}

impl From<Refusal> for ResponseError {
    fn from(Refusal { code, message }: Refusal) -> Self {
        Self { code: code as i32, message, data: None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error() {
        let refusal = answer(Value::from(7), |row: usize| Ok([0_u8].as_slice()[row])).unwrap_err();
        assert_eq!(ResponseError::from(refusal).code, ErrorCode::InternalError as i32);
    }
}
