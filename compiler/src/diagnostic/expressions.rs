//! Edits of expressions, which have to mind the brackets around them and in them.

use std::ops::Range;

use super::edits::{Edit, insert};
use crate::model::Name;

/// Passes the expression at `range` to `function`, and adds an `operation` such as `> 0`.
pub fn operate(text: &str, range: Range<usize>, function: Option<&str>, operation: &str) -> Edit {
    let written = &text[range.clone()];
    let mut new = match function {
        Some(function) => format!("{function}({written}) {operation}"),
        None if operation.starts_with('*') && !is_one_value(written) => {
            format!("({written}) {operation}")
        }
        None => format!("{written} {operation}"),
    };
    if text[..range.start].trim_end().ends_with(['!', '/', '%']) {
        new = format!("({new})");
    }
    (range, new)
}

/// Makes the number at `range` a duration. Only a literal can take the `unit` itself.
pub fn unit(text: &str, range: Range<usize>, unit: &str) -> Edit {
    if text[range.clone()].chars().all(|c| c.is_ascii_digit() || matches!(c, '.' | '_')) {
        insert(range.end, unit)
    } else {
        operate(text, range, None, &format!("* 1{unit}"))
    }
}

/// The argument at `range`, which is not a call's first, with the parentheses around it.
pub fn grouped(text: &str, mut range: Range<usize>) -> Range<usize> {
    while let Some(before) = text[..range.start].trim_end().strip_suffix('(') {
        range.start = before.len();
    }
    range
}

/// Adds arguments to the call whose name ends at `name_end`.
pub fn arguments(text: &str, name_end: usize, added: &str) -> Option<Edit> {
    let rest = text[name_end..].trim_start();
    if !rest.starts_with('(') {
        return Some(insert(name_end, format!("({added})")));
    }
    let (mut depth, mut is_quoted, mut chars) = (0, false, rest.char_indices());
    while let Some((at, c)) = chars.next() {
        match c {
            '\\' if is_quoted => _ = chars.next(),
            '"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            // A comment could hide a bracket, or swallow what is added.
            '/' if rest[at + 1..].starts_with(['/', '*']) => break,
            '(' => depth += 1,
            ')' if depth > 1 => depth -= 1,
            ')' => {
                let given = rest[..at].trim_end();
                let gap = if given == "(" {
                    ""
                } else if given.ends_with(',') {
                    " "
                } else {
                    ", "
                };
                return Some(insert(
                    text.len() - rest.len() + given.len(),
                    format!("{gap}{added}"),
                ));
            }
            _ => {}
        }
    }
    None
}

/// Whether `text` has no operator outside brackets.
fn is_one_value(text: &str) -> bool {
    let mut depth = 0;
    text.chars().all(|c| {
        depth += i32::from(matches!(c, '(' | '['));
        let is_inside = depth > 0;
        depth -= i32::from(matches!(c, ')' | ']'));
        is_inside || c == '.' || Name::can_continue_with(c)
    })
}
