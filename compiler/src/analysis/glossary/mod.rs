//! What each of the language's own words means, for hover and completion.

mod declarations;
mod expressions;
mod nodes;

pub struct Entry {
    pub kind: WordKind,
    /// A node's name can be two words, as in `reactive selector`.
    pub word: &'static str,
    /// How it is written.
    pub usage: &'static str,
    pub meaning: &'static str,
}

/// Where a word stands. `random` is both a node and a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WordKind {
    Node,
    /// A word within a node or a declaration, such as `else` or `out`.
    Clause,
    Declaration,
    Function,
    Type,
    Value,
    /// A word after a dot.
    Member,
}

impl WordKind {
    const fn entry(self, word: &'static str, usage: &'static str, meaning: &'static str) -> Entry {
        Entry { kind: self, word, usage, meaning }
    }
}

pub fn entries() -> impl Iterator<Item = &'static Entry> {
    [nodes::ENTRIES, declarations::ENTRIES, expressions::ENTRIES].into_iter().flatten()
}

pub fn find(kind: WordKind, word: &str) -> Option<&'static Entry> {
    entries().find(|entry| entry.kind == kind && entry.word == word)
}
