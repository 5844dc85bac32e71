//! What each of the language's own words means, for hover and completion.

mod declarations;
mod expressions;
mod lints;
mod nodes;

pub use lints::warns_of;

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

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::{WordKind, entries};
    use crate::check::probe::{BUILTIN_VALUES, function_names};
    use crate::front::bt::{DECLARATIONS, node_keywords};
    use crate::model::{TYPES, TypeName, notation};

    #[track_caller]
    fn check(kind: WordKind, words: impl IntoIterator<Item = &'static str>) {
        let listed = entries().filter(|entry| entry.kind == kind).map(|entry| entry.word);
        assert_eq!(BTreeSet::from_iter(listed), BTreeSet::from_iter(words));
    }

    /// The parser has no table of clauses. The `navigation` tests meet those in our trees.
    #[test]
    fn it_has_just_the_words_of_the_compilers_tables() {
        check(WordKind::Node, node_keywords().chain(["on_abort", "do_finally", "then"]));
        check(WordKind::Declaration, DECLARATIONS);
        check(WordKind::Function, function_names().chain(TYPES.map(|(name, _)| name)));
        check(WordKind::Value, BUILTIN_VALUES);
        check(WordKind::Member, notation::members().map(|(name, _)| name).chain(["count"]));
        let others = [TypeName::NODE, TypeName::LIST, TypeName::TIMER, TypeName::TREE];
        check(WordKind::Type, TYPES.map(|(name, _)| name).into_iter().chain(others));
    }
}
