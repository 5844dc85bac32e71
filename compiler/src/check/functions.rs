//! Calls in expressions: conditions, the built-in functions, and conversions.

use treeherd_vm::Type;
use treeherd_vm::format::{Binary, Id, LeafId, Op, Unary};

use super::scope::Symbol;
use super::types::builtin_type;
use super::{Checker, Operand, Value};
use crate::diagnostic::Code;
use crate::diagnostic::wording::count;
use crate::model::{Callee, Name, TYPES};
use crate::source::Span;

#[derive(Clone, Copy)]
enum Function {
    Unary(Unary),
    Binary(Binary),
    Clamp,
    Distance,
    Chance,
    Changed,
    Convert(Type),
}

/// Each function, and a call of it that shows its parameters.
const FUNCTIONS: [(&str, &str, Function); 8] = [
    ("abs", "abs(x)", Function::Unary(Unary::Abs)),
    ("min", "min(a, b)", Function::Binary(Binary::Min)),
    ("max", "max(a, b)", Function::Binary(Binary::Max)),
    ("clamp", "clamp(x, least, most)", Function::Clamp),
    ("length", "length(vector)", Function::Unary(Unary::Length)),
    ("distance", "distance(a, b)", Function::Distance),
    ("chance", "chance(probability)", Function::Chance),
    ("changed", "changed(key)", Function::Changed),
];

/// Whether the language has a function called `name`.
pub fn is_builtin(name: &str) -> bool {
    FUNCTIONS.iter().any(|(known, ..)| *known == name) || builtin_type(name).is_some()
}

impl Checker<'_> {
    pub(super) fn is_condition(&self, leaf: usize) -> bool {
        self.scope.conditions[leaf]
    }

    /// The position of the condition called `name`.
    pub(super) fn condition(&mut self, name: &str) -> Option<usize> {
        match self.scope.nodes.get(name)? {
            leaf @ Symbol::Leaf(at) if self.is_condition(at) => {
                self.scope.used.insert(leaf);
                Some(at)
            }
            _ => None,
        }
    }

    pub(super) fn call(
        &mut self,
        callee: &Callee,
        args: Vec<Operand>,
        span: Span,
    ) -> Option<Value> {
        let Name { text: name, span: name_span } = &callee.name;
        if let Some(at) = self.called_let(callee) {
            return self.use_let(at, callee, args, span);
        }
        if let Some(at) = self.condition(name) {
            self.at_run_time(span)?;
            let mut code = self.bind(&self.leaves[at].clone(), callee, args)?.concat();
            code.push(Op::Ask(LeafId::at(at)));
            return Some(Value::Typed(Type::Bool, code));
        }

        let known = FUNCTIONS.iter().find(|(known, ..)| *known == name);
        let known = known.map(|&(_, usage, function)| (usage.to_owned(), function));
        let known =
            known.or_else(|| Some((format!("{name}(x)"), Function::Convert(builtin_type(name)?))));
        let Some((usage, function)) = known else {
            let functions = FUNCTIONS.iter().map(|&(name, ..)| name);
            let builtins: Vec<_> = functions.chain(TYPES.map(|(name, _)| name)).collect();
            let fits = |this: &Self, symbol| match symbol {
                Symbol::Leaf(at) => this.is_condition(at),
                _ => matches!(symbol, Symbol::Let(_)),
            };
            self.not_found((name, *name_span), "a function or condition", &builtins, fits);
            return None;
        };
        if let Some(label) = callee.labels.iter().flatten().next() {
            let message = format!("the arguments of `{name}` go by position, not by name");
            self.report.error(Code::Arguments, label.span, message);
            return None;
        }
        let wanted = match function {
            Function::Convert(ty @ (Type::Vec2 | Type::Vec3)) => {
                return Some(Value::Typed(ty, self.vector(ty, args, span)?));
            }
            _ => usage.split(',').count(),
        };
        if args.len() != wanted {
            let message =
                format!("`{name}` takes {}, not {}", count(wanted, "argument"), args.len());
            let help = decimal_comma_help(&args).unwrap_or(format!("write `{usage}`"));
            self.report.error(Code::Arguments, span, message).help(help);
            return None;
        }
        self.apply(function, args, span)
    }

    fn apply(&mut self, function: Function, args: Vec<Operand>, span: Span) -> Option<Value> {
        let mut args = args.into_iter();
        let first = args.next()?;
        match function {
            Function::Unary(op) => self.unary(op, first),
            Function::Binary(op) => self.binary(op, first, args.next()?),
            Function::Clamp => {
                let (least, most) = (args.next()?, args.next()?);
                let span = first.span.to(least.span);
                let value = self.binary(Binary::Max, first, least)?;
                self.binary(Binary::Min, Operand { value, span }, most)
            }
            Function::Distance => {
                let value = self.binary(Binary::Subtract, first, args.next()?)?;
                if !matches!(value, Value::Typed(Type::Vec2 | Type::Vec3, _)) {
                    let help = "between two numbers it is `abs(a - b)`";
                    self.report.error(Code::Type, span, "`distance` takes two vectors").help(help);
                    return None;
                }
                self.unary(Unary::Length, Operand { value, span })
            }
            Function::Chance => {
                self.at_run_time(span)?;
                let mut code = self.widen(first, Type::Double)?;
                code.push(Op::Chance);
                Some(Value::Typed(Type::Bool, code))
            }
            Function::Changed => self.changed(first),
            Function::Convert(ty) => self.convert(first, ty),
        }
    }

    fn changed(&mut self, mut operand: Operand) -> Option<Value> {
        if let Value::Typed(_, code) = &mut operand.value {
            self.see_through_lets(code);
        }
        let problem = match (&operand.value, operand.value.key()) {
            (Value::Unknown, _) => return None,
            (_, Some(key)) if self.watch(key) => {
                return Some(Value::of(Type::Bool, Op::Changed(key)));
            }
            (_, Some(_)) => "`changed` cannot watch a property, whose value only the host knows",
            (_, None) => "`changed` takes the name of a key",
        };
        self.report
            .error(Code::Type, operand.span, problem)
            .help("keep the value in a `blackboard` or `shared` key, and watch that");
        None
    }

    pub(super) fn convert(&mut self, mut operand: Operand, to: Type) -> Option<Value> {
        let from = match operand.value {
            Value::Typed(from, _) if from == to => return Some(operand.value),
            Value::Number(number) if to == Type::Float && number.as_type(to).is_some() => Some(to),
            Value::Number(number) if to == Type::Int && number.natural_type() == to => Some(to),
            Value::Number(number) => Some(number.widest_type()),
            Value::Typed(Type::Int, _) if to == Type::Handle => Some(Type::Long),
            _ => None,
        };
        if let Some(from) = from {
            operand.value = Value::Typed(from, self.widen(operand.clone(), from)?);
        }
        self.unary(Unary::Convert(to), operand)
    }
}

/// Advice for one argument too many, if two numbers have nothing but a comma between them.
pub fn decimal_comma_help(args: &[Operand]) -> Option<String> {
    let is_split = |pair: &[Operand]| {
        let is_whole = matches!(pair[0].value, Value::Number(number) if number.is_whole());
        let is_literal =
            matches!(pair[1].value, Value::Number(_) | Value::Typed(Type::Duration, _));
        is_whole && is_literal && pair[0].span.end + 1 == pair[1].span.start
    };
    let help = "a comma separates arguments; the decimal mark is a point, as in `1.5`";
    args.windows(2).any(is_split).then(|| help.to_owned())
}
