//! Expressions that name private keys by their paths, as in `Guard.Patrol.2.stop`. Only a debugger's can.

use std::collections::HashSet;
use std::ops::Range;

use super::lexer::{Lexer, TokenKind};
use crate::front::{Names, Output};
use crate::model::{Expr, Model, Name, TermKind};
use crate::source::Span;

/// Reads `text`, which is at `span`. The path of a key of `model` is one name.
pub fn expression(text: &str, span: Span, model: &Model, output: &mut Output) -> Option<Expr> {
    let (mut names, mut masked) = (Names::of(model), text.to_owned());
    let paths = paths(text, model);
    // The parser is shown a word of the same length, so that every place stays where it is.
    for path in &paths {
        masked.replace_range(path.clone(), &text[path.clone()].replace('.', "_"));
    }
    let (mut expr, parsed) = super::expression(&masked, span, &[], &mut names, output);
    parsed.ok()?;
    for term in &mut expr.0 {
        let path = paths.iter().find(|path| term.span.range().contains(&path.start));
        if let (TermKind::Name(name), Some(path)) = (&mut term.kind, path) {
            *name = text[path.clone()].into();
        }
    }
    Some(expr)
}

/// Where `text` has a key's path, or what can only be a mistake for one.
fn paths(text: &str, model: &Model) -> Vec<Range<usize>> {
    let keys = model.keys.iter().map(|(_, key)| key.header.name.text.as_str());
    let roots: HashSet<_> = keys.clone().filter_map(|key| Some(key.split_once('.')?.0)).collect();
    let owners: HashSet<_> =
        keys.chain(model.enums.iter().map(|it| &*it.header.name.text)).collect();
    let (mut lexer, mut paths, mut is_member) = (Lexer::new(text, 0), Vec::new(), false);
    loop {
        let token = lexer.token();
        let (start, word) = (token.range.start, &text[token.range]);
        if token.kind == TokenKind::End {
            return paths;
        }
        if token.kind == TokenKind::Word && !is_member && roots.contains(word) {
            let is_in_path = |c| c == '.' || Name::can_continue_with(c);
            let whole = text[start..].split(|c| !is_in_path(c)).next().unwrap_or(word);
            // Members may follow a key, as in `Guard.post.x`, and an enum may have a tree's name.
            let mut ends = std::iter::successors(Some(whole.len()), |&end| whole[..end].rfind('.'));
            let length = ends.find(|&end| owners.contains(&whole[..end])).unwrap_or(whole.len());
            paths.push(start..start + length);
            lexer = Lexer::new(text, start + length);
        }
        is_member = token.kind == TokenKind::Sign(".");
    }
}
