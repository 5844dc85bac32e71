//! A scenario's mistakes, as an editor shows them.

use std::ops::Range;

use treeherd_compiler::{Diagnostic, Edit, Fix, Location, Severity};
use treeherd_vm::format::limits::DIAGNOSTICS;

use super::Scenario;
use crate::scenario::lexer::spelling;
use crate::scenario::lines::{Line, lines};
use crate::scenario::mistake::Mistake;
use crate::wording::one_line;

/// The first mistake in a line.
pub struct Problem<'a> {
    /// For a `>` line, what follows the `>`.
    pub line: Line<'a>,
    pub mistake: Mistake,
    pub certainty: Certainty,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Certainty {
    /// The scenario cannot be played.
    Error,
    /// It is in a `>` line, which blessing would put right.
    Warning,
    /// It may be none: the tree has errors, say, and the name may be in the part that has them.
    Unknown,
}

impl Scenario<'_> {
    /// What is wrong, as far as that shows without playing.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let known = self.problems.iter().filter(|it| it.certainty != Certainty::Unknown);
        let diagnostic = |Problem { line, mistake, certainty }: &Problem<'_>| {
            let mut diagnostic = self.diagnostic(mistake, Some(*line));
            if *certainty == Certainty::Warning {
                diagnostic.severity = Severity::Warning;
            }
            diagnostic
        };
        known.take(DIAGNOSTICS).map(diagnostic).collect()
    }

    pub(super) fn diagnostic(&self, mistake: &Mistake, line: Option<Line<'_>>) -> Diagnostic {
        let mut diagnostic = Diagnostic::error("scenario", mistake.message.clone());
        diagnostic.help = mistake.help.clone();
        let Some(line) = line else { return diagnostic };
        let location = |span: &Range<usize>| {
            let range = line.start + span.start..line.start + span.end;
            let before = self.text[..range.start].chars().rev();
            let column = 1 + before.take_while(|c| !matches!(c, '\r' | '\n')).count();
            Location::new(self.path.to_owned(), line.number as u32, column as u32, range)
        };
        let ending = lines(self.text).map(|it| it.ending).find(|it| !it.is_empty()).unwrap_or("\n");
        let fix = |(span, text): &(Range<usize>, String)| {
            let edit = Edit::new(location(span), text.replace('\n', ending));
            Fix::new(title(&line.text[span.clone()], text), vec![edit])
        };
        diagnostic.location = Some(location(&mistake.span));
        let start = mistake.span.start;
        let name = mistake.unquoted.as_ref().filter(|name| line.text[start..].starts_with(*name));
        let quoted = name.map(|name| (start..start + name.len(), spelling(name)));
        // No step can be put in the middle of a `>` line.
        let is_whole = self.text[..line.start].ends_with(['\r', '\n']) || line.start == 0;
        let fixes =
            mistake.fixes.iter().chain(&quoted).filter(|it| is_whole || !it.1.contains('\n'));
        diagnostic.fixes = fixes.map(fix).collect();
        diagnostic
    }

    /// The line that has `offset`, which may be an empty one after the last.
    pub(super) fn line_at(&self, offset: usize) -> Option<Line<'_>> {
        let last = Line { number: 0, start: self.text.len(), text: "", ending: "" };
        let mut all = lines(self.text).chain([last]);
        let has_offset = |it: &Line<'_>| (it.start..=it.start + it.text.len()).contains(&offset);
        all.find(has_offset).filter(|_| self.text.is_char_boundary(offset))
    }
}

/// What a menu calls putting `new` in the place of `old`.
fn title(old: &str, new: &str) -> String {
    const LONGEST: usize = 60;
    let shown = |text: &str| one_line(&text.trim().replace('\n', "` and `"), LONGEST);
    match (old, new) {
        ("", _) => format!("Insert `{}`", shown(new)),
        (_, "") => format!("Remove `{}`", shown(old)),
        _ => format!("Change to `{}`", shown(new)),
    }
}
