//! Shared keys. A write takes effect at once, and reaches the agents when the next frame begins.

use alloc::vec::Vec;

use super::Crowd;
use super::recorder::ALL_SLOTS;
use crate::agent::{Defaults, Environment};
use crate::format::{KeyId, Table};
use crate::plan::Signal;
use crate::values::Raw;
use crate::world::World;
use crate::{Data, Error, Shared};

/// The shared keys that have changed since the last frame began.
pub struct Changes {
    keys: Vec<KeyId>,
    listed: Table<KeyId, bool>,
    /// The predicates that each agent has to be told about, with their value if it is everyone's.
    news: Vec<(Signal, Option<bool>)>,
}

impl Changes {
    pub fn new(world: &World) -> Self {
        let readers = &world.plan.shared;
        Self {
            keys: Vec::with_capacity(readers.len()),
            listed: readers.iter().map(|_| false).collect(),
            news: Vec::with_capacity(
                readers.iter().map(|key| key.formulas.len()).max().unwrap_or(0),
            ),
        }
    }

    pub fn keys(&self) -> &[KeyId] {
        &self.keys
    }

    pub fn set_keys(&mut self, keys: &[KeyId]) {
        self.keys.drain(..).for_each(|key| self.listed[key] = false);
        self.keys.extend_from_slice(keys);
        keys.iter().for_each(|&key| self.listed[key] = true);
    }
}

impl Crowd {
    /// The value of a shared key.
    pub fn get_shared<T: Data>(&self, key: Shared<T>) -> Result<T, Error> {
        self.world.get_shared(key)
    }

    /// Writes a shared key. That wakes only the agents that watch a test which it flips.
    pub fn set_shared<T: Data>(&mut self, key: Shared<T>, value: T) -> Result<(), Error> {
        let key = self.world.shared_key(key)?;
        self.write_shared(key, self.world.admit_key(key, value)?);
        Ok(())
    }

    pub(super) fn write_shared(&mut self, key: KeyId, value: Raw) {
        if core::mem::replace(&mut self.world.shared[key], value) == value {
            return;
        }
        let Changes { keys, listed, .. } = &mut self.shared_changes;
        if !core::mem::replace(&mut listed[key], true) {
            keys.push(key);
        }
        self.note_changes(ALL_SLOTS);
    }

    /// Brings every agent's predicates up to date with the shared keys. A test of shared keys
    /// alone is made once, and unless it flips no agent is looked at.
    #[inline]
    pub(super) fn spread_shared(&mut self) {
        while let Some(key) = self.shared_changes.keys.pop() {
            self.shared_changes.listed[key] = false;
            self.spread(key);
        }
    }

    fn spread(&mut self, key: KeyId) {
        let mut news = core::mem::take(&mut self.shared_changes.news);
        let readers = &self.world.plan.shared[key];
        let (change, mail) = (readers.change, readers.mail);
        for &signal in &readers.formulas {
            let Some(predicate) = self.world.plan.signals[signal].predicate else { continue };
            let value = Defaults(&self.world).test(predicate);
            if self.population.template().put(signal, value) || !predicate.crowd_wide {
                news.push((signal, predicate.crowd_wide.then_some(value)));
            }
        }
        if !news.is_empty() || change.is_some() || mail.is_some() {
            self.change_all(|agent| {
                for &(signal, value) in &news {
                    match value {
                        Some(value) => agent.put(signal, value),
                        None => agent.retest(signal),
                    }
                }
                change.into_iter().for_each(|signal| agent.raise(signal));
                mail.into_iter().for_each(|mail| agent.post(mail));
                agent.sift();
            });
        }
        news.clear();
        self.shared_changes.news = news;
    }
}
