//! Static and dynamic parameters, as expressions.

use jsonc_parser::ast::Value;
use treeherd_vm::format::Binary;

use super::Reader;
use super::reader::Object;
use crate::diagnostic::{Change, Code};
use crate::front::bt;
use crate::limits;
use crate::model::{Call, Callee, Expr, Literal, Name, Operator, Term, TermKind, notation};
use crate::source::Span;

/// One member of a node's `static` or `dynamic`.
pub struct Parameter<'v> {
    name: Name,
    pub value: &'v Value<'v>,
    pub is_dynamic: bool,
}

/// A node's parameters, of which each is taken once.
pub struct Parameters<'v> {
    /// The node's `type`.
    pub owner: Name,
    left: Vec<Parameter<'v>>,
    /// The names that were looked for, and the required ones among them that were not there.
    known: Vec<&'static str>,
    missing: Vec<&'static str>,
}

impl<'v> Parameters<'v> {
    pub fn optional(&mut self, name: &'static str) -> Option<Parameter<'v>> {
        self.known.push(name);
        let at = self.left.iter().position(|parameter| parameter.name.text == name)?;
        Some(self.left.remove(at))
    }

    pub fn required(&mut self, name: &'static str) -> Option<Parameter<'v>> {
        let parameter = self.optional(name);
        self.missing.extend(parameter.is_none().then_some(name));
        parameter
    }
}

impl Reader<'_, '_> {
    /// The parameters of a node, a precondition or a call; `None` if it has no type.
    pub fn parameters<'v>(&mut self, object: Object<'v>) -> Option<Parameters<'v>> {
        let owner = self.required(object, "type").and_then(|ty| self.string(ty))?;
        let mut left = Vec::new();
        for (group, is_dynamic) in [("static", false), ("dynamic", true)] {
            for member in object.get(group).map_or(Some(&[][..]), |group| self.members(group))? {
                let name =
                    Name { text: member.name.as_str().to_owned(), span: self.span(&member.name) };
                limits::ARGUMENTS.check(left.len() + 1, name.span, self.output.report).ok()?;
                left.push(Parameter { name, value: &member.value, is_dynamic });
            }
        }
        Some(Parameters { owner, left, known: Vec::new(), missing: Vec::new() })
    }

    /// Reports the parameters that were not taken, or else those that were missed.
    pub fn finish(&mut self, Parameters { owner, left, known, missing }: Parameters) {
        let report = &mut *self.output.report;
        for Parameter { name: Name { text, span }, .. } in &left {
            if known.contains(&text.as_str()) {
                report.error(Code::Duplicate, *span, format!("`{text}` is given twice"));
            } else {
                let message = format!("`{}` has no parameter called `{text}`", owner.text);
                report.error(Code::UnknownName, *span, message).one_of(text, known.iter().copied());
            }
        }
        if left.is_empty() && !missing.is_empty() {
            let message = format!("`{}` needs a value for `{}`", owner.text, missing.join("`, `"));
            let values = missing.iter().map(|&name| match name {
                "test" => Some((name, "true")),
                "duration" | "every" => Some((name, "1s")),
                _ => None,
            });
            report
                .error(Code::Arguments, owner.span, message)
                .help("give it under `static` or `dynamic`")
                .offer_arguments(owner.span, values);
        }
    }

    /// A call of what the parameters belong to, with all of them as its arguments.
    pub fn call(&mut self, parameters: Parameters) -> Box<Call> {
        let args = parameters.left.iter().map(|parameter| self.value(parameter)).collect();
        let labels = parameters.left.into_iter().map(|parameter| Some(parameter.name)).collect();
        Box::new(Call { callee: Callee { name: parameters.owner, labels }, args })
    }

    pub fn value(&mut self, parameter: &Parameter) -> Expr {
        if parameter.is_dynamic {
            self.formula(parameter.value)
        } else {
            self.constant_value(parameter.value)
        }
    }

    /// The value of a required parameter.
    pub fn take(&mut self, parameters: &mut Parameters, name: &'static str) -> Expr {
        let value = parameters.required(name).map(|parameter| self.value(&parameter));
        value.unwrap_or_else(|| Expr::broken(parameters.owner.span))
    }

    /// The items of a parameter that is a list.
    pub fn values(&mut self, parameter: &Parameter) -> Option<Vec<Expr>> {
        let read = if parameter.is_dynamic { Self::formula } else { Self::constant_value };
        Some(self.array(parameter.value)?.iter().map(|item| read(self, item)).collect())
    }

    /// The test `value comparison target`.
    pub fn comparison(&mut self, parameters: &mut Parameters) -> Expr {
        let (value, target) = (self.take(parameters, "value"), self.take(parameters, "target"));
        let symbol = parameters.optional("comparison");
        let choices = Vec::from_iter(notation::comparisons());
        match symbol.map_or(Some(Binary::Equal), |it| self.symbol(&it, &choices)) {
            Some(op) => value.join(Operator::Binary(op), target),
            None => Expr::broken(value.span()),
        }
    }

    /// The meaning of a parameter that is one of a few symbols.
    pub fn symbol<T: Copy>(&mut self, parameter: &Parameter, choices: &[(&str, T)]) -> Option<T> {
        let Name { text, span } = self.string(parameter.value)?;
        let meaning = choices.iter().find(|(symbol, _)| *symbol == text).map(|&(_, it)| it);
        if meaning.is_none() {
            let message = format!("`{text}` is not a choice for `{}`", parameter.name.text);
            let symbols = choices.iter().map(|&(symbol, _)| symbol);
            self.output.report.error(Code::UnknownName, span, message).list(symbols);
        }
        meaning
    }

    /// A dynamic value: a string that holds an expression, of which a key's name is the simplest.
    pub fn formula(&mut self, value: &Value) -> Expr {
        let span = self.span(value);
        let parsed = match value {
            Value::StringLit(text) => {
                let inside = Span { start: span.start + 1, end: span.end - 1, ..span };
                let written = &self.text[text.range.start + 1..text.range.end - 1];
                let offsets = offsets_of_unescaped(written, &text.value);
                Some(bt::expression(&text.value, inside, &offsets, self.names, self.output).0)
            }
            _ => self.wrong(value, "a key's name or an expression, as a string"),
        };
        parsed.unwrap_or_else(|| Expr::broken(span))
    }

    /// A static value, in a place that has a type. Many tools write every number with a point, so
    /// `3.0` is as good as `3` there.
    pub fn constant_value(&mut self, value: &Value) -> Expr {
        let mut expr = self.value_as_written(value);
        for term in &mut expr.0 {
            if let TermKind::Literal(Literal::Real(_, real)) = term.kind
                && (real as i32 as f64).to_bits() == real.to_bits()
            {
                term.kind = TermKind::Literal(Literal::Whole(real as i64));
            }
        }
        expr
    }

    pub fn value_as_written(&mut self, value: &Value) -> Expr {
        let mut terms = Vec::with_capacity(1);
        self.push_constant(value, &mut terms);
        Expr(terms)
    }

    fn push_constant(&mut self, value: &Value, terms: &mut Vec<Term>) {
        let span = self.span(value);
        let kind = match value {
            _ if self.output.spend_terms(1, span).is_err() => None,
            Value::BooleanLit(it) => Some(TermKind::Literal(Literal::Bool(it.value))),
            Value::StringLit(it) => Some(TermKind::Literal(Literal::Word(it.value[..].into()))),
            Value::NumberLit(it) => {
                let number = Literal::number(it.value).map_err(|bad| {
                    let meant = Literal::respelt(it.value).map(|it| Change::Markup(span, it));
                    bad.report(span, self.output.report).offer("Add `.0`", meant).stop()
                });
                number.ok().map(TermKind::Literal)
            }
            Value::Array(list) => {
                list.elements.iter().for_each(|item| self.push_constant(item, terms));
                Some(TermKind::List(list.elements.len()))
            }
            _ => self.wrong(value, "a boolean, a number, a string or a list"),
        };
        terms.push(Term { kind: kind.unwrap_or(TermKind::Broken), span });
    }
}

/// Where in the string `written` each byte of its `value` is, and then its end. Empty if they are
/// the same.
fn offsets_of_unescaped(written: &str, value: &str) -> Vec<usize> {
    let (mut offsets, mut at) = (Vec::new(), 0);
    if written.len() == value.len() {
        return offsets;
    }
    for c in value.chars() {
        offsets.resize(offsets.len() + c.len_utf8(), at);
        at += match written.as_bytes().get(at..) {
            Some([b'\\', b'u', ..]) => r"\u0000".len() * c.len_utf16(),
            Some([b'\\', ..]) => 2,
            _ => c.len_utf8(),
        };
    }
    offsets.push(at);
    offsets
}
