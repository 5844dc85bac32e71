//! Appends operations to postfix code, working out at once those whose operands are constant.
//!
//! Folding never drops, adds or reorders a host call or a random draw: the only code that it drops
//! is code that `&&` or `||` would have skipped.

use treeherd_vm::Type;
use treeherd_vm::format::{Expr, Op, Raw};

/// Dropping the `true` of `true && x` moves all of `x`, so it is left before a longer one.
const LONGEST_MOVE: usize = 64;

/// The value of `code`, if that is all it holds.
pub fn constant(code: &[Op]) -> Option<Raw> {
    match code {
        &[Op::Const(_, value)] => Some(value),
        _ => None,
    }
}

/// The operation that gives `value`.
pub fn boolean(value: bool) -> Op {
    Op::Const(Type::Bool, Raw::of(value))
}

/// What gives an operation's result, once it has been folded.
#[derive(Clone, Copy)]
pub enum Folded {
    /// A new last operation: itself, or a constant in place of its operands.
    New,
    /// Its left operand, as in `x && true`.
    Left,
    /// Its right operand, as in `true && x`.
    Right,
}

/// Appends `op`, whose operands end `code`. The last of them begins at `last_operand`.
pub fn push(code: &mut Expr, last_operand: usize, op: Op) -> Folded {
    // An operand that ends in a constant is that constant alone.
    let (before, last) = code.split_at(last_operand);
    let result = match (op, before.last(), last) {
        (Op::Unary(op), _, &[Op::Const(ty, x)]) => {
            op.result(ty).map(|result| (last_operand, Op::Const(result, op.apply(ty, x))))
        }
        (Op::Binary(op), Some(&Op::Const(left, a)), &[Op::Const(right, b)]) => op
            .result(left, right)
            .map(|result| (last_operand - 1, Op::Const(result, op.apply((left, right), a, b)))),
        (Op::And | Op::Or, Some(&left), _) => {
            let (decisive, neutral) = (boolean(op == Op::Or), boolean(op == Op::And));
            if left == decisive || last == [neutral] {
                code.truncate(last_operand);
                return Folded::Left;
            }
            if left == neutral && last.len() <= LONGEST_MOVE {
                code.remove(last_operand - 1);
                return Folded::Right;
            }
            None
        }
        _ => None,
    };
    let (start, op) = result.unwrap_or((code.len(), op));
    code.truncate(start);
    code.push(op);
    Folded::New
}

/// The code of `left op right`.
pub fn join(mut left: Expr, op: Op, right: Expr) -> Expr {
    let last_operand = left.len();
    left.extend(right);
    push(&mut left, last_operand, op);
    left
}
