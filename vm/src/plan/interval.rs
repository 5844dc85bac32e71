//! The commonest predicate: a comparison with a constant, as a range of bit patterns.

use super::{ColumnId, Instr};
use crate::format::Binary;
use crate::values::{Raw, Type};

/// A comparison of a one-word value with a constant, in a form that needs no branch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Interval {
    /// The bits to flip in a negative value, so that floats order as integers do.
    fold: u32,
    least: u32,
    /// How far above `least` it reaches.
    reach: u32,
}

impl Interval {
    const FLOAT_FOLD: u32 = u32::MAX >> 1;

    #[inline(always)]
    pub fn contains(self, word: u32) -> bool {
        Self::rank(self.fold, word).wrapping_sub(self.least) <= self.reach
    }

    #[inline(always)]
    pub fn is_of_floats(self) -> bool {
        self.fold != 0
    }

    /// [`contains`](Self::contains), where it is known whether it [`is_of_floats`](Self::is_of_floats).
    #[inline(always)]
    pub fn has<const FLOATS: bool>(self, word: u32) -> bool {
        Self { fold: if FLOATS { Self::FLOAT_FOLD } else { 0 }, ..self }.contains(word)
    }

    #[inline(always)]
    fn rank(fold: u32, word: u32) -> u32 {
        word ^ ((word as i32 >> 31) as u32 & fold)
    }

    /// Recognises `code` as a column and an interval, and says whether it is their opposite.
    /// Opposite tests of whole numbers give the same interval, so they share a bit.
    pub fn recognise(code: &[Instr]) -> Option<(ColumnId, Self, bool)> {
        let (column, op, ty, constant) = match *code {
            [Instr::Column(column)] => (column, Binary::Equal, Type::Bool, Raw::of(true)),
            [Instr::Column(column), Instr::Const(ty, c), last] => (column, last.binary()?, ty, c),
            [Instr::Const(ty, c), Instr::Column(column), last] => {
                (column, mirrored(last.binary()?), ty, c)
            }
            _ => return None,
        };
        let (interval, inverted) = match ty {
            Type::Float => Self::of_floats(op, constant.get())?,
            _ if ty.words() == 1 => Self::of_wholes(op, constant.get())?,
            _ => return None,
        };
        Some((column, interval, inverted))
    }

    fn of_wholes(op: Binary, c: i32) -> Option<(Self, bool)> {
        let (least, most) = match op {
            Binary::Equal | Binary::NotEqual => (c, c),
            Binary::Less | Binary::GreaterOrEqual => (i32::MIN, c.checked_sub(1)?),
            Binary::LessOrEqual | Binary::Greater => (i32::MIN, c),
            _ => return None,
        };
        let inverted = matches!(op, Binary::NotEqual | Binary::GreaterOrEqual | Binary::Greater);
        Some((Self::between(0, least, most)?, inverted))
    }

    /// NaNs rank outside the infinities, so only `!=` holds for them.
    fn of_floats(op: Binary, c: f32) -> Option<(Self, bool)> {
        let rank = |x: f32| Self::rank(Self::FLOAT_FOLD, x.to_bits()) as i32;
        let (bottom, top) = (rank(f32::NEG_INFINITY), rank(f32::INFINITY));
        let (low, high) = if c == 0.0 { (rank(-0.0), rank(0.0)) } else { (rank(c), rank(c)) };
        let (least, most) = match op {
            _ if c.is_nan() => return None,
            Binary::Equal | Binary::NotEqual => (low, high),
            Binary::Less => (bottom, low - 1),
            Binary::LessOrEqual => (bottom, high),
            Binary::Greater => (high + 1, top),
            Binary::GreaterOrEqual => (low, top),
            _ => return None,
        };
        Some((Self::between(Self::FLOAT_FOLD, least, most)?, op == Binary::NotEqual))
    }

    fn between(fold: u32, least: i32, most: i32) -> Option<Self> {
        (least <= most).then(|| Self { fold, least: least as u32, reach: most.abs_diff(least) })
    }
}

/// The comparison with its sides swapped.
fn mirrored(op: Binary) -> Binary {
    match op {
        Binary::Less => Binary::Greater,
        Binary::LessOrEqual => Binary::GreaterOrEqual,
        Binary::Greater => Binary::Less,
        Binary::GreaterOrEqual => Binary::LessOrEqual,
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::Op;
    use crate::plan::Operation;

    #[test]
    fn intervals_agree_with_comparisons_at_every_edge() {
        use Binary::*;
        let (inf, tiny) = (f32::INFINITY, f32::from_bits(1));
        let floats = [-f32::NAN, -inf, f32::MIN, -1.5, -tiny, -0.0, 0.0, tiny, 1.5, inf, f32::NAN];
        let ints = [i32::MIN, i32::MIN + 1, -1, 0, 1, 499, 500, 501, i32::MAX - 1, i32::MAX];
        let sets = [(Type::Float, &floats.map(Raw::of)[..]), (Type::Int, &ints.map(Raw::of)[..])];
        let mut recognised = 0;
        for (ty, values) in sets {
            for op in [Less, LessOrEqual, Greater, GreaterOrEqual, Equal, NotEqual] {
                for (&c, swapped) in values.iter().flat_map(|c| [(c, false), (c, true)]) {
                    let mut code = [
                        Instr::Column(ColumnId(0)),
                        Instr::Const(ty, c),
                        Instr::Apply(Operation::new(Op::Binary(op), &[ty, ty])),
                    ];
                    code[..2].rotate_left(swapped.into());
                    let Some((_, interval, inverted)) = Interval::recognise(&code) else {
                        continue;
                    };
                    recognised += 1;
                    for &x in values {
                        let (a, b) = if swapped { (c, x) } else { (x, c) };
                        let expected: bool = op.apply((ty, ty), a, b).get();
                        assert_eq!(
                            interval.contains(x.word()) != inverted,
                            expected,
                            "{a:?} {op:?} {b:?}"
                        );
                    }
                }
            }
        }
        assert!(recognised > 200);
    }
}
