//! Resolves names and checks types, in each declaration and each tree once, used or not.
//!
//! A value with an error is `Unknown`, which fits anywhere, so one mistake gives one message.

mod agents;
mod arguments;
mod assignments;
mod choice;
mod coerce;
mod compiled;
mod declarations;
mod declare;
mod division;
mod expressions;
mod functions;
mod keys;
mod lets;
mod lists;
mod loops;
mod nodes;
mod number;
mod observed;
mod operators;
mod overloads;
#[cfg(feature = "editor")]
pub mod probe;
mod random;
mod refusals;
mod roots;
mod scope;
mod trees;
mod types;
mod unfinished;
mod value;

use std::collections::HashMap;

pub use compiled::Compiled;
use scope::{Locals, Namespace, Scope};
use treeherd_vm::Type;
use treeherd_vm::format::{ListId, TextId};
use types::Callable;
pub use types::{Parameter, Sort};
use value::{Operand, Value};

use crate::diagnostic::{Lints, Report};
use crate::limits::{self, Budget};
use crate::model::Model;
use crate::observer::Observer;
use crate::source::Span;
use crate::template::Checked;

/// Checks `model`. What it gives has meaning only if no error was reported.
pub fn check(
    mut model: Model,
    report: &mut Report,
    observer: Option<&mut (dyn Observer + 'static)>,
) -> Checked {
    let mut checker = Checker::new(&model, report, observer);
    checker.declarations(&model);
    checker.lets(&model.lets);
    checker.trees(std::mem::take(&mut model.trees));
    checker.list_unused(&model.lets);
    checker.out
}

struct Checker<'a> {
    report: &'a mut Report,
    observer: Option<&'a mut (dyn Observer + 'static)>,
    out: Checked,
    scope: Scope,

    // What is known of each declaration, in the model's order.
    /// The positions of an enum's variants; `None` if some may be missing.
    variants: Vec<Option<Namespace<u32>>>,
    constants: Vec<Value>,
    /// The division of whole numbers that each constant is made from.
    constant_divisions: Vec<Option<Span>>,
    lets: Vec<lets::Definition>,
    /// Each is an `out` sort, or `Unknown` after an error.
    key_sorts: Vec<Sort>,
    events: Vec<Callable>,
    leaves: Vec<Callable>,
    trees: Vec<Callable>,
    roots: roots::Roots,
    /// The parameters and private keys of the tree or `let` that is being checked.
    locals: Locals,

    /// The sides of each division that may drop a remainder, and whether each is a number with no type yet.
    quotients: HashMap<Span, [(Span, bool); 2]>,
    /// The right side of the latest comparison.
    last_compared: Option<Span>,
    texts: HashMap<String, TextId>,
    /// The items of each list literal. They get a type where the list is used.
    written_lists: Vec<Vec<Operand>>,
    /// The type that a written list has been given where any would do.
    natural_types: HashMap<usize, Option<Type>>,
    lists: HashMap<(usize, Type), Option<ListId>>,
    /// The arguments that calls leave to their defaults, which take memory but no source.
    defaults: Budget,
    /// The code that has been copied to the uses of `let`s.
    inlined: Budget,
    /// The text of words, which is read again at each use of a constant that holds one.
    words: Budget,
    /// Whether the expression at hand must be known before the program runs.
    constant_only: bool,
    /// Whether the node at hand has read a named constant.
    read_constant: bool,
    /// The lints that are allowed at the node or declaration at hand.
    allowed: Lints,
}

impl<'a> Checker<'a> {
    fn new(
        model: &Model,
        report: &'a mut Report,
        observer: Option<&'a mut (dyn Observer + 'static)>,
    ) -> Self {
        let scope = Scope::of(model, report);
        let mut checker = Self {
            roots: roots::Roots::of(&model.trees, &scope),
            scope,
            report,
            observer,
            out: Checked::default(),
            variants: Vec::new(),
            constants: Vec::new(),
            constant_divisions: Vec::new(),
            lets: Vec::new(),
            quotients: HashMap::new(),
            last_compared: None,
            key_sorts: Vec::new(),
            events: Vec::new(),
            leaves: Vec::new(),
            trees: Vec::new(),
            locals: Locals::default(),
            texts: HashMap::from([(String::new(), TextId(0))]),
            written_lists: Vec::new(),
            natural_types: HashMap::new(),
            lists: HashMap::new(),
            defaults: Budget::new(limits::OPERATIONS),
            inlined: Budget::new(limits::LET_OPERATIONS),
            words: Budget::new(limits::TEXT),
            constant_only: true,
            read_constant: false,
            allowed: Lints::default(),
        };
        checker.out.module.texts.add(String::new());
        checker
    }
}
