//! The `whole-division` lint: follows a whole quotient to where it is used as a decimal number.
//!
//! In `let ratio = hp / max_hp` and `float(ratio * 100)`, the fraction is gone before `float` sees
//! it. A quotient is followed through arithmetic, constants, `let`s and parameters, but not keys.

use std::collections::BTreeSet;

use treeherd_vm::Type;
use treeherd_vm::format::{Binary, Op, Raw};

use super::scope::Symbol;
use super::types::Sort;
use super::{Checker, Operand, Value};
use crate::diagnostic::{Advice, Change, Lint};
use crate::marks::Mark;
use crate::model::{Operator, TermKind};
use crate::source::Span;

/// What may have cost a whole number its fraction.
#[derive(Clone, Default)]
pub struct Rounding {
    /// The first division that it is made from.
    pub division: Option<Span>,
    /// The parameters of the tree or `let` at hand that it is made from, by position. Their
    /// arguments may be quotients.
    pub params: BTreeSet<usize>,
    /// Whether it is that division as it is written, perhaps scaled by bare numbers. Only then can
    /// the division change its type without making an error.
    pub is_direct: bool,
}

impl Rounding {
    /// That of a value that is made from all of `parts`.
    pub fn of<'a>(parts: impl IntoIterator<Item = &'a Self>) -> Self {
        parts.into_iter().fold(Self::default(), |mut all, part| {
            all.division = all.division.or(part.division);
            all.params.extend(&part.params);
            all
        })
    }

    /// The same, if `value` is a whole number, which alone carries it on.
    pub fn kept_by(self, value: &Value) -> Self {
        match value {
            Value::Typed(Type::Int | Type::Long, _) | Value::Choice(_) => self,
            Value::Number(number) => {
                Self { division: number.rounded_at, is_direct: self.is_direct, ..Self::default() }
            }
            _ => Self::default(),
        }
    }
}

/// Advice for a quotient that is wanted as a `ty`. To convert the quotient would be too late.
pub fn division_help(ty: Type) -> String {
    let ty = if ty == Type::Float { ty } else { Type::Double };
    format!("to keep the fraction, convert before dividing, as in `{ty}(a) / {ty}(b)`")
}

impl Checker<'_> {
    /// `span`, unless the lint is allowed there.
    pub(super) fn lint_at(&self, span: Span) -> Option<Span> {
        (!self.allowed.contains(Lint::WholeDivision)).then_some(span)
    }

    /// The rounding of a term at `span` that takes `operands`, if it gives a whole number.
    pub(super) fn rounding(
        &mut self,
        term: &TermKind,
        operands: &[Operand],
        span: Span,
    ) -> Rounding {
        let inherited = Rounding::of(operands.iter().map(|operand| &operand.rounding));
        match (term, operands) {
            (TermKind::Operator(Operator::Binary(Binary::Divide)), [a, b])
                if may_leave_remainder(&a.value, &b.value) =>
            {
                let sides = [a, b].map(|it| (it.span, matches!(it.value, Value::Number(_))));
                self.quotients.insert(span, sides);
                let is_direct = inherited.division.is_none();
                Rounding {
                    division: inherited.division.or(self.lint_at(span)),
                    is_direct,
                    ..inherited
                }
            }
            (TermKind::Operator(Operator::Binary(Binary::Multiply)), [a, b]) => {
                let scales = |by: &Operand, it: &Operand| {
                    it.rounding.is_direct && matches!(by.value, Value::Number(_))
                };
                Rounding { is_direct: scales(a, b) || scales(b, a), ..inherited }
            }
            // `seconds / 60 % 60` is meant to be whole.
            (TermKind::Operator(Operator::Binary(Binary::Remainder)), _) => Rounding::default(),
            // An item is not made from its index.
            (TermKind::Index, _) => Rounding::default(),
            // Where only constants may stand, a `let` is an error, and has no definition yet.
            (TermKind::Call(callee), _) => match self.called_let(callee) {
                Some(at) if !self.constant_only => self.lets[at].rounding_of_use(callee, operands),
                _ => inherited,
            },
            _ => inherited,
        }
    }

    /// The rounding of what a name stands for.
    pub(super) fn rounding_of_name(&self, symbol: Option<Symbol>) -> Rounding {
        match symbol {
            Some(Symbol::Constant(at)) => {
                Rounding { division: self.constant_divisions[at], ..Rounding::default() }
            }
            Some(Symbol::Let(at)) if !self.constant_only => {
                Rounding { division: self.lets[at].rounding.division, ..Rounding::default() }
            }
            Some(Symbol::Local(at)) if matches!(self.locals.list[at].sort, Sort::Value(_)) => {
                Rounding { params: BTreeSet::from([at]), ..Rounding::default() }
            }
            _ => Rounding::default(),
        }
    }

    /// The `help` for a whole number with this `rounding`, with the change that divides it as a `ty`.
    pub(super) fn keep_fraction(&self, rounding: &Rounding, ty: Type, help: String) -> Advice {
        let help = Advice::new(help);
        let Some(&[left, right]) =
            rounding.division.filter(|_| rounding.is_direct).and_then(|at| self.quotients.get(&at))
        else {
            return help;
        };
        if ty == Type::Duration {
            return help.by_adding(left.0, "* 1s");
        }
        // A bare number takes the type of the other side.
        let sides = [(left.0, !left.1 || right.1), (right.0, !right.1)].into_iter();
        let calls = sides.filter(|it| it.1).flat_map(|(side, _)| Change::call(ty, side));
        help.by(format!("Divide as `{ty}`s"), calls)
    }

    /// Notes that a whole number with this `rounding` becomes a `ty`, which has fractions.
    pub(super) fn use_as_fraction(&mut self, rounding: &Rounding, ty: Type, help: String) {
        self.warn_of_division(rounding, ty, self.keep_fraction(rounding, ty, help));
    }

    /// The same, where converting the division alone would not do.
    pub(super) fn warn_of_division(&mut self, rounding: &Rounding, ty: Type, help: Advice) {
        if self.allowed.contains(Lint::WholeDivision) {
            return;
        }
        for &at in &rounding.params {
            self.locals.list[at].becomes.get_or_insert(ty);
        }
        if let Some(at) = rounding.division {
            let message = format!("this division drops its remainder, but is used as a `{ty}`");
            self.report.warn(Lint::WholeDivision, self.allowed, at, message).help(help);
        }
    }
}

fn may_leave_remainder(dividend: &Value, divisor: &Value) -> bool {
    match (whole_constant(dividend), whole_constant(divisor)) {
        (Some(a), Some(b)) => a.checked_rem(b).is_some_and(|rest| rest != 0),
        (_, Some(1 | -1)) => false,
        _ => true,
    }
}

fn whole_constant(value: &Value) -> Option<i64> {
    match value {
        Value::Number(number) => number.as_type(Type::Long).map(Raw::get),
        Value::Typed(_, code) => {
            let mut ops = code.iter().filter(|&&op| Mark::of(op).is_none());
            match (ops.next()?, ops.next()) {
                (Op::Const(Type::Int, value), None) => Some(value.get::<i32>().into()),
                (Op::Const(Type::Long, value), None) => Some(value.get()),
                _ => None,
            }
        }
        _ => None,
    }
}
