//! Tells the [`Observer`](crate::observer::Observer), if there is one, of names and types.

use treeherd_vm::Type;

use super::scope::Symbol;
use super::{Checker, Sort, Value};
use crate::fold;
use crate::model::Name;
use crate::observer::Typing;
use crate::source::Span;

impl Checker<'_> {
    /// The `name` at `span` means `symbol`.
    pub(super) fn observe(&mut self, symbol: Symbol, name: &str, span: Span) {
        let Some(observer) = &mut self.observer else { return };
        let declared = match symbol {
            Symbol::Local(at) => Some(self.locals.list[at].declared),
            Symbol::Leaf(_) | Symbol::Tree(_) => self.scope.nodes.span(name),
            _ => self.scope.values.span(name),
        };
        declared.into_iter().for_each(|declared| observer.resolved(span, name, declared));
    }

    /// `name` means the variant, field or parameter that is declared at `declared`.
    pub(super) fn observe_member(&mut self, name: &str, span: Span, declared: Span) {
        if let Some(observer) = &mut self.observer {
            observer.resolved(span, name, declared);
        }
    }

    /// The key, parameter, field or item `name` holds a `sort`.
    pub(super) fn observe_sort(&mut self, name: &Name, sort: Sort) {
        if let Some(observer) = &mut self.observer {
            observer.typed(name, Typing { sort, constant: None, is_untyped_number: false });
        }
    }

    /// The constant or `let` `name` stands for `value`.
    pub(super) fn observe_value(&mut self, name: &Name, value: &Value) {
        let Some(observer) = &mut self.observer else { return };
        let (sort, constant) = match value {
            Value::Typed(ty, code) => (Sort::Value(*ty), fold::constant(code)),
            Value::Number(it) => (Sort::Value(it.natural_type()), it.as_type(it.natural_type())),
            Value::Choice(choice) => (Sort::Value(choice.widest.natural_type()), None),
            Value::TypedList(ty, _) => (Sort::List(*ty), None),
            Value::Timer(_) => (Sort::Timer, None),
            Value::Word(_) => (Sort::Value(Type::String), None),
            Value::None => (Sort::Value(Type::Handle), None),
            Value::List(_) | Value::Unknown => return,
        };
        let is_untyped_number = value.number().is_some();
        observer.typed(name, Typing { sort, constant, is_untyped_number });
    }
}
