//! What a stage says would put a mistake right. The stages have no source text, so they name
//! changes, which [`edits`](super::edits) turns into text once the diagnostics are known.

use super::Lint;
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

    /// Adds the way that puts `text` in place of the `.bt` source at `span`.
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
        let change = Change::Rename { span, old: old.map(str::to_owned), new: name.to_owned() };
        self.by(format!("Change to `{name}`"), [change])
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

/// A change to source. It is for `.bt` files, unless it says otherwise. A node or a declaration is
/// given by any place that is in it and not in a node inside it, such as its first word.
pub enum Change {
    /// Replaces text. A `\n` stands for the file's line end.
    Replace(Span, String),
    /// The same, in JSON.
    ReplaceJson(Span, String),
    /// In any format, replaces the name at `span`, perhaps in quotes, if it is the `old` one.
    Rename { span: Span, old: Option<String>, new: String },
    /// Passes an expression to a function, if one is given, and adds an operator and its right side.
    Operate(Span, Option<&'static str>, &'static str),
    /// Gives a number a unit of time.
    Unit(Span, &'static str),
    /// Names the parameter that an argument is for.
    Label(Span, String),
    /// Puts an item of this name in place of a list, and the node in a `for` over the list.
    ForEach(Span, &'static str),
    /// Exchanges two expressions.
    Swap(Span, Span),
    /// Adds arguments to the call of this name.
    Arguments(Span, String),
    /// In any format, allows a lint on a node or a declaration.
    Allow(Span, Lint),
    /// Adds to the end of a node or a declaration.
    Append(Span, String),
    /// Puts a node in a block under each of these heads, the outermost first.
    Wrap(Span, Vec<String>),
    /// Removes the siblings from the first to the second.
    Remove([Span; 2]),
    /// Moves such siblings before the node that they follow.
    MoveUp([Span; 2], Span),
    /// Moves such siblings to the end of a node, in a block under each of these heads.
    MoveInto([Span; 2], Span, Vec<String>),
    /// In `.bt` and JSON, removes a declaration.
    Undeclare(Span),
    /// Declares the `name` that is used there, as `keyword name rest`.
    Declare { name: Span, keyword: &'static str, rest: String },
    /// Declares the name that is used there as a `blackboard` key of this type.
    DeclareKey(Span, String),
}

impl Change {
    pub fn before(span: Span, text: impl Into<String>) -> Self {
        Self::Replace(span.before(), text.into())
    }

    pub fn after(span: Span, text: impl Into<String>) -> Self {
        Self::Replace(span.after(), text.into())
    }

    /// Passes the expression at `span` to `function`.
    pub fn call(function: impl std::fmt::Display, span: Span) -> [Self; 2] {
        [Self::before(span, format!("{function}(")), Self::after(span, ")")]
    }

    /// A place in the file that it changes.
    pub(super) fn span(&self) -> Span {
        match *self {
            Self::Replace(span, _)
            | Self::ReplaceJson(span, _)
            | Self::Rename { span, .. }
            | Self::Operate(span, ..)
            | Self::Unit(span, _)
            | Self::Label(span, _)
            | Self::ForEach(span, _)
            | Self::Swap(span, _)
            | Self::Arguments(span, _)
            | Self::Allow(span, _)
            | Self::Append(span, _)
            | Self::Wrap(span, _)
            | Self::Remove([span, _])
            | Self::MoveUp(_, span)
            | Self::MoveInto(_, span, _)
            | Self::Undeclare(span)
            | Self::Declare { name: span, .. }
            | Self::DeclareKey(span, _) => span,
        }
    }
}
