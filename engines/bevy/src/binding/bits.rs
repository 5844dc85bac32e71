//! Masks, which stand in for branches that the processor could not predict.

/// A bit for each of up to 32 `items`, set where `holds`.
#[inline(always)]
pub fn mask<T>(items: &[T], holds: impl Fn(&T) -> bool) -> u32 {
    let mut mask = 0;
    for (bit, item) in items.iter().enumerate() {
        mask |= u32::from(holds(item)) << bit;
    }
    mask
}

/// The most items that a [`mask`] covers.
pub const WIDTH: usize = u32::BITS as usize;

/// The positions of the set bits, from the lowest.
#[inline(always)]
pub fn ones(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(bit)
    })
}
