//! The server's state, and the work that it does between messages.

use std::collections::HashMap;
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use gen_lsp_types::{self as lsp, Notification, Request, Uri};
use lsp_server::Message;
use serde::Deserialize;

use super::capabilities::Client;
use super::connection::Connection;
use super::dispatch::{self, guarded};
use super::documents::Documents;
use super::features::diagnostics;

/// Editors ask for completions just after they send a keystroke. Waiting this long for such a
/// request lets it go before the diagnostics, which take longer.
const BEFORE_CHECKING: Duration = Duration::from_millis(1);
/// A pause in the typing, after which other documents are brought up to date.
const PAUSE: Duration = Duration::from_millis(300);

pub struct Server {
    pub client: Client,
    pub documents: Documents,
    /// The URI under which each path has diagnostics showing.
    pub published: HashMap<String, Uri>,
    /// Whether a change may have altered the tokens and hints of a document that it was not in.
    pub needs_refresh: bool,
    /// Checking has panicked, and would do so again until something changes.
    is_stuck: bool,
    next_look_at_disk: Instant,
    outbox: Vec<Message>,
    requests_sent: i32,
}

/// What we need of `InitializeParams`, so that an oddity elsewhere in them is no obstacle.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Setup {
    capabilities: serde_json::Value,
    workspace_folders: Option<Vec<lsp::WorkspaceFolder>>,
    root_uri: Option<Uri>,
}

impl Server {
    pub fn new(setup: Setup) -> Self {
        let client = Client::new(&setup.capabilities);
        let mut documents = Documents::new(client.encoding);
        match setup.workspace_folders.filter(|folders| !folders.is_empty()) {
            Some(folders) => folders.iter().for_each(|folder| documents.add_folder(&folder.uri)),
            None => setup.root_uri.iter().for_each(|root| documents.add_folder(root)),
        }
        Self {
            client,
            documents,
            published: HashMap::new(),
            needs_refresh: false,
            is_stuck: false,
            next_look_at_disk: Instant::now(),
            outbox: Vec::new(),
            requests_sent: 0,
        }
    }

    /// Checks files for as long as the client has nothing to say, so a burst of edits is checked
    /// once. `None` if the client has gone.
    pub fn next_message(&mut self, connection: &mut Connection) -> Option<Message> {
        let mut wait = BEFORE_CHECKING;
        loop {
            let has_work = !self.is_stuck && !self.documents.workspace.is_checked();
            match connection.receive(if has_work { wait } else { PAUSE }) {
                Ok(message) => return Some(message),
                Err(RecvTimeoutError::Disconnected) => return None,
                Err(RecvTimeoutError::Timeout) => {}
            }
            let work = if has_work { diagnostics::publish_next } else { Self::catch_up };
            if let Err(refusal) = guarded(|| work(self)) {
                self.is_stuck = true;
                self.show(lsp::MessageType::Error, refusal.message);
            }
            self.flush(connection);
            wait = Duration::ZERO;
        }
    }

    pub fn handle(&mut self, message: Message, connection: &mut Connection) {
        self.documents.missed = connection.missed();
        match message {
            Message::Request(request) => {
                let result = dispatch::request(self, &request.method, request.params);
                self.flush(connection);
                connection.respond(request.id, result);
            }
            Message::Notification(notification) => {
                self.is_stuck = false;
                dispatch::notification(self, &notification.method, notification.params);
            }
            Message::Response(response) => dispatch::response(self, response),
        }
        self.flush(connection);
    }

    fn catch_up(&mut self) {
        if std::mem::take(&mut self.needs_refresh) {
            if self.client.refreshes_tokens {
                self.request::<lsp::SemanticTokensRefreshRequest>(());
            }
            if self.client.refreshes_hints {
                self.request::<lsp::InlayHintRefreshRequest>(());
            }
        }
        if Instant::now() >= self.next_look_at_disk {
            self.look_at_disk();
        }
    }

    /// However many folders there are, looking unasked takes at most a hundredth of the time.
    pub fn look_at_disk(&mut self) {
        let start = Instant::now();
        self.needs_refresh |= self.documents.look_at_disk();
        self.next_look_at_disk = start + start.elapsed() * 100;
    }

    pub fn notify<N: Notification>(&mut self, params: N::Params) {
        self.outbox.push(lsp_server::Notification::new(N::METHOD.into(), params).into());
    }

    pub fn request<R: Request>(&mut self, params: R::Params) {
        self.requests_sent += 1;
        let id = self.requests_sent.into();
        self.outbox.push(lsp_server::Request::new(id, R::METHOD.into(), params).into());
    }

    pub fn show(&mut self, kind: lsp::MessageType, message: String) {
        self.notify::<lsp::ShowMessageNotification>(lsp::ShowMessageParams { kind, message });
    }

    fn flush(&mut self, connection: &mut Connection) {
        self.documents.forget_closed();
        self.outbox.drain(..).for_each(|message| connection.send(message));
    }
}
