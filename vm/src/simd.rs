//! What the VM asks of the processor beyond plain code. All of its `unsafe` is here.

#![allow(unsafe_code)]

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug)]
pub struct Vectors(pulp::Arch);

impl Vectors {
    /// The widest there is. Without `std` nothing can ask whether the operating system saves the
    /// wide registers, so that is whatever the build's target features allow, and no more.
    #[inline(always)]
    pub fn widest() -> Self {
        #[cfg(feature = "std")]
        return Self(pulp::Arch::new());
        #[cfg(not(feature = "std"))]
        return Self(pulp::Arch::Scalar);
    }

    /// Every one that this processor has.
    #[cfg(test)]
    pub fn all() -> alloc::vec::Vec<Self> {
        let mut all = alloc::vec![pulp::Arch::Scalar, pulp::Arch::new()];
        #[cfg(target_arch = "x86_64")]
        all.extend(pulp::x86::V3::try_new().map(pulp::Arch::V3));
        all.into_iter().map(Self).collect()
    }

    /// Runs `work` compiled for this instruction set. It, and what it calls, must be
    /// `#[inline(always)]` to be compiled that way.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        if cfg!(feature = "std") { self.0.dispatch(work) } else { work() }
    }
}

/// [`Vectors::run`], with the widest.
#[inline(always)]
pub fn widest<R>(work: impl FnOnce() -> R) -> R {
    Vectors::widest().run(work)
}

/// A bit for each of the first so many `lanes`, of at most 64, that `holds` for.
#[inline(always)]
pub fn mask(lanes: usize, holds: impl Fn(usize) -> bool) -> u64 {
    let mut flags = [0u8; 64];
    for (lane, flag) in flags[..lanes].iter_mut().enumerate() {
        *flag = u8::from(holds(lane)).wrapping_neg();
    }
    let mut bits = 0;
    for (index, &sixteen) in flags.as_chunks().0.iter().enumerate() {
        bits |= u64::from(top_bits(sixteen)) << (16 * index);
    }
    bits
}

/// The top bit of each byte, where every byte is all zeros or all ones.
#[inline(always)]
fn top_bits(bytes: [u8; 16]) -> u16 {
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    // SAFETY: the `cfg` ensures SSE2.
    return unsafe { core::arch::x86_64::_mm_movemask_epi8(bytemuck::cast(bytes)) as u16 };
    #[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
    {
        // Keeps a different bit of each of eight bytes, and a multiplication adds them all up.
        let gather = |eight: [u8; 8]| {
            let kept = u64::from_le_bytes(eight) & 0x8040_2010_0804_0201;
            (kept.wrapping_mul(0x0101_0101_0101_0101) >> 56) as u8
        };
        u16::from_le_bytes(bytemuck::cast::<_, [[u8; 8]; 2]>(bytes).map(gather))
    }
}

/// `as` from a decimal to a whole number, which the compiler does not vectorise by itself.
pub trait Truncate<Whole> {
    fn truncate(self) -> Whole;
}

macro_rules! truncations {
    ($($real:ty => $whole:ty),*) => {$(
        impl Truncate<$whole> for $real {
            #[inline(always)]
            fn truncate(self) -> $whole {
                const LIMIT: $real = -(<$whole>::MIN as $real);
                let inside = if self.abs() < LIMIT { self } else { 0.0 };
                // SAFETY: `inside` is a number, and nearer to zero than the whole type's least.
                let cut = unsafe { inside.to_int_unchecked() };
                let cut = if self >= LIMIT { <$whole>::MAX } else { cut };
                if self <= -LIMIT { <$whole>::MIN } else { cut }
            }
        }
    )*};
}
truncations!(f32 => i32, f32 => i64, f64 => i32, f64 => i64);

/// Starts loading `items[index]` into the cache. An index out of range does no harm.
#[inline(always)]
#[allow(unused_variables)]
pub fn prefetch<T>(items: &[T], index: usize) {
    #[cfg(all(target_arch = "x86_64", target_feature = "sse"))]
    {
        use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: a prefetch of any address neither faults nor changes memory, and the `cfg`
        // ensures SSE.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(items.as_ptr().wrapping_add(index).cast()) };
    }
}
