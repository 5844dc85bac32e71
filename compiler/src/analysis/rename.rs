//! Renames a symbol, unless that would change what the program means.
//!
//! No rule of scope is repeated here. The renamed program is analysed, and each name in it must
//! resolve as it did before.

use std::collections::{HashMap, HashSet};
use std::fmt;

use super::edits::Edits;
use super::glossary::{self, WordKind};
use super::index::Occurrence;
use super::{Analysis, Place, Symbol, SymbolId, SymbolKind, words};
use crate::diagnostic::Code;
use crate::front::Format;
use crate::model::Name;
use crate::source::{FileId, Span};
use crate::syntax::{SyntaxKind, SyntaxToken};
use crate::{Diagnostic, Severity};

/// Why a symbol cannot be renamed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RenameError(String);

impl fmt::Display for RenameError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for RenameError {}

impl Analysis {
    /// Whether every use of a symbol is known and can be edited.
    ///
    /// # Errors
    ///
    /// If it is named in XML, or perhaps in text that an error has kept the compiler from reading.
    pub fn can_rename(&self, id: SymbolId) -> Result<(), RenameError> {
        let symbol = &self[id];
        let refuse = |why| Err(RenameError(format!("`{}` cannot be renamed: {why}", symbol.name)));
        let in_xml = |span| format!("it is named at {}, and XML is not edited", self.cite(span));
        for Occurrence { span, is_spelled, .. } in self.occurrences_of(id) {
            if Format::of_file(&self.sources()[span.file]) == Format::Xml {
                return refuse(in_xml(span));
            } else if !is_spelled {
                return refuse(format!("{} means it without naming it", self.cite(span)));
            }
        }
        for (file, source) in (0..).map(FileId).zip(self.sources().files()) {
            if !is_visible(symbol, file) {
                continue;
            } else if source.text.is_none() {
                return refuse(format!("`{}` cannot be read, and may use it", source.path));
            }
            match (self.unresolved_mention(symbol, file), Format::of_file(source)) {
                (Some(span), Format::Xml) => return refuse(in_xml(span)),
                (Some(span), _) => {
                    let place = self.cite(span);
                    return refuse(format!("an error hides whether {place} means it"));
                }
                (None, _) => {}
            }
        }
        Ok(())
    }

    /// The places to write `name` at, in the order of the source, for it to be a symbol's new name.
    ///
    /// # Errors
    ///
    /// As [`can_rename`](Self::can_rename). Also if `name` is not a name, is a word of the language
    /// that it would hide, or would cause an error or change what any name means.
    pub fn rename(&self, id: SymbolId, name: &str) -> Result<Vec<Place>, RenameError> {
        self.can_rename(id)?;
        let spans = Vec::from_iter(self.occurrences_of(id).map(|it| it.span));
        if name != self[id].name {
            refuse_name(self[id].kind, name)?;
            let edits = Edits::new(&spans, name);
            let renamed = self.request.again(self.edited(&edits));
            self.refuse_new_errors(&renamed, &edits)?;
            self.refuse_captures(&renamed, &edits)?;
        }
        Ok(spans.into_iter().map(|span| self.place(span)).collect())
    }

    fn occurrences_of(&self, id: SymbolId) -> impl Iterator<Item = Occurrence> {
        self.index.occurrences.iter().copied().filter(move |it| it.symbol == id)
    }

    /// A place in `file` that has the symbol's name, and that the checker may not have seen.
    fn unresolved_mention(&self, symbol: &Symbol, file: FileId) -> Option<Span> {
        let (source, name) = (&self.sources()[file], symbol.name.as_str());
        let is_mentioned = |name| words::find(name, source.text()).next().is_some();
        if !is_mentioned(name) {
            return None;
        }
        let may_be_unseen = match (Format::of_file(source), symbol.parent) {
            // A tree in XML is not read unless a root uses it.
            (Format::Xml, Some(owner)) if symbol.kind == SymbolKind::Parameter => {
                is_mentioned(&self[owner].name)
            }
            (Format::Xml, _) => true,
            (Format::Bt | Format::Json, _) => {
                self.errors().any(|(_, it)| it.code != Code::NoTree.name())
            }
        };
        if !may_be_unseen {
            return None;
        }
        let root = self.syntax(file);
        let could_be_name = |span: &Span| {
            let token = root.as_ref().and_then(|it| it.token_at_offset(span.start.into()).last());
            token.is_none_or(|it| could_mean(&it, symbol))
        };
        let mentions = words::find(name, source.text()).map(|range| Span::new(file, range));
        mentions.filter(|span| self.index.at(file, span.start).is_none()).find(could_be_name)
    }

    /// The text of each file after the `edits`.
    fn edited(&self, edits: &Edits) -> HashMap<&str, String> {
        let files = (0..).map(FileId).zip(self.sources().files());
        let texts = files.filter_map(|(id, file)| {
            Some((file.path.as_str(), edits.apply(id, file.text.as_deref()?)))
        });
        texts.collect()
    }

    fn refuse_new_errors(&self, renamed: &Self, edits: &Edits) -> Result<(), RenameError> {
        let before = self.errors().map(|(span, it)| (span.map(|it| edits.moved(it)), it.code));
        let before: HashSet<_> = before.collect();
        // Renaming one of two duplicates lets the later stages run, and find errors of their own.
        let clashes = [Code::Duplicate.name(), Code::Limit.name()];
        let mut after =
            renamed.errors().filter(|(_, it)| self.inlined.is_some() || clashes.contains(&it.code));
        match after.find(|&(span, it)| !before.contains(&(span, it.code))) {
            Some((span, Diagnostic { message, .. })) => {
                let place = span.map_or("the program".to_owned(), |span| renamed.cite(span));
                Err(RenameError(format!("with that name, {place} would be an error: {message}")))
            }
            None => Ok(()),
        }
    }

    fn errors(&self) -> impl Iterator<Item = (Option<Span>, &Diagnostic)> {
        let all = self.compilation.diagnostics().iter();
        all.filter(|it| it.severity == Severity::Error).map(|error| {
            let location = error.location.as_ref();
            (location.and_then(|it| Some(Span::new(self.file(&it.file)?, it.range.clone()))), error)
        })
    }

    fn refuse_captures(&self, renamed: &Self, edits: &Edits) -> Result<(), RenameError> {
        let moved = |it: &Occurrence| Occurrence { span: edits.moved(it.span), ..*it };
        let before = Vec::from_iter(self.index.occurrences.iter().map(moved));
        let after = &renamed.index.occurrences;
        let same = before.iter().zip(after).take_while(|(before, after)| before == after).count();
        let Some(first) = before.get(same).into_iter().chain(after.get(same)).min() else {
            return Ok(());
        };
        let (name, place) = (edits.name, renamed.cite(first.span));
        Err(RenameError(format!("`{name}` is taken: it would change what {place} means")))
    }

    /// `file:line:column`.
    fn cite(&self, span: Span) -> String {
        let (line, column) = self.sources().position(span);
        format!("{}:{line}:{column}", self.sources()[span.file].path)
    }
}

/// Whether `file` could use `symbol`.
fn is_visible(symbol: &Symbol, file: FileId) -> bool {
    match symbol.kind {
        SymbolKind::Label => false,
        SymbolKind::PrivateKey | SymbolKind::Block | SymbolKind::Item => symbol.span.file == file,
        _ => true,
    }
}

/// Whether `token`, which has the name of `symbol`, stands where that could.
fn could_mean(token: &SyntaxToken, symbol: &Symbol) -> bool {
    let mut around = token.parent_ancestors().map(|it| it.kind());
    match (token.kind(), around.next(), around.next()) {
        (_, Some(SyntaxKind::Allow), _) => false,
        (_, Some(SyntaxKind::Call), Some(SyntaxKind::Expr)) => symbol.kind.is_function(),
        (kind, ..) => matches!(kind, SyntaxKind::Name | SyntaxKind::Stray),
    }
}

/// Refuses what is not a name, or would hide a word of the language.
fn refuse_name(kind: SymbolKind, name: &str) -> Result<(), RenameError> {
    if !Name::is_legal(name) {
        let rule = "a name is letters, digits and `_`, and does not begin with a digit";
        return Err(RenameError(format!("`{name}` cannot be a name: {rule}")));
    }
    let hidden: &[WordKind] = match kind {
        SymbolKind::Variant | SymbolKind::Field | SymbolKind::Label => &[],
        SymbolKind::Enum => &[WordKind::Type, WordKind::Value],
        SymbolKind::Condition => &[WordKind::Node, WordKind::Function, WordKind::Value],
        SymbolKind::Tree => &[WordKind::Node, WordKind::Value],
        _ if kind.is_node() => &[WordKind::Node],
        _ => &[WordKind::Value],
    };
    let entries = glossary::entries().filter(|entry| hidden.contains(&entry.kind));
    let begun = entries.filter(|entry| entry.word.split(' ').next() == Some(name));
    match begun.min_by_key(|entry| entry.word.len()) {
        Some(entry) => Err(RenameError(format!("that would hide the built-in `{}`", entry.word))),
        None => Ok(()),
    }
}
