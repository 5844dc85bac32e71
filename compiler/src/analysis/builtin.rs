//! Tells which of the language's own words a token is.

use std::ops::Range;

use rowan::Direction;

use super::glossary::{self, Entry, WordKind};
use crate::syntax::{SyntaxElement, SyntaxKind, SyntaxToken};

/// The entry for `token`, which names no symbol, and the range of all that entry's words.
pub fn at(token: &SyntaxToken) -> Option<(&'static Entry, Range<usize>)> {
    let (word, parent) = (token.text(), token.parent()?);
    let find = |kind| glossary::find(kind, word);
    let before = neighbour(token, Direction::Prev);
    let follows =
        |text| before.as_ref().and_then(|it| it.as_token()).is_some_and(|it| it.text() == text);
    let entry = match (token.kind(), parent.kind()) {
        (SyntaxKind::Keyword, SyntaxKind::Node) => {
            if let Some(pair) = two_words(token) {
                return Some(pair);
            }
            match before.map(|it| it.kind()) {
                Some(SyntaxKind::Block) if word == "finally" => {
                    glossary::find(WordKind::Node, "do_finally")
                }
                _ => find(WordKind::Node).or_else(|| find(WordKind::Clause)),
            }
        }
        (SyntaxKind::Keyword, _) => find(WordKind::Declaration).or_else(|| find(WordKind::Clause)),
        (SyntaxKind::Name, SyntaxKind::Type) => find(WordKind::Type),
        (SyntaxKind::Name, SyntaxKind::Call) if parent.parent()?.kind() == SyntaxKind::Expr => {
            find(WordKind::Function)
        }
        (SyntaxKind::Name, SyntaxKind::Expr) if follows(".") => find(WordKind::Member),
        // The parser leaves the `group` of `to group` to the checker, since a key can hide it.
        (SyntaxKind::Name, SyntaxKind::Expr) if word == "group" => {
            let mut words = parent.siblings_with_tokens(Direction::Prev).skip(1);
            let before = words.find(|it| !it.kind().is_trivia())?.into_token()?;
            find(WordKind::Clause).filter(|_| before.text() == "to")
        }
        (SyntaxKind::Name, SyntaxKind::Expr) => find(WordKind::Value),
        _ => None,
    };
    Some((entry?, token.text_range().into()))
}

/// The node whose name is `token` and the keyword before or after it.
fn two_words(token: &SyntaxToken) -> Option<(&'static Entry, Range<usize>)> {
    let pair = |first: &SyntaxToken, second: &SyntaxToken| {
        let entry = glossary::find(WordKind::Node, &format!("{} {}", first.text(), second.text()))?;
        Some((entry, first.text_range().cover(second.text_range()).into()))
    };
    let word = |direction| neighbour(token, direction)?.into_token();
    let as_first = word(Direction::Next).and_then(|next| pair(token, &next));
    as_first.or_else(|| pair(&word(Direction::Prev)?, token))
}

fn neighbour(token: &SyntaxToken, direction: Direction) -> Option<SyntaxElement> {
    token.siblings_with_tokens(direction).skip(1).find(|it| !it.kind().is_trivia())
}
