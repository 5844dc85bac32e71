//! What the VM asks of the processor beyond plain code.

/// Runs `work` compiled for the widest vectors that this processor has. It, and what it calls,
/// must be `#[inline(always)]` to be compiled that way.
#[inline(always)]
pub fn widest<R>(work: impl FnOnce() -> R) -> R {
    pulp::Arch::new().dispatch(work)
}

/// Starts loading `items[index]` into the cache. An index out of range does no harm.
#[inline(always)]
#[allow(unsafe_code, unused_variables)]
pub fn prefetch<T>(items: &[T], index: usize) {
    #[cfg(all(target_arch = "x86_64", target_feature = "sse"))]
    {
        use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: a prefetch of any address neither faults nor changes memory, and the `cfg`
        // ensures SSE.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(items.as_ptr().wrapping_add(index).cast()) };
    }
}
