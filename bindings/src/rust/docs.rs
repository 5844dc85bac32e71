//! A tree's text inside a doc comment, where it must be neither markup nor a doctest.

use crate::code::{Code, turns_text};

/// Begins an item with its author's documentation, then says what it is in the tree.
pub fn document(code: &mut Code, written: &str, what: &str, declared: &str) {
    code.lines("\n");
    if !written.trim().is_empty() {
        for line in written.trim().lines().chain([""]) {
            code.push(format!("/// {}", prose(line)).trim_end());
        }
    }
    code.push(&format!("/// {what} {}.", name(declared)));
}

/// One line of documentation as Markdown. Only `code spans` keep their meaning.
pub fn prose(line: &str) -> String {
    // An indent, also after a list's bullet, would begin a block of code.
    let line = line.split_whitespace().map(visible).collect::<Vec<_>>().join(" ");
    let parts: Vec<_> = line.split('`').collect();
    let has_only_spans = parts.len() % 2 == 1 && !line.contains("``");
    let part = |(index, part): (usize, &str)| match index % 2 {
        1 => format!("`{part}`"),
        _ => escaped(part),
    };
    if has_only_spans { parts.into_iter().enumerate().map(part).collect() } else { escaped(&line) }
}

/// A declaration's name, to stand in a sentence.
pub fn name(name: &str) -> String {
    match visible(name) {
        name if name.is_empty() || name.contains('`') => format!("\"{}\"", escaped(&name)),
        name => format!("`{name}`"),
    }
}

/// Spells out the characters that end a line or turn its direction, which rustc refuses.
fn visible(text: &str) -> String {
    let spell = |c: char| match c {
        _ if turns_text(c) => c.escape_unicode().to_string(),
        _ if c.is_control() => c.escape_debug().to_string(),
        _ => c.to_string(),
    };
    text.chars().map(spell).collect()
}

fn escaped(text: &str) -> String {
    let escape = |c: char| "\\`*_[]<>&#~|=".contains(c).then_some('\\').into_iter().chain([c]);
    text.chars().flat_map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_code_spans_stay_markup() {
        assert_eq!(prose("Up to `max_hp`, <b>[so]</b>."), r"Up to `max_hp`, \<b\>\[so\]\</b\>.");
        assert_eq!(prose("```rust"), r"\`\`\`rust");
        assert_eq!(prose("~~~"), r"\~\~\~");
        assert_eq!(prose("-      panic!()"), "- panic!()");
        assert_eq!(prose("a\rb\u{202e}"), r"a b\\u{202e}");
    }

    #[test]
    fn a_name_stays_on_its_line() {
        assert_eq!(name("Go to\nbed"), r"`Go to\nbed`");
        assert_eq!(name("`"), r#""\`""#);
    }
}
