//! Edits of source files and scenarios.

use std::ops::Range;

use fastrand::Rng;

use super::mutated;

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
