//! The nodes of the language by name, which the `.bt` and `.json` formats share.

use treeherd_vm::format::{Expr as Code, Kind, Order};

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
    Test(fn(Code) -> Kind),
    Timed(fn(Code) -> Kind),
    Counted(fn(Option<Code>) -> Kind),
    On,
    Wait,
    Set,
    Send,
    Broadcast,
    Random,
    Utility,
    Service,
    Finally,
}

impl Keyword {
    /// Every node of the language, by name.
    pub const ALL: &[(&str, Self)] = &[
        ("success", Self::Bare(Kind::Success)),
        ("failure", Self::Bare(Kind::Failure)),
        ("running", Self::Bare(Kind::Running)),
        ("check", Self::Test(Kind::Check)),
        ("wait until", Self::Test(Kind::WaitUntil)),
        ("wait", Self::Wait),
        ("set", Self::Set),
        ("send", Self::Send),
        ("broadcast", Self::Broadcast),
        ("sequence", Self::Bare(Kind::Sequence(Order::Resuming))),
        ("selector", Self::Bare(Kind::Selector(Order::Resuming))),
        ("reactive sequence", Self::Bare(Kind::Sequence(Order::Reactive))),
        ("reactive selector", Self::Bare(Kind::Selector(Order::Reactive))),
        ("shuffle sequence", Self::Bare(Kind::Sequence(Order::Shuffled))),
        ("shuffle selector", Self::Bare(Kind::Selector(Order::Shuffled))),
        ("parallel", Self::Counted(Kind::Parallel)),
        ("race", Self::Bare(Kind::Race)),
        ("cycle", Self::Bare(Kind::Cycle)),
        ("random", Self::Random),
        ("utility", Self::Utility),
        ("if", Self::Test(Kind::If)),
        ("when", Self::Test(Kind::When)),
        ("restart_on", Self::Test(Kind::RestartOn)),
        ("on", Self::On),
        ("not", Self::Bare(Kind::Not)),
        ("force_success", Self::Bare(Kind::ForceSuccess)),
        ("force_failure", Self::Bare(Kind::ForceFailure)),
        ("fail_if_running", Self::Bare(Kind::FailIfRunning)),
        ("running_if_fail", Self::Bare(Kind::RunningIfFail)),
        ("repeat", Self::Counted(Kind::Repeat)),
        ("retry", Self::Counted(Kind::Retry)),
        ("timeout", Self::Timed(Kind::Timeout)),
        ("cooldown", Self::Timed(Kind::Cooldown)),
        ("service", Self::Service),
        ("finally", Self::Finally),
    ];

    pub fn named(name: &str) -> Option<&'static Self> {
        Self::ALL.iter().find(|(known, _)| *known == name).map(|(_, keyword)| keyword)
    }

    pub fn shape(&self) -> Shape {
        let kind = match self {
            Self::Bare(kind) => kind.clone(),
            Self::Test(make) | Self::Timed(make) => make(Code::new()),
            Self::Counted(make) => make(None),
            Self::Wait | Self::Set | Self::Send | Self::Broadcast => return Shape::Leaf,
            Self::On | Self::Service | Self::Finally => return Shape::Body,
            Self::Random => return Shape::Weighted,
            Self::Utility => return Shape::Scored,
        };
        match kind.arity().end() {
            0 => Shape::Leaf,
            1 => Shape::Body,
            2 => Shape::Choice,
            _ => Shape::Children,
        }
    }

    pub fn names() -> impl Iterator<Item = &'static str> + Clone {
        Self::ALL.iter().map(|&(name, _)| name)
    }
}

/// The keyword for what other tools call `name`.
pub fn known_elsewhere_as(name: &str) -> Option<&'static str> {
    Some(match name.to_lowercase().as_str() {
        "while" => "when",
        "fallback" => "selector",
        "loop" | "forever" => "repeat",
        "invert" | "inverter" => "not",
        "succeeder" => "force_success",
        "fail" => "failure",
        "succeed" => "success",
        _ => return None,
    })
}

pub fn report_slip(written: &str, meant: &str, span: Span, report: &mut Report) {
    let message = format!("there is no node called `{written}`");
    report
        .error(diagnostic::Code::UnknownName, span, message)
        .help(diagnostic::wording::did_you_mean(meant));
}
