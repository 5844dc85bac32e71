//! What each operation computes. The VM and the compiler's constant folding share it.
//!
//! Nothing here can fail, and nothing depends on the platform's maths library.

use core::cmp::Ordering;
use core::ops::{Add, Div, Mul, Rem, Sub};

use super::{Binary, Unary};
use crate::values::{Plain, Raw, Type};

const NANOS_PER_SECOND: i64 = 1_000_000_000;

impl Unary {
    /// Applies the operation to a value of a type that [`result`](Self::result) accepts.
    #[inline]
    pub fn apply(self, ty: Type, x: Raw) -> Raw {
        match (self, ty) {
            (Self::Not, _) => Raw::of(!x.get::<bool>()),
            (Self::Negate, Type::Int) => Raw::of(x.get::<i32>().wrapping_neg()),
            (Self::Negate, Type::Long) => Raw::of(x.get::<i64>().wrapping_neg()),
            (Self::Negate, Type::Duration) => Raw::of(x.get::<i64>().saturating_neg()),
            (Self::Negate, Type::Double) => Raw::of(-x.get::<f64>()),
            (Self::Negate, _) => each_component(ty, x, x, |x, _| -x),
            (Self::Abs, Type::Int) => Raw::of(x.get::<i32>().wrapping_abs()),
            (Self::Abs, Type::Long) => Raw::of(x.get::<i64>().wrapping_abs()),
            (Self::Abs, Type::Duration) => Raw::of(x.get::<i64>().saturating_abs()),
            (Self::Abs, Type::Double) => Raw::of(x.get::<f64>().abs()),
            (Self::Abs, _) => Raw::of(x.get::<f32>().abs()),
            (Self::Length, _) => {
                let [x, y, z]: [f32; 3] = x.get();
                Raw::of(libm::sqrtf(x * x + y * y + z * z))
            }
            (Self::Component(axis), _) => Raw::from_word(x.words()[axis as usize]),
            (Self::Convert(to), _) => convert(ty, to, x),
        }
    }
}

impl Binary {
    /// Applies the operation to values of types that [`result`](Self::result) accepts.
    #[inline]
    pub fn apply(self, (left, right): (Type, Type), a: Raw, b: Raw) -> Raw {
        use Ordering::{Equal, Greater, Less};
        let order = || compare(left, a, b);
        let is_nan = || compare(left, a, a).is_none();
        match self {
            Self::Less => Raw::of(order() == Some(Less)),
            Self::LessOrEqual => Raw::of(matches!(order(), Some(Less | Equal))),
            Self::Greater => Raw::of(order() == Some(Greater)),
            Self::GreaterOrEqual => Raw::of(matches!(order(), Some(Greater | Equal))),
            Self::Equal => Raw::of(order() == Some(Equal)),
            Self::NotEqual => Raw::of(order() != Some(Equal)),
            Self::Min if order() == Some(Greater) || is_nan() => b,
            Self::Max if order() == Some(Less) || is_nan() => b,
            Self::Min | Self::Max => a,
            Self::Join if left == Type::Float => Raw::load(&[a.word(), b.word()]),
            Self::Join => Raw { high: b.word(), ..a },
            _ => self.calculate((left, right), a, b),
        }
    }

    /// `+ - * / %`, and the operations on bits.
    fn calculate(self, types: (Type, Type), a: Raw, b: Raw) -> Raw {
        let on_floats = |a, b| self.on_reals::<f32>(a, b);
        let spread = |x: Raw| Raw::load(&[x.word(); 3]);
        let nanos = |x: Raw| x.get::<i64>() as f64;
        match types {
            (Type::Int, _) => {
                Raw::of(self.on_wholes(a.get::<i32>().into(), b.get::<i32>().into()) as i32)
            }
            (Type::Duration, Type::Double) => round(self.on_reals(nanos(a), b.get())),
            (Type::Double, Type::Duration) => round(self.on_reals(a.get(), nanos(b))),
            (Type::Duration, _) if self == Self::Add => {
                Raw::of(a.get::<i64>().saturating_add(b.get()))
            }
            (Type::Duration, _) if self == Self::Subtract => {
                Raw::of(a.get::<i64>().saturating_sub(b.get()))
            }
            (Type::Duration, _) if self == Self::Divide => Raw::of(nanos(a) / nanos(b)),
            (Type::Long | Type::Duration, _) => Raw::of(self.on_wholes(a.get(), b.get())),
            (Type::Double, _) => Raw::of(self.on_reals::<f64>(a.get(), b.get())),
            (Type::Float, Type::Float) => Raw::of(on_floats(a.get(), b.get())),
            (Type::Float, vector) => each_component(vector, spread(a), b, on_floats),
            (vector, Type::Float) => each_component(vector, a, spread(b), on_floats),
            (vector, _) => each_component(vector, a, b, on_floats),
        }
    }

    fn on_wholes(self, a: i64, b: i64) -> i64 {
        match self {
            Self::Add => a.wrapping_add(b),
            Self::Subtract => a.wrapping_sub(b),
            Self::Multiply => a.wrapping_mul(b),
            Self::BitAnd => a & b,
            Self::BitOr => a | b,
            Self::BitXor => a ^ b,
            _ if b == 0 => 0,
            Self::Divide => a.wrapping_div(b),
            _ => a.wrapping_rem(b),
        }
    }

    fn on_reals<T: Real>(self, a: T, b: T) -> T {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            _ => a % b,
        }
    }
}

trait Real:
    Plain
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Rem<Output = Self>
{
}
impl Real for f32 {}
impl Real for f64 {}

/// Orders two values. Those without an order are equal or unordered.
#[inline]
fn compare(ty: Type, a: Raw, b: Raw) -> Option<Ordering> {
    match ty {
        Type::Int => a.get::<i32>().partial_cmp(&b.get()),
        Type::Long | Type::Duration => a.get::<i64>().partial_cmp(&b.get()),
        Type::Float => a.get::<f32>().partial_cmp(&b.get()),
        Type::Double => a.get::<f64>().partial_cmp(&b.get()),
        Type::Vec2 | Type::Vec3 => {
            (a.get::<[f32; 3]>() == b.get::<[f32; 3]>()).then_some(Ordering::Equal)
        }
        _ => (a == b).then_some(Ordering::Equal),
    }
}

impl Raw {
    /// Whether `changed` would tell the two apart: as `!=`, except that NaN equals NaN.
    pub(crate) fn differs(self, other: Self, ty: Type) -> bool {
        let apart = |a: f64, b: f64| a != b && !(a.is_nan() && b.is_nan());
        match ty {
            Type::Double => apart(self.get(), other.get()),
            Type::Float | Type::Vec2 | Type::Vec3 => {
                let (these, those): ([f32; 3], [f32; 3]) = (self.get(), other.get());
                these.into_iter().zip(those).any(|(a, b)| apart(a.into(), b.into()))
            }
            _ => self != other,
        }
    }
}

/// Combines the components of two floats or vectors, leaving the unused words zero.
fn each_component(ty: Type, a: Raw, b: Raw, combine: impl Fn(f32, f32) -> f32) -> Raw {
    let (a, b): ([f32; 3], [f32; 3]) = (a.get(), b.get());
    let words = [0, 1, 2].map(|axis| combine(a[axis], b[axis]).to_bits());
    Raw::load(&words[..ty.words() as usize])
}

/// The nearest duration to `nanos`.
fn round(nanos: f64) -> Raw {
    Raw::of(libm::round(nanos) as i64)
}

fn convert(from: Type, to: Type, x: Raw) -> Raw {
    match from {
        Type::Float => from_real(x.get::<f32>().into(), to),
        Type::Double => from_real(x.get(), to),
        Type::Duration => from_real(x.get::<i64>() as f64 / NANOS_PER_SECOND as f64, to),
        Type::Int => from_whole(x.get::<i32>().into(), to),
        _ => from_whole(x.get(), to),
    }
}

fn from_real(x: f64, to: Type) -> Raw {
    match to {
        Type::Bool => Raw::of(x != 0.0),
        Type::Int => Raw::of(x as i32),
        Type::Float => Raw::of(x as f32),
        Type::Double => Raw::of(x),
        Type::Duration => round(x * NANOS_PER_SECOND as f64),
        _ => Raw::of(x as i64),
    }
}

fn from_whole(x: i64, to: Type) -> Raw {
    match to {
        Type::Bool => Raw::of(x != 0),
        Type::Int => Raw::of(x as i32),
        Type::Float => Raw::of(x as f32),
        Type::Double => Raw::of(x as f64),
        Type::Duration => Raw::of(x.saturating_mul(NANOS_PER_SECOND)),
        _ => Raw::of(x),
    }
}
