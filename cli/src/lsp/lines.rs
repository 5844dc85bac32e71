//! Between byte offsets and the protocol's lines and columns.

use std::ops::Range;
use std::sync::Arc;

use gen_lsp_types as lsp;
use line_index::{LineCol, LineIndex, TextSize, WideEncoding, WideLineCol};

/// What a column counts.
#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    Utf8,
    Utf16,
}

/// A text, and where its lines begin. A place that it lacks is taken for the nearest that it has.
#[derive(Clone)]
pub struct Lines {
    text: Arc<str>,
    index: LineIndex,
    encoding: Encoding,
}

impl Lines {
    pub fn new(text: Arc<str>, encoding: Encoding) -> Self {
        // The protocol ends a line at a lone CR too, and `LineIndex` only at LF.
        let index = match text.contains('\r') {
            true => LineIndex::new(&text.replace("\r\n", " \n").replace('\r', "\n")),
            false => LineIndex::new(&text),
        };
        Self { text, index, encoding }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn offset(&self, lsp::Position { line, character: col }: lsp::Position) -> usize {
        let Some(bytes) = self.line(line) else { return self.text.len() };
        let col = match self.encoding {
            Encoding::Utf8 => Some(LineCol { line, col }),
            Encoding::Utf16 => self.index.to_utf8(WideEncoding::Utf16, WideLineCol { line, col }),
        };
        let col = col.map_or(usize::MAX, |it| it.col as usize);
        self.boundary(bytes.start + col.min(bytes.len()))
    }

    pub fn offsets(&self, range: lsp::Range) -> Range<usize> {
        let (start, end) = (self.offset(range.start), self.offset(range.end));
        start.min(end)..start.max(end)
    }

    pub fn position(&self, offset: usize) -> lsp::Position {
        let mut offset = self.boundary(offset);
        if self.text[..offset].ends_with('\r') && self.text[offset..].starts_with('\n') {
            offset -= 1;
        }
        let place = self.index.line_col(TextSize::of(&self.text[..offset]));
        let wide = match self.encoding {
            Encoding::Utf8 => None,
            Encoding::Utf16 => self.index.to_wide(WideEncoding::Utf16, place),
        };
        lsp::Position::new(place.line, wide.map_or(place.col, |it| it.col))
    }

    pub fn range(&self, bytes: &Range<usize>) -> lsp::Range {
        lsp::Range::new(self.position(bytes.start), self.position(bytes.end))
    }

    /// The bytes of a line, without its end.
    fn line(&self, line: u32) -> Option<Range<usize>> {
        let bytes = Range::<usize>::from(self.index.line(line)?);
        Some(bytes.start..bytes.start + self.text[bytes].trim_end_matches(['\r', '\n']).len())
    }

    /// The text after an edit.
    pub fn replaced(&self, range: lsp::Range, with: &str) -> Self {
        let Range { start, end } = self.offsets(range);
        Self::new([&self.text[..start], with, &self.text[end..]].concat().into(), self.encoding)
    }

    pub fn edit(&self, bytes: &Range<usize>, text: String) -> lsp::TextEdit {
        lsp::TextEdit::new(self.range(bytes), text)
    }

    /// Which bytes to replace, and by what, to get `new`. The lines at either end that stay are left
    /// out, so that the editor keeps its marks in them.
    pub fn change_to(&self, new: &str) -> Option<(Range<usize>, String)> {
        fn shared<'a>(pairs: impl Iterator<Item = (&'a str, &'a str)>) -> usize {
            pairs.take_while(|(old, new)| old == new).map(|(line, _)| line.len()).sum()
        }
        let lines = |text| str::split_inclusive(text, '\n');
        let start = shared(lines(&self.text).zip(lines(new)));
        let (old, new) = (&self.text[start..], &new[start..]);
        let end = shared(lines(old).rev().zip(lines(new).rev()));
        (old != new).then(|| (start..self.text.len() - end, new[..new.len() - end].to_owned()))
    }

    /// The start of the character that `offset` is in.
    fn boundary(&self, offset: usize) -> usize {
        (0..=offset.min(self.text.len())).rfind(|&it| self.text.is_char_boundary(it)).unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "a𠮷é\r\nb\rc\n";

    #[test]
    fn offsets_and_positions_agree() {
        for (encoding, columns) in [(Encoding::Utf16, [1, 3, 4]), (Encoding::Utf8, [1, 5, 7])] {
            let lines = Lines::new(TEXT.into(), encoding);
            let first_line = [1, 5, 7].into_iter().zip(columns.map(|column| (0, column)));
            for (offset, (line, column)) in first_line.chain([(9, (1, 0)), (11, (2, 0))]) {
                assert_eq!(lines.position(offset), lsp::Position::new(line, column));
                assert_eq!(lines.offset(lsp::Position::new(line, column)), offset);
            }
        }
    }

    #[test]
    fn a_place_that_is_not_there_is_the_nearest_one() {
        let lines = Lines::new(TEXT.into(), Encoding::Utf16);
        for (line, column, offset) in [(0, 2, 1), (0, 5, 7), (0, u32::MAX, 7), (9, 0, 13)] {
            assert_eq!(lines.offset(lsp::Position::new(line, column)), offset);
        }
        for (offset, line, column) in [(3, 0, 1), (8, 0, 4), (99, 3, 0)] {
            assert_eq!(lines.position(offset), lsp::Position::new(line, column));
        }
    }

    #[test]
    fn an_edit_gives_the_new_text() {
        let texts = ["", "a", "a\n", "a\na\n", "a\r\nb\r\n", "a\r\n\r\nb", "b\ra\r", TEXT];
        for (old, new) in texts.iter().flat_map(|old| texts.map(|new| (*old, new))) {
            let lines = Lines::new(old.into(), Encoding::Utf16);
            let edited = lines
                .change_to(new)
                .map(|(bytes, text)| lines.replaced(lines.range(&bytes), &text));
            assert_eq!(edited.as_ref().map(Lines::text), (old != new).then_some(new));
        }
    }
}
