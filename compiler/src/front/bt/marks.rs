//! What the parser notes for the syntax tree, when one is wanted.

use std::ops::Range;

use super::parser::Parser;

/// What a token or a node of the syntax tree is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(not(feature = "editor"), allow(dead_code))]
pub enum SyntaxKind {
    /// Blanks and line ends.
    Space,
    /// `// ...` or `/* ... */`.
    Comment,
    /// `/// ...`.
    DocComment,
    /// A word that is not a keyword where it stands.
    Name,
    /// A word that the parser took as a keyword, or as a typo for one.
    Keyword,
    /// A number, with its unit.
    Number,
    /// A string, with its quotes.
    Text,
    /// An operator between two operands.
    Operator,
    /// Any other punctuation, including a prefix `!` or `-`.
    Sign,
    /// An unknown character, a `#` comment, or a comment that is never closed.
    Stray,

    /// The root.
    File,
    /// `import "file.bt"`.
    Import,
    /// `blackboard`, `shared` or `group`, with its `Members`.
    Keys,
    /// `property name: type`.
    Property,
    /// `const NAME = value`.
    Const,
    /// `let name(...) = value`.
    Let,
    /// `enum Name`, with its `Members`.
    Enum,
    /// `event Name(...)`.
    Event,
    /// An `action`, an `instant` or a `condition`.
    Leaf,
    /// `tree Name(...)`, with its `Block`.
    Tree,
    /// `@allow(...)`.
    Allow,
    /// `Variable`s in round brackets.
    Parameters,
    /// `Variable`s or `Variant`s in braces.
    Members,
    /// A key, a parameter or a field.
    Variable,
    /// A variant, where it is declared.
    Variant,
    /// `int` or `list<int, 4>`.
    Type,
    /// `Node`s or `Choice`s in braces. A tree's own may begin with `Keys`.
    Block,
    /// `weight` or `score`, with its `Expr` and `Block`.
    Choice,
    /// A node of a behavior tree. Each `else` and other clause is directly in it.
    Node,
    /// The `name:` of a node.
    Label,
    /// A name with its `Arguments`, which only outside an `Expr` may be left out.
    Call,
    /// `Argument`s in round brackets.
    Arguments,
    /// An `Expr`, perhaps after `name:`.
    Argument,
    /// Operands and operators in a row. Only brackets nest, so that the tree stays shallow.
    Expr,
    /// An `Expr` in round brackets.
    Group,
    /// `Expr`s in square brackets.
    List,
    /// The `[index]` after a list.
    Index,
    /// Tokens that were skipped after an error.
    Error,
}

impl SyntaxKind {
    /// Whether it is space or a comment.
    pub fn is_trivia(self) -> bool {
        matches!(self, Self::Space | Self::Comment | Self::DocComment)
    }
}

/// The bytes of a file that form a node, or a `Name` or an `Operator`. It follows those inside it.
#[cfg_attr(not(feature = "editor"), allow(dead_code))]
pub struct Mark {
    pub kind: SyntaxKind,
    pub range: Range<usize>,
}

impl Parser<'_, '_> {
    /// Where the current token starts.
    pub fn start(&self) -> usize {
        self.token.range.start
    }

    /// Marks the tokens that have been taken since `start`, if there are any.
    pub fn mark(&mut self, kind: SyntaxKind, start: usize) {
        self.mark_range(kind, start..self.previous_end);
    }

    pub fn mark_range(&mut self, kind: SyntaxKind, range: Range<usize>) {
        if let Some(marks) = self.marks.as_mut().filter(|_| !range.is_empty()) {
            let offset = self.origin.start as usize;
            marks.push(Mark { kind, range: offset + range.start..offset + range.end });
        }
    }

    /// Marks all that `parse` takes, even if it fails.
    pub fn marked<T>(&mut self, kind: SyntaxKind, parse: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.start();
        let parsed = parse(self);
        self.mark(kind, start);
        parsed
    }
}
