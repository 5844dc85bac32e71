//! Where the front ends report, and count what they produce.

use crate::diagnostic::{Report, Stop};
use crate::limits::{self, Budget};
use crate::model::Name;
use crate::source::Span;

pub struct Output<'a> {
    pub report: &'a mut Report,
    nodes: Budget,
    terms: Budget,
    names: Budget,
    is_past_a_limit: bool,
}

impl<'a> Output<'a> {
    pub fn new(report: &'a mut Report) -> Self {
        Self {
            report,
            nodes: Budget::new(limits::PROGRAM_NODES),
            terms: Budget::new(limits::OPERATIONS),
            names: Budget::new(limits::NAMES),
            is_past_a_limit: false,
        }
    }

    /// Whether reading on is useless.
    pub fn is_overdrawn(&self) -> bool {
        self.is_past_a_limit || self.report.is_full()
    }

    /// Counts a declared name, of whatever kind.
    pub fn spend_declaration(&mut self, name: &Name) -> Result<(), Stop> {
        self.count(|this| {
            limits::NAME_BYTES.check(name.text.len(), name.span, this.report)?;
            this.names.spend(1, name.span, this.report)
        })
    }

    /// Counts terms of expressions.
    pub fn spend_terms(&mut self, count: usize, span: Span) -> Result<(), Stop> {
        self.count(|this| this.terms.spend(count, span, this.report))
    }

    /// Counts a node that follows so many `others` in its tree. The front ends ask between nodes
    /// whether that was too many.
    pub fn spend_node(&mut self, others: usize, span: Span) {
        _ = self.count(|this| {
            limits::NODES.check(others + 1, span, this.report)?;
            this.nodes.spend(1, span, this.report)
        });
    }

    /// Runs a `check` against limits, unless one has been passed: only the first is reported.
    pub fn count(&mut self, check: impl FnOnce(&mut Self) -> Result<(), Stop>) -> Result<(), Stop> {
        self.is_past_a_limit = self.is_past_a_limit || check(self).is_err();
        if self.is_past_a_limit { Err(Stop) } else { Ok(()) }
    }
}
