//! The syntax tree of a `.bt` file, which holds every byte of it, whatever mistakes it has.
//!
//! The compiler's parser marks where each node lies, and the tree is built from those marks. A node
//! runs from its first token to its last, so the comments before it are its earlier siblings.

mod build;

use std::iter::successors;

use crate::diagnostic::Report;
pub use crate::front::bt::SyntaxKind;
use crate::front::{Names, bt};

/// Tells rowan of [`SyntaxKind`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Bt {}

/// A node of the syntax tree.
pub type SyntaxNode = rowan::SyntaxNode<Bt>;
/// A token of the syntax tree.
pub type SyntaxToken = rowan::SyntaxToken<Bt>;
/// A node or a token.
pub type SyntaxElement = rowan::SyntaxElement<Bt>;

/// The tree of a file, going by only the names that it declares itself.
pub fn parse(text: &str) -> SyntaxNode {
    parse_with(text, &Names::default())
}

/// The tree of a file in a `program`, whose names win over keywords as the file's own do.
pub(crate) fn parse_with(text: &str, program: &Names) -> SyntaxNode {
    parse_reporting(text, program, &mut Report::default())
}

/// As [`parse_with`]. The errors are reported as those of the first file.
pub(crate) fn parse_reporting(text: &str, program: &Names, report: &mut Report) -> SyntaxNode {
    SyntaxNode::new_root(build::tree(text, bt::marks(text, program, report)))
}

/// The token before `token`, apart from space and comments.
pub(crate) fn before(token: &SyntaxToken) -> Option<SyntaxToken> {
    successors(token.prev_token(), SyntaxToken::prev_token).find(|it| !it.kind().is_trivia())
}

impl SyntaxKind {
    /// In the order of their declaration.
    #[rustfmt::skip]
    const ALL: [Self; Self::Error as usize + 1] = {
        use SyntaxKind::*;
        [
            Space, Comment, DocComment, Name, Keyword, Number, Text, Operator, Sign, Stray,
            File, Import, Keys, Property, Const, Let, Enum, Event, Leaf, Tree, Allow, Parameters,
            Members, Variable, Variant, Type, Block, Choice, Node, Label, Call, Arguments, Argument,
            Expr, Group, List, Index, Error,
        ]
    };
}

impl rowan::Language for Bt {
    type Kind = SyntaxKind;

    fn kind_from_raw(raw: rowan::SyntaxKind) -> SyntaxKind {
        SyntaxKind::ALL[usize::from(raw.0)]
    }

    fn kind_to_raw(kind: SyntaxKind) -> rowan::SyntaxKind {
        debug_assert_eq!(SyntaxKind::ALL[kind as usize], kind);
        rowan::SyntaxKind(kind as u16)
    }
}
