//! Saying what is wrong with a herd: once, and not in every frame.

use bevy_asset::Handle;
use bevy_platform::collections::HashSet;
use log::Level;
use treeherd_vm::Error;

use crate::BehaviorTree;

#[derive(Clone)]
pub struct Log {
    /// The file and the tree.
    place: String,
    said: HashSet<String>,
}

impl Log {
    pub fn new(asset: &Handle<BehaviorTree>, tree: &str) -> Self {
        let file = asset.path().map(|path| format!("{path}, ")).unwrap_or_default();
        Self { place: format!("{file}tree `{tree}`"), said: HashSet::new() }
    }

    #[cold]
    pub fn once(&mut self, level: Level, message: &str) {
        if !self.said.contains(message) {
            log::log!(target: "treeherd_bevy", level, "{}: {message}", self.place);
            self.said.insert(message.into());
        }
    }

    pub fn info(&mut self, message: &str) {
        self.once(Level::Info, message);
    }

    pub fn error(&mut self, message: impl AsRef<str>) {
        self.once(Level::Error, message.as_ref());
    }

    /// Reports a call that the VM has refused.
    #[inline]
    pub fn check<T>(&mut self, result: Result<T, Error>) -> Option<T> {
        result.map_err(|error| self.error(error.to_string())).ok()
    }

    /// Lets everything be said again, of a new version of the tree.
    pub fn forget(&mut self) {
        self.said.clear();
    }
}
