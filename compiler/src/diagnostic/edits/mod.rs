//! Turns each [`Change`] into edits of the text, in the manner of its file.

mod declarations;
mod expressions;
mod json;
mod lines;
mod nodes;
mod tokens;
mod xml;

use std::collections::HashMap;
use std::ops::Range;

use jsonc_parser::ast::Value;
use lines::Lines;

use super::items::{Item, Items};
use super::{Change, Lint};
use crate::front::{self, Format, bt};
use crate::model::Name;
use crate::source::{FileId, Sources, Span};

/// A range of the file, and what to put there. A `\n` stands for the file's line end.
type Edit = (Range<usize>, String);

fn insert(at: usize, text: impl Into<String>) -> Edit {
    (at..at, text.into())
}

fn delete(range: Range<usize>) -> Edit {
    (range, String::new())
}

/// Whether `name` can stand in a `.bt` file or an expression. XML may declare one like `Go Home`.
fn needs_no_quotes(name: &str) -> bool {
    let mut words = bt::node_keywords().chain(Lint::ALL.map(Lint::name)).chain([""]);
    Name::is_legal(name) || words.any(|it| it == name)
}

/// Writes the fixes of one compilation.
pub struct Writer<'a> {
    items: &'a Items,
    sources: &'a Sources,
    /// The JSON files that a change has needed the values of.
    documents: HashMap<FileId, Option<Value<'a>>>,
    /// The bytes that may still be read. To find a place, a change may read all of its file.
    allowance: usize,
}

impl<'a> Writer<'a> {
    pub fn new(items: &'a Items, sources: &'a Sources) -> Self {
        // Enough for every diagnostic that is shown, in any file that a person keeps by hand.
        Self { items, sources, documents: HashMap::new(), allowance: 1 << 27 }
    }

    /// The edits that make all of `changes`, if there are any and each can be made. They are in
    /// order, and no two touch.
    pub fn edits(&mut self, changes: &[Change], mends_syntax: bool) -> Option<Vec<(Span, String)>> {
        let mut all = Vec::new();
        for change in changes {
            let file = change.span().file;
            let placed = |(range, text)| (Span::new(file, range), text);
            all.extend(self.of(change)?.into_iter().map(placed));
        }
        all.sort_by_key(|&(span, _)| span);
        all.dedup_by(|(next, more), (span, text)| {
            let touches = next.file == span.file && next.start <= span.end;
            if touches {
                *span = span.to(*next);
                *text += more;
            }
            touches
        });
        let source = |span: &Span| self.sources[span.file].text();
        // The span of `x` in `(x).length` lacks the parentheses, so an edit could take just one.
        let opened = |(span, new): &(Span, String)| {
            tokens::left_open(new) - tokens::left_open(&source(span)[span.range()])
        };
        let is_whole = mends_syntax || all.iter().map(opened).sum::<isize>() == 0;
        all.iter_mut().for_each(|(span, text)| Lines(source(span)).give_line_ends(text));
        (is_whole && !all.is_empty()).then_some(all)
    }

    /// The edits that make `change`; `None` if its file cannot take it.
    fn of(&mut self, change: &Change) -> Option<Vec<Edit>> {
        let id = change.span().file;
        let (text, format) = (self.sources[id].text(), Format::of_file(&self.sources[id]));
        let file = File { id, text, lines: Lines(text), items: self.items };
        match (change, format) {
            (Change::Markup(span, new), Format::Json | Format::Xml) => {
                return Some(vec![(span.range(), new.clone())]);
            }
            (Change::Rename { span, old, new }, _) => {
                let range = file.unquoted(*span)?;
                let is_old = old.as_ref().is_none_or(|old| text[range.clone()] == *old);
                return match format {
                    // Those would need escapes.
                    _ if !is_old || new.contains(['"', '\'', '\\', '&']) => None,
                    Format::Xml => file.rename_in_xml(range, new),
                    _ if range == span.range() && !needs_no_quotes(new) => None,
                    Format::Bt | Format::Json => Some(vec![(range, new.clone())]),
                };
            }
            (Change::Replace(..), Format::Bt) => {}
            _ => self.allowance = self.allowance.checked_sub(text.len())?,
        }
        match format {
            Format::Bt => (file.in_expression(change).or_else(|| file.in_nodes(change)))
                .or_else(|| file.in_declarations(change)),
            Format::Json => {
                let top = self.documents.entry(id).or_insert_with(|| front::json::values(text));
                json::Document { file, top: top.as_ref()? }.change(change)
            }
            Format::Xml => file.in_xml(change),
        }
    }
}

#[derive(Clone, Copy)]
struct File<'a> {
    id: FileId,
    text: &'a str,
    lines: Lines<'a>,
    items: &'a Items,
}

impl<'a> File<'a> {
    /// Where the name at `span` is, without any quotes.
    fn unquoted(self, span: Span) -> Option<Range<usize>> {
        let (written, Range { start, end }) = (self.text.get(span.range())?, span.range());
        let is_quoted = written.len() > 1 && written.starts_with('"') && written.ends_with('"');
        Some(if is_quoted { start + 1..end - 1 } else { start..end })
    }

    /// The innermost item that `span` begins in, if it is of this `kind`.
    fn item(self, span: Span, kind: Item) -> Option<Range<usize>> {
        self.items.at(span).filter(|it| it.0 == kind).map(|it| it.1)
    }

    fn swap(self, a: Range<usize>, b: Range<usize>) -> Vec<Edit> {
        vec![(a.clone(), self.text[b.clone()].to_owned()), (b, self.text[a].to_owned())]
    }
}
