//! What can be written at the cursor.
//!
//! The word at the cursor is replaced by a name of our own, and the text is parsed up to there. So
//! the parser says what the word would be, and what comes after it cannot mislead. The checker
//! says which types fit.

mod calls;
mod cursor;
mod draft;
mod expected;
mod item;
mod keywords;
mod nodes;
mod position;
mod repair;
mod scope;
mod signature;
mod types;
mod values;

use std::ops::Range;

use draft::Draft;
pub use item::{Completion, CompletionKind, Part};
use position::Position;
use scope::Scope;
pub use signature::{Signature, SignatureHelp, SignatureParameter};

use super::{Analysis, words};
use crate::diagnostic::Report;

/// What fits at a place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Completions {
    /// The words that fit, best first, whatever has been typed of one.
    Items(Vec<Completion>),
    /// The path of a file, in place of this range: all that is between an import's quotes.
    ImportPath(Range<usize>),
}

impl Analysis {
    /// What can be written at `offset` of `text`, which is the current text of the `.bt` file at
    /// `path`. That may be newer than the analysis, which gives only the other files' declarations.
    pub fn completions(&self, path: &str, text: &str, offset: usize) -> Completions {
        let Some(draft) = Draft::new(self, path, text, offset) else {
            return Completions::Items(Vec::new());
        };
        let (cursor, mut report) = (&draft.cursor, Report::default());
        let mut range = cursor.word.clone();
        let offers = match Position::of(cursor) {
            Position::Nothing => Vec::new(),
            Position::ImportPath => return Completions::ImportPath(cursor.path()),
            Position::Lint => {
                range = words::hyphenated_at(text, range.start);
                keywords::lints()
            }
            Position::Keywords(words) => keywords::clauses(words),
            Position::Declaration { modifier } => keywords::declarations(modifier),
            Position::Type(ty) => types::offers(&draft, &ty),
            Position::Name(wanted) => Scope::new(&draft, &mut report).names(wanted),
            Position::Node { block, after } => {
                Scope::new(&draft, &mut report).nodes(&block, after.as_ref())
            }
            Position::Value(expr) => Scope::new(&draft, &mut report).values(&expr),
            Position::Capacity => Scope::new(&draft, &mut report).capacities(),
            Position::Member(expr) => Scope::new(&draft, &mut report).members(&expr),
        };
        let rest = &text[range.end..];
        Completions::Items(offers.into_iter().map(|it| it.replacing(range.clone(), rest)).collect())
    }
}
