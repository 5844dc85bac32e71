//! The arithmetic behind the table's rules.
//!
//! It gives the same bits on every processor: each step is one IEEE operation, in the order
//! written, or comes from the `libm` crate. Branches are only choices between values that are
//! already known, so that a loop over these compiles to vector code.

use crate::Nanos;
use crate::simd::Truncate;

const NANOS_PER_SECOND: i64 = 1_000_000_000;

/// What `float` and `double` share.
pub trait Real: Copy {
    fn root(self) -> Self;
    fn round_down(self) -> Self;
    fn round_up(self) -> Self;
    /// Halves go away from zero.
    fn round_near(self) -> Self;
    /// `min` that passes over a NaN, and keeps `self` of two zeros.
    fn lesser(self, other: Self) -> Self;
    /// `max`, likewise.
    fn greater(self, other: Self) -> Self;
}

macro_rules! reals {
    ($($real:ty)*) => {$(
        impl Real for $real {
            /// Both ways round correctly, but only the standard library's can be vectorised.
            #[inline(always)]
            fn root(self) -> Self {
                #[cfg(feature = "std")]
                return self.sqrt();
                #[cfg(not(feature = "std"))]
                return libm::Libm::<Self>::sqrt(self);
            }

            #[inline(always)]
            fn round_down(self) -> Self {
                // Adding and removing this rounds off the fraction. Larger numbers have none.
                const WHOLE: $real = 1.0 / <$real>::EPSILON;
                let nearest = ((self.abs() + WHOLE) - WHOLE).copysign(self);
                let below = if nearest > self { nearest - 1.0 } else { nearest };
                if self.abs() < WHOLE { below } else { self }
            }

            #[inline(always)]
            fn round_up(self) -> Self {
                -(-self).round_down()
            }

            #[inline(always)]
            fn round_near(self) -> Self {
                let below = self.abs().round_down();
                (if self.abs() - below >= 0.5 { below + 1.0 } else { below }).copysign(self)
            }

            #[inline(always)]
            fn lesser(self, other: Self) -> Self {
                if (self > other) | self.is_nan() { other } else { self }
            }

            #[inline(always)]
            fn greater(self, other: Self) -> Self {
                if (self < other) | self.is_nan() { other } else { self }
            }
        }
    )*};
}
reals!(f32 f64);

/// `int` division. No processor has it for vectors, but a `double`'s quotient is near enough.
#[inline(always)]
pub fn quotient(a: i32, b: i32) -> i32 {
    let cut: i32 = (f64::from(a) / f64::from(b)).truncate();
    let wrapped = if b == -1 { a.wrapping_neg() } else { cut };
    if b == 0 { 0 } else { wrapped }
}

#[inline(always)]
pub fn remainder(a: i32, b: i32) -> i32 {
    let left = a.wrapping_sub(quotient(a, b).wrapping_mul(b));
    if b == 0 { 0 } else { left }
}

/// `saturating_add`, which the compiler does not vectorise by itself.
#[inline(always)]
pub fn sum(Nanos(a): Nanos, Nanos(b): Nanos) -> Nanos {
    // The range that `b` may have. Neither bound can overflow.
    let (least, most) = (i64::MIN - a.min(0), i64::MAX - a.max(0));
    Nanos(a + b.max(least).min(most))
}

/// The nearest duration to `nanos`.
#[inline(always)]
pub fn duration(nanos: f64) -> Nanos {
    Nanos(nanos.round_near().truncate())
}

#[inline(always)]
pub fn from_seconds(seconds: f64) -> Nanos {
    duration(seconds * NANOS_PER_SECOND as f64)
}

#[inline(always)]
pub fn from_whole_seconds(seconds: i64) -> Nanos {
    Nanos(seconds.saturating_mul(NANOS_PER_SECOND))
}

#[inline(always)]
pub fn seconds(time: Nanos) -> f64 {
    time.0 as f64 / NANOS_PER_SECOND as f64
}

/// Combines two vectors component by component.
#[inline(always)]
pub fn zip<const N: usize>(
    mut a: [f32; N],
    b: [f32; N],
    combine: impl Fn(f32, f32) -> f32,
) -> [f32; N] {
    for axis in 0..N {
        a[axis] = combine(a[axis], b[axis]);
    }
    a
}

#[inline(always)]
pub fn each<const N: usize>(v: [f32; N], change: impl Fn(f32) -> f32) -> [f32; N] {
    zip(v, v, |x, _| change(x))
}

#[inline(always)]
pub fn dot<const N: usize>(a: [f32; N], b: [f32; N]) -> f32 {
    let mut sum = a[0] * b[0];
    for axis in 1..N {
        sum += a[axis] * b[axis];
    }
    sum
}

/// `==` on vectors, without stopping at the first difference.
#[inline(always)]
pub fn same<const N: usize>(a: [f32; N], b: [f32; N]) -> bool {
    (0..N).fold(true, |same, axis| same & (a[axis] == b[axis]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Stream;

    #[test]
    fn rounding_and_division_agree_with_the_library() {
        let mut stream = Stream(3);
        let edges =
            [0.0, 0.3, 0.49999997, 0.5, 1.5, 2.5, 8388607.5, 8388609.0, 4.5e15, f64::INFINITY];
        let drawn = (0..4000).map(|_| (stream.unit() * 16.0).powi(stream.below(16) as i32));
        for x in edges.into_iter().chain(drawn).flat_map(|x| [x, -x]) {
            let ours = [x.round_down(), x.round_up(), x.round_near()];
            assert_eq!(ours.map(f64::to_bits), [x.floor(), x.ceil(), x.round()].map(f64::to_bits));
            assert_eq!((x.truncate(), x.truncate()), (x as i32, x as i64));
            let x = x as f32;
            let ours = [x.round_down(), x.round_up(), x.round_near()];
            assert_eq!(ours.map(f32::to_bits), [x.floor(), x.ceil(), x.round()].map(f32::to_bits));
            assert_eq!((x.truncate(), x.truncate()), (x as i32, x as i64));
        }
        let wholes = [i32::MIN, i32::MIN + 1, -7, -2, -1, 1, 2, 3, 46341, i32::MAX - 1, i32::MAX];
        for (a, b) in wholes.into_iter().flat_map(|a| wholes.map(|b| (a, b))) {
            assert_eq!((quotient(a, b), remainder(a, b)), (a.wrapping_div(b), a.wrapping_rem(b)));
            assert_eq!((quotient(a, 0), remainder(a, 0)), (0, 0));
        }
    }
}
