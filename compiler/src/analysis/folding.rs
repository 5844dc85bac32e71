//! The parts of a file that an editor can fold away.

use std::ops::Range;

use super::Analysis;
use crate::syntax::SyntaxKind;

/// A part of a file that takes several lines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fold {
    /// All of it, with any brackets.
    pub range: Range<usize>,
    /// What it holds.
    pub kind: FoldKind,
}

/// What a [`Fold`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FoldKind {
    /// Anything in brackets.
    Block,
    /// Comments on lines that follow each other.
    Comment,
    /// Imports that follow each other.
    Imports,
}

impl Analysis {
    /// The folds of a `.bt` file, in the order in which they begin.
    pub fn folding(&self, path: &str) -> Vec<Fold> {
        let Some(root) = self.file(path).and_then(|file| self.syntax(file)) else {
            return Vec::new();
        };
        let text = self.compilation.source(path).unwrap_or_default();
        let mut folds: Vec<Fold> = Vec::new();
        for element in root.descendants_with_tokens() {
            let range: Range<usize> = element.text_range().into();
            let kind = match element.kind() {
                SyntaxKind::Block
                | SyntaxKind::Members
                | SyntaxKind::Parameters
                | SyntaxKind::Arguments
                | SyntaxKind::List => FoldKind::Block,
                // One that ends a line of code has nothing to do with those below it.
                SyntaxKind::Comment | SyntaxKind::DocComment if begins_line(text, range.start) => {
                    FoldKind::Comment
                }
                SyntaxKind::Import => FoldKind::Imports,
                _ => continue,
            };
            match folds.last_mut() {
                Some(last) if last.kind == kind && goes_on(last, &range, text) => {
                    last.range.end = range.end;
                }
                _ => folds.push(Fold { range, kind }),
            }
        }
        for fold in &mut folds {
            fold.range.end = fold.range.start + text[fold.range.clone()].trim_end().len();
        }
        folds.retain(|fold| text[fold.range.clone()].contains('\n'));
        folds
    }
}

fn begins_line(text: &str, offset: usize) -> bool {
    let before = text[..offset].trim_end_matches([' ', '\t']);
    before.is_empty() || before.ends_with('\n')
}

/// Whether `fold` takes in the `next` thing of its kind.
fn goes_on(fold: &Fold, next: &Range<usize>, text: &str) -> bool {
    let between = || &text[fold.range.end..next.start];
    match fold.kind {
        FoldKind::Block => false,
        FoldKind::Comment => between().trim().is_empty() && between().matches('\n').count() < 2,
        FoldKind::Imports => between().trim_start_matches(';').trim().is_empty(),
    }
}
