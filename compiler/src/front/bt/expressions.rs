//! Expressions, straight to postfix. Only brackets recurse.

use treeherd_vm::format::{Precedence, Unary};

use super::lexer::TokenKind;
use super::literals::Comma;
use super::marks::SyntaxKind;
use super::parser::{Parsed, Parser};
use crate::limits;
use crate::model::{Call, Callee, Expr, Literal, Name, Operator, Term, TermKind, notation};
use crate::source::Span;

/// The bracket that ends a node of this `kind`.
fn closing(kind: SyntaxKind) -> &'static str {
    if matches!(kind, SyntaxKind::List | SyntaxKind::Index) { "]" } else { ")" }
}

impl Parser<'_, '_> {
    pub fn expr(&mut self) -> Parsed<Expr> {
        let mut terms = Vec::with_capacity(1);
        self.expr_into(&mut terms, Comma::IsSuspect)?;
        Ok(Expr(terms))
    }

    /// A name, and its arguments if it has any. `what` says what the name would be.
    pub fn call(&mut self, what: &str) -> Parsed<Box<Call>> {
        self.marked(SyntaxKind::Call, |parser| parser.name_and_arguments(what))
    }

    fn name_and_arguments(&mut self, what: &str) -> Parsed<Box<Call>> {
        let name = self.name(what)?;
        let (mut labels, mut args) = (Vec::new(), Vec::new());
        if self.at("(") {
            // Most calls that have arguments have one, and a tree can have very many calls.
            (labels, args) = (Vec::with_capacity(1), Vec::with_capacity(1));
            self.bracketed(SyntaxKind::Arguments, &mut |parser| {
                let mut terms = Vec::with_capacity(1);
                parser.argument(&mut labels, &mut terms)?;
                args.push(Expr(terms));
                Ok(())
            })?;
        }
        Ok(Box::new(Call { callee: Callee { name, labels }, args }))
    }

    /// `[index]`.
    pub fn index(&mut self) -> Parsed<Expr> {
        let mut terms = Vec::with_capacity(1);
        self.index_into(&mut terms)?;
        Ok(Expr(terms))
    }

    fn index_into(&mut self, terms: &mut Vec<Term>) -> Parsed<()> {
        self.within_brackets(SyntaxKind::Index, &mut |parser| {
            parser.expr_into(terms, Comma::IsSuspect)
        })
    }

    /// A number or a name, where an operator cannot follow.
    pub fn number_or_name(&mut self, what: &str) -> Parsed<Expr> {
        let span = self.span();
        if self.token.kind == TokenKind::Number {
            return Ok(Expr::of(self.literal(None, Comma::Separates)?, span));
        }
        self.name(what).map(|name| Expr::name(&name))
    }

    fn expr_into(&mut self, terms: &mut Vec<Term>, comma: Comma) -> Parsed<()> {
        let start = self.start();
        let parsed = self.operands_and_operators(terms, comma);
        self.mark(SyntaxKind::Expr, start);
        parsed
    }

    fn operands_and_operators(&mut self, terms: &mut Vec<Term>, comma: Comma) -> Parsed<()> {
        // Operators that wait for their right side, each with the span of its left.
        let mut waiting: Vec<(Operator, Precedence, Span)> = Vec::new();
        loop {
            let mut span = self.operand(terms, comma)?;
            let next = self.take_operator();
            let strength = next.map(|(_, strength)| strength);
            while let Some((operator, _, left)) = waiting.pop_if(|above| Some(above.1) >= strength)
            {
                span = left.to(span);
                self.emit(terms, TermKind::Operator(operator), span)?;
            }
            let Some((operator, strength)) = next else { return Ok(()) };
            waiting.push((operator, strength, span));
        }
    }

    fn emit(&mut self, terms: &mut Vec<Term>, kind: TermKind, span: Span) -> Parsed<()> {
        terms.push(Term { kind, span });
        self.output.spend_terms(1, span).inspect_err(|_| self.give_up())
    }

    fn take_operator(&mut self) -> Option<(Operator, Precedence)> {
        let written = self.written();
        let meant = match (self.token.kind, written) {
            (TokenKind::Sign("="), _) => "==",
            (TokenKind::Sign(sign), _) => {
                return notation::infix(sign).inspect(|_| _ = self.bump_as(SyntaxKind::Operator));
            }
            _ if self.names.is_node(written) => return None,
            (TokenKind::Word, "and") if !self.next_is(":") => "&&",
            (TokenKind::Word, "or") if !self.next_is(":") => "||",
            _ => return None,
        };
        let span = self.bump_as(SyntaxKind::Operator);
        let message = match meant {
            "==" => "`=` gives a key a value, and cannot compare".to_owned(),
            _ => format!("`{written}` is not an operator"),
        };
        self.error(span, message).help(format!("write `{meant}`")).change(span, meant);
        notation::infix(meant)
    }

    /// A value with its prefixes and members.
    fn operand(&mut self, terms: &mut Vec<Term>, comma: Comma) -> Parsed<Span> {
        let mut prefixes = self.prefixes()?;
        // The minus belongs to the number, or the lowest `int` could not be written.
        let is_number = self.token.kind == TokenKind::Number;
        let minus = prefixes
            .pop_if(|last| is_number && matches!(last.kind, TermKind::Unary(Unary::Negate)));
        let minus = minus.map(|minus| minus.span);
        let first = minus.unwrap_or(self.span());

        if self.at("(") {
            self.group(terms)?;
        } else {
            let kind = if self.at("[") {
                self.list(terms)?
            } else if self.token.kind == TokenKind::Word {
                self.name_or_call(terms)?
            } else {
                self.literal(minus, comma)?
            };
            self.emit(terms, kind, self.span_from(first))?;
        }
        self.postfixes(terms, first, prefixes)
    }

    fn prefixes(&mut self) -> Parsed<Vec<Term>> {
        let mut prefixes = Vec::new();
        loop {
            let op = match self.token.kind {
                TokenKind::Sign(sign) => notation::prefix(sign),
                TokenKind::Word if self.at_not_as_a_word() => {
                    let word = self.span_with_blanks();
                    self.error(self.span(), "`not` is a node, not an operator")
                        .help("write `!`")
                        .change(word, "!");
                    Some(Unary::Not)
                }
                _ => None,
            };
            let Some(op) = op else { return Ok(prefixes) };
            let span = self.bump();
            self.emit(&mut prefixes, TermKind::Unary(op), span)?;
        }
    }

    fn at_not_as_a_word(&self) -> bool {
        self.written() == "not" && !self.names.is_value("not") && !self.names.is_node("not") && {
            let next = self.ahead().token();
            let is_value = matches!(next.kind, TokenKind::Word | TokenKind::Sign("("));
            self.blocks > 0 && is_value && next.line_start.is_none()
        }
    }

    /// Takes the members and indexes after the value that began at `first`, then applies its `prefixes`.
    fn postfixes(
        &mut self,
        terms: &mut Vec<Term>,
        first: Span,
        prefixes: Vec<Term>,
    ) -> Parsed<Span> {
        loop {
            let kind = if self.eat(".") {
                if self.is_lenient && self.word().is_none() {
                    // So `Mood.` is still an enum and its variant.
                    let member = Name { text: String::new(), span: self.span().before() };
                    self.emit(terms, TermKind::Member(Box::new(member)), first)?;
                    break;
                }
                TermKind::Member(Box::new(self.name("a name after the `.`")?))
            } else if self.at("[") {
                self.index_into(terms).map(|()| TermKind::Index)?
            } else {
                break;
            };
            self.emit(terms, kind, self.span_from(first))?;
        }
        let mut span = self.span_from(first);
        for prefix in prefixes.into_iter().rev() {
            span = prefix.span.to(span);
            terms.push(Term { span, ..prefix });
        }
        Ok(span)
    }

    fn literal(&mut self, minus: Option<Span>, comma: Comma) -> Parsed<TermKind> {
        let literal = match self.token.kind {
            TokenKind::Number => self.number(minus, comma),
            TokenKind::Text => self.string().map(|text| Literal::Text(text.into())),
            _ if self.is_lenient => return Ok(TermKind::Broken),
            _ => return Err(self.missing("a value").stop()),
        };
        Ok(literal.map_or(TermKind::Broken, TermKind::Literal))
    }

    fn name_or_call(&mut self, terms: &mut Vec<Term>) -> Parsed<TermKind> {
        let start = self.start();
        let name = self.name("a name")?;
        if !self.at("(") {
            return Ok(TermKind::Name(name.text.into()));
        }
        let mut labels = Vec::new();
        let parsed = self
            .bracketed(SyntaxKind::Arguments, &mut |parser| parser.argument(&mut labels, terms));
        self.mark(SyntaxKind::Call, start);
        parsed.map(|()| TermKind::Call(Box::new(Callee { name, labels })))
    }

    /// Takes one argument, and adds the parameter that it names to `labels`.
    fn argument(&mut self, labels: &mut Vec<Option<Name>>, terms: &mut Vec<Term>) -> Parsed<()> {
        let (span, start) = (self.span(), self.start());
        self.output
            .count(|output| limits::ARGUMENTS.check(labels.len() + 1, span, output.report))
            .inspect_err(|_| self.give_up())?;
        self.refuse_out();
        let label = self.argument_label()?;
        self.refuse_out();
        let comma = if label.is_some() { Comma::IsSuspect } else { Comma::Separates };
        let parsed = self.expr_into(terms, comma);
        self.mark(SyntaxKind::Argument, start);
        parsed.map(|()| labels.push(label))
    }

    /// Passes over an `out` that marks an argument, as in C#.
    fn refuse_out(&mut self) {
        if self.word() == Some("out") && self.ahead().token().kind == TokenKind::Word {
            let word = self.span_with_blanks();
            self.error(self.span(), "`out` is only written where a parameter is declared")
                .help("give just the key here")
                .remove(word, "out");
            self.bump();
        }
    }

    fn argument_label(&mut self) -> Parsed<Option<Name>> {
        if self.word().is_none() || !self.next_is(":") && !self.next_is("=") {
            return Ok(None);
        }
        let label = self.name("a parameter")?;
        if self.at("=") {
            let help = format!("write `{}: ...`, or `==` to compare", label.text);
            let span = self.span();
            self.error(span, "an argument is named with `:`, not `=`")
                .help(help)
                .change(span, ":")
                .change(span, "==");
        }
        self.bump();
        Ok(Some(label))
    }

    fn list(&mut self, terms: &mut Vec<Term>) -> Parsed<TermKind> {
        let mut count = 0;
        self.bracketed(SyntaxKind::List, &mut |parser| {
            count += 1;
            parser.expr_into(terms, Comma::Separates)
        })?;
        Ok(TermKind::List(count))
    }

    fn group(&mut self, terms: &mut Vec<Term>) -> Parsed<()> {
        self.within_brackets(SyntaxKind::Group, &mut |parser| {
            parser.expr_into(terms, Comma::IsSuspect)
        })
    }

    /// Takes items with commas between them, from the current bracket to the one that closes it.
    fn bracketed(
        &mut self,
        kind: SyntaxKind,
        item: &mut dyn FnMut(&mut Self) -> Parsed<()>,
    ) -> Parsed<()> {
        self.within_brackets(kind, &mut |parser| {
            while !parser.at(closing(kind)) {
                item(parser)?;
                let goes_on = parser.eat(",") || parser.is_lenient && parser.word().is_some();
                if !goes_on {
                    break;
                }
            }
            Ok(())
        })
    }

    fn within_brackets(
        &mut self,
        kind: SyntaxKind,
        inside: &mut dyn FnMut(&mut Self) -> Parsed<()>,
    ) -> Parsed<()> {
        let start = self.start();
        let open = self.bump();
        let depth = limits::NESTING.check(self.brackets + 1, open, self.output.report);
        depth.inspect_err(|_| self.give_up())?;
        self.brackets += 1;
        let parsed = inside(self);
        self.brackets -= 1;
        let parsed = self.close_bracket(open, kind, parsed);
        self.mark(kind, start);
        parsed
    }

    fn close_bracket(&mut self, open: Span, kind: SyntaxKind, inside: Parsed<()>) -> Parsed<()> {
        let close = closing(kind);
        if inside.is_ok() && (self.eat(close) || self.is_lenient) {
            return Ok(());
        }
        let stop = inside.err().unwrap_or_else(|| {
            let is_unclosed = self.starts_line() || self.at("{") || self.at("}") || self.at_end();
            let place = self.span_of(self.previous_end..self.previous_end);
            let error = match is_unclosed {
                true => self.missing_sign(close),
                false if matches!(kind, SyntaxKind::Group | SyntaxKind::Index) => {
                    self.missing_sign(close)
                }
                false => self
                    .missing(&format!("`,` or `{close}`"))
                    .insert(place, ",")
                    .insert(place, close),
            };
            error.related(open, "to close this").stop()
        });
        self.skip_to_closing(close);
        Err(stop)
    }

    /// Skips past `close` if it comes soon, so that arguments on later lines are not read as nodes.
    fn skip_to_closing(&mut self, close: &'static str) {
        const SOON: usize = 64;
        let (mut ahead, mut token, mut depth) = (self.ahead(), self.token.clone(), 0);
        let mut end = self.previous_end;
        for _ in 0..SOON {
            match token.kind {
                TokenKind::Sign(sign) if sign == close && depth == 0 => {
                    self.mark_range(SyntaxKind::Error, self.start()..end);
                    self.token = token;
                    return self.jump(self.token.range.end);
                }
                TokenKind::Sign("(" | "[") => depth += 1,
                TokenKind::Sign(")" | "]") => depth -= 1,
                TokenKind::Sign("{" | "}") | TokenKind::End => return,
                _ => {}
            }
            end = token.range.end;
            token = ahead.token();
        }
    }
}
