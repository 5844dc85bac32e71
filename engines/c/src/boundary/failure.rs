//! Why a call failed: a code and a message.

use std::fmt;

use treeherd_vm::{Error, LoadError, StateError};

/// What a function returns. Any code but `TREEHERD_CODE_OK` comes with a message: see
/// `treeherd_last_error`. A later release may add codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Code(pub u32);

impl Code {
    /// It worked.
    pub const OK: Code = Code(0);
    /// A pointer or an id is null.
    pub const NULL: Code = Code(1);
    /// An id names something that is gone, or that belongs elsewhere.
    pub const STALE: Code = Code(2);
    /// A value is not of the declared type.
    pub const WRONG_TYPE: Code = Code(3);
    /// The program declares nothing of that sort by that name.
    pub const UNKNOWN_NAME: Code = Code(4);
    /// A number is out of range, a count or a `size` is wrong, or a text is not UTF-8.
    pub const INVALID: Code = Code(5);
    /// The array for the answer is too short. The count that it needs has been written.
    pub const TOO_SMALL: Code = Code(6);
    /// The call is not allowed inside this callback.
    pub const IN_CALLBACK: Code = Code(7);
    /// The object is in use by a call that has not returned.
    pub const BUSY: Code = Code(8);
    /// The bytes are not a sound compiled tree or save, or are of a later format.
    pub const BAD_DATA: Code = Code(9);
    /// A save, a snapshot, a program or a tree does not fit what it was given to.
    pub const MISMATCH: Code = Code(10);
    /// There is no room for more strings, agents, groups, nodes or objects.
    pub const FULL: Code = Code(11);
    /// A callback that the tree needs is missing, and no frame has run; or one gave an answer that
    /// makes no sense, and the frame has run for the other agents.
    pub const BAD_ANSWER: Code = Code(12);
    /// A bug in Treeherd. What the call was changing can now only be destroyed.
    pub const INTERNAL: Code = Code(13);
    /// A tree read an item that its list does not have. That agent's root has been aborted, and the
    /// frame has run for the others. Since ABI version 2.
    pub const NO_SUCH_ITEM: Code = Code(14);
    /// A list key was given more items than it has room for. Since ABI version 2.
    pub const TOO_MANY_ITEMS: Code = Code(15);
    /// This library was built without the compiler. Since ABI version 2.
    pub const NO_COMPILER: Code = Code(16);
    /// This library was built without the live debugger. Since ABI version 2.
    pub const NO_DEBUGGER: Code = Code(17);
    /// The system refused the debugger its port. Since ABI version 2.
    pub const CANNOT_LISTEN: Code = Code(18);
}

/// Boxed, so that success travels in a register.
#[derive(Debug)]
pub(crate) struct Failure(Box<(Code, String)>);

pub(crate) type Checked<T = ()> = Result<T, Failure>;

/// Returns a failure with that code and a formatted message.
macro_rules! fail {
    ($code:ident, $($message:tt)+) => {
        return Err($crate::boundary::Failure::new($crate::Code::$code, format_args!($($message)+)))
    };
}
pub(crate) use fail;

impl Failure {
    #[cold]
    pub fn new(code: Code, message: impl fmt::Display) -> Self {
        Self(Box::new((code, message.to_string())))
    }

    pub fn code(&self) -> Code {
        self.0.0
    }

    #[cold]
    pub fn in_batch(self, index: usize) -> Self {
        Self::new(self.code(), format_args!("item {index} of the batch: {self}"))
    }

    #[cold]
    pub fn in_array(self, name: &str, index: usize) -> Self {
        Self::new(self.code(), format_args!("`{name}[{index}]`: {self}"))
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.1)
    }
}

impl From<Error> for Failure {
    #[cold]
    fn from(error: Error) -> Self {
        Self::new(code_of(&error), error)
    }
}

fn code_of(error: &Error) -> Code {
    match error {
        Error::UnknownName { .. } => Code::UNKNOWN_NAME,
        Error::WrongType { .. } => Code::WRONG_TYPE,
        Error::StaleAgent(_) | Error::StaleGroup(_) | Error::StaleHandle | Error::StaleString => {
            Code::STALE
        }
        Error::TooManyStrings { .. }
        | Error::TooManyAgents { .. }
        | Error::TooManyGroups { .. }
        | Error::TooManyNodes { .. } => Code::FULL,
        Error::Unserved { .. } | Error::BadProperty { .. } => Code::BAD_ANSWER,
        Error::TreeNotInCrowd { .. } => Code::MISMATCH,
        Error::NoSuchItem { .. } => Code::NO_SUCH_ITEM,
        Error::TooManyItems { .. } => Code::TOO_MANY_ITEMS,
        Error::InBatch { cause, .. } => code_of(cause),
        _ => Code::INVALID,
    }
}

impl From<LoadError> for Failure {
    fn from(error: LoadError) -> Self {
        Self::new(Code::BAD_DATA, error)
    }
}

impl From<StateError> for Failure {
    fn from(error: StateError) -> Self {
        use StateError::*;
        let code = match error {
            NotACrowd | NotAgents | OtherTree { .. } | TreeGone(_) | ForeignSnapshot => {
                Code::MISMATCH
            }
            TooManyStrings | TooManyAgents | TooManyNodes => Code::FULL,
            _ => Code::BAD_DATA,
        };
        Self::new(code, error)
    }
}
