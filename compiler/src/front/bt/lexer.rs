//! Splits text into tokens, on demand.

use std::ops::Range;

use crate::model::{Literal, Name};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Word,
    Number,
    Text,
    /// Punctuation or an operator, as it should be written.
    Sign(&'static str),
    /// Something that the parser never sees; its flaw says what.
    Stray,
    End,
}

/// What is wrong with a token, which is still read as what was meant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flaw {
    CurlyQuotes,
    SingleQuotes,
    OpenText,
    OpenComment,
    HashComment,
    /// Another spelling of the token's sign.
    Lookalike,
    UnknownCharacter,
}

#[derive(Clone)]
pub struct Token {
    pub kind: TokenKind,
    pub range: Range<usize>,
    pub flaw: Option<Flaw>,
    /// Where its line starts, if it is the first token there. Only recovery looks at lines.
    pub line_start: Option<usize>,
    /// From the first `///` comment before it to the end of the last.
    pub doc: Option<Range<usize>>,
}

const SINGLE_SIGNS: &str = "{}()[]:,;.=<>!+-*/%@";
const DOUBLE_SIGNS: [&str; 9] = ["==", "!=", "<=", ">=", "&&", "||", "+=", "-=", ".."];

/// What other languages, keyboards and word processors write for a sign.
#[rustfmt::skip]
const LOOKALIKES: &[(&str, &str)] = &[
    ("===", "=="), ("!==", "!="), ("<>", "!="), ("~=", "!="), ("=<", "<="), ("=>", ">="),
    ("&", "&&"), ("|", "||"), ("≠", "!="), ("≤", "<="), ("≥", ">="), ("…", ".."),
    ("−", "-"), ("–", "-"), ("—", "-"), ("×", "*"), ("÷", "/"),
    ("｛", "{"), ("｝", "}"), ("（", "("), ("）", ")"), ("【", "["), ("】", "]"),
    ("：", ":"), ("，", ","), ("、", ","), ("；", ";"),
    ("＝", "="), ("＜", "<"), ("＞", ">"), ("！", "!"),
];

/// A position in some text. A copy of it looks ahead.
#[derive(Clone, Copy)]
pub struct Lexer<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, at: usize) -> Self {
        Self { text, at }
    }

    pub fn token(&mut self) -> Token {
        let mut line_start = (self.at == 0).then_some(0);
        let mut doc: Option<Range<usize>> = None;
        loop {
            // Much of a file is indentation, so this is worth a loop of its own.
            while let Some(&blank @ (b' ' | b'\t' | b'\r' | b'\n')) =
                self.text.as_bytes().get(self.at)
            {
                self.at += 1;
                if blank == b'\n' {
                    line_start = Some(self.at);
                }
            }
            let rest = &self.text[self.at..];
            let skipped = trivia_length(rest);
            if skipped == 0 {
                let (kind, length, flaw) = scan(rest);
                let range = self.at..self.at + length;
                self.at = range.end;
                return Token { kind, range, flaw, line_start, doc };
            }
            if doc_text(rest).is_some() {
                doc = Some(doc.map_or(self.at, |doc| doc.start)..self.at + skipped);
            }
            self.at += skipped;
        }
    }
}

/// All of `text` as tokens, with its space and comments. Each word is given as a keyword.
pub fn tokens(text: &str) -> impl Iterator<Item = (super::SyntaxKind, Range<usize>)> {
    use super::SyntaxKind as Kind;
    let mut at = 0;
    std::iter::from_fn(move || {
        let rest = &text[at..];
        let (kind, length) = match trivia_length(rest) {
            0 => match scan(rest) {
                (TokenKind::Word, length, _) => (Kind::Keyword, length),
                (TokenKind::Number, length, _) => (Kind::Number, length),
                (TokenKind::Text, length, _) => (Kind::Text, length),
                (TokenKind::Sign(_), length, _) => (Kind::Sign, length),
                (TokenKind::Stray, length, _) => (Kind::Stray, length),
                (TokenKind::End, ..) => return None,
            },
            length if doc_text(rest).is_some() => (Kind::DocComment, length),
            length if rest.starts_with('/') => (Kind::Comment, length),
            _ => (Kind::Space, rest.find(|c| !is_blank(c)).unwrap_or(rest.len())),
        };
        at += length;
        Some((kind, at - length..at))
    })
}

/// The length of the blank or the whole comment that `text` begins with, or 0.
#[inline]
fn trivia_length(text: &str) -> usize {
    match text.as_bytes() {
        [b'/', b'/', ..] => line(text).len(),
        [b'/', b'*', ..] => text[2..].find("*/").map_or(0, |inside| inside + 4),
        _ => text.chars().next().filter(|&c| is_blank(c)).map_or(0, char::len_utf8),
    }
}

/// What follows the mark, if `text` begins with a documentation comment.
pub fn doc_text(text: &str) -> Option<&str> {
    text.strip_prefix("///").filter(|rest| !rest.starts_with('/'))
}

/// Space of any width, and the byte-order mark that joining two files leaves in the middle.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200B}' | '\u{FEFF}')
}

fn line(text: &str) -> &str {
    &text[..text.find(['\n', '\r']).unwrap_or(text.len())]
}

fn word_length(text: &str) -> usize {
    text.find(|c| !Name::can_continue_with(c)).unwrap_or(text.len())
}

/// The kind, length and flaw of the token that `text` begins with.
fn scan(text: &str) -> (TokenKind, usize, Option<Flaw>) {
    let Some(first) = text.chars().next() else { return (TokenKind::End, 0, None) };
    match (first, text.as_bytes()) {
        _ if Name::can_start_with(first) => (TokenKind::Word, word_length(text), None),
        ('0'..='9', _) | (_, [b'.', b'0'..=b'9', ..]) => {
            let numeral = Literal::numeral_length(text);
            (TokenKind::Number, numeral + word_length(&text[numeral..]), None)
        }
        ('"', _) => quoted(text, &['"'], None),
        ('\'', _) => quoted(text, &['\''], Some(Flaw::SingleQuotes)),
        ('“' | '”' | '„', _) => quoted(text, &['”', '“', '"'], Some(Flaw::CurlyQuotes)),
        ('‘' | '’', _) => quoted(text, &['’', '‘', '\''], Some(Flaw::CurlyQuotes)),
        ('#', _) => (TokenKind::Stray, line(text).len(), Some(Flaw::HashComment)),
        (_, [b'/', b'*', ..]) => (TokenKind::Stray, text.len(), Some(Flaw::OpenComment)),
        _ => {
            sign(text).unwrap_or((TokenKind::Stray, first.len_utf8(), Some(Flaw::UnknownCharacter)))
        }
    }
}

fn sign(text: &str) -> Option<(TokenKind, usize, Option<Flaw>)> {
    let bytes = text.as_bytes();
    let single =
        SINGLE_SIGNS.bytes().position(|sign| sign == bytes[0]).map(|at| &SINGLE_SIGNS[at..=at]);
    let (written, sign) = match (single, bytes.get(1)) {
        (None, _) | (_, Some(b'=' | b'<' | b'>' | b'.')) => {
            let signs = DOUBLE_SIGNS.into_iter().chain(single).map(|sign| (sign, sign));
            let spellings = signs.chain(LOOKALIKES.iter().copied());
            let alike = spellings.filter(|(it, _)| it.as_bytes()[0] == bytes[0]);
            alike.filter(|(it, _)| text.starts_with(it)).max_by_key(|(it, _)| it.len())?
        }
        (Some(single), _) => (single, single),
    };
    Some((TokenKind::Sign(sign), written.len(), (written != sign).then_some(Flaw::Lookalike)))
}

fn quoted(text: &str, closers: &[char], flaw: Option<Flaw>) -> (TokenKind, usize, Option<Flaw>) {
    let mut escaped = false;
    for (at, c) in text.char_indices().skip(1) {
        match c {
            '\n' | '\r' => break,
            _ if escaped => escaped = false,
            '\\' => escaped = true,
            _ if closers.contains(&c) => return (TokenKind::Text, at + c.len_utf8(), flaw),
            _ => {}
        }
    }
    // Leaves the brackets that end the line, so that they still close what they should.
    let line = line(text);
    match line.char_indices().rfind(|&(at, c)| at > 0 && c == '”') {
        Some((at, c)) => (TokenKind::Text, at + c.len_utf8(), Some(Flaw::CurlyQuotes)),
        None => {
            let inside = line.trim_end_matches([')', ']', '{', '}', ',', ';', ' ']);
            (TokenKind::Text, inside.len(), Some(Flaw::OpenText))
        }
    }
}
