//! Users' text in comments and in string literals, where it must stay text.

use crate::code::{Code, emit, turns_text};

/// A string literal of the name's UTF-8.
pub fn literal(name: &str) -> String {
    let spell = |byte: u8| match byte {
        // This is not UTF-8, so the look-up fails. A NUL would make it find a shorter name.
        0 => r"\300\200".to_owned(),
        b'_' | b'.' | b' ' | b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' => char::from(byte).into(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", name.bytes().map(spell).collect::<String>())
}

/// Writes one line of comment that cannot end early, swallow the next line or draw a warning.
fn comment(code: &mut Code, line: &str) {
    let mut safe = String::new();
    for c in line.trim_end().chars() {
        if c == '?' && safe.ends_with('?') {
            safe.push(' ');
        }
        let is_unseen = c.is_control() || c.is_whitespace() || turns_text(c);
        safe.push(if is_unseen { ' ' } else { c });
    }
    let safe = safe.trim_end();
    emit!(code, "// {safe}{}", if safe.ends_with('\\') { "." } else { "" });
}

/// Writes an author's documentation, if any.
pub fn quote(code: &mut Code, written: &str) {
    written.trim().lines().for_each(|line| comment(code, line));
}

/// Begins an item with what it is in the tree, and its author's documentation.
pub fn document(code: &mut Code, written: &str, what: &str, name: &str) {
    code.lines("\n");
    comment(code, &format!("{what} `{name}`."));
    quote(code, written);
}
