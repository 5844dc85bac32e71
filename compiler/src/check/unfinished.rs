//! What is only half typed. It has had its syntax error, but an editor still asks about its names.

use std::mem;

use super::Checker;

impl Checker<'_> {
    /// Runs `check` for the names that it resolves, and drops its errors and its result.
    pub(super) fn unfinished<T, U>(&mut self, check: impl FnOnce(&mut Self) -> T) -> Option<U> {
        let report = mem::take(self.report);
        // Nor is it worth looking for what an unknown name was meant to be.
        let was_incomplete = mem::replace(&mut self.scope.incomplete, true);
        check(self);
        (*self.report, self.scope.incomplete) = (report, was_incomplete);
        None
    }
}
