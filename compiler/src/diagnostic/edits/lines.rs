//! The layout of a file, which a fix keeps to: its indentation, line ends and documentation.

use std::ops::Range;

use crate::diagnostic::Head;

const BREAKS: [char; 2] = ['\r', '\n'];
const BLANKS: [char; 2] = [' ', '\t'];

/// `text` with `indent` before each line but the first, unless the line is empty.
pub fn indented(text: &str, indent: &str) -> String {
    let line = |(at, line): (usize, &str)| match at == 0 || line.is_empty() {
        true => line.to_owned(),
        false => format!("{indent}{line}"),
    };
    Vec::from_iter(text.split('\n').enumerate().map(line)).join("\n")
}

/// A file's text, read by lines.
#[derive(Clone, Copy)]
pub struct Lines<'a>(pub &'a str);

impl<'a> Lines<'a> {
    fn start_of(self, at: usize) -> usize {
        self.0[..at].rfind(BREAKS).map_or(0, |end| end + 1)
    }

    /// Where the line that `at` is in ends, before its line break.
    fn end_of(self, at: usize) -> usize {
        self.0[at..].find(BREAKS).map_or(self.0.len(), |length| at + length)
    }

    /// The indentation of the line that `at` is in.
    pub fn indent(self, at: usize) -> &'a str {
        let line = &self.0[self.start_of(at)..];
        &line[..line.len() - line.trim_start_matches(BLANKS).len()]
    }

    /// Whether only indentation comes before `at` on its line.
    pub fn begins_line(self, at: usize) -> bool {
        let before = self.0[..at].trim_end_matches(BLANKS);
        before.is_empty() || before.ends_with(BREAKS)
    }

    /// One level of indentation: that of the first line that has any and is not in a comment.
    pub fn level(self) -> &'a str {
        let indent = |line: &'a str| {
            let rest = line.trim_start_matches(BLANKS);
            let is_code = !rest.is_empty() && !rest.starts_with('*');
            Some(&line[..line.len() - rest.len()]).filter(|it| is_code && !it.is_empty())
        };
        self.0.split(BREAKS).find_map(indent).unwrap_or("    ")
    }

    /// What goes between the thing at `at` and another that is put before it.
    pub fn gap(self, at: usize) -> String {
        if self.begins_line(at) { format!("\n{}", self.indent(at)) } else { " ".to_owned() }
    }

    /// Gives `text` the file's own line ends.
    pub fn give_line_ends(self, text: &mut String) {
        if text.contains('\n') {
            let first = &self.0[self.end_of(0)..];
            let ending = ["\r\n", "\r"].into_iter().find(|it| first.starts_with(it));
            *text = text.replace("\r\n", "\n").replace('\n', ending.unwrap_or("\n"));
        }
    }

    /// `range` with the comments above it and after it, if it has its lines to itself.
    pub fn with_comments(self, Range { start, end }: Range<usize>) -> Option<Range<usize>> {
        let rest = self.0[end..self.end_of(end)].trim_end();
        let is_alone = rest.is_empty() || rest.trim_start().starts_with("//");
        (is_alone && self.begins_line(start)).then(|| self.above(start, "//")..end + rest.len())
    }

    /// Where the comment lines that are directly above `at` and begin with `marker` start.
    pub fn above(self, mut at: usize, marker: &str) -> usize {
        while self.begins_line(at) && self.start_of(at) > 0 {
            let before = &self.0[..self.start_of(at)];
            let end = before.strip_suffix("\r\n").map_or(before.len() - 1, str::len);
            let start = self.start_of(end) + self.indent(end).len();
            if !self.0[start..].starts_with(marker) {
                break;
            }
            at = start;
        }
        at
    }

    /// What to delete so that `range` leaves no separator, spaces or empty line behind.
    pub fn with_surroundings(self, Range { start, end }: Range<usize>) -> Range<usize> {
        let rest = self.0[end..].trim_start_matches(BLANKS);
        let rest = rest.strip_prefix([',', ';']).unwrap_or(rest).trim_start_matches(BLANKS);
        let end = self.0.len() - rest.len();
        if end != self.end_of(end) {
            start..end
        } else if self.begins_line(start) {
            let line_break = if rest.starts_with("\r\n") { 2 } else { rest.len().min(1) };
            self.start_of(start)..end + line_break
        } else {
            self.0[..start].trim_end_matches(BLANKS).len()..end
        }
    }

    /// The text of `range`, without the indentation of its first line.
    pub fn dedented(self, range: Range<usize>) -> String {
        let (indent, text) = (self.indent(range.start), self.0[range].replace("\r\n", "\n"));
        Vec::from_iter(text.split(BREAKS).map(|it| it.strip_prefix(indent).unwrap_or(it)))
            .join("\n")
    }

    /// `text` in a block under each of `heads`, the outermost first.
    pub fn in_blocks(self, text: String, heads: &[Head]) -> String {
        heads.iter().rfold(text, |text, (keyword, operand)| {
            let inside = match text.contains('\n') || text.contains("//") {
                true => indented(&format!("\n{text}"), self.level()) + "\n",
                false => format!(" {text} "),
            };
            format!("{} {{{inside}}}", format!("{keyword} {operand}").trim_end())
                .trim_start()
                .to_owned()
        })
    }
}
