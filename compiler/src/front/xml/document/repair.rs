//! Makes XML of what people save, for a strict parser to find its structure.
//!
//! All that BehaviorTree.CPP is lax about (values, comments, text, declarations) is blanked byte
//! for byte, so a position in the result is the same in the file, from which names and values are
//! read. No entity is left for the parser to expand.
//!
//! A lenient parser would not make this pass smaller. Most of it finds and words the mistakes in a
//! tag, such as a curly or missing quote, which quick-xml leaves to its caller.

use std::ops::Range;

use crate::diagnostic::wording::is_curly_quote;
use crate::diagnostic::{Change, Code, Entry, Report, Stop};
use crate::front::xml::limits::{self, Budget};
use crate::source::{FileId, Span};

/// The start and end of each kind of markup that means nothing to us, and what it is called.
const IGNORED: [(&str, &str, &str); 4] = [
    ("<!--", "-->", "comment"),
    ("<![CDATA[", "]]>", "CDATA section"),
    ("<?", "?>", "declaration"),
    ("<!", ">", "declaration"),
];

/// How large the XML files of a program are so far.
pub struct Sizes {
    elements: Budget,
    attributes: Budget,
}

impl Default for Sizes {
    fn default() -> Self {
        Self {
            elements: Budget::new(limits::XML_ELEMENTS),
            attributes: Budget::new(limits::XML_ATTRIBUTES),
        }
    }
}

pub fn repair(
    text: &str,
    file: FileId,
    sizes: &mut Sizes,
    report: &mut Report,
) -> Result<String, Stop> {
    let mut repair = Repair { text, file, report, out: String::new(), open: Vec::new(), sizes };
    while let Some(distance) = repair.rest().find('<') {
        repair.blank(distance);
        repair.markup()?;
    }
    repair.blank(repair.rest().len());
    match repair.open.pop() {
        Some(name) => {
            let message = format!("`<{}>` is never closed", &text[name.range()]);
            Err(repair.report.error(Code::Syntax, name, message).stop())
        }
        None => Ok(repair.out),
    }
}

struct Repair<'a> {
    text: &'a str,
    file: FileId,
    report: &'a mut Report,
    /// As long as what has been read.
    out: String,
    /// The names of the elements that are open.
    open: Vec<Span>,
    sizes: &'a mut Sizes,
}

impl<'a> Repair<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.out.len()..]
    }

    fn ahead(&self, range: Range<usize>) -> Span {
        Span::new(self.file, self.out.len() + range.start..self.out.len() + range.end)
    }

    fn blank(&mut self, bytes: usize) {
        self.out.extend(std::iter::repeat_n(' ', bytes));
    }

    fn error(&mut self, span: Span, message: &str, help: &str) -> Entry<'_> {
        self.report.error(Code::Syntax, span, message).help(help)
    }

    /// Puts `new` in place of the first `count` curly quotes on the rest of the line.
    fn straighten(&self, count: usize, new: char) -> Vec<Change> {
        let line = self.rest().lines().next().unwrap_or_default();
        let quotes = line.match_indices(is_curly_quote).take(count);
        quotes.map(|(at, it)| Change::Markup(self.ahead(at..at + it.len()), new.into())).collect()
    }

    fn markup(&mut self) -> Result<(), Stop> {
        let rest = self.rest();
        let Some((start, end, what)) = IGNORED.iter().find(|it| rest.starts_with(it.0)) else {
            return self.tag();
        };
        let span = self.ahead(0..start.len());
        let Some(inside) = rest[start.len()..].find(end) else {
            let message = format!("this {what} never ends");
            let line = rest.lines().next().unwrap_or_default().len();
            let change = Change::Markup(self.ahead(line..line), (*end).to_owned());
            let error = self.error(span, &message, &format!("end it with `{end}`"));
            return Err(error.offer("End it with its line", [change]).stop());
        };
        if *start == "<!" && rest[..start.len() + inside].contains('[') {
            let help = "BehaviorTree.CPP does not read them either: write their values in place";
            return Err(self.error(span, "entities cannot be declared", help).stop());
        }
        self.blank(start.len() + inside + end.len());
        Ok(())
    }

    fn tag(&mut self) -> Result<(), Stop> {
        let is_end = self.rest().starts_with("</");
        let start = 1 + usize::from(is_end);
        let name = self.ahead(start..start + name_length(&self.rest()[start..]));
        let mut values = 0;
        while let Some(next) = self.rest().chars().next() {
            match next {
                '"' | '\'' => {
                    values += 1;
                    limits::ELEMENT_ATTRIBUTES.check(values, name, self.report)?;
                    self.sizes.attributes.spend(1, name, self.report)?;
                    self.value(next)?;
                }
                '>' => {
                    let is_empty = self.out.ends_with('/');
                    self.out.push(next);
                    return if is_end { self.close(name) } else { self.open(name, is_empty) };
                }
                '<' if self.out.len() >= name.start as usize => break,
                // There are no namespaces.
                ':' => self.out.push('_'),
                _ if next.is_ascii() || next.is_alphanumeric() => self.out.push(next),
                _ => {
                    let message = match next {
                        _ if is_curly_quote(next) => "this value has curly quotes".to_owned(),
                        _ => format!("a tag cannot hold {next:?} (U+{:04X})", next as u32),
                    };
                    let help = "use plain spaces, and straight quotes as in `name=\"value\"`";
                    let span = self.ahead(0..next.len_utf8());
                    let (title, changes) = match is_curly_quote(next) {
                        true => ("Use straight quotes", self.straighten(2, '"')),
                        false => {
                            ("Change to a plain space", vec![Change::Markup(span, " ".into())])
                        }
                    };
                    return Err(self.error(span, &message, help).offer(title, changes).stop());
                }
            }
        }
        let (written, place) = (self.out.trim_end(), self.out.trim_end().len());
        let ends = if is_end || written.ends_with('/') { &[">"][..] } else { &["/>", ">"] };
        let place = Span::new(self.file, place..place);
        let error = self.error(name, "this tag never ends", "end it with `>` or `/>`");

        Err(ends
            .iter()
            .fold(error, |it, &end| {
                it.offer(format!("Insert `{end}`"), [Change::Markup(place, end.into())])
            })
            .stop())
    }

    fn value(&mut self, quote: char) -> Result<(), Stop> {
        let inside = &self.rest()[1..];
        let is_followed_well = |&end: &usize| {
            inside[end + 1..].starts_with(|c: char| c.is_whitespace() || matches!(c, '/' | '>'))
        };
        let Some(length) = inside.find(quote).filter(is_followed_well) else {
            let line = inside.lines().next().unwrap_or_default();
            if line.split(quote).next().unwrap_or_default().contains(is_curly_quote) {
                let help = format!("end it with a straight `{quote}`");
                let (span, change) = (self.ahead(0..1), self.straighten(1, quote));
                let error = self.error(span, "this value ends in a curly quote", &help);
                return Err(error.offer("Use a straight quote", change).stop());
            }
            let help = format!("end it with `{quote}` and a space; inside it, use the other quote");
            return Err(self
                .error(self.ahead(0..1), "this value does not end properly", &help)
                .stop());
        };
        self.out.push(quote);
        self.blank(length);
        self.out.push(quote);
        Ok(())
    }

    fn open(&mut self, name: Span, is_empty: bool) -> Result<(), Stop> {
        self.sizes.elements.spend(1, name, self.report)?;
        // As in a `.bt` file, only the levels within a tree count: not it, nor `<root>`.
        limits::NESTING.check(self.open.len().saturating_sub(2), name, self.report)?;
        self.open.extend((!is_empty).then_some(name));
        Ok(())
    }

    fn close(&mut self, name: Span) -> Result<(), Stop> {
        let (written, open) = (&self.text[name.range()], self.open.pop());
        let Some(open) = open else {
            let message = format!("`</{written}>` closes nothing");
            return Err(self.report.error(Code::Syntax, name, message).stop());
        };
        let wanted = &self.text[open.range()];
        if wanted == written {
            return Ok(());
        }
        // In `out`, no value has a `>`.
        let end = open.range().end + self.out[open.range().end..].find('>').unwrap_or_default();
        let empty = Change::Markup(Span::new(self.file, end..end), "/".into());
        let closes_outer = self.open.last().is_some_and(|it| self.text[it.range()] == *written);
        let (title, change) = match closes_outer {
            true => (format!("End `<{wanted}>` with `/>`"), empty),
            false => (format!("Change to `{wanted}`"), Change::Markup(name, wanted.into())),
        };
        Err(self
            .report
            .error(Code::Syntax, name, format!("expected `</{wanted}>`, not `</{written}>`"))
            .related(open, "this is still open")
            .help("an element with nothing in it ends in `/>`")
            .offer(title, [change])
            .stop())
    }
}

/// How many bytes at the start of `text` are a tag's name.
pub fn name_length(text: &str) -> usize {
    text.find(|c: char| c.is_whitespace() || matches!(c, '/' | '>' | '<')).unwrap_or(text.len())
}
