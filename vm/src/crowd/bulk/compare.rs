//! Which changes of a value matter, as vector code and as plain code.

use pulp::Simd;

use crate::plan::Interval;

/// A comparison of old and new values, written twice: for vectors and for one value.
pub trait Compare: Copy {
    /// Not zero in the lanes that `scalar` holds for.
    fn vector<S: Simd>(self, simd: S, old: S::u32s, new: S::u32s) -> S::u32s;
    fn scalar(self, old: u32, new: u32) -> bool;
}

#[derive(Clone, Copy)]
pub struct Differs;

impl Compare for Differs {
    #[inline(always)]
    fn vector<S: Simd>(self, simd: S, old: S::u32s, new: S::u32s) -> S::u32s {
        simd.xor_u32s(old, new)
    }

    #[inline(always)]
    fn scalar(self, old: u32, new: u32) -> bool {
        old != new
    }
}

/// A test of one value. As a comparison, it holds where the old and the new answers differ.
pub trait Test: Copy {
    /// One number in the lanes that it holds for, and another in the rest.
    fn lanes<S: Simd>(self, simd: S, words: S::u32s) -> S::u32s;
    fn holds(self, word: u32) -> bool;
}

impl<T: Test> Compare for T {
    #[inline(always)]
    fn vector<S: Simd>(self, simd: S, old: S::u32s, new: S::u32s) -> S::u32s {
        simd.xor_u32s(self.lanes(simd, old), self.lanes(simd, new))
    }

    #[inline(always)]
    fn scalar(self, old: u32, new: u32) -> bool {
        self.holds(old) != self.holds(new)
    }
}

impl Test for Interval {
    #[inline(always)]
    fn lanes<S: Simd>(self, simd: S, words: S::u32s) -> S::u32s {
        let negative = simd.greater_than_u32s(words, simd.splat_u32s(u32::MAX >> 1));
        let ranks =
            simd.select_u32s(negative, simd.xor_u32s(words, simd.splat_u32s(self.fold)), words);
        let above = simd.sub_u32s(ranks, simd.splat_u32s(self.least));
        ones_in(simd, simd.less_than_or_equal_u32s(above, simd.splat_u32s(self.reach)))
    }

    #[inline(always)]
    fn holds(self, word: u32) -> bool {
        self.contains(word)
    }
}

#[derive(Clone, Copy)]
pub struct AtMost(pub i32);

impl Test for AtMost {
    #[inline(always)]
    fn lanes<S: Simd>(self, simd: S, words: S::u32s) -> S::u32s {
        // Clamping is cheaper than a comparison, whose masks have few units to run on.
        let low = simd.max_i32s(bytemuck::cast(words), simd.splat_i32s(self.0));
        bytemuck::cast(simd.min_i32s(low, simd.splat_i32s(self.0.saturating_add(1))))
    }

    #[inline(always)]
    fn holds(self, word: u32) -> bool {
        word as i32 <= self.0
    }
}

/// A float is at most this one, or else at least.
#[derive(Clone, Copy)]
pub struct Real<const AT_MOST: bool>(pub f32);

impl<const AT_MOST: bool> Test for Real<AT_MOST> {
    #[inline(always)]
    fn lanes<S: Simd>(self, simd: S, words: S::u32s) -> S::u32s {
        let (values, edge) = (bytemuck::cast(words), simd.splat_f32s(self.0));
        let (low, high) = if AT_MOST { (values, edge) } else { (edge, values) };
        ones_in(simd, simd.less_than_or_equal_f32s(low, high))
    }

    #[inline(always)]
    fn holds(self, word: u32) -> bool {
        if AT_MOST { f32::from_bits(word) <= self.0 } else { f32::from_bits(word) >= self.0 }
    }
}

#[inline(always)]
fn ones_in<S: Simd>(simd: S, mask: S::m32s) -> S::u32s {
    simd.select_u32s(mask, simd.splat_u32s(u32::MAX), simd.splat_u32s(0))
}
