//! The tokens of a script.

use std::ops::Range;

use crate::diagnostic::wording::{DECIMAL_COMMA, has_decimal_comma, is_curly_quote};
use crate::diagnostic::{Change, Code, Report, Stop};

use crate::front::xml::document::Attribute;
use crate::model::Literal;
use crate::source::Span;

#[derive(Clone)]
pub enum Token<'a> {
    Name(&'a str),
    Literal(Literal),
    Symbol(&'static str),
    End,
}

/// Each before those that it begins with.
const SYMBOLS: [&str; 29] = [
    ":=", "+=", "-=", "*=", "/=", "==", "!=", "<=", ">=", "&&", "||", "..", "=", "<", ">", "+",
    "-", "*", "/", "&", "|", "^", "~", "!", "?", ":", ";", "(", ")",
];

/// The first token of `code` from the byte `at` on, and its place. It moves `at` past that.
pub fn next<'a>(
    code: &'a Attribute,
    at: &mut usize,
    report: &mut Report,
) -> Result<(Token<'a>, Span), Stop> {
    let rest = code.value[*at..].trim_start();
    let start = code.value.len() - rest.len();
    let span = |length| code.span_of(start..start + length);
    let Some(first) = rest.chars().next() else { return Ok((Token::End, span(0))) };
    let (token, length) = token(first, rest).map_err(|(message, help)| {
        let error = report.error(Code::Syntax, span(first.len_utf8()), message);
        let (title, edits) = mend(first, rest);
        let change = |(range, new): (Range<usize>, &str)| {
            Change::Markup(code.span_of(start + range.start..start + range.end), new.to_owned())
        };
        error.help_with(|| help).offer(title, edits.into_iter().map(change)).stop()
    })?;
    *at = start + length;
    Ok((token, span(length)))
}

/// The title and the edits of the fix, if there is one, for `text`, whose `first` token is wrong.
fn mend(first: char, text: &str) -> (&'static str, Vec<(Range<usize>, &'static str)>) {
    let replace = |is_old: fn(char) -> bool, count, new| {
        text.match_indices(is_old).take(count).map(|(at, it)| (at..at + it.len(), new)).collect()
    };
    match first {
        _ if has_decimal_comma(text) => {
            ("Change the comma to a point", replace(|c| c == ',', 1, "."))
        }
        '\'' => ("End it with the script", vec![(text.len()..text.len(), "'")]),
        '{' | '}' => ("Remove the braces", replace(|c| matches!(c, '{' | '}'), 2, "")),
        '.' if text[1..].starts_with(|c: char| c.is_ascii_digit()) => {
            ("Insert `0`", vec![(0..0, "0")])
        }
        _ if text[..Literal::numeral_length(text)].ends_with('.') && first != '.' => {
            let end = Literal::numeral_length(text);
            ("Insert `0`", vec![(end..end, "0")])
        }
        // The value may be between single quotes itself.
        '"' => ("Use single quotes", replace(|c| c == '"', 2, "&apos;")),
        _ if is_curly_quote(first) => ("Use straight quotes", replace(is_curly_quote, 2, "'")),
        _ => ("", Vec::new()),
    }
}

type Problem = (String, Option<&'static str>);

fn token(first: char, text: &str) -> Result<(Token<'_>, usize), Problem> {
    const STRAIGHT: &str = "text goes between straight single quotes";
    match first {
        '0'..='9' if has_decimal_comma(text) => {
            Err((DECIMAL_COMMA.into(), Some("write it as in `1.5`")))
        }
        '0'..='9' => number(text),
        'a'..='z' | 'A'..='Z' | '_' | '@' => {
            let name = &text[..1 + word_length(&text[1..])];
            let literal = name.parse().map(|truth| Token::Literal(Literal::Bool(truth)));
            Ok((literal.unwrap_or(Token::Name(name)), name.len()))
        }
        '\'' => match text[1..].split_once('\'') {
            Some((inside, _)) => {
                Ok((Token::Literal(Literal::Text(inside.into())), inside.len() + 2))
            }
            None => Err(("this text never ends".into(), Some("end it with `'`"))),
        },
        _ if is_curly_quote(first) => Err(("this text has curly quotes".into(), Some(STRAIGHT))),
        _ => {
            let symbol = SYMBOLS.iter().find(|symbol| text.starts_with(**symbol));
            let help = match first {
                '"' => Some(STRAIGHT),
                '{' | '}' => Some("a script names an entry without braces"),
                '.' | ',' => Some("write numbers as in `0.5`; there are no members or calls"),
                _ => None,
            };
            let symbol = symbol.ok_or_else(|| (format!("a script cannot hold {first:?}"), help))?;
            Ok((Token::Symbol(symbol), symbol.len()))
        }
    }
}

fn word_length(text: &str) -> usize {
    text.bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'_').count()
}

fn number(text: &str) -> Result<(Token<'_>, usize), Problem> {
    let numeral = Literal::numeral_length(text);
    let written = text[..numeral + word_length(&text[numeral..])].replacen("0X", "0x", 1);
    match Literal::number(&written) {
        Ok(literal @ (Literal::Whole(_) | Literal::Real(..))) if !written.contains('_') => {
            Ok((Token::Literal(literal), written.len()))
        }
        _ => {
            let help = "write numbers as in `42`, `0x1F`, `0.5` and `1e3`, within 64 bits";
            Err((format!("`{written}` is not a number that a script can hold"), Some(help)))
        }
    }
}
