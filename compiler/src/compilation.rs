//! What a run of the compiler gives.

use std::fmt;

use crate::diagnostic::{self, Diagnostic};
use crate::source::Sources;

/// The compiled bytes, if there was no error, and everything that the compiler has to say.
#[derive(Clone, Debug)]
#[must_use]
pub struct Compilation {
    bytes: Option<Vec<u8>>,
    diagnostics: Vec<Diagnostic>,
    sources: Sources,
}

impl Compilation {
    pub(crate) fn new(
        bytes: Option<Vec<u8>>,
        diagnostics: Vec<Diagnostic>,
        sources: Sources,
    ) -> Self {
        Self { bytes, diagnostics, sources }
    }

    #[cfg(feature = "editor")]
    pub(crate) fn sources(&self) -> &Sources {
        &self.sources
    }

    /// The contents of the `.btc` file; `None` if there was an error.
    pub fn bytes(&self) -> Option<&[u8]> {
        self.bytes.as_deref()
    }

    /// The contents of the `.btc` file, or the diagnostics as an error.
    pub fn into_bytes(mut self) -> Result<Vec<u8>, CompileError> {
        self.bytes.take().ok_or_else(|| self.into_error())
    }

    pub(crate) fn into_error(self) -> CompileError {
        CompileError { text: self.render(false), found: self.diagnostics }
    }

    /// The errors and warnings, in the order of the source.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The path of every file that was given or imported, whether or not it could be read: the
    /// files to watch for a change.
    pub fn files(&self) -> impl ExactSizeIterator<Item = &str> {
        self.sources.files().map(|file| file.path.as_str())
    }

    /// The decoded text of a file, which the ranges of diagnostics index.
    pub fn source(&self, path: &str) -> Option<&str> {
        self.sources.files().find(|file| file.path == path)?.text.as_deref()
    }

    /// The diagnostics for a terminal, each with its line of source; empty if there are none.
    pub fn render(&self, colour: bool) -> String {
        diagnostic::render(&self.diagnostics, |path| self.source(path), colour)
    }
}

/// A compilation that failed. It displays as the rendered diagnostics.
#[derive(Clone)]
pub struct CompileError {
    text: String,
    found: Vec<Diagnostic>,
}

impl CompileError {
    /// The errors and warnings, in the order of the source.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.found
    }
}

impl fmt::Display for CompileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text.trim_end())
    }
}

// `unwrap` and `main` print this form, and their reader wants the source lines too.
impl fmt::Debug for CompileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the tree does not compile:\n{self}")
    }
}

impl std::error::Error for CompileError {}
