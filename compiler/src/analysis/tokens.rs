//! Classifies the words of a file by what they mean, for highlighting.

use std::ops::Range;

use super::glossary::WordKind;
use super::{Analysis, SymbolKind, builtin};
use crate::syntax::SyntaxKind;

/// A word, and what it means.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    /// The word.
    pub range: Range<usize>,
    /// What it means.
    pub kind: TokenKind,
    /// Whether this is where it is declared.
    pub is_declaration: bool,
}

/// What a [`Token`] means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// Something that is declared. A vector's `x` and an event's `count` pass for fields.
    Symbol(SymbolKind),
    /// A word that begins or divides a node or a declaration.
    Keyword,
    /// A built-in function.
    Function,
    /// A built-in type.
    Type,
    /// `true`, `false`, `none` or `self`.
    Value,
}

impl Analysis {
    /// The words of a file that have a meaning, in order. An unknown name is not among them.
    pub fn tokens(&self, path: &str) -> Vec<Token> {
        let Some(file) = self.file(path) else { return Vec::new() };
        let names = self.index.of_file(file).iter().filter(|it| it.is_spelled).map(|it| Token {
            range: it.span.range(),
            kind: TokenKind::Symbol(self[it.symbol].kind),
            is_declaration: !it.is_use,
        });
        let root = self.syntax(file);
        let words = root.iter().flat_map(|root| root.descendants_with_tokens()).filter_map(|it| {
            let kind = match it.kind() {
                SyntaxKind::Keyword => TokenKind::Keyword,
                SyntaxKind::Name => match builtin::at(it.as_token()?)?.0.kind {
                    WordKind::Node | WordKind::Clause | WordKind::Declaration => TokenKind::Keyword,
                    WordKind::Function => TokenKind::Function,
                    WordKind::Type => TokenKind::Type,
                    WordKind::Value => TokenKind::Value,
                    WordKind::Member => TokenKind::Symbol(SymbolKind::Field),
                },
                _ => return None,
            };
            Some(Token { range: it.text_range().into(), kind, is_declaration: false })
        });
        // The sort is stable, so a declared name hides the language's word.
        let mut tokens = Vec::from_iter(names.chain(words));
        tokens.sort_by_key(|token| token.range.start);
        tokens.dedup_by(|next, kept| next.range.start < kept.range.end);
        tokens
    }
}
