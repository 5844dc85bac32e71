//! Operations on one value and on two.

use treeherd_vm::Type;
use treeherd_vm::format::{Binary, Op, Unary};

use super::value::is_number;
use super::{Checker, Operand, Value};
use crate::diagnostic::Code;
use crate::fold;
use crate::model::Operator;

impl Checker<'_> {
    pub(super) fn not(&mut self, operand: Operand) -> Option<Value> {
        let mut code = self.coerce(operand, Type::Bool)?;
        fold::push(&mut code, 0, Op::Unary(Unary::Not));
        Some(Value::Typed(Type::Bool, code))
    }

    pub(super) fn unary(&mut self, op: Unary, operand: Operand) -> Option<Value> {
        match operand.value {
            Value::Unknown => None,
            Value::Number(number) if matches!(op, Unary::Negate | Unary::Abs) => {
                Some(Value::Number(number.unary(op)))
            }
            Value::Typed(ty, mut code) if op.result(ty).is_some() => {
                fold::push(&mut code, 0, Op::Unary(op));
                Some(Value::Typed(op.result(ty)?, code))
            }
            _ => {
                let wanted = match op {
                    Unary::Negate => "a number, a duration or a vector".to_owned(),
                    Unary::Abs => "a number or a duration".to_owned(),
                    Unary::Convert(to) => format!("something that converts to {}", self.a(to)),
                    _ => "a vector".to_owned(),
                };
                self.mismatch(&operand, &wanted);
                None
            }
        }
    }

    pub(super) fn operator(
        &mut self,
        op: Operator,
        left: Operand,
        right: Operand,
    ) -> Option<Value> {
        let op = match op {
            Operator::Binary(op) => return self.binary(op, left, right),
            Operator::And => Op::And,
            Operator::Or => Op::Or,
        };
        let (left, right) = (self.coerce(left, Type::Bool), self.coerce(right, Type::Bool));
        Some(Value::Typed(Type::Bool, fold::join(left?, op, right?)))
    }

    pub(super) fn binary(&mut self, op: Binary, left: Operand, right: Operand) -> Option<Value> {
        let is_comparison = op.result(Type::Int, Type::Int) == Some(Type::Bool);
        let types = match (&left.value, &right.value) {
            (Value::Unknown, _) | (_, Value::Unknown) => return None,
            (&Value::Number(a), &Value::Number(b)) if is_comparison => {
                Some((a.common_type(b), a.common_type(b)))
            }
            (&Value::Number(a), &Value::Number(b)) => {
                return Some(Value::Number(a.binary(op, b, left.span.to(right.span))));
            }
            (Value::Word(_), Value::Word(_)) => Some((Type::String, Type::String)),
            (a, b) => type_beside(op, a, b, false).zip(type_beside(op, b, a, true)),
        };
        let Some((result, (a, b))) = types.and_then(|it| Some((op.result(it.0, it.1)?, it))) else {
            self.refuse_operands(op, &left, &right);
            return None;
        };
        let mut side = |operand, ty| match (a, b) {
            (Type::Duration, Type::Double) | (Type::Double, Type::Duration) if is_number(ty) => {
                self.widen(operand, ty)
            }
            _ => self.coerce(operand, ty),
        };
        let (left, right) = (side(left, a), side(right, b));
        Some(Value::Typed(result, fold::join(left?, Op::Binary(op), right?)))
    }

    fn refuse_operands(&mut self, op: Binary, left: &Operand, right: &Operand) {
        let (a, b) = (self.describe(&left.value), self.describe(&right.value));
        let message = match op {
            Binary::Add => format!("cannot add {b} to {a}"),
            Binary::Subtract => format!("cannot subtract {b} from {a}"),
            Binary::Multiply => format!("cannot multiply {a} by {b}"),
            Binary::Divide | Binary::Remainder => format!("cannot divide {a} by {b}"),
            Binary::Equal | Binary::NotEqual => format!("cannot compare {a} with {b}"),
            _ => format!("cannot tell which is less of {a} and {b}"),
        };
        let help = match (&left.value, &right.value) {
            (Value::Typed(Type::Bool, code), _) if matches!(code.last(), Some(Op::Binary(_))) => {
                Some("comparisons do not chain: write `a < b && b < c`".to_owned())
            }
            (&Value::Typed(a, _), &Value::Typed(b, _)) if is_number(a) && is_number(b) => {
                let rank =
                    |ty| [Type::Int, Type::Long, Type::Float].iter().position(|&it| it == ty);
                let is_left_wider = rank(a).unwrap_or(usize::MAX) > rank(b).unwrap_or(usize::MAX);
                let (wide, narrow) = if is_left_wider { (a, b) } else { (b, a) };
                Some(format!("convert the `{narrow}` with `{wide}(...)`"))
            }
            (Value::Typed(Type::Duration, _), other) | (other, Value::Typed(Type::Duration, _))
                if matches!(other, &Value::Typed(ty, _) if is_number(ty)) =>
            {
                self.conversion_help(other, Type::Duration)
            }
            _ => None,
        };
        self.report.error(Code::Type, left.span.to(right.span), message).help_with(|| help);
    }
}

/// The type that `value` takes in `op` with `other`, which is on its left if it `is_right`.
fn type_beside(op: Binary, value: &Value, other: &Value, is_right: bool) -> Option<Type> {
    let is_factor = op == Binary::Multiply || op == Binary::Divide && is_right;
    let other = match *other {
        Value::Typed(ty, _) => Some(ty),
        _ => None,
    };
    match (value, other) {
        (Value::Number(_), Some(Type::Duration)) if is_factor => Some(Type::Double),
        (&Value::Typed(ty, _), Some(Type::Duration)) if is_factor && is_number(ty) => {
            Some(Type::Double)
        }
        (Value::Number(_), Some(Type::Vec2 | Type::Vec3)) if is_factor => Some(Type::Float),
        (&Value::Typed(ty, _), _) => Some(ty),
        (Value::Number(_), Some(ty)) if is_number(ty) => other,
        (Value::Number(_), Some(Type::Duration)) | (Value::Word(_) | Value::List(_), _) => other,
        _ => None,
    }
}
