//! Reads one `.bt` file as it is being typed, among the declarations of the other files.

use super::{Format, Names, Output, bt, count_declarations};
use crate::diagnostic::Report;
use crate::model::{Expr, Model};
use crate::source::{FileId, Span};

/// Adds what `text` declares to `model`, without following its imports or reporting its mistakes.
/// `None` if `path` is not a `.bt` file's, or the program is past a limit on size.
pub fn read(path: &str, text: &str, file: FileId, model: &mut Model) -> Option<Names> {
    let Ok(Format::Bt) = Format::of(path) else { return None };
    let outline = bt::outline(text, file, model, &mut Output::new(&mut Report::default()));
    count_declarations(model, &mut Report::default()).ok()?;
    let mut names = Names::of(model);
    for (index, span) in outline.bodies {
        let tree = &mut model.trees[index];
        names.enter(tree);
        bt::body(text, span, tree, &mut names, &mut Output::new(&mut Report::default()));
    }
    Some(names)
}

/// The expression at `span` of a file's `text`, if it is a whole one.
pub fn expression(text: &str, span: Span) -> Option<Expr> {
    let (mut names, mut report) = (Names::default(), Report::default());
    let (expr, parsed) =
        bt::expression(&text[span.range()], span, &[], &mut names, &mut Output::new(&mut report));
    parsed.ok().map(|()| expr)
}
