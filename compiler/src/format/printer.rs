//! Chooses line breaks: a group goes on one line if it fits, and otherwise takes all of its breaks.

use treeherd_vm::format::limits::FILE_BYTES;
use unicode_width::UnicodeWidthStr;

use crate::syntax::{SyntaxKind, SyntaxToken};

const COLUMNS: usize = 100;
const INDENT: &str = "    ";
/// The width of what no group on one line can hold.
const TOO_WIDE: usize = COLUMNS + 1;

pub enum Piece {
    /// Begins a group, which is indented from the line that it begins on.
    Begin,
    /// Begins a group that is indented as the one around it, even after a head of several lines.
    BeginBlock,
    End,
    Token(SyntaxToken),
    Text(&'static str),
    /// A comment after something. It may pass the margin, rather than break up what it is about.
    TrailingComment(SyntaxToken),
    /// A comma, if the group is broken.
    TrailingComma,
    Break(Break),
}

/// A place where a line may end.
#[derive(Clone, Copy, Default)]
pub struct Break {
    /// What it is in a group that is on one line.
    pub flat: &'static str,
    /// How many levels the next line is indented from its group.
    pub indent: usize,
    /// Whether it breaks its group, and so all those around it.
    pub is_forced: bool,
    pub has_blank_line: bool,
    /// Whether it stays `flat` after a broken group, as in `} else`.
    pub hugs: bool,
    /// Whether it stays `flat` for as long as the next group fits on the line.
    pub fills: bool,
}

#[derive(Clone, Copy, Default)]
struct Group {
    indent: usize,
    is_broken: bool,
}

struct Printer {
    text: String,
    line_end: &'static str,
    /// The level of the current line. It is only written with the line's first text.
    indent: usize,
    column: usize,
    is_line_empty: bool,
}

/// The text; `None` if it is more than a file may hold.
pub fn print(pieces: &[Piece], line_end: &'static str) -> Option<String> {
    let mut out =
        Printer { text: String::new(), line_end, indent: 0, column: 0, is_line_empty: true };
    let (mut widths, mut open) = (group_widths(pieces), Vec::new());
    let (mut group, mut last_ended) = (Group { indent: 0, is_broken: true }, Group::default());
    for piece in pieces {
        match piece {
            Piece::Begin | Piece::BeginBlock => {
                let fits = widths.pop().is_some_and(|width| out.column + width <= COLUMNS);
                let indent = if matches!(piece, Piece::Begin) { out.indent } else { group.indent };
                // At the end of a test of several lines, a block on one line would be overlooked.
                let fits = fits && out.indent <= indent;
                open.push(group);
                group = Group { indent, is_broken: group.is_broken && !fits };
            }
            Piece::End => (last_ended, group) = (group, open.pop().unwrap_or_default()),
            Piece::Token(token) if out.is_line_empty && token.text().contains('\n') => {
                out.write(&reindented(token, out.indent));
            }
            Piece::Token(token) => out.write(token.text().trim_end()),
            Piece::Text(text) => out.write(text),
            Piece::TrailingComment(comment) => {
                out.write(" ");
                out.write(comment.text().trim_end());
            }
            Piece::TrailingComma if group.is_broken => out.write(","),
            Piece::TrailingComma => {}
            Piece::Break(it) => {
                let next_fits = |&width: &usize| out.column + it.flat.len() + width <= COLUMNS;
                let goes_on = match last_ended.is_broken {
                    true => it.hugs,
                    false => it.fills && widths.last().is_some_and(next_fits),
                };
                if goes_on || !group.is_broken {
                    out.write(it.flat);
                } else {
                    out.end_line(group.indent + it.indent, it.has_blank_line);
                }
            }
        }
        if out.text.len() > FILE_BYTES {
            return None;
        }
    }
    Some(out.text)
}

/// The width of each group on one line, with what follows it up to a break. The last comes first.
fn group_widths(pieces: &[Piece]) -> Vec<usize> {
    let (mut widths, mut open) = (Vec::new(), Vec::new());
    let (mut to_end, mut to_break) = (0, 0);
    for piece in pieces.iter().rev() {
        let width = match piece {
            Piece::Token(token) if token.text().contains('\n') => TOO_WIDE,
            Piece::Token(token) => token.text().width(),
            Piece::Text(text) => text.len(),
            _ => 0,
        };
        (to_end, to_break) = (to_end + width, to_break + width);
        match piece {
            Piece::End => open.push((to_end, to_break)),
            Piece::Begin | Piece::BeginBlock => {
                widths.extend(open.pop().map(|(after, follows)| to_end - after + follows));
            }
            Piece::TrailingComma => to_break += 1,
            Piece::Break(it) => {
                to_end += if it.is_forced { TOO_WIDE } else { it.flat.len() };
                to_break = 0;
            }
            Piece::Token(_) | Piece::Text(_) | Piece::TrailingComment(_) => {}
        }
    }
    widths
}

/// A `comment` of several lines that begins a line at `level`. The later lines move with the first,
/// unless one is indented less than that was.
fn reindented(comment: &SyntaxToken, level: usize) -> String {
    let space = comment.prev_token().filter(|it| it.kind() == SyntaxKind::Space);
    let old = space.as_ref().and_then(|it| it.text().rsplit('\n').next()).unwrap_or_default();
    let (new, mut lines) = (INDENT.repeat(level), comment.text().lines());
    let mut text = lines.next().unwrap_or_default().to_owned();
    for line in lines {
        match line.strip_prefix(old) {
            _ if line.trim().is_empty() => text.extend(["\n", line]),
            // Past the size of a file, the result is refused anyway.
            Some(rest) if text.len() <= FILE_BYTES => text.extend(["\n", &new, rest]),
            Some(_) => break,
            None => return comment.text().to_owned(),
        }
    }
    text
}

impl Printer {
    fn write(&mut self, text: &str) {
        if self.is_line_empty {
            self.text.extend(std::iter::repeat_n(INDENT, self.indent));
            self.is_line_empty = false;
        }
        // Only a comment has more than one line.
        for (index, line) in text.lines().enumerate() {
            if index > 0 {
                self.text += self.line_end;
                self.column = 0;
            }
            self.text += line;
            self.column += line.width();
        }
    }

    fn end_line(&mut self, indent: usize, has_blank_line: bool) {
        if !self.text.is_empty() {
            self.text.extend(std::iter::repeat_n(self.line_end, 1 + usize::from(has_blank_line)));
        }
        (self.indent, self.column, self.is_line_empty) = (indent, indent * INDENT.len(), true);
    }
}
