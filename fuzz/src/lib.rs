//! What the targets share. What each does with its input is in `treeherd_tests::hostile`.

pub mod mutate;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Defines a target from a function of `hostile` and one of [`mutate`].
#[macro_export]
macro_rules! target {
    ($feed:ident, $mutate:ident) => {
        libfuzzer_sys::fuzz_target!(|input: &[u8]| {
            $crate::tally(treeherd_tests::hostile::$feed(input));
        });
        libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], size: usize, most: usize, seed: u32| {
            $crate::mutate::apply($crate::mutate::$mutate, buffer, size, most, seed)
        });
    };
}

/// Now and then prints the share of inputs that were accepted. A run in which few are has tested
/// little more than the first refusal.
pub fn tally(accepted: bool) {
    static TRIED: AtomicU64 = AtomicU64::new(0);
    static ACCEPTED: AtomicU64 = AtomicU64::new(0);
    let tried = TRIED.fetch_add(1, Relaxed) + 1;
    ACCEPTED.fetch_add(accepted.into(), Relaxed);
    if tried.is_multiple_of(10_000) {
        eprintln!("accepted {}% of {tried}", 100 * ACCEPTED.load(Relaxed) / tried);
    }
}
