//! Right-to-left text in left-to-right code. Left alone, it takes the punctuation and the numbers
//! after it along, so that `when עדר < 3` is drawn as `when 3 > עדר`.

const LEFT_TO_RIGHT_MARK: char = '\u{200e}';

/// `code` with an invisible mark after each right-to-left name or string, and at its start.
/// Marks come singly, unlike isolates, so a line may be broken anywhere.
pub fn in_order(code: &str) -> String {
    let mut marked =
        String::from_iter(code.contains(is_right_to_left).then_some(LEFT_TO_RIGHT_MARK));
    let (mut is_quoted, mut is_escaped, mut needs_mark) = (false, false, false);
    for (at, c) in code.char_indices() {
        let is_quote = c == '"' && !is_escaped;
        let ends_piece = match c {
            _ if is_quoted => is_quote,
            // A name from XML can be several words.
            ' ' => !code[at + 1..].starts_with(is_right_to_left),
            _ => c.is_ascii_punctuation() && c != '_',
        };
        if ends_piece && std::mem::take(&mut needs_mark) {
            marked.push(LEFT_TO_RIGHT_MARK);
        }
        marked.push(c);
        needs_mark |= is_right_to_left(c);
        is_quoted ^= is_quote;
        is_escaped = c == '\\' && !is_escaped;
    }
    marked
}

fn is_right_to_left(c: char) -> bool {
    matches!(c as u32, 0x590..=0x8ff | 0xfb1d..=0xfdff | 0xfe70..=0xfefc | 0x10800..=0x10fff | 0x1e800..=0x1efff)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mark_ends_each_name_and_string() {
        for marked in [
            r#"Say("привет", 3)"#,
            "|when עדר_2| < 3",
            "|لا تقف|(نص|: 1)",
            r#"|Say(a: "שלום, \"עולם\"\\|", b: 3)"#,
        ] {
            let shown = in_order(&marked.replace('|', "")).replace(LEFT_TO_RIGHT_MARK, "|");
            assert_eq!(shown, marked);
        }
    }
}
