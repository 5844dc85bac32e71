//! A file's elements and attributes, each with its place.

mod encoding;
mod repair;

use std::ops::Range;

pub use encoding::decode;
pub use repair::Sizes;

use crate::diagnostic::{Change, Code, Item, Report, Stop};
use crate::model::Name;
use crate::source::{FileId, Span};

/// An element as it is written. The limit on nesting makes recursion over these safe.
pub struct Tag {
    pub name: Name,
    pub attributes: Box<[Attribute]>,
    pub children: Box<[Tag]>,
    /// The text that it begins with, on one line.
    pub text: String,
}

pub struct Attribute {
    pub name: Name,
    pub value: String,
    /// What is between the quotes.
    pub span: Span,
    /// After each entity or line: the position in `value`, and how many more bytes the file has by then.
    shifts: Vec<(usize, usize)>,
}

impl Tag {
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name.text == name)
    }

    /// An attribute, unless it is empty, which is how editors save one that is not set.
    pub fn filled(&self, name: &str) -> Option<&Attribute> {
        self.attribute(name).filter(|attribute| !attribute.value.is_empty())
    }

    pub fn value(&self, name: &str) -> &str {
        self.attribute(name).map_or("", |attribute| &attribute.value)
    }

    /// The change that gives it the attribute `name`, or gives that a new `value`.
    pub fn set(&self, name: &str, value: &str) -> Change {
        match self.attribute(name) {
            Some(old) => Change::Markup(old.span, value.to_owned()),
            None => Change::Markup(self.name.span.after(), format!(" {name}=\"{value}\"")),
        }
    }

    /// The change that moves the attribute `name` to the end.
    pub fn move_last(&self, name: &str) -> Option<[Change; 2]> {
        let at = self.attributes.iter().position(|it| it.name.text == name)?;
        let (moved, next) = (&self.attributes[at], self.attributes.get(at + 1)?);
        let last = self.attributes.last()?.span;
        let after_quote = Span { start: last.end + 1, end: last.end + 1, ..last };
        Some([
            Change::Markup(moved.name.span.to(next.name.span.before()), String::new()),
            Change::Markup(after_quote, format!(" {name}=\"{}\"", moved.value)),
        ])
    }

    pub fn children_called(&self, name: &str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.name.text == name)
    }

    /// All elements inside this one, in written order.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut due: Vec<_> = self.children.iter().rev().collect();
        std::iter::from_fn(move || due.pop().inspect(|tag| due.extend(tag.children.iter().rev())))
    }
}

impl Attribute {
    pub fn as_name(&self) -> Name {
        Name { text: self.value.clone(), span: self.span }
    }

    /// Where a part of the value is written.
    pub fn span_of(&self, range: Range<usize>) -> Span {
        let place = |at: usize| {
            let passed = &self.shifts[..self.shifts.partition_point(|&(end, _)| end <= at)];
            self.span.start as usize + at + passed.last().map_or(0, |&(_, shift)| shift)
        };
        Span::new(self.span.file, place(range.start)..place(range.end))
    }
}

/// The top element of `text`.
pub fn parse(
    text: &str,
    file: FileId,
    sizes: &mut Sizes,
    report: &mut Report,
) -> Result<Tag, Stop> {
    let repaired = repair::repair(text, file, sizes, report)?;
    match roxmltree::Document::parse(&repaired) {
        Ok(document) => {
            for element in document.descendants().filter(|it| it.is_element()) {
                report.items.add(Item::Element, Span::new(file, element.range()));
            }
            Ok(tag(document.root_element(), text, file))
        }
        Err(error) => Err(refuse(&error, &repaired, file, report)),
    }
}

fn tag(node: roxmltree::Node, text: &str, file: FileId) -> Tag {
    let name = |at: Range<usize>| Name { text: text[at.clone()].into(), span: Span::new(file, at) };
    let attribute = |attribute: roxmltree::Attribute| {
        let (value, shifts) = unescape(&text[attribute.range_value()]);
        let span = Span::new(file, attribute.range_value());
        Attribute { name: name(attribute.range_qname()), value, span, shifts }
    };
    let mut attributes = Vec::with_capacity(node.attributes().len());
    attributes.extend(node.attributes().map(attribute));
    let start = node.range().start + 1;
    let content = node.first_child().filter(|it| it.is_text()).map_or("", |it| &text[it.range()]);
    let words = content.split('<').next().unwrap_or_default().split_whitespace();
    let line = words.fold(String::new(), |line, word| line + " " + word);
    Tag {
        name: name(start..start + repair::name_length(&text[start..])),
        attributes: attributes.into(),
        children: node
            .children()
            .filter(|it| it.is_element())
            .map(|it| tag(it, text, file))
            .collect(),
        text: unescape(line.trim_start()).0,
    }
}

/// `written` with its entities replaced and its lines ended by a line feed alone, and its
/// [`Attribute::shifts`]. Any other `&` stays.
fn unescape(written: &str) -> (String, Vec<(usize, usize)>) {
    let (mut value, mut shifts, mut rest) = (String::new(), Vec::new(), written);
    while let Some(at) = rest.find(['&', '\r']) {
        value += &rest[..at];
        let after = &rest[at + 1..];
        if rest[at..].starts_with('\r') {
            rest = after;
        } else {
            let (name, end) = after.split_at(after.find([';', '&']).unwrap_or(after.len()));
            let (character, after) =
                entity(name).zip(end.strip_prefix(';')).unwrap_or(('&', after));
            value.push(character);
            rest = after;
        }
        let shift = written.len() - rest.len() - value.len();
        if shifts.last().map_or(0, |&(_, last)| last) != shift {
            shifts.push((value.len(), shift));
        }
    }
    (value + rest, shifts)
}

fn entity(name: &str) -> Option<char> {
    let code = match name {
        "amp" => return Some('&'),
        "lt" => return Some('<'),
        "gt" => return Some('>'),
        "quot" => return Some('"'),
        "apos" => return Some('\''),
        _ => name.strip_prefix('#')?,
    };
    let (digits, radix) = code.strip_prefix('x').map_or((code, 10), |digits| (digits, 16));
    char::from_u32(u32::from_str_radix(digits, radix).ok()?).filter(|&it| it != '\0')
}

fn refuse(error: &roxmltree::Error, repaired: &str, file: FileId, report: &mut Report) -> Stop {
    use roxmltree::Error::*;
    // The repair leaves line breaks only within tags, so its lines are not the file's.
    let position = error.pos();
    let lines = repaired.split_inclusive('\n').take(position.row as usize - 1);
    let line: usize = lines.map(str::len).sum();
    let column = repaired[line..].chars().take(position.col as usize - 1).map(char::len_utf8);
    let at = line + column.sum::<usize>();
    let (message, help) = match error {
        DuplicatedAttribute(name, _) => (format!("`{name}` is given twice"), "remove one"),
        NoRootNode => ("this file has no XML element".into(), "a tree's file is a `<root>`"),
        UnknownToken(_) => ("a file has only one top element".into(), "move this into `<root>`"),
        InvalidName(_) => ("expected a name".into(), "in text, write `<` as `&lt;`"),
        _ => (
            error.to_string().replace(&format!(" at {position}"), ""),
            "a tag is written as in `<Name port=\"value\"/>`",
        ),
    };
    let is_bracket = matches!(error, InvalidName(_)) && repaired[..at].ends_with('<');
    let escape = is_bracket.then(|| Change::Markup(Span::new(file, at - 1..at), "&lt;".into()));
    let error = report.error(Code::Syntax, Span::new(file, at..at), message).help(help);
    error.offer("Change to `&lt;`", escape).stop()
}
