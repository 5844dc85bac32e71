//! The kinds of error and warning. Tools match on their names, so a name never changes.

use super::Report;
use crate::source::Span;

/// A kind of error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    Unreadable,
    Syntax,
    Literal,
    Structure,
    UnknownName,
    Duplicate,
    Cycle,
    Type,
    Arguments,
    NotConstant,
    OutOfRange,
    NoTree,
    Limit,
    Unsupported,
    Refused,
}

impl Code {
    pub fn name(self) -> &'static str {
        match self {
            Self::Unreadable => "unreadable-file",
            Self::Syntax => "syntax",
            Self::Literal => "bad-literal",
            Self::Structure => "structure",
            Self::UnknownName => "unknown-name",
            Self::Duplicate => "duplicate",
            Self::Cycle => "cycle",
            Self::Type => "wrong-type",
            Self::Arguments => "arguments",
            Self::NotConstant => "not-constant",
            Self::OutOfRange => "out-of-range",
            Self::NoTree => "no-tree",
            Self::Limit => "limit",
            Self::Unsupported => "unsupported",
            Self::Refused => "refused",
        }
    }
}

/// A kind of warning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lint {
    Unreachable,
    RestartsEveryTick,
    IfEndsSequence,
    KeepsAwake,
    Unused,
    WholeDivision,
    Undeclared,
    UnknownVersion,
    NoEffect,
    LostSet,
    InstantInterrupts,
    ContradictsGuard,
    MaybeNone,
}

impl Lint {
    pub const ALL: [Self; 13] = [
        Self::Unreachable,
        Self::RestartsEveryTick,
        Self::IfEndsSequence,
        Self::KeepsAwake,
        Self::Unused,
        Self::WholeDivision,
        Self::Undeclared,
        Self::UnknownVersion,
        Self::NoEffect,
        Self::LostSet,
        Self::InstantInterrupts,
        Self::ContradictsGuard,
        Self::MaybeNone,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Unreachable => "unreachable",
            Self::RestartsEveryTick => "restarts-every-tick",
            Self::IfEndsSequence => "if-ends-sequence",
            Self::KeepsAwake => "keeps-awake",
            Self::Unused => "unused",
            Self::WholeDivision => "whole-division",
            Self::Undeclared => "undeclared",
            Self::UnknownVersion => "unknown-version",
            Self::NoEffect => "no-effect",
            Self::LostSet => "lost-set",
            Self::InstantInterrupts => "instant-interrupts",
            Self::ContradictsGuard => "contradicts-guard",
            Self::MaybeNone => "maybe-none",
        }
    }
}

/// The lints that are allowed somewhere.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lints(u16);

impl Lints {
    pub const ALL: Self = Self(u16::MAX);

    /// Adds the lint called `name`, or reports that there is none.
    pub fn allow(&mut self, name: &str, span: Span, report: &mut Report) {
        let names = Lint::ALL.map(Lint::name);
        match Lint::ALL.into_iter().find(|lint| lint.name() == name) {
            Some(lint) => self.0 |= 1 << lint as u8,
            None => {
                let message = format!("there is no lint called `{name}`");
                report.error(Code::UnknownName, span, message).one_of(name, names);
            }
        }
    }

    pub fn contains(self, lint: Lint) -> bool {
        self.0 & 1 << lint as u8 != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn without(self, lint: Lint) -> Self {
        Self(self.0 & !(1 << lint as u8))
    }

    pub fn with(self, others: Self) -> Self {
        Self(self.0 | others.0)
    }
}
