//! Walks an expression's postfix code without recursion.

use treeherd_vm::format::{Module, Op};

/// Combines each operation with what its operands gave, and returns what the last one gives.
/// The expression must come from a verified program.
pub fn fold<T>(module: &Module, expr: &[Op], mut combine: impl FnMut(Op, Vec<T>) -> T) -> T {
    let mut stack = Vec::new();
    for &op in expr {
        let operands = stack.split_off(stack.len() - op.operands(module));
        stack.push(combine(op, operands));
    }
    stack.pop().expect("a verified expression leaves one value")
}
