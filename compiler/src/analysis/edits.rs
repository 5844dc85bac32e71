//! Writes a new name into text, and follows where that moves the rest.

use crate::source::{FileId, Span};

/// One name, written over several spans.
pub struct Edits<'a> {
    pub name: &'a str,
    /// Each span in order, and where the name ends once it is there.
    spans: Vec<(Span, u32)>,
}

impl<'a> Edits<'a> {
    pub fn new(spans: &[Span], name: &'a str) -> Self {
        let mut edits = Self { name, spans: Vec::with_capacity(spans.len()) };
        for &span in spans {
            edits.spans.push((span, edits.offset(span.file, span.start) + name.len() as u32));
        }
        edits
    }

    /// Where the byte at `offset` goes.
    fn offset(&self, file: FileId, offset: u32) -> u32 {
        let before = self.spans.partition_point(|(it, _)| (it.file, it.end) <= (file, offset));
        let last = self.spans[..before].last().filter(|(it, _)| it.file == file);
        last.map_or(offset, |&(span, end)| end + (offset - span.end))
    }

    pub fn moved(&self, Span { file, start, end }: Span) -> Span {
        Span { file, start: self.offset(file, start), end: self.offset(file, end) }
    }

    pub fn apply(&self, file: FileId, text: &str) -> String {
        let (mut edited, mut copied) = (String::with_capacity(text.len()), 0);
        for (span, _) in self.spans.iter().filter(|(span, _)| span.file == file) {
            edited.extend([text.get(copied..span.start as usize).unwrap_or_default(), self.name]);
            copied = span.end as usize;
        }
        edited + &text[copied..]
    }
}
