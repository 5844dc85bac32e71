//! Numbers and strings.

use super::lexer::TokenKind;
use super::parser::{Parsed, Parser};
use crate::diagnostic::Stop;
use crate::diagnostic::wording::DECIMAL_COMMA;
use crate::model::{BadLiteral, Literal, unescape};
use crate::source::Span;

/// What a comma straight after a number would be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Comma {
    /// A separator, which another number may follow.
    Separates,
    /// If digits follow, a decimal comma.
    IsSuspect,
}

impl Parser<'_, '_> {
    /// Takes a number, with the span of its `minus` if it has one.
    pub fn number(&mut self, minus: Option<Span>, comma: Comma) -> Parsed<Literal> {
        let written = format!("{}{}", minus.map_or("", |_| "-"), self.written());
        let first = minus.unwrap_or(self.span());
        self.bump();
        let is_plain = written.ends_with(|c: char| c.is_ascii_digit());
        let mistake = if is_plain { self.number_mistake(&written, comma) } else { None };
        let (bad, meanings) = match (mistake, Literal::number(&written)) {
            (Some(mistake), _) => mistake,
            (None, Ok(literal)) => return Ok(literal),
            (None, Err(bad)) => (bad, Vec::from_iter(Literal::respelt(&written))),
        };
        let span = self.span_from(first);
        let error = bad.report(span, self.output.report);
        Err(meanings.iter().fold(error, |error, meant| error.change(span, meant)).stop())
    }

    /// Takes a decimal comma or a unit that stands apart, if one follows `number`. Gives the
    /// mistake, and the numbers that may have been meant.
    fn number_mistake(&mut self, number: &str, comma: Comma) -> Option<(BadLiteral, Vec<String>)> {
        if comma == Comma::IsSuspect && self.at_comma_within_number() {
            let mut groups = vec![number];
            while self.at_comma_within_number() {
                self.bump();
                groups.push(self.written());
                self.bump();
            }
            let (decimal, thousands) = (groups.join("."), groups.join("_"));
            let (help, meanings) = match groups[1..] {
                [last] if Literal::numeral_length(last) != 3 => {
                    (format!("write `{decimal}`"), vec![decimal])
                }
                [_] => (
                    format!("write `{decimal}` for a fraction, or `{thousands}` for thousands"),
                    vec![decimal, thousands],
                ),
                _ => (format!("write `{thousands}`"), vec![thousands]),
            };
            return Some((BadLiteral::new(DECIMAL_COMMA, help), meanings));
        }
        let word = self.word().filter(|word| !self.starts_line() && !self.names.is_node(word))?;
        let unit = Literal::unit_like(word).filter(|_| !self.next_is(":"))?;
        self.bump();
        let message = "a unit of time follows its number with no space";
        let meant = format!("{number}{unit}");
        Some((BadLiteral::new(message, format!("write `{meant}`")), vec![meant]))
    }

    fn at_comma_within_number(&self) -> bool {
        self.at(",") && self.token.range.start == self.previous_end && {
            let next = self.ahead().token();
            next.kind == TokenKind::Number && next.range.start == self.token.range.end
        }
    }

    /// Takes a string, and gives what it stands for.
    pub fn string(&mut self) -> Parsed<String> {
        let (written, token) = (self.written(), self.token.clone());
        self.bump();
        if token.flaw.is_some() {
            return Err(Stop);
        }
        let (mut text, mut rest) = (String::new(), &written[1..written.len() - 1]);
        while let Some((plain, escape)) = rest.split_once('\\') {
            text += plain;
            let Some((c, length)) = unescape(escape) else {
                let start = token.range.end - escape.len() - 2;
                let length = escape.chars().next().map_or(0, char::len_utf8);
                let help = r#"the escapes are \n, \r, \t, \0, \", \\ and \u{1F411}"#;
                let span = self.span_of(start..start + 1 + length);
                let bad = BadLiteral::new("this is not an escape", help);
                let error = bad.report(span, self.output.report);
                return Err(error.fix("Escape the backslash", [(span.before(), "\\")]).stop());
            };
            text.push(c);
            rest = &escape[length..];
        }
        Ok(text + rest)
    }
}
