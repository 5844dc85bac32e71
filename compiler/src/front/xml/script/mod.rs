//! The syntax of scripts.

mod lexer;
mod parser;

pub use parser::parse;
use treeherd_vm::format::Binary;

use super::expand::EntryIndex;

use crate::model::Literal;
use crate::source::Span;

/// A script as instructions for a stack. It leaves one value.
pub struct Program {
    pub steps: Box<[(Step, Span)]>,
    pub text: String,
}

pub enum Step {
    Literal(Literal),
    /// The literal of a `SetBlackboard`, which takes the type of the key that it goes to.
    Spelled(String),
    Read(EntryIndex),
    /// Writes the value, or its result with the entry's, and leaves the entry's new one.
    Assign(EntryIndex, Option<Binary>),
    /// Drops the value of a statement.
    Drop,
    Negate,
    Not,
    Complement,
    Infix(Infix),
    /// A comparison that another follows. Leaves its result as a guard, and then its right side.
    Link(Binary),
    /// Joins the value to the guard below it, which is the comparison before it.
    Chain,
    /// The `?` of a choice: the value becomes a guard.
    Then,
    /// Its `:`: the guard is reversed.
    Else,
    /// Its end: takes the guard and both values.
    Choose,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Infix {
    And,
    Or,
    /// `..`
    Join,
    Arithmetic(Binary),
    Bits(Binary),
    Compare(Binary),
}

/// Whether a script reads an entry or writes it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
}
