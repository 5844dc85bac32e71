//! What a debugger can ask for in vain.

use alloc::string::String;
use core::fmt;

use crate::{Error, LoadError};

/// Why a test, a breakpoint, a search or a forced result is refused.
#[derive(Clone, Debug, PartialEq)]
pub enum ProbeError {
    /// The bytes of a test are damaged.
    Unreadable(LoadError),
    /// They are a program, but not a test that can be evaluated.
    NotATest,
    /// It has more of `what` than `limit`.
    TooMany {
        /// As in "breakpoints".
        what: &'static str,
        /// The most that there can be.
        limit: usize,
    },
    /// A test reads the key of this name, which the crowd lacks or declares otherwise.
    NoSuchKey(String),
    /// A test was loaded before the crowd's program or trees changed.
    Stale,
    /// The crowd's tree has no such node.
    NoSuchNode,
    /// The node is not an action that the agent is running.
    NotRunning,
    /// An agent or an action is not the crowd's.
    Crowd(Error),
}

impl fmt::Display for ProbeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreadable(error) => write!(f, "the test is damaged: {error}"),
            Self::NotATest => f.write_str("this is not a test on an agent's keys"),
            Self::TooMany { what, limit } => write!(f, "there can be at most {limit} {what}"),
            Self::NoSuchKey(name) => {
                write!(f, "the crowd's agents have no key `{name}` of the type that the test reads")
            }
            Self::Stale => f.write_str("the crowd's program has changed since the test was made"),
            Self::NoSuchNode => f.write_str("the crowd's tree has no such node"),
            Self::NotRunning => f.write_str("that is not an action that the agent is running"),
            Self::Crowd(error) => error.fmt(f),
        }
    }
}

impl core::error::Error for ProbeError {}

impl From<Error> for ProbeError {
    fn from(error: Error) -> Self {
        Self::Crowd(error)
    }
}
