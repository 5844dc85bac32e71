//! Turns each [`Change`] into edits of the text, in the manner of its file.

use std::ops::Range;

use super::items::{Item, Items};
use super::lines::Lines;
use super::{Change, Lint, expressions};
use crate::source::{Sources, Span, path};

/// A range of the file, and what to put there.
pub type Edit = (Range<usize>, String);

/// Writes the fixes of one compilation.
pub struct Writer<'a> {
    items: &'a Items,
    sources: &'a Sources,
    /// The bytes that may still be read. To find a place, a change may read all of its file.
    allowance: usize,
}

impl<'a> Writer<'a> {
    pub fn new(items: &'a Items, sources: &'a Sources) -> Self {
        // Enough for every diagnostic that is shown, in any file that a person keeps by hand.
        Self { items, sources, allowance: 1 << 27 }
    }

    /// The edits that make all of `changes`, if there are any and each can be made.
    pub fn edits(&mut self, changes: &[Change], mends_syntax: bool) -> Option<Vec<(Span, String)>> {
        let mut all = Vec::new();
        for change in changes {
            if !matches!(change, Change::Rename { .. } | Change::Replace(..)) {
                let cost = self.sources[change.span().file].text().len();
                self.allowance = self.allowance.checked_sub(cost)?;
            }
            all.extend(edits(change, self.items, self.sources)?);
        }
        // The span of `x` in `(x).length` lacks the parentheses, so an edit could take just one.
        let open = |text: &str| {
            text.matches(['(', '[']).count() as isize - text.matches([')', ']']).count() as isize
        };
        let opened = |(span, new): &(Span, String)| {
            open(new) - open(&self.sources[span.file].text()[span.range()])
        };
        let is_whole = mends_syntax || all.iter().map(opened).sum::<isize>() == 0;
        (is_whole && !all.is_empty()).then_some(all)
    }
}

/// The edits that make `change`; `None` if its file cannot take it.
fn edits(change: &Change, items: &Items, sources: &Sources) -> Option<Vec<(Span, String)>> {
    let id = change.span().file;
    let (text, extension) = (sources[id].text(), path::extension(&sources[id].path));
    let file = File { text, lines: Lines(text), items };
    let edits = match (change, extension.as_deref()) {
        (&Change::Allow(span, lint), _) => vec![file.allow(span, lint)?],
        (&Change::Undeclare(span), _) => vec![file.undeclare(span)?],
        (Change::Rename { span, old, new }, extension) => {
            let (range, is_quoted) = file.name(*span, old.as_deref())?;
            // An element has its name twice, and the others would need escapes.
            let is_element = matches!(extension, Some("xml" | "btproj")) && !is_quoted;
            if is_element || new.contains(['"', '\'', '\\', '&']) {
                return None;
            }
            vec![(range, new.clone())]
        }
        (Change::ReplaceJson(span, text), Some("json")) => vec![(span.range(), text.clone())],
        (_, None | Some("bt")) => file.change(change)?,
        _ => return None,
    };
    let placed = |(range, text)| (Span::new(id, range), file.lines.with_line_ends(text));
    Some(edits.into_iter().map(placed).collect())
}

pub fn insert(at: usize, text: impl Into<String>) -> Edit {
    (at..at, text.into())
}

struct File<'a> {
    text: &'a str,
    lines: Lines<'a>,
    items: &'a Items,
}

impl File<'_> {
    /// Makes a change that is for `.bt` files.
    fn change(&self, change: &Change) -> Option<Vec<Edit>> {
        let swap = |a: Range<usize>, b: Range<usize>| {
            vec![(a.clone(), self.text[b.clone()].to_owned()), (b, self.text[a].to_owned())]
        };
        let remove = |range| (self.lines.with_surroundings(range), String::new());
        Some(match change {
            Change::Replace(span, text) => vec![(span.range(), text.clone())],
            &Change::Operate(span, function, operation) => {
                vec![expressions::operate(self.text, span.range(), function, operation)]
            }
            Change::Unit(span, unit) => vec![expressions::unit(self.text, span.range(), unit)],
            Change::Label(span, name) => {
                vec![insert(
                    expressions::grouped(self.text, span.range()).start,
                    format!("{name}: "),
                )]
            }
            Change::Swap(a, b) => swap(a.range(), b.range()),
            Change::Arguments(name, added) => {
                vec![expressions::arguments(self.text, name.end as usize, added)?]
            }
            Change::ForEach(list, item) => {
                let (node, list) = (self.nodes([*list; 2])?, list.range());
                // The item would hide a key of its name.
                if self.text[node.start..list.start].contains(item) {
                    return None;
                }
                let head = format!("for {item} in {} {{ ", &self.text[list.clone()]);
                let rest = format!("{item}{} }}", self.text.get(list.end..node.end)?);
                vec![insert(node.start, head), (list.start..node.end, rest)]
            }
            Change::Append(span, text) => vec![insert(self.items.at(*span)?.1.end, text)],
            Change::Wrap(span, heads) => {
                let node = self.nodes([*span; 2])?;
                let indent = self.lines.indent(node.start);
                vec![(node.clone(), self.lines.in_blocks(node, heads, indent))]
            }
            Change::Remove(nodes) => vec![remove(self.nodes(*nodes)?)],
            Change::MoveUp(nodes, above) => swap(self.nodes([*above; 2])?, self.nodes(*nodes)?),
            Change::MoveInto(nodes, to, heads) => {
                let (nodes, end) = (self.nodes(*nodes)?, self.nodes([*to; 2])?.end);
                let block = self.lines.in_blocks(nodes.clone(), heads, self.lines.indent(end));
                vec![insert(end, format!(" {block}")), remove(nodes)]
            }
            Change::Declare { name, keyword, rest } => {
                let declaration = format!("{keyword} {}{rest}", &self.text[name.range()]);
                vec![self.declare(*name, keyword, &declaration)?]
            }
            Change::DeclareKey(name, ty) => vec![self.declare_key(*name, ty)?],
            Change::ReplaceJson(..)
            | Change::Rename { .. }
            | Change::Allow(..)
            | Change::Undeclare(_) => return None,
        })
    }

    /// The siblings from one to another, with the documentation of the first.
    fn nodes(&self, [first, last]: [Span; 2]) -> Option<Range<usize>> {
        let node = |span| self.items.at(span).filter(|it| it.0 == Item::Node).map(|it| it.1);
        Some(self.lines.above(node(first)?.start, "///")..node(last)?.end)
    }

    /// Where the name at `span` is, and whether that is in quotes.
    fn name(&self, span: Span, old: Option<&str>) -> Option<(Range<usize>, bool)> {
        const QUOTES: [char; 2] = ['"', '\''];
        let (written, mut range) = (&self.text[span.range()], span.range());
        if written.len() > 1 && written.starts_with(QUOTES) && written.ends_with(QUOTES) {
            range = range.start + 1..range.end - 1;
        }
        let is_quoted = self.text[..range.start].ends_with(QUOTES);
        old.is_none_or(|old| self.text[range.clone()] == *old).then_some((range, is_quoted))
    }

    fn allow(&self, span: Span, lint: Lint) -> Option<Edit> {
        const OPEN: &str = "@allow(";
        let ((item, Range { start, .. }), lint) = (self.items.at(span)?, lint.name());
        let comma = |at: u32, ends: &[char]| {
            if self.text[at as usize..].trim_start().starts_with(ends) { "" } else { ", " }
        };
        Some(match item {
            Item::Object(Some(at)) => {
                insert(at as usize, format!("\"{lint}\"{}", comma(at, &[']'])))
            }
            Item::Object(None) => {
                let first = self.text.len() - self.text[start + 1..].trim_start().len();
                insert(first, format!("\"allow\": [\"{lint}\"],{}", self.lines.gap(first)))
            }
            Item::Root { at, has_allow: true } => {
                insert(at as usize, format!("{lint}{}", comma(at, &['"', '\''])))
            }
            Item::Root { at, .. } => insert(at as usize, format!(" _allow=\"{lint}\"")),
            _ if self.text[start..].starts_with(OPEN) => {
                insert(start + OPEN.len(), format!("{lint}, "))
            }
            _ => insert(start, format!("{OPEN}{lint}){}", self.lines.gap(start))),
        })
    }

    fn undeclare(&self, span: Span) -> Option<Edit> {
        let (item, Range { start, end }) = self.items.at(span)?;
        let range = match item {
            Item::Key | Item::Declaration => {
                self.lines.with_surroundings(self.lines.above(start, "///")..end)
            }
            Item::Object(_) if self.text[end..].trim_start().starts_with(',') => {
                let rest = self.text[end..].trim_start()[1..].trim_start();
                start..self.text.len() - rest.len()
            }
            // The last of a list takes the comma before it.
            Item::Object(_) if self.text[end..].trim_start().starts_with(']') => {
                let before = self.text[..start].trim_end();
                before.strip_suffix(',').or(before.ends_with('[').then_some(before))?.len()..end
            }
            Item::Object(_) | Item::Node | Item::Root { .. } => return None,
        };
        Some((range, String::new()))
    }

    /// The declarations of the file that `span` is in.
    fn declarations(&self, span: Span) -> impl Iterator<Item = Range<usize>> {
        self.items.in_file(span.file).filter(|it| it.0 == Item::Declaration).map(|it| it.1)
    }

    fn last_declared_with(&self, keyword: &str, span: Span) -> Option<Range<usize>> {
        self.declarations(span).filter(|it| self.text[it.clone()].starts_with(keyword)).last()
    }

    /// Adds a `declaration` after the last of its kind, or else before the one that uses it.
    fn declare(&self, used_at: Span, keyword: &str, declaration: &str) -> Option<Edit> {
        let ends_line = |it: &Range<usize>| {
            let rest = self.text[it.end..self.lines.end_of(it.end)].trim();
            rest.is_empty() || rest.starts_with("//")
        };
        if let Some(last) = self.last_declared_with(keyword, used_at).filter(ends_line) {
            let gap = if keyword == "tree" { "\n\n" } else { "\n" };
            let indent = self.lines.indent(last.start);
            return Some(insert(
                self.lines.end_of(last.end),
                format!("{gap}{indent}{declaration}"),
            ));
        }
        let user = self.declarations(used_at).find(|it| it.contains(&(used_at.start as usize)))?;
        let start = self.lines.above(user.start, "//");
        let indent = self.lines.indent(start);
        let declaration = declaration.replace('\n', &format!("\n{indent}"));
        Some(insert(start, format!("{declaration}\n\n{indent}")))
    }

    fn declare_key(&self, name: Span, ty: &str) -> Option<Edit> {
        const KEYWORD: &str = "blackboard";
        let (key, level) = (format!("{}: {ty}", &self.text[name.range()]), self.lines.level());
        let block = self.last_declared_with(KEYWORD, name);
        let Some(block) = block.filter(|it| self.text[it.clone()].ends_with('}')) else {
            return self.declare(name, KEYWORD, &format!("{KEYWORD} {{\n{level}{key}\n}}"));
        };
        let close = block.end - 1;
        let before = self.text[..close].trim_end();
        let text = if !self.lines.begins_line(close) {
            format!("{} {key}", if before.ends_with(['{', ',', ';']) { "" } else { "," })
        } else if before.ends_with('{') {
            format!("\n{}{level}{key}", self.lines.indent(close))
        } else {
            format!("\n{}{key}", self.lines.indent(before.len()))
        };
        Some(insert(before.len(), text))
    }
}
