//! Messages to and from the client.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use gen_lsp_types::{CancelNotification, Notification};
use lsp_server::{ErrorCode, Message, RequestId, Response};
use serde::Deserialize;
use serde_json::Value;

use super::dispatch::Refusal;
use crate::terminal::warn;

pub struct Connection {
    arrivals: Receiver<Message>,
    queue: VecDeque<Message>,
    is_broken: bool,
}

impl Connection {
    /// Reads on a thread of its own, so that a cancellation can overtake the request that it is for.
    pub fn stdio() -> Self {
        let (sender, arrivals) = mpsc::channel();
        thread::spawn(move || {
            let mut input = io::stdin().lock();
            while let Some(body) = read_body(&mut input) {
                match serde_json::from_slice(&body).or_else(|_| parse_lossily(&body)) {
                    Ok(message) => _ = sender.send(message),
                    Err(error) => warn(
                        &format!("passed over a message that is not JSON-RPC: {error}"),
                        "`treeherd lsp` is for an editor to start",
                    ),
                }
            }
        });
        Self { arrivals, queue: VecDeque::new(), is_broken: false }
    }

    /// The next message that has not been cancelled.
    pub fn receive(&mut self, patience: Duration) -> Result<Message, RecvTimeoutError> {
        while !self.is_broken {
            while let Ok(message) = self.arrivals.try_recv() {
                self.admit(message);
            }
            match self.queue.pop_front() {
                Some(message) => return Ok(message),
                None => self.admit(self.arrivals.recv_timeout(patience)?),
            }
        }
        Err(RecvTimeoutError::Disconnected)
    }

    fn admit(&mut self, message: Message) {
        match message {
            Message::Notification(it) if it.method == CancelNotification::METHOD.as_str() => {
                if let Ok(id) = RequestId::deserialize(&it.params["id"]) {
                    self.cancel(id);
                }
            }
            _ => self.queue.push_back(message),
        }
    }

    fn cancel(&mut self, id: RequestId) {
        let is_it = |queued: &Message| matches!(queued, Message::Request(it) if it.id == id);
        if let Some(place) = self.queue.iter().position(is_it) {
            self.queue.remove(place);
            self.respond(id, Err(Refusal::new(ErrorCode::RequestCanceled, "cancelled")));
        }
    }

    pub fn respond(&mut self, id: RequestId, result: Result<Value, Refusal>) {
        self.send(Response { id, response_result: result.map_err(Into::into) }.into());
    }

    pub fn send(&mut self, message: Message) {
        self.is_broken |= message.write(&mut io::stdout().lock()).is_err();
    }
}

/// What follows the next headers. [`Message::read`] would drop a body that [`parse_lossily`] reads.
fn read_body(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut length = None;
    loop {
        let line = input.split(b'\n').next()?.ok()?;
        let line = String::from_utf8_lossy(&line).trim().to_ascii_lowercase();
        if let Some((_, number)) = line.rsplit_once("content-length:") {
            length = number.trim().parse().ok();
        } else if let ("", Some(length)) = (line.as_str(), length) {
            let mut body = Vec::new();
            input.take(length).read_to_end(&mut body).ok()?;
            return Some(body);
        }
    }
}

/// Editors send what their buffers hold: Neovim bytes that are not UTF-8, and VS Code half of a
/// surrogate pair. Dropping such an edit would leave our text different from theirs for good. So
/// each becomes a stand-in that is as wide in that editor's columns.
fn parse_lossily(body: &[u8]) -> serde_json::Result<Message> {
    let mut json = String::new();
    for chunk in body.utf8_chunks() {
        json.push_str(chunk.valid());
        json.extend(chunk.invalid().iter().map(|_| '?'));
    }
    let unit = |json: &str, at: usize| {
        u16::from_str_radix(json.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok()
    };
    let mut at = 0;
    while let Some(&byte) = json.as_bytes().get(at) {
        at += match (unit(&json, at), unit(&json, at + 6)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => 12,
            (Some(0xd800..0xe000), _) => {
                json.replace_range(at..at + 6, "\\ufffd");
                6
            }
            _ if byte == b'\\' => 2,
            _ => 1,
        };
    }
    serde_json::from_str(&json)
}
