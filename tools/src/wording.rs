//! The pieces of sentences that the tools and the command share: safe text, numbers, lists of names
//! and results.

use std::borrow::Cow;

use treeherd_vm::Outcome;
use treeherd_vm::internals::recording::DroppedResult;

/// `text` with every character that could steer a terminal written as an escape.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(steers_terminal) {
        return text.into();
    }
    let mut shown = String::new();
    for c in text.chars() {
        if steers_terminal(c) { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown.into()
}

/// Control characters, line separators, the marks that reorder the text around them, and the two
/// further characters that XML forbids.
fn steers_terminal(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{fffe}' | '\u{ffff}')
}

/// `text`, with `…` in place of all but its first `most` characters.
pub fn abridged(text: &str, most: usize) -> Cow<'_, str> {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// `text` [`abridged`] and [`printable`].
pub fn one_line(text: &str, most: usize) -> String {
    printable(&abridged(text, most)).into_owned()
}

/// `1,234,567`.
pub fn grouped(number: u64) -> String {
    match number {
        ..1_000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1_000), number % 1_000),
    }
}

/// `number` to three significant digits, or as a whole number if it has more.
pub fn rounded(number: f64) -> String {
    match number {
        99.95.. => grouped(number.round() as u64),
        9.995.. => format!("{number:.1}"),
        _ => format!("{number:.2}"),
    }
}

/// A mean count: whole if it is, and else [`rounded`].
pub fn amount(mean: f64) -> String {
    if mean.fract() == 0.0 { grouped(mean as u64) } else { rounded(mean) }
}

/// `number` to four significant digits, with an exponent if it is huge or tiny.
pub fn four_digits(number: f64) -> String {
    let short: f64 = format!("{number:.3e}").parse().unwrap_or(number);
    if number == 0.0 || (1e-4..1e12).contains(&short.abs()) {
        short.to_string()
    } else {
        format!("{number:.3e}")
    }
}

/// `12.5 µs`, `1.20 ms`.
pub fn time(micros: f64) -> String {
    match micros {
        999_500.0.. => format!("{} s", rounded(micros / 1e6)),
        999.5.. => format!("{} ms", rounded(micros / 1e3)),
        0.9995.. => format!("{} µs", rounded(micros)),
        _ => format!("{:.0} ns", micros * 1e3),
    }
}

/// `12.5%`, or `<0.01%`.
pub fn percent(share: f64) -> String {
    if share > 0.0 && share < 0.0001 {
        "<0.01%".to_owned()
    } else {
        format!("{}%", amount(100.0 * share))
    }
}

/// `512 B`, `3.25 MiB`.
pub fn bytes(count: usize) -> String {
    const UNITS: [&str; 6] = ["KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
    match count.checked_ilog(1024).unwrap_or(0) {
        0 => format!("{count} B"),
        power => format!(
            "{:.2} {}",
            count as f64 / 1024_f64.powi(power as i32),
            UNITS[power as usize - 1]
        ),
    }
}

/// `1 node`, `1,200 nodes`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count as u64), if count == 1 { "" } else { "s" })
}

/// What to say of a `name` that is not among the `known`: the nearest, or else a few of them.
pub fn suggestion<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let known: Vec<&str> = known.into_iter().collect();
    if let Some(nearest) = treeherd_compiler::nearest(name, known.iter().copied()) {
        return Some(format!("did you mean `{nearest}`?"));
    }
    choices(known)
}

/// A few of the `known` names, to choose from.
pub(crate) fn choices<'a>(known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let known: Vec<&str> = known.into_iter().collect();
    let names = listed(known.iter().map(|name| format!("`{name}`")));
    match known.len() {
        0 => None,
        1 => Some(format!("the only one is {names}")),
        _ => Some(format!("choose from {names}")),
    }
}

/// `a, b, c`, or the first few of many `and 7 more`.
pub fn listed(mut items: impl ExactSizeIterator<Item = String>) -> String {
    const MOST_LISTED: usize = 16;
    let first = Vec::from_iter(items.by_ref().take(MOST_LISTED)).join(", ");
    match items.len() {
        0 => first,
        more => format!("{first} and {more} more"),
    }
}

/// `succeeded` or `failed`.
pub fn past_tense(outcome: Outcome) -> &'static str {
    if outcome == Outcome::Success { "succeeded" } else { "failed" }
}

/// `the host had finished it with success`.
pub fn finished_by_host(result: DroppedResult) -> &'static str {
    match result {
        DroppedResult::Known(Outcome::Success) => "the host had finished it with success",
        DroppedResult::Known(Outcome::Failure) => "the host had finished it with failure",
        DroppedResult::Unrecorded => "the host had finished it (the recording does not say how)",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_only_what_steers_a_terminal() {
        assert_eq!(printable("巡逻 \"é\" C:\\x"), "巡逻 \"é\" C:\\x");
        assert_eq!(printable("a\x1b[2J\n\u{202e}"), r"a\u{1b}[2J\n\u{202e}");
    }

    #[test]
    fn groups_digits_in_threes() {
        assert_eq!([0, 999, 1_000, 12_003_045].map(grouped), ["0", "999", "1,000", "12,003,045"]);
    }

    #[test]
    fn gives_sizes_in_binary_units() {
        assert_eq!([0, 1023, 1024, 13 << 18].map(bytes), ["0 B", "1023 B", "1.00 KiB", "3.25 MiB"]);
    }

    #[test]
    fn suggests_the_nearest_name_or_lists_them() {
        let known = ["Patrol", "Attack"];
        assert_eq!(suggestion("Patrl", known).unwrap(), "did you mean `Patrol`?");
        assert_eq!(suggestion("Zzz", known).unwrap(), "choose from `Patrol`, `Attack`");
        assert_eq!(suggestion("Zzz", []), None);
    }
}
