//! The changes to source that a stage can ask for, whatever the file's format.

use super::Lint;
use crate::source::Span;

/// The keyword of a node that has a block, and its operand, which may be empty.
pub type Head = (&'static str, String);

/// What to declare a name as.
pub enum Declaration {
    /// A `blackboard` key of this type.
    Key(String),
    /// With this keyword, and parameters of these names and types. A tree's last is its block.
    Callable(&'static str, Vec<(String, String)>),
}

/// A change to source. A node is given by any place that is in it and not in a node inside it, such
/// as its first word. A declaration is given by its name.
pub enum Change {
    /// Replaces `.bt` text, or part of an expression in JSON. A `\n` stands for the file's line end.
    Replace(Span, String),
    /// Replaces the text of JSON or XML itself.
    Markup(Span, String),
    /// Replaces the name at `span`, perhaps in quotes, if it is the `old` one.
    Rename {
        span: Span,
        old: Option<String>,
        new: String,
    },
    /// Replaces each such token that is not between brackets. In JSON, those of the node's test.
    Reword(Span, &'static str, &'static str),
    /// Inserts the text that is elsewhere.
    Copy {
        from: Span,
        to: Span,
    },
    /// Exchanges two expressions, or two values of JSON.
    Swap(Span, Span),

    /// Passes an expression to a function, if one is given, and adds an operator and its right side.
    Operate(Span, Option<&'static str>, &'static str),
    /// Gives a number a unit of time.
    Unit(Span, &'static str),
    /// Names the parameter that an argument is for.
    Label(Span, String),
    /// Adds arguments, each perhaps with a label, to the call of this name.
    Arguments(Span, Vec<(Option<String>, String)>),
    /// Moves a value of JSON from `static` to `dynamic`.
    MakeDynamic(Span),

    /// Allows a lint on a node or a declaration.
    Allow(Span, Lint),
    /// Makes the name that stands for a node the operand of this keyword.
    Keyword(Span, &'static str),
    /// Adds to the end of a node in a `.bt` file.
    Append(Span, String),
    /// Gives a node a block, perhaps after a word such as `else`, with this node in it.
    AddBlock(Span, Option<&'static str>, &'static str),
    /// Puts a node in a block under each of these heads, the outermost first.
    Wrap(Span, Vec<Head>),
    /// Puts an item of about this name in place of a list, and the node in a `for` over the list.
    ForEach(Span, &'static str),
    /// Makes `finally Call { body }` into `do { body } finally { Call }`.
    MakeDo(Span),
    /// Removes the siblings from the first to the second.
    Remove([Span; 2]),
    /// Removes the branch of an `if` or a `when` that does not run, since its test is always this.
    Prune(Span, bool),
    /// Moves an `else if` or `else when` before an earlier link of its chain.
    MoveLink(Span, Span),
    /// Moves such siblings before the node that they follow.
    MoveUp([Span; 2], Span),
    /// Moves such siblings to the end of a node, in a block under each of these heads. If it has the
    /// first of those already, they join that.
    MoveInto([Span; 2], Span, Vec<Head>),
    /// Moves a node, and the rest of its block, after the second node, which has that block.
    MoveOut(Span, Span),

    /// Declares the name that is used there.
    Declare(Span, Declaration),
    Undeclare(Span),
    /// Moves the declaration that has this keyword, and is among nodes, to the top level.
    MoveToTop(Span),
    /// Moves a property or a key to the top-level `blackboard`.
    MakeKey(Span),
    /// Makes a `let` a `const`.
    MakeConstant(Span),
    /// Gives a variable this type.
    Retype(Span, String),
    /// Adds or removes a word such as `out` or `cached`.
    Flag(Span, &'static str, bool),
    /// Gives a tree an interval.
    Every(Span, &'static str),

    /// Puts the XML elements from the first to the second in one with this name and attributes.
    Enclose([Span; 2], &'static str),
    /// Gives an XML element a last child. A `\t` stands for one level of indentation.
    AddElement(Span, String),
}

impl Change {
    pub fn before(span: Span, text: impl Into<String>) -> Self {
        Self::Replace(span.before(), text.into())
    }

    pub fn after(span: Span, text: impl Into<String>) -> Self {
        Self::Replace(span.after(), text.into())
    }

    pub fn rename(span: Span, old: Option<&str>, new: &str) -> Self {
        Self::Rename { span, old: old.map(str::to_owned), new: new.to_owned() }
    }

    /// Puts the node at `span` under each of `heads`, such as `cooldown 1s`.
    pub fn wrap(span: Span, heads: &[&'static str]) -> Self {
        let parts = heads.iter().map(|head| head.split_once(' ').unwrap_or((head, "")));
        Self::Wrap(span, parts.map(|(keyword, operand)| (keyword, operand.to_owned())).collect())
    }

    /// Passes the expression at `span` to `function`.
    pub fn call(function: impl std::fmt::Display, span: Span) -> [Self; 2] {
        [Self::before(span, format!("{function}(")), Self::after(span, ")")]
    }

    /// The place in the file that it changes.
    pub(super) fn span(&self) -> Span {
        use Change::*;
        match *self {
            Replace(span, _) | Markup(span, _) | Rename { span, .. } | Reword(span, ..) => span,
            Copy { to: span, .. } | Swap(span, _) | Operate(span, ..) | Unit(span, _) => span,
            Label(span, _) | Arguments(span, _) | MakeDynamic(span) | Allow(span, _) => span,
            Keyword(span, _) | Append(span, _) | AddBlock(span, ..) | Wrap(span, _) => span,
            ForEach(span, _) | Remove([span, _]) | Prune(span, _) | MoveUp(_, span) => span,
            MoveInto(_, span, _)
            | MoveOut(span, _)
            | MakeDo(span)
            | Declare(span, _)
            | Undeclare(span) => span,
            MoveLink(span, _) => span,
            MoveToTop(span) | MakeKey(span) | MakeConstant(span) | Retype(span, _) => span,
            Flag(span, ..) | Every(span, _) | Enclose([span, _], _) | AddElement(span, _) => span,
        }
    }
}
