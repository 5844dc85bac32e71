//! Finds and reports the doubtful reads in one node's expressions.

use treeherd_vm::format::{Id, Kind, LeafKind, NodeId, Op, Ternary};

use super::Walk;
use super::known::Place;
use crate::diagnostic::{Advice, Change, Lint};
use crate::inline::Origin;
use crate::lint::bounds::reads_remote;
use crate::lint::traits::{EachTick, Traits};
use crate::model::Name;
use crate::postfix::Postfix;
use crate::source::Span;

/// What is left to do in an expression. A part of it is known by the position at which it ends.
enum Step {
    Read(usize),
    Assume(usize, bool),
    ForgetAfter(usize),
}

impl Walk<'_> {
    /// Reports the first doubtful read in the expressions of `node`.
    pub(super) fn reads(&mut self, node: NodeId, place: Place) {
        let kind = &self.tree.nodes[node].kind;
        let is_read_again = match kind {
            Kind::Leaf(call) => self.module.leaves[call.leaf].kind == LeafKind::UpdatingAction,
            Kind::Service(..) | Kind::ServiceBetween(..) => true,
            _ => matches!(Traits::of(kind).each_tick, EachTick::Evaluates),
        };
        // No node has this number, so nothing is known for its entry.
        let place =
            if is_read_again { place.later(NodeId::at(self.tree.nodes.len())) } else { place };
        for code in kind.exprs().filter(|code| reads_remote(code)) {
            let postfix = self.postfix(code);
            if let Some(read) = self.doubtful_read(&postfix, place) {
                return self.warn(node, place, &code[postfix.start(read)..=read]);
            }
        }
    }

    /// The position of the first read through an agent that may be `none`.
    fn doubtful_read(&mut self, postfix: &Postfix, place: Place) -> Option<usize> {
        let (mut steps, mut first) = (vec![Step::Read(postfix.code.len() - 1)], None);
        while let Some(step) = steps.pop() {
            match step {
                Step::Read(at) => {
                    if matches!(postfix.code[at], Op::Remote(_))
                        && !self.known.has(postfix, at - 1, place)
                    {
                        first = Some(first.map_or(at, |first: usize| first.min(at)));
                    }
                    steps.extend(operand_steps(postfix, at, self.known.count()).into_iter().rev());
                }
                Step::Assume(at, truth) => self.known.assume(postfix, at, truth, place.term(false)),
                Step::ForgetAfter(count) => self.known.forget_after(count),
            }
        }
        first
    }

    /// Reports the `read`, which ends in a `who.key`, at `node`.
    fn warn(&mut self, node: NodeId, place: Place, read: &[Op]) {
        let who = self.spelling(&read[..read.len() - 1]);
        let key = self.spelling(&read[read.len() - 1..]).unwrap_or_default();
        let message = match &who {
            Some(who) => {
                format!("`{who}` may be `none` here, and then `{who}.{key}` is the key's default")
            }
            None => format!("the agent may be `none` here, and then `.{key}` is the key's default"),
        };
        let Origin { span, allowed } = self.origins[node];
        let (agent, uses) = match place.used_at {
            None => (who.as_deref(), ""),
            // In a subtree, the agent may go by the name of a parameter.
            Some(_) => (self.only_owner(&key, span), ", in every use of its tree"),
        };
        let title = format!("Put it under `when {} != none`{uses}", agent.unwrap_or_default());
        let guard = agent.map(|it| Change::Wrap(span, vec![("when", format!("{it} != none"))]));
        let who = who.as_deref().unwrap_or("...");
        let help = format!(
            "put it under `when {who} != none {{ ... }}`, or choose another value with \
             `select({who} != none, {who}.{key}, ...)`"
        );
        let help = Advice::new(help).by(title, guard);
        let entry = self.report.warn(Lint::MaybeNone, allowed, span, message).help(help);
        if let Some(site) = place.used_at {
            entry.related(site, "in this use");
        }
    }

    /// What stands before `.key` on the rest of the line at `span`, if that is always the same.
    fn only_owner(&self, key: &str, span: Span) -> Option<&str> {
        let line = self.sources[span.file].text()[span.range().start..].lines().next()?;
        let paths = line.split(|c| c != '.' && !Name::can_continue_with(c));
        let mut owners = paths.filter_map(|it| it.strip_suffix(key)?.strip_suffix('.'));
        let first = owners.next().filter(|it| it.starts_with(Name::can_start_with))?;
        owners.all(|it| it == first).then_some(first)
    }

    /// How `code` is written, if it is only names with dots between them.
    fn spelling(&self, code: &[Op]) -> Option<String> {
        let name = |op: &Op| match *op {
            Op::Myself => Some("self".to_owned()),
            Op::Key(key) | Op::Remote(key) => {
                // A private key has its path before its name, and an item perhaps a number after.
                let mut path = self.module.keys[key].name.rsplit('.');
                path.find(|part| !part.starts_with(|c: char| c.is_ascii_digit())).map(str::to_owned)
            }
            Op::Field(event, field) => {
                let event = &self.module.events[event];
                Some(format!("{}.{}", event.name, event.fields[usize::from(field)].name))
            }
            _ => None,
        };
        Some(code.iter().map(name).collect::<Option<Vec<_>>>()?.join("."))
    }
}

/// The steps for the operands of the operation at `at`, in order. `count` facts are known before.
fn operand_steps(postfix: &Postfix, at: usize, count: usize) -> Vec<Step> {
    let (op, forget) = (postfix.code[at], || Step::ForgetAfter(count));
    let mut operands = Vec::from_iter(postfix.operands(at));
    if let (Op::Ternary(Ternary::Select), &[b, a, test]) = (op, &operands[..]) {
        let choose = |value, truth| [Step::Assume(test, truth), Step::Read(value), forget()];
        return [Step::Read(test)]
            .into_iter()
            .chain(choose(a, true))
            .chain(choose(b, false))
            .collect();
    }
    if !matches!(op, Op::And | Op::Or) {
        return operands.into_iter().rev().map(Step::Read).collect();
    }
    // A whole chain at once, so that no part of it is assumed twice.
    let mut steps = Vec::new();
    while let Some(operand) = operands.pop() {
        if postfix.code[operand] == op {
            operands.extend(postfix.operands(operand));
        } else {
            steps.extend([Step::Read(operand), Step::Assume(operand, op == Op::And)]);
        }
    }
    steps.push(forget());
    steps
}
