//! Adds to and takes from the lists and objects of JSON, with their commas and layout.

use std::ops::Range;

use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;

use super::Document;
use crate::diagnostic::edits::{Edit, delete, insert};

pub fn range(value: &impl Ranged) -> Range<usize> {
    value.start()..value.end()
}

/// The member `name` of `object`, even if it is `null`.
pub fn member<'v, 'a>(object: &'v Value<'a>, name: &str) -> Option<&'v Value<'a>> {
    object.as_object()?.get(name).map(|member| &member.value)
}

/// The items of the list in the member `name`.
pub fn items<'v, 'a>(object: &'v Value<'a>, name: &str) -> &'v [Value<'a>] {
    member(object, name).and_then(Value::as_array).map_or(&[], |list| &list.elements)
}

/// The items of a list, or the members of an object.
fn parts(whole: &Value) -> Vec<Range<usize>> {
    match whole {
        Value::Array(list) => list.elements.iter().map(range).collect(),
        Value::Object(object) => object.properties.iter().map(range).collect(),
        _ => Vec::new(),
    }
}

impl Document<'_, '_> {
    /// Puts a `part` before another.
    pub(super) fn put_before(&self, other: usize, part: &str) -> Edit {
        insert(other, format!("{part},{}", self.file.lines.gap(other)))
    }

    /// Adds a `part` to the end of a list or an object. A tree's `nodes` stay last.
    fn push(&self, whole: &Value, part: &str) -> Vec<Edit> {
        if let Some(nodes) = whole.as_object().and_then(|it| it.get("nodes")) {
            return vec![self.put_before(nodes.start(), part)];
        }
        let (lines, Some(last)) = (self.file.lines, parts(whole).pop()) else {
            return vec![insert(whole.start() + 1, part)];
        };
        let added = format!("{}{part}", lines.gap(last.start));
        match lines.with_comments(last.clone()) {
            // A comment stays on the line of what it is about.
            Some(line) => vec![insert(last.end, ","), insert(line.end, added)],
            None => vec![insert(last.end, format!(",{added}"))],
        }
    }

    /// Gives `object` the member `name`, or gives that a new `value`.
    pub(super) fn set(&self, object: &Value, name: &str, value: &str) -> Vec<Edit> {
        match member(object, name) {
            Some(old) => vec![(range(old), value.to_owned())],
            None => self.push(object, &format!("\"{name}\": {value}")),
        }
    }

    /// Adds a `part` to the member `name`, which is an object if that is `dynamic`, or else a list.
    pub(super) fn add(&self, object: &Value, name: &str, part: &str) -> Vec<Edit> {
        match member(object, name) {
            Some(whole @ (Value::Array(_) | Value::Object(_))) => self.push(whole, part),
            _ if name == "dynamic" => self.set(object, name, &format!("{{ {part} }}")),
            _ => self.set(object, name, &format!("[{part}]")),
        }
    }

    /// Removes each part of `whole` that has one of the `places` in it. They are in order.
    pub(super) fn remove(&self, whole: &Value, places: &[usize]) -> Vec<Edit> {
        let (file, parts) = (self.file, parts(whole));
        let goes = |part: &Range<usize>| {
            places
                .get(places.partition_point(|&at| at < part.start))
                .is_some_and(|it| part.contains(it))
        };
        let comma_after = |part: &Range<usize>| {
            file.tokens(part.end..whole.end()).next().filter(|it| it.0 == ",").map(|it| it.1)
        };
        let mut edits = Vec::new();
        for part in parts.iter().filter(|it| goes(it)) {
            edits.extend(comma_after(part).map(delete));
            edits.push(delete(
                match comma_after(part).is_some() || file.lines.begins_line(part.start) {
                    true => file.lines.with_surroundings(part.clone()),
                    false => part.clone(),
                },
            ));
        }
        // The part that is now the last takes no comma, unless the last had one.
        if let Some(last) = parts.last().filter(|it| goes(it) && comma_after(it).is_none())
            && let Some(comma) = parts.iter().rfind(|it| !goes(it)).and_then(comma_after)
        {
            let rest = file.text[comma.end..last.start].trim_start_matches(' ');
            let end = if rest.starts_with('/') { comma.end } else { last.start - rest.len() };
            edits.push(delete(comma.start..end));
        }
        edits
    }
}
