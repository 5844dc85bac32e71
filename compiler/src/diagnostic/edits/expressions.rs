//! Edits of expressions, in a `.bt` file or in a string of JSON.

use std::ops::Range;

use super::{Change, Edit, File, insert};
use crate::model::Name;

impl File<'_> {
    pub(super) fn in_expression(self, change: &Change) -> Option<Vec<Edit>> {
        let range = change.span().range();
        Some(match change {
            Change::Replace(_, text) => vec![self.replace(range, text)],
            Change::Copy { from, .. } => vec![insert(range.start, &self.text[from.range()])],
            &Change::Operate(_, function, operation) => self.operate(range, function, operation),
            Change::Unit(_, unit) if is_numeral(&self.text[range.clone()]) => {
                vec![insert(range.end, *unit)]
            }
            Change::Unit(_, unit) => self.operate(range, None, &format!("* 1{unit}")),
            Change::Label(_, name) => vec![insert(self.grouped(range.start), format!("{name}: "))],
            Change::Swap(_, other) => self.swap(range, other.range()),
            Change::Arguments(_, added) => {
                let written = added.iter().map(|(label, value)| match label {
                    Some(label) => Name::is_legal(label).then(|| format!("{label}: {value}")),
                    None => Some(value.clone()),
                });
                vec![self.arguments(range.end, &written.collect::<Option<Vec<_>>>()?.join(", "))?]
            }
            &Change::Reword(_, old, new) => self.reword(range, old, new),
            // Every value in an expression is dynamic.
            Change::MakeDynamic(_) => Vec::new(),
            _ => return None,
        })
    }

    pub(super) fn reword(self, range: Range<usize>, old: &str, new: &str) -> Vec<Edit> {
        self.outer_tokens(range).filter(|it| it.0 == old).map(|it| (it.1, new.to_owned())).collect()
    }

    /// Puts `new` in place of `range`, after any comments that are in it.
    pub(super) fn replace(self, range: Range<usize>, new: &str) -> Edit {
        let kept =
            self.comments(range.clone()).map(|(comment, at)| match comment.starts_with("//") {
                true => format!(" {comment}\n{}", self.lines.indent(at.start)),
                false => format!(" {comment} "),
            });
        (range, String::from_iter(kept) + new)
    }

    /// Passes the expression at `range` to `function`, and adds an `operation` such as `> 0`.
    fn operate(self, range: Range<usize>, function: Option<&str>, operation: &str) -> Vec<Edit> {
        let is_one_value = self.outer_tokens(range.clone()).all(|(token, _)| {
            token.starts_with(|c| Name::can_continue_with(c) || "()[].".contains(c))
        });
        let (mut before, mut after) = match function {
            None if is_one_value || !operation.starts_with('*') => {
                (String::new(), format!(" {operation}"))
            }
            _ => (format!("{}(", function.unwrap_or_default()), format!(") {operation}")),
        };
        if self.text[..range.start].trim_end().ends_with(['!', '/', '%']) {
            (before, after) = (format!("({before}"), format!("{after})"));
        }
        let edits = [insert(range.start, before), insert(range.end, after)];
        edits.into_iter().filter(|it| !it.1.is_empty()).collect()
    }

    /// Where the parentheses begin that are around the argument at `start`, which is not a call's first.
    fn grouped(self, mut start: usize) -> usize {
        while let Some(before) = self.text[..start].trim_end().strip_suffix('(') {
            start = before.len();
        }
        start
    }

    /// Adds arguments to the call whose name ends at `name_end`.
    fn arguments(self, name_end: usize, added: &str) -> Option<Edit> {
        let rest = name_end..self.text.len();
        if self.tokens(rest.clone()).next().is_none_or(|it| it.0 != "(") {
            return Some(insert(name_end, format!("({added})")));
        }
        let (last, at) = self.tokens(name_end..self.find(")", rest)?.start).last()?;
        let gap = match last {
            "(" => "",
            "," => " ",
            _ => ", ",
        };
        Some(insert(at.end, format!("{gap}{added}")))
    }
}

/// Whether `text` is a number that a unit can be joined to.
pub fn is_numeral(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_digit() || matches!(c, '.' | '_'))
}
