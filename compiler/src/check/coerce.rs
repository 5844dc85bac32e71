//! Gives a value the type that is wanted of it, or says why it cannot have that.

use treeherd_vm::format::{Binary, Expr, Id, KeyId, List, ListId, Op, Raw, Unary};
use treeherd_vm::{Enum, Type};

use super::choice::Choice;
use super::division::{Rounding, division_help};
use super::number::Number;
use super::types::Sort;
use super::value::is_number;
use super::{Checker, Operand, Value};
use crate::diagnostic::wording::{DECIMAL_COMMA, has_decimal_comma};
use crate::diagnostic::{Advice, Change, Code, Entry};
use crate::marks::Mark;
use crate::model::{Literal, notation};
use crate::source::Span;
use crate::template::Local;
use crate::{fold, limits};

impl Checker<'_> {
    /// The code of `operand` as the argument for a `sort`; for an `out` one, a reading of the key.
    pub(super) fn fit(&mut self, operand: Operand, sort: Sort) -> Option<Expr> {
        match (sort, &operand.value) {
            (Sort::Value(ty), _) => self.coerce(operand, ty),
            (Sort::Out(_) | Sort::Timer | Sort::OutTimer, Value::Unknown) => {
                let ty =
                    if let Sort::Out(ty) = sort { self.type_name(ty) } else { "timer".to_owned() };
                self.offer_key(operand.span, ty);
                None
            }
            (Sort::Unknown | Sort::Node, _) | (_, Value::Unknown) => None,
            (Sort::List(ty), &Value::List(list)) => Some(vec![Op::List(self.list(list, ty)?)]),
            (Sort::List(ty), Value::TypedList(found, code)) if ty == *found => Some(code.clone()),
            (Sort::List(ty), _) => {
                let wanted = format!("a `list<{}>`", self.type_name(ty));
                let is_item = match &operand.value {
                    Value::Typed(found, code) => *found == ty && fold::constant(code).is_some(),
                    value => value.number().is_some_and(|it| it.as_type(ty).is_some()),
                };
                let brackets = [(operand.span.before(), "["), (operand.span.after(), "]")];
                self.mismatch(&operand, &wanted)
                    .help("a list is written as in `[1, 2, 3]`")
                    .fix("Wrap in `[...]`", brackets.into_iter().filter(|_| is_item));
                None
            }
            (Sort::Timer, &Value::Timer(key)) => Some(vec![Op::Key(key)]),
            (Sort::Timer, _) => {
                self.mismatch(&operand, "a `timer`").help("name a key that is declared as one");
                None
            }
            (Sort::Out(_) | Sort::OutList(_) | Sort::OutTimer, _) => {
                self.out_argument(operand, sort)
            }
        }
    }

    /// Whether `key` is one of the agent's own, and so can be an `out` argument.
    pub(super) fn can_be_out(&self, key: KeyId) -> bool {
        match Local::of(key) {
            Some(_) => self.sort_of_key(key).is_out(),
            None => self.out.module.keys[key].home.is_per_agent(),
        }
    }

    fn out_argument(&mut self, operand: Operand, sort: Sort) -> Option<Expr> {
        let Some(key) = operand.value.key().filter(|&key| self.can_be_out(key)) else {
            self.report
                .error(Code::Type, operand.span, "an `out` argument must be a key of the agent")
                .help("name a `blackboard` key, or an `out` parameter of this tree");
            return None;
        };
        let (found, (_, ty)) = (self.sort_of_key(key), sort.typing());
        let wanted = match (sort, operand.value.clone()) {
            (Sort::OutTimer, Value::Timer(_)) => return Some(vec![Op::Key(key)]),
            (Sort::Out(_), Value::Typed(_, code)) | (_, Value::TypedList(_, code))
                if found == sort =>
            {
                return Some(code);
            }
            (Sort::Out(_), _) if found.is_timer() => {
                self.report
                    .error(
                        Code::Type,
                        operand.span,
                        "a `timer` can be the argument only of an `out` parameter that is one",
                    )
                    .help("pass a `duration` key, and then `set` the timer to that");
                return None;
            }
            (Sort::OutTimer, _) => "a `timer`".to_owned(),
            (Sort::OutList(_), _) => format!("a `list<{}>`", self.type_name(ty)),
            _ => self.a(ty),
        };
        self.mismatch(&operand, &format!("a key that is {wanted}"));
        None
    }

    /// The code of `operand` as a `ty`.
    pub(super) fn coerce(&mut self, operand: Operand, ty: Type) -> Option<Expr> {
        let span = operand.span;
        let value = match operand.value {
            Value::Unknown => {
                self.offer_value(span, ty);
                return None;
            }
            Value::Typed(found, code) if found == ty => return Some(code),
            Value::None if self.has_none(ty) => Raw::ZERO,
            Value::Timer(key) if ty == Type::Bool => return Some(vec![Op::Counting(key)]),
            Value::Number(number) if is_number(ty) || ty == Type::Duration => {
                let constant = Op::Const(ty, self.number(number, ty, span)?);
                let mark = number.named.map(|id| Mark::Use(id).op());
                return Some([constant].into_iter().chain(mark).collect());
            }
            Value::Choice(choice) if is_number(ty) || ty == Type::Duration => {
                return self.fill(choice, ty);
            }
            Value::Word(ref word) if !is_number(ty) && ty != Type::Bool => {
                self.word(word, ty, span)?
            }
            Value::List(list) if matches!(ty, Type::Vec2 | Type::Vec3) => {
                self.count_components(ty, self.written_lists[list].len(), span)?;
                return self.vector(ty, self.written_lists[list].clone(), span);
            }
            _ => {
                let help = self.conversion_help(&operand, ty);
                self.mismatch(&operand, &self.a(ty)).help_with(|| help);
                return None;
            }
        };
        Some(vec![Op::Const(ty, value)])
    }

    /// The code of any number as a `ty`, where its own type is of no consequence.
    pub(super) fn widen(&mut self, operand: Operand, ty: Type) -> Option<Expr> {
        match operand.value {
            Value::Typed(found, mut code) if is_number(found) && found != ty => {
                if matches!(ty, Type::Float | Type::Double) {
                    self.use_as_fraction(&operand.rounding, ty, division_help(ty));
                }
                fold::push(&mut code, 0, Op::Unary(Unary::Convert(ty)));
                Some(code)
            }
            Value::Typed(found, _) if is_number(found) => self.coerce(operand, ty),
            Value::Number(_) | Value::Choice(_) | Value::Unknown => self.coerce(operand, ty),
            _ => {
                self.mismatch(&operand, "a number").help_with(|| operand.usage());
                None
            }
        }
    }

    fn number(&mut self, number: Number, ty: Type, span: Span) -> Option<Raw> {
        let value = number.as_type(ty);
        if value.is_some() {
            if number.rounded_at.is_some() && !matches!(ty, Type::Int | Type::Long) {
                let help = match ty {
                    Type::Duration => "give the left side a unit, as in `1s / 2`",
                    _ => "give one side a decimal point, as in `1.0 / 2`, to keep the fraction",
                };
                let (division, is_direct) = (number.rounded_at, number.rounded_at == Some(span));
                let rounding = Rounding { division, is_direct, ..Rounding::default() };
                self.use_as_fraction(&rounding, ty, help.to_owned());
            }
        } else if ty == Type::Duration {
            let help = Advice::new("write it as in `250ms`, `1.5s` or `2min`");
            let help = [("s", "seconds"), ("ms", "milliseconds")]
                .into_iter()
                .fold(help, |help, (unit, name)| {
                    help.by(format!("Make it {name}"), [Change::Unit(span, unit)])
                });
            self.report.error(Code::Type, span, "a duration needs a unit").help(help);
        } else if number.is_whole() || ty == Type::Float {
            let message = format!("this number does not fit in {}", self.a(ty));
            let wider = self.type_name(number.widest_type());
            self.report
                .error(Code::OutOfRange, span, message)
                .help(format!("a `{wider}` holds it"));
        } else {
            let message = format!("expected {}, but this is a decimal number", self.a(ty));
            let help = "write a whole number, or convert what it goes with, as in `float(x) * 0.5`";
            self.report.error(Code::Type, span, message).help(help);
        }
        value
    }

    fn word(&mut self, word: &str, ty: Type, span: Span) -> Option<Raw> {
        self.words.spend(word.len(), span, self.report).ok()?;
        let help = match (ty, Literal::number(word)) {
            (Type::String, _) => return self.text(word, span),
            _ if word == "none" && self.has_none(ty) => return Some(Raw::ZERO),
            _ if self.roots.is_type(ty) => return self.tree_named(word, span),
            (Type::Enum(id), _) => {
                // So that a leaf can take a comparison, as an enum with the variant `Less` and so on.
                let variant_name = notation::comparison(word).map(|op| format!("{op:?}"));
                return self.variant(id, variant_name.as_deref().unwrap_or(word), span);
            }

            (Type::Duration, Ok(Literal::Duration(nanos))) => return Some(Raw::of(nanos)),
            (Type::Duration, _) if has_decimal_comma(word) => DECIMAL_COMMA,
            (Type::Duration, _) => "write a number and its unit, as in \"250ms\" or \"1.5s\"",
            (Type::Handle, _) => "the only handle that can be written is \"none\"",
            (Type::Agent, _) => "the only agent that can be written is \"none\"",
            _ => "write a list of its components",
        };
        let message = format!("expected {}, but this text is not one", self.a(ty));
        let pointed = word.replace(',', ".");
        let meant =
            [Literal::respelt(&pointed), Some(format!("{word}s")), Some(format!("{word}ms"))];
        let is_meant = |it: &String| {
            ty == Type::Duration && matches!(Literal::number(it), Ok(Literal::Duration(_)))
        };
        let meant = meant
            .into_iter()
            .flatten()
            .filter(is_meant)
            .take(if word.ends_with(char::is_alphabetic) { 1 } else { 2 });
        let help =
            meant.fold(Advice::new(help), |help, it| help.by_renaming(span, Some(word), &it));
        self.report.error(Code::Type, span, message).help(help);
        None
    }

    /// The value of a string.
    pub(super) fn text(&mut self, text: &str, span: Span) -> Option<Raw> {
        let texts = &mut self.out.module.texts;
        if !self.texts.contains_key(text) {
            limits::STRINGS.check(texts.len() + 1, span, self.report).ok()?;
            self.texts.insert(text.to_owned(), texts.add(text.to_owned()));
        }
        Some(Raw::from_word(self.texts[text].0))
    }

    pub(super) fn variant(&mut self, id: Enum, name: &str, span: Span) -> Option<Raw> {
        let variants = self.variants[id.index()].as_ref()?;
        let position = variants.get(name);
        if let Some(declared) = variants.span(name) {
            self.observe_member(name, span, declared);
        } else {
            let def = &self.out.module.enums[id];
            let message = format!("`{}` has no variant called `{name}`", def.name);
            let variants = def.variants.iter().map(String::as_str);
            self.report.error(Code::UnknownName, span, message).one_of(name, variants);
        }
        position.map(Raw::from_word)
    }

    /// The row for a written list with items of type `ty`. A constant's list is stored once.
    fn list(&mut self, written: usize, ty: Type) -> Option<ListId> {
        if let Some(&known) = self.lists.get(&(written, ty)) {
            return known;
        }
        let items = (0..self.written_lists[written].len()).map(|at| {
            let item = self.written_lists[written][at].clone();
            let span = item.span;
            let value = fold::constant(&self.coerce(item, ty)?);
            if value.is_none() {
                self.report.error(Code::NotConstant, span, "the items of a list must be constant");
            }
            value
        });
        // Every item is checked, also after one with an error.
        let items: Option<_> = items.collect::<Vec<_>>().into_iter().collect();
        let id = items.map(|items| self.out.module.lists.add(List { ty, items }));
        self.lists.insert((written, ty), id);
        id
    }

    /// The code of a `vec2` or `vec3` with these components.
    pub(super) fn vector(&mut self, ty: Type, parts: Vec<Operand>, span: Span) -> Option<Expr> {
        self.count_components(ty, parts.len(), span)?;
        let parts: Vec<_> = parts.into_iter().map(|part| self.coerce(part, Type::Float)).collect();
        parts
            .into_iter()
            .reduce(|a, b| Some(fold::apply(Op::Binary(Binary::Join), vec![a?, b?])))?
    }

    fn count_components(&mut self, ty: Type, given: usize, span: Span) -> Option<()> {
        let count = if ty == Type::Vec2 { 2 } else { 3 };
        if given != count {
            let message = format!("a `{ty}` has {count} components, not {given}");
            self.report.error(Code::Arguments, span, message);
        }
        (given == count).then_some(())
    }

    /// What `value` is, with its article.
    pub(super) fn describe(&self, value: &Value) -> String {
        match value {
            Value::Typed(ty, _) => self.a(*ty),
            Value::TypedList(ty, _) => format!("a `list<{}>`", self.type_name(*ty)),
            Value::Number(number) | Value::Choice(Choice { widest: number, .. }) => {
                format!("a {} number", if number.is_whole() { "whole" } else { "decimal" })
            }
            Value::Timer(_) => "a `timer`".to_owned(),
            Value::None => "`none`".to_owned(),
            Value::Word(_) => "text".to_owned(),
            Value::List(_) => "a list".to_owned(),
            Value::Unknown => "unknown".to_owned(),
        }
    }

    pub(super) fn mismatch(&mut self, found: &Operand, wanted: &str) -> Entry<'_> {
        let message = format!("expected {wanted}, but this is {}", self.describe(&found.value));
        self.report.error(Code::Type, found.span, message)
    }
}
