//! The connection to a game, and the commands that it has yet to answer.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use treeherd_live::client::Client;
use treeherd_live::protocol::{Command, Reply, RequestId};

use super::request::Problem;

/// How long the page waits for the game's answer. A search of a large crowd takes many frames.
const PATIENCE: Duration = Duration::from_secs(10);

pub type Answer = Result<Reply, String>;

pub struct Link {
    client: Arc<Client>,
    awaited: HashMap<RequestId, Sender<Answer>>,
}

impl Link {
    pub fn new(client: Arc<Client>) -> Self {
        Self { client, awaited: HashMap::new() }
    }

    /// Sends a command whose answer nobody waits for. If the link is broken, its reader finds out.
    pub fn tell(&self, command: Command) -> Option<RequestId> {
        self.client.send(command).ok()
    }

    pub fn ask(&mut self, command: Command) -> Result<Pending, Problem> {
        let id = self.client.send(command).map_err(Problem::new)?;
        let (sender, receiver) = mpsc::channel();
        self.awaited.insert(id, sender);
        Ok(Pending(receiver))
    }

    /// Hands `answer` to whoever waits for it.
    pub fn deliver(&mut self, id: RequestId, answer: Answer) {
        if let Some(sender) = self.awaited.remove(&id) {
            _ = sender.send(answer);
        }
    }
}

/// An answer to come.
pub struct Pending(Receiver<Answer>);

impl Pending {
    pub fn wait(self) -> Result<Reply, Problem> {
        match self.0.recv_timeout(PATIENCE) {
            Ok(answer) => answer.map_err(Problem::new),
            Err(RecvTimeoutError::Disconnected) => Err(Problem::disconnected()),
            Err(RecvTimeoutError::Timeout) => Err(Problem::new(
                "the game has not answered yet: it does so when it next calls `update`, which it \
                 must go on doing while it is paused",
            )),
        }
    }
}
