//! What the compiler says about a program.

mod advice;
mod change;
mod code;
mod edits;
mod entry;
mod fix;
mod items;
mod render;
mod report;
mod suggest;
pub(crate) mod wording;

use std::fmt;
use std::ops::Range;

pub(crate) use advice::Advice;
pub(crate) use change::{Change, Declaration, Head};
pub(crate) use code::{Code, Lint, Lints};
pub(crate) use entry::Entry;
pub use fix::{Edit, Fix};
pub(crate) use items::Item;
pub use render::render;
pub(crate) use report::{Report, Stop};
pub use suggest::nearest;

/// An error or a warning.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether it stops the compilation.
    pub severity: Severity,
    /// A stable name for its kind, such as `unknown-name`. A warning's is that of its lint.
    pub code: &'static str,
    /// What is wrong, in one line. Its wording may change from one release to the next.
    pub message: String,
    /// Where; `None` if it concerns a whole file, or the whole program.
    pub location: Option<Location>,
    /// How to put it right.
    pub help: Option<String>,
    /// Other places that explain it.
    pub related: Vec<Related>,
    /// The edits that would put it right, of which to choose one. The likeliest is first.
    pub fixes: Vec<Fix>,
}

impl Diagnostic {
    /// An error with no place and no help yet.
    #[doc(hidden)]
    pub fn error(code: &'static str, message: String) -> Self {
        let (severity, related, fixes) = (Severity::Error, Vec::new(), Vec::new());
        Self { severity, code, message, location: None, help: None, related, fixes }
    }
}

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// No program is produced.
    Error,
    /// The program runs, but probably not as its author meant.
    Warning,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Error => "error",
            Self::Warning => "warning",
        })
    }
}

/// A stretch of a source file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The path that the resolver was given.
    pub file: String,
    /// The line on which it starts, from 1.
    pub line: u32,
    /// The character at which it starts, from 1.
    pub column: u32,
    /// Its bytes in [`Compilation::source`](crate::Compilation::source).
    pub range: Range<usize>,
}

impl Location {
    #[doc(hidden)]
    pub fn new(file: String, line: u32, column: u32, range: Range<usize>) -> Self {
        Self { file, line, column, range }
    }
}

/// A place that explains a [`Diagnostic`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Related {
    /// What is there.
    pub message: String,
    /// Where.
    pub location: Location,
}
