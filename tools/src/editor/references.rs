//! Where a name is declared and used, across programs and their scenarios.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use treeherd_compiler::analysis::{Analysis, Place, Symbol};
use treeherd_compiler::skim;

use super::Workspace;
use super::files::{Files, is_scenario};
use super::scenario::Target;

impl<F: Files> Workspace<F> {
    /// Where the name at `offset` is declared, or the start of the file that is named there. A file
    /// of parts may have a declaration from each of its importers.
    pub fn definition(&mut self, path: &str, offset: usize) -> Vec<Place> {
        if !is_scenario(path) {
            let found = self.judges(path).filter_map(|it| it.analysis()?.definition(path, offset));
            return in_order(found);
        }
        let target = self.with_scenario(path, |it| it.target(offset)).flatten();
        Vec::from_iter(target.and_then(|(_, target)| match target {
            Target::Declared(place) => Some(place),
            Target::Own(ranges) => Some(place(path, ranges.into_iter().next()?)),
            Target::File(name) => {
                Some(place(&skim::beside(path, &name, &mut self.overlay()), 0..0))
            }
        }))
    }

    /// Every use of the name at `offset`, in all programs that share its declaration and in their
    /// scenarios.
    pub fn references(&mut self, path: &str, offset: usize, with_declaration: bool) -> Vec<Place> {
        let declarations = match self.named_at(path, offset) {
            Some((_, Named::Declared(declarations))) => declarations,
            Some((_, Named::InScenario(ranges))) => {
                let uses = ranges.into_iter().skip(usize::from(!with_declaration));
                return uses.map(|range| place(path, range)).collect();
            }
            None => return Vec::new(),
        };
        let mut found = HashSet::new();
        for declaration in declarations {
            let programs = BTreeSet::from_iter(self.programs.containing(&declaration.path));
            for inputs in &programs {
                let build = self.build(inputs);
                let Some(analysis) = build.analysis() else { continue };
                let symbol = symbol_at(analysis, &declaration);
                found.extend(symbol.into_iter().flat_map(|it| analysis.references(it.id)));
            }
            for scenario in self.programs.played_on(&programs) {
                let uses = self.with_scenario(&scenario, |it| it.uses(&declaration));
                found.extend(uses.into_iter().flatten().map(|range| place(&scenario, range)));
            }
            found.extend(with_declaration.then_some(declaration));
        }
        in_order(found)
    }

    /// The range of the name at `offset`, and what it stands for.
    pub(super) fn named_at(&mut self, path: &str, offset: usize) -> Option<(Range<usize>, Named)> {
        if is_scenario(path) {
            return match self.with_scenario(path, |it| it.target(offset))?? {
                (range, Target::Declared(place)) => Some((range, Named::Declared(vec![place]))),
                (range, Target::Own(ranges)) => Some((range, Named::InScenario(ranges))),
                (_, Target::File(_)) => None,
            };
        }
        let found = self.judges(path).filter_map(|build| {
            let (symbol, range) = build.analysis()?.symbol_at(path, offset)?;
            Some((range, symbol.place.clone()))
        });
        let (ranges, declarations): (Vec<_>, Vec<_>) = found.unzip();
        Some((ranges.into_iter().next()?, Named::Declared(in_order(declarations))))
    }
}

pub enum Named {
    /// What a tree's file declares, at one place or more.
    Declared(Vec<Place>),
    /// An agent or a group, which a scenario names at these places. The first makes it.
    InScenario(Vec<Range<usize>>),
}

/// The symbol whose name is at `place`.
pub fn symbol_at<'a>(analysis: &'a Analysis, place: &Place) -> Option<&'a Symbol> {
    analysis.symbol_at(&place.path, place.range.start).map(|(symbol, _)| symbol)
}

pub fn place(path: &str, range: Range<usize>) -> Place {
    Place { path: path.to_owned(), range }
}

/// By path and then by range, each once.
pub fn in_order(places: impl IntoIterator<Item = Place>) -> Vec<Place> {
    let keys = places.into_iter().map(|Place { path, range }| (path, range.start, range.end));
    let place = |(path, start, end)| Place { path, range: start..end };
    BTreeSet::from_iter(keys).into_iter().map(place).collect()
}
