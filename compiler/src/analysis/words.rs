//! Finds a name in text.

use std::ops::Range;

use jsonc_parser::Scanner;
use jsonc_parser::tokens::Token;

use crate::front::Format;
use crate::model::Name;
use crate::source::{Sources, Span};

/// Each place in `text` that has `name` as a whole word.
pub fn find<'a>(name: &'a str, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    let ranges = text.match_indices(name).map(|(start, _)| start..start + name.len());
    ranges.filter(|range| {
        !text[..range.start].ends_with(Name::can_continue_with)
            && !text[range.end..].starts_with(Name::can_continue_with)
    })
}

/// The word that `offset` is in or touches. It may be empty.
pub fn at(text: &str, offset: usize) -> Range<usize> {
    run_at(text, offset, Name::can_continue_with)
}

/// The same with hyphens, as in the lint `keeps-awake`.
pub fn hyphenated_at(text: &str, offset: usize) -> Range<usize> {
    run_at(text, offset, |c| c == '-' || Name::can_continue_with(c))
}

fn run_at(text: &str, offset: usize, in_word: fn(char) -> bool) -> Range<usize> {
    let start = text[..offset].trim_end_matches(in_word).len();
    start..text.len() - text[offset..].trim_start_matches(in_word).len()
}

/// Just `name`, in the `span` that the stages have for it. That can take in quotes or brackets, or
/// all of a JSON type such as `"list<Mood, 4>"`.
pub fn locate(name: &str, span: Span, sources: &Sources) -> Option<Span> {
    let file = &sources[span.file];
    let text = file.text().get(span.range())?;
    if text == name {
        return Some(span);
    }
    let mut found = find(name, text);
    let range = match (found.next(), found.next()) {
        (Some(only), None) => only,
        (None, _) if Format::of_file(file) == Format::Json => {
            text.split(['"', '<', '>', ',', '(', ')', ' ']).find_map(|part| {
                let start = unescapes_to(part, name).then(|| text.find(part))??;
                Some(start..start + part.len())
            })?
        }
        _ => return None,
    };
    let start = span.start as usize;
    Some(Span::new(span.file, start + range.start..start + range.end))
}

/// Many programs write each letter outside ASCII as `\uXXXX`.
fn unescapes_to(text: &str, name: &str) -> bool {
    let string = format!("\"{text}\"");
    let token = Scanner::new(&string, &Default::default()).scan();
    matches!(token, Ok(Some(Token::String(unescaped))) if unescaped == name)
}
