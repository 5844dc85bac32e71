//! Messages to and from the client.

use std::collections::VecDeque;
use std::io;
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
    arrivals: Receiver<io::Result<Message>>,
    queue: VecDeque<io::Result<Message>>,
    missed: Missed,
    is_broken: bool,
}

/// How many of the client's messages could not be read. Any of them may have been an edit: VS Code
/// can send the first half of an emoji, and Neovim bytes that are not UTF-8.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Missed(u64);

impl Connection {
    /// Reads on a thread of its own, so that a cancellation can overtake the request that it is for.
    pub fn stdio() -> Self {
        let (sender, arrivals) = mpsc::channel();
        thread::spawn(move || {
            let mut input = io::stdin().lock();
            while let Some(arrival) = Message::read(&mut input).transpose() {
                match arrival {
                    Err(error) if error.kind() != io::ErrorKind::InvalidData => break,
                    arrival => _ = sender.send(arrival),
                }
            }
        });
        Self { arrivals, queue: VecDeque::new(), missed: Missed::default(), is_broken: false }
    }

    /// Of those before the message that was received last.
    pub fn missed(&self) -> Missed {
        self.missed
    }

    /// The next message that has not been cancelled.
    pub fn receive(&mut self, patience: Duration) -> Result<Message, RecvTimeoutError> {
        while !self.is_broken {
            while let Ok(arrival) = self.arrivals.try_recv() {
                self.admit(arrival);
            }
            match self.queue.pop_front() {
                Some(Ok(message)) => return Ok(message),
                Some(Err(_)) => {
                    self.missed.0 += 1;
                    warn(
                        "passed over a message that is not JSON-RPC, or not valid Unicode",
                        "`treeherd lsp` is for an editor to start; if one did, look for a broken character",
                    );
                }
                None => self.admit(self.arrivals.recv_timeout(patience)?),
            }
        }
        Err(RecvTimeoutError::Disconnected)
    }

    fn admit(&mut self, arrival: io::Result<Message>) {
        match arrival {
            Ok(Message::Notification(it)) if it.method == CancelNotification::METHOD.as_str() => {
                if let Ok(id) = RequestId::deserialize(&it.params["id"]) {
                    self.cancel(id);
                }
            }
            _ => self.queue.push_back(arrival),
        }
    }

    fn cancel(&mut self, id: RequestId) {
        let is_it = |queued: &_| matches!(queued, Ok(Message::Request(it)) if it.id == id);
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
