//! Edits that an input is likely to survive. Most of libFuzzer's own break a file's syntax or shift
//! its tables, so they get only a share of the turns.

use std::ops::Range;

use fastrand::Rng;
use treeherd_tests::hostile::embedded_file;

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

/// Copies, replaces or removes lines and blocks, or changes a word.
pub fn text(input: &mut Vec<u8>, rng: &mut Rng) {
    let [here, there] = [(); 2].map(|()| rng.usize(..input.len()));
    let (place, donor) = (block(input, here), input[block(input, there)].to_vec());
    let (place, new) = match rng.u8(..8) {
        0 | 1 => (place.start..place.start, donor),
        2 => (place, donor),
        3 => (place, Vec::new()),
        4 => (word(input, here), input[word(input, there)].to_vec()),
        5 => {
            let digit = input[here..].iter().position(u8::is_ascii_digit).unwrap_or(0);
            (
                word(input, here + digit),
                rng.choice(Vec::from_iter(NUMBERS.split(' '))).unwrap().into(),
            )
        }
        _ => {
            let place = word(input, here);
            let kept = if rng.bool() { &input[place.clone()] } else { &[][..] };
            (place, mutated(kept, kept.len() + 32))
        }
    };
    input.splice(place, new);
}

const NUMBERS: &str = "0 1 -1 2 64 255 256 65535 65536 2147483647 2147483648 4294967296 \
    9223372036854775807 18446744073709551616 0.5 1e38 1e309 1e-320 0ms 1ns 2562047h";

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

/// The name or number that is at `at`, or the next one.
fn word(text: &[u8], at: usize) -> Range<usize> {
    let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    run(text, at + text[at..].iter().position(is_part).unwrap_or(0), is_part)
}

/// The line that `at` is in, and as many more as close the brackets and elements that it opens.
fn block(text: &[u8], at: usize) -> Range<usize> {
    let start = run(text, at, |&byte| byte != b'\n').start;
    let mut depth = 0;
    for end in start..text.len() {
        match text[end..] {
            [b'<', b'/', ..] | [b'/' | b'?', b'>', ..] | [b'}' | b']', ..] => depth -= 1,
            [b'<', b'A'..=b'Z' | b'?', ..] | [b'{' | b'[', ..] => depth += 1,
            [b'\n', ..] if depth <= 0 => return start..end + 1,
            _ => {}
        }
    }
    start..text.len()
}

/// The stretch around `at` in which every byte `belongs`.
fn run(text: &[u8], at: usize, belongs: impl Fn(&u8) -> bool) -> Range<usize> {
    let before = text[..at].iter().rev().take_while(|byte| belongs(byte)).count();
    at - before..at + text[at..].iter().take_while(|byte| belongs(byte)).count()
}
