//! Reads again what had a syntax error, as far as it goes, so that an editor knows its names.
//!
//! The second parser has only that text and reports nothing, so it cannot disturb the recovery from
//! the error. It takes a missing value, name or bracket as if it were there.

use super::parser::{Parsed, Parser};
use crate::diagnostic::{Report, Stop};
use crate::front::Output;
use crate::model::{Expr, TermKind};

impl Parser<'_, '_> {
    /// What `parse` makes of all that has been taken since `start`.
    pub fn again<T>(
        &mut self,
        start: usize,
        parse: impl FnOnce(&mut Parser) -> Parsed<T>,
    ) -> Option<T> {
        // A syntax tree has its marks already.
        if self.has_given_up || self.output.report.is_full() || self.marks.is_some() {
            return None;
        }
        let (range, mut report) = (start..self.previous_end.max(start), Report::default());
        let (text, origin) = (&self.text[range.clone()], self.span_of(range));
        let mut output = Output::new(&mut report);
        let mut parser = Parser::new(text, origin, self.names, &mut output, None);
        (parser.offsets, parser.is_lenient) = (self.offsets, true);
        parse(&mut parser).ok()
    }

    /// Takes an expression. If that has a syntax error, it gives what there is of it too.
    pub fn expr_as_typed(&mut self) -> (Expr, Parsed<()>) {
        let (start, span) = (self.start(), self.span());
        match self.expr() {
            Ok(expr) => (expr, Ok(())),
            Err(Stop) => {
                let typed = self.again(start, |parser| parser.expr());
                let kind = typed.map_or(TermKind::Broken, |it| TermKind::Unfinished(Box::new(it)));
                (Expr::of(kind, span), Err(Stop))
            }
        }
    }
}
