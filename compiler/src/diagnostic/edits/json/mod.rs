//! Edits of a tree in JSON.

mod lists;
mod nodes;

use std::iter::successors;
use std::ops::Range;

use jsonc_parser::ast::Value;
use lists::{member, range};

use super::expressions::is_numeral;
use super::{Change, Edit, File, Item};
use crate::diagnostic::Declaration;
use crate::model::Name;
use crate::source::Span;

/// A file, and the value that it holds.
pub struct Document<'v, 'a> {
    pub(super) file: File<'a>,
    pub top: &'v Value<'a>,
}

fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n")
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", escaped(text))
}

fn variable(name: &str, ty: &str) -> String {
    format!("{{ \"name\": {}, \"type\": \"{ty}\" }}", quoted(name))
}

impl<'v, 'a> Document<'v, 'a> {
    pub fn change(&self, change: &Change) -> Option<Vec<Edit>> {
        let in_formula = self.formula(change.span()).and_then(|formula| {
            // No search for a bracket may leave the string.
            let file = File { text: &self.file.text[..formula.end], ..self.file };
            let edits = file.in_expression(change)?.into_iter();
            // What is copied from the file has its escapes already.
            let is_copied = matches!(change, Change::Copy { .. } | Change::Swap(..));
            Some(edits.map(|(at, new)| (at, if is_copied { new } else { escaped(&new) })).collect())
        });
        in_formula.or_else(|| self.in_nodes(change)).or_else(|| self.in_objects(change))
    }

    /// The values that `span` begins in, the outermost first.
    fn around(&self, span: Span) -> Vec<&'v Value<'a>> {
        let has_it = |value: &&Value| range(*value).contains(&span.range().start);
        let inner = |value: &&'v Value<'a>| match value {
            Value::Array(list) => list.elements.iter().find(has_it),
            Value::Object(object) => object.properties.iter().map(|it| &it.value).find(has_it),
            _ => None,
        };
        successors(Some(self.top), inner).collect()
    }

    /// The inside of the string that `span` is part of an expression in. Any other span has its quotes.
    fn formula(&self, span: Span) -> Option<Range<usize>> {
        let Range { start, end } = range(self.around(span).last()?.as_string_lit()?);
        (start < span.range().start && span.range().end < end).then(|| start + 1..end - 1)
    }

    fn in_objects(&self, change: &Change) -> Option<Vec<Edit>> {
        let (span, file, around) = (change.span(), self.file, self.around(change.span()));
        let (written, depth) =
            (&file.text[span.range()], around.iter().rposition(|it| it.as_object().is_some())?);
        let (object, outer) = (around[depth], depth.checked_sub(1).map(|at| around[at]));
        let undeclare = || {
            Some(self.remove(outer.filter(|it| it.as_array().is_some())?, &[span.range().start]))
        };
        Some(match change {
            Change::Allow(_, lint) => {
                let item = file.item(span, Item::Object)?;
                self.add(
                    around.iter().find(|it| range(**it) == item)?,
                    "allow",
                    &quoted(lint.name()),
                )
            }
            Change::Swap(_, other) => file.swap(span.range(), other.range()),
            Change::Unit(_, unit) if is_numeral(written) => {
                vec![(span.range(), format!("\"{written}{unit}\""))]
            }
            Change::Arguments(_, added) if self.formula(span).is_none() => {
                let added = added.iter().map(|(label, value)| {
                    Some(format!("{}: {}", quoted(label.as_ref()?), quoted(value)))
                });
                self.add(object, "dynamic", &added.collect::<Option<Vec<_>>>()?.join(", "))
            }
            Change::MakeDynamic(_) => {
                let (owner, parameters) = (outer?, &object.as_object()?.properties);
                let parameter = parameters.iter().find(|it| range(&it.value) == span.range())?;
                let group = owner
                    .as_object()?
                    .get("static")
                    .filter(|it| std::ptr::eq(&it.value, object))?;
                if parameters.len() == 1 && member(owner, "dynamic").is_none() {
                    return Some(vec![(range(&group.name), quoted("dynamic"))]);
                }
                let added = self.add(owner, "dynamic", &file.text[range(parameter)]);
                [self.remove(object, &[span.range().start]), added].concat()
            }
            Change::Declare(_, declaration) => self.declare(span, declaration, &around)?,
            Change::Undeclare(_) => undeclare()?,
            Change::MakeKey(_) => {
                [undeclare()?, self.add(self.top, "blackboard", &file.text[range(object)])].concat()
            }
            Change::MakeConstant(_) => {
                // A constant's value is static, so it must be one that JSON can write.
                let (whole, value) = (range(object), range(member(object, "value")?));
                let bare = file.text[value.clone()].trim_matches('"');
                crate::front::json::values(bare).filter(|it| it.as_string_lit().is_none())?;
                let parts =
                    [&file.text[whole.start..value.start], bare, &file.text[value.end..whole.end]];
                [undeclare()?, self.add(self.top, "constants", &parts.concat())].concat()
            }
            Change::Retype(_, ty) => self.set(object, "type", &quoted(ty)),
            Change::Flag(_, word, is_on) => self.set(object, word, &is_on.to_string()),
            Change::Every(_, interval) => self.set(object, "interval", &quoted(interval)),
            _ => return None,
        })
    }

    fn declare(
        &self,
        span: Span,
        declaration: &Declaration,
        around: &[&Value],
    ) -> Option<Vec<Edit>> {
        let name =
            Some(&self.file.text[self.file.unquoted(span)?]).filter(|it| Name::is_legal(it))?;
        let is_in_precondition = around.windows(2).any(|pair| {
            member(pair[0], "preconditions").is_some_and(|list| std::ptr::eq(list, pair[1]))
        });
        let (list, object) = match declaration {
            // A file has one tree.
            Declaration::Callable("tree", _) => return None,
            // The `type` of a precondition can only be a condition.
            Declaration::Key(_) | Declaration::Callable("event", _)
                if is_in_precondition && self.formula(span).is_none() =>
            {
                return None;
            }
            Declaration::Key(ty) => ("blackboard".to_owned(), variable(name, ty)),
            Declaration::Callable(keyword, params) => {
                let params = Vec::from_iter(params.iter().map(|(name, ty)| variable(name, ty)));
                let noun = if *keyword == "event" { "fields" } else { "parameters" };
                let list =
                    (!params.is_empty()).then(|| format!(", \"{noun}\": [{}]", params.join(", ")));
                (
                    format!("{keyword}s"),
                    format!("{{ \"name\": \"{name}\"{} }}", list.unwrap_or_default()),
                )
            }
        };
        Some(self.add(self.top, &list, &object))
    }
}
