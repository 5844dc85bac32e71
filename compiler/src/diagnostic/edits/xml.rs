//! Edits of an XML file.

use std::ops::Range;

use super::lines::indented;
use super::{Change, Edit, File, Item, insert};
use crate::model::Name;
use crate::source::Span;

impl File<'_> {
    pub(super) fn in_xml(self, change: &Change) -> Option<Vec<Edit>> {
        let (lines, element) = (self.lines, || self.item(change.span(), Item::Element));
        Some(vec![match change {
            Change::Allow(_, lint) => self.allow_in_root(lint.name())?,
            &Change::Enclose([_, last], tag) => {
                let all = element()?.start..self.item(last, Item::Element)?.end;
                let name = tag.split(' ').next()?;
                let inside = indented(&format!("\n{}", lines.dedented(all.clone())), lines.level());
                (
                    all.clone(),
                    indented(&format!("<{tag}>{inside}\n</{name}>"), lines.indent(all.start)),
                )
            }
            Change::AddElement(_, child) => self.add_element(element()?, child)?,
            _ => return None,
        }])
    }

    /// Renames an element in both of its tags, or else an attribute or what a value has.
    pub(super) fn rename_in_xml(self, name: Range<usize>, new: &str) -> Option<Vec<Edit>> {
        let is_element = self.text[..name.start].ends_with('<');
        let is_markup = is_element || self.text[name.end..].trim_start().starts_with('=');
        let is_legal = Name::is_legal(&new.replace(['.', '-'], "_"));
        let element = self.item(Span::new(self.id, name.clone()), Item::Element)?;
        let in_end_tag = self.end_tag(&element).filter(|_| is_element).map(|at| at + "</".len());
        let places = [name.start].into_iter().chain(in_end_tag);
        (is_legal || !is_markup)
            .then(|| places.map(|at| (at..at + name.len(), new.to_owned())).collect())
    }

    fn end_tag(self, element: &Range<usize>) -> Option<usize> {
        let text = &self.text[..element.end];
        text.rfind("</").filter(|_| !text.ends_with("/>"))
    }

    fn add_element(self, parent: Range<usize>, child: &str) -> Option<Edit> {
        let indent = self.lines.indent(parent.start);
        let line = indented(
            &format!("\n{child}").replace('\t', self.lines.level()),
            &format!("{indent}{}", self.lines.level()),
        );
        Some(match self.end_tag(&parent) {
            Some(end) if self.lines.begins_line(end) => {
                insert(self.text[..end].trim_end().len(), line)
            }
            Some(end) => insert(end, format!("{line}\n{indent}")),
            None => {
                let tag = self.text[parent.start + 1..parent.end - "/>".len()].trim_end();
                let name = tag.split_whitespace().next()?;
                (parent.start + 1 + tag.len()..parent.end, format!(">{line}\n{indent}</{name}>"))
            }
        })
    }

    fn allow_in_root(self, lint: &str) -> Option<Edit> {
        self.items.in_file(self.id).find_map(|(item, _)| match item {
            Item::Root { at, has_allow: true } => {
                let is_empty = self.text[at as usize..].trim_start().starts_with(['"', '\'']);
                Some(insert(at as usize, format!("{lint}{}", if is_empty { "" } else { ", " })))
            }
            Item::Root { at, .. } => Some(insert(at as usize, format!(" _allow=\"{lint}\""))),
            _ => None,
        })
    }
}
