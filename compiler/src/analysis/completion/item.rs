//! One thing that can be written.

use std::ops::Range;

/// Something that can be written at the cursor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    /// The word or words, as in `MoveTo`, `wait until` or `Order.Hold`.
    pub label: String,
    /// What sort of thing it is.
    pub kind: CompletionKind,
    /// Its declaration or usage, on one line.
    pub detail: String,
    /// What it means, as plain text that may be the author's own. It may be empty.
    pub documentation: String,
    /// What it replaces: the whole word at the cursor, which may be empty.
    pub range: Range<usize>,
    /// What it puts there.
    pub insertion: Vec<Part>,
}

/// A piece of what a [`Completion`] inserts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    /// `\n` begins a line that is indented like the current one, and `\t` indents it further.
    Text(String),
    /// A place to fill in, with a word for what goes there or with nothing.
    Placeholder(String),
}

/// What a [`Completion`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionKind {
    /// A word of the language.
    Keyword,
    /// A built-in type.
    Type,
    /// An enum.
    Enum,
    /// A value of an enum.
    Variant,
    /// A key or a property.
    Key,
    /// A `const`.
    Constant,
    /// A `let`.
    Let,
    /// A parameter, or the item of a `for`.
    Parameter,
    /// An event.
    Event,
    /// An event's field, or a vector's component.
    Field,
    /// An action, an instant or a condition.
    Leaf,
    /// A tree.
    Tree,
    /// A built-in function.
    Function,
    /// The name of a lint.
    Lint,
    /// A file or a folder.
    File,
}

impl Completion {
    /// What to insert in an editor that has no placeholders. If it has any, that is just the label.
    pub fn plain_text(&self) -> String {
        let texts = self.insertion.iter().map(|part| match part {
            Part::Text(text) => Some(text.as_str()),
            Part::Placeholder(_) => None,
        });
        texts.collect::<Option<_>>().unwrap_or_else(|| self.label.clone())
    }

    /// One that inserts its label, and has no range yet.
    pub(super) fn new(label: &str, kind: CompletionKind, detail: String, doc: &str) -> Self {
        let (label, documentation) = (label.to_owned(), doc.to_owned());
        let insertion = vec![Part::Text(label.clone())];
        Self { label, kind, detail, documentation, range: 0..0, insertion }
    }

    /// Inserts `template` after the label. In it, `[name]` is a placeholder.
    pub(super) fn followed_by(mut self, template: &str) -> Self {
        let parts = template.split(['[', ']']).enumerate().filter_map(|(at, part)| match at % 2 {
            0 => (!part.is_empty()).then(|| Part::Text(part.to_owned())),
            _ => Some(Part::Placeholder(part.to_owned())),
        });
        self.insertion.extend(parts);
        self
    }

    /// Gives it its range. If the text after that, `rest`, already has what would follow the label,
    /// only the label is inserted.
    pub(super) fn replacing(mut self, range: Range<usize>, rest: &str) -> Self {
        let next_brace = rest.chars().find(|c| "{}\n\r".contains(*c));
        let is_block = |part: &Part| matches!(part, Part::Text(text) if text.contains('{'));
        let has_rest = match self.kind {
            CompletionKind::Keyword => {
                let next = rest.trim_start_matches([' ', '\t']);
                !(next.is_empty() || next.starts_with(['\n', '\r', '}', ')', ',', ';', '/']))
            }
            _ => {
                rest.starts_with(['(', ':', '<'])
                    || next_brace == Some('{') && self.insertion.iter().any(is_block)
            }
        };
        if has_rest && !range.is_empty() {
            self.insertion.truncate(1);
        }
        Self { range, ..self }
    }
}
