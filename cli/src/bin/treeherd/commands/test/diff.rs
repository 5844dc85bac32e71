//! Shows how a scenario differs from what happened.

use anstyle::Style;
use similar::{ChangeTag, TextDiff};
use treeherd::wording::printable;

use crate::terminal::{BAD, FAINT, GOOD, Output};

/// Enough to see the step that a line belongs to, and what led up to it.
const CONTEXT: usize = 4;

/// Prints the changes from `written` to `wanted`, under the line numbers of `written`.
pub fn show(written: &str, wanted: &str, out: &mut Output) {
    let [written, wanted] = [written, wanted].map(|text| {
        // Or the last line would differ only because another has come after it.
        format!("{}\n", text.replace("\r\n", "\n").trim_end_matches('\n'))
    });
    let diff = TextDiff::from_lines(&written, &wanted);
    for hunk in diff.grouped_ops(CONTEXT) {
        writeln!(out);
        for change in hunk.iter().flat_map(|op| diff.iter_changes(op)) {
            let (sign, style) = match change.tag() {
                ChangeTag::Equal => (' ', Style::new()),
                ChangeTag::Delete => ('-', BAD),
                ChangeTag::Insert => ('+', GOOD),
            };
            let number =
                change.old_index().map(|index| (index + 1).to_string()).unwrap_or_default();
            let line = change.value().replace('\t', "    ");
            let line = format!("{sign} {}", printable(line.trim_end()));
            writeln!(out, "{FAINT}{number:>7} │{FAINT:#}{style}{}{style:#}", line.trim_end());
        }
    }
    writeln!(out);
}
