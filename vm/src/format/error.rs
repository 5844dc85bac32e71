//! Why a compiled file is refused.

use alloc::string::String;
use core::fmt;

use super::VERSION;

/// Why [`Program::load`](crate::Program::load) refused some bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LoadError {
    /// The bytes do not begin as a compiled tree does.
    NotCompiled,
    /// The file is of a format version that this VM does not know.
    UnknownVersion(u32),
    /// The file is shorter or longer than its header says.
    #[non_exhaustive]
    WrongLength {
        /// The length that it should have, in bytes.
        expected: usize,
        /// The length that it has.
        found: usize,
    },
    /// The contents do not match the checksum.
    Damaged,
    /// The program is past one of the VM's limits.
    #[non_exhaustive]
    TooLarge {
        /// What there is too much of.
        what: &'static str,
        /// How much is allowed.
        limit: usize,
    },
    /// The checksum is right, but the tables do not describe a sound program.
    #[non_exhaustive]
    Invalid {
        /// The table, declaration or node at fault.
        place: String,
        /// What is wrong with it.
        problem: &'static str,
    },
}

impl LoadError {
    pub(super) fn invalid(place: impl Into<String>, problem: &'static str) -> Self {
        Self::Invalid { place: place.into(), problem }
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotCompiled => {
                f.write_str("not a compiled tree: the `.btc` signature is missing")
            }
            Self::UnknownVersion(found) => write!(
                f,
                "the file is of format version {found}, and this VM reads up to {VERSION}: \
                 update the VM, or compile the tree again"
            ),
            Self::WrongLength { expected, found } if found < expected => {
                write!(f, "the file is cut short: it has {found} of {expected} bytes")
            }
            Self::WrongLength { expected, found } => {
                write!(f, "the file has {found} bytes, but its header says {expected}")
            }
            Self::Damaged => f.write_str("the file is damaged: its checksum does not match"),
            Self::TooLarge { what, limit } => write!(f, "too many {what}: the limit is {limit}"),
            Self::Invalid { place, problem } => write!(f, "invalid program: {place}: {problem}"),
        }
    }
}

impl core::error::Error for LoadError {}
