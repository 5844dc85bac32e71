//! Source text that indents itself.

/// Adds formatted lines to some [`Code`].
macro_rules! emit {
    ($code:expr, $($format:tt)*) => {
        $code.lines(&format!($($format)*))
    };
}
pub(crate) use emit;

#[derive(Default)]
pub struct Code {
    text: String,
    depth: usize,
}

impl Code {
    /// Adds lines, each indented by the blocks that are open. No block begins with an empty line.
    pub fn lines(&mut self, lines: &str) {
        for line in lines.lines().map(str::trim) {
            if line.is_empty() && self.text.ends_with("{\n") {
                continue;
            }
            self.depth -= usize::from(line.starts_with(['}', ']']));
            self.push(line);
            self.depth += usize::from(line.ends_with(['{', '[']) && !line.starts_with("//"));
        }
    }

    pub fn finish(self) -> String {
        self.text
    }

    /// Adds one line that opens and closes no block, whatever is in it.
    pub fn push(&mut self, line: &str) {
        if !line.is_empty() {
            self.text.extend(std::iter::repeat_n("    ", self.depth).chain([line]));
        }
        self.text.push('\n');
    }
}

/// The items, with commas between them.
pub fn listed(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

/// Whether `c` turns the direction of text, which compilers warn of even in a comment.
pub fn turns_text(c: char) -> bool {
    matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}
