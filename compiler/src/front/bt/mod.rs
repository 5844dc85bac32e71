//! The `.bt` front end. `docs/language.md` has the grammar.
//!
//! The parser always gets to the end. It reads a mistake that it recognises as what was meant, and
//! after any other it skips to the next line, leaving a `Broken` part that later stages pass over.

mod agents;
mod blocks;
mod declarations;
mod expressions;
mod fixes;
mod lexer;
mod literals;
mod marks;
mod nodes;
mod parser;
pub(super) mod paths;
mod unfinished;
mod variables;

pub use lexer::tokens;
pub use marks::SyntaxKind;
pub use nodes::node_keywords;
use parser::Parser;
#[cfg(feature = "editor")]
pub use {declarations::KEYWORDS as DECLARATIONS, marks::Mark, nodes::first_words};

use super::{Names, Outline, Output};
use crate::diagnostic::Stop;
use crate::model::{Expr, Model, TermKind, Tree};
use crate::source::{FileId, Span};

/// The first pass over a file.
pub(super) fn outline(text: &str, file: FileId, model: &mut Model, output: &mut Output) -> Outline {
    let whole = Span::new(file, 0..text.len());
    Parser::new(text, whole, &mut Names::default(), output, None).declarations(model)
}

/// The second pass, over the body at `span`.
pub(super) fn body(
    text: &str,
    span: Span,
    tree: &mut Tree,
    names: &mut Names,
    output: &mut Output,
) {
    Parser::new(&text[span.range()], span, names, output, None).tree_body(tree);
}

/// Both passes over one file of a `program`, for the marks of its syntax tree.
#[cfg(feature = "editor")]
pub fn marks(text: &str, program: &Names, report: &mut crate::diagnostic::Report) -> Vec<Mark> {
    let (mut model, mut marks) = (Model::default(), Vec::new());
    let (whole, output) = (Span::new(FileId(0), 0..text.len()), &mut Output::new(report));
    let outline = Parser::new(text, whole, &mut Names::default(), output, Some(&mut marks))
        .declarations(&mut model);
    let mut names = Names::of(&model).within(program);
    for (index, span) in outline.bodies {
        let tree = &mut model.trees[index];
        names.enter(tree);
        Parser::new(&text[span.range()], span, &mut names, output, Some(&mut marks))
            .tree_body(tree);
    }
    marks
}

/// An expression that another format holds as `text`, at `span`. If it has escapes there, `offsets`
/// may say where in `span` each byte of `text` is. After an error, it is as much as there is of it.
pub(super) fn expression(
    text: &str,
    span: Span,
    offsets: &[usize],
    names: &mut Names,
    output: &mut Output,
) -> (Expr, Result<(), Stop>) {
    let mut parser = Parser::new(text, span, names, output, None);
    parser.offsets = offsets;
    match parser.expr_as_typed() {
        (expr, Ok(())) if !parser.at_end() => {
            let stop = parser.expected("an operator").stop();
            (Expr::of(TermKind::Unfinished(Box::new(expr)), span), Err(stop))
        }
        typed => typed,
    }
}
