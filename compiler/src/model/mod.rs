//! The tree model: what every front end produces, and all that the later stages know of source.
//!
//! Names are not resolved yet. Nothing here nests: expressions are postfix and nodes sit in a flat
//! list, so no later stage needs recursion, not even to drop them.

#[cfg(feature = "editor")]
mod declarations;
mod expr;
mod literal;
mod node;
pub mod notation;

pub use expr::{Callee, Expr, Operator, Term, TermKind};
pub use literal::{BadLiteral, Literal, unescape};
pub use node::{Assignment, Body, Call, Node, NodeIndex, NodeKind, Notes};
use treeherd_vm::Type;
use treeherd_vm::format::{Home, LeafKind};

use crate::diagnostic::Lints;
use crate::source::Span;

/// The declarations of all files.
#[derive(Default)]
pub struct Model {
    pub enums: Vec<Enum>,
    pub constants: Vec<Variable>,
    pub lets: Vec<Let>,
    pub keys: Vec<(Home, Variable)>,
    pub events: Vec<Signature>,
    pub leaves: Vec<(LeafKind, Signature)>,
    pub trees: Vec<Tree>,
    /// Whether a file could not be read, so that an unknown name may be declared after all.
    pub incomplete: bool,
}

/// A name as written.
#[derive(Clone)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

impl Name {
    pub fn can_start_with(c: char) -> bool {
        c == '_' || unicode_ident::is_xid_start(c)
    }

    pub fn can_continue_with(c: char) -> bool {
        unicode_ident::is_xid_continue(c)
    }

    /// Whether `text` could be declared.
    pub fn is_legal(text: &str) -> bool {
        text.starts_with(Self::can_start_with) && text.chars().all(Self::can_continue_with)
    }
}

/// What every declaration has.
#[derive(Clone)]
pub struct Header {
    pub name: Name,
    pub doc: String,
    pub allowed: Lints,
}

impl Header {
    /// That of a declaration which nobody wrote, so that no lint applies to it.
    pub fn generated(name: Name, doc: String) -> Self {
        Self { name, doc, allowed: Lints::ALL }
    }
}

#[derive(Clone)]
pub struct Enum {
    pub header: Header,
    pub variants: Vec<Name>,
    /// Whether an error may have cost it a variant.
    pub damaged: bool,
}

/// A key, a constant, a parameter or an event's field.
#[derive(Clone)]
pub struct Variable {
    pub header: Header,
    pub is_out: bool,
    /// `None` for a constant that takes its value's type, and after an error.
    pub ty: Option<TypeName>,
    pub value: Option<Expr>,
}

/// The types that need no declaration.
pub const TYPES: [(&str, Type); 11] = [
    ("bool", Type::Bool),
    ("int", Type::Int),
    ("float", Type::Float),
    ("long", Type::Long),
    ("double", Type::Double),
    ("duration", Type::Duration),
    ("string", Type::String),
    ("handle", Type::Handle),
    ("vec2", Type::Vec2),
    ("vec3", Type::Vec3),
    ("agent", Type::Agent),
];

/// A type as written: `name`, `name<item>` or `name<item, capacity>`.
#[derive(Clone)]
pub struct TypeName {
    pub name: Name,
    pub item: Option<Name>,
    pub capacity: Option<Expr>,
}

impl TypeName {
    /// The type of the parameter that takes a block.
    pub const NODE: &str = "node";
    pub const LIST: &str = "list";
    pub const TIMER: &str = "timer";
    pub const TREE: &str = "tree";

    /// A type that is just a name.
    pub fn plain(name: Name) -> Self {
        Self { name, item: None, capacity: None }
    }
}

/// Something that takes arguments.
#[derive(Clone)]
pub struct Signature {
    pub header: Header,
    pub params: Vec<Variable>,
    /// Whether an error may have cost it a parameter.
    pub damaged: bool,
}

/// A name for an expression.
#[derive(Clone)]
pub struct Let {
    pub signature: Signature,
    /// `None` if it takes its value's type.
    pub ty: Option<TypeName>,
    pub value: Expr,
}

pub struct Tree {
    pub signature: Signature,
    pub every: Option<Expr>,
    pub keys: Vec<Variable>,
    pub body: Body,
}
