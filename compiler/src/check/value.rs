//! What the checker knows of an expression.

use std::rc::Rc;

use treeherd_vm::Type;
use treeherd_vm::format::{Expr, KeyId, Op, Raw};

use super::choice::Choice;
use super::division::Rounding;
use super::number::Number;
use crate::diagnostic::Advice;
use crate::source::Span;
use crate::template::key_of;

#[derive(Clone)]
pub enum Value {
    /// Code that gives a value of this type.
    Typed(Type, Expr),
    /// Code that gives a list with items of this type.
    TypedList(Type, Expr),
    /// A `timer` key, or a local that stands for one.
    Timer(KeyId),
    // These five take their type from where they are used.
    /// `none`: a `handle`, unless an `agent` or a `tree` is wanted.
    None,
    Number(Number),
    Choice(Choice),
    Word(Rc<str>),
    /// A position in the checker's written lists.
    List(usize),
    /// Anything: an error has been reported.
    Unknown,
}

impl Value {
    pub fn constant(ty: Type, value: Raw) -> Self {
        Self::of(ty, Op::Const(ty, value))
    }

    pub fn of(ty: Type, op: Op) -> Self {
        Self::Typed(ty, vec![op])
    }

    /// Its type, if it has one yet.
    pub fn ty(&self) -> Option<Type> {
        if let Self::Typed(ty, _) = self { Some(*ty) } else { None }
    }

    /// The number without a type that it is, or the widest of those that it chooses from.
    pub fn number(&self) -> Option<Number> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Choice(choice) => Some(choice.widest),
            _ => None,
        }
    }

    /// How to get a plain value from it, if it is a list or a timer.
    pub fn usage(&self) -> Option<String> {
        let usage = match self {
            Self::TypedList(..) => "a list is read with `len(list)`, `list[index]` or `for`",
            Self::Timer(_) => {
                "a timer is true until it runs out, and `duration(timer)` is the time that is left"
            }
            _ => return None,
        };
        Some(usage.to_owned())
    }

    /// The key that this value is no more than a reading of.
    pub fn key(&self) -> Option<KeyId> {
        match self {
            Self::Typed(_, code) | Self::TypedList(_, code) => key_of(code),
            Self::Timer(key) => Some(*key),
            _ => None,
        }
    }
}

/// A value, and where it was written.
#[derive(Clone)]
pub struct Operand {
    pub value: Value,
    pub span: Span,
    pub rounding: Rounding,
}

impl Operand {
    /// One that is made from no division.
    pub fn new(value: Value, span: Span) -> Self {
        Self { value, span, rounding: Rounding::default() }
    }

    /// The [`Value::usage`], where a number or a time is wanted.
    pub fn usage(&self) -> Option<Advice> {
        let function = if let Value::Timer(_) = self.value { "duration" } else { "len" };
        Some(Advice::new(self.value.usage()?).by_calling(function, self.span))
    }
}

pub fn is_number(ty: Type) -> bool {
    matches!(ty, Type::Int | Type::Long | Type::Float | Type::Double)
}
