//! What is wrong with a scenario, and how that is shown.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::lines::Line;
use crate::wording::{counted, printable, steers_terminal};

/// Past this many, the file is most likely not a scenario at all.
const MOST_SHOWN: usize = 100;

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

/// Every mistake in a scenario.
#[derive(Debug, Default)]
pub struct Mistakes {
    /// Each with the number and text of its line, if it has one.
    shown: Vec<(Mistake, Option<(usize, String)>)>,
    left_out: usize,
}

impl Mistakes {
    pub(super) fn unplaced(error: impl fmt::Display) -> Self {
        Self { shown: vec![(Mistake::new(0..0, error.to_string()), None)], left_out: 0 }
    }

    pub(super) fn at_line(line: Line<'_>, error: impl fmt::Display) -> Self {
        let mut mistakes = Self::default();
        mistakes.add(line, Mistake::new(line.indent().len()..line.text.len(), error.to_string()));
        mistakes
    }

    pub(super) fn add(&mut self, line: Line<'_>, mistake: Mistake) {
        if self.shown.len() == MOST_SHOWN {
            self.left_out += 1;
        } else {
            self.shown.push((mistake, Some((line.number, line.text.to_owned()))));
        }
    }

    /// `value`, if there is no mistake.
    pub(super) fn or<T>(self, value: T) -> Result<T, Self> {
        if self.shown.is_empty() { Ok(value) } else { Err(self) }
    }

    /// Each mistake under its source line, as found in the file called `path`.
    pub fn render(&self, path: &str, colour: bool) -> String {
        let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
        let mut text = String::new();
        for (mistake, line) in &self.shown {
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
        if self.left_out > 0 {
            text += &format!("and {}\n", counted(self.left_out, "more mistake"));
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
