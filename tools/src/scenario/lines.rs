//! Cuts a scenario into lines, losing nothing, so that it can be written back as it was.

/// One line of a scenario.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// From 1.
    pub number: usize,
    /// Where it begins in the scenario.
    #[cfg_attr(not(feature = "editor"), allow(dead_code, reason = "only an editor needs it"))]
    pub(crate) start: usize,
    /// Without its ending.
    pub text: &'a str,
    /// Empty for a last line that has none.
    pub ending: &'a str,
}

impl<'a> Line<'a> {
    /// What follows the `>`, if this line is an expectation.
    pub(crate) fn expectation(self) -> Option<&'a str> {
        self.content().strip_prefix('>')
    }

    /// Whether this line is a step or a setting.
    pub(crate) fn is_instruction(self) -> bool {
        !matches!(self.content().chars().next(), None | Some('#' | '>'))
    }

    /// The blanks that it begins with, after any byte-order mark.
    pub(crate) fn indent(self) -> &'a str {
        let blanks = &self.text[..self.text.len() - self.content().len()];
        blanks.trim_start_matches('\u{feff}')
    }

    pub(crate) fn content(self) -> &'a str {
        self.text.trim_start_matches(is_blank)
    }
}

/// White space, and the byte-order marks that joining files leaves behind.
pub fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}'
}

/// The lines of `text`, each ended by LF, CRLF or CR.
pub fn lines(mut text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    let length = text.len();
    (1..).map_while(move |number| {
        if text.is_empty() {
            return None;
        }
        let (line, rest) = text.split_at(text.find(['\r', '\n']).unwrap_or(text.len()));
        let ending = if rest.starts_with("\r\n") { 2 } else { rest.len().min(1) };
        let start = length - text.len();
        text = &rest[ending..];
        Some(Line { number, start, text: line, ending: &rest[..ending] })
    })
}
