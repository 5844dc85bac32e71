//! Edits that carry out a diagnostic's help.

use super::Location;

/// One way to put a [`Diagnostic`](super::Diagnostic) right.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fix {
    /// What it does, for a menu, such as ``Change to `Patrol` ``.
    pub title: String,
    /// To be made together. They do not overlap, and each indexes the text as it was compiled.
    pub edits: Vec<Edit>,
}

impl Fix {
    #[doc(hidden)]
    pub fn new(title: String, edits: Vec<Edit>) -> Self {
        Self { title, edits }
    }
}

/// A change to a source file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edit {
    /// What to replace. An empty range is a place at which to insert.
    pub location: Location,
    /// What to put there.
    pub text: String,
}

impl Edit {
    #[doc(hidden)]
    pub fn new(location: Location, text: String) -> Self {
        Self { location, text }
    }
}
