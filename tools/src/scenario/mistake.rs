//! What is wrong with a scenario, and how that is shown.

use std::fmt;
use std::ops::Range;

use treeherd_compiler::{Diagnostic, Location, render};
use treeherd_vm::format::limits::DIAGNOSTICS;

use super::lines::Line;
use super::tokens::Tokens;
use crate::wording::one_line;

/// A message is cut after this many characters, since it may quote a word of megabytes.
const LONGEST: usize = 2_000;

pub type Checked<T> = Result<T, Mistake>;

/// A mistake in one line.
#[derive(Debug)]
pub struct Mistake {
    /// Bytes of the line.
    pub span: Range<usize>,
    pub message: String,
    pub help: Option<String>,
    /// The ways to put it right: each replaces some bytes of the line. A `\n` is the file's line end.
    pub fixes: Vec<(Range<usize>, String)>,
    /// A name to put in quotes, if the line has it from the start of the span.
    #[cfg_attr(not(feature = "editor"), expect(dead_code, reason = "only for a quick fix"))]
    pub unquoted: Option<String>,
}

impl Mistake {
    pub fn new(span: Range<usize>, message: impl Into<String>) -> Self {
        Self {
            span,
            message: legible(&message.into()),
            help: None,
            fixes: Vec::new(),
            unquoted: None,
        }
    }

    pub fn help(self, help: impl Into<Option<String>>) -> Self {
        Self { help: help.into().as_deref().map(legible), ..self }
    }

    pub fn fix(mut self, span: Range<usize>, text: impl Into<String>) -> Self {
        self.fixes.push((span, text.into()));
        self
    }

    /// The message and the help, in one line.
    pub fn summary(self) -> String {
        Vec::from_iter([self.message].into_iter().chain(self.help)).join("; ")
    }

    pub fn on(self, line: Line<'_>) -> Mistakes {
        Mistakes(vec![(self, Some((line.number, line.text.to_owned())))])
    }
}

fn legible(text: &str) -> String {
    one_line(text, LONGEST)
}

/// Every mistake in a scenario, each with the number and text of its line, if it has one.
#[derive(Debug)]
pub struct Mistakes(pub(crate) Vec<(Mistake, Option<(usize, String)>)>);

impl Mistakes {
    pub(crate) fn unplaced(error: impl fmt::Display) -> Self {
        Self(vec![(Mistake::new(0..0, error.to_string()), None)])
    }

    pub(super) fn at_line(line: Line<'_>, error: impl fmt::Display) -> Self {
        let start = line.text.len() - line.content().len();
        Mistake::new(start..line.text.len(), error.to_string()).on(line)
    }

    /// Has `read` take the tokens of each of `lines`, and gathers what it finds wrong.
    pub(super) fn gather<'a>(
        lines: impl Iterator<Item = Line<'a>>,
        mut read: impl FnMut(&mut Tokens<'a>) -> Checked<()>,
    ) -> Result<(), Self> {
        let found = lines.filter_map(|line| {
            let read = Tokens::new(line.text).and_then(|mut tokens| read(&mut tokens));
            read.err().map(|mistake| mistake.on(line).0)
        });
        let mut found: Vec<_> = found.flatten().take(DIAGNOSTICS + 1).collect();
        if let Some(last) = found.get_mut(DIAGNOSTICS) {
            let message = format!("stopped reading after {DIAGNOSTICS} mistakes");
            *last = (Mistake::new(0..0, message), None);
        }
        if found.is_empty() { Ok(()) } else { Err(Self(found)) }
    }

    /// Each mistake under its source line, as found in the file called `path`.
    pub fn render(&self, path: &str, colour: bool) -> String {
        let one = |(mistake, line): &(Mistake, Option<(usize, String)>)| {
            let Mistake { span, message, help, .. } = mistake;
            let mut diagnostic = Diagnostic::error("scenario", message.clone());
            diagnostic.help = help.clone();
            diagnostic.location = line.as_ref().map(|(number, text)| {
                let column = 1 + text[..span.start].chars().count();
                Location::new(path.to_owned(), *number as u32, column as u32, span.clone())
            });
            render(&[diagnostic], |_| line.as_ref().map(|(_, text)| text.as_str()), colour) + "\n"
        };
        self.0.iter().map(one).collect()
    }
}

impl fmt::Display for Mistakes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.render("scenario", false).trim_end())
    }
}

impl std::error::Error for Mistakes {}
