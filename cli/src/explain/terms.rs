//! The terms of a test: its parts between `&&`, `||` and `!`.

use std::ops::Range;

use treeherd_vm::format::recording::Verdict;
use treeherd_vm::format::{Module, Op, Unary};

use crate::postfix::fold;

/// A term, and the value that it is known to have had.
pub struct Term {
    pub code: Range<usize>,
    pub holds: bool,
}

/// The term that accounts for `verdict`, if the test has several and one does. That is the one
/// that settled it; but where every term had to agree, it is the one that stood in the way `before`.
pub fn decisive(
    module: &Module,
    test: &[Op],
    verdict: Verdict,
    before: Option<Verdict>,
) -> Option<Term> {
    // For each operation, where its subexpression begins.
    let mut starts = Vec::with_capacity(test.len());
    fold(module, test, |_, operands: Vec<usize>| {
        starts.push(operands.first().copied().unwrap_or(starts.len()));
        starts[starts.len() - 1]
    });

    // Each term's last operation, with whether it is negated; and whether any join could have been
    // settled by one side alone.
    let (mut terms, mut has_shortcut) = (Vec::new(), false);
    let mut pending = vec![(test.len() - 1, false)];
    while let Some((last, negated)) = pending.pop() {
        match test[last] {
            Op::Unary(Unary::Not) => pending.push((last - 1, !negated)),
            join @ (Op::And | Op::Or) => {
                has_shortcut |= (join == Op::Or) == (verdict.holds != negated);
                pending.extend([(last - 1, negated), (starts[last - 1] - 1, negated)]);
            }
            _ => terms.push((last, negated)),
        }
    }
    let named = match has_shortcut {
        true => verdict.term,
        false => before.filter(|before| before.holds != verdict.holds && terms.len() > 1)?.term,
    };
    let &(last, negated) = terms.iter().find(|&&(last, _)| last == named as usize)?;
    Some(Term { code: starts[last]..last + 1, holds: verdict.holds != negated })
}
