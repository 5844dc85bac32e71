//! Asks the checker about single names and expressions, without checking any tree.

mod overloads;

pub use overloads::{Overload, function_names, function_overloads, operator_overloads};
use treeherd_vm::Type;

pub use super::expressions::BUILTIN_VALUES;
pub use super::overloads::is_scaling;
use super::scope::LocalInfo;
pub use super::scope::Symbol;
use super::types::{Owner, Sort};
use super::{Checker, Operand, Value};
use crate::diagnostic::Report;
use crate::model::{Callee, Expr, Model, Name, Variable};
use crate::source::Span;

/// The number types, of which a whole number can be any and a decimal the last two.
pub const NUMBERS: [Type; 4] = [Type::Int, Type::Long, Type::Float, Type::Double];

/// Where a value can stand.
#[derive(Default)]
pub struct Typing {
    /// Each sort of parameter that takes it. There are none if it has an error.
    pub sorts: Vec<Sort>,
    /// Whether `changed` takes it.
    pub is_watchable: bool,
}

impl Typing {
    /// The types that it can have as a plain value.
    pub fn types(&self) -> impl Iterator<Item = Type> {
        self.sorts.iter().filter_map(|&it| if let Sort::Value(ty) = it { Some(ty) } else { None })
    }

    /// The type of its items, if it is a list.
    pub fn item(&self) -> Option<Type> {
        self.sorts.iter().find_map(|&it| if let Sort::List(ty) = it { Some(ty) } else { None })
    }
}

/// A checker that has seen a program's declarations. What it reports is dropped.
pub struct Probe<'a> {
    checker: Checker<'a>,
    tree_type: Type,
}

impl<'a> Probe<'a> {
    /// `at` is the place that the questions are about.
    pub fn new(model: &Model, at: Span, report: &'a mut Report) -> Self {
        let mut checker = Checker::new(model, report, None);
        // Spares the search for a name that was meant.
        checker.scope.incomplete = true;
        checker.declarations(model);
        checker.lets(&model.lets);
        (checker.locals, checker.constant_only) = (Default::default(), false);
        Self { tree_type: checker.tree_type(at), checker }
    }

    /// The checker, with an empty report: it does no work once that is full.
    fn checker(&mut self) -> &mut Checker<'a> {
        *self.checker.report = Report::default();
        &mut self.checker
    }

    /// The type `tree`.
    pub fn tree_type(&self) -> Type {
        self.tree_type
    }

    /// Puts the parameters and private keys of a tree or a `let` in scope.
    pub fn enter(&mut self, params: &[Variable], keys: &[Variable]) {
        for param in params {
            let sort = self.sort(param);
            self.checker.declare_local(&param.header.name, sort);
        }
        for key in keys {
            let sort = self.sort(key).as_out().unwrap_or(Sort::Unknown);
            self.checker.declare_local(&key.header.name, sort);
        }
    }

    /// Puts the item of a `for` in scope. `ty` is `None` if its list has an error.
    pub fn enter_loop(&mut self, item: &Name, ty: Option<Type>) {
        let locals = &mut self.checker.locals;
        locals.items.replace(&item.text, Some((locals.list.len(), item.span)));
        locals.list.push(LocalInfo::new(item.span, ty.map_or(Sort::Unknown, Sort::Value)));
    }

    /// What `variable` is declared to hold.
    pub fn sort(&mut self, variable: &Variable) -> Sort {
        let has_capacity = variable.ty.as_ref().is_some_and(|ty| ty.capacity.is_some());
        self.checker.sort(variable, if has_capacity { Owner::Blackboard } else { Owner::Tree })
    }

    pub fn type_name(&self, ty: Type) -> String {
        self.checker.type_name(ty)
    }

    pub fn value_symbol(&self, name: &str) -> Option<Symbol> {
        let locals = &self.checker.locals;
        let local = locals.items.get(name).or(locals.names.get(name));
        local.map(Symbol::Local).or(self.checker.scope.values.get(name))
    }

    pub fn node_symbol(&self, name: &str) -> Option<Symbol> {
        self.checker.scope.nodes.get(name)
    }

    /// The `let` or condition that `name(...)` calls in an expression, in place of any function.
    pub fn called(&mut self, name: &Name) -> Option<Symbol> {
        let callee = Callee { name: name.clone(), labels: vec![None] };
        let called = self.checker.called_let(&callee).map(Symbol::Let);
        called.or_else(|| self.checker.condition(&name.text).map(Symbol::Leaf))
    }

    pub fn expression(&mut self, expr: &Expr) -> Typing {
        let operand = self.checker().operand(expr);
        self.typing(operand)
    }

    /// The value of the `let` at `at`, whatever its arguments.
    pub fn result(&mut self, at: usize) -> Typing {
        let definition = &self.checker.lets[at];
        let mut value = Value::clone(&definition.value);
        // Its code reads its own parameters, which are not in scope.
        match &mut value {
            _ if definition.callable.params.is_empty() => {}
            Value::Typed(_, code) | Value::TypedList(_, code) => code.clear(),
            Value::Timer(_) => value = Value::Typed(Type::Bool, Vec::new()),
            _ => {}
        }
        self.typing(Operand::new(value, definition.callable.name.span))
    }

    fn typing(&mut self, mut operand: Operand) -> Typing {
        let values = |types: &[Type]| Vec::from_iter(types.iter().copied().map(Sort::Value));
        let mut sorts = match operand.value {
            Value::Typed(ty, ref mut code) => {
                self.checker.see_through_lets(code);
                values(&[ty])
            }
            Value::TypedList(ty, _) => vec![Sort::List(ty)],
            Value::Timer(_) => vec![Sort::Timer, Sort::Value(Type::Bool)],
            Value::None => values(&[Type::Handle, Type::Agent, self.tree_type]),
            Value::Number(_) | Value::Choice(_) => {
                let is_whole = operand.value.number().is_some_and(|it| it.is_whole());
                values(&NUMBERS[if is_whole { 0 } else { 2 }..])
            }
            Value::Word(_) => values(&[Type::String]),
            Value::List(_) => {
                let vector = self.checker.evident_type(&operand.value).map(Sort::Value);
                let list = self.checker().any_list(operand.clone(), None);
                vector.into_iter().chain(list.map(|(ty, _)| Sort::List(ty))).collect()
            }
            Value::Unknown => Vec::new(),
        };
        let Some(key) = operand.value.key() else { return Typing { sorts, is_watchable: false } };
        if self.checker.can_be_out(key) {
            sorts.push(self.checker.sort_of_key(key));
        }
        Typing { sorts, is_watchable: self.checker.watch(key) }
    }
}
