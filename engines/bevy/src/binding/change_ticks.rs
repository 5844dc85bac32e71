//! What a `Changed` filter does, but in vectors, and with no branch for an unchanged entity.

use bevy_ecs::change_detection::Tick;

use super::bits::{WIDTH, mask, ones};

/// Adds to `rows` the positions of the ticks that are newer than `last_run`.
pub fn list_newer(ticks: &[Tick], last_run: Tick, this_run: Tick, rows: &mut Vec<usize>) {
    let age = move |tick: &Tick| this_run.get().wrapping_sub(tick.get());
    let limit = age(&last_run).min(Tick::MAX.get());
    let is_newer = move |tick: &Tick| age(tick) < limit;

    let (chunks, rest) = ticks.as_chunks::<WIDTH>();
    for (block, first) in chunks.chunks(WIDTH).zip((0..).step_by(WIDTH)) {
        let mut masks = [0; WIDTH];
        let occupied = widest(
            #[inline(always)]
            || test_block(block, is_newer, &mut masks),
        );
        for chunk in ones(occupied) {
            ones(masks[chunk]).for_each(|bit| rows.push((first + chunk) * WIDTH + bit));
        }
    }
    rows.extend(ones(mask(rest, is_newer)).map(|bit| chunks.len() * WIDTH + bit));
}

/// Fills `masks`, and returns a mask of those that are not empty.
#[inline(always)]
fn test_block(
    block: &[[Tick; WIDTH]],
    is_newer: impl Fn(&Tick) -> bool + Copy,
    masks: &mut [u32; WIDTH],
) -> u32 {
    for (chunk, bits) in block.iter().zip(&mut *masks) {
        // Else the compiler puts a chunk in each lane, and spends its time transposing.
        *bits = mask(std::hint::black_box(chunk), is_newer);
    }
    mask(masks, |&bits| bits != 0)
}

/// Runs `work` compiled for the widest vectors that this processor has. Only an `FnOnce` is inlined
/// far enough for that.
#[inline(always)]
fn widest<R>(work: impl FnOnce() -> R) -> R {
    pulp::Arch::new().dispatch(work)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_bevy_where_ticks_wrap_and_age() {
        for now in [0, 40, u32::MAX - 5].map(Tick::new) {
            let ages = (0..75).chain([Tick::MAX.get() - 1, Tick::MAX.get(), Tick::MAX.get() + 1]);
            let kinds: Vec<Tick> = ages.map(|age| Tick::new(now.get().wrapping_sub(age))).collect();
            let ticks: Vec<Tick> = kinds.iter().copied().cycle().take(WIDTH * WIDTH + 75).collect();
            for &last_run in &kinds {
                let mut rows = Vec::new();
                list_newer(&ticks, last_run, now, &mut rows);
                let is_newer = |&row: &usize| ticks[row].is_newer_than(last_run, now);
                assert_eq!(rows, (0..ticks.len()).filter(is_newer).collect::<Vec<_>>());
            }
        }
    }
}
