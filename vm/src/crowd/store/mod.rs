//! The store phase. Every write from outside a tick comes here, by whatever call it was made.
//!
//! A write stores its value, and if anything reads the key, marks its place in that key's plane.
//! Nothing is evaluated and no row is touched until the frame's test phase.

mod columns;
mod copy;
mod route;
mod scatter;
mod shared;

pub use route::{Route, Write};
pub use shared::Changes;

use super::Crowd;
use super::bulk::keep_first;

use crate::format::{Id, KeyId};

use crate::values::Raw;
use crate::{AgentId, Data, Error, Key};
use scatter::Scatter;

/// So few writes are made sooner than a chunk is set up.
const FEW: usize = 8;

impl Crowd {
    /// Writes an agent's `key`. That wakes it only if it flips a test that the agent watches.
    #[inline(always)]
    pub fn set<T: Data>(&mut self, agent: AgentId, key: Key<T>, value: T) -> Result<(), Error> {
        let write = Write::new(agent, key, value);
        match write.route(&self.routes).filter(|_| self.contains(agent) && self.recorder.is_none())
        {
            Some(route) => {
                let page = &mut self.cells[route.page(agent.slot())..];
                route.overwrite(page, agent.slot(), T::TYPE, write.value);
                self.dirty.any = true;
                Ok(())
            }
            None => self.set_checked(agent, key, value),
        }
    }

    /// Makes many writes, in order, faster than [`set`](Self::set) would.
    ///
    /// A write that is refused does not stop the others; the error names the first.
    #[inline]
    pub fn set_many(&mut self, writes: impl IntoIterator<Item = Write>) -> Result<(), Error> {
        let (mut writes, mut result, mut done) = (writes.into_iter(), Ok(()), 0);
        // Set beforehand, in case the game's iterator panics.
        let was_dirty = core::mem::replace(&mut self.dirty.any, true);
        let is_few = writes.size_hint().1.is_some_and(|most| most <= FEW);
        loop {
            let routes = if is_few || self.recorder.is_some() { &[] } else { &self.routes[..] };
            let census = self.generations.census();
            let mut scatter = Scatter { routes, census, cells: &mut self.cells, done, stale: None };
            let other = scatter.store(&mut writes);
            done = scatter.done;
            if let Some((index, agent)) = scatter.stale {
                keep_first(&mut result, index, Err(Error::StaleAgent(agent)));
            }
            let Some(write) = other else { break };
            keep_first(&mut result, done, self.set_one(write));
            done += 1;
        }
        self.dirty.any = was_dirty || done > 0;
        result
    }

    #[inline(never)]
    fn set_one(&mut self, write: Write) -> Result<(), Error> {
        let (key, value) = write.unpack(&self.world)?;
        self.set(write.agent, key, value)
    }

    /// A write that may be wrong, or that has no quick route, or that is being recorded.
    #[inline(never)]
    fn set_checked<T: Data>(&mut self, agent: AgentId, key: Key<T>, value: T) -> Result<(), Error> {
        let (slot, key) = (self.find(agent)?, self.world.key(key)?);
        self.store(slot, key, self.world.admit_key(key, value)?);
        Ok(())
    }

    /// Stores a value that has been checked.
    #[inline]
    pub(super) fn store(&mut self, slot: usize, key: KeyId, value: Raw) {
        let route = &self.routes[key.index()];
        route.store(&mut self.cells[route.page(slot)..], slot, value.words());
        self.dirty.any = true;
        self.note_changes(slot..slot + 1);
    }
}
