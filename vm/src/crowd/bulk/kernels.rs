//! Vector code that copies one page of a column, and finds whose readers have to be told.

use pulp::{Simd, WithSimd};

use super::compare::{AtMost, Compare, Differs, Real};
use crate::arena::PAGE;
use crate::plan::{Edge, Interval, Signal};

pub const BLOCK: usize = 64;

/// The vectors that are compared before one branch on them all.
const GROUP: usize = 4;

/// A bit for each agent of a page.
pub type Touched = [u64; PAGE / BLOCK];

/// Which changes of a value matter.
#[derive(Clone, Copy)]
pub enum Matters<'a> {
    Any,
    /// Those that take it into or out of one of these.
    Crossing(&'a [(Interval, Signal)]),
}

/// Copies one-word values. Gives whether any agent is `touched`, which must start out empty.
pub struct CopyWords<'a> {
    pub old: &'a mut [u32],
    pub new: &'a [u32],
    pub matters: Matters<'a>,
    pub touched: &'a mut Touched,
}

impl WithSimd for CopyWords<'_> {
    type Output = bool;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> bool {
        let Self { old, new, matters, touched } = self;
        match matters {
            Matters::Any => pass::<S, true>(simd, old, new, touched, Differs),
            Matters::Crossing([others @ .., (last, _)]) => {
                let mut any = false;
                for (interval, _) in others {
                    any |= pass::<S, false>(simd, old, new, touched, *interval);
                }
                any | match last.edge() {
                    Some(Edge::Whole(c)) => pass::<S, true>(simd, old, new, touched, AtMost(c)),
                    Some(Edge::AtMost(c)) => {
                        pass::<S, true>(simd, old, new, touched, Real::<true>(c))
                    }
                    Some(Edge::AtLeast(c)) => {
                        pass::<S, true>(simd, old, new, touched, Real::<false>(c))
                    }
                    None => pass::<S, true>(simd, old, new, touched, *last),
                }
            }
            Matters::Crossing([]) => {
                old.copy_from_slice(new);
                false
            }
        }
    }
}

/// Marks the agents that `compare` holds for and, if `COPY`, replaces the old values.
#[inline(always)]
fn pass<S: Simd, const COPY: bool>(
    simd: S,
    old: &mut [u32],
    new: &[u32],
    touched: &mut Touched,
    compare: impl Compare,
) -> bool {
    let values = GROUP * S::U32_LANES;
    let whole = new.len() - new.len() % values;
    let ((old, old_rest), (new, new_rest)) = (old.split_at_mut(whole), new.split_at(whole));
    let (old, new) =
        (S::as_mut_simd_u32s(old).0.as_chunks_mut().0, S::as_simd_u32s(new).0.as_chunks().0);
    let (zero, mut any) = (simd.splat_u32s(0), false);
    let mut mark = |first: usize, old: &[u32], new: &[u32]| {
        let mask = mask(old, new, compare);
        touched[first / BLOCK] |= mask << (first % BLOCK);
        any |= mask != 0;
    };
    for (index, (cells, &new)) in old.iter_mut().zip(new).enumerate() {
        let (old, new): ([_; GROUP], [_; GROUP]) = (*cells, new);
        let mut found = zero;
        for vector in 0..GROUP {
            found = simd.or_u32s(found, compare.vector(simd, old[vector], new[vector]));
            if COPY {
                cells[vector] = new[vector];
            }
        }
        // Most groups have nothing to tell, so which lanes do is only worked out on demand.
        if simd.first_true_m32s(simd.greater_than_u32s(found, zero)) < S::U32_LANES {
            mark(index * values, bytemuck::cast_slice(&old), bytemuck::cast_slice(&new));
        }
    }
    if !new_rest.is_empty() {
        mark(whole, old_rest, new_rest);
        if COPY {
            old_rest.copy_from_slice(new_rest);
        }
    }
    any
}

#[inline(always)]
fn mask(old: &[u32], new: &[u32], compare: impl Compare) -> u64 {
    let mut flags = [false; BLOCK];
    for (flag, (&old, &new)) in flags.iter_mut().zip(old.iter().zip(new)) {
        *flag = compare.scalar(old, new);
    }
    pack(&flags)
}

/// Packs flags into bits: a multiplication gathers each eight bytes' low bits in its top byte.
#[inline(always)]
fn pack(flags: &[bool; BLOCK]) -> u64 {
    let mut bytes = [0; 8];
    for (byte, eight) in bytes.iter_mut().zip(bytemuck::cast_slice::<bool, u8>(flags).as_chunks().0)
    {
        *byte = (u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
    }
    u64::from_le_bytes(bytes)
}

/// Copies `bool`s to a column of bits, and says whether any changed.
#[inline(always)]
pub fn copy_bools(cells: &mut [u32], new: &[bool], touched: &mut Touched) -> bool {
    let (blocks, rest) = new.as_chunks();
    let mut last = [false; BLOCK];
    last[..rest.len()].copy_from_slice(rest);
    for (bits, block) in touched.iter_mut().zip(blocks) {
        *bits = pack(block);
    }
    if let Some(bits) = touched.get_mut(blocks.len()) {
        *bits = pack(&last);
    }
    // Past the crowd's end, both the column and `touched` are zero.
    let mut any = 0;
    for (old, bits) in cells.as_chunks_mut().0.iter_mut().zip(touched) {
        let [low, high] = core::mem::replace(old, [*bits as u32, (*bits >> 32) as u32]);
        *bits ^= u64::from(low) | u64::from(high) << 32;
        any |= *bits;
    }
    any != 0
}

/// Copies values of several `words`, and says whether any changed.
pub fn copy_wide(old: &mut [u32], new: &[u32], words: usize, touched: &mut Touched) -> bool {
    for (place, (old, new)) in old.chunks_exact(words).zip(new.chunks_exact(words)).enumerate() {
        let differs = old.iter().zip(new).fold(0, |bits, (old, new)| bits | (old ^ new)) != 0;
        touched[place / BLOCK] |= u64::from(differs) << (place % BLOCK);
    }
    old.copy_from_slice(new);
    touched.iter().any(|&bits| bits != 0)
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    use super::*;
    use crate::random::Stream;

    /// Every instruction set that this processor has.
    fn instruction_sets() -> Vec<pulp::Arch> {
        let mut sets = alloc::vec![pulp::Arch::Scalar, pulp::Arch::new()];
        #[cfg(target_arch = "x86_64")]
        sets.extend(pulp::x86::V3::try_new().map(pulp::Arch::V3));
        sets
    }

    #[test]
    fn every_instruction_set_marks_what_a_plain_loop_does() {
        let edges = [0.0, -0.0, 1.5, -1.5, f32::NAN, -f32::NAN, f32::INFINITY].map(f32::to_bits);
        let intervals = [
            (Interval { fold: u32::MAX >> 1, least: u32::MAX, reach: 0x3FC0_0001 }, Signal(0)),
            (Interval { fold: 0, least: 1 << 31, reach: u32::MAX >> 1 }, Signal(1)),
            (Interval { fold: u32::MAX >> 1, least: 1, reach: 0x7F7F_FFFF }, Signal(2)),
            (Interval { fold: u32::MAX >> 1, least: 0x807F_FFFF, reach: 0xBF00_0001 }, Signal(3)),
            (Interval { fold: u32::MAX >> 1, least: 0x3FC0_0000, reach: 0x3FC0_0000 }, Signal(4)),
        ];
        assert!(matches!(intervals[3].0.edge(), Some(Edge::AtMost(1.0))));
        assert!(matches!(intervals[4].0.edge(), Some(Edge::AtLeast(1.5))));
        let crossings = [0..0, 0..1, 1..2, 0..2, 0..3, 3..4, 4..5]
            .map(|some| Matters::Crossing(&intervals[some]));
        let mut stream = Stream(1);
        for length in [1, 63, 64, 65, 1000, PAGE] {
            for (matters, odds) in
                crossings.into_iter().chain([Matters::Any]).zip([2, 90].repeat(4))
            {
                let mut edge =
                    |odds| edges[stream.below(7) as usize * usize::from(stream.below(odds) == 0)];
                let (old, new): (Vec<u32>, Vec<u32>) =
                    (0..length).map(|_| (edge(odds), edge(odds))).unzip();
                let mut expected = [0; PAGE / BLOCK];
                for (place, (&old, &new)) in old.iter().zip(&new).enumerate() {
                    let marked = match matters {
                        Matters::Any => old != new,
                        Matters::Crossing(all) => {
                            all.iter().any(|(i, _)| i.contains(old) != i.contains(new))
                        }
                    };
                    expected[place / BLOCK] |= u64::from(marked) << (place % BLOCK);
                }
                for set in instruction_sets() {
                    let (mut old, mut touched) = (old.clone(), [0; PAGE / BLOCK]);
                    let any = set.dispatch(CopyWords {
                        old: &mut old,
                        new: &new,
                        matters,
                        touched: &mut touched,
                    });
                    assert_eq!(
                        (touched, any),
                        (expected, expected != [0; PAGE / BLOCK]),
                        "{set:?}"
                    );
                    assert_eq!(old, new);
                }
            }
        }
    }
}
