//! What the VM asks of the processor beyond plain code.

/// Runs `work` compiled for the widest vectors that this processor has. It, and what it calls,
/// must be `#[inline(always)]` to be compiled that way.
#[inline(always)]
pub fn widest<R>(work: impl FnOnce() -> R) -> R {
    pulp::Arch::new().dispatch(work)
}

/// Starts loading the beginning of `words` into the cache.
#[inline(always)]
#[allow(unsafe_code, unused_variables)]
pub fn prefetch(words: &[u32]) {
    #[cfg(all(target_arch = "x86_64", target_feature = "sse"))]
    for offset in [0, 16, 31].map(|offset: usize| offset.min(words.len().saturating_sub(1))) {
        use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: a prefetch cannot fault or change memory, and the `cfg` ensures SSE.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(words.as_ptr().wrapping_add(offset).cast()) };
    }
}
