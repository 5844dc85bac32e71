//! What a small file can make the compiler take. `benches/cost.rs` measures large ones, and time.

use treeherd_compiler::compile_text;

use crate::shapes::{growing, oversized};

/// The most bytes that `work` has allocated at once.
fn peak(work: impl FnOnce()) -> u64 {
    allocation_counter::measure(work).bytes_max
}

#[test]
fn what_stands_for_far_more_is_refused_within_256_mib() {
    for (name, limit, text) in oversized::SMALL {
        let (text, wanted) = (text(), format!("the limit is {}\n", limit.unwrap()));
        let mut rendered = String::new();
        let bytes = peak(|| rendered = compile_text(name, &text).render(false));
        assert!(rendered.contains(&wanted), "{name}: {rendered}");
        assert!(bytes <= 256 << 20, "{name}: {} MiB", bytes >> 20);
    }
}

#[test]
fn memory_grows_in_proportion() {
    for (name, text) in growing::ALL {
        // Eight times the size leaves each buffer that doubles just as full.
        let [small, large] = [1_000, 8_000]
            .map(text)
            .map(|text| peak(|| assert!(compile_text(name, &text).bytes().is_some(), "{name}")));
        assert!(large <= 12 * small, "{name}: {small} bytes, then {large}");
    }
}
