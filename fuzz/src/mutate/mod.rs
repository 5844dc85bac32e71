//! Edits that an input is likely to survive. Most of libFuzzer's own break a file's syntax or shift
//! its tables, so they get only a share of the turns.

mod binary;
mod json;
mod text;

use fastrand::Rng;

pub use self::binary::binary;
pub use self::json::json;
pub use self::text::text;

/// An edit of an input that is not empty.
pub type Edit = fn(&mut Vec<u8>, &mut Rng);

/// Edits the first `size` bytes of `buffer`, and returns their new size, which is at most `most`.
pub fn apply(edit: Edit, buffer: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    let mut rng = Rng::with_seed(seed.into());
    if size == 0 || rng.u8(..5) == 0 {
        return libfuzzer_sys::fuzzer_mutate(buffer, size, most);
    }
    let mut input = buffer[..size].to_vec();
    edit(&mut input, &mut rng);
    input.truncate(most);
    buffer[..input.len()].copy_from_slice(&input);
    input.len()
}

/// Makes a few choices anew, or adds or removes some.
pub fn choices(input: &mut Vec<u8>, rng: &mut Rng) {
    let at = rng.usize(..input.len());
    let length = rng.choice([1, 1, 2, 4, 16]).unwrap();
    let old = if rng.u8(..4) == 0 { rng.usize(..16) } else { length };
    input.splice(at..input.len().min(at + old), (0..length).map(|_| rng.u8(..)));
}

/// What libFuzzer makes of `bytes`, with its dictionary and the comparisons that it has seen.
fn mutated(bytes: &[u8], most: usize) -> Vec<u8> {
    let mut buffer = bytes.to_vec();
    buffer.resize(most, 0);
    let size = libfuzzer_sys::fuzzer_mutate(&mut buffer, bytes.len(), most);
    buffer.truncate(size);
    buffer
}
