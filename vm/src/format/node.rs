//! The nodes of a tree. `docs/language.md` gives their meaning, and `docs/format.md` that of
//! the few that have no syntax.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::RangeInclusive;

use super::{EventId, Expr, KeyId, LeafId};
use crate::table::ids;

ids! {
    /// A node of one tree of one program. From [`NodeInfo::id`](crate::NodeInfo::id).
    NodeId
}

impl NodeId {
    /// The node that a tree starts with.
    #[doc(hidden)]
    pub const ROOT: Self = Self(0);

    /// The next node in pre-order: the first child, if this node has children.
    #[doc(hidden)]
    #[inline]
    pub const fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

/// A node.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// What it does.
    pub kind: Kind,
    /// The first node after its subtree.
    pub end: NodeId,
    /// The name that its author gave it; empty if none.
    pub label: String,
}

/// A call of a leaf.
#[derive(Clone, Debug, PartialEq)]
pub struct Invocation {
    /// The leaf.
    pub leaf: LeafId,
    /// One argument for each parameter.
    pub args: Vec<Expr>,
}

/// Which child a sequence or selector ticks first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// The running one.
    Resuming,
    /// Always the first.
    Reactive,
    /// The running one, of an order drawn on entry.
    Shuffled,
    /// Always the first, and a later running child is aborted only once an earlier one decides.
    Overlapping,
}

impl Order {
    /// Whether every tick begins at the first child.
    pub fn is_reactive(self) -> bool {
        matches!(self, Self::Reactive | Self::Overlapping)
    }
}

/// What a node does. Tests are `bool`, counts `int` and times `duration`.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// `success`.
    Success,
    /// `failure`.
    Failure,
    /// `running`.
    Running,
    /// `check e`.
    Check(Expr),
    /// `wait until e`.
    WaitUntil(Expr),
    /// `wait d`.
    Wait(Expr),
    /// `wait a..b`.
    WaitBetween(Expr, Expr),
    /// `set key = e`.
    Set(KeyId, Expr),
    /// `send`, with a value for each field.
    Send(EventId, Vec<Expr>),
    /// `broadcast`, with a value for each field.
    Broadcast(EventId, Vec<Expr>),
    /// An action, instant or condition.
    Leaf(Invocation),
    /// Any `sequence`.
    Sequence(Order),
    /// Any `selector`.
    Selector(Order),
    /// `parallel [n]`.
    Parallel(Option<Expr>),
    /// `race`.
    Race,
    /// `cycle`.
    Cycle,
    /// `random`, with a `double` weight for each child.
    Random(Vec<Expr>),
    /// `utility`. Its expressions are all `float`, or all `double`.
    Utility {
        /// A score for each child.
        scores: Vec<Expr>,
        /// What the running child's score gains.
        margin: Expr,
    },
    /// `if e`. A second child is its `else`.
    If(Expr),
    /// `when e`. A second child is its `else`.
    When(Expr),
    /// `restart_on e`.
    RestartOn(Expr),
    /// `not`.
    Not,
    /// `force_success`.
    ForceSuccess,
    /// `force_failure`.
    ForceFailure,
    /// `fail_if_running`.
    FailIfRunning,
    /// `running_if_fail`.
    RunningIfFail,
    /// `repeat [n]`.
    Repeat(Option<Expr>),
    /// `retry [n]`.
    Retry(Option<Expr>),
    /// `timeout d`.
    Timeout(Expr),
    /// `cooldown d`.
    Cooldown(Expr),
    /// `service Instant every d`.
    Service(Invocation, Expr),
    /// `finally Instant`.
    Finally(Invocation),
    /// The named tree, as the root or inlined. It gives its one child's result.
    Tree(String),
    /// Fails. If the root then fails in the same frame, the host is told that it was skipped.
    Skip,
    /// Runs its body, but at each later tick where the test holds gives `running` without ticking it.
    PauseWhile(Expr),
    /// Runs its first child. If that is aborted, ticks the second once, and aborts it if it runs.
    OnAbort,
    /// Enters its body again at once whenever that succeeds, within [`ROUNDS`](super::limits::ROUNDS).
    Loop,
}

/// Iterates over the expressions of `$kind`, through either sort of reference.
macro_rules! exprs {
    ($kind:expr, $slice:ty, $slice_of_one:path) => {{
        use Kind::*;
        let (many, last): ($slice, _) = match $kind {
            Check(e)
            | WaitUntil(e)
            | Wait(e)
            | Set(_, e)
            | If(e)
            | When(e)
            | RestartOn(e)
            | PauseWhile(e)
            | Timeout(e)
            | Cooldown(e) => (Default::default(), Some(e)),
            Parallel(count) | Repeat(count) | Retry(count) => (Default::default(), count.into()),
            WaitBetween(least, most) => ($slice_of_one(least), Some(most)),
            Send(_, each) | Broadcast(_, each) | Random(each) => (each, None),
            Leaf(Invocation { args, .. }) | Finally(Invocation { args, .. }) => (args, None),
            Service(Invocation { args, .. }, every) => (args, Some(every)),
            Utility { scores, margin } => (scores, Some(margin)),
            Success | Failure | Running | Sequence(_) | Selector(_) | Race | Cycle | Not
            | ForceSuccess | ForceFailure | FailIfRunning | RunningIfFail | Tree(_) | Skip
            | OnAbort | Loop => (Default::default(), None),
        };
        many.into_iter().chain(last)
    }};
}

impl Kind {
    /// The words that introduce this node in source; `leaf` for a leaf.
    pub fn keyword(&self) -> &'static str {
        match self {
            Self::Success => "success",
            Self::Failure => "failure",
            Self::Running => "running",
            Self::Check(_) => "check",
            Self::WaitUntil(_) => "wait until",
            Self::Wait(_) | Self::WaitBetween(..) => "wait",
            Self::Set(..) => "set",
            Self::Send(..) => "send",
            Self::Broadcast(..) => "broadcast",
            Self::Leaf(_) => "leaf",
            Self::Sequence(Order::Resuming) => "sequence",
            Self::Sequence(Order::Reactive) => "reactive sequence",
            Self::Sequence(Order::Shuffled) => "shuffle sequence",
            Self::Sequence(Order::Overlapping) => "overlapping sequence",
            Self::Selector(Order::Overlapping) => "overlapping selector",
            Self::Selector(Order::Resuming) => "selector",
            Self::Selector(Order::Reactive) => "reactive selector",
            Self::Selector(Order::Shuffled) => "shuffle selector",
            Self::Parallel(_) => "parallel",
            Self::Race => "race",
            Self::Cycle => "cycle",
            Self::Random(_) => "random",
            Self::Utility { .. } => "utility",
            Self::If(_) => "if",
            Self::When(_) => "when",
            Self::RestartOn(_) => "restart_on",
            Self::Not => "not",
            Self::ForceSuccess => "force_success",
            Self::ForceFailure => "force_failure",
            Self::FailIfRunning => "fail_if_running",
            Self::RunningIfFail => "running_if_fail",
            Self::Repeat(_) => "repeat",
            Self::Retry(_) => "retry",
            Self::Timeout(_) => "timeout",
            Self::Cooldown(_) => "cooldown",
            Self::Service(..) => "service",
            Self::Finally(_) => "finally",
            Self::Tree(_) => "tree",
            Self::Skip => "skip",
            Self::PauseWhile(_) => "pause_while",
            Self::OnAbort => "on_abort",
            Self::Loop => "loop",
        }
    }

    /// How many children this node may have.
    pub fn arity(&self) -> RangeInclusive<usize> {
        use Kind::*;
        match self {
            Success | Failure | Running | Check(_) | WaitUntil(_) | Wait(_) | WaitBetween(..)
            | Set(..) | Send(..) | Broadcast(..) | Leaf(_) | Skip => 0..=0,
            Sequence(_) | Selector(_) | Parallel(_) | Race | Cycle => 1..=usize::MAX,
            Random(each) | Utility { scores: each, .. } => each.len().max(1)..=each.len(),
            If(_) | When(_) => 1..=2,
            RestartOn(_) | Not | ForceSuccess | ForceFailure | FailIfRunning | RunningIfFail
            | Repeat(_) | Retry(_) | Timeout(_) | Cooldown(_) | Service(..) | Finally(_)
            | Tree(_) | PauseWhile(_) | Loop => 1..=1,
            OnAbort => 2..=2,
        }
    }

    /// The node's own expressions, in written order but for a `utility`'s margin, which is last.
    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        exprs!(self, &[Expr], core::slice::from_ref)
    }

    /// The same as [`exprs`](Self::exprs), to be changed.
    pub fn exprs_mut(&mut self) -> impl Iterator<Item = &mut Expr> {
        exprs!(self, &mut [Expr], core::slice::from_mut)
    }

    /// The test that this node branches on.
    pub fn test(&self) -> Option<&Expr> {
        use Kind::*;
        match self {
            Check(test) | WaitUntil(test) | If(test) | When(test) | RestartOn(test)
            | PauseWhile(test) => Some(test),
            _ => None,
        }
    }

    /// The leaf that this node itself calls.
    pub fn invocation(&self) -> Option<&Invocation> {
        match self {
            Self::Leaf(call) | Self::Service(call, _) | Self::Finally(call) => Some(call),
            _ => None,
        }
    }
}
