//! The cursor's place in the text and in the syntax tree.

use std::iter::successors;
use std::ops::Range;

use crate::syntax::{SyntaxElement, SyntaxKind, SyntaxNode, SyntaxToken, before};

/// Stands for the word at the cursor. It is too long to be taken for a misspelt keyword.
pub const MARKER: &str = "the_word_at_the_cursor";

pub struct Cursor<'a> {
    /// The text as it was given.
    pub text: &'a str,
    /// The word that the cursor is in or touches. It may be empty.
    pub word: Range<usize>,
    /// The marker, or the comment or string that it is in.
    pub token: SyntaxToken,
}

impl Cursor<'_> {
    pub fn previous(&self) -> Option<SyntaxToken> {
        before(&self.token)
    }

    pub fn follows(&self, text: &str) -> bool {
        self.previous().is_some_and(|it| it.text() == text)
    }

    pub fn starts_line(&self) -> bool {
        let earlier = successors(self.token.prev_token(), SyntaxToken::prev_token);
        let mut space = earlier.take_while(|it| it.kind().is_trivia());
        self.previous().is_none() || space.any(|it| it.text().contains(['\n', '\r']))
    }

    /// The text after the word.
    pub fn rest(&self) -> &str {
        &self.text[self.word.end..]
    }

    /// The nearest node of this `kind` around the cursor.
    pub fn inside(&self, kind: SyntaxKind) -> Option<SyntaxNode> {
        self.token.parent_ancestors().find(|node| node.kind() == kind)
    }

    /// The inside of the string, up to its closing quote or the end of the line.
    pub fn path(&self) -> Range<usize> {
        let typed = self.token.text().rsplit_once(MARKER).map_or("", |(typed, _)| typed);
        let start = self.word.start - typed.chars().skip(1).map(char::len_utf8).sum::<usize>();
        start..self.word.end + self.rest().find(['"', '\n', '\r']).unwrap_or(self.rest().len())
    }
}

/// The children of `node`, apart from space and comments.
pub fn parts(node: &SyntaxNode) -> impl Iterator<Item = SyntaxElement> + use<> {
    node.children_with_tokens().filter(|it| !it.kind().is_trivia())
}

/// The tokens of this `kind` that are directly in `node`.
pub fn tokens(node: &SyntaxNode, kind: SyntaxKind) -> impl Iterator<Item = SyntaxToken> + use<> {
    parts(node).filter_map(SyntaxElement::into_token).filter(move |it| it.kind() == kind)
}

pub fn child(node: &SyntaxNode, kind: SyntaxKind) -> Option<SyntaxNode> {
    node.children().find(|it| it.kind() == kind)
}

/// The first keyword of a node or a declaration.
pub fn keyword(node: &SyntaxNode) -> Option<SyntaxToken> {
    tokens(node, SyntaxKind::Keyword).next()
}

pub fn begins_with(node: &SyntaxNode, word: &str) -> bool {
    keyword(node).is_some_and(|it| it.text() == word)
}

pub fn has_token(node: &SyntaxNode, kind: SyntaxKind, text: &str) -> bool {
    tokens(node, kind).any(|it| it.text() == text)
}

/// Whether `node` is the arguments of a call, and has no `)`.
pub fn is_open_call(node: &SyntaxNode) -> bool {
    node.kind() == SyntaxKind::Arguments && !has_token(node, SyntaxKind::Sign, ")")
}
