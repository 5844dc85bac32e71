//! Says why a value does not do where it is, and what would.

use treeherd_vm::Type;
use treeherd_vm::format::{
    Binary, Home, KeyShape, Notation, Op, Operator, Precedence, TextId, Unary,
};

use super::division::division_help;
use super::scope::Symbol;
use super::value::is_number;
use super::{Checker, Operand, Value};
use crate::diagnostic::wording::joined;
use crate::diagnostic::{Advice, Change, Code};
use crate::fold;
use crate::source::Span;

/// Types that have one word between them.
const FAMILIES: [(&str, &[Type]); 2] = [
    ("a number", &[Type::Int, Type::Long, Type::Float, Type::Double]),
    ("a vector", &[Type::Vec2, Type::Vec3]),
];

impl Checker<'_> {
    pub(super) fn refuse_operands(&mut self, op: Op, operator: Operator, operands: &[Operand]) {
        let [first, .., last] = operands else {
            return self.refuse_operand(op, operator, &operands[0]);
        };
        let found = Vec::from_iter(operands.iter().map(|it| self.describe(&it.value)));
        let (a, b) = (&found[0], &found[1]);
        let message = match (op, operator.notation) {
            (Op::Binary(Binary::Add), _) => format!("cannot add {b} to {a}"),
            (Op::Binary(Binary::Subtract), _) => format!("cannot subtract {b} from {a}"),
            (Op::Binary(Binary::Multiply), _) => format!("cannot multiply {a} by {b}"),
            (_, Notation::Infix(_, Precedence::Product)) => format!("cannot divide {a} by {b}"),
            (_, Notation::Infix(_, Precedence::Equality)) => format!("cannot compare {a} with {b}"),
            (Op::Binary(Binary::Min | Binary::Max), _)
            | (_, Notation::Infix(_, Precedence::Order)) => {
                format!("cannot tell which is less of {a} and {b}")
            }
            (
                _,
                Notation::Function(name)
                | Notation::Infix(name, _)
                | Notation::Prefix(name)
                | Notation::Member(name),
            ) => format!("`{name}` cannot take {}", joined(&found, "and")),
            (_, Notation::Constructor) => format!("cannot join {a} and {b}"),
        };
        let usage = operands.iter().find_map(Operand::usage);
        let help = usage.or_else(|| match operator.notation {
            Notation::Function(_) => self.function_help(operator, operands),
            _ => self.infix_help(first, last),
        });
        self.report.error(Code::Type, first.span.to(last.span), message).help_with(|| help);
    }

    fn refuse_operand(&mut self, op: Op, operator: Operator, operand: &Operand) {
        let wanted = if let Op::Unary(Unary::Convert(to)) = op {
            format!("something that converts to {}", self.a(to))
        } else {
            self.accepted(operator, 0)
        };
        let help = self.decimal_help(operator, std::slice::from_ref(operand));
        let help = operand.usage().or(help);
        self.mismatch(operand, &wanted).help_with(|| help);
    }

    /// What the operand at `at` can be, as in "a number or a vector".
    fn accepted(&self, operator: Operator, at: usize) -> String {
        let types = Vec::from_iter(operator.overloads.iter().map(|it| it.operands[at]));
        let word = |ty: &Type| {
            let is_whole = |family: &[Type]| family.iter().all(|it| types.contains(it));
            match FAMILIES.iter().find(|(_, family)| family.contains(ty) && is_whole(family)) {
                Some((word, _)) => (*word).to_owned(),
                None if *ty == Type::Duration => "a duration".to_owned(),
                None => self.a(*ty),
            }
        };
        let mut words = Vec::from_iter(types.iter().map(word));
        words.dedup();
        joined(&words, "or")
    }

    /// Advice for a whole number where the operator takes only decimals.
    fn decimal_help(&self, operator: Operator, operands: &[Operand]) -> Option<Advice> {
        let mut types =
            operands.iter().enumerate().filter_map(|(at, it)| Some((at, it.value.ty()?)));
        let takes = |at: usize, ty| operator.overloads.iter().any(|it| it.operands[at] == ty);
        let (at, whole) =
            types.find(|&(at, ty)| is_number(ty) && !takes(at, ty) && takes(at, Type::Float))?;
        let has_double = operands.iter().any(|it| it.value.ty() == Some(Type::Double));
        let decimal = if has_double { Type::Double } else { Type::Float };
        Some(self.widening_help(&operands[at], whole, decimal))
    }

    fn function_help(&self, operator: Operator, operands: &[Operand]) -> Option<Advice> {
        const MOST_LISTED: usize = 6;
        let types = Vec::from_iter(operands.iter().filter_map(|it| it.value.ty()));
        let conversion = match (operands, &types[..]) {
            ([.., a, b], [_, _] | [Type::Bool, _, _]) if a.value.ty() != b.value.ty() => {
                self.infix_help(a, b)
            }
            _ => None,
        };
        let form = |types: &[Type]| {
            format!("`({})`", Vec::from_iter(types.iter().map(Type::to_string)).join(", "))
        };
        let forms = Vec::from_iter(operator.overloads.iter().map(|it| form(it.operands)));
        self.decimal_help(operator, operands).or(conversion).or(Some(match forms.len() {
            ..=MOST_LISTED => format!("it takes {}", joined(&forms, "or")).into(),
            _ => "the values that it chooses between must be of one type".into(),
        }))
    }

    fn infix_help(&self, left: &Operand, right: &Operand) -> Option<Advice> {
        match (&left.value, &right.value) {
            (Value::Typed(Type::Bool, code), _) if matches!(code.last(), Some(Op::Binary(_))) => {
                let middle = self.last_compared.filter(|it| it.end == left.span.end);
                let again = |from: Span| {
                    [Change::after(from, " && "), Change::Copy { from, to: from.after() }]
                };
                let help = Advice::new("comparisons do not chain: write `a < b && b < c`");
                Some(help.by("Join two comparisons with `&&`", middle.into_iter().flat_map(again)))
            }
            (&Value::Typed(a, _), &Value::Typed(b, _)) if is_number(a) && is_number(b) => {
                let rank =
                    |ty| [Type::Int, Type::Long, Type::Float].iter().position(|&it| it == ty);
                let is_left_wider = rank(a).unwrap_or(usize::MAX) > rank(b).unwrap_or(usize::MAX);
                Some(if is_left_wider {
                    self.widening_help(right, b, a)
                } else {
                    self.widening_help(left, a, b)
                })
            }
            (Value::Typed(Type::Duration, _), &Value::Typed(ty, _)) if is_number(ty) => {
                self.conversion_help(right, Type::Duration)
            }
            (&Value::Typed(ty, _), Value::Typed(Type::Duration, _)) if is_number(ty) => {
                self.conversion_help(left, Type::Duration)
            }
            _ => None,
        }
    }

    /// Advice for an `operand` of the type `narrow`, where a `wide` is wanted.
    fn widening_help(&self, operand: &Operand, narrow: Type, wide: Type) -> Advice {
        match wide {
            Type::Float | Type::Double if operand.rounding.division.is_some() => {
                self.keep_fraction(&operand.rounding, wide, division_help(wide))
            }
            _ => Advice::new(format!("convert the `{narrow}` with `{wide}(...)`"))
                .by_calling(wide, operand.span),
        }
    }

    /// Advice for an `operand` that is not a `to`.
    pub(super) fn conversion_help(&self, operand: &Operand, to: Type) -> Option<Advice> {
        let Operand { value, span, rounding } = operand;
        let (span, is_quotient) = (*span, rounding.division.is_some());
        Some(match (value, to) {
            (Value::TypedList(..), Type::Bool) => Advice::new("write `len(...) > 0`")
                .by("Test that it has items", [Change::Operate(span, Some("len"), "> 0")]),
            (Value::Timer(_), Type::Duration) => operand.usage()?,
            (Value::TypedList(..), Type::Int) => operand.usage()?,
            (Value::TypedList(..) | Value::Timer(_), _) => value.usage()?.into(),
            (_, Type::Float | Type::Double) if is_quotient => {
                self.keep_fraction(rounding, to, division_help(to))
            }
            (_, Type::Duration) if is_quotient => {
                let help = "give it a unit before dividing, as in `a * 1s / b`";
                self.keep_fraction(rounding, to, help.to_owned())
            }
            (&Value::Typed(from, _), Type::Bool) if self.has_none(from) => {
                Advice::new("compare it: `... != none`").by_adding(span, "!= none")
            }
            (Value::Typed(Type::Handle, _), Type::Agent)
            | (Value::Typed(Type::Agent, _), Type::Handle) => {
                "a `handle` is the game's own number, and does not convert to or from an `agent`; \
                 declare both as one type"
                    .into()
            }
            (Value::Typed(Type::Agent, _), Type::Vec2 | Type::Vec3) => {
                let keys = self.out.module.keys.iter();
                let keys = keys
                    .filter(|it| (it.ty, it.home, it.shape) == (to, Home::Agent, KeyShape::Single));
                keys.take(4).fold(
                    "read one of its keys, as in `target.pos`".into(),
                    |help: Advice, key| {
                        help.by(
                            format!("Read its `{}`", key.name),
                            [Change::after(span, format!(".{}", key.name))],
                        )
                    },
                )
            }
            _ if self.roots.is_type(to) => {
                let help = Advice::new(
                    "write the bare name of a tree, or `none`; a key or an event of the same name \
                     hides the tree",
                );
                let Value::Typed(Type::String, code) = value else { return Some(help) };
                let text = fold::constant(code).map(|it| &self.out.module.texts[TextId(it.word())]);
                let name =
                    text.filter(|it| matches!(self.scope.nodes.get(it), Some(Symbol::Tree(_))));
                name.into_iter().fold(help, |help, name| help.by_writing(span, name))
            }
            (&Value::Typed(from, _), Type::Bool) if is_number(from) => {
                Advice::new("compare it, as in `... > 0`").by_adding(span, "> 0")
            }
            (Value::Number(_), Type::Bool) => Advice::new("write `true` or `false`")
                .by_renaming(span, None, "true")
                .by_renaming(span, None, "false"),
            (&Value::Typed(from, _), Type::Duration) if is_number(from) => {
                Advice::new("give it a unit by multiplying, as in `... * 1s`")
                    .by_adding(span, "* 1s")
            }
            (&Value::Typed(from, _), _) => {
                Unary::Convert(to).result(from)?;
                Advice::new(format!("convert it with `{to}(...)`")).by_calling(to, span)
            }
            (Value::Word(word), _) => {
                let is_literal = match to {
                    Type::Bool => ["true", "false"].contains(&&**word),
                    _ => word.parse::<f64>().is_ok_and(|it| {
                        it.is_finite()
                            && [format!("{it}"), format!("{it:?}")].contains(&word.to_string())
                    }),
                };
                let change = is_literal.then(|| Change::Markup(span, word.to_string()));
                Advice::new("write it without quotes").by("Remove the quotes", change)
            }
            _ => return None,
        })
    }
}
