//! Expressions.

use treeherd_vm::format::{Binary, Op, Unary};

use super::{Literal, Name};
use crate::source::Span;

/// Terms in postfix order. It is never empty.
#[derive(Clone)]
pub struct Expr(pub Vec<Term>);

#[derive(Clone)]
pub struct Term {
    pub kind: TermKind,
    /// The whole of the expression that this term completes.
    pub span: Span,
}

#[derive(Clone)]
pub enum TermKind {
    Literal(Literal),
    Name(Box<str>),
    /// `.name` of the value before.
    Member(Box<Name>),
    /// A call with the values before.
    Call(Box<Callee>),
    /// A list of so many of the values before.
    List(usize),
    /// `list[index]`, of the two values before.
    Index,
    /// `len` of the value before, from a front end that adds it even if a condition has that name.
    Length,
    /// A prefix, or a built-in function that a front end adds even if a condition has its name.
    Unary(Unary),
    Operator(Operator),
    /// What there is of a value with a syntax error. It has no such term itself.
    Unfinished(Box<Expr>),
    /// A value with an error that has been reported.
    Broken,
}

/// What is called, and how its arguments are matched to its parameters.
#[derive(Clone)]
pub struct Callee {
    pub name: Name,
    /// For each argument, the parameter that it names, if it does.
    pub labels: Vec<Option<Name>>,
}

impl Callee {
    /// A name that is written without arguments.
    pub fn bare(name: &str, span: Span) -> Self {
        Self { name: Name { text: name.to_owned(), span }, labels: Vec::new() }
    }
}

/// What can stand between two values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    And,
    Or,
    Binary(Binary),
}

impl Operator {
    /// `op`, if it takes two values.
    pub fn of(op: Op) -> Option<Self> {
        if let Op::Binary(op) = op {
            return Some(Self::Binary(op));
        }
        [Self::And, Self::Or].into_iter().find(|it| it.op() == op)
    }

    pub fn op(self) -> Op {
        match self {
            Self::And => Op::And,
            Self::Or => Op::Or,
            Self::Binary(op) => Op::Binary(op),
        }
    }
}

impl Expr {
    pub fn of(kind: TermKind, span: Span) -> Self {
        Self(vec![Term { kind, span }])
    }

    /// Stands for an expression with an error that has been reported.
    pub fn broken(span: Span) -> Self {
        Self::of(TermKind::Broken, span)
    }

    #[cfg(feature = "editor")]
    pub fn is_broken(&self) -> bool {
        self.0.iter().any(|term| matches!(term.kind, TermKind::Broken | TermKind::Unfinished(_)))
    }

    pub fn name(name: &Name) -> Self {
        Self::of(TermKind::Name(name.text.as_str().into()), name.span)
    }

    pub fn whole(value: i64, span: Span) -> Self {
        Self::of(TermKind::Literal(Literal::Whole(value)), span)
    }

    pub fn span(&self) -> Span {
        self.0[self.0.len() - 1].span
    }

    /// The bytes of its names and strings.
    pub fn text_bytes(&self) -> usize {
        let bytes = |term: &Term| match &term.kind {
            TermKind::Name(text) | TermKind::Literal(Literal::Text(text)) => text.len(),
            _ => 0,
        };
        self.0.iter().map(bytes).sum()
    }

    pub fn join(mut self, operator: Operator, right: Self) -> Self {
        let span = self.span().to(right.span());
        self.0.extend(right.0);
        self.0.push(Term { kind: TermKind::Operator(operator), span });
        self
    }
}
