//! Cuts one line into words, strings and punctuation.

use std::ops::Range;

use super::lines::is_blank;
use super::mistake::{Checked, Mistake};
use crate::wording::suggestion;

const PUNCTUATION: [char; 7] = ['(', ')', '[', ']', ',', ':', '='];
const CURLY_QUOTES: [char; 6] = ['“', '”', '„', '‘', '’', '«'];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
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

impl Token {
    pub fn mistake(&self, message: impl Into<String>) -> Mistake {
        Mistake::new(self.span.clone(), message)
    }

    /// The choice that this token names; `what` says what the choices are.
    pub fn choose<'a, T>(
        &self,
        what: &str,
        choices: impl IntoIterator<Item = (&'a str, T), IntoIter: Clone>,
    ) -> Checked<T> {
        let choices = choices.into_iter();
        let found = choices.clone().find(|(name, _)| *name == self.text);
        found.map(|(_, choice)| choice).ok_or_else(|| {
            let names = choices.map(|(name, _)| name);
            let is_cut_short = |name: &&str| {
                name.strip_prefix(&self.text).is_some_and(|it| it.starts_with(ends_word))
            };
            let help = match names.clone().find(is_cut_short) {
                Some(name) if self.kind == Kind::Word => {
                    Some(format!("for `{name}`, write it in quotes: {name:?}"))
                }
                _ => suggestion(&self.text, names),
            };
            self.mistake(format!("`{}` is not {what}", self.text)).help(help)
        })
    }
}

fn ends_word(c: char) -> bool {
    is_blank(c) || c == '#' || c == '"' || PUNCTUATION.contains(&c)
}

/// A line's tokens, and a place among them.
pub struct Tokens<'a> {
    line: &'a str,
    tokens: Vec<Token>,
    next: usize,
    /// From the `#` on; empty if there is none.
    pub comment: &'a str,
}

impl<'a> Tokens<'a> {
    pub fn new(line: &'a str) -> Checked<Self> {
        let mut tokens = Vec::new();
        let mut rest = line.trim_start_matches(is_blank);
        while let Some(first) = rest.chars().next().filter(|&first| first != '#') {
            let start = line.len() - rest.len();
            let (kind, text, end) = if first == '"' {
                let (text, end) = string(line, start)?;
                (Kind::Text, text, end)
            } else if CURLY_QUOTES.contains(&first) {
                let mistake = Mistake::new(start..start + first.len_utf8(), "a curly quote");
                return Err(mistake.help("strings take straight quotes: \"text\"".to_owned()));
            } else if PUNCTUATION.contains(&first) {
                (Kind::Punctuation, first.to_string(), start + 1)
            } else {
                let word = &rest[..rest.find(ends_word).unwrap_or(rest.len())];
                (Kind::Word, word.to_owned(), start + word.len())
            };
            tokens.push(Token { kind, text, span: start..end });
            rest = line[end..].trim_start_matches(is_blank);
        }
        Ok(Self { line, tokens, next: 0, comment: rest })
    }

    /// The tokens not yet taken.
    pub fn rest(&self) -> &[Token] {
        &self.tokens[self.next..]
    }

    /// Whether the token `ahead` of the next is this punctuation.
    pub fn sees(&self, ahead: usize, mark: char) -> bool {
        let is_mark = |token: &Token| token.kind == Kind::Punctuation && token.text.contains(mark);
        self.rest().get(ahead).is_some_and(is_mark)
    }

    /// Takes this punctuation if it is next.
    pub fn accept(&mut self, mark: char) -> bool {
        let found = self.sees(0, mark);
        self.next += usize::from(found);
        found
    }

    pub fn expect(&mut self, mark: char) -> Checked<()> {
        if self.accept(mark) { Ok(()) } else { Err(self.expected(&format!("`{mark}`"))) }
    }

    /// Takes a word or a string; `what` says what it should be.
    pub fn take(&mut self, what: &str) -> Checked<Token> {
        let token = self.rest().first().filter(|token| token.kind != Kind::Punctuation).cloned();
        let token = token.ok_or_else(|| self.expected(what))?;
        self.next += 1;
        Ok(token)
    }

    /// Takes the name of one of the `choices`.
    pub fn choose<'n, T>(
        &mut self,
        what: &str,
        choices: impl IntoIterator<Item = (&'n str, T), IntoIter: Clone>,
    ) -> Checked<T> {
        self.take(what)?.choose(what, choices)
    }

    pub fn expect_end(&self) -> Checked<()> {
        if self.rest().is_empty() { Ok(()) } else { Err(self.expected("the end of the line")) }
    }

    /// The mistake of finding the next token in place of `what`.
    pub fn expected(&self, what: &str) -> Mistake {
        match self.rest().first() {
            Some(token) => {
                let found = &self.line[token.span.clone()];
                token.mistake(format!("expected {what}, found `{found}`"))
            }
            None => {
                let end = self.tokens.last().map_or(0, |token| token.span.end);
                Mistake::new(end..end, format!("expected {what}, but the line ends"))
            }
        }
    }
}

/// The string whose opening quote is at `start`, and where it ends.
fn string(line: &str, start: usize) -> Checked<(String, usize)> {
    let mut text = String::new();
    let mut at = start + 1;
    while let Some(c) = line[at..].chars().next() {
        let (c, length) = match c {
            '"' => return Ok((text, at + 1)),
            '\\' => escape(&line[at..]).ok_or_else(|| {
                let help = r#"the escapes are \\, \", \n, \r, \t, \0 and \u{1f600}"#;
                Mistake::new(at..at + 1, "an unknown escape").help(help.to_owned())
            })?,
            _ => (c, c.len_utf8()),
        };
        text.push(c);
        at += length;
    }
    Err(Mistake::new(start..line.len(), "this string has no closing quote"))
}

/// The character that the escape at the start of `text` stands for, and the escape's length.
fn escape(text: &str) -> Option<(char, usize)> {
    if let Some(rest) = text.strip_prefix(r"\u{") {
        let (digits, _) = rest.split_once('}')?;
        let c = char::from_u32(u32::from_str_radix(digits, 16).ok()?)?;
        return Some((c, r"\u{}".len() + digits.len()));
    }
    let c = match text.chars().nth(1)? {
        c @ ('\\' | '"') => c,
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        '0' => '\0',
        _ => return None,
    };
    Some((c, 2))
}
