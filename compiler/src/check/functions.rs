//! Calls in expressions: conditions, the built-in functions, and conversions.

use treeherd_vm::Type;
use treeherd_vm::format::{Binary, Id, LeafId, Op, Raw, Unary};

use super::division::{Rounding, division_help};
use super::scope::Symbol;
use super::{Checker, Operand, Value};
use crate::diagnostic::wording::count;
use crate::diagnostic::{Advice, Change, Code};
use crate::model::{Callee, Name, TYPES, notation};
use crate::source::Span;

#[derive(Clone, Copy)]
pub enum Function {
    /// A row of the table of operators.
    Operator(Op),
    Clamp,
    Distance,
    Chance,
    Changed,
    Length,
    Random,
    Convert(Type),
}

impl Function {
    /// Every built-in function, after its name.
    pub fn all() -> impl Iterator<Item = (&'static str, Self)> {
        let others = [
            ("clamp", Self::Clamp),
            ("distance", Self::Distance),
            ("chance", Self::Chance),
            ("changed", Self::Changed),
            ("len", Self::Length),
            ("random", Self::Random),
        ];
        let operators = notation::functions().map(|(name, op)| (name, Self::Operator(op)));
        operators.chain(others).chain(TYPES.map(|(name, ty)| (name, Self::Convert(ty))))
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|&(known, _)| known == name).map(|(_, function)| function)
    }

    /// The names of its parameters.
    pub fn params(self) -> &'static [&'static str] {
        match self {
            Self::Operator(op) => op.operator().map_or(&[], |it| it.overloads[0].names),
            Self::Clamp => &["x", "least", "most"],
            Self::Distance | Self::Random => &["a", "b"],
            Self::Length => &["list"],
            Self::Chance => &["probability"],
            Self::Changed => &["key"],
            Self::Convert(_) => &["x"],
        }
    }
}

/// Whether the language has a function called `name`.
pub fn is_builtin(name: &str) -> bool {
    Function::named(name).is_some()
}

/// How to write the function that other languages call `name`.
fn known_elsewhere_as(name: &str) -> Option<&'static str> {
    Some(match name.to_lowercase().as_str() {
        "mix" => "lerp(a, b, t)",
        "magnitude" | "norm" => "length(v)",
        "normalized" => "normalize(v)",
        "power" => "pow(a, b)",
        "ceiling" => "ceil(x)",
        "signum" => "sign(x)",
        "saturate" | "clamp01" => "clamp(x, 0, 1)",
        "if" | "iif" => "select(test, a, b)",
        "size" | "count" => "len(list)",
        "rand" | "randi" | "randf" | "randint" | "random_range" | "uniform" => "random(a, b)",
        "tan" => "sin(x) / cos(x)",
        "atan" => "atan2(x, 1)",
        _ => return None,
    })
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
            self.observe(Symbol::Let(at), name, *name_span);
            return self.use_let(at, callee, args, span);
        }
        if let Some(at) = self.condition(name) {
            self.observe(Symbol::Leaf(at), name, *name_span);
            self.at_run_time(span)?;
            let mut code = self.bind(&self.leaves[at].clone(), callee, args)?.concat();
            code.push(Op::Ask(LeafId::at(at)));
            return Some(Value::Typed(Type::Bool, code));
        }

        let Some(function) = Function::named(name) else {
            let builtins = Vec::from_iter(Function::all().map(|(name, _)| name));
            let fits = |this: &Self, symbol| match symbol {
                Symbol::Leaf(at) => this.is_condition(at),
                _ => matches!(symbol, Symbol::Let(_)),
            };
            // `atan` is one letter from `atan2`, but no typo for it.
            let elsewhere = known_elsewhere_as(name).map(|usage| {
                let help = Advice::new(format!("write `{usage}`"));
                let (function, params) = usage.split_once('(').unwrap_or_default();
                let rename = Change::rename(*name_span, Some(name), function);
                let title = format!("Change to `{usage}`");
                match (params.trim_end_matches(')').split_once(", "), &args[..]) {
                    (Some(("x", rest)), [_]) => help.by(
                        title,
                        [rename, Change::Arguments(*name_span, vec![(None, rest.to_owned())])],
                    ),
                    (_, [_]) if params.contains("cos") => {
                        let (from, to) = (name_span.after().to(span.after()), span.after());
                        let cosine = [Change::after(span, " / cos"), Change::Copy { from, to }];
                        let open = [Change::before(span, "("), rename];
                        help.by(
                            title,
                            open.into_iter().chain(cosine).chain([Change::after(span, ")")]),
                        )
                    }
                    _ if params.split(',').count() == args.len() => {
                        help.by_renaming(*name_span, Some(name), function)
                    }
                    _ => help,
                }
            });
            let builtins = if elsewhere.is_some() { &[][..] } else { &builtins };
            self.not_found((name, *name_span), "a function or condition", builtins, fits)
                .help_with(|| elsewhere);
            if !self.constant_only && known_elsewhere_as(name).is_none() {
                self.offer_callable(&["condition"], callee, &args, None);
            }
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
            _ => function.params().len(),
        };
        if args.len() != wanted {
            let message =
                format!("`{name}` takes {}, not {}", count(wanted, "argument"), args.len());
            let usage = format!("write `{name}({})`", function.params().join(", "));
            let help = decimal_comma_help(&args).unwrap_or(usage.into());
            self.report.error(Code::Arguments, span, message).help(help);
            return None;
        }
        self.apply(function, args, span)
    }

    fn apply(&mut self, function: Function, mut args: Vec<Operand>, span: Span) -> Option<Value> {
        match function {
            Function::Operator(op) => self.operate(op, args),
            Function::Clamp => {
                let (most, span) = (args.pop()?, args[0].span.to(args[1].span));
                let rounding = Rounding::of(args.iter().map(|arg| &arg.rounding));
                let value = self.operate(Op::Binary(Binary::Max), args)?;
                self.operate(Op::Binary(Binary::Min), vec![Operand { value, span, rounding }, most])
            }
            Function::Distance => {
                let (a, b) = (args[0].span, args[1].span);
                let is_simple = args[1].value.key().is_some();
                let (open, close) = if is_simple { (" - ", "") } else { (" - (", ")") };
                let difference = [
                    (span.before().to(a.before()), "abs("),
                    (a.after().to(b.before()), open),
                    (b.after(), close),
                ];
                let value = self.operate(Op::Binary(Binary::Subtract), args)?;
                if !matches!(value, Value::Typed(Type::Vec2 | Type::Vec3, _)) {
                    let help = "between two numbers it is `abs(a - b)`";
                    self.report
                        .error(Code::Type, span, "`distance` takes two vectors")
                        .help(help)
                        .fix(
                            "Change to `abs(a - b)`",
                            difference.into_iter().filter(|it| !it.1.is_empty()),
                        );
                    return None;
                }
                self.operate(Op::Unary(Unary::Length), vec![Operand::new(value, span)])
            }
            Function::Chance => {
                self.at_run_time(span)?;
                let mut code = self.widen(args.pop()?, Type::Double)?;
                code.push(Op::Chance);
                Some(Value::Typed(Type::Bool, code))
            }
            Function::Changed => self.changed(args.pop()?, span),
            Function::Length => {
                let list = args.pop()?;
                let is_vector = matches!(list.value.ty(), Some(Type::Vec2 | Type::Vec3));
                let (at, length) = (list.span, self.length(list));
                let rename = is_vector.then_some((span.before().to(at.before()), "length("));
                self.report.earlier(Code::Type, at).fix("Change to `length`", rename);
                length
            }
            Function::Random => {
                self.at_run_time(span)?;
                let most = args.pop()?;
                self.random(args.pop()?, most, span)
            }
            Function::Convert(ty) => self.convert(args.pop()?, ty),
        }
    }

    fn changed(&mut self, mut operand: Operand, call: Span) -> Option<Value> {
        if let Value::Typed(_, code) = &mut operand.value {
            self.see_through_lets(code);
        }
        let problem = match (&operand.value, operand.value.key()) {
            (Value::Unknown, _) => return None,
            (_, Some(key)) if self.watch(key) => {
                return Some(Value::of(Type::Bool, Op::Changed(key)));
            }
            (_, Some(key)) if self.sort_of_key(key).is_timer() => {
                self.report
                    .error(
                        Code::Type,
                        operand.span,
                        "`changed` cannot watch a timer, which changes in every frame",
                    )
                    .help("test the timer itself: `!timer` is true once it has run out")
                    .fix(
                        "Test that it has run out",
                        [
                            (call.before().to(operand.span.before()), "!"),
                            (operand.span.after().to(call.after()), ""),
                        ],
                    );
                return None;
            }
            (Value::Typed(_, code), None) if matches!(code.last(), Some(Op::Remote(_))) => {
                self.report.error(Code::Type, operand.span, "`changed` cannot watch another agent's key")
.help("test its value, as in `when target.hp < 10`, or have that agent `send` an event");
                return None;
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
        if let Value::None = operand.value {
            operand.value =
                Value::constant(if to == Type::Agent { to } else { Type::Handle }, Raw::ZERO);
        }
        let from = match operand.value {
            Value::Typed(from, _) if from == to => return Some(operand.value),
            Value::Timer(key) if to == Type::Duration => return Some(Value::of(to, Op::Key(key))),
            Value::Timer(key) if to == Type::Bool => return Some(Value::of(to, Op::Counting(key))),
            Value::Number(number) if to == Type::Float && number.as_type(to).is_some() => Some(to),
            Value::Number(number) if to == Type::Int && number.natural_type() == to => Some(to),
            Value::Number(number) => Some(number.widest_type()),
            Value::Choice(ref choice) if choice.draws_whole() => Some(choice.widest.natural_type()),
            Value::Choice(_) if matches!(to, Type::Float | Type::Double) => Some(to),
            Value::Choice(ref choice) => Some(choice.widest.widest_type()),
            Value::Typed(Type::Int, _) if to == Type::Handle => Some(Type::Long),
            _ => None,
        };
        if let Some(from) = from {
            operand.value = Value::Typed(from, self.widen(operand.clone(), from)?);
            if from == to {
                return Some(operand.value);
            }
        }
        if matches!(to, Type::Float | Type::Double | Type::Duration) {
            self.use_as_fraction(&operand.rounding, to, division_help(to));
        }
        self.operate(Op::Unary(Unary::Convert(to)), vec![operand])
    }
}

/// Advice for one argument too many, if two numbers have nothing but a comma between them.
pub fn decimal_comma_help(args: &[Operand]) -> Option<Advice> {
    let is_split = |pair: &[Operand]| {
        let is_whole = matches!(pair[0].value, Value::Number(number) if number.is_whole());
        let is_literal =
            matches!(pair[1].value, Value::Number(_) | Value::Typed(Type::Duration, _));
        is_whole && is_literal && pair[0].span.end + 1 == pair[1].span.start
    };
    let help = "a comma separates arguments; the decimal mark is a point, as in `1.5`";
    let mut splits = args.windows(2).filter(|pair| is_split(pair)).peekable();
    splits.peek()?;
    // In `f(1,2,5)`, either comma may be meant.
    Some(splits.take(4).enumerate().fold(Advice::new(help), |help, (at, pair)| {
        let comma = pair[0].span.after().to(pair[1].span.before());
        let which = ["the", "the second", "the third", "the fourth"][at];
        help.by(
            format!("Change {which} comma to a point"),
            [Change::Replace(comma, ".".to_owned())],
        )
    }))
}
