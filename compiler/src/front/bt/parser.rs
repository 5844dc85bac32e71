//! The parser's state: moving over tokens, and reporting the ones that do not fit.

use std::collections::HashMap;
use std::ops::Range;

use super::lexer::{Flaw, Lexer, Token, TokenKind, doc_text};
use super::marks::{Mark, SyntaxKind};
use crate::diagnostic::{Code, Entry, Stop, nearest};
use crate::front::{Builder, Names, Output};
use crate::model::Name;
use crate::source::Span;

pub type Parsed<T> = Result<T, Stop>;

pub struct Parser<'a, 'r> {
    pub text: &'a str,
    /// Where `text` is in its file.
    pub origin: Span,
    /// If `text` was unescaped from a string: where in `origin` each of its bytes and its end are.
    pub offsets: &'a [usize],
    lexer: Lexer<'a>,
    pub token: Token,
    /// The end of the token before.
    pub previous_end: usize,
    /// Where the last error left off. A second one there would only be its echo.
    quiet_at: Option<usize>,
    /// Whether the rest of the text was never read.
    pub has_given_up: bool,
    /// Whether it is reading unfinished text [`again`](Self::again).
    pub is_lenient: bool,
    /// The indentation of the line that the parser is on.
    pub indent: usize,
    pub names: &'a mut Names,
    pub output: &'a mut Output<'r>,
    /// `None` unless a syntax tree is wanted.
    pub marks: Option<&'a mut Vec<Mark>>,
    pub builder: Builder,
    /// The names given to this tree's nodes.
    pub labels: HashMap<String, Span>,
    /// How many blocks are open, and how many brackets.
    pub blocks: usize,
    pub brackets: usize,
    /// The first `{` whose `}` is indented less than it: the likely one, if one is never closed.
    pub suspect: Option<Span>,
}

impl<'a, 'r> Parser<'a, 'r> {
    pub fn new(
        text: &'a str,
        origin: Span,
        names: &'a mut Names,
        output: &'a mut Output<'r>,
        marks: Option<&'a mut Vec<Mark>>,
    ) -> Self {
        let mut parser = Self {
            text,
            origin,
            offsets: &[],
            lexer: Lexer::new(text, 0),
            token: Lexer::new("", 0).token(),
            previous_end: 0,
            quiet_at: None,
            has_given_up: false,
            is_lenient: false,
            indent: 0,
            names,
            output,
            marks,
            builder: Builder::default(),
            labels: HashMap::new(),
            blocks: 0,
            brackets: 0,
            suspect: None,
        };
        parser.bump();
        parser
    }

    pub fn span_of(&self, range: Range<usize>) -> Span {
        // Text that was taken out of a string no longer lines up with the file.
        let range = match (self.offsets.get(range.start), self.offsets.get(range.end)) {
            _ if self.text.len() == self.origin.range().len() => range,
            (Some(&start), Some(&end)) => start..end,
            _ => return self.origin,
        };
        let offset = self.origin.start as usize;
        Span::new(self.origin.file, offset + range.start..offset + range.end)
    }

    pub fn span(&self) -> Span {
        self.span_of(self.token.range.clone())
    }

    /// From the start of `first` to the end of the last token that was taken.
    pub fn span_from(&self, first: Span) -> Span {
        first.to(self.span_of(self.previous_end..self.previous_end))
    }

    /// The current token as it is written.
    pub fn written(&self) -> &'a str {
        &self.text[self.token.range.clone()]
    }

    /// A lexer that gives the tokens after the current one.
    pub fn ahead(&self) -> Lexer<'a> {
        self.lexer
    }

    pub fn next_is(&self, sign: &'static str) -> bool {
        self.ahead().token().kind == TokenKind::Sign(sign)
    }

    /// Takes the current token, and gives its span.
    pub fn bump(&mut self) -> Span {
        let span = self.span();
        self.previous_end = self.token.range.end;
        self.token = self.lexer.token();
        while self.token.kind == TokenKind::Stray && !self.output.is_overdrawn() {
            self.report_flaw();
            self.has_given_up |= self.token.flaw == Some(Flaw::OpenComment);
            let line_start = self.token.line_start;
            self.token = self.lexer.token();
            self.token.line_start = self.token.line_start.or(line_start);
            self.quiet_at = Some(self.token.range.start);
        }
        self.report_flaw();
        if let Some(line_start) = self.token.line_start {
            self.indent = self.token.range.start - line_start;
        }
        if self.output.is_overdrawn() {
            self.give_up();
        }
        span
    }

    /// Takes the current token, and marks it.
    pub fn bump_as(&mut self, kind: SyntaxKind) -> Span {
        self.marked(kind, Self::bump)
    }

    /// Goes on from `offset`, with no look at what lies between.
    pub fn jump(&mut self, offset: usize) {
        self.lexer = Lexer::new(self.text, offset);
        self.bump();
    }

    /// Goes to the end, where nothing more is reported.
    pub fn give_up(&mut self) {
        self.mark_range(SyntaxKind::Error, self.start()..self.text.len());
        self.lexer = Lexer::new(self.text, self.text.len());
        self.token = self.lexer.token();
        self.quiet_at = Some(self.text.len());
        self.has_given_up = true;
    }

    pub fn at_end(&self) -> bool {
        self.token.kind == TokenKind::End
    }

    pub fn starts_line(&self) -> bool {
        self.token.line_start.is_some()
    }

    pub fn at(&self, sign: &'static str) -> bool {
        self.token.kind == TokenKind::Sign(sign)
    }

    /// The current token, if it is a word.
    pub fn word(&self) -> Option<&'a str> {
        (self.token.kind == TokenKind::Word).then(|| self.written())
    }

    pub fn eat(&mut self, sign: &'static str) -> bool {
        self.at(sign).then(|| self.bump()).is_some()
    }

    pub fn expect(&mut self, sign: &'static str) -> Parsed<Span> {
        if self.at(sign) {
            Ok(self.bump())
        } else {
            let place = self.span_of(self.previous_end..self.previous_end);
            let error = self.expected(&format!("`{sign}`"));
            // An opening bracket alone would not be enough.
            Err(if sign == "(" { error } else { error.insert(place, sign) }.stop())
        }
    }

    /// Takes a name. `what` says what it would name.
    pub fn name(&mut self, what: &str) -> Parsed<Name> {
        match self.word() {
            Some(text) => Ok(Name { text: text.to_owned(), span: self.bump_as(SyntaxKind::Name) }),
            None => Err(self.expected(what).stop()),
        }
    }

    /// Takes `keyword`, or a typo for it on the same line.
    pub fn eat_keyword(&mut self, keyword: &'static str) -> bool {
        let Some(word) = self.word() else { return false };
        if word != keyword {
            if self.starts_line() || nearest(word, [keyword]).is_none() {
                return false;
            }
            self.misspelt(keyword);
        }
        self.bump();
        true
    }

    /// The `///` text before the current token.
    pub fn doc(&self) -> String {
        let comments = self.token.doc.clone().map_or("", |range| &self.text[range]);
        let lines = comments.lines().filter_map(|line| doc_text(line.trim()));
        lines.map(|line| line.strip_prefix(' ').unwrap_or(line)).collect::<Vec<_>>().join("\n")
    }

    pub fn error(&mut self, span: Span, message: impl Into<String>) -> Entry<'_> {
        self.output.report.error(Code::Syntax, span, message)
    }

    /// Reports an error that the current token brought to light, unless it has brought one before.
    pub fn error_here(&mut self, span: Span, message: impl Into<String>) -> Entry<'_> {
        if self.quiet_at.replace(self.token.range.start) == Some(self.token.range.start) {
            return Entry::nothing();
        }
        self.error(span, message)
    }

    /// Whether an error at the current token would only be an echo.
    pub fn is_quiet(&self) -> bool {
        self.quiet_at == Some(self.start())
    }

    /// Lets the next token pass without an error, as part of the same mistake.
    pub fn excuse_next(&mut self) {
        self.quiet_at = Some(self.ahead().token().range.start);
    }

    /// Reports that the current token is not `what`.
    pub fn expected(&mut self, what: &str) -> Entry<'_> {
        let after_previous = self.span_of(self.previous_end..self.previous_end);
        let (span, found) = match self.token.kind {
            TokenKind::End => (after_previous, "nothing more".to_owned()),
            TokenKind::Text => (self.span(), "a string".to_owned()),
            _ => (self.span(), format!("`{}`", self.written())),
        };
        self.error_here(span, format!("expected {what}, but found {found}"))
    }

    /// Like [`expected`](Self::expected), for what should have ended a line that is now over.
    pub fn missing(&mut self, what: &str) -> Entry<'_> {
        if !self.starts_line() {
            return self.expected(what);
        }
        let span = self.span_of(self.previous_end..self.previous_end);
        self.error_here(span, format!("expected {what} after this"))
    }

    /// After an error, skips to the next line or to one of `signs`.
    pub fn skip_line(&mut self, signs: &[&'static str]) {
        let start = self.start();
        while !self.at_end() && !self.starts_line() && !signs.iter().any(|sign| self.at(sign)) {
            self.bump();
        }
        self.mark(SyntaxKind::Error, start);
    }
}
