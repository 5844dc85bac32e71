//! Why a command ends with exit code 1.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;

use treeherd::wording::printable;
pub use treeherd_bindings::files::reason;

use crate::terminal::{ERROR, HELP, STRONG, complain};

pub enum Failure {
    /// What went wrong has been shown already.
    Shown,
    Problem {
        message: String,
        help: Option<String>,
    },
}

impl Failure {
    pub fn new(message: impl Display) -> Self {
        Self::Problem { message: message.to_string(), help: None }
    }

    /// ``cannot read `guard.bt`: there is no such file``.
    pub fn file(verb: &str, path: &Path, error: &io::Error) -> Self {
        Self::new(format!("cannot {verb} `{}`: {}", path.display(), reason(error)))
    }

    pub fn help(mut self, advice: impl Into<Option<String>>) -> Self {
        if let Self::Problem { help, .. } = &mut self {
            *help = advice.into();
        }
        self
    }

    pub fn report(&self) {
        let Self::Problem { message, help } = self else { return };
        complain(format!("{ERROR}error{ERROR:#}{STRONG}: {}{STRONG:#}\n", printable(message)));
        if let Some(help) = help {
            complain(format!("  {HELP}help{HELP:#}: {}\n", printable(help)));
        }
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Shown => f.write_str("see the errors above"),
            Self::Problem { message, .. } => f.write_str(message),
        }
    }
}

impl From<treeherd_vm::Error> for Failure {
    fn from(error: treeherd_vm::Error) -> Self {
        Self::new(error)
    }
}
