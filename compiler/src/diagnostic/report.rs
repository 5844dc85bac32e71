//! Collects diagnostics while the stages run.

use std::collections::HashSet;

use treeherd_vm::format::limits::DIAGNOSTICS;

use super::advice::Proposal;
use super::edits::Writer;
use super::entry::{Draft, Entry};
use super::items::Items;
use super::suggest::Searches;
use super::wording::shortened;
use super::{Change, Code, Diagnostic, Edit, Fix, Lint, Lints, Location, Related, Severity};
use crate::source::{Sources, Span};

/// Work was given up, and the reason has been reported.
#[derive(Clone, Copy, Debug)]
pub struct Stop;

/// The diagnostics so far. Of those of one kind at one place, only the first is kept.
#[derive(Default)]
pub struct Report {
    drafts: Vec<Draft>,
    seen: HashSet<(Span, &'static str)>,
    errors: usize,
    warnings: usize,
    deny_warnings: bool,
    pub searches: Searches,
    pub items: Items,
}

impl Report {
    pub fn new(deny_warnings: bool) -> Self {
        Self { deny_warnings, ..Self::default() }
    }

    /// Whether the program has a mistake. Warnings never count, so all of them are found.
    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// Whether all that has been reported, if anything, is of this kind.
    #[cfg(feature = "editor")]
    pub fn has_only(&self, code: Code) -> bool {
        self.drafts.iter().all(|draft| draft.code == code.name())
    }

    pub fn error_count(&self) -> usize {
        self.errors
    }

    /// Whether no program may be produced.
    pub fn has_failed(&self) -> bool {
        self.has_errors() || self.deny_warnings && self.warnings > 0
    }

    /// Whether further errors would not be shown.
    pub fn is_full(&self) -> bool {
        self.errors > DIAGNOSTICS
    }

    /// Whether an error of this kind at `span` would be shown, and so is worth wording.
    pub fn would_show(&self, code: Code, span: Span) -> bool {
        !self.is_full() && !self.seen.contains(&(span, code.name()))
    }

    pub fn error(&mut self, code: Code, span: Span, message: impl Into<String>) -> Entry<'_> {
        self.add(Severity::Error, code.name(), Some(span), message.into())
    }

    /// An error that may have no place in a file.
    pub fn general(&mut self, code: Code, span: Option<Span>, message: String) -> Entry<'_> {
        self.add(Severity::Error, code.name(), span, message)
    }

    /// A warning, unless its lint is among those `allowed` there.
    pub fn warn(
        &mut self,
        lint: Lint,
        allowed: Lints,
        span: Span,
        message: impl Into<String>,
    ) -> Entry<'_> {
        if allowed.contains(lint) {
            return Entry::nothing();
        }
        self.add(Severity::Warning, lint.name(), Some(span), message.into()).of_lint(lint, span)
    }

    fn add(
        &mut self,
        severity: Severity,
        code: &'static str,
        span: Option<Span>,
        message: String,
    ) -> Entry<'_> {
        let count = if severity == Severity::Error { &mut self.errors } else { &mut self.warnings };
        if *count > DIAGNOSTICS || span.is_some_and(|span| !self.seen.insert((span, code))) {
            return Entry::nothing();
        }
        *count += 1;
        let is_last = *count > DIAGNOSTICS;
        let (code, span, message) = if is_last {
            let message = format!("too many {severity}s: only the first {DIAGNOSTICS} are shown");
            (Code::Limit.name(), None, message)
        } else {
            (code, span, message)
        };
        let severity = if self.deny_warnings { Severity::Error } else { severity };
        let (help, related, proposals, lint) = Default::default();
        self.drafts.push(Draft { severity, code, message, span, help, related, proposals, lint });
        Entry(self.drafts.last_mut().filter(|_| !is_last).map(|draft| (draft, &self.searches)))
    }

    /// The latest diagnostic, if it is an error of this kind.
    pub fn latest(&mut self, code: Code) -> Entry<'_> {
        let draft = self.drafts.last_mut().filter(|draft| draft.code == code.name());
        Entry(draft.map(|draft| (draft, &self.searches)))
    }

    /// The error of this kind at `span`, if there is one.
    pub fn earlier(&mut self, code: Code, span: Span) -> Entry<'_> {
        if !self.seen.contains(&(span, code.name())) {
            return Entry::nothing();
        }
        let is_it = |draft: &&mut Draft| draft.span == Some(span) && draft.code == code.name();
        Entry(self.drafts.iter_mut().rfind(is_it).map(|draft| (draft, &self.searches)))
    }

    /// The diagnostics in the order of the source, then those with no place in it.
    pub fn finish(mut self, sources: &Sources) -> Vec<Diagnostic> {
        let locate = |span: Span| {
            let (line, column) = sources.position(span);
            Location { file: sources[span.file].path.clone(), line, column, range: span.range() }
        };
        let relate =
            |(span, message)| Related { message: shortened(message), location: locate(span) };
        self.drafts.sort_by_key(|draft| (draft.span.is_none(), draft.span));
        if !self.drafts.is_empty() {
            self.items.sort();
        }
        let mut writer = Writer::new(&self.items, sources);
        let allow = |(lint, span): (Lint, Span)| {
            Proposal::new(format!("Allow `{}`", lint.name()), [Change::Allow(span, lint)])
        };
        let publish = |Draft { severity, code, message, span, help, related, proposals, lint }| {
            let related = related.into_iter().map(relate).collect();
            let (message, help) = (shortened(message), help.map(shortened));
            let fix = |Proposal { title, changes }| {
                let edits = writer.edits(&changes, code == Code::Syntax.name())?.into_iter();
                let edits = edits.map(|(span, text)| Edit::new(locate(span), text));
                Some(Fix::new(shortened(title), edits.collect()))
            };
            let fixes = proposals.into_iter().chain(lint.map(allow)).filter_map(fix).collect();
            let location = span.map(locate);
            Diagnostic { severity, code, message, location, help, related, fixes }
        };
        self.drafts.into_iter().map(publish).collect()
    }
}
