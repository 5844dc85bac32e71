//! The edits that put syntax errors right.

use super::lexer::{Flaw, Lexer, TokenKind};
use super::parser::Parser;
use crate::diagnostic::{Advice, Change, Code, Entry};
use crate::source::Span;

impl Entry<'_> {
    /// Offers to put `text` in place of `span`.
    pub(super) fn change(self, span: Span, text: &str) -> Self {
        self.fix(format!("Change to `{text}`"), [(span, text)])
    }

    /// Offers to put `text` at `place`, which is empty.
    pub(super) fn insert(self, place: Span, text: &str) -> Self {
        self.fix(format!("Insert `{}`", text.trim()), [(place, text)])
    }

    /// Offers to remove `span`, which holds `written`.
    pub(super) fn remove(self, span: Span, written: &str) -> Self {
        self.fix(format!("Remove `{written}`"), [(span, "")])
    }
}

impl Parser<'_, '_> {
    /// Reports the current token as a typo for `meant`.
    pub fn misspelt(&mut self, meant: &str) {
        let span = self.span();
        self.expected(&format!("`{meant}`")).change(span, meant);
    }

    /// Reports that `sign` should have followed the last token.
    pub fn missing_sign(&mut self, sign: &str) -> Entry<'_> {
        let place = self.span_of(self.previous_end..self.previous_end);
        self.missing(&format!("`{sign}`")).insert(place, sign)
    }

    /// Adds to the `help` for a `word` that begins no node the change that it asks for, if any.
    pub fn mend_misplaced(&self, word: &str, help: Advice) -> Advice {
        let before = &self.text[..self.previous_end];
        match word {
            "on_abort" | "finally" if before.ends_with(|c| !matches!(c, '{' | ';' | ':')) => {
                let last = before.char_indices().next_back().map_or(0, |(at, _)| at);
                let previous = self.span_of(last..before.len());
                help.by("Put the node before it in a `do`", [Change::wrap(previous, &["do"])])
            }
            "then" if before.ends_with('}') => help,
            "then" if self.next_is("{") => help.by_writing(self.span(), "sequence"),
            "then" => {
                help.by("Remove `then`", [Change::Replace(self.span_with_blanks(), String::new())])
            }
            _ => help,
        }
    }

    /// Takes the rest of `set key *= 2` or `set key.x = 2`, and offers to rewrite it for the error
    /// at `place`.
    pub fn mend_assignment(&mut self, place: Option<Span>, key: Span) {
        let (mut ahead, written) = (self.ahead(), self.written());
        let (second, third) = (&self.text[ahead.token().range], &self.text[ahead.token().range]);
        let (name, component) =
            (self.text_of(key), ["x", "y", "z"].iter().position(|&it| it == second));
        // For each way, what goes before the value and after it.
        let ways = match (written, second, third, component) {
            ("*" | "/" | "%", "=", ..) => vec![(format!("{name} {written} ("), ")".to_owned())],
            (".", _, "=", Some(at)) => Vec::from_iter(((at + 1).max(2)..=3).map(|size| {
                let parts = ["x", "y", "z"].map(|it| format!("{name}.{it}"));
                let before = String::from_iter(parts[..at].iter().map(|it| format!("{it}, ")));
                let after =
                    String::from_iter(parts[at + 1..size].iter().map(|it| format!(", {it}")));
                (format!("vec{size}({before}"), after + ")")
            })),
            _ => return,
        };
        while !self.eat("=") && !self.at_end() {
            self.bump();
        }
        let first = self.span();
        let (Some(place), Ok(value)) = (place, self.expr()) else { return };
        for (mut before, mut after) in ways {
            if component.is_none() && value.0.len() == 1 {
                _ = (before.pop(), after.pop());
            }
            let (whole, title) =
                (self.span_from(first), format!("Change to `= {before}...{after}`"));
            let edits =
                [(key.after().to(first.before()), format!(" = {before}")), (whole.after(), after)];
            self.output.report.earlier(Code::Syntax, place).fix(title, edits);
        }
    }

    fn text_of(&self, span: Span) -> &str {
        &self.text[(span.start - self.origin.start) as usize..][..span.range().len()]
    }

    /// From the current token to the last of its line.
    pub fn rest_of_line(&self) -> Span {
        let (mut ahead, mut end) = (self.ahead(), self.token.range.end);
        loop {
            let token = ahead.token();
            if token.line_start.is_some()
                || matches!(token.kind, TokenKind::End | TokenKind::Sign(";"))
            {
                return self.span_of(self.start()..end);
            }
            end = token.range.end;
        }
    }

    /// The current token, with the blanks after it.
    pub fn span_with_blanks(&self) -> Span {
        let rest = self.text[self.token.range.end..].trim_start_matches([' ', '\t']);
        self.span_of(self.start()..self.text.len() - rest.len())
    }

    /// Where to close the `{` at `open`, and with what: before the first line after it that is
    /// indented no further than its own.
    pub fn closing_brace(&self, open: Span) -> (Span, String) {
        let start = (open.start - self.origin.start) as usize;
        let line = &self.text[self.text[..start].rfind('\n').map_or(0, |at| at + 1)..];
        let indent = &line[..line.len() - line.trim_start_matches([' ', '\t']).len()];
        let mut lexer = Lexer::new(self.text, start);
        let (mut end, mut is_one_line) = (lexer.token().range.end, true);
        loop {
            let token = lexer.token();
            let column = token.line_start.map(|line_start| token.range.start - line_start);
            if token.kind == TokenKind::End || column.is_some_and(|it| it <= indent.len()) {
                let text = if is_one_line { " }".to_owned() } else { format!("\n{indent}}}") };
                return (self.span_of(end..end), text);
            }
            (end, is_one_line) = (token.range.end, is_one_line && column.is_none());
        }
    }

    pub fn report_flaw(&mut self) {
        let Some(flaw) = self.token.flaw else { return };
        let (written, span, start) = (self.written(), self.span(), self.start());
        let straight = "write a string between straight quotes: \"...\"";
        match (flaw, self.token.kind) {
            (Flaw::CurlyQuotes | Flaw::SingleQuotes, _) => {
                let kind = if flaw == Flaw::CurlyQuotes { "curly" } else { "single" };
                let mut inside = written.chars();
                _ = (inside.next(), inside.next_back());
                self.error(span, format!("this string has {kind} quotes"))
                    .help(straight)
                    .fix("Use straight quotes", [(span, quoted(inside.as_str()))])
            }
            (Flaw::OpenText, _) => {
                let inside = written.chars().skip(1);
                self.error(span, "this string is never closed")
                    .help("end it with `\"` on the same line")
                    .fix("Close the string", [(span, quoted(&String::from_iter(inside)))])
            }
            (Flaw::OpenComment, _) => {
                let end = start + written.find(['\r', '\n']).unwrap_or(written.len());
                let place = self.span_of(end..end);
                self.error(span, "this comment is never closed")
                    .help("end it with `*/`")
                    .insert(place, " */")
            }
            (Flaw::HashComment, _) => {
                let hash = self.span_of(start..start + 1);
                // A third slash would make it documentation.
                let slashes = if written.starts_with("#/") { "// " } else { "//" };
                self.error(span, "`#` does not start a comment here")
                    .help("write `//`")
                    .change(hash, slashes)
            }
            (Flaw::Lookalike, TokenKind::Sign(sign)) => self
                .error(span, format!("`{written}` is not a sign of this language"))
                .help(format!("write `{sign}`"))
                .change(span, sign),
            _ => {
                let code = written.chars().next().map_or(0, u32::from);
                self.error(span, format!("unexpected character `{written}` (U+{code:04X})"))
                    .help("remove it")
                    .remove(span, written)
            }
        };
    }
}

/// What stood `inside` other quotes, between straight ones.
fn quoted(inside: &str) -> String {
    let (mut text, mut chars) = (String::from('"'), inside.chars());
    while let Some(c) = chars.next() {
        match c {
            '"' => text += "\\\"",
            '\\' => match chars.next().unwrap_or('\\') {
                '\'' => text.push('\''),
                escaped => text.extend(['\\', escaped]),
            },
            _ => text.push(c),
        }
    }
    text + "\""
}
