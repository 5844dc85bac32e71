//! The grammar of scripts. Only brackets and the middle of a choice recurse.

use treeherd_vm::format::Binary;

use super::lexer::{self, Token};
use super::{Access, Infix, Program, Step};
use crate::diagnostic::{Advice, Code, Report, Stop};
use crate::front::xml::document::Attribute;
use crate::front::xml::expand::EntryIndex;
use crate::limits::{self, Budget};
use crate::model::{Name, notation};
use crate::source::Span;

/// Gives the entry that a name stands for.
type Find<'a> = &'a mut dyn FnMut(Name, Access) -> EntryIndex;

/// Reads `code`, and counts its values and `operations`.
pub fn parse(
    code: &Attribute,
    find: Find,
    operations: &mut Budget,
    report: &mut Report,
) -> Result<Program, Stop> {
    let mut at = 0;
    let tokens = [lexer::next(code, &mut at, report)?, lexer::next(code, &mut at, report)?];
    let mut parser =
        Parser { code, at, tokens, depth: 0, steps: Vec::new(), find, operations, report };
    loop {
        let span = parser.assignment()?;
        while parser.eat(";")? {}
        if matches!(parser.tokens[0].0, Token::End) {
            return Ok(Program { steps: parser.steps.into(), text: code.value.clone() });
        }
        parser.steps.push((Step::Drop, span));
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
        _ => (Infix::Compare(notation::comparison(symbol)?), 3),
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

fn prefix(symbol: &str) -> Option<Step> {
    match symbol {
        "-" => Some(Step::Negate),
        "!" => Some(Step::Not),
        "~" => Some(Step::Complement),
        _ => None,
    }
}

struct Parser<'a> {
    code: &'a Attribute,
    /// The current token and the next, and the byte after them.
    tokens: [(Token<'a>, Span); 2],
    at: usize,
    depth: usize,
    steps: Vec<(Step, Span)>,
    find: Find<'a>,
    operations: &'a mut Budget,
    report: &'a mut Report,
}

/// The span of what was read.
type Parsed = Result<Span, Stop>;

impl Parser<'_> {
    fn symbol(&self, ahead: usize) -> &'static str {
        match self.tokens[ahead].0 {
            Token::Symbol(symbol) => symbol,
            _ => "",
        }
    }

    fn bump(&mut self) -> Parsed {
        let span = self.tokens[0].1;
        self.tokens[0] = lexer::next(self.code, &mut self.at, self.report)?;
        self.tokens.swap(0, 1);
        Ok(span)
    }

    /// Takes a token that stands for a value or an operation.
    fn bump_counted(&mut self) -> Parsed {
        self.operations.spend(1, self.tokens[0].1, self.report)?;
        self.bump()
    }

    fn eat(&mut self, symbol: &str) -> Result<bool, Stop> {
        Ok(self.symbol(0) == symbol && self.bump().map(|_| true)?)
    }

    fn expect(&mut self, symbol: &str) -> Parsed {
        if self.symbol(0) == symbol {
            self.bump()
        } else {
            Err(self.mistake(format!("expected `{symbol}`")))
        }
    }

    fn mistake(&mut self, message: String) -> Stop {
        let help = assigning(self.symbol(0)).map(|_| {
            Advice::new("only a name is assigned to; `==` compares").by_renaming(
                self.tokens[0].1,
                Some("="),
                "==",
            )
        });
        self.report.error(Code::Syntax, self.tokens[0].1, message).help_with(|| help).stop()
    }

    /// Adds the steps that were `waiting` for the value at `span`, the innermost first.
    fn complete(&mut self, waiting: Vec<(Step, Span)>, mut span: Span) -> Span {
        for (step, start) in waiting.into_iter().rev() {
            span = start.to(span);
            self.steps.push((step, span));
        }
        span
    }

    fn descend(&mut self) -> Result<(), Stop> {
        self.depth += 1;
        limits::NESTING.check(self.depth, self.tokens[0].1, self.report)
    }

    /// Takes what is between the current token and `close`.
    fn enclosed(&mut self, close: &str) -> Parsed {
        self.descend()?;
        let open = self.bump()?;
        self.assignment()?;
        self.depth -= 1;
        Ok(open.to(self.expect(close)?))
    }

    fn assignment(&mut self) -> Parsed {
        let mut targets = Vec::new();
        while let (&(Token::Name(name), span), Some(op)) =
            (&self.tokens[0], assigning(self.symbol(1)))
        {
            self.bump_counted()?;
            self.bump()?;
            let entry = (self.find)(Name { text: name.to_owned(), span }, Access::Write);
            targets.push((Step::Assign(entry, op), span));
        }
        let value = self.choice()?;
        Ok(self.complete(targets, value))
    }

    /// A chain of choices is not nesting, as one of `else if` is not.
    fn choice(&mut self) -> Parsed {
        let mut choices = Vec::new();
        loop {
            let test = self.operation()?;
            if self.symbol(0) != "?" {
                return Ok(self.complete(choices, test));
            }
            self.operations.spend(1, test, self.report)?;
            self.steps.push((Step::Then, test));
            self.enclosed(":")?;
            self.steps.push((Step::Else, test));
            choices.push((Step::Choose, test));
        }
    }

    fn operation(&mut self) -> Parsed {
        // Operators that wait for their right side, each with the span of its left.
        let mut waiting: Vec<(Infix, u8, Span)> = Vec::new();
        let outer_depth = self.depth;
        loop {
            let mut span = self.operand()?;
            let next = infix(self.symbol(0));
            let strength = next.map_or(0, |(_, strength)| strength);
            while let Some((op, _, left)) = waiting.pop_if(|above| above.1 >= strength) {
                span = left.to(span);
                self.join(op, next.map(|(op, _)| op), outer_depth, span)?;
            }
            let Some((op, strength)) = next else { return Ok(span) };
            self.bump_counted()?;
            waiting.push((op, strength, span));
        }
    }

    /// Adds `op`, which `next` follows. In `a < b < c` each comparison is inside the one before.
    fn join(
        &mut self,
        op: Infix,
        next: Option<Infix>,
        outer_depth: usize,
        span: Span,
    ) -> Result<(), Stop> {
        if let (Infix::Compare(op), Some(Infix::Compare(_))) = (op, next) {
            self.steps.push((Step::Link(op), span));
            return self.descend();
        }
        self.steps.push((Step::Infix(op), span));
        if let Infix::Compare(_) = op {
            self.steps.extend((outer_depth..self.depth).map(|_| (Step::Chain, span)));
            self.depth = outer_depth;
        }
        Ok(())
    }

    fn operand(&mut self) -> Parsed {
        let mut prefixes = Vec::new();
        while let Some(step) = prefix(self.symbol(0)) {
            prefixes.push((step, self.bump_counted()?));
        }
        let span = if self.symbol(0) == "(" { self.enclosed(")") } else { self.value() }?;
        Ok(self.complete(prefixes, span))
    }

    fn value(&mut self) -> Parsed {
        let (token, span) = self.tokens[0].clone();
        let step = match token {
            Token::Literal(literal) => Step::Literal(literal),
            Token::Name(name) => {
                Step::Read((self.find)(Name { text: name.to_owned(), span }, Access::Read))
            }
            Token::Symbol(other) => {
                return Err(self.mistake(format!("expected a value, not `{other}`")));
            }
            Token::End => return Err(self.mistake("expected a value, but the script ends".into())),
        };
        self.steps.push((step, span));
        self.bump_counted()
    }
}
