//! The compiled format: what the compiler writes and the VM loads. Not a stable API.
//!
//! A [`Module`] holds nodes, expressions and names, and nothing derived from them. Predicates,
//! watch sets and the layout of an agent are planned after loading, so a better planner speeds up
//! old files, and a hostile file has no derived table to lie in.

mod appearance;
mod container;
mod decode;
mod descriptions;
mod encode;
mod envelope;
mod error;
mod expr;
mod join;
mod kinds;
mod lets;
pub mod limits;
mod module;
mod node;
mod operands;
mod operators;
mod rows;
mod state_error;
mod verify;
mod version;
mod wire;

pub use appearance::{Appearance, Category, originals};

pub(crate) use decode::decode;
pub(crate) use descriptions::Archive;
pub use descriptions::{ArchivedDescriptions, Declared, Descriptions, NodeSource};
pub use encode::encode;
pub(crate) use envelope::Envelope;
pub use envelope::{reseal, seal_save};
pub use error::LoadError;
pub(crate) use expr::Typing;
pub use expr::{Axis, Binary, Expr, Op, Ternary, Unary};
pub use join::{Joined, Member};
pub use kinds::Kind;
pub use lets::{ExprLets, LetArgument, LetConstant, LetDef, LetUse, Lets};
pub use module::{
    EnumDef, EventDef, EventId, Field, Home, KeyDef, KeyId, KeyShape, LeafDef, LeafId, LeafKind,
    List, ListId, Module, Param, Passing, TextId, TreeDef, TreeId,
};
pub use node::{Invocation, Node, NodeId, Order};
#[cfg(test)]
pub(crate) use operators::tests::assert_paths_agree;
pub use operators::{Notation, Operator, Overload, Precedence};
pub(crate) use operators::{Speed, overloads};
pub(crate) use rows::{Listed, Word, numbers};
pub use state_error::StateError;
pub use verify::verify;
pub use version::VERSION;
pub(crate) use version::{is_known_version, version_of};
pub(crate) use wire::{Reader, Writer};

pub use crate::table::{Id, Table};
pub use crate::values::{Plain, Raw};

/// The first bytes of a compiled file.
pub const MAGIC: [u8; 8] = Envelope::COMPILED.magic;

/// The first bytes of a save.
pub const SAVE_MAGIC: [u8; 8] = Envelope::SAVE.magic;
