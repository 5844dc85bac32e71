//! Applies an operator of the VM's table to checked operands.

use treeherd_vm::Type;
use treeherd_vm::format::{Op, Operator, Ternary};

use super::choice::Choice;
use super::division::division_help;
use super::number::Number;
use super::overloads::is_scaling;
use super::{Checker, Operand, Value};
use crate::diagnostic::{Change, Code};
use crate::fold;

impl Checker<'_> {
    /// The value of `op`, which is given as many `operands` as it takes.
    pub(super) fn operate(&mut self, op: Op, mut operands: Vec<Operand>) -> Option<Value> {
        let (operator, span) = (op.operator()?, operands[0].span.to(operands.last()?.span));
        self.settle_nones(&mut operands);
        self.coerce_tests(operator, &mut operands);
        if operands.iter().any(|operand| matches!(operand.value, Value::Unknown)) {
            // An unknown name is most likely of the type of what it goes with.
            let ty = operands.iter().rev().find_map(|operand| self.plain_type_of(&operand.value));
            if let (Some(ty), [_, _]) = (ty, &operands[..]) {
                let unknown = operands.iter().filter(|it| matches!(it.value, Value::Unknown));
                unknown.for_each(|operand| self.offer_value(operand.span, ty));
            }
            return None;
        }
        let untyped = match (op, &operands[..]) {
            (
                Op::Ternary(Ternary::Select),
                [Operand { value: Value::Typed(_, test), .. }, a, b],
            ) => Choice::between(test, a, b),
            _ => numbers(&operands)
                .and_then(|it| Number::apply(op, &it, self.lint_at(span)))
                .map(Value::Number),
        };
        if untyped.is_some() {
            return untyped;
        }

        let Some((types, result)) = self.overload(operator, &operands) else {
            self.refuse_operands(op, operator, &operands);
            return None;
        };
        if result == Type::Bool {
            self.last_compared = operands.last().map(|it| it.span).filter(|_| operands.len() == 2);
        }
        let quotient =
            operands.iter().map(|it| &it.rounding).find(|it| it.division.is_some()).cloned();
        let is_decimal =
            |operand: &Operand| operand.value.number().is_some_and(|it| !it.is_whole());
        let is_whole = |it: &&Operand| matches!(it.value.ty(), Some(Type::Int | Type::Long));
        let wholes = match operands.iter().any(is_decimal) {
            true => Vec::from_iter(operands.iter().filter(is_whole).map(|it| it.span)),
            false => Vec::new(),
        };
        let codes = operands.into_iter().zip(&types).map(|(operand, &ty)| match ty {
            Type::Double if is_scaling(&types) => self.widen(operand, ty),
            // The `0.25` of `hp / max_hp < 0.25`.
            Type::Int | Type::Long if quotient.is_some() && is_decimal(&operand) => {
                let help =
                    self.keep_fraction(quotient.as_ref()?, Type::Float, division_help(Type::Float));
                self.mismatch(&operand, &self.a(ty)).help(help);
                None
            }
            Type::Int | Type::Long if is_decimal(&operand) => {
                let (span, code) = (operand.span, self.coerce(operand, ty));
                let calls = wholes.iter().flat_map(|&it| Change::call(Type::Float, it));
                self.report
                    .earlier(Code::Type, span)
                    .offer("Convert what it goes with to `float`", calls);
                code
            }
            _ => self.coerce(operand, ty),
        });
        // Every operand is checked, also after one with an error.
        let codes: Option<_> = codes.collect::<Vec<_>>().into_iter().collect();
        Some(Value::Typed(result, fold::apply(op, codes?)))
    }

    /// Checks alone each operand that can only be a `bool`, which gives the best advice.
    fn coerce_tests(&mut self, operator: Operator, operands: &mut [Operand]) {
        for (at, operand) in operands.iter_mut().enumerate() {
            let mut types = operator.overloads.iter().map(|overload| overload.operands[at]);
            if types.len() > 0 && types.all(|ty| ty == Type::Bool) {
                let value = std::mem::replace(&mut operand.value, Value::Unknown);
                let code = self.coerce(Operand::new(value, operand.span), Type::Bool);
                operand.value = code.map_or(Value::Unknown, |code| Value::Typed(Type::Bool, code));
            }
        }
    }
}

/// The `operands`, if all are numbers without a type.
fn numbers(operands: &[Operand]) -> Option<Vec<Number>> {
    let number = |it: &Operand| if let Value::Number(it) = it.value { Some(it) } else { None };
    operands.iter().map(number).collect()
}
