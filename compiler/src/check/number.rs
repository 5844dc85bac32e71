//! Numbers that have no type yet: literals, and constants made of them.
//!
//! Such a number is worked out in each type that it may get, so that it ends up just as if it had
//! had that type all along: an `int` wraps, a `long` does not, and a `double` loses no digits.

use treeherd_vm::Type;
use treeherd_vm::format::{Binary, Raw, Unary};

use crate::marks::LetId;
use crate::source::Span;

#[derive(Clone, Copy)]
pub struct Number {
    lanes: Lanes,
    /// A division of whole numbers in it that dropped a remainder.
    pub rounded_at: Option<Span>,
    /// The `let` that it is the whole value of.
    pub named: Option<LetId>,
}

#[derive(Clone, Copy)]
enum Lanes {
    /// `int` is `None` if a literal is too large for one.
    Whole {
        int: Option<i32>,
        long: i64,
    },
    Real {
        float: f32,
        double: f64,
    },
}

impl Number {
    pub fn whole(long: i64) -> Self {
        Self {
            lanes: Lanes::Whole { int: long.try_into().ok(), long },
            rounded_at: None,
            named: None,
        }
    }

    pub fn real(float: f32, double: f64) -> Self {
        Self { lanes: Lanes::Real { float, double }, rounded_at: None, named: None }
    }

    pub fn is_whole(self) -> bool {
        matches!(self.lanes, Lanes::Whole { .. })
    }

    /// The type that it has where nothing asks for one.
    pub fn natural_type(self) -> Type {
        match self.lanes {
            Lanes::Whole { int: Some(_), .. } => Type::Int,
            Lanes::Whole { .. } => Type::Long,
            Lanes::Real { .. } if self.as_type(Type::Float).is_some() => Type::Float,
            Lanes::Real { .. } => Type::Double,
        }
    }

    /// The type that holds all of its digits.
    pub fn widest_type(self) -> Type {
        if self.is_whole() { Type::Long } else { Type::Double }
    }

    /// The type in which two numbers are compared or combined.
    pub fn common_type(self, other: Self) -> Type {
        match (self.natural_type(), other.natural_type()) {
            (Type::Double, _) | (_, Type::Double) => Type::Double,
            (Type::Float, _) | (_, Type::Float) => Type::Float,
            (Type::Long, _) | (_, Type::Long) => Type::Long,
            _ => Type::Int,
        }
    }

    /// Its value as a `ty`, if it fits one. Zero is the same in every unit, so it fits a duration.
    pub fn as_type(self, ty: Type) -> Option<Raw> {
        let (float, double) = self.reals();
        match (self.lanes, ty) {
            (Lanes::Whole { int, .. }, Type::Int) => int.map(Raw::of),
            (Lanes::Whole { long, .. }, Type::Long) => Some(Raw::of(long)),
            (Lanes::Whole { long: 0, .. }, Type::Duration) => Some(Raw::ZERO),
            (_, Type::Float) => (float.is_finite() || !double.is_finite()).then(|| Raw::of(float)),
            (_, Type::Double) => Some(Raw::of(double)),
            _ => None,
        }
    }

    fn reals(self) -> (f32, f64) {
        match self.lanes {
            Lanes::Whole { long, .. } => (long as f32, long as f64),
            Lanes::Real { float, double } => (float, double),
        }
    }

    /// Applies `-` or `abs`.
    pub fn unary(self, op: Unary) -> Self {
        let lanes = match self.lanes {
            Lanes::Whole { int, long } => Lanes::Whole {
                int: int.map(|int| op.apply(Type::Int, Raw::of(int)).get()),
                long: op.apply(Type::Long, Raw::of(long)).get(),
            },
            Lanes::Real { float, double } => Lanes::Real {
                float: op.apply(Type::Float, Raw::of(float)).get(),
                double: op.apply(Type::Double, Raw::of(double)).get(),
            },
        };
        Self { lanes, named: None, ..self }
    }

    /// Applies an operation, written at `span`, whose result is a number.
    pub fn binary(self, op: Binary, other: Self, span: Span) -> Self {
        let apply = |ty, a, b| op.apply((ty, ty), a, b);
        let mut rounded_at = self.rounded_at.or(other.rounded_at);
        let lanes = match (self.lanes, other.lanes) {
            (Lanes::Whole { int, long: a }, Lanes::Whole { int: other, long: b }) => {
                if op == Binary::Divide && a.checked_rem(b).is_some_and(|rest| rest != 0) {
                    rounded_at = Some(span);
                }
                Lanes::Whole {
                    int: int
                        .zip(other)
                        .map(|(a, b)| apply(Type::Int, Raw::of(a), Raw::of(b)).get()),
                    long: apply(Type::Long, Raw::of(a), Raw::of(b)).get(),
                }
            }
            _ => {
                let (a, b) = (self.reals(), other.reals());
                Lanes::Real {
                    float: apply(Type::Float, Raw::of(a.0), Raw::of(b.0)).get(),
                    double: apply(Type::Double, Raw::of(a.1), Raw::of(b.1)).get(),
                }
            }
        };
        Self { lanes, rounded_at, named: None }
    }
}
