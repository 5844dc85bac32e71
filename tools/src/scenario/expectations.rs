//! Compares a scenario's `>` lines with a trace.

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};
use treeherd_compiler::Literal;
use web_time::{Duration, Instant};

use super::lexer::{Kind, Lexer, Token};
use super::lines::{Line, lines};
use super::mistake::{Checked, Mistake};
use super::tokens::Tokens;
use super::{Mistakes, TraceLine};
use crate::wording::listed;

/// Finding the fewest changes can take square time. After this long, a longer diff will do.
const DIFF_TIME: Duration = Duration::from_secs(2);

/// What becomes of a line when its scenario is blessed.
pub enum Change<'a> {
    /// It stays as it is.
    Kept(Line<'a>),
    /// It is a `>` line that did not happen.
    Removed(Line<'a>),
    /// A new line, with the ending of the one that it replaces, if any.
    Added(String, &'a str),
}

/// `scenario`, with the `>` lines that `trace` calls for. All else stays as it is, and so does a
/// `>` line that is right, so a scenario passes exactly when this changes nothing.
pub fn bless(scenario: &str, trace: &[TraceLine]) -> String {
    let first_ending = lines(scenario).next().map(|line| line.ending);
    let usual_ending = first_ending.filter(|ending| !ending.is_empty()).unwrap_or("\n");
    let (mut blessed, mut due) = (String::new(), "");
    compare(scenario, trace, |change| {
        let (text, ending) = match &change {
            Change::Kept(line) => (line.text, line.ending),
            Change::Added(text, ending) => (text.as_str(), *ending),
            Change::Removed(_) => return,
        };
        blessed.extend([due, text]);
        due = if ending.is_empty() { usual_ending } else { ending };
    });
    if scenario.ends_with(['\r', '\n']) { blessed + due } else { blessed }
}

/// Tells `note`, in order, of each change that [`bless`] makes and each line that it keeps.
pub fn compare<'a>(scenario: &'a str, mut trace: &[TraceLine], mut note: impl FnMut(Change<'a>)) {
    let mut rest = lines(scenario);
    let usual_indent = first_indent(rest.clone());
    let deadline = Instant::now() + DIFF_TIME;
    while let Some(first) = rest.clone().next() {
        let below = rest.clone().skip(1).take_while(|line| !line.is_instruction()).count();
        let block = rest.clone().take(1 + below);
        rest.nth(below);
        let told;
        (told, trace) = trace.split_at(trace.partition_point(|line| line.step <= first.number));
        let indent = first_indent(block.clone()).or(usual_indent).unwrap_or(first.indent());
        compare_block(block, told, indent, deadline, &mut note);
    }
}

/// The `>` lines that did not happen and the calls that no line expects, up to `most` of them.
pub(crate) fn differences(scenario: &str, trace: &[TraceLine], most: usize) -> Option<Mistakes> {
    let (mut step, mut last_kept, mut found) = (0, None, Vec::new());
    compare(scenario, trace, |change| match change {
        _ if found.len() == most => {}
        Change::Kept(line) => {
            step = if line.is_instruction() { line.number } else { step };
            last_kept = Some(line);
        }
        Change::Removed(line) => {
            let told = &trace[trace.partition_point(|it| it.step < step)..];
            let told = &told[..told.partition_point(|it| it.step == step)];
            let message = match told.is_empty() {
                true => "this did not happen: the step made no call".to_owned(),
                false => {
                    let told = listed(told.iter().map(|it| format!("`{}`", it.text)));
                    format!("this did not happen: the step gave {told}")
                }
            };
            found.extend(Mistakes::at_line(line, message).0);
            // That message tells of the lines that take its place.
            last_kept = None;
        }
        Change::Added(text, _) => {
            let message = format!("`{}` is missing after this line", text.trim_start());
            found.extend(last_kept.into_iter().flat_map(|it| Mistakes::at_line(it, &message).0));
        }
    });
    (!found.is_empty()).then_some(Mistakes(found))
}

/// A hint for a `>` line that did not match because it is mistyped, as with a missing comma.
pub fn syntax_hint(line: Line<'_>) -> Option<String> {
    match Tokens::new(line.expectation()?) {
        Ok(tokens) => tokens.with_comma_advice(Mistake::new(0..0, "")).help,
        Err(mistake) => Some(mistake.summary()),
    }
}

/// The indent of the first `>` line.
fn first_indent<'a>(mut lines: impl Iterator<Item = Line<'a>>) -> Option<&'a str> {
    lines.find(|line| line.expectation().is_some()).map(Line::indent)
}

/// Goes through one step and the comments and expectations below it.
fn compare_block<'a>(
    block: impl Iterator<Item = Line<'a>> + Clone,
    told: &[TraceLine],
    indent: &str,
    deadline: Instant,
    note: &mut impl FnMut(Change<'a>),
) {
    let old = Vec::from_iter(block.clone().filter_map(Line::expectation).map(meaning));
    let new = Vec::from_iter(told.iter().map(|line| meaning(&line.text)));
    if old == new {
        return block.map(Change::Kept).for_each(note);
    }
    let mut block = block.peekable();
    block.next_if(|line| line.is_instruction()).into_iter().map(Change::Kept).for_each(&mut *note);
    for op in capture_diff_slices_deadline(Algorithm::Myers, &old, &new, Some(deadline)) {
        let (tag, old, new) = op.as_tag_tuple();
        let mut fresh = told[new].iter().map(|line| format!("{indent}> {}", line.text));
        for _ in old {
            while let Some(other) = block.next_if(|line| line.expectation().is_none()) {
                note(Change::Kept(other));
            }
            let line = block.next().expect("each of `old` has its line");
            match (tag, fresh.next()) {
                (DiffTag::Equal, _) => note(Change::Kept(line)),
                (_, fresh) => replace(line, fresh, indent, note),
            }
        }
        fresh.for_each(|text| note(Change::Added(text, "")));
    }
    block.map(Change::Kept).for_each(note);
}

/// Removes a `>` line, but for its comment, and puts any `fresh` one there.
fn replace<'a>(
    line: Line<'a>,
    fresh: Option<String>,
    indent: &str,
    note: &mut impl FnMut(Change<'a>),
) {
    let text = match (fresh, Lexer::new(line.expectation().unwrap_or_default()).comment()) {
        (fresh, "") => fresh,
        (Some(fresh), comment) => Some(format!("{fresh}  {comment}")),
        (None, comment) => Some(format!("{indent}{comment}")),
    };
    note(Change::Removed(line));
    text.into_iter().for_each(|text| note(Change::Added(text, line.ending)));
}

/// What a trace line says, whatever its spacing and however it spells its numbers.
fn meaning(line: &str) -> String {
    let plain = |Token { kind, text, .. }| match kind {
        Kind::Text => format!("{text:?} "),
        Kind::Word | Kind::Punctuation => number(&text).unwrap_or(text) + " ",
    };
    let tokens: Checked<String> = Lexer::new(line).map(|token| token.map(plain)).collect();
    tokens.unwrap_or_else(|_| line.trim().to_owned())
}

/// One spelling for all that mean the same number or duration.
fn number(word: &str) -> Option<String> {
    if !word.starts_with(|c: char| c.is_ascii_digit() || c == '-') {
        return None;
    }
    match Literal::number(word).ok()? {
        Literal::Whole(whole) => Some(whole.to_string()),
        // Adding zero turns -0 into 0.
        Literal::Real(_, real) => Some((real + 0.0).to_string()),
        Literal::Duration(nanos) => Some(format!("{nanos}ns")),
        _ => None,
    }
}
