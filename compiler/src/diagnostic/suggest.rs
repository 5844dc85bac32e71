//! "Did you mean".

/// Comparing two names takes the product of their lengths, and nobody types one this long.
const LONGEST: usize = 128;

/// The candidate that `name` is most likely a slip for: the same but for case and word breaks,
/// or else within one edit for every three characters.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let wanted: String = letters(name).collect();
    let (length, tallied) = (wanted.chars().count(), tally(name));
    // A name of one character is one edit from any other.
    let mut reach = (length / 3).max(usize::from(length > 1));
    let scored = candidates.into_iter().filter_map(|candidate| {
        // An edit adds one letter and removes one at most, which rules out most names cheaply.
        let unlike: u16 =
            tallied.iter().zip(tally(candidate)).map(|(a, b)| u16::from(a.abs_diff(b))).sum();
        if usize::from(unlike) > 2 * reach {
            return None;
        }
        let distance = strsim::osa_distance(&wanted, &String::from_iter(letters(candidate)));
        reach = reach.min(distance);
        // Ties go by name, so that the answer does not depend on the order of a hash table.
        (distance == reach).then_some((distance, candidate))
    });
    scored.min().map(|(_, candidate)| candidate)
}

fn letters(name: &str) -> impl Iterator<Item = char> {
    let lower = |c: char| c.to_lowercase().next().unwrap_or(c);
    name.chars().filter(|c| !matches!(c, '_' | '-' | ' ')).take(LONGEST).map(lower)
}

/// How often each letter occurs, with letters far apart in Unicode counted together.
fn tally(name: &str) -> [u8; 64] {
    let mut counts = [0; 64];
    letters(name).for_each(|letter| counts[letter as usize % counts.len()] += 1);
    counts
}
