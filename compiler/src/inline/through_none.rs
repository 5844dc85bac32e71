//! Makes a test that reads through `none` false: `target.hp < 5` becomes
//! `target != none && target.hp < 5`.
//!
//! This is done to inlined code, so that it holds for `Near(target.pos)` wherever the `let` or the
//! tree `Near` compares its parameter.

use std::collections::{HashMap, HashSet};

use treeherd_vm::Type;
use treeherd_vm::format::{Binary, Expr, Module, Notation, Op, Precedence, Raw, Ternary};

use super::frames::FrameIndex;
use super::{Inliner, Problem};
use crate::diagnostic::{Code, Stop};
use crate::marks::Mark;
use crate::postfix::{Identities, Identity, Postfix};
use crate::source::Span;
use crate::template::is_repeatable;

/// For the position of each test that needs them, where the agents to test first end.
type Guards = HashMap<usize, Vec<usize>>;

enum Task {
    /// Writes the part that ends at `at`, either in its own place or as a copy for a guard.
    Part {
        at: usize,
        is_copy: bool,
    },
    Op(Op),
}

impl Inliner<'_> {
    /// Rewrites the tests in `code`, which is of the node at `span` in the use `frame`.
    pub(super) fn guard_remote_tests(
        &mut self,
        code: &mut Expr,
        frame: FrameIndex,
        span: Span,
    ) -> Result<(), Stop> {
        if !code.iter().any(|op| matches!(op, Op::Remote(_))) {
            return Ok(());
        }
        let postfix = Postfix::new(code, &self.module, &mut Identities::default());
        let guards = guards(&postfix, &self.module);
        let (mut out, mut tasks) =
            (Expr::new(), vec![Task::Part { at: code.len() - 1, is_copy: false }]);
        let mut can_repeat = true;
        while let Some(task) = tasks.pop() {
            let (at, is_copy) = match task {
                Task::Part { at, is_copy } => (at, is_copy),
                Task::Op(op) => {
                    out.push(op);
                    continue;
                }
            };
            let (op, agents) = (code[at], guards.get(&at).map_or(&[][..], Vec::as_slice));
            self.operations.spend(usize::from(is_copy) + 3 * agents.len(), span, self.report)?;
            can_repeat &= !is_copy || is_repeatable(op, &self.module);

            // Tasks are taken from the end, so this is `a != none && b != none && test` backwards.
            tasks.extend(agents.first().map(|_| Task::Op(Op::And)));
            tasks.extend((!is_copy || Mark::of(op).is_none()).then_some(Task::Op(op)));
            tasks.extend(postfix.operands(at).map(|at| Task::Part { at, is_copy }));
            for (position, &who) in agents.iter().enumerate().rev() {
                tasks.extend((position > 0).then_some(Task::Op(Op::And)));
                tasks.push(Task::Op(Op::Binary(Binary::NotEqual)));
                tasks.push(Task::Op(Op::Const(Type::Agent, Raw::ZERO)));
                tasks.push(Task::Part { at: who, is_copy: true });
            }
        }
        if !can_repeat {
            let message = "a test cannot read through an agent that is drawn, or asked of the host";
            let help = "the test reads the agent twice, first to see that it is not `none`; put it \
                        in a key, as in `set who = ...  check who.hp < 10`";
            let problem =
                Problem { code: Code::Type, message: message.to_owned(), help: help.into() };
            self.error_in_use(problem, frame, span);
        }
        *code = out;
        Ok(())
    }
}

/// The agents that the `&&`s before the operation at hand have shown not to be `none`.
#[derive(Default)]
struct Tested {
    /// Each after the position of its test.
    in_order: Vec<(usize, Identity)>,
    all: HashSet<Identity>,
}

impl Tested {
    /// Gives whether it is new.
    fn add(&mut self, at: usize, who: Identity) -> bool {
        let is_new = self.all.insert(who);
        self.in_order.extend(is_new.then_some((at, who)));
        is_new
    }

    fn forget_from(&mut self, start: usize) {
        while let Some((_, who)) = self.in_order.pop_if(|(at, _)| *at >= start) {
            self.all.remove(&who);
        }
    }
}

fn guards(postfix: &Postfix, module: &Module) -> Guards {
    let (mut guards, mut tested) = (Guards::new(), Tested::default());
    // Where each agent ends that has been read through, and that no comparison has taken yet.
    let mut open: Vec<usize> = Vec::new();
    for (at, &op) in postfix.code.iter().enumerate() {
        let start = postfix.start(at);
        let from = |open: &[usize], start| open.partition_point(|&who| who < start);
        let mut is_test = is_comparison(op);
        if let Op::Remote(key) = op {
            let who = at - 1;
            let is_known =
                postfix.head(who) == Op::Myself || tested.all.contains(&postfix.identity(who));
            open.extend((!is_known).then_some(who));
            is_test = module.keys[key].ty == Type::Bool;
        } else if op == Op::Ternary(Ternary::Select) {
            let test = postfix.operands(at).last().unwrap_or(start);
            open.truncate(from(&open, test + 1));
        } else if let Op::Out(_) = op {
            // The condition may write the agent.
            tested.forget_from(0);
        }

        if is_test {
            let first = from(&open, start);
            let agents = open[first..].iter().filter(|&&who| tested.add(at, postfix.identity(who)));
            guards.insert(at, agents.copied().collect());
            if is_comparison(op) {
                open.truncate(first);
            }
        }
        if let Some((who, true)) = postfix.none_test(at) {
            tested.add(at, postfix.identity(who));
        }
        if !postfix.parent(at).is_some_and(|it| it == Op::And || Mark::of(it).is_some()) {
            tested.forget_from(start);
        }
    }
    guards
}

fn is_comparison(op: Op) -> bool {
    let notation = op.operator().map(|it| it.notation);
    matches!(notation, Some(Notation::Infix(_, Precedence::Equality | Precedence::Order)))
}
