//! The nodes of the language by name, which the `.bt` and `.json` formats share.

use std::sync::LazyLock;

use treeherd_vm::format::{EventId, Expr as Bytecode, Invocation, KeyId, Kind, LeafId, Order};

use crate::diagnostic::{self, Report};
use crate::source::Span;

/// What a node holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Leaf,
    /// One body, in which several nodes form a sequence.
    Body,
    /// A body, and perhaps another for `else`.
    Choice,
    /// A body, and the block of an `on_abort`, a `finally` or a `then`.
    Handled,
    Children,
    /// Children with a weight each.
    Weighted,
    /// Children with a score each.
    Scored,
}

/// A node of the language, as far as its name tells.
#[derive(Clone)]
pub enum Keyword {
    Bare(Kind),
    Test(fn(Bytecode) -> Kind),
    Timed(fn(Bytecode) -> Kind),
    Counted(fn(Option<Bytecode>) -> Kind),
    On,
    Wait,
    Set,
    Send,
    Broadcast,
    Random,
    Utility,
    Service,
    Finally,
    For,
    Claim(fn([Bytecode; 2]) -> Kind),
    Become,
    Run,
}

impl Keyword {
    /// Every node that has syntax. Its name and its number of children come from the VM's table.
    const ALL: &[Self] = &[
        Self::Bare(Kind::Success),
        Self::Bare(Kind::Failure),
        Self::Bare(Kind::Running),
        Self::Bare(Kind::Skip),
        Self::Test(Kind::Check),
        Self::Test(Kind::WaitUntil),
        Self::Wait,
        Self::Set,
        Self::Send,
        Self::Broadcast,
        Self::Bare(Kind::Sequence(Order::Resuming)),
        Self::Bare(Kind::Selector(Order::Resuming)),
        Self::Bare(Kind::Sequence(Order::Reactive)),
        Self::Bare(Kind::Selector(Order::Reactive)),
        Self::Bare(Kind::Sequence(Order::Shuffled)),
        Self::Bare(Kind::Selector(Order::Shuffled)),
        Self::Bare(Kind::Sequence(Order::Overlapping)),
        Self::Bare(Kind::Selector(Order::Overlapping)),
        Self::Bare(Kind::Resumable),
        Self::Counted(Kind::Parallel),
        Self::Bare(Kind::Race),
        Self::Bare(Kind::Cycle),
        Self::Random,
        Self::Utility,
        Self::Test(Kind::If),
        Self::Test(Kind::When),
        Self::Test(Kind::RestartOn),
        Self::On,
        Self::Test(Kind::PauseWhile),
        Self::Bare(Kind::Not),
        Self::Bare(Kind::ForceSuccess),
        Self::Bare(Kind::ForceFailure),
        Self::Bare(Kind::FailIfRunning),
        Self::Bare(Kind::RunningIfFail),
        Self::Counted(Kind::Repeat),
        Self::Counted(Kind::Retry),
        Self::Bare(Kind::Loop),
        Self::For,
        Self::Timed(Kind::Timeout),
        Self::Timed(Kind::Cooldown),
        Self::Service,
        Self::Finally,
        Self::Bare(Kind::Uninterruptible),
        Self::Bare(Kind::SlowAbort),
        Self::Bare(Kind::DoFinally),
        Self::Bare(Kind::Then),
        Self::Claim(Kind::Claim),
        Self::Claim(Kind::TryClaim),
        Self::Become,
        Self::Run,
    ];

    /// The parser looks a name up for every node, so the names are gathered once.
    fn by_name() -> &'static [(&'static str, &'static Self)] {
        static TABLE: LazyLock<Vec<(&str, &Keyword)>> =
            LazyLock::new(|| Keyword::ALL.iter().map(|it| (it.name(), it)).collect());
        &TABLE
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        Self::by_name().iter().find(|(known, _)| *known == name).map(|&(_, keyword)| keyword)
    }

    pub fn names() -> impl Iterator<Item = &'static str> + Clone {
        Self::by_name().iter().map(|&(name, _)| name)
    }

    fn name(&self) -> &'static str {
        match self {
            Self::On => "on",
            Self::Run => "run",
            _ => self.sample().keyword(),
        }
    }

    /// The node that holds this keyword's children, with empty operands.
    fn sample(&self) -> Kind {
        let call = || Invocation { leaf: LeafId(0), args: Vec::new() };
        match self {
            Self::Bare(kind) => kind.clone(),
            Self::Test(make) | Self::Timed(make) => make(Bytecode::new()),
            Self::Counted(make) => make(None),
            Self::On => Kind::RestartOn(Bytecode::new()),
            Self::Wait => Kind::Wait(Bytecode::new()),
            Self::Set => Kind::Set(KeyId(0), Bytecode::new()),
            Self::Send => Kind::Send(EventId(0), Vec::new()),
            Self::Broadcast => Kind::Broadcast(EventId(0), Vec::new()),
            Self::Random => Kind::Random(Vec::new()),
            Self::Utility => Kind::Utility { scores: Vec::new(), margin: Bytecode::new() },
            Self::Service => Kind::Service(call(), Bytecode::new()),
            Self::Finally => Kind::Finally(call()),
            Self::For => Kind::For(KeyId(0), Bytecode::new()),
            Self::Claim(make) => make(Default::default()),
            // Neither has children where it is written.
            Self::Become | Self::Run => Kind::Become(String::new()),
        }
    }

    pub fn shape(&self) -> Shape {
        match self.sample().arity().into_inner() {
            _ if matches!(self, Self::Random) => Shape::Weighted,
            _ if matches!(self, Self::Utility) => Shape::Scored,
            (0, 0) => Shape::Leaf,
            (1, 1) => Shape::Body,
            (1, 2) => Shape::Choice,
            (2, 2) => Shape::Handled,
            _ => Shape::Children,
        }
    }
}

/// The keyword for what other tools call `name`.
pub fn known_elsewhere_as(name: &str) -> Option<&'static str> {
    Some(match name.to_lowercase().as_str() {
        "while" => "when",
        "fallback" => "selector",
        "forever" => "repeat",
        "foreach" | "for_each" => "for",
        "invert" | "inverter" => "not",
        "succeeder" => "force_success",
        "try_claim" | "tryclaim" => "try claim",
        "fail" => "failure",
        "succeed" => "success",
        _ => return None,
    })
}

pub fn report_typo(written: &str, meant: &str, span: Span, report: &mut Report) {
    let message = format!("there is no node called `{written}`");
    report
        .error(diagnostic::Code::UnknownName, span, message)
        .help(diagnostic::Advice::did_you_mean((written, span), meant));
}
