//! Keys, parameters and fields, and the notes that can precede any declaration or node.

use super::lexer::TokenKind;
use super::marks::SyntaxKind;
use super::parser::{Parsed, Parser};
use crate::diagnostic::{Item, Lints, Stop};
use crate::model::{Header, Literal, Name, Notes, TYPES, TypeName, Variable};

impl Parser<'_, '_> {
    /// Takes the documentation and `@allow`s before something.
    pub fn notes(&mut self) -> Notes {
        let mut notes = Notes { doc: self.doc(), ..Notes::default() };
        while self.at("@") {
            let start = self.start();
            self.bump();
            if self.allow(&mut notes.allowed).is_err() {
                self.skip_line(&[")", "{", "}"]);
                self.eat(")");
            }
            self.mark(SyntaxKind::Allow, start);
            if notes.doc.is_empty() {
                notes.doc = self.doc();
            }
        }
        notes
    }

    fn allow(&mut self, allowed: &mut Lints) -> Parsed<()> {
        if !self.eat_keyword("allow") {
            let name = self.word().filter(|_| self.blocks > 0 && !self.next_is("("));
            let span = self.span_of(self.previous_end - 1..self.token.range.end);
            let error = self.expected("`allow`").help("to name a node, write `name: node`");
            return Err(name
                .into_iter()
                .fold(error, |it, name| it.change(span, &format!("{name}:")))
                .stop());
        }
        self.expect("(")?;
        loop {
            let Name { mut text, span } = self.name("the name of a lint")?;
            while self.eat("-") {
                text = text + "-" + &self.name("the rest of the lint's name")?.text;
            }
            allowed.allow(&text, self.span_from(span), self.output.report);
            if !self.eat(",") || self.at(")") {
                return self.expect(")").map(drop);
            }
        }
    }

    /// Notes for fixes that what has been taken since `start` is an `item`.
    pub fn note_item(&mut self, item: Item, start: usize) {
        let span = self.span_of(start..self.previous_end.max(start));
        self.output.report.items.add(item, span);
    }

    pub fn header(&mut self, notes: Notes, what: &str) -> Parsed<Header> {
        let name = self.name(what)?;
        self.output.spend_declaration(&name)?;
        Ok(Header { name, doc: notes.doc, allowed: notes.allowed })
    }

    /// Takes items from the current bracket to `close`. Gives whether any may have been lost.
    pub fn items(
        &mut self,
        close: &'static str,
        kind: SyntaxKind,
        mut item: impl FnMut(&mut Self) -> Parsed<()>,
    ) -> bool {
        let list = if close == ")" { SyntaxKind::Parameters } else { SyntaxKind::Members };
        let first = self.start();
        let (open, mut damaged) = (self.bump(), false);
        while !self.eat(close) {
            let is_foreign = self.at("{") || self.at("}") || self.at_declaration_on_new_line();
            if is_foreign || self.at_end() {
                self.missing_sign(close).related(open, "to close this");
                damaged = true;
                break;
            }
            let start = self.start();
            if self.marked(kind, &mut item).is_err() {
                damaged = true;
                if self.start() == start {
                    self.bump_as(SyntaxKind::Error);
                }
                self.skip_line(&[close, ",", ";", "{", "}"]);
            }
            _ = self.eat(",") || self.eat(";");
        }
        self.mark(list, first);
        damaged
    }

    /// Takes `{ key: type = value ... }`. What `around` allows is allowed for each key.
    pub fn keys(&mut self, around: Lints) -> Parsed<Vec<Variable>> {
        if !self.at("{") {
            return Err(self.missing("`{`").stop());
        }
        let (mut keys, _) = self.variables("}", "the name of a key");
        keys.iter_mut().for_each(|key| key.header.allowed = key.header.allowed.with(around));
        Ok(keys)
    }

    /// Takes variables up to `close`, and gives whether any may have been lost.
    pub fn variables(&mut self, close: &'static str, what: &str) -> (Vec<Variable>, bool) {
        let mut variables = Vec::new();
        let damaged = self.items(close, SyntaxKind::Variable, |parser| {
            let (start, notes) = (parser.start(), parser.notes());
            let is_out = parser.word() == Some("out") && parser.next_is_word();
            if is_out {
                parser.bump();
            }
            let (variable, parsed) = parser.variable(notes, what, Typed::Always)?;
            if close == "}" {
                parser.note_item(Item::Key, start);
            }
            variables.push(Variable { is_out, ..variable });
            parsed
        });
        (variables, damaged)
    }

    fn next_is_word(&self) -> bool {
        self.ahead().token().kind == TokenKind::Word
    }

    /// Takes `name: type = value`. Once it has a name it is declared, even if the rest fails.
    pub fn variable(
        &mut self,
        notes: Notes,
        what: &str,
        typed: Typed,
    ) -> Parsed<(Variable, Parsed<()>)> {
        let header = self.header(notes, what)?;
        let mut variable = Variable { header, is_out: false, ty: None, value: None };
        let parsed = self.type_and_value(&mut variable, typed);
        Ok((variable, parsed))
    }

    /// Takes `: type = value`.
    pub fn type_and_value(&mut self, variable: &mut Variable, typed: Typed) -> Parsed<()> {
        let mut has_value = false;
        if self.eat(":") {
            let ty;
            (ty, has_value) = self.marked(SyntaxKind::Type, Self::type_name)?;
            variable.ty = Some(ty);
        } else if typed == Typed::Always {
            return Err(self.missing_type(variable));
        }
        if has_value || self.eat("=") {
            // If the value is broken, calls that leave the parameter out are still right.
            let (value, parsed) = self.expr_as_typed();
            variable.value = Some(value);
            parsed?;
        } else if typed == Typed::Optionally {
            return Err(self.missing("`=` and a value").stop());
        }
        Ok(())
    }

    /// Takes a type, and gives whether the `=` after it was taken too.
    fn type_name(&mut self) -> Parsed<(TypeName, bool)> {
        let name = self.name("a type")?;
        let item = self.eat("<").then(|| self.name("the type of the items")).transpose()?;
        let has_capacity = item.is_some() && self.eat(",");
        let capacity = has_capacity.then(|| self.number_or_name("a capacity")).transpose()?;
        // In `list<int>= [1]` the bracket and the equals sign are one token.
        let has_value = item.is_some() && self.eat(">=");
        if item.is_some() && !has_value {
            self.expect(">")?;
        }
        Ok((TypeName { name, item, capacity }, has_value))
    }

    /// The type of the literal after the `=` that is here.
    fn type_of_next_value(&self) -> Option<&'static str> {
        let next = Some(self.ahead().token()).filter(|_| self.at("="))?;
        Some(match (next.kind, &self.text[next.range]) {
            (TokenKind::Text, _) => "string",
            (_, "true" | "false") => "bool",
            (_, written) => match Literal::number(written).ok()? {
                Literal::Real(..) => "float",
                Literal::Duration(_) => "duration",
                _ => "int",
            },
        })
    }

    fn missing_type(&mut self, variable: &mut Variable) -> Stop {
        let first = variable.header.name.clone();
        let second = self.word().filter(|_| !self.starts_line());
        let is_type = |word: &str| TYPES.iter().any(|&(name, _)| name == word);
        match second {
            Some(name) if is_type(&first.text) => {
                variable.header.name =
                    Name { text: name.to_owned(), span: self.bump_as(SyntaxKind::Name) };
                let (span, meant) = (self.span_from(first.span), format!("{name}: {}", first.text));
                self.error(span, "the name comes before the type")
                    .help(format!("write `{meant}`"))
                    .change(span, &meant)
            }
            _ => {
                let ty = second.filter(|_| !self.next_is(":")).or(self.type_of_next_value());
                let help = format!("write it as in `{}: {}`", first.text, ty.unwrap_or("int"));
                let error = self.missing("`:` and a type").help(help);
                match ty {
                    Some(_) if ty == second => error.insert(first.span.after(), ":"),
                    _ => error.insert(first.span.after(), &format!(": {}", ty.unwrap_or("int"))),
                }
            }
        }
        .stop()
    }
}

/// Whether a variable needs a type. One that does not needs a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Typed {
    Always,
    Optionally,
}
