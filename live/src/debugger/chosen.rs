//! The crowd that the client looks at, and what it has asked of it.

use treeherd_vm::format::TreeId;
use treeherd_vm::internals::recording::Feed;
use treeherd_vm::{Crowd, Program, RecordOptions};

use super::Failure;
use super::breakpoints::Breakpoints;
use super::hold::Hold;
use crate::protocol::MAX_WATCHED;

/// What the crowd keeps for a client that is slow to read. Past that, the client misses the oldest frames.
const BACKLOG: RecordOptions = RecordOptions::new().frames(10_000).bytes_per_agent(1 << 20);

/// Dropping this drops its feed, and with that the crowd drops its breakpoints and counts.
pub struct Chosen {
    pub name: String,
    feed: Feed,
    /// Oldest first.
    pub watched: Vec<u32>,
    pub breakpoints: Breakpoints,
    pub hold: Hold,
    pub is_counting: bool,
    /// The feed's revision when the crowd was last looked at, and the tree that was planned for the crowd.
    seen: Option<(u64, Program, TreeId)>,
}

impl Chosen {
    pub fn new(name: String) -> Self {
        Self {
            name,
            feed: Feed::new(BACKLOG),
            watched: Vec::new(),
            breakpoints: Breakpoints::default(),
            hold: Hold::Unwanted,
            is_counting: false,
            seen: None,
        }
    }

    /// Catches up with a reload, or with another crowd in this one's place. Returns whether the program has
    /// changed. One that is loaded anew, as by `Crowd::from_save`, is still the same.
    pub fn follow(&mut self, crowd: &mut Crowd) -> bool {
        self.feed.attach(crowd);
        let revision = self.feed.revision();
        if self.seen.as_ref().is_some_and(|&(seen, ..)| seen == revision) {
            return false;
        }
        let (program, tree) = crowd.planned();
        let old = self.seen.replace((revision, program.clone(), tree));
        let old = old.as_ref().map(|(_, program, tree)| (program, *tree));
        let is_same = old.is_some_and(|old| (old.0.module(), old.1) == (program.module(), tree));
        if let Some(old) = old.filter(|_| !is_same) {
            self.breakpoints.carry(old, crowd);
        }
        if old.is_none() || self.breakpoints.install(crowd).is_err() {
            self.breakpoints.clear(crowd);
        }
        crowd.sample_crowd(self.is_counting);
        !is_same
    }

    pub fn watch(&mut self, crowd: &mut Crowd, slot: u32) -> Result<(), Failure> {
        if self.watched.contains(&slot) {
            return Ok(());
        }
        if self.watched.len() == MAX_WATCHED {
            return Err(format!("at most {MAX_WATCHED} agents can be watched").into());
        }
        if !self.feed.watch(crowd, slot) {
            return Err(format!("there is no agent in slot {slot}").into());
        }
        self.watched.push(slot);
        Ok(())
    }

    /// Watches an agent that must be shown, if need be in place of the one that has been watched longest.
    pub fn show(&mut self, crowd: &mut Crowd, slot: u32) {
        if self.watched.len() == MAX_WATCHED && !self.watched.contains(&slot) {
            self.unwatch(crowd, self.watched[0]);
        }
        _ = self.watch(crowd, slot);
    }

    pub fn unwatch(&mut self, crowd: &mut Crowd, slot: u32) {
        self.feed.unwatch(crowd, slot);
        self.watched.retain(|&other| other != slot);
    }

    /// What is new in the recording.
    pub fn take_feed(&mut self, crowd: &mut Crowd) -> Option<Vec<u8>> {
        let feed = self.feed.take(crowd)?;
        // The crowd records whoever hits a breakpoint, even if the hit is then dropped.
        let strays =
            Vec::from_iter(self.feed.watched().filter(|slot| !self.watched.contains(slot)));
        strays.into_iter().for_each(|slot| self.feed.unwatch(crowd, slot));
        Some(feed)
    }

    /// The latest frame that has been taken.
    pub fn frame(&self) -> u64 {
        self.feed.next_frame().0 - 1
    }

    pub fn count(&mut self, crowd: &mut Crowd, is_on: bool) {
        self.is_counting = is_on;
        crowd.sample_crowd(is_on);
    }
}
