//! What the VM must do again each time that a tick passes, and so cannot sleep through.

use treeherd_vm::format::{Expr, Home, KeyId, Kind, LeafId, LeafKind, Module, Op};

use super::Linter;
use super::logic::reached_without_event;
use super::traits::{Input, OnEntry, Traits};
use crate::fold;
use crate::source::Span;
use crate::template::Local;

/// A [`Reason`], and the node that has it.
#[derive(Clone, Copy)]
pub struct Cause {
    pub reason: Reason,
    pub span: Span,
}

/// Why a tick cannot be skipped.
#[derive(Clone, Copy)]
pub enum Reason {
    Condition(LeafId),
    Property(KeyId),
    /// A draw by the function of this name.
    Draw(&'static str),
    /// The time that is left on a timer is read.
    TimeLeft,
    /// A parameter is read, which matters if its argument has a reason of its own.
    Parameter(usize),
    Instant(LeafId),
    /// A `send`, a `broadcast`, or a `set` that does not leave things as they are.
    Effect(&'static str),
    /// A node draws a child, or passes the turn on.
    Pick(&'static str),
}

impl Linter<'_> {
    /// The first reason in `codes`, or else a parameter that they read.
    pub(super) fn reason_in<'e>(
        &self,
        codes: impl IntoIterator<Item = &'e Expr>,
    ) -> Option<Reason> {
        let reached = codes.into_iter().flat_map(|code| reached_without_event(code, self.module));
        let reasons = reached.filter_map(|&op| match Input::of(op)? {
            Input::Condition(leaf) => self.reason_to_call(leaf),
            Input::Draw(function) => Some(Reason::Draw(function)),
            Input::Key(key) if self.is_timer(key) => Some(Reason::TimeLeft),
            Input::Key(key) => match Local::of(key) {
                Some(Local(at)) => Some(Reason::Parameter(at)),
                None => (self.module.keys[key].home == Home::Host).then_some(Reason::Property(key)),
            },
        });
        reasons.min_by_key(|reason| reason.is_uncertain())
    }

    /// The reason in what a node itself does on entry.
    pub(super) fn reason_of(&self, kind: &Kind) -> Option<Reason> {
        let own = match Traits::of(kind).on_entry {
            OnEntry::Nothing => None,
            OnEntry::Calls(leaf) => self.reason_to_call(leaf),
            OnEntry::Writes(key) if self.settles(kind, key) => None,
            OnEntry::Writes(_) | OnEntry::Appends | OnEntry::Sends => {
                Some(Reason::Effect(kind.keyword()))
            }
            OnEntry::Picks => Some(Reason::Pick(kind.keyword())),
        };
        own.or_else(|| self.reason_in(kind.exprs()))
    }

    /// Whether the `set` of `key` that `kind` is would change nothing in the next tick.
    fn settles(&self, kind: &Kind, key: KeyId) -> bool {
        let is_own = Local::of(key).is_some() || self.module.keys[key].home.is_per_agent();
        let is_fed_back = |code: &Expr| {
            [Op::Key(key), Op::ListKey(key)].iter().any(|op| code.contains(op))
                || code.windows(2).any(|ops| ops == [Op::Myself, Op::Remote(key)])
        };
        // A timer has counted down by then, unless it was set to zero.
        let is_zero = |code: &Expr| fold::constant(code).is_some_and(|it| it.get::<i64>() <= 0);
        is_own
            && !kind.exprs().any(is_fed_back)
            && (!self.is_timer(key) || kind.exprs().all(is_zero))
    }

    fn reason_to_call(&self, leaf: LeafId) -> Option<Reason> {
        match self.module.leaves[leaf].kind {
            LeafKind::Condition => Some(Reason::Condition(leaf)),
            LeafKind::Instant => Some(Reason::Instant(leaf)),
            _ => None,
        }
    }
}

impl Reason {
    /// What happens, and what to do about it.
    pub fn explain(self, module: &Module) -> (String, &'static str) {
        let (leaves, keys) = (&module.leaves, &module.keys);
        let slow_down = "put it in a `service`, or add a `wait`";
        match self {
            Self::Parameter(_) => ("a parameter is read".to_owned(), "pass it a key"),
            Self::Condition(leaf) => (
                format!("the condition `{}` is asked", leaves[leaf].name),
                "declare it `cached`, or have the host write the answer to a key",
            ),
            Self::Property(key) => (
                format!("the property `{}` is read", keys[key].name),
                "make it a `blackboard` key that the host writes",
            ),
            Self::TimeLeft => (
                "the time that is left on a timer is read".to_owned(),
                "test a timer itself, as in `when !timer`, with a second one for an earlier moment",
            ),
            Self::Draw(function) => (
                format!("`{function}` is drawn"),
                "draw once into a key with `set`, or after a `wait`",
            ),
            Self::Instant(leaf) => (format!("`{}` is called", leaves[leaf].name), slow_down),
            Self::Effect(keyword) => {
                (format!("this `{keyword}` takes effect"), "guard it, or add a `wait`")
            }
            Self::Pick(keyword) => (
                format!("this `{keyword}` picks again"),
                "put it under a `when` that holds only if a child can run, or add a `wait`",
            ),
        }
    }

    fn is_uncertain(self) -> bool {
        matches!(self, Self::Parameter(_))
    }
}

/// Whether a node can give some result in the tick that enters it, and what it does on the way.
#[derive(Clone, Copy, Default)]
pub enum Pass {
    #[default]
    Never,
    Possible(Option<Cause>),
}

impl Pass {
    pub const QUIET: Self = Self::Possible(None);

    pub fn is_possible(self) -> bool {
        matches!(self, Self::Possible(_))
    }

    pub fn cause(self) -> Option<Cause> {
        match self {
            Self::Never => None,
            Self::Possible(cause) => cause,
        }
    }

    /// This and then `next`.
    pub fn then(self, next: Self) -> Self {
        if self.is_possible() && next.is_possible() { self.or(next) } else { Self::Never }
    }

    /// This or `other`.
    pub fn or(self, other: Self) -> Self {
        if !self.is_possible() {
            return other;
        }
        let causes = self.cause().into_iter().chain(other.cause());
        Self::Possible(causes.min_by_key(|cause| cause.reason.is_uncertain()))
    }

    /// Behind a test. An effect there is not counted, since it most often turns the test off, as in
    /// `when hungry { Eat  set hungry = false }`.
    pub fn guarded(self) -> Self {
        match self.cause().map(|cause| cause.reason) {
            Some(Reason::Instant(_) | Reason::Effect(_) | Reason::Pick(_)) => Self::QUIET,
            _ => self,
        }
    }
}
