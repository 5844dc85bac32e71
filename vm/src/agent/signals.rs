//! From a write inside a tick to the nodes that it invalidates.
//!
//! The rest of the tick has to see it, so it re-tests the predicates on its key at once, and only
//! notes which flipped. Whether anything watches them is settled when the agent is next looked at.

use super::{Agent, Environment};
use crate::arena::{Flags, Gate, PlaneId, Row, Signal};
use crate::bits::ones;
use crate::format::Id;
use crate::plan::{BatchId, ColumnId, Plan, Predicate, Readers, ScopeId, Watcher};
use crate::values::Raw;

impl<'a> Agent<'a> {
    /// Writes a column, and says whether that changed it.
    #[inline(always)]
    pub fn write(&mut self, column: ColumnId, value: Raw) -> bool {
        let changed = self.read(column) != value;
        if changed {
            self.rewrite(column, value);
        }
        changed
    }

    /// Writes a column, and tells its readers whether or not that has changed it.
    #[inline(always)]
    pub(super) fn rewrite(&mut self, column: ColumnId, value: Raw) {
        self.store(column, value);
        self.tell(&self.plan().columns[column].readers, value);
    }

    /// Brings up to date whatever reads a column that has changed to `value`.
    #[inline(always)]
    fn tell(&mut self, readers: &Readers, value: Raw) {
        self.retest_intervals(readers, value);
        readers.formulas.iter().for_each(|&signal| self.retest(signal));
        if let Some(signal) = readers.change {
            self.raise(signal);
        }
        if let Some(mail) = readers.mail {
            self.post(mail);
        }
        if let Some(plane) = readers.unpublished {
            self.mark(plane);
        }
    }

    #[inline(always)]
    fn retest_intervals(&mut self, readers: &Readers, value: Raw) {
        for &(interval, signal) in &readers.intervals {
            self.put(signal, interval.contains(value.word()));
        }
    }

    pub(super) fn retest(&mut self, signal: Signal) {
        match self.plan().signals[signal].predicate {
            // Ranking the children again costs less than finding out whether that is needed. The bit
            // is left true, which tells `clear_upsets` that it has not been tested.
            Some(Predicate { ranking: Some(ranking), .. }) => {
                self.set_bit(self.plan().rankings[ranking].unscored, true);
                self.put_quietly(signal, true);
                self.raise(signal);
            }
            Some(predicate) => {
                let value = self.test(predicate);
                self.put(signal, value);
            }
            None => {}
        }
    }

    pub fn retest_all(&mut self) {
        let plan = self.plan();
        for (id, column) in plan.columns.rows().filter(|it| !it.1.readers.intervals.is_empty()) {
            self.retest_intervals(&column.readers, self.read(id));
        }
        plan.formulas.iter().for_each(|&signal| self.retest(signal));
    }

    /// Makes the tests that were skipped while it did not watch them. The test phase does this for
    /// dirty agents, which leaves a steady one whose action has ended.
    pub fn catch_up(&mut self) {
        if !self.bit(PlaneId::LAGGING) {
            return;
        }
        self.set_bit(PlaneId::LAGGING, false);
        let (plan, layout) = (self.plan(), &self.plan().layout.planes);
        layout.batches.each(layout.head(self.cells).lagging, |batch| {
            for index in ones(layout.split(self.cells).1.lagging[batch]) {
                let test = &plan.batches[BatchId::at(batch)].tests[index];
                let value = self.test(test.predicate);
                self.put_quietly(test.signal, value);
            }
        });
    }

    /// Copies the row's predicate bits to their planes, after the row has been written whole.
    pub fn show_answers(&mut self) {
        for signal in self.plan().signals.ids() {
            let value = self.row.passes(Gate::literal(signal, true));
            self.set_bit(self.plan().answers(signal), value);
        }
    }

    /// Sets a predicate's bit, and says whether that flipped it.
    #[inline(always)]
    pub fn put_quietly(&mut self, signal: Signal, value: bool) -> bool {
        let flipped = self.row.put(signal, value);
        self.set_bit(self.plan().answers(signal), value);
        flipped
    }

    /// Sets a predicate's bit, and raises its signal if that flips it.
    #[inline(always)]
    fn put(&mut self, signal: Signal, value: bool) {
        let flipped = self.put_quietly(signal, value);
        self.row.raise_if(flipped, signal, self.plan().layout.grouping);
    }

    #[inline]
    pub fn raise(&mut self, signal: Signal) {
        self.row.raise_if(true, signal, self.plan().layout.grouping);
    }

    /// Turns the raised signals into stale nodes, dropping those that nothing watches. It must
    /// not be called during a tick, while cursors are on the move.
    #[inline]
    pub fn settle(&mut self) {
        let plan = self.plan();
        self.row.take_raised(plan.layout.grouping, |row, signal| {
            for watcher in &plan.signals[signal].watchers {
                if is_watching(plan, row, watcher) {
                    row.invalidate(watcher.scope.wakes);
                }
            }
        });
    }

    /// Finds out ahead of its tick whether the agent is awake. It [`settle`](Self::settle)s, unless
    /// the recorder will want to know which signals woke it.
    #[inline]
    pub fn settle_early(&mut self) {
        let is_traced = self.row.flags().any(Flags::RECORDED) || self.world.keeps_causes;
        if !is_traced || self.watched().next().is_none() {
            self.settle();
        }
    }

    /// The raised signals that the agent watches.
    pub fn watched(&self) -> impl Iterator<Item = Signal> {
        self.row.raised(self.plan().layout.grouping).filter(|&signal| self.watches(signal))
    }

    /// Whether raising `signal` would wake the agent.
    pub fn watches(&self, signal: Signal) -> bool {
        let plan = self.plan();
        plan.signals[signal].watchers.iter().any(|watcher| is_watching(plan, self.row, watcher))
    }

    /// Something happened in `scope` that polling may do again: keeps the agent awake for that, if
    /// the scope or one around it is live now that the tick is over.
    #[inline(always)]
    pub fn rerun(&mut self, scope: ScopeId) {
        if let Some(live) = self.plan().live_around(scope, |lane| self.row.cursor(lane).node())
            && !self.plan().is_held(self.row, live.owner)
        {
            self.row.invalidate(live.wakes);
        }
    }
}

/// A node that is held runs none of its scopes, and its release tick runs them all.
#[inline(always)]
fn is_watching(plan: &Plan, row: &Row, Watcher { scope, behind }: &Watcher) -> bool {
    scope.is_live(row.cursor(scope.lane).node()) & row.passes(*behind)
        && !plan.is_held(row, scope.owner)
}
