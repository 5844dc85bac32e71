//! Brings a scenario's `>` lines in step with a trace.

use std::borrow::Cow;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::TraceLine;
use super::lines::{Line, lines};
use super::literal::nanoseconds;
use super::tokens::{Kind, Token, Tokens};

/// `scenario`, with the `>` lines that `trace` calls for. All else stays as it is, and so does a
/// `>` line that is right, so a scenario passes exactly when this changes nothing.
pub fn bless(scenario: &str, mut trace: &[TraceLine]) -> String {
    let lines: Vec<Line<'_>> = lines(scenario).collect();
    let usual_indent = lines.iter().find(|line| line.expectation().is_some());
    let usual_indent = usual_indent.map(|line| line.indent());
    let mut blessed = Vec::new();
    for block in lines.chunk_by(|_, next| !next.is_instruction()) {
        let told;
        (told, trace) = trace.split_at(trace.partition_point(|line| line.step <= block[0].number));
        bless_block(block, told, usual_indent.unwrap_or(block[0].indent()), &mut blessed);
    }

    let usual_ending = lines.first().map(|line| line.ending).filter(|ending| !ending.is_empty());
    let ends_open = lines.last().is_some_and(|line| line.ending.is_empty());
    let mut text = String::new();
    for (index, line) in blessed.iter().enumerate() {
        text += &line.text;
        if !(ends_open && index + 1 == blessed.len()) {
            text += line.ending.or(usual_ending).unwrap_or("\n");
        }
    }
    text
}

/// A line of the result.
struct Blessed<'a> {
    text: Cow<'a, str>,
    /// The one that it had, if any.
    ending: Option<&'a str>,
}

impl<'a> From<&Line<'a>> for Blessed<'a> {
    fn from(line: &Line<'a>) -> Self {
        Self { text: line.text.into(), ending: Some(line.ending).filter(|end| !end.is_empty()) }
    }
}

/// Rewrites one step and the comments and expectations below it.
fn bless_block<'a>(
    block: &[Line<'a>],
    told: &[TraceLine],
    indent: &str,
    blessed: &mut Vec<Blessed<'a>>,
) {
    let expectation = |(at, line): (usize, &Line<'a>)| Some((at, line.expectation()?));
    let expected: Vec<_> = block.iter().enumerate().filter_map(expectation).collect();
    let indent = expected.first().map_or(indent, |&(at, _)| block[at].indent());
    let old: Vec<_> = expected.iter().map(|(_, text)| meaning(text)).collect();
    let new: Vec<_> = told.iter().map(|line| meaning(&line.text)).collect();

    // What each line of the block turns into.
    let mut places: Vec<Vec<Blessed<'a>>> = block.iter().map(|line| vec![line.into()]).collect();
    let mut last = 0;
    for op in capture_diff_slices(Algorithm::Myers, &old, &new) {
        let (tag, old, new) = op.as_tag_tuple();
        let mut fresh = told[new].iter().map(|line| format!("{indent}> {}", line.text));
        for &(at, text) in &expected[old] {
            last = at;
            if tag == DiffTag::Equal {
                fresh.next();
                continue;
            }
            let comment = Tokens::new(text).map_or("", |tokens| tokens.comment);
            let line = match (fresh.next(), comment) {
                (line, "") => line,
                (Some(line), _) => Some(format!("{line}  {comment}")),
                (None, _) => Some(format!("{indent}{comment}")),
            };
            match line {
                Some(line) => places[at][0].text = line.into(),
                None => places[at].clear(),
            }
        }
        places[last].extend(fresh.map(|line| Blessed { text: line.into(), ending: None }));
    }
    blessed.extend(places.into_iter().flatten());
}

/// What a trace line says, whatever its spacing and however it spells its numbers.
fn meaning(line: &str) -> Vec<(Kind, String)> {
    let plain = |Token { kind, text, .. }: &Token| {
        (*kind, number(text).filter(|_| *kind == Kind::Word).unwrap_or_else(|| text.clone()))
    };
    match Tokens::new(line) {
        Ok(tokens) => tokens.rest().iter().map(plain).collect(),
        Err(_) => vec![(Kind::Text, line.trim().to_owned())],
    }
}

/// One spelling for all that mean the same number or duration.
fn number(word: &str) -> Option<String> {
    if !word.starts_with(|c: char| c.is_ascii_digit() || c == '-' || c == '.') {
        return None;
    }
    let digits = word.replace('_', "");
    let whole = digits.parse::<i128>().ok().map(|whole| whole.to_string());
    // Adding zero turns -0 into 0.
    let real = || digits.parse::<f64>().ok().map(|real| (real + 0.0).to_string());
    whole.or_else(real).or_else(|| nanoseconds(word).map(|nanos| format!("{nanos}ns")))
}
