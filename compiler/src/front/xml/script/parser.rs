//! The grammar of scripts.

use treeherd_vm::format::Binary;

use super::lexer::{Token, tokens};
use super::{Access, Infix, Mistake, Program, Step};
use crate::front::xml::document::Attribute;
use crate::front::xml::expand::EntryIndex;
use crate::limits;
use crate::model::{Name, Operator};
use crate::source::Span;

/// Gives the entry that a name stands for.
type Find<'a> = &'a mut dyn FnMut(Name, Access) -> EntryIndex;

pub fn parse(code: &Attribute, find: Find) -> Result<Program, Mistake> {
    let mut parser = Parser { tokens: tokens(code)?, at: 0, depth: 0, steps: Vec::new(), find };
    loop {
        let span = parser.assignment()?;
        while parser.eat(";") {}
        if matches!(parser.tokens[parser.at].0, Token::End) {
            return Ok(Program { steps: parser.steps, text: code.value.clone() });
        }
        parser.emit(Step::Drop, span);
    }
}

/// The operator that `symbol` is, and how tightly it binds.
fn infix(symbol: &str) -> Option<(Infix, u8)> {
    Some(match symbol {
        "||" => (Infix::Or, 1),
        "&&" => (Infix::And, 2),
        "|" => (Infix::Bits(Binary::BitOr), 4),
        "^" => (Infix::Bits(Binary::BitXor), 4),
        "&" => (Infix::Bits(Binary::BitAnd), 5),
        "+" => (Infix::Arithmetic(Binary::Add), 6),
        "-" => (Infix::Arithmetic(Binary::Subtract), 6),
        ".." => (Infix::Join, 6),
        "*" => (Infix::Arithmetic(Binary::Multiply), 7),
        "/" => (Infix::Arithmetic(Binary::Divide), 7),
        _ => (Infix::Compare(Operator::comparison(symbol)?), 3),
    })
}

/// For a symbol that assigns, the operation that it makes first.
fn assigning(symbol: &str) -> Option<Option<Binary>> {
    match symbol.strip_suffix('=')? {
        "" | ":" => Some(None),
        operator => match infix(operator)? {
            (Infix::Arithmetic(op), _) => Some(Some(op)),
            _ => None,
        },
    }
}

struct Parser<'a> {
    tokens: Vec<(Token<'a>, Span)>,
    at: usize,
    depth: usize,
    steps: Vec<(Step, Span)>,
    find: Find<'a>,
}

/// The span of the expression that was read.
type Parsed = Result<Span, Mistake>;

impl Parser<'_> {
    fn symbol(&self, ahead: usize) -> &'static str {
        match self.tokens.get(self.at + ahead) {
            Some((Token::Symbol(symbol), _)) => symbol,
            _ => "",
        }
    }

    fn eat(&mut self, symbol: &str) -> bool {
        let is_next = self.symbol(0) == symbol;
        self.at += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, symbol: &str) -> Parsed {
        let span = self.tokens[self.at].1;
        if self.eat(symbol) { Ok(span) } else { Err(self.mistake(format!("expected `{symbol}`"))) }
    }

    fn mistake(&self, message: String) -> Mistake {
        let help = assigning(self.symbol(0)).map(|_| "only a name is assigned to; `==` compares");
        Mistake { span: self.tokens[self.at].1, message, help }
    }

    fn emit(&mut self, step: Step, span: Span) -> Span {
        self.steps.push((step, span));
        span
    }

    fn descend(&mut self) -> Result<(), Mistake> {
        let most = limits::NESTING.most;
        if self.depth == most {
            return Err(self.mistake(format!("too many levels of nesting: the limit is {most}")));
        }
        self.depth += 1;
        Ok(())
    }

    fn nested(&mut self, parse: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        self.descend()?;
        parse(self).inspect(|_| self.depth -= 1)
    }

    fn assignment(&mut self) -> Parsed {
        let (&(Token::Name(name), span), Some(op)) =
            (&self.tokens[self.at], assigning(self.symbol(1)))
        else {
            return self.choice();
        };
        self.at += 2;
        let entry = (self.find)(Name { text: name.to_owned(), span }, Access::Write);
        let end = self.nested(Self::assignment)?;
        Ok(self.emit(Step::Assign(entry, op), span.to(end)))
    }

    fn choice(&mut self) -> Parsed {
        let test = self.operation(0)?;
        if !self.eat("?") {
            return Ok(test);
        }
        self.emit(Step::Then, test);
        self.nested(Self::assignment)?;
        self.expect(":")?;
        self.emit(Step::Else, test);
        let end = self.nested(Self::choice)?;
        Ok(self.emit(Step::Choose, test.to(end)))
    }

    /// An expression whose operators bind tighter than `level`.
    fn operation(&mut self, level: u8) -> Parsed {
        let (mut span, mut links) = (self.operand()?, 0);
        while let Some((op, own)) = infix(self.symbol(0)).filter(|&(_, own)| own > level) {
            self.at += 1;
            span = span.to(self.nested(|parser| parser.operation(own))?);
            match (op, infix(self.symbol(0))) {
                (Infix::Compare(op), Some((Infix::Compare(_), _))) => {
                    self.descend()?;
                    self.emit(Step::Link(op), span);
                    links += 1;
                }
                _ => {
                    self.emit(Step::Infix(op), span);
                    for _ in 0..std::mem::take(&mut links) {
                        self.depth -= 1;
                        self.emit(Step::Chain, span);
                    }
                }
            }
        }
        Ok(span)
    }

    fn operand(&mut self) -> Parsed {
        let (token, span) = self.tokens[self.at].clone();
        let step = match token {
            Token::Literal(literal) => Step::Literal(literal),
            Token::Name(name) => {
                Step::Read((self.find)(Name { text: name.to_owned(), span }, Access::Read))
            }
            Token::Symbol("-") => Step::Negate,
            Token::Symbol("!") => Step::Not,
            Token::Symbol("~") => Step::Complement,
            Token::Symbol("(") => {
                self.at += 1;
                self.nested(Self::assignment)?;
                return Ok(span.to(self.expect(")")?));
            }
            Token::Symbol(other) => {
                return Err(self.mistake(format!("expected a value, not `{other}`")));
            }
            Token::End => return Err(self.mistake("expected a value, but the script ends".into())),
        };
        self.at += 1;
        let is_prefix = matches!(step, Step::Negate | Step::Not | Step::Complement);
        let end = if is_prefix { self.nested(Self::operand)? } else { span };
        Ok(self.emit(step, span.to(end)))
    }
}
