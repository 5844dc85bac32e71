//! What is wrong with a scenario, and how that is shown.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::lines::Line;
use super::tokens::Tokens;
use crate::wording::{printable, steers_terminal};

/// Past this many, the file is most likely not a scenario at all.
const MOST: usize = 100;

pub type Checked<T> = Result<T, Mistake>;

/// A mistake in one line.
#[derive(Debug)]
pub struct Mistake {
    /// Bytes of the line.
    span: Range<usize>,
    message: String,
    help: Option<String>,
}

impl Mistake {
    pub fn new(span: Range<usize>, message: impl Into<String>) -> Self {
        Self { span, message: message.into(), help: None }
    }

    pub fn help(self, help: impl Into<Option<String>>) -> Self {
        Self { help: help.into(), ..self }
    }
}

/// Every mistake in a scenario, each with the number and text of its line, if it has one.
#[derive(Debug)]
pub struct Mistakes(Vec<(Mistake, Option<(usize, String)>)>);

impl Mistakes {
    pub(super) fn unplaced(error: impl fmt::Display) -> Self {
        Self(vec![(Mistake::new(0..0, error.to_string()), None)])
    }

    pub(super) fn at_line(line: Line<'_>, error: impl fmt::Display) -> Self {
        let mistake = Mistake::new(line.indent().len()..line.text.len(), error.to_string());
        Self(vec![(mistake, Some((line.number, line.text.to_owned())))])
    }

    /// Has `read` take the tokens of each of `lines`, and gathers what it finds wrong.
    pub(super) fn gather<'a>(
        lines: impl Iterator<Item = Line<'a>>,
        mut read: impl FnMut(Line<'a>, Tokens<'a>) -> Checked<()>,
    ) -> Result<(), Self> {
        let found = lines.filter_map(|line| {
            let mistake = Tokens::new(line.text).and_then(|tokens| read(line, tokens)).err()?;
            Some((mistake, Some((line.number, line.text.to_owned()))))
        });
        let mut found: Vec<_> = found.take(MOST + 1).collect();
        if let Some(last) = found.get_mut(MOST) {
            *last = (Mistake::new(0..0, format!("stopped reading after {MOST} mistakes")), None);
        }
        if found.is_empty() { Ok(()) } else { Err(Self(found)) }
    }

    /// Each mistake under its source line, as found in the file called `path`.
    pub fn render(&self, path: &str, colour: bool) -> String {
        let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
        let mut text = String::new();
        for (mistake, line) in &self.0 {
            let snippet = line.as_ref().map(|(number, source)| {
                let Range { start, end } = mistake.span;
                let [before, marked, after] =
                    [0..start, start..end, end..source.len()].map(|part| masked(&source[part]));
                let mark = AnnotationKind::Primary.span(before.len()..before.len() + marked.len());
                Snippet::source(before + &marked + &after)
                    .line_start(*number)
                    .path(printable(path))
                    .annotation(mark)
            });
            let help = mistake.help.as_deref().map(|help| Level::HELP.message(printable(help)));
            let title = Level::ERROR.primary_title(printable(&mistake.message));
            text += &renderer.render(&[Group::with_title(title).elements(snippet).elements(help)]);
            text += "\n\n";
        }
        text
    }
}

/// Safe to print, with every character still in its column.
fn masked(source: &str) -> String {
    source.replace(|c| c != '\t' && steers_terminal(c), "\u{fffd}")
}

impl fmt::Display for Mistakes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.render("scenario", false).trim_end())
    }
}

impl std::error::Error for Mistakes {}
