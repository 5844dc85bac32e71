//! Cuts one line into words, strings and punctuation.

use std::ops::Range;

use treeherd_compiler::unescape;
use treeherd_vm::format::limits::NESTING;

use super::lines::is_blank;
use super::mistake::{Checked, Mistake};

const PUNCTUATION: [char; 7] = ['(', ')', '[', ']', ',', ':', '='];
const CURLY_QUOTES: [char; 8] = ['“', '”', '„', '‘', '’', '‚', '«', '»'];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A name, a number or a duration.
    Word,
    /// A quoted string.
    Text,
    Punctuation,
}

#[derive(Clone)]
pub struct Token {
    pub kind: Kind,
    /// A string's is without its quotes and escapes.
    pub text: String,
    pub span: Range<usize>,
}

/// Gives a line's tokens, up to its comment or its first mistake. Trailing commas are left out.
pub struct Lexer<'a> {
    line: &'a str,
    /// It begins with no blank.
    rest: &'a str,
    open_brackets: usize,
    /// Whether the last token can end a value.
    is_after_value: bool,
}

impl<'a> Lexer<'a> {
    pub fn new(line: &'a str) -> Self {
        let rest = line.trim_start_matches(is_blank);
        Self { line, rest, open_brackets: 0, is_after_value: false }
    }

    /// From the `#` on; empty if there is none.
    pub fn comment(mut self) -> &'a str {
        self.by_ref().for_each(drop);
        self.rest
    }

    fn skip_trailing_comma(&mut self) {
        let Some(after) = self.rest.strip_prefix(',') else { return };
        let after = after.trim_start_matches(is_blank);
        if self.is_after_value && (after.is_empty() || after.starts_with([')', ']', '#'])) {
            self.rest = after;
        }
    }

    fn token(&mut self, first: char) -> Checked<Token> {
        let start = self.line.len() - self.rest.len();
        let (kind, text, end) = if first == '"' {
            let (text, end) = string(self.line, start)?;
            (Kind::Text, text, end)
        } else if CURLY_QUOTES.contains(&first) {
            return Err(curly_quote(self.line, start, first));
        } else if PUNCTUATION.contains(&first) {
            (Kind::Punctuation, first.to_string(), start + 1)
        } else {
            let word = &self.rest[..self.rest.find(ends_word).unwrap_or(self.rest.len())];
            if let Some((at, c)) = word.char_indices().find(|&(_, c)| is_invisible(c)) {
                return Err(invisible(start + at, c));
            }
            (Kind::Word, word.to_owned(), start + word.len())
        };
        let closes = matches!(first, ')' | ']');
        self.open_brackets += usize::from(matches!(first, '(' | '['));
        self.open_brackets = self.open_brackets.saturating_sub(closes.into());
        if self.open_brackets > NESTING {
            let message = format!("too many levels of nesting: the limit is {NESTING}");
            return Err(Mistake::new(start..end, message));
        }
        self.is_after_value = closes || kind != Kind::Punctuation;
        Ok(Token { kind, text, span: start..end })
    }
}

impl Iterator for Lexer<'_> {
    type Item = Checked<Token>;

    fn next(&mut self) -> Option<Self::Item> {
        self.skip_trailing_comma();
        let first = self.rest.chars().next().filter(|&first| first != '#')?;
        let token = self.token(first);
        let end = token.as_ref().map_or(self.line.len(), |token| token.span.end);
        self.rest = self.line[end..].trim_start_matches(is_blank);
        Some(token)
    }
}

pub fn ends_word(c: char) -> bool {
    is_blank(c) || c == '#' || c == '"' || PUNCTUATION.contains(&c)
}

/// `name` as one token: in quotes, if it needs them.
pub fn spelling(name: &str) -> String {
    if name.is_empty() || name.contains(ends_word) { format!("{name:?}") } else { name.to_owned() }
}

/// Control characters, and what a page or a word processor puts where a line may break or not.
fn is_invisible(c: char) -> bool {
    c.is_control() || matches!(c, '\u{ad}' | '\u{200b}' | '\u{2060}')
}

fn invisible(at: usize, c: char) -> Mistake {
    let message = format!("an invisible character, U+{:04X}", u32::from(c));
    let help = "delete it: text copied from a terminal or a page can bring these along".to_owned();
    let span = at..at + c.len_utf8();
    Mistake::new(span.clone(), message).help(help).fix(span, "")
}

fn curly_quote(line: &str, at: usize, quote: char) -> Mistake {
    let help = "strings take straight quotes: \"text\"".to_owned();
    // Its partner is put right with it.
    let start = at + quote.len_utf8();
    let end = line[start..].char_indices().find(|(_, c)| CURLY_QUOTES.contains(c));
    let end = end.map_or(start, |(partner, c)| start + partner + c.len_utf8());
    let straight = line[at..end].replace(CURLY_QUOTES, "\"");
    Mistake::new(at..start, "a curly quote").help(help).fix(at..end, straight)
}

/// The string whose opening quote is at `start`, and where it ends.
fn string(line: &str, start: usize) -> Checked<(String, usize)> {
    let mut text = String::new();
    let mut at = start + 1;
    while let Some(c) = line[at..].chars().next() {
        let (c, length) = match c {
            '"' => return Ok((text, at + 1)),
            '\\' => {
                unescape(&line[at + 1..]).map(|(c, length)| (c, 1 + length)).ok_or_else(|| {
                    let help =
                        r#"the escapes are \\, \", \n, \r, \t, \0 and \u{e9}; a path takes `/`"#;
                    Mistake::new(at..at + 1, "an unknown escape")
                        .help(help.to_owned())
                        .fix(at..at + 1, r"\\")
                })?
            }
            _ => (c, c.len_utf8()),
        };
        text.push(c);
        at += length;
    }
    Err(match line[start..].char_indices().rfind(|(_, c)| CURLY_QUOTES.contains(c)) {
        Some((at, quote)) => curly_quote(line, start + at, quote),
        None => Mistake::new(start..line.len(), "this string has no closing quote")
            .fix(line.len()..line.len(), "\""),
    })
}
