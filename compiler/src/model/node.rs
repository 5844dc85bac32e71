//! Nodes.

use std::num::NonZeroU32;

use treeherd_vm::format::{Appearance, Binary, Kind};

use super::{Callee, Expr, Name};
use crate::diagnostic::Lints;
use crate::source::Span;

/// A node's position in its [`Body`].
pub type NodeIndex = usize;

/// A tree's nodes, each after its children. The last is the whole body.
pub type Body = Vec<Node<NodeKind>>;

/// A node that does `K`. Checking changes only that.
pub struct Node<K> {
    pub kind: K,
    /// Its first word.
    pub span: Span,
    /// In a `.bt` file, where all that comes before its block ends. Lints quote that far.
    pub head_end: Option<NonZeroU32>,
    pub children: Vec<NodeIndex>,
    /// Boxed, because few nodes have any.
    pub notes: Option<Box<Notes>>,
}

/// What an author can attach to a node.
#[derive(Default)]
pub struct Notes {
    pub label: String,
    /// Where the label is written, if there is one. XML does not say.
    pub label_span: Option<Span>,
    pub doc: String,
    pub allowed: Lints,
    pub appearance: Appearance,
}

impl<K> Node<K> {
    pub fn label(&self) -> &str {
        self.notes.as_ref().map_or("", |notes| &notes.label)
    }

    pub fn doc(&self) -> &str {
        self.notes.as_ref().map_or("", |notes| &notes.doc)
    }

    /// The lints that are allowed on this node itself.
    pub fn allowed(&self) -> Lints {
        self.notes.as_ref().map(|notes| notes.allowed).unwrap_or_default()
    }

    pub fn appearance(&self) -> &Appearance {
        self.notes.as_ref().map_or(&Appearance::Itself, |notes| &notes.appearance)
    }

    /// The lints allowed at each of a body's nodes, when `around` are allowed in all of it.
    pub fn allowed_in(body: &[Self], around: Lints) -> Vec<Lints> {
        let mut allowed = vec![around; body.len()];
        for (index, node) in body.iter().enumerate().rev() {
            allowed[index] = allowed[index].with(node.allowed());
            node.children.iter().for_each(|&child| allowed[child] = allowed[index]);
        }
        allowed
    }
}

/// A use of a leaf, a tree, a `node` parameter or an event.
#[derive(Clone)]
pub struct Call {
    pub callee: Callee,
    pub args: Vec<Expr>,
}

/// What follows `set`.
pub struct Assignment {
    pub key: Name,
    /// The `i` of `set list[i] = value`.
    pub index: Option<Expr>,
    /// The `+` of `+=`, or the `-` of `-=`.
    pub operator: Option<Binary>,
    pub value: Expr,
}

/// What a node does, as [`Kind`] says. A front end gives it as many children as that needs.
pub enum NodeKind {
    /// A node with nothing to check.
    Bare(Kind),
    /// A node with one `bool`.
    Test(fn(Bytecode) -> Kind, Expr),
    /// A node with one `duration`.
    Timed(fn(Bytecode) -> Kind, Expr),
    /// A node with a count.
    Counted(fn(Option<Bytecode>) -> Kind, Expr),
    WaitBetween(Expr, Expr),
    Set(Box<Assignment>),
    Send(Box<Call>),
    /// `send`, and what follows its `to`.
    SendTo(Box<Call>, Expr),
    Broadcast(Box<Call>),
    /// `claim` or `try claim`, with the thing and the number of places.
    Claim(fn([Bytecode; 2]) -> Kind, Box<[Expr; 2]>),
    Become(Box<Name>),
    Run(Expr),
    /// Its child, if it has one, is the block after the call.
    Call(Box<Call>),
    Random {
        weights: Vec<Expr>,
    },
    Utility {
        scores: Vec<Expr>,
        margin: Option<Expr>,
    },
    Service(Box<Call>, Expr),
    ServiceBetween(Box<Call>, Box<[Expr; 2]>),
    Finally(Box<Call>),
    /// The name of the item, and the list.
    For(Box<Name>, Expr),
    /// What there is of a head with a syntax error.
    Unfinished(Box<Self>),
    /// A node with an error that has been reported. Its children are still checked.
    Broken,
}

impl NodeKind {
    /// `set key = value`.
    pub fn set(key: Name, value: Expr) -> Self {
        Self::Set(Box::new(Assignment { key, index: None, operator: None, value }))
    }
}

type Bytecode = treeherd_vm::format::Expr;
