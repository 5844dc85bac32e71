//! What a stage says would put a mistake right. The stages have no source text, so they name
//! changes, which [`edits`](super::edits) turns into text once the diagnostics are known.

use super::Change;
use crate::source::Span;

/// A help, with the ways to carry it out.
pub struct Advice {
    pub(super) text: String,
    pub(super) proposals: Vec<Proposal>,
}

impl Advice {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), proposals: Vec::new() }
    }

    /// Adds a way to carry it out.
    pub fn by(
        mut self,
        title: impl Into<String>,
        changes: impl IntoIterator<Item = Change>,
    ) -> Self {
        self.proposals.push(Proposal::new(title, changes));
        self
    }

    /// Adds the way that puts `text` in place of the `.bt` source or the expression at `span`.
    pub fn by_writing(self, span: Span, text: impl Into<String>) -> Self {
        let text = text.into();
        self.by(format!("Change to `{text}`"), [Change::Replace(span, text)])
    }

    /// Adds the way that passes the expression at `span` to `function`.
    pub fn by_calling(self, function: impl std::fmt::Display, span: Span) -> Self {
        self.by(format!("Wrap in `{function}(...)`"), Change::call(function, span))
    }

    /// Adds the way that puts an operator and its right side after the expression at `span`.
    pub fn by_adding(self, span: Span, operation: &'static str) -> Self {
        self.by(format!("Add `{operation}`"), [Change::Operate(span, None, operation)])
    }

    /// Adds the way that puts `name` in place of the name at `span`, in any format.
    pub fn by_renaming(self, span: Span, old: Option<&str>, name: &str) -> Self {
        self.by(format!("Change to `{name}`"), [Change::rename(span, old, name)])
    }

    /// Says that `written`, at `span`, may be a typo for `meant`.
    pub fn did_you_mean((written, span): (&str, Span), meant: &str) -> Self {
        Self::new(super::wording::did_you_mean(meant)).by_renaming(span, Some(written), meant)
    }
}

impl<T: Into<String>> From<T> for Advice {
    fn from(text: T) -> Self {
        Self::new(text)
    }
}

/// A [`Fix`](super::Fix) to be. It is dropped if its file's format cannot take one of its changes.
pub struct Proposal {
    pub title: String,
    pub changes: Vec<Change>,
}

impl Proposal {
    pub fn new(title: impl Into<String>, changes: impl IntoIterator<Item = Change>) -> Self {
        Self { title: title.into(), changes: changes.into_iter().collect() }
    }
}
