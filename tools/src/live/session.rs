//! One game, from one run of it to the next, and any number of pages.

use std::fmt::Display;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::time::Duration;

use treeherd_live::client::Client;

use super::link::Link;
use super::request::{Problem, Request, Response};
use super::state::State;
use super::update::{Seen, Update};
use crate::Recording;

/// How long a page waits for news before it is told that there is none.
const LONGEST_WAIT: Duration = Duration::from_secs(1);
const NEVER_POISONED: &str = "a panic ends the command";

/// What is known of a game. One thread [follows](Self::follow) the game, and others serve pages.
pub struct Session {
    state: Mutex<State>,
    changed: Condvar,
}

impl Session {
    /// A session that keeps so many of the latest `frames`.
    pub fn new(frames: usize) -> Self {
        Self { state: Mutex::new(State::new(frames)), changed: Condvar::new() }
    }

    /// Takes in what a game sends until the link ends, and gives the reason, for
    /// [`disconnect`](Self::disconnect). The breakpoints and the watched agents of an earlier link
    /// are asked for again.
    pub fn follow(&self, client: Client) -> String {
        let client = Arc::new(client);
        self.change(|state| state.connect(Link::new(client.clone())));
        loop {
            match client.receive(LONGEST_WAIT) {
                Ok(None) => {}
                Ok(Some(message)) => {
                    if let Err(error) = self.change(|state| state.receive(message)) {
                        break format!("what the game sent cannot be read: {error}");
                    }
                }
                Err(error) => break error.to_string(),
            }
        }
    }

    /// Tells the pages why there is no link.
    pub fn disconnect(&self, reason: impl Display) {
        self.change(|state| state.link = Err(reason.to_string()));
    }

    /// What the game calls itself.
    pub fn game(&self) -> Option<String> {
        self.lock().status.as_ref().map(|status| status.game.clone())
    }

    /// Waits a little for something that a page has not `seen`, and gives the JSON of an update.
    /// Nothing is kept for a page, so a slow one only gets fewer updates.
    pub fn update(&self, seen: Seen) -> String {
        let is_seen = |state: &mut State| seen.is_all(state);
        let waited = self.changed.wait_timeout_while(self.lock(), LONGEST_WAIT, is_seen);
        let update = Update::new(&mut waited.expect(NEVER_POISONED).0, seen);
        update.into_json()
    }

    /// Passes a page's request on to the game, and waits for its answer.
    ///
    /// # Errors
    ///
    /// If something typed is wrong, or the game refuses, is silent or has gone.
    pub fn perform(&self, request: Request) -> Result<Response, Problem> {
        self.change(|state| request.send(state))?.wait()
    }

    /// The recent frames.
    pub fn recording(&self) -> Option<Recording> {
        self.lock().past.recording().map(Recording::from)
    }

    /// The recent frames, as a `.btr` file.
    pub fn file(&self) -> Option<Vec<u8>> {
        self.recording().map(|recording| recording.0.to_bytes())
    }

    /// The last frames of a crowd or a game that has ended, as a `.btr` file.
    pub fn earlier_file(&self) -> Option<Vec<u8>> {
        let recording = self.lock().earlier.as_mut()?.recording()?;
        Some(recording.to_bytes())
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect(NEVER_POISONED)
    }

    fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.lock();
        state.change += 1;
        self.changed.notify_all();
        change(&mut state)
    }
}
