//! From a word of a scenario to what it names, and back.

use std::ops::Range;

use treeherd_compiler::analysis::{Description, Hover, Place, Symbol, SymbolKind};

use super::Scenario;
use super::mention::{Meaning, Mention};
use super::version::Declared;
use crate::notation::key_type;

/// What a word names.
pub enum Target {
    /// Something that a tree declares there.
    Declared(Place),
    /// An agent or a group, with every place that names it. The first makes it.
    Own(Vec<Range<usize>>),
    /// A file, relative to the scenario.
    File(String),
}

impl<'a> Scenario<'a> {
    /// The name at `offset`.
    pub fn target(&self, offset: usize) -> Option<(Range<usize>, Target)> {
        let mention = self.mention_at(offset)?;
        let target = match mention.meaning {
            Meaning::Member { .. } => {
                Target::Own(self.of_member(&mention.text).map(|it| it.range.clone()).collect())
            }
            Meaning::File => Target::File(mention.text.clone()),
            Meaning::Keyword(_) | Meaning::Value | Meaning::Declared(_) | Meaning::Thing(_) => {
                let (range, symbol) = self.symbol_at(mention, offset)?;
                return Some((range, Target::Declared(symbol.place.clone())));
            }
        };
        Some((mention.range.clone(), target))
    }

    /// The names of the symbol that is declared at `declaration`.
    pub fn uses(&self, declaration: &Place) -> Vec<Range<usize>> {
        let all = self.mentions.iter().flat_map(|mention| self.symbols(mention));
        all.filter(|(_, symbol)| symbol.place == *declaration).map(|(range, _)| range).collect()
    }

    pub fn hover(&self, offset: usize) -> Option<Hover> {
        let mention = self.mention_at(offset)?;
        let version = &self.versions.all[mention.version];
        let (code, paragraph) = match mention.meaning {
            Meaning::Keyword(entry) => (entry.usage.to_owned(), entry.meaning.to_owned()),
            Meaning::Member { is_group, .. } => {
                let made = self.of_member(&mention.text).take_while(|it| it.line <= mention.line);
                let made =
                    made.filter(|it| matches!(it.meaning, Meaning::Member { is_new: true, .. }));
                let (made, what) = (made.last()?, if is_group { "A group" } else { "An agent" });
                let step = self.line_at(made.range.start)?.content().trim_end();
                (step.to_owned(), format!("{what}, from line {}.", made.line))
            }
            Meaning::Value | Meaning::File => return None,
            Meaning::Declared(declared) | Meaning::Thing(declared) => {
                if let Some((range, symbol)) = self.symbol_at(mention, offset) {
                    let description = version.compiled.analysis?.describe(symbol.id);
                    return Some(Hover { range, description });
                }
                let Declared::Key(key) = declared else { return None };
                let (module, name) = (&version.names.module, version.name(declared));
                (format!("{name}: {}", key_type(module, &module.keys[key])), "A key.".to_owned())
            }
        };
        let description = Description { code, paragraphs: vec![paragraph], doc: String::new() };
        Some(Hover { range: mention.range.clone(), description })
    }

    pub(super) fn mention_at(&self, offset: usize) -> Option<&Mention> {
        let at = self.mentions.partition_point(|it| it.range.end < offset);
        self.mentions.get(at).filter(|it| it.range.start <= offset)
    }

    pub(super) fn of_member(&self, name: &str) -> impl Iterator<Item = &Mention> {
        let members =
            self.mentions.iter().filter(|it| matches!(it.meaning, Meaning::Member { .. }));
        members.filter(move |it| it.text == name)
    }

    fn symbol_at(&self, mention: &Mention, offset: usize) -> Option<(Range<usize>, &'a Symbol)> {
        let mut symbols = self.symbols(mention).into_iter();
        symbols.find(|(range, _)| (range.start..=range.end).contains(&offset))
    }

    /// The symbols in a word, in order: `Pace.Hurry` and `Patrol.post` each have two.
    pub(super) fn symbols(&self, mention: &Mention) -> Vec<(Range<usize>, &'a Symbol)> {
        let version = &self.versions.all[mention.version];
        let found = mention.meaning.declared().and_then(|declared| {
            Some((version.compiled.analysis?, version.name(declared), version.symbol(declared)?))
        });
        let Some((analysis, path, last)) = found else { return Vec::new() };
        let written = &self.text[mention.range.clone()];
        if written == last.name || written != mention.text {
            return vec![(mention.range.clone(), last)];
        }
        let mut along: Vec<Option<&Symbol>> = Vec::new();
        if last.kind == SymbolKind::Variant {
            along.extend([last.parent.map(|id| &analysis[id]), Some(last)]);
        } else {
            // The tree whose labels can come next. Which one a label leads to is not known.
            let mut tree: Option<&Symbol> = None;
            for part in path.split('.') {
                let mut inner = tree.into_iter().flat_map(|tree| analysis.children(tree.id));
                let label = inner.find(|it| it.kind == SymbolKind::Label && it.name == part);
                let named = analysis.node(part).filter(|it| it.kind == SymbolKind::Tree);
                along.push(label.or(named));
                if !is_ordinal(part) {
                    tree = named.filter(|_| label.is_none());
                }
            }
            let ordinals = path.rsplit('.').take_while(|part| is_ordinal(part)).count();
            along.iter_mut().rev().skip(ordinals).take(1).for_each(|it| *it = Some(last));
        }
        let mut end = mention.range.end;
        let parts =
            written.rsplit('.').zip(along.into_iter().rev()).filter_map(|(part, symbol)| {
                let range = end - part.len()..end;
                end = range.start.saturating_sub(1);
                Some((range, symbol?))
            });
        let mut parts = Vec::from_iter(parts);
        parts.reverse();
        parts
    }
}

/// Whether this part of a path counts the uses of a tree, as in `Guard.Patrol.2.post`.
pub fn is_ordinal(part: &str) -> bool {
    part.starts_with(|c: char| c.is_ascii_digit())
}
