//! Text for the editor to show. Much of it is the user's own, and must not become links or images.

use gen_lsp_types::{Documentation, MarkupContent, MarkupKind};

#[derive(Clone, Copy)]
pub enum Markup {
    Plain,
    Markdown,
}

impl Markup {
    /// Source, to be highlighted.
    pub fn code(self, source: &str) -> String {
        let Self::Markdown = self else { return source.to_owned() };
        let longest = source.split(|it| it != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest.max(2) + 1);
        format!("{fence}treeherd\n{source}\n{fence}")
    }

    /// Prose, in which only what is between backquotes is set apart.
    pub fn prose(self, text: &str) -> String {
        match self {
            Self::Plain => text.to_owned(),
            // Two spaces keep a line's end.
            Self::Markdown => Vec::from_iter(text.lines().map(escape_line)).join("  \n"),
        }
    }

    pub fn content(self, value: String) -> MarkupContent {
        let kind = match self {
            Self::Plain => MarkupKind::PlainText,
            Self::Markdown => MarkupKind::Markdown,
        };
        MarkupContent { kind, value }
    }

    pub fn documentation(self, text: &str) -> Option<Documentation> {
        (!text.is_empty()).then(|| match self {
            Self::Plain => text.to_owned().into(),
            Self::Markdown => self.content(self.prose(text)).into(),
        })
    }
}

fn escape_line(line: &str) -> String {
    let (mut rest, mut escaped) = (line.trim(), String::new());
    while let Some(next) = rest.chars().next() {
        if let Some(code) = code_span(rest) {
            escaped += code;
            rest = &rest[code.len()..];
            continue;
        }
        rest = &rest[next.len_utf8()..];
        // Neovim shows backslashes as they are, so there are no more than need be.
        let is_markup = match next {
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '&' | '~' | '|' | '$' => true,
            '#' | '>' | '-' | '+' | '=' => escaped.is_empty(),
            '.' | ')' => escaped.bytes().all(|it| it.is_ascii_digit()),
            _ => false,
        };
        escaped.extend(is_markup.then_some('\\').into_iter().chain([next]));
    }
    escaped
}

/// The `code` that `text` begins with, between single backquotes.
fn code_span(text: &str) -> Option<&str> {
    let (inside, after) = text.strip_prefix('`')?.split_once('`')?;
    (!inside.is_empty() && !after.starts_with('`')).then(|| &text[..inside.len() + 2])
}

#[cfg(test)]
mod tests {
    use super::Markup::Markdown;

    #[test]
    fn text_stays_text() {
        for (text, markdown) in [
            ("Runs, if `a < b`.", "Runs, if `a < b`."),
            ("![x](y) <img> *a_b*", r"!\[x\](y) \<img> \*a\_b\*"),
            ("# a\n    1. b\n---", "\\# a  \n1\\. b  \n\\---"),
            ("```\n`<b>``", "\\`\\`\\`  \n\\`\\<b>\\`\\`"),
        ] {
            assert_eq!(Markdown.prose(text), markdown);
        }
        assert_eq!(Markdown.code("\"```\""), "````treeherd\n\"```\"\n````");
    }
}
