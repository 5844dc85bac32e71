//! Scripts that rarely throw, with no more brackets than precedence asks for.

use super::author::Author;

/// The levels of precedence, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Assignment,
    Choice,
    Or,
    And,
    Comparison,
    BitOr,
    BitAnd,
    Sum,
    Product,
    Operand,
}

/// An expression, and the level of its loosest operator.
struct Phrase(String, Level);

impl Phrase {
    fn operand(text: impl Into<String>) -> Self {
        Self(text.into(), Level::Operand)
    }

    fn bracketed(self, needed: bool) -> String {
        if needed { format!("({})", self.0) } else { self.0 }
    }

    fn join(self, (operator, level): (&str, Level), right: Self) -> Self {
        let needed = (self.1 < level, right.1 <= level);
        Self(
            format!("{} {operator} {}", self.bracketed(needed.0), right.bracketed(needed.1)),
            level,
        )
    }

    fn prefixed(self, operator: &str) -> Self {
        let needed = self.1 < Level::Operand;
        Self::operand(format!("{operator}{}", self.bracketed(needed)))
    }
}

const ARITHMETIC: [(&str, Level); 3] =
    [("+", Level::Sum), ("-", Level::Sum), ("*", Level::Product)];
const BITWISE: [(&str, Level); 3] =
    [("&", Level::BitAnd), ("|", Level::BitOr), ("^", Level::BitOr)];

impl Author {
    /// A script that is true or false.
    pub(super) fn test(&mut self) -> String {
        let depth = self.dice.pick(&[0, 0, 0, 1, 1, self.style.script_depth]);
        let test = self.truth(depth).0;
        if self.dice.percent(self.style.effects / 4) {
            format!("{}; {test}", self.statement())
        } else {
            test
        }
    }

    /// A script that writes.
    pub(super) fn effect(&mut self) -> String {
        let statements =
            Vec::from_iter((0..self.dice.pick(&[1, 1, 1, 2, 3])).map(|_| self.statement()));
        statements.join(self.dice.pick(&["; ", "; ", ";; ", " "])) + self.dice.pick(&["", "", ";"])
    }

    fn statement(&mut self) -> String {
        if self.dice.percent(self.style.effects) {
            let log = self.key(&["log"]);
            return format!("{log} = ({log} * 5 + {}) & 0xFFFFF", self.dice.within(1..=99));
        }
        let depth = self.dice.below(self.style.script_depth + 1);
        let (int, real) = (self.key(&["i", "j"]), self.key(&["r"]));
        let assign = self.dice.pick(&["=", ":="]);
        let bounded =
            |author: &mut Self| author.whole(depth).join(BITWISE[0], Phrase::operand("3")).0;
        match self.dice.below(14) {
            0..=2 => format!("{} {assign} {}", self.key(&["f", "g"]), self.truth(depth).0),
            3 | 4 => format!("{int} {assign} {}", bounded(self)),
            5 => format!("{int} {}", self.dice.pick(&["+= 1", "-= 1", "*= -1", "/= 1", "= 0"])),
            6 => format!("{} {assign} {int} = {}", self.key(&["count", "i", "r"]), bounded(self)),
            7 => format!("{real} {}", self.dice.pick(&["+= 0.5", "-= 1", "*= -0.5", "/= -2"])),
            8 => format!("{real} {assign} {}", self.real(depth).0),
            9 => format!("{} {assign} {}", self.key(&["s"]), self.text(depth).0),
            10 => format!("{} = {}", self.key(&["count", "quota"]), self.dice.below(3)),
            // Keys that nothing declares.
            11 => format!("whole := {}; {int} = whole & 1", self.whole(depth).0),
            12 => format!(
                "_own := {}; {real} = _own",
                self.real(depth).join(ARITHMETIC[0], Phrase::operand("0.25")).0
            ),
            _ => format!("truth := {}; word := {}", self.truth(depth).0, self.text(depth).0),
        }
    }

    fn choice(&mut self, depth: usize, side: fn(&mut Self, usize) -> Phrase) -> Phrase {
        let test = if self.dice.percent(70) { self.truth(depth) } else { self.real(depth) };
        let (then, otherwise) = (side(self, depth), side(self, depth));
        let needed = (test.1 <= Level::Choice, otherwise.1 < Level::Choice);
        let (test, otherwise) = (test.bracketed(needed.0), otherwise.bracketed(needed.1));
        Phrase(format!("{test} ? {} : {otherwise}", then.0), Level::Choice)
    }

    fn truth(&mut self, depth: usize) -> Phrase {
        let inner = depth.saturating_sub(1);
        let comparison = (self.dice.pick(&["==", "!=", "<", ">", "<=", ">="]), Level::Comparison);
        match self.dice.below(if depth == 0 { 8 } else { 17 }) {
            0..=2 => Phrase::operand(self.key(&["f", "g"])),
            3 | 4 => Phrase::operand(self.key(&["f", "g", "i"])).prefixed("!"),
            5 => Phrase::operand(self.key(&["i", "j"])).join(comparison, self.whole(0)),
            6 => {
                let equality = (self.dice.pick(&["==", "!="]), Level::Comparison);
                Phrase::operand(self.key(&["s"])).join(equality, self.text(inner))
            }
            7 if self.dice.percent(50) => Phrase::operand(self.key(&["g"])),
            7 => Phrase::operand(self.dice.pick(&["true", "false", "1", "0", "0.5", "'a' < 'b'"]))
                .join(("&&", Level::And), Phrase::operand("true")),
            8 | 9 => self.truth(inner).join(("&&", Level::And), self.truth(inner)),
            10 | 11 => self.truth(inner).join(("||", Level::Or), self.truth(inner)),
            12 => self.real(inner).join(comparison, self.real(inner)),
            13 => self
                .whole(inner)
                .join(comparison, self.real(inner))
                .join(("<=", Level::Comparison), self.whole(inner)),
            14 => self.real(inner).prefixed("!"),
            15 => self.choice(inner, Self::truth),
            _ => self.whole(inner).join(BITWISE[0], Phrase::operand("1")),
        }
    }

    fn whole(&mut self, depth: usize) -> Phrase {
        let inner = depth.saturating_sub(1);
        match self.dice.below(if depth == 0 { 4 } else { 14 }) {
            0 | 1 => Phrase::operand(self.dice.pick(&["0", "1", "2", "3", "-1", "0x2"])),
            2 | 3 => Phrase::operand(self.key(&["i", "j", "i", "j", "count", "f"])),
            4..=6 => self.whole(inner).join(self.dice.pick(&ARITHMETIC), self.whole(inner)),
            7 | 8 => self.whole(inner).join(self.dice.pick(&BITWISE), self.whole(inner)),
            9 => self.whole(inner).prefixed("-"),
            10 => self.real(inner).prefixed("~"),
            11 => self.choice(inner, Self::whole),
            12 => self.real(inner).join(("<", Level::Comparison), self.whole(inner)),
            _ => {
                let value = self.whole(inner).join(BITWISE[0], Phrase::operand("3"));
                Phrase(format!("{} = {}", self.key(&["i", "j"]), value.0), Level::Assignment)
            }
        }
    }

    fn real(&mut self, depth: usize) -> Phrase {
        let inner = depth.saturating_sub(1);
        match self.dice.below(if depth == 0 { 3 } else { 8 }) {
            // The last two are equal to 1 and not, by the tolerance.
            0 => Phrase::operand(self.dice.pick(&[
                "0.5",
                "1.0",
                "2e0",
                "25e-2",
                "1.0000001",
                "1.0000002",
            ])),
            1 => Phrase::operand(self.key(&["r"])),
            2 => self.whole(depth),
            3 | 4 => self.real(inner).join(self.dice.pick(&ARITHMETIC), self.real(inner)),
            5 => self
                .real(inner)
                .join(("/", Level::Product), Phrase::operand(self.dice.pick(&["2", "3", "0.5"]))),
            6 => self.real(inner).prefixed("-"),
            _ => self.choice(inner, Self::real),
        }
    }

    fn text(&mut self, depth: usize) -> Phrase {
        match self.dice.below(if depth == 0 { 3 } else { 6 }) {
            0..=2 => Phrase::operand(self.dice.pick(&["'a'", "'b'", "'c'"])),
            3 => Phrase::operand(self.key(&["s"])),
            4 => Phrase(self.dice.pick(&["'' + 'a'", "'b' .. ''", "'c' .. 2"]).into(), Level::Sum),
            _ => self.choice(depth - 1, Self::text),
        }
    }
}
