//! What the grammar takes at the cursor.

use super::cursor::{Cursor, MARKER, begins_with, child, has_token, is_open_call, keyword, parts};
use crate::syntax::{SyntaxKind as Kind, SyntaxNode, SyntaxToken, before};

pub enum Position {
    /// A comment, a string, a number, or a name that is being declared.
    Nothing,
    /// In the string of an import.
    ImportPath,
    Lint,
    /// Only these words.
    Keywords(&'static [&'static str]),
    /// A declaration, or the `modifier` of the one before.
    Declaration {
        modifier: Option<&'static str>,
    },
    Type(SyntaxNode),
    /// The `n` of `list<type, n>`.
    Capacity,
    Name(Named),
    /// A node of `block`, or a clause of the node that it comes `after`.
    Node {
        block: SyntaxNode,
        after: Option<SyntaxNode>,
    },
    /// The last operand of this expression.
    Value(SyntaxNode),
    /// After a `.` in this expression.
    Member(SyntaxNode),
}

/// What a node's keyword takes the name of.
#[derive(Clone, Copy)]
pub enum Named {
    WritableKey,
    Event,
    Instant,
    Root,
}

impl Position {
    pub fn of(cursor: &Cursor) -> Self {
        let (token, previous) = (&cursor.token, cursor.previous());
        let after_keyword = previous.as_ref().filter(|it| it.kind() == Kind::Keyword);
        if token.kind() == Kind::Text && after_keyword.is_some_and(|it| it.text() == "import") {
            return Self::ImportPath;
        }
        let is_number = cursor.text[cursor.word.clone()].starts_with(|c: char| c.is_ascii_digit());
        let Some(parent) = token.parent().filter(|_| token.text() == MARKER && !is_number) else {
            return Self::Nothing;
        };
        match parent.kind() {
            _ if cursor.follows("@") => Self::Keywords(&["allow"]),
            Kind::Allow => Self::Lint,
            Kind::Type if cursor.follows(",") => Self::Capacity,
            Kind::Type => Self::Type(parent),
            Kind::Expr if cursor.follows(".") => Self::Member(parent),
            Kind::Expr => Self::Value(parent),
            _ => (after_keyword.and_then(Self::after_keyword))
                .or_else(|| Self::in_head(previous.as_ref()?))
                .or_else(|| Self::in_members(cursor))
                .or_else(|| Self::in_block(cursor))
                .unwrap_or_else(|| Self::at_top_level(cursor)),
        }
    }

    fn after_keyword(keyword: &SyntaxToken) -> Option<Self> {
        Some(match keyword.text() {
            "reactive" | "shuffle" | "overlapping" => Self::Keywords(&["sequence", "selector"]),
            "resumable" => Self::Keywords(&["sequence"]),
            "try" => Self::Keywords(&["claim"]),
            "else" => Self::Keywords(&["when", "if"]),
            "utility" => Self::Keywords(&["margin"]),
            "set" => Self::Name(Named::WritableKey),
            "send" | "broadcast" => Self::Name(Named::Event),
            "service" | "finally" => Self::Name(Named::Instant),
            "become" => Self::Name(Named::Root),
            "import" => Self::Nothing,
            _ => return None,
        })
    }

    /// The word that a head needs after `previous`, as in `for item |`.
    fn in_head(previous: &SyntaxToken) -> Option<Self> {
        let is_head = |it: &SyntaxNode| matches!(it.kind(), Kind::Node | Kind::Tree);
        let head = previous.parent_ancestors().find(is_head)?;
        let first = keyword(&head).filter(|it| it != previous)?;
        let is_open = child(&head, Kind::Block).is_none();
        let word: &[&str] = match first.text() {
            "for" if before(previous).as_ref() == Some(&first) => &["in"],
            "service" | "tree" if is_open && !has_token(&head, Kind::Keyword, "every") => {
                let ends_call = previous.text() == ")" || before(previous) == Some(first);
                ends_call.then_some(&["every"])?
            }
            _ => return None,
        };
        Some(Self::Keywords(word))
    }

    /// Where a key, a parameter, a field or a variant is being declared.
    fn in_members(cursor: &Cursor) -> Option<Self> {
        let list = cursor.inside(Kind::Parameters).or_else(|| cursor.inside(Kind::Members))?;
        let can_be_out = matches!(list.parent()?.kind(), Kind::Leaf | Kind::Tree)
            && cursor.token.parent()?.kind() == Kind::Variable
            && !cursor.follows("out");
        Some(if can_be_out { Self::Keywords(&["out"]) } else { Self::Nothing })
    }

    fn in_block(cursor: &Cursor) -> Option<Self> {
        let block = cursor.inside(Kind::Block)?;
        let Some(node) =
            cursor.token.parent_ancestors().find(|it| it.parent() == Some(block.clone()))
        else {
            return Some(Self::Nothing);
        };
        let is_first_word = |it| matches!(it, Kind::Allow | Kind::Label | Kind::Call);
        Some(match cursor.token.parent()?.kind() {
            Kind::Call if parts(&node).all(|it| is_first_word(it.kind())) => {
                let has_notes = parts(&node).count() > 1;
                let after = node.prev_sibling().filter(|_| !has_notes && !cursor.follows(";"));
                Self::Node { block, after }
            }
            // The parser skips what follows an unknown name on its line.
            Kind::Error
                if keyword(&node).is_none() && !node.descendants().any(|it| is_open_call(&it)) =>
            {
                Self::Node { block, after: None }
            }
            _ => Self::Nothing,
        })
    }

    fn at_top_level(cursor: &Cursor) -> Self {
        let declaration = |token: &SyntaxToken| {
            token
                .parent_ancestors()
                .find(|it| it.parent().is_some_and(|it| it.kind() == Kind::File))
        };
        let (own, previous) = (declaration(&cursor.token), cursor.previous());
        let last = previous.as_ref().and_then(declaration);
        let has_ended = previous.as_ref().is_some_and(|it| matches!(it.text(), "}" | ")" | ";"));
        if own == last && !cursor.starts_line() && !has_ended {
            return Self::Nothing;
        }
        let is_plain = previous.is_some_and(|it| it.kind() == Kind::Name || it.text() == ")");
        let modifier = last.filter(|_| is_plain && !cursor.starts_line()).and_then(|leaf| {
            let modifiers = [("action", "updates"), ("condition", "cached")];
            modifiers.into_iter().find(|(kind, _)| begins_with(&leaf, kind)).map(|(_, it)| it)
        });
        Self::Declaration { modifier }
    }
}
