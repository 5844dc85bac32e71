//! From a name to its declaration, and back.

use std::ops::Range;

use super::{Analysis, Place, Symbol, SymbolId};
use crate::source::Span;

fn touches(span: Span, offset: usize) -> bool {
    (span.start as usize..=span.end as usize).contains(&offset)
}

impl Analysis {
    /// The symbol that is declared or used at `offset`, or just before it, and the range of its name
    /// there.
    pub fn symbol_at(&self, path: &str, offset: usize) -> Option<(&Symbol, Range<usize>)> {
        let here =
            self.index.of_file(self.file(path)?).iter().filter(|it| touches(it.span, offset));
        let best = here.min_by_key(|it| (!it.is_spelled, it.span.range().len()))?;
        Some((&self[best.symbol], best.span.range()))
    }

    /// Where the name at `offset` is declared. For the path of an import, the start of that file.
    pub fn definition(&self, path: &str, offset: usize) -> Option<Place> {
        if let Some((symbol, _)) = self.symbol_at(path, offset) {
            return Some(symbol.place.clone());
        }
        let imports = &self.sources()[self.file(path)?].imports;
        let &(_, file) = imports.iter().find(|&&(span, _)| touches(span, offset))?;
        self.sources()[file].text.is_some().then(|| self.place(Span::new(file, 0..0)))
    }

    /// The uses of a symbol, in the order of the source. Its declaration is not among them.
    pub fn references(&self, id: SymbolId) -> Vec<Place> {
        let uses = self.index.occurrences.iter().filter(|it| it.symbol == id && it.is_use);
        uses.map(|it| self.place(it.span)).collect()
    }
}
