//! Collects diagnostics while the stages run.

use std::collections::HashSet;

use treeherd_vm::format::limits::DIAGNOSTICS;

use super::suggest::Searches;
use super::wording::{did_you_mean, shortened};
use super::{Code, Diagnostic, Edit, Fix, Lint, Lints, Location, Related, Severity};
use crate::source::{Sources, Span};

/// Work was given up, and the reason has been reported.
#[derive(Clone, Copy, Debug)]
pub struct Stop;

struct Draft {
    severity: Severity,
    code: &'static str,
    message: String,
    span: Option<Span>,
    help: Option<String>,
    related: Vec<(Span, String)>,
    fixes: Vec<(String, Vec<(Span, String)>)>,
}

/// The diagnostics so far. Of those of one kind at one place, only the first is kept.
#[derive(Default)]
pub struct Report {
    drafts: Vec<Draft>,
    seen: HashSet<(Span, &'static str)>,
    errors: usize,
    warnings: usize,
    deny_warnings: bool,
    pub searches: Searches,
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
        self.add(Severity::Warning, lint.name(), Some(span), message.into())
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
        let (related, fixes) = (Vec::new(), Vec::new());
        self.drafts.push(Draft { severity, code, message, span, help: None, related, fixes });
        Entry(self.drafts.last_mut().filter(|_| !is_last).map(|draft| (draft, &self.searches)))
    }

    /// The latest diagnostic, if it is an error of this kind.
    pub fn latest(&mut self, code: Code) -> Entry<'_> {
        let draft = self.drafts.last_mut().filter(|draft| draft.code == code.name());
        Entry(draft.map(|draft| (draft, &self.searches)))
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
        let publish = |Draft { severity, code, message, span, help, related, fixes }| {
            let related = related.into_iter().map(relate).collect();
            let (message, help) = (shortened(message), help.map(shortened));
            let edit = |(span, text)| Edit { location: locate(span), text };
            let fix = |(title, edits): (_, Vec<_>)| {
                Fix::new(title, edits.into_iter().map(edit).collect())
            };
            let fixes = fixes.into_iter().map(fix).collect();
            Diagnostic { severity, code, message, location: span.map(locate), help, related, fixes }
        };
        self.drafts.into_iter().map(publish).collect()
    }
}

/// A diagnostic that was just reported, to add detail to.
pub struct Entry<'a>(Option<(&'a mut Draft, &'a Searches)>);

impl Entry<'_> {
    /// Stands for a diagnostic that is not worth reporting.
    pub fn nothing() -> Self {
        Self(None)
    }

    /// Says how to put it right, unless that has been said.
    pub fn help(self, help: impl Into<String>) -> Self {
        self.help_with(|| Some(help.into()))
    }

    /// Like [`help`](Self::help), for advice that may not exist or is costly to find.
    pub fn help_with(mut self, find: impl FnOnce() -> Option<String>) -> Self {
        if let Some((Draft { help: help @ None, .. }, _)) = &mut self.0 {
            *help = find();
        }
        self
    }

    /// Offers the candidate nearest to `name`, if one is near.
    pub fn suggest<'n>(self, name: &str, candidates: impl IntoIterator<Item = &'n str>) -> Self {
        self.suggest_as(name, candidates, did_you_mean)
    }

    /// Like [`suggest`](Self::suggest), in the words that `offer` gives.
    pub fn suggest_as<'n>(
        self,
        name: &str,
        candidates: impl IntoIterator<Item = &'n str>,
        offer: impl FnOnce(&str) -> String,
    ) -> Self {
        let searches = self.0.as_ref().map(|&(_, searches)| searches);
        self.help_with(|| searches?.nearest(name, candidates).map(offer))
    }

    /// Offers the choice nearest to `name`, or else lists them.
    pub fn one_of<'n>(
        self,
        name: &str,
        choices: impl IntoIterator<Item = &'n str> + Clone,
    ) -> Self {
        self.suggest(name, choices.clone()).list(choices)
    }

    /// Lists the choices.
    pub fn list<'n>(self, choices: impl IntoIterator<Item = &'n str>) -> Self {
        const SHOWN: usize = 16;
        self.help_with(|| {
            let mut choices = choices.into_iter().map(|choice| format!("`{choice}`"));
            let mut shown: Vec<String> = choices.by_ref().take(SHOWN).collect();
            shown.extend(choices.next().map(|_| "...".to_owned()));
            match shown.as_slice() {
                [] => None,
                [only] => Some(format!("the only one is {only}")),
                _ => Some(format!("the choices are {}", shown.join(", "))),
            }
        })
    }

    /// Offers to replace each span with its text. A `\n` stands for the file's own line end.
    pub fn fix<T: Into<String>>(
        mut self,
        title: impl Into<String>,
        edits: impl IntoIterator<Item = (Span, T)>,
    ) -> Self {
        if let Some((draft, _)) = &mut self.0 {
            let edits = edits.into_iter().map(|(span, text)| (span, text.into()));
            draft.fixes.push((title.into(), edits.collect()));
        }
        self
    }

    pub fn related(mut self, span: Span, message: impl Into<String>) -> Self {
        if let Some((draft, _)) = &mut self.0 {
            draft.related.push((span, message.into()));
        }
        self
    }

    pub fn stop(self) -> Stop {
        Stop
    }
}
