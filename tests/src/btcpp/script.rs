//! The syntax of scripts.

/// Expressions, of which the last gives the value.
pub type Script = Vec<Expr>;

pub enum Expr {
    Integer(i64),
    Real(f64),
    Text(String),
    Name(String),
    Prefix(Prefix, Box<Expr>),
    Binary(Box<Expr>, Binary, Box<Expr>),
    Chain(Box<Expr>, Vec<(Comparison, Expr)>),
    Choice(Box<[Expr; 3]>),
    Assign(String, Assignment, Box<Expr>),
}

#[derive(Clone, Copy)]
pub enum Prefix {
    Negate,
    Complement,
    Not,
}

#[derive(Clone, Copy)]
pub enum Binary {
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Add,
    Subtract,
    Join,
    Multiply,
    Divide,
}

#[derive(Clone, Copy)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    Greater,
    AtMost,
    AtLeast,
}

#[derive(Clone, Copy)]
pub enum Assignment {
    Create,
    Replace,
    Compute(Binary),
}

const ASSIGNMENTS: [(&str, Assignment); 6] = [
    (":=", Assignment::Create),
    ("=", Assignment::Replace),
    ("+=", Assignment::Compute(Binary::Add)),
    ("-=", Assignment::Compute(Binary::Subtract)),
    ("*=", Assignment::Compute(Binary::Multiply)),
    ("/=", Assignment::Compute(Binary::Divide)),
];

const COMPARISONS: [(&str, Comparison); 6] = [
    ("==", Comparison::Equal),
    ("!=", Comparison::Unequal),
    ("<", Comparison::Less),
    (">", Comparison::Greater),
    ("<=", Comparison::AtMost),
    (">=", Comparison::AtLeast),
];

const PREFIXES: [(&str, Prefix); 3] =
    [("-", Prefix::Negate), ("~", Prefix::Complement), ("!", Prefix::Not)];

/// Loosest first. The comparisons come after the first two.
const LEVELS: [&[(&str, Binary)]; 6] = [
    &[("||", Binary::Or)],
    &[("&&", Binary::And)],
    &[("|", Binary::BitOr), ("^", Binary::BitXor)],
    &[("&", Binary::BitAnd)],
    &[("+", Binary::Add), ("-", Binary::Subtract), ("..", Binary::Join)],
    &[("*", Binary::Multiply), ("/", Binary::Divide)],
];

const PAIRS: [&str; 12] = [":=", "+=", "-=", "*=", "/=", "==", "!=", "<=", ">=", "&&", "||", ".."];

/// Reads a script that has no mistake.
pub fn parse(text: &str) -> Script {
    let (mut parser, mut script) = (Parser(text.trim()), Vec::new());
    while !parser.0.is_empty() {
        script.push(parser.expression());
        while parser.accept(&[(";", ())]).is_some() {}
    }
    script
}

/// The text that is left.
struct Parser<'a>(&'a str);

impl<'a> Parser<'a> {
    fn peek(&self) -> &'a str {
        let (rest, is_word) = (self.0, |c: u8| c.is_ascii_alphanumeric() || b"_@".contains(&c));
        let bytes = rest.as_bytes();
        let continues_number = |at: usize| match bytes[at] {
            b'.' => bytes.get(at + 1).is_some_and(u8::is_ascii_digit),
            b'-' => bytes[at - 1] == b'e' && !rest.starts_with("0x"),
            other => is_word(other),
        };
        let length = match bytes.first() {
            None => 0,
            Some(b'\'') => rest[1..].find('\'').expect("a closing quote") + 2,
            Some(b'0'..=b'9') => (0..bytes.len()).take_while(|&at| continues_number(at)).count(),
            Some(&first) if is_word(first) => bytes.iter().take_while(|&&c| is_word(c)).count(),
            Some(_) => 1 + usize::from(PAIRS.iter().any(|pair| rest.starts_with(pair))),
        };
        &rest[..length]
    }

    fn take(&mut self) -> &'a str {
        let token = self.peek();
        self.0 = self.0[token.len()..].trim_start();
        token
    }

    fn accept<T: Copy>(&mut self, choices: &[(&str, T)]) -> Option<T> {
        let next = self.peek();
        let &(_, found) = choices.iter().find(|(token, _)| *token == next)?;
        self.take();
        Some(found)
    }

    fn expression(&mut self) -> Expr {
        let left = self.choice();
        let Some(assignment) = self.accept(&ASSIGNMENTS) else { return left };
        let Expr::Name(name) = left else { panic!("no name is assigned before {:?}", self.0) };
        Expr::Assign(name, assignment, self.expression().into())
    }

    fn choice(&mut self) -> Expr {
        let test = self.binary(0);
        if self.accept(&[("?", ())]).is_none() {
            return test;
        }
        let then = self.expression();
        assert_eq!(self.take(), ":");
        Expr::Choice([test, then, self.choice()].into())
    }

    fn binary(&mut self, level: usize) -> Expr {
        let Some(operators) = LEVELS.get(level) else { return self.operand() };
        let side = |parser: &mut Self| match level {
            1 => parser.chain(),
            _ => parser.binary(level + 1),
        };
        let mut left = side(self);
        while let Some(operator) = self.accept(operators) {
            left = Expr::Binary(left.into(), operator, side(self).into());
        }
        left
    }

    fn chain(&mut self) -> Expr {
        let (first, mut links) = (self.binary(2), Vec::new());
        while let Some(comparison) = self.accept(&COMPARISONS) {
            links.push((comparison, self.binary(2)));
        }
        if links.is_empty() { first } else { Expr::Chain(first.into(), links) }
    }

    fn operand(&mut self) -> Expr {
        if let Some(prefix) = self.accept(&PREFIXES) {
            return Expr::Prefix(prefix, self.operand().into());
        }
        match self.take() {
            "(" => {
                let inner = self.expression();
                assert_eq!(self.take(), ")");
                inner
            }
            "true" => Expr::Real(1.0),
            "false" => Expr::Real(0.0),
            token if token.starts_with('\'') => Expr::Text(token.trim_matches('\'').into()),
            token if token.starts_with("0x") => {
                Expr::Integer(i64::from_str_radix(&token[2..], 16).unwrap())
            }
            token if token.starts_with(|c: char| c.is_ascii_digit()) => {
                token.parse().map_or_else(|_| Expr::Real(token.parse().unwrap()), Expr::Integer)
            }
            "" => panic!("a script ends too soon"),
            name => Expr::Name(name.into()),
        }
    }
}
