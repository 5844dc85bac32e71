//! The layout of a file, which a fix keeps to: its indentation, line ends and documentation.

use std::ops::Range;

const BREAKS: [char; 2] = ['\r', '\n'];
const BLANKS: [char; 2] = [' ', '\t'];

/// A file's text, read by lines.
#[derive(Clone, Copy)]
pub struct Lines<'a>(pub &'a str);

impl<'a> Lines<'a> {
    fn start_of(self, at: usize) -> usize {
        self.0[..at].rfind(BREAKS).map_or(0, |end| end + 1)
    }

    /// Where the line that `at` is in ends, before its line break.
    pub fn end_of(self, at: usize) -> usize {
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

    /// One level of indentation.
    pub fn level(self) -> &'static str {
        if self.0.contains("\n\t") { "\t" } else { "    " }
    }

    /// What goes between the thing at `at` and another that is put before it.
    pub fn gap(self, at: usize) -> String {
        if self.begins_line(at) { format!("\n{}", self.indent(at)) } else { " ".to_owned() }
    }

    /// `text` with the file's own line ends.
    pub fn with_line_ends(self, text: String) -> String {
        if !text.contains('\n') {
            return text;
        }
        let is_crlf = self.0[self.end_of(0)..].starts_with("\r\n");
        text.replace("\r\n", "\n").replace('\n', if is_crlf { "\r\n" } else { "\n" })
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

    /// The text of `range` in a block under each of `heads`, for a line with this `indent`.
    pub fn in_blocks(self, range: Range<usize>, heads: &[String], indent: &str) -> String {
        let (old_indent, level) = (self.indent(range.start), self.level());
        let lines = self.0[range].lines().map(|it| it.strip_prefix(old_indent).unwrap_or(it));
        let mut lines = Vec::from_iter(lines.map(str::to_owned));
        let indented = |line: &String, by: &str| match line.is_empty() {
            true => String::new(),
            false => format!("{by}{line}"),
        };
        for head in heads.iter().rev() {
            lines = match &lines[..] {
                [only] => vec![format!("{head} {{ {only} }}")],
                _ => {
                    let inner = lines.iter().map(|line| indented(line, level));
                    [format!("{head} {{")].into_iter().chain(inner).chain(["}".into()]).collect()
                }
            };
        }
        let lines = Vec::from_iter(lines.iter().map(|line| indented(line, indent)));
        lines.join("\n").trim_start().to_owned()
    }
}
