//! "Did you mean".

/// Comparing two names takes the product of their lengths, and nobody types one this long.
const LONGEST: usize = 128;

/// The candidate that `name` is most likely a slip for: the same but for case and word breaks,
/// or else within one edit for every three characters.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let plain = |name: &str| -> Vec<char> {
        let letters = name.chars().filter(|c| !matches!(c, '_' | '-' | ' '));
        letters.take(LONGEST).flat_map(char::to_lowercase).collect()
    };
    let wanted = plain(name);
    // A name of one character is one edit from any other.
    let reach = (wanted.len() / 3).max(usize::from(wanted.len() > 1));
    let text = String::from_iter(&wanted);
    let scored = candidates.into_iter().filter_map(|candidate| {
        let other = plain(candidate);
        let is_close = other.len().abs_diff(wanted.len()) <= reach;
        let distance = is_close.then(|| strsim::osa_distance(&text, &String::from_iter(other)))?;
        // Ties go by name, so that the answer does not depend on the order of a hash table.
        (distance <= reach).then_some((distance, candidate))
    });
    scored.min().map(|(_, candidate)| candidate)
}
