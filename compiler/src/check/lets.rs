//! `let`s: each is checked once, and its code is copied to wherever it is used.

use std::rc::Rc;

use treeherd_vm::Type;
use treeherd_vm::format::{Expr, LetDef, Op};

use super::division::Rounding;
use super::scope::{Locals, Symbol};
use super::types::{Callable, Owner, Sort};
use super::{Checker, Operand, Value};
use crate::diagnostic::{Change, Code};
use crate::fold;
use crate::graph::{self, Edge};
use crate::marks::{self, LetId, Mark};
use crate::model::{Callee, Let, Term, TermKind};
use crate::source::Span;
use crate::substitute::Substitution;
use crate::template::{Local, key_of};

/// A `let`, as its uses need it. It is cheap to clone.
#[derive(Clone)]
pub struct Definition {
    pub callable: Callable,
    /// With a [`Local`] for each parameter. `Unknown` until it has been checked.
    pub value: Rc<Value>,
    /// Whether it is a constant or reads one, and so may be a setting.
    is_tunable: bool,
    /// That of its value, in terms of its own parameters.
    pub rounding: Rounding,
}

impl Definition {
    /// The rounding of a use with these `args`.
    pub fn rounding_of_use(&self, callee: &Callee, args: &[Operand]) -> Rounding {
        let params = &self.callable.params;
        let reaches_value = |&(at, _): &(usize, &Operand)| match &callee.labels[at] {
            Some(label) => {
                self.rounding.params.iter().any(|&it| params[it].name.text == label.text)
            }
            None => self.rounding.params.contains(&at),
        };
        let passed = args.iter().enumerate().filter(reaches_value).map(|(_, arg)| &arg.rounding);
        let passed = Rounding::of(passed);
        Rounding { division: self.rounding.division.or(passed.division), ..passed }
    }
}

impl Checker<'_> {
    /// Checks each `let` after those that it uses.
    pub(super) fn lets(&mut self, lets: &[Let]) {
        for Let { signature, .. } in lets {
            let (header, callable) = (&signature.header, self.callable(signature, Owner::Let));
            self.refuse_condition_of_same_name(&callable);
            let (name, params) = (header.name.text.clone(), callable.params.len() as u8);
            self.out.lets.push(LetDef { name, doc: header.doc.clone(), params });
            let value = Rc::new(Value::Unknown);
            self.lets.push(Definition {
                callable,
                value,
                is_tunable: false,
                rounding: Rounding::default(),
            });
        }
        let edges: Vec<_> =
            lets.iter().zip(&self.lets).map(|(it, def)| self.lets_in(it, def)).collect();
        let order = graph::dependencies_first(&edges, |cycle| {
            let route = cycle.route(|at| &lets[at].signature.header.name.text);
            self.report
                .error(
                    Code::Cycle,
                    cycle.span,
                    format!("a `let` cannot be made from itself: {route}"),
                )
                .help("it holds no value of its own; to build on an earlier value, `set` a key");
        });
        order.into_iter().for_each(|at| self.define(at, &lets[at]));
    }

    /// Both could be meant by the name in an expression, with arguments or without.
    fn refuse_condition_of_same_name(&mut self, callable: &Callable) {
        let name = &callable.name;
        if let Some(at) = self.condition(&name.text) {
            self.report
                .error(Code::Duplicate, name.span, format!("`{}` is declared twice", name.text))
                .related(self.leaves[at].name.span, "it is also this condition");
        }
    }

    /// The `let`s that the value of another mentions.
    fn lets_in(&self, Let { value, .. }: &Let, def: &Definition) -> Vec<Edge> {
        let is_param = |name: &str| def.callable.params.iter().any(|it| it.name.text == name);
        let used = |term: &Term| match &term.kind {
            TermKind::Name(name) => match self.scope.values.get(name)? {
                Symbol::Let(at) if !is_param(name) => Some(at),
                _ => None,
            },
            TermKind::Call(callee) => self.called_let(callee),
            _ => None,
        };
        value.0.iter().filter_map(|term| Some(Edge { to: used(term)?, span: term.span })).collect()
    }

    /// The `let` that `callee` means. One without parameters leaves a function of its name to calls
    /// with arguments, so that `let distance = distance(a, b)` is no cycle.
    pub(super) fn called_let(&self, callee: &Callee) -> Option<usize> {
        let name = &callee.name.text;
        let Symbol::Let(at) = self.scope.values.get(name)? else { return None };
        // Constants and defaults are checked before any `let` has a signature.
        let has_params = self.scope.let_has_params[at];
        (has_params || callee.labels.is_empty() || !super::functions::is_builtin(name))
            .then_some(at)
    }

    fn define(&mut self, at: usize, Let { signature, ty, value }: &Let) {
        let (callable, was_incomplete) = (self.lets[at].callable.clone(), self.scope.incomplete);
        self.scope.incomplete |= callable.damaged;
        (self.locals, self.allowed) = (Locals::default(), signature.header.allowed);
        (self.constant_only, self.read_constant) = (false, false);
        callable.params.iter().for_each(|param| _ = self.declare_local(&param.name, param.sort));

        let sort =
            ty.as_ref().map(|ty| self.sort_of(callable.name.span, ty, false, Owner::Constant));
        let operand = self.operand(value);
        let rounding = operand.rounding.clone();
        let mut value = match (sort, &operand.value) {
            (None, &Value::List(list)) => {
                let name = &callable.name.text;
                let help = format!("write `vec2(...)` for a vector, or give `{name}` a type");
                let message = "nothing says what type this list has";
                let (vector, Span { start, end, .. }) =
                    (self.evident_type(&operand.value), operand.span);
                let brackets = vector.into_iter().flat_map(|ty| {
                    [
                        (Span { end: start + 1, ..operand.span }, format!("{ty}(")),
                        (Span { start: end - 1, ..operand.span }, ")".to_owned()),
                    ]
                });
                let is_written =
                    matches!(value.0.last().map(|term| &term.kind), Some(TermKind::List(_)));
                let types =
                    self.written_lists[list].iter().filter_map(|it| self.plain_type_of(&it.value));
                let item = types.max_by_key(|ty| matches!(ty, Type::Float | Type::Double));
                let typed = item.filter(|_| callable.params.is_empty()).map(|item| {
                    Change::Retype(callable.name.span, format!("list<{}>", self.type_name(item)))
                });
                self.report
                    .error(Code::Type, operand.span, message)
                    .help(help)
                    .fix("Make it a vector", brackets.filter(|_| is_written))
                    .offer("Make it a list", typed);
                Value::Unknown
            }
            // Its code has to be known before it is copied.
            (None, Value::Choice(choice)) => {
                let sort = Sort::Value(choice.widest.natural_type());
                self.declared_value(operand, Some(sort)).unwrap_or(Value::Unknown)
            }
            _ => self.declared_value(operand, sort).unwrap_or(Value::Unknown),
        };

        self.observe_value(&callable.name, &value);
        let id = LetId(at as u16);
        let is_constant = match &mut value {
            Value::Typed(_, code) => {
                let is_constant = fold::constant(code).is_some();
                *code = marked(code, id);
                is_constant
            }
            Value::Number(number) => {
                number.named = callable.params.is_empty().then_some(id);
                true
            }
            Value::TypedList(_, code) => matches!(code[..], [Op::List(_)]),
            Value::Timer(_) => false,
            Value::None | Value::Choice(_) | Value::Word(_) | Value::List(_) | Value::Unknown => {
                true
            }
        };
        let callable = Callable { params: self.with_uses(&callable.params), ..callable };
        let is_tunable = is_constant || self.read_constant;
        self.lets[at] = Definition { callable, value: Rc::new(value), is_tunable, rounding };
        self.scope.incomplete = was_incomplete;
    }

    /// The value of a use of the `let` at `at`.
    pub(super) fn use_let(
        &mut self,
        at: usize,
        callee: &Callee,
        args: Vec<Operand>,
        span: Span,
    ) -> Option<Value> {
        self.scope.used.insert(Symbol::Let(at));
        if self.constant_only {
            let name = &callee.name.text;
            let declared = self.scope.values.span(name).filter(|_| self.scope.let_is_fixed[at]);
            self.report
                .error(
                    Code::NotConstant,
                    span,
                    format!("`{name}` is a `let`, but a constant is needed here"),
                )
                .help("a `let` is worked out as the tree runs; declare a fixed value with `const`")
                .offer(format!("Make `{name}` a `const`"), declared.map(Change::MakeConstant));
            return None;
        }
        let Definition { callable, value, is_tunable, .. } = self.lets[at].clone();
        self.read_constant |= is_tunable;
        let args = self.bind(&callable, callee, args)?;
        let mut inlined = |code: &[Op]| {
            // A default with an error has no code.
            let args = Some(Substitution(&args)).filter(|_| !args.iter().any(Vec::is_empty))?;
            self.inlined.spend(args.length(code), span, self.report).ok()?;
            Some(args.apply(code, &self.out.module))
        };
        Some(match &*value {
            Value::Typed(ty, code) => Value::Typed(*ty, inlined(code)?),
            Value::TypedList(ty, code) => Value::TypedList(*ty, inlined(code)?),
            &Value::Timer(key) => Value::Timer(key_of(&inlined(&[Op::Key(key)])?)?),
            untyped => untyped.clone(),
        })
    }

    /// Takes the marks out of `code`, where it matters whether it is just a key or a constant.
    pub(super) fn see_through_lets(&self, code: &mut Expr) {
        marks::remove(code, &self.out.module);
    }

    /// `operand` as the value of a constant or a `let`, whose type is `sort` if it has one.
    pub(super) fn declared_value(&mut self, operand: Operand, sort: Option<Sort>) -> Option<Value> {
        match sort {
            None => Some(operand.value),
            Some(sort @ Sort::Value(ty)) => Some(Value::Typed(ty, self.fit(operand, sort)?)),
            Some(sort @ Sort::List(ty)) => Some(Value::TypedList(ty, self.fit(operand, sort)?)),
            Some(Sort::Timer | Sort::Out(_) | Sort::OutList(_) | Sort::OutTimer) => None,
            Some(Sort::Node | Sort::Unknown) => None,
        }
    }
}

/// The `code` of the `let` `id`, with a mark after each reading of a parameter and after the whole.
fn marked(code: &[Op], id: LetId) -> Expr {
    let mark = |op| match op {
        Op::Key(key) => Local::of(key).map(|Local(at)| Mark::Argument(id, at as u8)),
        Op::Changed(key) | Op::Counting(key) => {
            Local::of(key).map(|Local(at)| Mark::Key(id, at as u8))
        }
        Op::ListKey(_) | Op::Length | Op::Item | Op::Random => None,
        Op::Const(..) | Op::List(_) | Op::Out(_) | Op::Ask(_) | Op::Chance => None,
        Op::Delivered(_) | Op::Count(_) | Op::Field(..) => None,
        Op::Unary(_) | Op::Binary(_) | Op::Ternary(_) | Op::And | Op::Or => None,
        Op::Remote(_) | Op::Myself => None,
    };
    let ops = code.iter().flat_map(|&op| [op].into_iter().chain(mark(op).map(Mark::op)));
    ops.chain([Mark::Use(id).op()]).collect()
}
