//! Checks the types in a tree's nodes and expressions.

use alloc::vec::Vec;

use super::{Checked, constant, require};
use crate::format::*;
use crate::values::Type;

pub struct Checker<'a> {
    module: &'a Module,
    tree: TreeId,
    stack: Vec<Typing>,
}

impl<'a> Checker<'a> {
    pub fn new(module: &'a Module, tree: TreeId) -> Self {
        Self { module, tree, stack: Vec::new() }
    }

    pub fn node(&mut self, kind: &Kind) -> Checked {
        use Kind::*;
        let mut all = |ty| kind.exprs().try_for_each(|e| self.expect(e, (Passing::Value, ty)));
        match kind {
            Check(_) | WaitUntil(_) | If(_) | When(_) | RestartOn(_) | PauseWhile(_) => {
                all(Type::Bool)
            }
            Wait(_) | WaitBetween(..) | Timeout(_) | Cooldown(_) => all(Type::Duration),
            Parallel(_) | Repeat(_) | Retry(_) => all(Type::Int),
            Random(_) => all(Type::Double),
            Utility { .. } => all(Type::Float).or_else(|_| all(Type::Double)),
            Set(key, value) => self.expect(value, (Passing::Value, self.key(*key)?.ty)),
            Send(event, values) | Broadcast(event, values) => {
                let event = self.module.events.row(*event).ok_or("its event does not exist")?;
                self.arguments(values, event.fields.iter().map(|field| (Passing::Value, field.ty)))
            }
            Leaf(call) => self.call(call).map(drop),
            Finally(call) => self.instant(call),
            Service(call, every) => {
                self.instant(call)?;
                self.expect(every, (Passing::Value, Type::Duration))
            }
            Success | Failure | Running | Sequence(_) | Selector(_) | Race | Cycle | Not
            | ForceSuccess | ForceFailure | FailIfRunning | RunningIfFail | Tree(_) | Skip
            | OnAbort | Loop => Ok(()),
        }
    }

    fn key(&self, key: KeyId) -> Checked<&'a KeyDef> {
        let key = self.module.keys.row(key).ok_or("a key does not exist")?;
        let foreign = matches!(key.home, Home::Private(owner) if owner != self.tree);
        require(!foreign, "a key is private to another tree").map(|()| key)
    }

    fn call(&mut self, call: &Invocation) -> Checked<LeafKind> {
        let leaf = self.module.leaves.row(call.leaf).ok_or("its leaf does not exist")?;
        self.arguments(&call.args, leaf.params.iter().map(|param| (param.passing, param.ty)))?;
        Ok(leaf.kind)
    }

    fn instant(&mut self, call: &Invocation) -> Checked {
        require(self.call(call)? == LeafKind::Instant, "its leaf is not an instant")
    }

    fn arguments(
        &mut self,
        args: &[Expr],
        wanted: impl ExactSizeIterator<Item = Typing>,
    ) -> Checked {
        require(args.len() == wanted.len(), "it has the wrong number of arguments")?;
        args.iter().zip(wanted).try_for_each(|(arg, typing)| self.expect(arg, typing))
    }

    fn expect(&mut self, expr: &Expr, wanted: Typing) -> Checked {
        self.stack.clear();
        for &op in expr {
            match op {
                Op::Const(ty, value) => constant(self.module, ty, value)?,
                Op::Key(key) | Op::Changed(key) | Op::Out(key) => self.key(key).map(drop)?,
                _ => {}
            }
            let first = self.stack.len().checked_sub(op.operands(self.module));
            let first = first.ok_or("an operation lacks operands")?;
            let result = op.result(self.module, &self.stack[first..]);
            self.stack.truncate(first);
            self.stack.push(result.ok_or("an operation does not apply to its operands")?);
        }
        require(self.stack == [wanted], "an expression is of the wrong type")
    }
}
