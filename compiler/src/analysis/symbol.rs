//! Declarations, as an editor sees them.

use treeherd_vm::Type;
use treeherd_vm::format::Raw;

use super::Place;
use crate::source::Span;

/// Names a [`Symbol`] of one analysis, which it indexes. Between analyses, compare places.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SymbolId(pub(super) usize);

/// Something that has been given a name.
#[derive(Clone, Debug)]
pub struct Symbol {
    /// Its own id.
    pub id: SymbolId,
    /// Its name.
    pub name: String,
    /// What it is.
    pub kind: SymbolKind,
    /// Where its declaration has its name. That is the same in every program that has the file.
    pub place: Place,
    /// What it is part of; `None` at the top level.
    pub parent: Option<SymbolId>,
    /// Its variants, fields or parameters in order, and then a tree's private keys, items and labels.
    pub children: Vec<SymbolId>,
    /// `None` if it has none, or that has an error.
    pub ty: Option<SymbolType>,
    /// Its type as it is written, with a list's capacity.
    pub(super) written_type: Option<String>,
    /// Its default, first value or expression, as that is written.
    pub value: Option<String>,
    /// Whether it is an `out` parameter.
    pub is_out: bool,
    /// Its documentation.
    pub doc: String,
    pub(super) span: Span,
    /// `updates` or `cached`.
    pub(super) modifier: Option<&'static str>,
    /// The value of a constant.
    pub(super) constant: Option<Raw>,
    /// Whether it is a number that takes its type from each use.
    pub(super) is_untyped_number: bool,
}

/// What a [`Symbol`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SymbolKind {
    /// An `enum`.
    Enum,
    /// A value of an enum.
    Variant,
    /// A `const`.
    Constant,
    /// A `let`.
    Let,
    /// A key of a `blackboard` at the top level.
    Key,
    /// A `shared` key.
    SharedKey,
    /// A `group` key.
    GroupKey,
    /// A `property`.
    Property,
    /// A key of a tree's own `blackboard`.
    PrivateKey,
    /// An `event`.
    Event,
    /// A field of an event.
    Field,
    /// An `action`.
    Action,
    /// An `instant`.
    Instant,
    /// A `condition`.
    Condition,
    /// A `tree`.
    Tree,
    /// A parameter of a leaf, a tree or a `let`.
    Parameter,
    /// A tree's `node` parameter.
    Block,
    /// The item of a `for`.
    Item,
    /// The name of a node.
    Label,
}

impl SymbolKind {
    /// Whether it is written where a node can begin.
    pub(super) fn is_node(self) -> bool {
        matches!(self, Self::Action | Self::Instant | Self::Condition | Self::Tree | Self::Block)
    }

    /// Whether an expression can give it arguments.
    pub(super) fn is_function(self) -> bool {
        matches!(self, Self::Let | Self::Condition)
    }
}

/// What a key or a parameter holds, or an expression gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolType {
    /// One value.
    Value(ValueType),
    /// A list of these.
    List(ValueType),
    /// A `timer`.
    Timer,
    /// A block of nodes.
    Node,
}

/// The type of one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueType {
    /// One that needs no declaration, so never [`Type::Enum`].
    Builtin(Type),
    /// This enum.
    Enum(SymbolId),
    /// `tree`.
    Tree,
}
