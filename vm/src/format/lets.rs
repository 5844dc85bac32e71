//! Where a program's `let`s were inlined, so that tools can show them by name.
//!
//! In postfix code a subexpression is known by its last operation. So if `let near = dist < 5.0`,
//! then `near && armed` is the code `dist 5.0 < armed &&` with a use of `near` at position 2.
//!
//! These types are an `rkyv` archive in a section of their own, and their layout is part of the
//! format. Nothing verifies the numbers in them: a reader must look each one up.

use alloc::string::String;
use alloc::vec::Vec;

use super::rows::{Listed, Word};
use super::{Module, NodeId};
use crate::values::{Raw, Type};

/// A program's `let`s, and their uses.
#[derive(Clone, Debug, Default, PartialEq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub struct Lets {
    /// The declarations, in written order.
    pub defs: Vec<LetDef>,
    /// For each tree, the expressions that use any, by node and then by position in the node.
    pub trees: Vec<Vec<ExprLets>>,
}

/// The declaration of a `let`.
#[derive(Clone, Debug, PartialEq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub struct LetDef {
    /// Its name.
    pub name: String,
    /// Its `///` text.
    pub doc: String,
    /// How many parameters it has.
    pub params: u8,
}

/// The `let`s in one expression.
#[derive(Clone, Debug, PartialEq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub struct ExprLets {
    /// The expression's node.
    pub node: u32,
    /// Its position among the node's [`exprs`](super::Kind::exprs).
    pub expr: u32,
    /// The uses, by position. Of several at one position, the outermost is last.
    pub uses: Vec<LetUse>,
}

/// One use of a `let`.
#[derive(Clone, Debug, PartialEq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub struct LetUse {
    /// A position in [`Lets::defs`].
    pub def: u32,
    /// The position of the operation that gives its value.
    pub position: u32,
    /// The arguments, each after the position of its parameter. One that left no trace in the code
    /// is missing.
    pub args: Vec<(u8, LetArgument)>,
}

/// Where to find an argument of a [`LetUse`].
#[derive(Clone, Copy, Debug, PartialEq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub enum LetArgument {
    /// It is the subexpression that ends at this position.
    Op(u32),
    /// It is itself a use of a `let`: this one of [`ExprLets::uses`].
    Use(u32),
    /// It is this key, of which the `let` asks `changed`.
    Key(u32),
    /// It is a constant, which folding may have taken out of the code.
    Constant(LetConstant),
}

/// A constant and its type.
#[derive(Clone, Copy, Debug, PartialEq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub struct LetConstant {
    ty: u32,
    words: [u32; 3],
}

impl LetConstant {
    /// Stores `value`, which is a `ty`.
    pub fn new(ty: Type, value: Raw) -> Self {
        Self { ty: ty.number().get(), words: value.words() }
    }

    /// The type and the value, if `module` has such a type.
    pub fn get(self, module: &Module) -> Option<(Type, Raw)> {
        let ty = Type::numbered(Word::new(self.ty))?;
        let is_unknown = matches!(ty, Type::Enum(id) if module.enums.row(id).is_none());
        (!is_unknown).then(|| (ty, Raw::load(&self.words)))
    }
}

impl ExprLets {
    /// The uses in one expression, among those of a whole `tree`.
    pub fn find(tree: &[Self], node: NodeId, expr: usize) -> &[LetUse] {
        let found = tree.binary_search_by_key(&(node.0, expr), |it| (it.node, it.expr as usize));
        found.map_or(&[], |at| &tree[at].uses)
    }
}
