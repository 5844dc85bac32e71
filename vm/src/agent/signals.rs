//! From a write to the nodes that it invalidates.
//!
//! A write re-tests the predicates on its key and only notes which flipped. Whether anything
//! watches them is settled once, when the agent is next looked at.

use super::{Agent, Environment};
use crate::arena::{Flags, Row};
use crate::bits::ones;
use crate::plan::{ColumnId, Readers, ScopeId, Signal, Watcher};
use crate::values::Raw;

impl<'a> Agent<'a> {
    /// Writes a column, and says whether that changed it.
    #[inline(always)]
    pub fn write(&mut self, column: ColumnId, value: Raw) -> bool {
        let changed = self.read(column) != value;
        if changed {
            self.store(column, value);
            self.tell(&self.plan().columns[column].readers, value);
        }
        changed
    }

    /// Brings up to date whatever reads a column that has changed to `value`.
    #[inline]
    pub fn tell(&mut self, readers: &Readers, value: Raw) {
        for &(interval, signal) in &readers.intervals {
            self.put(signal, interval.contains(value.word()));
        }
        readers.formulas.iter().for_each(|&signal| self.retest(signal));
        if let Some(signal) = readers.change {
            self.raise(signal);
        }
        if let Some(mail) = readers.mail {
            self.post(mail);
        }
    }

    pub fn retest(&mut self, signal: Signal) {
        if let Some(predicate) = self.plan().signals[signal].predicate {
            let value = self.test(predicate);
            self.put(signal, value);
        }
    }

    pub fn retest_all(&mut self) {
        self.plan().signals.ids().for_each(|signal| self.retest(signal));
    }

    /// Sets a predicate's bit, and raises its signal if that flips it.
    #[inline(always)]
    pub fn put(&mut self, signal: Signal, value: bool) {
        let flipped = self.row.put(signal, value);
        self.row.raise_if(flipped, signal, self.plan().layout.summary_shift);
    }

    #[inline]
    pub fn raise(&mut self, signal: Signal) {
        self.row.raise_if(true, signal, self.plan().layout.summary_shift);
    }

    /// Turns the raised signals into stale nodes, dropping those that nothing watches. It must
    /// not be called during a tick, while cursors are on the move.
    #[inline]
    pub fn settle(&mut self) {
        let plan = self.plan();
        let (shift, words) = (plan.layout.summary_shift, plan.layout.signal_words);
        let groups = self.row.flags().summary();
        self.row.remove(Flags::RAISED);
        for group in ones(groups) {
            for word in (group as u32) << shift..((group as u32 + 1) << shift).min(words) {
                for bit in ones(self.row.take_raised(word)) {
                    for watcher in &plan.signals[Signal(32 * word + bit as u32)].watchers {
                        if is_watching(self.row, watcher) {
                            self.row.invalidate(watcher.scope.wakes);
                        }
                    }
                }
            }
        }
    }

    /// Finds out ahead of its tick whether the agent is awake. It [`settle`](Self::settle)s, unless
    /// the recorder will want to know which signals woke it.
    #[inline]
    pub fn sift(&mut self) {
        if self.plan().causes.is_none() || self.watched().next().is_none() {
            self.settle();
        }
    }

    /// The raised signals that the agent watches.
    pub fn watched(&self) -> impl Iterator<Item = Signal> {
        let is_raised = self.row.flags().any(Flags::RAISED);
        let words = 0..if is_raised { self.plan().layout.signal_words } else { 0 };
        let raised = words.flat_map(|word| {
            let bits = ones(self.row[Row::signal_word(word).plus(1)]);
            bits.map(move |bit| Signal(32 * word + bit as u32))
        });
        raised.filter(|&signal| self.watches(signal))
    }

    /// Whether raising `signal` would wake the agent.
    pub fn watches(&self, signal: Signal) -> bool {
        self.plan().signals[signal].watchers.iter().any(|watcher| is_watching(self.row, watcher))
    }

    /// Something happened in `scope` that polling may do again: keeps the agent awake for that, if
    /// the scope or one around it is live now that the tick is over.
    #[inline(always)]
    pub fn stir(&mut self, mut scope: ScopeId) {
        while scope != ScopeId::NONE {
            let around = &self.plan().scopes[scope];
            if around.is_live(self.row.cursor(around.lane).node()) {
                return self.row.invalidate(around.wakes);
            }
            scope = around.parent;
        }
    }
}

#[inline(always)]
fn is_watching(row: &Row, Watcher { scope, behind }: &Watcher) -> bool {
    scope.is_live(row.cursor(scope.lane).node()) & row.passes(*behind)
}
