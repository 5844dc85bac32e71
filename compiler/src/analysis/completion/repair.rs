//! Keeps what was left unfinished before the cursor from hiding what is being typed.

use std::ops::Range;

use crate::front::bt;
use crate::syntax::SyntaxKind;

/// `text` with a name in each gap such as that of `Move(, `, where the parser would give the call up,
/// and a `;` after a line such as `set hp =`, which would take the next line's keyword for a value.
pub fn repaired(text: &str) -> String {
    let tokens = Vec::from_iter(bt::tokens(text).filter(|(kind, _)| !kind.is_trivia()));
    let (mut repaired, mut copied) = (String::with_capacity(text.len()), 0);
    for (at, (kind, range)) in tokens.iter().enumerate() {
        let (token, later) = (&text[range.clone()], &tokens[at + 1..]);
        let is_open = !matches!(token, ")" | "]" | "{" | "}" | ";" | "else");
        let is_before_comma = later.first().is_some_and(|(_, next)| &text[next.clone()] == ",");
        let patch = match kind {
            SyntaxKind::Sign if is_open && token != ">" && is_before_comma => "_",
            _ if is_open && begins_item(text, range.end, later) => ";",
            _ => continue,
        };
        repaired.extend([&text[copied..range.end], patch]);
        copied = range.end;
    }
    repaired + &text[copied..]
}

/// Whether `tokens`, which come after `offset`, begin a line with a keyword that cannot be a key,
/// since what follows it could not follow a value.
fn begins_item(text: &str, offset: usize, tokens: &[(SyntaxKind, Range<usize>)]) -> bool {
    let [(_, first), (kind, second), ..] = tokens else { return false };
    let is_parted = |between: Range<usize>| text[between].contains(['\n', '\r']);
    let (word, next) = (&text[first.clone()], &text[second.clone()]);
    let is_operand = *kind != SyntaxKind::Sign || next == "!";
    is_parted(offset..first.start)
        && !is_parted(first.end..second.start)
        && match bt::DECLARATIONS.contains(&word) {
            true => is_operand || next == "{",
            false => is_operand && bt::first_words().any(|it| it == word),
        }
}

/// How many `{` are not closed.
pub fn open_blocks(text: &str) -> usize {
    bt::tokens(text).fold(0, |open, (_, range)| match &text[range] {
        "{" => open + 1,
        "}" => open.saturating_sub(1),
        _ => open,
    })
}
