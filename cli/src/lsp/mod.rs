//! The language server: the protocol, URIs, lines and columns, and the disk, around a
//! [`Workspace`](treeherd_tools::editor::Workspace), which has the answers.

mod capabilities;
mod connection;
mod disk;
mod dispatch;
mod documents;
mod features;
mod lines;
mod markdown;
mod paths;
mod server;

use gen_lsp_types::{ExitNotification, InitializeRequest, Notification, Request, ShutdownRequest};
use lsp_server::{ErrorCode, Message};
use serde_json::Value;

use self::connection::Connection;
use self::dispatch::{Refusal, answer};
use self::server::Server;
use crate::failure::Failure;

/// Serves one client, until it says `exit` or goes away.
pub fn serve() -> Result<(), Failure> {
    let connection = &mut Connection::stdio();
    let unasked = || Failure::new("the editor left without asking the server to shut down");

    let mut server = initialize(connection).ok_or_else(unasked)?;
    loop {
        match server.next_message(connection).ok_or_else(unasked)? {
            message if is_exit(&message) => return Err(unasked()),
            Message::Request(request) if request.method == ShutdownRequest::METHOD.as_str() => {
                connection.respond(request.id, Ok(Value::Null));
                break;
            }
            message => server.handle(message, connection),
        }
    }
    while let Some(request) = next_request(connection) {
        let refusal = Refusal::new(ErrorCode::InvalidRequest, "the server has shut down");
        connection.respond(request.id, Err(refusal));
    }
    Ok(())
}

fn initialize(connection: &mut Connection) -> Option<Server> {
    let mut server = None;
    while server.is_none() {
        let request = next_request(connection)?;
        let result = match request.method == InitializeRequest::METHOD.as_str() {
            true => answer(request.params, |params| {
                Ok(capabilities::of_server(&server.insert(Server::new(params)).client))
            }),
            false => Err(Refusal::new(ErrorCode::ServerNotInitialized, "send `initialize` first")),
        };
        connection.respond(request.id, result);
    }
    server
}

/// Passes over notifications, as the protocol asks before `initialize` and after `shutdown`.
fn next_request(connection: &mut Connection) -> Option<lsp_server::Request> {
    loop {
        match connection.receive(std::time::Duration::MAX).ok()? {
            Message::Request(request) => return Some(request),
            message if is_exit(&message) => return None,
            _ => {}
        }
    }
}

fn is_exit(message: &Message) -> bool {
    matches!(message, Message::Notification(it) if it.method == ExitNotification::METHOD.as_str())
}
