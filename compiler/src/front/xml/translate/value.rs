//! Expressions of the model that know their types.

use treeherd_vm::Type;
use treeherd_vm::format::{Binary, Unary};

use crate::front::xml::infer::{is_number, is_whole, type_of};
use crate::model::{Expr, Literal, Operator, Term, TermKind};
use crate::source::Span;

const NANOS_PER_MILLI: i64 = 1_000_000;

/// How far apart two reals may be and still be equal: 2^-23.
const TOLERANCE: f64 = f32::EPSILON as f64;

#[derive(Clone)]
pub struct Value {
    pub expr: Expr,
    pub ty: Type,
    /// What it is, if it is just a literal.
    pub literal: Option<Literal>,
}

impl Value {
    pub fn new(expr: Expr, ty: Type) -> Self {
        Self { expr, ty, literal: None }
    }

    pub fn literal(literal: Literal, span: Span) -> Self {
        let ty = type_of(&literal);
        let value = Self::new(Expr::of(TermKind::Literal(literal.clone()), span), ty);
        // Left bare, a number would take the narrowest type that its neighbours allow.
        let is_bare = matches!(ty, Type::Long | Type::Double);
        Self { literal: Some(literal), ..if is_bare { value.cast(ty) } else { value } }
    }

    pub fn truth(truth: bool, span: Span) -> Self {
        Self::literal(Literal::Bool(truth), span)
    }

    pub fn real(number: f64, span: Span) -> Self {
        Self::literal(Literal::Real(number as f32, number), span)
    }

    pub fn text(text: &str, span: Span) -> Self {
        Self::literal(Literal::Text(text.into()), span)
    }

    /// A list of values of type `ty`, which is also the way to write a vector.
    pub fn list(items: Vec<Self>, ty: Type, span: Span) -> Self {
        let list = Term { kind: TermKind::List(items.len()), span };
        Self::new(Expr(items.into_iter().flat_map(|item| item.expr.0).chain([list]).collect()), ty)
    }

    pub fn span(&self) -> Span {
        self.expr.span()
    }

    pub fn at(mut self, span: Span) -> Self {
        self.expr.0.last_mut().into_iter().for_each(|last| last.span = span);
        self
    }

    pub fn apply(mut self, kind: TermKind, ty: Type) -> Self {
        self.expr.0.push(Term { kind, span: self.span() });
        Self::new(self.expr, ty)
    }

    pub fn not(self) -> Self {
        self.apply(TermKind::Unary(Unary::Not), Type::Bool)
    }

    pub fn cast(self, ty: Type) -> Self {
        self.apply(TermKind::Unary(Unary::Convert(ty)), ty)
    }

    pub fn join(self, op: Operator, right: Self, ty: Type) -> Self {
        Self::new(self.expr.join(op, right.expr), ty)
    }

    pub fn and(self, right: Self) -> Self {
        self.join(Operator::And, right, Type::Bool)
    }

    pub fn binary(self, op: Binary, right: Self, ty: Type) -> Self {
        self.join(Operator::Binary(op), right, ty)
    }

    /// This number as another type of number.
    pub fn into_number(self, ty: Type) -> Self {
        debug_assert!(is_number(self.ty) && is_number(ty));
        let milli = Self::literal(Literal::Duration(NANOS_PER_MILLI), self.span());
        match (self.ty, ty) {
            (from, to) if from == to => self,
            (Type::Duration, _) => self.binary(Binary::Divide, milli, Type::Double).into_number(ty),
            (_, Type::Duration) => {
                self.into_number(Type::Double).binary(Binary::Multiply, milli, ty)
            }
            _ => self.cast(ty),
        }
    }

    /// `op` on two numbers. Only sums and differences of whole numbers are not worked out in reals.
    pub fn arithmetic(self, op: Binary, right: Self) -> Self {
        let stays_whole =
            matches!(op, Binary::Add | Binary::Subtract) && is_whole(self.ty) && is_whole(right.ty);
        let ty = if stays_whole { Type::Long } else { Type::Double };
        self.into_number(ty).binary(op, right.into_number(ty), ty)
    }

    /// Compares two numbers.
    pub fn compare(self, op: Binary, right: Self) -> Self {
        let ty = if is_whole(self.ty) && is_whole(right.ty) { Type::Long } else { Type::Double };
        let (span, left, right) = (self.span(), self.into_number(ty), right.into_number(ty));
        if ty == Type::Long || !matches!(op, Binary::Equal | Binary::NotEqual) {
            return left.binary(op, right, Type::Bool);
        }
        let distance =
            left.binary(Binary::Subtract, right, ty).apply(TermKind::Unary(Unary::Abs), ty);
        let is_equal =
            distance.binary(Binary::LessOrEqual, Self::real(TOLERANCE, span), Type::Bool);
        if op == Binary::Equal { is_equal } else { is_equal.not() }
    }

    pub fn reads(&self, key: &str) -> bool {
        self.expr.0.iter().any(|term| matches!(&term.kind, TermKind::Name(name) if **name == *key))
    }
}
