//! The questions that one program, or one scenario, can answer alone.

use std::collections::HashSet;

use treeherd_compiler::analysis::{
    Analysis, Awake, Fold, Hover, OutlineItem, Symbol, SymbolKind, Token,
};
use treeherd_compiler::format;

use super::Workspace;
use super::files::{BYTE_ORDER_MARK, Files, is_scenario, kind};
use super::scenario::Scenario;
use crate::files::Kind;

impl<F: Files> Workspace<F> {
    /// What is at `offset`: its type, its documentation and what it means.
    pub fn hover(&mut self, path: &str, offset: usize) -> Option<Hover> {
        match is_scenario(path) {
            true => self.with_scenario(path, |it| it.hover(offset))?,
            false => self.judges(path).find_map(|it| it.analysis()?.hover(path, offset)),
        }
    }

    /// A file's declarations or steps, nested.
    pub fn outline(&mut self, path: &str) -> Vec<OutlineItem> {
        self.list(path, Analysis::outline, |it| it.outline())
    }

    /// The stretches of a file that can be folded away.
    pub fn folding(&mut self, path: &str) -> Vec<Fold> {
        self.list(path, Analysis::folding, |it| it.folding())
    }

    /// What each word of a file is, for its colour.
    pub fn tokens(&mut self, path: &str) -> Vec<Token> {
        self.list(path, Analysis::tokens, |it| it.tokens())
    }

    /// The places in a file that keep agents awake, in any of its programs.
    pub fn awake(&mut self, path: &str) -> Vec<Awake> {
        let each = self.judges(path).filter_map(|it| Some(it.analysis()?.awake(path)));
        let mut places = Vec::from_iter(each.flatten());
        places.sort_by_key(|it| (it.range.start, it.range.end));
        places.dedup_by_key(|it| it.range.clone());
        places
    }

    /// The declarations of all programs whose names hold the letters of `query` in order, in either
    /// case. The shortest names come first. What belongs to one tree or leaf is left out.
    pub fn symbols(&mut self, query: &str) -> Vec<Symbol> {
        let query = query.to_lowercase();
        let matches = |symbol: &Symbol| {
            let mut letters = symbol.name.chars().flat_map(char::to_lowercase);
            query.chars().all(|wanted| letters.any(|letter| letter == wanted))
        };
        self.update();
        let reported = self.programs.reported.iter().filter_map(|it| self.programs.judges.get(it));
        let programs = HashSet::<_>::from_iter(reported.flatten().cloned());
        let mut found = Vec::new();
        for inputs in programs {
            let build = self.build(&inputs);
            let Some(analysis) = build.analysis() else { continue };
            let is_global = |it: &Symbol| it.parent.is_none() || it.kind == SymbolKind::Variant;
            found.extend(
                analysis.symbols().iter().filter(|it| is_global(it) && matches(it)).cloned(),
            );
        }
        let order = |Symbol { name, place, .. }: &Symbol| {
            (name.len(), name.clone(), place.path.clone(), place.range.start)
        };
        found.sort_by_cached_key(order);
        found.dedup_by(|a, b| a.name == b.name && a.place == b.place);
        found
    }

    /// The whole text of a `.bt` file as `treeherd fmt` leaves it; `None` if it has syntax errors,
    /// or is in another language.
    pub fn format(&mut self, path: &str) -> Option<String> {
        let text = self.text(path).filter(|_| kind(path) == Some(Kind::Bt))?;
        let body = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&text);
        let formatted = format::format(path, body, &mut self.overlay()).ok()?;
        Some([&text[..text.len() - body.len()], &formatted].concat())
    }

    fn list<T>(
        &mut self,
        path: &str,
        of_tree: impl FnOnce(&Analysis, &str) -> Vec<T>,
        of_scenario: impl FnOnce(&Scenario) -> Vec<T>,
    ) -> Vec<T> {
        let found = match is_scenario(path) {
            true => self.with_scenario(path, of_scenario),
            false => self.judges(path).next().and_then(|it| Some(of_tree(it.analysis()?, path))),
        };
        found.unwrap_or_default()
    }
}
