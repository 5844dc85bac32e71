//! Replaces parameters and private keys in a node's code.

use treeherd_vm::format::{Expr, KeyId, Kind, Op};

use super::Inliner;
use super::frames::FrameIndex;
use crate::diagnostic::Stop;
use crate::fold;
use crate::source::Span;
use crate::template::{Local, key_of};

impl Inliner<'_> {
    /// The node `kind`, written at `span`, as it is in the use `frame`.
    pub(super) fn kind(
        &mut self,
        kind: &Kind,
        frame: FrameIndex,
        span: Span,
    ) -> Result<Kind, Stop> {
        let mut kind = kind.clone();
        if let Kind::Set(key, _) = &mut kind {
            *key = self.key(*key, frame).unwrap_or(*key);
        }
        for code in kind.exprs_mut() {
            *code = self.code(code, frame, span)?;
        }
        Ok(kind)
    }

    /// The real key behind `key`; `None` for a parameter that was given something else.
    fn key(&self, key: KeyId, frame: FrameIndex) -> Option<KeyId> {
        Local::of(key).map_or(Some(key), |Local(at)| key_of(&self.frames[frame].locals[at]))
    }

    /// `written` with each local replaced, and folded again now that more may be constant.
    pub(super) fn code(
        &mut self,
        written: &[Op],
        frame: FrameIndex,
        span: Span,
    ) -> Result<Expr, Stop> {
        let locals = &self.frames[frame].locals;
        let replacement = |op: Op| match op {
            Op::Key(key) => Local::of(key).map(|Local(at)| &locals[at]),
            _ => None,
        };
        let length = written.iter().map(|&op| replacement(op).map_or(1, Vec::len)).sum();
        self.operations.spend(length, span, self.report)?;

        // Where each operand on the stack begins.
        let (mut code, mut starts) = (Expr::with_capacity(length), Vec::new());
        for &op in written {
            let first = starts.len() - op.operands(&self.module);
            let start = starts.get(first).copied().unwrap_or(code.len());
            match (op, replacement(op)) {
                (_, Some(argument)) => code.extend(argument),
                // What is not a key was checked to be a constant, and that never changes.
                (Op::Changed(key), _) => {
                    code.push(self.key(key, frame).map_or(fold::boolean(false), Op::Changed));
                }
                (Op::Out(key), _) => code.push(Op::Out(self.key(key, frame).unwrap_or(key))),
                _ => fold::push(&mut code, starts.last().copied().unwrap_or(0), op),
            }
            starts.truncate(first);
            starts.push(start);
        }
        Ok(code)
    }
}
