//! The `instant-interrupts` lint. A reactive node or a `utility` aborts its running child before an
//! earlier one calls an instant. If the tick then passes that earlier child, the aborted one starts
//! over, and the next tick does the same.

use std::collections::HashMap;

use treeherd_vm::Type;
use treeherd_vm::format::{Expr, KeyId, Kind, LeafKind, Op};

use super::Linter;
use super::logic::{keys_read, keys_written, needs_event};
use crate::diagnostic::{Advice, Change, Lint};
use crate::model::NodeIndex;
use crate::template::{CheckedKind, Local, Template};

/// How a node can give one result in the tick that enters it, in frame after frame.
#[derive(Clone, Copy, Default)]
enum Way {
    #[default]
    Never,
    Quiet,
    /// After calling the instant at `node` of this template.
    Calling {
        template: usize,
        node: NodeIndex,
        has_failed: bool,
    },
}

impl Way {
    fn then(self, next: Self) -> Self {
        match (self, next) {
            (Self::Never, _) | (_, Self::Never) => Self::Never,
            _ => self.or(next),
        }
    }

    fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Calling { .. }, _) | (_, Self::Never) => self,
            _ => other,
        }
    }

    fn without_call(self) -> Self {
        if let Self::Calling { .. } = self { Self::Never } else { self }
    }
}

/// The default is that of a node that lasts.
#[derive(Clone, Copy, Default)]
pub struct Ways {
    success: Way,
    failure: Way,
}

impl Ways {
    const SUCCEEDS: Self = Self { success: Way::Quiet, failure: Way::Never };
    const FAILS: Self = Self { success: Way::Never, failure: Way::Quiet };
    const ENDS: Self = Self { success: Way::Quiet, failure: Way::Quiet };

    fn swapped(self) -> Self {
        Self { success: self.failure, failure: self.success }
    }

    fn or(self, other: Self) -> Self {
        Self { success: self.success.or(other.success), failure: self.failure.or(other.failure) }
    }

    fn sequence(children: impl Iterator<Item = Self>) -> Self {
        children.fold(Self::SUCCEEDS, |whole, child| Self {
            success: whole.success.then(child.success),
            failure: whole.failure.or(whole.success.then(child.failure)),
        })
    }
}

/// For each key that a test or a score reads, the first node that a tick can come to after that.
/// An `out` parameter counts as read from the start, since a caller may test it.
pub fn tested_keys(template: &Template) -> HashMap<KeyId, NodeIndex> {
    let outs = (0..template.params.len()).filter(|&at| template.params[at].sort.is_out());
    let mut tested = HashMap::from_iter(outs.map(|at| (Local(at).key(), 0)));
    // Where the subtree of each node begins.
    let mut starts: Vec<NodeIndex> = Vec::with_capacity(template.nodes.len());
    for (index, node) in template.nodes.iter().enumerate() {
        let start = node.children.iter().map(|&child| starts[child]).min().unwrap_or(index);
        starts.push(start);
        let decides = |kind: &&Kind| kind.test().is_some() || matches!(kind, Kind::Utility { .. });
        let tests = node.kind.plain().filter(decides).into_iter().flat_map(Kind::exprs);
        for key in tests.flat_map(|test| keys_read(test)) {
            tested.entry(key).and_modify(|from| *from = start.min(*from)).or_insert(start);
        }
    }
    tested
}

impl Linter<'_> {
    /// Reports the instants of each child of the `utility` at `node` that can outscore a lasting one.
    pub(super) fn utility_interrupts(&mut self, node: NodeIndex) {
        let Some(Kind::Utility { scores, margin }) = self.kind(node) else { return };
        let constant = |score: &Expr| match score[..] {
            [Op::Const(Type::Float, value)] => Some(f64::from(value.get::<f32>())),
            [Op::Const(_, value)] => Some(value.get()),
            _ => None,
        };
        let children = self.nodes[node].children.iter().copied().zip(scores);
        let lasting = children.clone().filter(|&(child, _)| self.behaviours[child].can.run);
        // A score that varies is taken not to fall below zero.
        let least = |score| constant(score).unwrap_or(0.0);
        let mut lasting =
            Vec::from_iter(lasting.map(|(child, score)| (least(score) + least(margin), child)));
        lasting.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (child, score) in children {
            let is_rare = score
                .iter()
                .any(|op| matches!(op, Op::Changed(_) | Op::Delivered(_) | Op::Count(_)));
            let (highest, rival) =
                (constant(score).unwrap_or(f64::INFINITY), lasting.iter().find(|it| it.1 != child));
            if !is_rare && rival.is_some_and(|&(lowest, _)| lowest < highest) {
                self.instant_interrupts(node, child);
            }
        }
    }

    /// Reports an instant that a tick of the reactive `parent` can call on its way past `child`.
    pub(super) fn instant_interrupts(&mut self, parent: NodeIndex, child: NodeIndex) {
        let is_selector =
            matches!(self.kind(parent), Some(Kind::Selector(_) | Kind::Utility { .. }));
        let Ways { success, failure } = self.ways[child];
        let way = if is_selector { failure } else { success };
        let Way::Calling { template, node, has_failed } = way else { return };
        let instant = &self.templates[template].nodes[node];
        let call = self.quote_node(instant);
        let wrap = |heads| [Change::wrap(instant.span, heads)];
        let uses = match template == self.position {
            true => String::new(),
            false => format!(", in every use of `{}`", self.templates[template].header.name.text),
        };
        let (message, help) = if has_failed && is_selector {
            (
                "while this fails, it is called in every tick, and each call restarts a later branch",
                Advice::new(format!(
                    "if its failure does not matter, write `force_success {{ {call} }}`; to try \
                     less often, `cooldown 1s {{ {call} }}`"
                ))
                .by(
                    format!("Ignore its failure, with `force_success`{uses}"),
                    wrap(&["force_success"]),
                )
                .by(format!("Try less often, with `cooldown 1s`{uses}"), wrap(&["cooldown 1s"])),
            )
        } else {
            (
                "this can be called in every tick, and each call restarts a later branch",
                Advice::new(format!(
                    "to call it less often, write `force_success {{ cooldown 1s {{ {call} }} }}`"
                ))
                .by(
                    format!("Call it less often, with `cooldown 1s`, and ignore its failure{uses}"),
                    wrap(&["force_success", "cooldown 1s"]),
                ),
            )
        };
        self.report
            .warn(Lint::InstantInterrupts, self.allowed[child], instant.span, message)
            .related(self.nodes[parent].span, "this aborts its running child before the call")
            .help(help);
    }

    pub(super) fn ways_of(&self, node: NodeIndex) -> Ways {
        let ways = match &self.nodes[node].kind {
            CheckedKind::Plain { kind, .. } => self.plain_ways(node, kind),
            CheckedKind::Use { args, .. }
                if args.iter().any(|it| !it.is_empty() && needs_event(it, self.module)) =>
            {
                Ways::default()
            }
            CheckedKind::Use { template, .. } => self.summaries[*template].ways,
            CheckedKind::Run { .. } => Ways::FAILS,
            CheckedKind::Block(_) | CheckedKind::Broken => Ways::default(),
        };
        // To allow either says that the restart is meant.
        if [Lint::InstantInterrupts, Lint::RestartsEveryTick]
            .iter()
            .any(|&it| self.allowed[node].contains(it))
        {
            return Ways {
                success: ways.success.without_call(),
                failure: ways.failure.without_call(),
            };
        }
        ways
    }

    fn plain_ways(&self, node: NodeIndex, kind: &Kind) -> Ways {
        let children = self.nodes[node].children.iter().map(|&child| self.ways[child]);
        let first = children.clone().next().unwrap_or_default();
        let any = children.clone().fold(Ways::default(), Ways::or);
        let is_rare = kind.test().is_some_and(|test| needs_event(test, self.module));
        // A write to a key that has been tested on the way most often turns that test off, as in
        // `if !grenade { set grenade = 8s  Throw }`.
        let settles =
            keys_written(kind).any(|key| self.tested.get(&key).is_some_and(|&from| from <= node));
        let written = if settles { Ways::default() } else { Ways::SUCCEEDS };
        match kind {
            Kind::Leaf(call) => match self.module.leaves[call.leaf].kind {
                LeafKind::Instant => {
                    let way =
                        |has_failed| Way::Calling { template: self.position, node, has_failed };
                    Ways { success: written.success.then(way(false)), failure: way(true) }
                }
                leaf if leaf.is_action() => Ways::default(),
                _ => Ways::ENDS,
            },
            Kind::Set(..)
            | Kind::SetList(..)
            | Kind::SetItems(..)
            | Kind::Append(..)
            | Kind::SetItem(..) => written,
            Kind::Success | Kind::Send(..) | Kind::Broadcast(..) => Ways::SUCCEEDS,
            Kind::Failure | Kind::Skip => Ways::FAILS,
            Kind::Check(_) if is_rare => Ways::FAILS,
            Kind::Check(_) => Ways::ENDS,
            Kind::WaitUntil(_) if !is_rare => Ways::SUCCEEDS,
            Kind::WaitUntil(_) | Kind::Running | Kind::Wait(_) | Kind::WaitBetween(..) => {
                Ways::default()
            }
            Kind::Sequence(_) | Kind::Resumable | Kind::Parallel(_) => Ways::sequence(children),
            Kind::Selector(_) | Kind::Utility { .. } => {
                Ways::sequence(children.map(Ways::swapped)).swapped()
            }
            Kind::If(_) | Kind::When(_) => {
                let otherwise = children.clone().nth(1).unwrap_or(Ways::FAILS);
                if is_rare { otherwise } else { first.or(otherwise) }
            }
            Kind::Race | Kind::Cycle | Kind::Random(_) => any,
            Kind::Not => first.swapped(),
            Kind::ForceSuccess => {
                Ways { success: first.success.or(first.failure), failure: Way::Never }
            }
            Kind::ForceFailure => {
                Ways { success: Way::Never, failure: first.success.or(first.failure) }
            }
            Kind::Repeat(_) | Kind::Loop => Ways { success: Way::Never, ..first },
            Kind::Retry(_) | Kind::RunningIfFail => Ways { failure: Way::Never, ..first },
            // A call starts the cooldown.
            Kind::Cooldown(_) => Ways::FAILS,
            // The calls of a `service` or a `finally`, and those in a handler, abort nothing.
            Kind::For(..)
            | Kind::FailIfRunning
            | Kind::RestartOn(_)
            | Kind::PauseWhile(_)
            | Kind::Timeout(_)
            | Kind::Uninterruptible
            | Kind::Tree(_)
            | Kind::Service(..)
            | Kind::ServiceBetween(..)
            | Kind::Finally(_)
            | Kind::OnAbort
            | Kind::SlowAbort
            | Kind::DoFinally
            | Kind::Then => first,
            Kind::SendTo(..) | Kind::SendToGroup(..) => Ways::ENDS,
            Kind::Become(_) => Ways::default(),
            Kind::Claim(_) | Kind::TryClaim(_) => Ways::FAILS,
        }
    }
}
