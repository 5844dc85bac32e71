//! Takes a condition apart at its `&&`, `||` and `!`, so that each term can be a predicate.

use alloc::vec::Vec;

use super::Code;
use super::code::{Lowering, Parsed};
use crate::format::{Op, Unary};

/// A condition as a branching program.
pub struct Condition {
    /// The first is where it starts.
    pub terms: Vec<Term>,
}

/// One test of a [`Condition`].
#[derive(Clone, Copy)]
pub struct Term {
    pub code: Code,
    /// The position of its last operation in the condition.
    pub last: u32,
    pub yes: Target,
    pub no: Target,
}

/// Where a [`Term`] leads.
#[derive(Clone, Copy)]
pub enum Target {
    Answer(bool),
    Term(usize),
}

impl Condition {
    pub fn new(lowering: &mut Lowering<'_>, ops: &[Op]) -> Self {
        let expr = Parsed::new(lowering.module, ops);
        let unset =
            Term { code: Code::default(), last: 0, yes: Target::Term(0), no: Target::Term(0) };
        let mut terms = alloc::vec![unset];
        // Each item is a subexpression's last operation, its first term, and where it leads.
        let mut work = alloc::vec![(ops.len() - 1, 0, Target::Answer(true), Target::Answer(false))];
        while let Some((last, term, yes, no)) = work.pop() {
            match ops[last] {
                Op::Unary(Unary::Not) => work.push((last - 1, term, no, yes)),
                op @ (Op::And | Op::Or) => {
                    let (left, right) = (expr.starts[last - 1] - 1, Target::Term(terms.len()));
                    work.push((last - 1, terms.len(), yes, no));
                    work.push(match op {
                        Op::And => (left, term, right, no),
                        _ => (left, term, yes, right),
                    });
                    terms.push(unset);
                }
                _ => {
                    let code = lowering.part(&expr, expr.starts[last]..last + 1);
                    terms[term] = Term { code, last: last as u32, yes, no };
                }
            }
        }
        Self { terms }
    }
}
