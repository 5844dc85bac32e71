//! What each operator computes.

use std::cmp::Ordering;

use treeherd_vm::Type;
use treeherd_vm::format::{Binary, Ternary, Unary};

use crate::Val::{self, *};

const SECOND: i64 = 1_000_000_000;

pub fn unary(op: Unary, x: Val) -> Val {
    match (op, x) {
        (Unary::Not, Bool(x)) => Bool(!x),
        (Unary::Negate, Int(x)) => Int(x.wrapping_neg()),
        (Unary::Negate, Long(x)) => Long(x.wrapping_neg()),
        (Unary::Negate, Duration(x)) => Duration(x.saturating_neg()),
        (Unary::Negate, Float(x)) => Float(-x),
        (Unary::Negate, Double(x)) => Double(-x),
        (Unary::Negate, Vec2(v)) => Vec2(v.map(|x| -x)),
        (Unary::Negate, Vec3(v)) => Vec3(v.map(|x| -x)),
        (Unary::Abs, Int(x)) => Int(x.wrapping_abs()),
        (Unary::Abs, Long(x)) => Long(x.wrapping_abs()),
        (Unary::Abs, Duration(x)) => Duration(x.saturating_abs()),
        (Unary::Abs, Float(x)) => Float(x.abs()),
        (Unary::Abs, Double(x)) => Double(x.abs()),
        (Unary::Length, Vec2([x, y])) => Float((x * x + y * y).sqrt()),
        (Unary::Length, Vec3([x, y, z])) => Float((x * x + y * y + z * z).sqrt()),
        (Unary::Component(axis), Vec2(v)) => Float(v[axis as usize]),
        (Unary::Component(axis), Vec3(v)) => Float(v[axis as usize]),
        (Unary::Convert(to), _) => convert(x, to),
        _ => panic!("{op:?} does not apply to {x:?}"),
    }
}

fn convert(x: Val, to: Type) -> Val {
    macro_rules! number {
        ($x:expr, $as_duration:expr) => {
            match to {
                Type::Bool => Bool($x as f64 != 0.0),
                Type::Int => Int($x as i32),
                Type::Long => Long($x as i64),
                Type::Float => Float($x as f32),
                Type::Double => Double($x as f64),
                Type::Handle => Handle($x as u64),
                Type::Duration => Duration($as_duration),
                _ => panic!("nothing converts to {to}"),
            }
        };
    }
    let whole = |x: i64| number!(x, x.saturating_mul(SECOND));
    let real = |x: f64| number!(x, (x * SECOND as f64).round() as i64);
    match x {
        Bool(x) => whole(x.into()),
        Int(x) => whole(x.into()),
        Long(x) => whole(x),
        Enum(x) => whole(x.into()),
        Handle(x) => whole(x as i64),
        Float(x) => real(x.into()),
        Double(x) => real(x),
        Duration(x) => real(x as f64 / SECOND as f64),
        String(_) | Vec2(_) | Vec3(_) => panic!("{x:?} does not convert"),
    }
}

pub fn binary(op: Binary, a: Val, b: Val) -> Val {
    use Binary::*;
    macro_rules! whole {
        ($a:expr, $b:expr) => {
            match op {
                Add => $a.wrapping_add($b),
                Subtract => $a.wrapping_sub($b),
                Multiply => $a.wrapping_mul($b),
                BitAnd => $a & $b,
                BitOr => $a | $b,
                BitXor => $a ^ $b,
                Divide | Remainder if $b == 0 => 0,
                Divide => $a.wrapping_div($b),
                _ => $a.wrapping_rem($b),
            }
        };
    }
    macro_rules! real {
        ($a:expr, $b:expr) => {
            match op {
                Add => $a + $b,
                Subtract => $a - $b,
                Multiply => $a * $b,
                Divide => $a / $b,
                _ => $a % $b,
            }
        };
    }
    let is = |wanted| order(a, b) == Some(wanted);
    let a_is_nan = || order(a, a).is_none();
    match (op, a, b) {
        (Equal, ..) => Bool(is(Ordering::Equal)),
        (NotEqual, ..) => Bool(!is(Ordering::Equal)),
        (Less, ..) => Bool(is(Ordering::Less)),
        (Greater, ..) => Bool(is(Ordering::Greater)),
        (LessOrEqual, ..) => Bool(is(Ordering::Less) || is(Ordering::Equal)),
        (GreaterOrEqual, ..) => Bool(is(Ordering::Greater) || is(Ordering::Equal)),
        (Min, ..) if is(Ordering::Greater) || a_is_nan() => b,
        (Max, ..) if is(Ordering::Less) || a_is_nan() => b,
        (Min | Max, ..) => a,
        (Join, Float(x), Float(y)) => Vec2([x, y]),
        (Join, Vec2([x, y]), Float(z)) => Vec3([x, y, z]),
        (_, Int(a), Int(b)) => Int(whole!(a, b)),
        (_, Long(a), Long(b)) => Long(whole!(a, b)),
        (_, Float(a), Float(b)) => Float(real!(a, b)),
        (_, Double(a), Double(b)) => Double(real!(a, b)),
        (Add, Duration(a), Duration(b)) => Duration(a.saturating_add(b)),
        (Subtract, Duration(a), Duration(b)) => Duration(a.saturating_sub(b)),
        (Divide, Duration(a), Duration(b)) => Double(a as f64 / b as f64),
        (Remainder, Duration(a), Duration(b)) => Duration(whole!(a, b)),
        (_, Duration(a), Double(b)) => Duration(real!(a as f64, b).round() as i64),
        (_, Double(a), Duration(b)) => Duration(real!(a, b as f64).round() as i64),
        (_, Vec2(a), Vec2(b)) => Vec2([0, 1].map(|i| real!(a[i], b[i]))),
        (_, Vec3(a), Vec3(b)) => Vec3([0, 1, 2].map(|i| real!(a[i], b[i]))),
        (_, Vec2(v), Float(b)) => Vec2(v.map(|a| real!(a, b))),
        (_, Vec3(v), Float(b)) => Vec3(v.map(|a| real!(a, b))),
        (_, Float(a), Vec2(v)) => Vec2(v.map(|b| real!(a, b))),
        (_, Float(a), Vec3(v)) => Vec3(v.map(|b| real!(a, b))),
        _ => panic!("{op:?} does not apply to {a:?} and {b:?}"),
    }
}

pub fn ternary(op: Ternary, [a, b, c]: [Val; 3]) -> Val {
    use Binary::*;
    match op {
        Ternary::Lerp => binary(Add, a, binary(Multiply, binary(Subtract, b, a), c)),
        Ternary::Smoothstep => {
            let number = |x: u8| if let Float(_) = a { Float(x.into()) } else { Double(x.into()) };
            let share = binary(Divide, binary(Subtract, c, a), binary(Subtract, b, a));
            let t = binary(Min, binary(Max, share, number(0)), number(1));
            let ease = binary(Subtract, number(3), binary(Multiply, number(2), t));
            binary(Multiply, binary(Multiply, t, t), ease)
        }
        Ternary::Select if a == Bool(true) => b,
        Ternary::Select => c,
    }
}

/// Orders numbers. Any other two values are equal or unordered.
pub fn order(a: Val, b: Val) -> Option<Ordering> {
    match (a, b) {
        (Int(a), Int(b)) => a.partial_cmp(&b),
        (Long(a), Long(b)) | (Duration(a), Duration(b)) => a.partial_cmp(&b),
        (Float(a), Float(b)) => a.partial_cmp(&b),
        (Double(a), Double(b)) => a.partial_cmp(&b),
        (Vec2(_) | Vec3(_), _) => (a.reals() == b.reals()).then_some(Ordering::Equal),
        _ => (a == b).then_some(Ordering::Equal),
    }
}

/// What `changed` asks: as `!=`, but NaN equals NaN.
pub fn differ(a: Val, b: Val) -> bool {
    match (a.reals(), b.reals()) {
        (Some(a), Some(b)) => (0..3).any(|i| a[i] != b[i] && !(a[i].is_nan() && b[i].is_nan())),
        _ => a != b,
    }
}
