//! The program as it is with the file that is being typed.

use std::ops::Range;

use super::cursor::{Cursor, MARKER};
use super::repair::{open_blocks, repaired};
use crate::analysis::{Analysis, words};
use crate::front;
use crate::model::{Expr, Model, Name, Signature, TypeName, Variable};
use crate::source::{FileId, Sources, Span};
use crate::syntax::{self, SyntaxToken};

/// The most bytes of a value that a one-line declaration shows.
const SHOWN_VALUE: usize = 48;

pub struct Draft<'a> {
    pub cursor: Cursor<'a>,
    /// This file's declarations as they are now, and the other files' as they were analysed.
    pub model: Model,
    /// The file's text as it was parsed, with the marker in place of the word.
    text: String,
    file: FileId,
    sources: &'a Sources,
}

impl<'a> Draft<'a> {
    pub fn new(analysis: &'a Analysis, path: &str, text: &'a str, offset: usize) -> Option<Self> {
        let offset = (0..=offset.min(text.len())).rfind(|&at| text.is_char_boundary(at))?;
        let word = words::at(text, offset);
        let before = repaired(&[&text[..word.start], MARKER].concat());
        let marked = [&before, &text[word.end..]].concat();

        let sources = analysis.sources();
        let file = analysis.file(path).unwrap_or(FileId(sources.files().len() as u32));
        let mut model = analysis.declarations.declarations(Some(file));
        let names = front::draft::read(path, &marked, file, &mut model)?;
        // In an open block the parser takes a `blackboard` in the first column for the tree's end.
        let closers = if open_blocks(&marked) == 0 { open_blocks(&before) } else { 0 };
        let root = syntax::parse_with(&[&before, "\n", &"}".repeat(closers)].concat(), &names);
        let token = root.token_at_offset(before.len().try_into().ok()?).left_biased()?;
        let cursor = Cursor { text, word, token };
        Some(Self { cursor, model, text: marked, file, sources })
    }

    pub fn span(&self, range: impl Into<Range<usize>>) -> Span {
        Span::new(self.file, range.into())
    }

    pub fn name(&self, token: &SyntaxToken) -> Name {
        Name { text: token.text().to_owned(), span: self.span(token.text_range()) }
    }

    pub fn expression(&self, range: impl Into<Range<usize>>) -> Option<Expr> {
        front::draft::expression(&self.text, self.span(range))
    }

    /// `out name: type = value`, with the parts that `variable` has.
    pub fn variable(&self, variable: &Variable) -> String {
        let out = if variable.is_out { "out " } else { "" };
        let rest = self.type_and_value(variable.ty.as_ref(), variable.value.as_ref());
        [out, &variable.header.name.text, &rest].concat()
    }

    /// `keyword Name(parameters)`.
    pub fn signature(&self, keyword: &str, signature: &Signature) -> String {
        let name = &signature.header.name.text;
        let params = Vec::from_iter(signature.params.iter().map(|it| self.variable(it)));
        match params[..] {
            [] => [keyword, " ", name].concat(),
            _ => [keyword, " ", name, "(", &params.join(", "), ")"].concat(),
        }
    }

    /// `: type = value`.
    pub fn type_and_value(&self, ty: Option<&TypeName>, value: Option<&Expr>) -> String {
        let mut text = String::new();
        if let Some(TypeName { name, item, capacity }) = ty {
            text.extend([": ", &name.text]);
            if let Some(item) = item {
                text.extend(["<", &item.text]);
                text.extend(capacity.iter().flat_map(|it| [", ", self.written(it)]).chain([">"]));
            }
        }
        text.extend(value.iter().flat_map(|it| [" = ", self.written(it)]));
        text
    }

    fn written(&self, value: &Expr) -> &str {
        let span = value.span();
        let text = if span.file == self.file { &self.text } else { self.sources[span.file].text() };
        let is_short = |it: &&str| it.len() <= SHOWN_VALUE && !it.contains(['\n', '\r']);
        text.get(span.range()).filter(is_short).filter(|it| !it.contains(MARKER)).unwrap_or("...")
    }
}
