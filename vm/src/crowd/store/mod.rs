//! The store phase. Every write from outside a tick comes here, by whatever call it was made.
//!
//! A write stores its value, and if anything reads the key, marks its place in that key's plane.
//! Nothing is evaluated and no row is touched until the frame's test phase.

mod columns;
mod copy;
mod route;
mod shared;

pub use route::{Route, Write};
pub use shared::Changes;

use super::Crowd;
use super::bulk::keep_first;
use super::recorder::ALL_SLOTS;
use crate::format::{Id, KeyId};
use crate::unwind::mending;
use crate::values::Raw;
use crate::{AgentId, Data, Error, Key, simd};

impl Crowd {
    /// Writes an agent's `key`. That wakes it only if it flips a test that the agent watches.
    #[inline(always)]
    pub fn set<T: Data>(&mut self, agent: AgentId, key: Key<T>, value: T) -> Result<(), Error> {
        let write = Write::new(agent, key, value);
        match write.route(&self.routes).filter(|_| self.contains(agent) && self.recorder.is_none())
        {
            Some(route) => {
                route.store(&mut self.cells, agent.slot(), T::TYPE, write.value);
                self.dirty.any = true;
                Ok(())
            }
            None => self.set_checked(agent, key, value),
        }
    }

    /// Makes many writes, in order, as [`set`](Self::set) would.
    ///
    /// A write that is refused does not stop the others; the error names the first.
    #[inline]
    pub fn set_many(&mut self, writes: impl IntoIterator<Item = Write>) -> Result<(), Error> {
        let (mut writes, mut result, mut done) = (writes.into_iter(), Ok(()), 0);
        let work = |crowd: &mut Self| {
            while let Some(write) = crowd.store_routed(&mut writes, &mut done) {
                let made = write.unpack(&crowd.world);
                let made = made.and_then(|(key, value)| crowd.set_checked(write.agent, key, value));
                keep_first(&mut result, done, made);
                done += 1;
            }
        };
        // If the game's iterator panics, the writes before that stand.
        mending(self, work, |crowd| crowd.dirty.any = true);
        self.dirty.any |= done > 0;
        self.note_changes(ALL_SLOTS);
        result
    }

    /// Makes and counts writes as far as one that needs a closer look, and returns that.
    #[inline(always)]
    fn store_routed(
        &mut self,
        writes: &mut impl Iterator<Item = Write>,
        done: &mut usize,
    ) -> Option<Write> {
        let (cells, census) = (&mut self.cells[..], self.generations.census());
        let routes = if self.recorder.is_none() { &self.routes[..] } else { &[] };
        let (count, other) = simd::widest(
            #[inline(always)]
            move || {
                let mut count = 0;
                for write in writes {
                    let Some(route) = write.route(routes).filter(|_| census.has(write.agent))
                    else {
                        return (count, Some(write));
                    };
                    route.store(cells, write.agent.slot(), None, write.value);
                    count += 1;
                }
                (count, None)
            },
        );
        *done += count;
        other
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
        if self.column(slot, key) != value {
            self.routes[key.index()].store(&mut self.cells, slot, None, value.words());
            self.dirty.any = true;
        }
        self.note_changes(slot..slot + 1);
    }
}
