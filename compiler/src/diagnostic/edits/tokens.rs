//! Reads `.bt` text by its tokens, so that no string or comment is taken for code.

use std::ops::Range;

use super::File;
use crate::front::bt::{self, SyntaxKind};

/// A token as it is written, and where.
pub type Token<'a> = (&'a str, Range<usize>);

/// How many more round and square brackets `text` opens than it closes.
pub fn left_open(text: &str) -> isize {
    let signs = bt::tokens(text).filter(|(kind, _)| *kind == SyntaxKind::Sign);
    signs.map(|(_, at)| &text[at]).filter(|it| !matches!(*it, "{" | "}")).map(nesting).sum()
}

/// What `token` adds to the depth of brackets.
fn nesting(token: &str) -> isize {
    isize::from(matches!(token, "(" | "[" | "{")) - isize::from(matches!(token, ")" | "]" | "}"))
}

impl<'a> File<'a> {
    fn lexed(
        self,
        Range { start, end }: Range<usize>,
        is_wanted: fn(SyntaxKind) -> bool,
    ) -> impl Iterator<Item = Token<'a>> {
        let text = &self.text[start..end];
        let wanted = bt::tokens(text).filter(move |&(kind, _)| is_wanted(kind));
        wanted.map(move |(_, at)| (&text[at.clone()], start + at.start..start + at.end))
    }

    pub(super) fn tokens(self, range: Range<usize>) -> impl Iterator<Item = Token<'a>> {
        self.lexed(range, |kind| !kind.is_trivia())
    }

    pub(super) fn comments(self, range: Range<usize>) -> impl Iterator<Item = Token<'a>> {
        self.lexed(range, |kind| kind.is_trivia() && kind != SyntaxKind::Space)
    }

    /// The tokens of `range`, without those that are between brackets.
    pub(super) fn outer_tokens(self, range: Range<usize>) -> impl Iterator<Item = Token<'a>> {
        let mut depth = 0;
        self.tokens(range).filter(move |(token, _)| {
            let before = depth;
            depth += nesting(token);
            before.min(depth) <= 0
        })
    }

    /// Where the first `word` in `range` is that is not between brackets.
    pub(super) fn find(self, word: &str, range: Range<usize>) -> Option<Range<usize>> {
        self.outer_tokens(range).find(|it| it.0 == word).map(|it| it.1)
    }
}
