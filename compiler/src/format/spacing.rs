//! The style: what goes between two neighbours in the syntax tree.

use std::iter::successors;

use super::printer::Break;
use crate::diagnostic::nearest;
use crate::model::Literal;
use crate::syntax::SyntaxKind::{self, *};
use crate::syntax::{SyntaxElement, SyntaxNode, SyntaxToken};

/// What goes between two neighbours, if no comment does.
#[derive(Clone, Copy)]
pub enum Gap {
    /// They share a line. After a comment that ends it, the next is indented by `indent`.
    Joined {
        space: &'static str,
        indent: usize,
    },
    Break(Break),
}

const NOTHING: Gap = Gap::Joined { space: "", indent: 1 };
const SPACE: Gap = Gap::Joined { space: " ", indent: 1 };

/// Two children of `parent` that follow each other, but for comments and dropped separators.
pub struct Neighbours<'a> {
    pub parent: &'a SyntaxNode,
    pub left: &'a SyntaxElement,
    pub right: &'a SyntaxElement,
    /// Whether the source has a line break between them.
    pub is_parted: bool,
    pub has_comments: bool,
}

impl Neighbours<'_> {
    pub fn gap(&self) -> Gap {
        let (left, right) = (sign(self.left), sign(self.right));
        let kinds = (self.parent.kind(), self.left.kind(), self.right.kind());
        match kinds {
            _ if matches!(right, "," | ";") => NOTHING,
            // In `send Ping  to`, a leaf called `to` is told from the keyword by its line.
            (Block | Node, ..) if !matches!(left, "{" | ";") && first_word_is(self.right, "to") => {
                let is_node = kinds.0 == Block;
                match self.is_parted {
                    true => line(usize::from(is_node || kinds.1 != Allow), true),
                    false => Gap::Joined { space: if is_node { "  " } else { " " }, indent: 1 },
                }
            }
            (File, ..) => line(0, true),
            (Block | Members | Parameters | Arguments | List, ..) => self.in_brackets(),
            (_, Allow, _) if self.is_parted => line(0, true),
            (_, Allow | Label, _) | (_, _, Block | Members) => {
                Gap::Joined { space: " ", indent: 0 }
            }
            (Node, Block, _) => Gap::Break(Break {
                flat: " ",
                is_forced: self.is_parted,
                hugs: true,
                ..Break::default()
            }),
            (Let | Const, _, Expr) if !is_list(self.right) => line(1, false),
            // In `a && // Why.` the comment is about `a`, so the operator stays between them.
            (Expr, _, Operator) if ends_line_with_comment(self.right) => self.continued(),
            (Expr, _, Operator) => line(continuation(self.parent), false),
            (Expr, Operator, _) => self.continued(),
            (Type | Allow, ..) if left == "," && right != ")" => SPACE,
            (Type | Allow | Group | Index, ..) | (_, _, Parameters | Arguments | Index) => NOTHING,
            // Without the space, the dot would be part of the number.
            (Expr, Number, Sign) => SPACE,
            (Expr, Sign, _) => NOTHING,
            _ if left == ".." || matches!(right, ":" | "." | "..") => NOTHING,
            _ => SPACE,
        }
    }

    /// A space within an expression.
    fn continued(&self) -> Gap {
        Gap::Joined { space: " ", indent: continuation(self.parent) }
    }

    /// Braces stay open if they have a line break, and other brackets if one follows the first.
    fn in_brackets(&self) -> Gap {
        let (is_first, is_last) = (is_opening(self.left), is_closing(self.right));
        if is_first && is_last && !self.has_comments {
            return NOTHING;
        }
        let is_braces = matches!(self.parent.kind(), Block | Members);
        let flat = match (is_first || is_last, is_braces) {
            (true, false) => "",
            (false, true) if !has_commas(self.parent) && !is_separator(self.left) => "  ",
            _ => " ",
        };
        let is_forced = self.is_parted && (is_braces || is_first);
        // A list keeps the rows that it was written in.
        let is_in_row = !(is_first || is_last || self.is_parted || self.has_comments);
        let fills = self.parent.kind() == List && is_in_row;
        Gap::Break(Break {
            flat,
            indent: usize::from(!is_last),
            is_forced,
            fills,
            ..Break::default()
        })
    }

    /// Whether a comma is to follow the left one, at least in a list that is broken.
    pub fn wants_comma(&self) -> bool {
        has_commas(self.parent) && self.left.as_node().is_some() && !is_separator(self.right)
    }
}

fn line(indent: usize, is_forced: bool) -> Gap {
    Gap::Break(Break { flat: " ", indent, is_forced, ..Break::default() })
}

/// How far the later lines of `expr` are indented.
fn continuation(expr: &SyntaxNode) -> usize {
    match expr.parent().map(|parent| parent.kind()) {
        // It has begun a line of its own.
        Some(Let | Const) => 0,
        // Further than the nodes of the block that follows.
        _ if expr.next_sibling().is_some_and(|next| next.kind() == Block) => 2,
        _ => 1,
    }
}

/// Whether a comment and then a line end come between `element` and the next.
fn ends_line_with_comment(element: &SyntaxElement) -> bool {
    let later = successors(element.next_sibling_or_token(), SyntaxElement::next_sibling_or_token);
    let trivia = later.map_while(SyntaxElement::into_token).take_while(|it| it.kind().is_trivia());
    let mut from_comment = trivia.skip_while(|it| it.kind() == Space);
    from_comment.any(|it| it.kind() == Space && it.text().contains('\n'))
}

fn has_commas(list: &SyntaxNode) -> bool {
    match list.kind() {
        Members => list.parent().is_some_and(|parent| parent.kind() == Enum),
        kind => matches!(kind, Parameters | Arguments | List),
    }
}

/// Whether the commas and semicolons in a node of this kind only part its items.
pub fn has_items(kind: SyntaxKind) -> bool {
    matches!(kind, File | Block | Members | Parameters | Arguments | List)
}

/// Whether, without `separator`, the next node could be read as more of the one before.
pub fn is_needed(separator: &SyntaxToken) -> bool {
    const CLAUSES: [&str; 10] =
        ["to", "else", "elif", "elsif", "elseif", "then", "on_abort", "finally", "and", "or"];
    let mut later = separator.siblings_with_tokens(rowan::Direction::Next).skip(1);
    let next = later.find(|it| !it.kind().is_trivia()).and_then(SyntaxElement::into_node);
    let word = next.filter(|it| it.kind() == Node).and_then(|node| node.first_token());
    word.as_ref().map(SyntaxToken::text).is_some_and(|word| {
        let is_near_else = nearest(word, ["else"]).is_some();
        CLAUSES.contains(&word) || is_near_else || Literal::unit_like(word).is_some()
    })
}

pub fn is_separator(element: &SyntaxElement) -> bool {
    matches!(sign(element), "," | ";")
}

pub fn is_opening(element: &SyntaxElement) -> bool {
    matches!(sign(element), "{" | "(" | "[")
}

pub fn is_closing(element: &SyntaxElement) -> bool {
    matches!(sign(element), "}" | ")" | "]")
}

fn sign(element: &SyntaxElement) -> &str {
    element.as_token().filter(|token| token.kind() == Sign).map_or("", SyntaxToken::text)
}

fn first_word_is(element: &SyntaxElement, word: &str) -> bool {
    match element {
        SyntaxElement::Node(node) => node.first_token().is_some_and(|first| first.text() == word),
        SyntaxElement::Token(token) => token.text() == word,
    }
}

fn is_list(expr: &SyntaxElement) -> bool {
    let is_whole = |first: SyntaxNode| first.text_range() == expr.text_range();
    let first = expr.as_node().and_then(SyntaxNode::first_child);
    first.filter(|first| first.kind() == List).is_some_and(is_whole)
}
