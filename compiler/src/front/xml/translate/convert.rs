//! Gives an entry or a literal the type that is wanted of it, or says why it cannot have that.

use treeherd_vm::format::Id;
use treeherd_vm::{Enum, Type};

use super::{Translator, Value};
use crate::diagnostic::wording::{DECIMAL_COMMA, has_decimal_comma, with_article};
use crate::diagnostic::{self, Advice, Change, Code, Stop};
use crate::front::xml::expand::{Entry, EntryIndex, Sort};
use crate::front::xml::infer::{is_number, is_whole};
use crate::front::xml::{Version, cpp};
use crate::model::{Expr, Literal, Name, TermKind};
use crate::source::Span;

impl Translator<'_, '_> {
    pub(super) fn read(&mut self, entry: EntryIndex, span: Span) -> Result<Value, Stop> {
        let (Entry { name, written, sort, .. }, ty) = (&self.entries[entry], self.types[entry].0);
        self.spend_text(name.len(), span)?;
        self.refuse_list(entry, span)?;
        match *sort {
            Sort::Setting(ref given) => self.given(entry, given, span),
            Sort::Constant => Ok(constant(name, ty, span)),
            Sort::Variant(owner) => Ok(self.variant(owner, &written.text, span)),
            Sort::Ambiguous => {
                let message = format!("several enums have a variant called `{name}`");
                let help =
                    format!("say which is meant in a `.bt` file: `const {name} = Enum.{name}`");
                Err(self.output.report.error(Code::Duplicate, span, message).help(help).stop())
            }
            // It may be a timer.
            Sort::Declared(_) if ty == Type::Duration => {
                Ok(Value::new(Expr::name(&Name { text: name.clone(), span }), ty).cast(ty))
            }
            _ => Ok(Value::new(Expr::name(&Name { text: name.clone(), span }), ty)),
        }
    }

    /// The literal that a `SubTree` has `given` to an entry of its own, for use at `span`.
    pub(super) fn given(
        &mut self,
        entry: EntryIndex,
        given: &Name,
        span: Span,
    ) -> Result<Value, Stop> {
        let (text, ty) = (&given.text, self.types[entry].0);
        self.spend_text(text.len(), span)?;
        let value = if text.is_empty() { self.zero(ty, span) } else { self.parse(text, ty, span) };
        value.ok_or_else(|| {
            self.wrong_entry(entry, &format!("this gives it `{text}`"), given.span)
                .help_with(|| comma_help(text, given.span))
                .help(in_braces("to pass an entry, write its name in braces", text, given.span))
                .stop()
        })
    }

    fn variant(&self, owner: Enum, variant: &str, span: Span) -> Value {
        let (ty, name) = (Type::Enum(owner), |text: &str| Name { text: text.to_owned(), span });
        let owner = Expr::name(&name(&self.declared.enums[owner.index()].name.text));
        Value::new(owner, ty).apply(TermKind::Member(Box::new(name(variant))), ty)
    }

    /// `text` as a port of type `ty` reads it.
    pub(super) fn parse(&mut self, text: &str, ty: Type, span: Span) -> Option<Value> {
        let whole = |number| Value::literal(Literal::Whole(number), span);
        let version = self.version_at(span);
        let integer = || cpp::integer(cpp::numeral(text, version));
        let parsed = match ty {
            Type::String => Some(Value::text(text, span)),
            Type::Bool => cpp::boolean(text).map(|truth| Value::truth(truth, span)),
            Type::Int => integer().filter(|&it| i32::try_from(it).is_ok()).map(whole),
            Type::Long => integer().map(whole),
            Type::Duration if with_unit(text).is_some() => {
                with_unit(text).map(|it| Value::literal(it, span))
            }
            Type::Float | Type::Double | Type::Duration => {
                cpp::real_in(text, version).map(|it| Value::real(it, span))
            }
            Type::Vec2 | Type::Vec3 => {
                let count = if ty == Type::Vec2 { 2 } else { 3 };
                let parts = cpp::items(text)
                    .take(count + 1)
                    .map(|it| self.parse(it.trim(), Type::Float, span));
                let parts = parts.collect::<Option<Vec<_>>>().filter(|it| it.len() == count);
                return Some(Value::list(parts?, ty, span));
            }
            Type::Enum(id) => {
                let owner = &mut self.declared.enums[id.index()];
                if owner.is_guessed && Name::is_legal(text) {
                    owner.add(&Name { text: text.to_owned(), span });
                }
                owner.has(text).then(|| self.variant(id, text, span))
            }
            Type::Handle | Type::Agent if text == "0" => self.zero(ty, span),
            _ => None,
        };
        let named = || Some(constant(text, *self.declared.constants.get(text)?, span));
        match parsed.or_else(named)? {
            value if value.ty == ty => Some(value),
            value => (is_number(value.ty) && is_number(ty)).then(|| value.into_number(ty)),
        }
    }

    pub(super) fn parse_or_refuse(
        &mut self,
        text: &str,
        ty: Type,
        span: Span,
    ) -> Result<Value, Stop> {
        self.parse(text, ty, span).ok_or_else(|| {
            let message = format!("expected {}, but `{text}` is not one", self.a(ty));
            let entry = self
                .output
                .report
                .error(Code::Literal, span, message)
                .help_with(|| comma_help(text, span));
            match ty {
                Type::Enum(id) => {
                    let variants = self.declared.enums[id.index()].variants.iter();
                    entry.one_of(text, variants.map(|it| it.text.as_str()))
                }
                Type::Vec2 | Type::Vec3 => {
                    let meant = text
                        .trim_matches(['(', ')', '[', ']'])
                        .split([',', ' '])
                        .filter(|it| !it.is_empty());
                    let meant = Vec::from_iter(meant);
                    let is_whole = meant.len() == if ty == Type::Vec2 { 2 } else { 3 };
                    let change =
                        is_whole.then(|| Change::rename(span, Some(text), &meant.join(";")));
                    entry
                        .help("write its components as in `1;2.5`")
                        .offer("Separate them with `;`", change)
                }
                _ if Name::is_legal(text) => {
                    let help = format!(
                        "for an entry write `{{{text}}}`; a constant is declared in a `.bt` file"
                    );
                    entry.help(in_braces(&help, text, span))
                }
                _ => entry,
            }
            .stop()
        })
    }

    /// The number that all of `text` is, or names.
    pub(super) fn whole_text(&mut self, text: &str, span: Span) -> Option<Value> {
        match (text.parse(), cpp::number(text)) {
            (Ok(whole), Some(_)) => Some(Value::literal(Literal::Whole(whole), span)),
            (_, Some(real)) => Some(Value::real(real, span)),
            _ if cpp::real_in(text, Version::V3).is_some() => None,
            _ => self.parse(text, Type::Double, span),
        }
    }

    /// `value` as a `ty`, if it can be one.
    pub(super) fn fit(&mut self, value: Value, ty: Type) -> Option<Value> {
        let has_fraction =
            |text| cpp::real_in(text, Version::V3).is_some_and(|number| number.fract() != 0.0);
        match &value.literal {
            _ if value.ty == ty => Some(value),
            Some(Literal::Text(text)) if is_whole(ty) && has_fraction(text) => None,
            Some(Literal::Text(text)) => self.parse(text, ty, value.span()),
            _ => (is_number(value.ty) && is_number(ty)).then(|| value.into_number(ty)),
        }
    }

    /// What an entry gives to a port of type `ty`.
    pub(super) fn entry_as(
        &mut self,
        entry: EntryIndex,
        ty: Type,
        span: Span,
    ) -> Result<Value, Stop> {
        let value = self.read(entry, span)?;
        let is_textual = value.ty == Type::String || ty == Type::String;
        self.fit(value, ty).ok_or_else(|| {
            let what = format!("this port takes {}", self.a(ty));
            let help = "text is neither made nor parsed while a tree runs: give both one type";
            self.wrong_entry(entry, &what, span).help_with(|| is_textual.then_some(help)).stop()
        })
    }

    /// Reports that `what` is so, although `entry` has another type.
    pub(super) fn wrong_entry(
        &mut self,
        entry: EntryIndex,
        what: &str,
        span: Span,
    ) -> diagnostic::Entry<'_> {
        let (name, (ty, reason)) = (&self.entries[entry].written.text, self.types[entry]);
        let found = match self.entries[entry].list {
            Some(_) => format!("a `list<{}>`", self.declared.type_name(ty)),
            None => self.a(ty),
        };
        let message = format!("{what}, but `{name}` is {found}");
        let error = self.output.report.error(Code::Type, span, message);
        if reason == span {
            error
        } else {
            error.related(reason, "it has that type because of this")
        }
    }

    /// The name of `ty` with its article.
    pub(super) fn a(&self, ty: Type) -> String {
        with_article(&self.declared.type_name(ty))
    }

    /// What stands in for a value that is not given.
    pub(super) fn zero(&mut self, ty: Type, span: Span) -> Option<Value> {
        match ty {
            Type::Handle | Type::Agent => Some(Value::new(
                Expr::of(TermKind::Literal(Literal::Word("none".into())), span),
                ty,
            )),
            Type::String => Some(Value::text("", span)),
            Type::Vec2 => self.parse("0;0", ty, span),
            Type::Vec3 => self.parse("0;0;0", ty, span),
            Type::Enum(id) => Some(self.variant(
                id,
                &self.declared.enums[id.index()].variants.first()?.text,
                span,
            )),
            _ => self.parse("0", ty, span),
        }
    }
}

fn constant(name: &str, ty: Type, span: Span) -> Value {
    let value = Value::new(Expr::name(&Name { text: name.to_owned(), span }), ty);
    // It may be a number that has no type yet.
    if matches!(ty, Type::Long | Type::Double) { value.cast(ty) } else { value }
}

/// Advice for the `text` at `span`, if it has a decimal comma.
pub(super) fn comma_help(text: &str, span: Span) -> Option<Advice> {
    let has_one = text.split(';').any(|item| has_decimal_comma(item.trim()));
    has_one
        .then(|| Advice::new(DECIMAL_COMMA).by_renaming(span, Some(text), &text.replace(',', ".")))
}

/// The `help`, with the change that makes the `text` at `span` an entry, if it is a name.
pub(super) fn in_braces(help: &str, text: &str, span: Span) -> Advice {
    match Name::is_legal(text) {
        true => Advice::new(help).by_renaming(span, Some(text), &format!("{{{text}}}")),
        false => help.into(),
    }
}

/// A time with one of our units.
fn with_unit(text: &str) -> Option<Literal> {
    Literal::number(text).ok().filter(|literal| matches!(literal, Literal::Duration(_)))
}
