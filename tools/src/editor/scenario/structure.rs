//! The shape of a scenario: its outline, its folds, and the colours of its words.

use treeherd_compiler::analysis::{Fold, FoldKind, OutlineItem, SymbolKind, Token, TokenKind};

use super::Scenario;
use super::mention::Meaning;
use crate::scenario::lexer::Lexer;
use crate::scenario::lines::{Line, lines};

impl Scenario<'_> {
    /// The frames, and the steps that change who or what is played.
    pub fn outline(&self) -> Vec<OutlineItem> {
        let mut frame = 0;
        let items = self.steps().filter_map(|(step, last)| {
            let tokens = Vec::from_iter(Lexer::new(step.text).map_while(Result::ok));
            let name_range =
                step.start + tokens.first()?.span.start..step.start + tokens.last()?.span.end;
            let Meaning::Keyword(entry) = self.mention_at(name_range.start)?.meaning else {
                return None;
            };
            let detail = match entry.word() {
                "tick" => {
                    frame += 1;
                    format!("frame {frame}")
                }
                "spawn" | "despawn" | "group" | "save" | "load" | "reload" => String::new(),
                _ => return None,
            };
            Some(OutlineItem {
                name: self.text[name_range.clone()].to_owned(),
                detail,
                kind: None,
                range: name_range.start..end(last),
                name_range,
                children: Vec::new(),
            })
        });
        items.collect()
    }

    /// Each step that has `>` lines, and each comment of several lines.
    pub fn folding(&self) -> Vec<Fold> {
        let fold = |kind, first: Line<'_>, last: Line<'_>| {
            let range = end(first) - first.content().len()..end(last);
            (first.number < last.number).then_some(Fold { range, kind })
        };
        let steps = self.steps().filter_map(|(step, last)| fold(FoldKind::Block, step, last));
        let comments = Vec::from_iter(lines(self.text).filter(|it| it.content().starts_with('#')));
        let comments = comments.chunk_by(|above, below| above.number + 1 == below.number);
        let comments = comments.filter_map(|it| fold(FoldKind::Comment, it[0], *it.last()?));
        let mut folds = Vec::from_iter(steps.chain(comments));
        folds.sort_by_key(|fold| fold.range.start);
        folds
    }

    pub fn tokens(&self) -> Vec<Token> {
        let mut tokens = Vec::new();
        for mention in &self.mentions {
            let mut add =
                |range, kind, is_declaration| tokens.push(Token { range, kind, is_declaration });
            let range = mention.range.clone();
            match mention.meaning {
                Meaning::Keyword(_) => add(range, TokenKind::Keyword, false),
                Meaning::Value => add(range, TokenKind::Value, false),
                // Like a constant, it is a name for one value.
                Meaning::Member { is_new, .. } => {
                    add(range, TokenKind::Symbol(SymbolKind::Constant), is_new);
                }
                Meaning::File => {}
                Meaning::Declared(_) | Meaning::Thing(_) => {
                    for (range, symbol) in self.symbols(mention) {
                        add(range, TokenKind::Symbol(symbol.kind), false);
                    }
                }
            }
        }
        tokens
    }

    /// Each step, with the last of its `>` lines, or with itself if it has none.
    fn steps(&self) -> impl Iterator<Item = (Line<'_>, Line<'_>)> {
        let mut rest = lines(self.text).peekable();
        std::iter::from_fn(move || {
            let step = rest.find(|line| line.is_instruction())?;
            let below = std::iter::from_fn(|| rest.next_if(|line| !line.is_instruction()));
            Some((step, below.filter(|it| it.expectation().is_some()).last().unwrap_or(step)))
        })
    }
}

fn end(line: Line<'_>) -> usize {
    line.start + line.text.len()
}
