//! Edits of compiled files, saves and recordings.

use fastrand::Rng;
use treeherd_tests::hostile::embedded_file;

use super::mutated;

/// Changes a few bytes where they stand, mostly outside a save's or a recording's copy of the tree.
pub fn binary(input: &mut Vec<u8>, rng: &mut Rng) {
    let tree = embedded_file(input).filter(|tree| tree.start > 0 && rng.u8(..8) > 0);
    let tree = tree.unwrap_or(0..0);
    let [at, from] = [(); 2].map(|()| match rng.usize(..input.len() - tree.len()) {
        at if at < tree.start => at,
        at => at + tree.len(),
    });
    let end = input.len().min(at + (1 << rng.u8(..4)));
    match rng.u8(..8) {
        0 => input[at] = rng.u8(..8),
        1 => input[at] = input[at].wrapping_add_signed(rng.i8(-2..=2)),
        2 => input[at & !3] = rng.u8(..48),
        3 => input[at..end].fill(rng.choice([0, 0x7F, 0xFF]).unwrap()),
        4 => {
            let (at, from) = (at & !3, from & !3);
            let length = (4 << rng.u8(..4)).min(input.len() - at.max(from));
            input.copy_within(from..from + length, at);
        }
        // The largest number that a variable-length integer can hold, in place of a short one.
        5 if !tree.is_empty() => {
            input.splice(at..=at, [0xFF; 9][..rng.usize(1..=9)].iter().copied().chain([1]));
        }
        _ => {
            let new = mutated(&input[at..end], end - at);
            input[at..at + new.len()].copy_from_slice(&new);
        }
    }
}
