//! From a name to its declaration, and back.

use std::ops::Range;

use super::{Analysis, Place, Symbol, SymbolId, SymbolKind};
use crate::source::{FileId, Span};
use crate::syntax::{self, SyntaxKind, SyntaxToken};

fn touches(span: Span, offset: usize) -> bool {
    (span.start as usize..=span.end as usize).contains(&offset)
}

impl Analysis {
    /// The symbol that is declared or used at `offset`, or just before it, and the range of its name
    /// there.
    pub fn symbol_at(&self, path: &str, offset: usize) -> Option<(&Symbol, Range<usize>)> {
        let file = self.file(path)?;
        let here = self.index.of_file(file).iter().filter(|it| touches(it.span, offset));
        match here.min_by_key(|it| (!it.is_spelled, it.span.range().len())) {
            Some(best) => Some((&self[best.symbol], best.span.range())),
            None if self.inlined.is_some() => None,
            None => {
                let name = self.tokens_at(file, offset).find(|it| it.kind() == SyntaxKind::Name)?;
                Some((self.look_up(file, &name)?, name.text_range().into()))
            }
        }
    }

    /// What a name means that the checker never saw, such as those in the unfinished `Walk(home`.
    fn look_up(&self, file: FileId, token: &SyntaxToken) -> Option<&Symbol> {
        let (name, parent) = (token.text(), token.parent()?);
        let previous = syntax::before(token);
        let is_named = |it: &&Symbol| it.name == name;
        let local = |kinds: &[SymbolKind]| {
            let mut owners = parent.ancestors().filter_map(|it| self.declared_by(file, &it));
            owners.find_map(|owner| match owner.kind {
                // The list of a `for` is not in the item's scope.
                SymbolKind::Item => Some(owner).filter(is_named).filter(|_| {
                    let mut blocks = parent.ancestors().filter(|it| it.kind() == SyntaxKind::Block);
                    blocks.any(|it| u32::from(it.text_range().start()) > owner.span.start)
                }),
                _ => self.children(owner.id).filter(is_named).find(|it| kinds.contains(&it.kind)),
            })
        };
        match (previous.as_ref().map(SyntaxToken::text), parent.kind()) {
            (Some("."), _) => None,
            (Some("send" | "broadcast"), SyntaxKind::Call) => self.value(name),
            (_, SyntaxKind::Call) if parent.parent()?.kind() == SyntaxKind::Expr => {
                self.value(name).into_iter().chain(self.node(name)).find(|it| it.kind.is_function())
            }
            (_, SyntaxKind::Call) => local(&[SymbolKind::Block]).or(self.node(name)),
            (Some("set"), SyntaxKind::Node) | (_, SyntaxKind::Expr) => {
                let local = local(&[SymbolKind::Parameter, SymbolKind::PrivateKey]);
                local.or(self.value(name)).or(self.node(name))
            }
            _ => None,
        }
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
