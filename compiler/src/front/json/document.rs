//! JSON text to JSON values, with the cause of a mistake where the parser gives only its effect.

use jsonc_parser::ast::Value;
use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, Scanner, ScannerOptions, parse_to_ast};

use super::Reader;
use crate::diagnostic::wording::{DECIMAL_COMMA, is_curly_quote};
use crate::diagnostic::{Change, Code};
use crate::limits;
use crate::model::Name;

/// JSON, with the comments and trailing commas that people add to it.
const OPTIONS: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// The value in `text`, if that is JSON. It must be within the limits.
pub fn values(text: &str) -> Option<Value<'_>> {
    parse_to_ast(text, &CollectOptions::default(), &OPTIONS).ok()?.value
}

impl<'a> Reader<'a, '_> {
    pub fn document(&mut self) -> Option<Value<'a>> {
        self.measure()?;
        self.measured_value()
    }

    /// The value in a text that is known to be within the limits.
    pub fn measured_value(&mut self) -> Option<Value<'a>> {
        match parse_to_ast(self.text, &CollectOptions::default(), &OPTIONS) {
            Ok(parsed) => {
                if parsed.value.is_none() {
                    self.output.report.error(Code::Syntax, self.origin, "this file holds no JSON");
                }
                parsed.value
            }
            Err(error) => {
                self.refuse(&error);
                None
            }
        }
    }

    /// Checks the limits before the parser recurses or allocates. Mistakes are left to it.
    fn measure(&mut self) -> Option<()> {
        let mut scanner = Scanner::new(self.text, &ScannerOptions::default());
        let (mut depth, mut values, mut follows_string) = (0usize, 0, false);
        while let Ok(Some(token)) = scanner.scan() {
            match token {
                Token::CommentLine(_) | Token::CommentBlock(_) => continue,
                Token::OpenBrace | Token::OpenBracket => (depth, values) = (depth + 1, values + 1),
                Token::CloseBrace | Token::CloseBracket => depth = depth.saturating_sub(1),
                // The string before it was counted, but is a member's name.
                Token::Colon => values -= usize::from(follows_string),
                Token::Comma => {}
                _ => values += 1,
            }
            follows_string = matches!(token, Token::String(_));
            let span = self.span_of(scanner.token_start()..scanner.token_end());
            limits::NESTING.check(depth, span, self.output.report).ok()?;
            limits::JSON_VALUES.check(values, span, self.output.report).ok()?;
        }
        Some(())
    }

    fn refuse(&mut self, error: &ParseError) {
        const NEEDS_QUOTES: &str = "write it as \"...\"";
        // The parser's ranges can end inside a character, or past the text.
        let boundary =
            |at: usize| (0..=at).rfind(|&at| self.text.is_char_boundary(at)).unwrap_or(0);
        let start = boundary(error.range().start);
        let (before, after) = self.text.split_at(start);
        let first = after.chars().next();
        let end = boundary(error.range().end).max(start + first.map_or(0, char::len_utf8));

        let ends_in_digit = |text: &str| text.ends_with(|c: char| c.is_ascii_digit());
        let is_after_digits_and_comma = before.strip_suffix(',').is_some_and(ends_in_digit);
        let (message, help) = match (first, error.kind()) {
            (Some(first), _) if is_curly_quote(first) => {
                ("this string has curly quotes".to_owned(), Some("write straight quotes: \"...\""))
            }
            (Some('0'..='9'), _) if is_after_digits_and_comma => {
                (DECIMAL_COMMA.to_owned(), Some("write it as in `1.5`"))
            }
            _ if ["NaN", "Infinity"]
                .iter()
                .any(|it| after.trim_start_matches('-').starts_with(it)) =>
            {
                ("JSON has no NaN or infinity".to_owned(), Some("write a finite number"))
            }
            (Some('`'), _) => ("this is not JSON".to_owned(), Some("remove the Markdown fence")),
            (_, ParseErrorKind::UnexpectedWord | ParseErrorKind::ExpectedStringObjectProperty) => {
                ("this is not JSON: text needs quotes".to_owned(), Some(NEEDS_QUOTES))
            }
            (_, kind) => (format!("this is not JSON: {}", kind.to_string().to_lowercase()), None),
        };
        let span = self.span_of(start..end);
        let replace = |range, text: &str| Change::Markup(self.span_of(range), text.to_owned());
        let (title, changes) = match first {
            Some(first) if is_curly_quote(first) => {
                let quotes = self.text[start..].char_indices().filter(|&(_, c)| is_curly_quote(c));
                let quotes = quotes.take(2).map(|(at, c)| start + at..start + at + c.len_utf8());
                ("Use straight quotes", quotes.map(|quote| replace(quote, "\"")).collect())
            }
            Some('0'..='9') if is_after_digits_and_comma => {
                ("Change the comma to a point", vec![replace(start - 1..start, ".")])
            }
            Some('`') => {
                let lines = self.text.split_inclusive('\n').scan(0, |end, line| {
                    *end += line.len();
                    Some((*end - line.len()..*end, line))
                });
                let fences = lines.filter(|(_, line)| line.trim_start().starts_with("```")).take(2);
                ("Remove the Markdown fence", fences.map(|(range, _)| replace(range, "")).collect())
            }
            _ if help == Some(NEEDS_QUOTES) => {
                let length = after.find(|c| !Name::can_continue_with(c)).unwrap_or(after.len());
                let quoted = replace(start..start + length, &format!("\"{}\"", &after[..length]));
                ("Put it in quotes", Vec::from_iter((length > 0).then_some(quoted)))
            }
            _ => ("", Vec::new()),
        };
        self.output
            .report
            .error(Code::Syntax, span, message)
            .help_with(|| help)
            .offer(title, changes);
    }
}
