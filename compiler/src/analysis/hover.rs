//! Says what a word is.

use std::ops::Range;

use treeherd_vm::{Nanos, Type};

use super::glossary::{self, WordKind};
use super::{
    Analysis, Symbol, SymbolId, SymbolKind, SymbolType, ValueType, Watcher, builtin, words,
};
use crate::diagnostic::Lint;
use crate::source::Span;
use crate::syntax::SyntaxKind;

/// What there is to say about the word at some place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hover {
    /// The word.
    pub range: Range<usize>,
    /// What it is.
    pub description: Description,
}

/// What a symbol or a word of the language is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Description {
    /// How it is declared or written, as in a `.bt` file.
    pub code: String,
    /// What it means, with code between backticks. Of the author's text, these hold only names.
    pub paragraphs: Vec<String>,
    /// The author's documentation, as plain text.
    pub doc: String,
}

impl Analysis {
    /// What the name, keyword, function or type at `offset` is.
    pub fn hover(&self, path: &str, offset: usize) -> Option<Hover> {
        if let Some((symbol, range)) = self.symbol_at(path, offset) {
            return Some(Hover { range, description: self.describe(symbol.id) });
        }
        let file = self.file(path)?;
        self.tokens_at(file, offset).find_map(|token| {
            let (range, code, meaning) = match builtin::at(&token) {
                Some((entry, range)) => (range, entry.usage.to_owned(), entry.meaning),
                None if token.parent()?.kind() == SyntaxKind::Allow => {
                    let text = self.sources()[file].text();
                    let range = words::hyphenated_at(text, token.text_range().start().into());
                    let lint =
                        Lint::ALL.into_iter().find(|it| it.name() == &text[range.clone()])?;
                    (range, format!("@allow({})", lint.name()), glossary::warns_of(lint))
                }
                None => return None,
            };
            let (paragraphs, doc) = (vec![meaning.to_owned()], String::new());
            Some(Hover { range, description: Description { code, paragraphs, doc } })
        })
    }

    /// What a symbol is.
    pub fn describe(&self, id: SymbolId) -> Description {
        let symbol = &self[id];
        let modifier = symbol.modifier.map(|word| meaning(WordKind::Clause, word));
        let untyped = symbol.is_untyped_number.then(|| "It takes its type from each use.".into());
        let wakes = self.wakes(id).map(|watchers| self.what_it_wakes(&watchers));
        let paragraphs = [Some(self.role(symbol)), modifier, worked_out(symbol), untyped, wakes];
        Description {
            code: self.declaration(id),
            paragraphs: paragraphs.into_iter().flatten().collect(),
            doc: symbol.doc.clone(),
        }
    }

    fn what_it_wakes(&self, watchers: &[Watcher]) -> String {
        const SHOWN: usize = 8;
        if watchers.is_empty() {
            return "It wakes no agent, since no node watches it.".to_owned();
        }
        let cite = |Watcher { place, tree, keyword }: &Watcher| {
            let span = Span::new(self.file(&place.path)?, place.range.clone());
            let (line, _) = self.sources().position(span);
            Some(format!("`{keyword}` in {} (line {line})", quoted(tree)))
        };
        let mut list = Vec::from_iter(watchers.iter().take(SHOWN).filter_map(cite));
        list.extend(
            (watchers.len() > SHOWN).then(|| format!("and {} more", watchers.len() - SHOWN)),
        );
        format!("It can wake an agent for: {}.", list.join(", "))
    }

    fn role(&self, symbol: &Symbol) -> String {
        let owner = symbol.parent.map_or_else(String::new, |it| quoted(&self[it].name));
        let declared = |keyword| meaning(WordKind::Declaration, keyword);
        match symbol.kind {
            SymbolKind::Enum => declared("enum"),
            SymbolKind::Constant => declared("const"),
            SymbolKind::Let => declared("let"),
            SymbolKind::Property => declared("property"),
            SymbolKind::Event => declared("event"),
            SymbolKind::Action => declared("action"),
            SymbolKind::Instant => declared("instant"),
            SymbolKind::Condition => declared("condition"),
            SymbolKind::Tree => declared("tree"),
            SymbolKind::Key => "A key that each agent has.".to_owned(),
            SymbolKind::SharedKey => "A key that the crowd has once.".to_owned(),
            SymbolKind::GroupKey => "A key that each group has once.".to_owned(),
            SymbolKind::PrivateKey => format!("A key that each use of {owner} has to itself."),
            SymbolKind::Variant => format!("A variant of {owner}."),
            SymbolKind::Field => {
                format!("A field of {owner}, from the one that was delivered last.")
            }
            SymbolKind::Parameter => format!("A parameter of {owner}."),
            SymbolKind::Block => format!("The block that follows a use of {owner}."),
            SymbolKind::Item => "The item of a `for`. It is a copy, so it cannot be `set`.".into(),
            SymbolKind::Label => format!("The name of a node of {owner}, which tools know it by."),
        }
    }
}

/// `name` as code. In JSON or XML it can be any text.
fn quoted(name: &str) -> String {
    format!("`{}`", name.replace(['`', '\n', '\r'], " "))
}

fn meaning(kind: WordKind, word: &str) -> String {
    glossary::find(kind, word).map_or("", |entry| entry.meaning).to_owned()
}

/// The value of a constant that is written as a formula.
fn worked_out(symbol: &Symbol) -> Option<String> {
    let (SymbolType::Value(ValueType::Builtin(ty)), raw) = (symbol.ty?, symbol.constant?) else {
        return None;
    };
    let value = match ty {
        Type::Bool => raw.get::<bool>().to_string(),
        Type::Int => raw.get::<i32>().to_string(),
        Type::Long => raw.get::<i64>().to_string(),
        Type::Float => format!("{:?}", raw.get::<f32>()),
        Type::Double => format!("{:?}", raw.get::<f64>()),
        Type::Duration => format!("{}s", raw.get::<Nanos>().0 as f64 / 1e9),
        Type::Vec2 => format!("{:?}", raw.get::<[f32; 2]>()),
        Type::Vec3 => format!("{:?}", raw.get::<[f32; 3]>()),
        _ => return None,
    };
    let written = symbol.value.as_deref()?;
    let is_literal = written == value || crate::Literal::number(written).is_ok();
    (!is_literal).then(|| format!("Its value is `{value}`."))
}
