//! Takes JSON values apart, and reports those of the wrong shape.

use std::collections::HashMap;
use std::ops::Range;

use jsonc_parser::ast::{ObjectProp, Value};
use jsonc_parser::common::Ranged;

use crate::diagnostic::{Code, Entry, Item};
use crate::front::{Names, Output};
use crate::limits;
use crate::model::{Name, Notes};
use crate::source::Span;

pub struct Reader<'a, 'r> {
    pub text: &'a str,
    /// Where `text` is in its file.
    pub origin: Span,
    pub names: &'a mut Names,
    pub output: &'a mut Output<'r>,
}

/// The members of an object that has been checked for unknown ones.
#[derive(Clone, Copy)]
pub struct Object<'v> {
    pub members: &'v [ObjectProp<'v>],
    /// Its opening brace.
    pub span: Span,
    pub whole: Span,
    /// Whether it has an unknown member, which may be a typo for one that it lacks.
    pub has_unknown_member: bool,
}

impl<'v> Object<'v> {
    /// A member that is `null` is as good as absent: many tools write every member.
    pub fn get(self, name: &str) -> Option<&'v Value<'v>> {
        let member = self.members.iter().find(|member| member.name.as_str() == name)?;
        Some(&member.value).filter(|value| !matches!(value, Value::NullKeyword(_)))
    }
}

impl Reader<'_, '_> {
    pub fn span_of(&self, range: Range<usize>) -> Span {
        let offset = self.origin.start as usize;
        Span::new(self.origin.file, offset + range.start..offset + range.end)
    }

    pub fn span(&self, value: &impl Ranged) -> Span {
        self.span_of(value.start()..value.end())
    }

    pub fn error(&mut self, span: Span, message: impl Into<String>) -> Entry<'_> {
        self.output.report.error(Code::Structure, span, message)
    }

    /// Reports that `value` is not `wanted`.
    pub fn wrong<T>(&mut self, value: &Value, wanted: &str) -> Option<T> {
        let found = match value {
            Value::StringLit(_) => "a string",
            Value::NumberLit(_) => "a number",
            Value::BooleanLit(_) => "a boolean",
            Value::Object(_) => "an object",
            Value::Array(_) => "a list",
            Value::NullKeyword(_) => "`null`",
        };
        let span = self.span(value);
        self.output.report.error(
            Code::Type,
            span,
            format!("expected {wanted}, but this is {found}"),
        );
        None
    }

    /// The members of an object, whose names must all differ.
    pub fn members<'v>(&mut self, value: &'v Value<'v>) -> Option<&'v [ObjectProp<'v>]> {
        let Value::Object(object) = value else { return self.wrong(value, "an object") };
        let mut seen = HashMap::new();
        // An object with more members than a call may have arguments has an error in any case.
        for ObjectProp { name, .. } in object.properties.iter().take(limits::ARGUMENTS.most) {
            let span = self.span(name);
            if let Some(first) = seen.insert(name.as_str(), span) {
                let message = format!("`{}` is given twice", name.as_str());
                self.output
                    .report
                    .error(Code::Duplicate, span, message)
                    .related(first, "first here");
            }
        }
        Some(&object.properties)
    }

    /// An object whose members are among those `known`.
    pub fn object<'v>(&mut self, value: &'v Value<'v>, known: &[&str]) -> Option<Object<'v>> {
        let (members, mut has_unknown_member) = (self.members(value)?, false);
        let unknown = members.iter().filter(|member| !known.contains(&member.name.as_str()));
        for member in unknown {
            if self.output.is_overdrawn() {
                return None;
            }
            let (name, span) = (member.name.as_str(), self.span(&member.name));
            self.output
                .report
                .error(
                    Code::UnknownName,
                    span,
                    format!("this object has no member called `{name}`"),
                )
                .one_of(name, known.iter().copied());
            has_unknown_member = true;
        }
        if known.contains(&"allow") {
            let span = self.span(value);
            self.output.report.items.add(Item::Object, span);
        }
        Some(Object {
            members,
            span: self.span_of(value.start()..value.start() + 1),
            whole: self.span(value),
            has_unknown_member,
        })
    }

    pub fn required<'v>(&mut self, object: Object<'v>, name: &str) -> Option<&'v Value<'v>> {
        let value = object.get(name);
        if value.is_none() && !object.has_unknown_member {
            self.error(object.span, format!("this object needs the member `{name}`"));
        }
        value
    }

    pub fn array<'v>(&mut self, value: &'v Value<'v>) -> Option<&'v [Value<'v>]> {
        match value {
            Value::Array(array) => Some(&array.elements),
            _ => self.wrong(value, "a list"),
        }
    }

    /// The items of a member that is a list, or absent.
    pub fn list<'v>(&mut self, object: Object<'v>, name: &str) -> &'v [Value<'v>] {
        object.get(name).and_then(|value| self.array(value)).unwrap_or_default()
    }

    pub fn string(&mut self, value: &Value) -> Option<Name> {
        match value {
            Value::StringLit(it) => Some(Name { text: it.value.to_string(), span: self.span(it) }),
            _ => self.wrong(value, "a string"),
        }
    }

    /// A member that is a string, or absent.
    pub fn text(&mut self, object: Object, name: &str) -> String {
        object.get(name).and_then(|value| self.string(value)).map(|it| it.text).unwrap_or_default()
    }

    /// A member that is a boolean, or absent.
    pub fn flag(&mut self, object: Object, name: &str) -> bool {
        match object.get(name) {
            Some(Value::BooleanLit(flag)) => flag.value,
            other => {
                other.and_then(|value| self.wrong(value, "`true` or `false`")).unwrap_or(false)
            }
        }
    }

    /// The `doc` and `allow` of a node or a declaration.
    pub fn notes(&mut self, object: Object) -> Notes {
        let mut notes = Notes { doc: self.text(object, "doc"), ..Notes::default() };
        for lint in self.list(object, "allow") {
            if let Some(Name { text, span }) = self.string(lint) {
                notes.allowed.allow(&text, span, self.output.report);
            }
        }
        notes
    }
}
