//! What each name stands for.

use std::collections::hash_map::Entry as Slot;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use treeherd_vm::Type;
use treeherd_vm::format::{Home, KeyId};

use super::Checker;
use super::functions::Function;
use super::types::{Parameter, Sort};
use crate::diagnostic::{Advice, Code, Entry, Report};
use crate::model::{Header, Let, Model, Name, Term, TermKind};
use crate::source::Span;
use crate::template::Local;

/// A declaration, by its position in the model.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Symbol {
    Enum(usize),
    Constant(usize),
    Let(usize),
    Key(usize),
    Event(usize),
    Leaf(usize),
    Tree(usize),
    Local(usize),
}

/// Names of which no two may be alike.
pub struct Namespace<T>(HashMap<String, (T, Span)>);

impl<T> Default for Namespace<T> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<T: Copy> Namespace<T> {
    pub fn declare(&mut self, name: &Name, meaning: T, report: &mut Report) {
        match self.0.entry(name.text.clone()) {
            Slot::Vacant(slot) => drop(slot.insert((meaning, name.span))),
            Slot::Occupied(slot) => {
                let (first, second) = (slot.get().1.min(name.span), slot.get().1.max(name.span));
                report
                    .error(Code::Duplicate, second, format!("`{}` is declared twice", name.text))
                    .related(first, "first declared here");
            }
        }
    }

    /// Gives `name` a meaning or takes it away, and returns the one that it had.
    pub fn replace(&mut self, name: &str, meaning: Option<(T, Span)>) -> Option<(T, Span)> {
        match meaning {
            Some(meaning) => self.0.insert(name.to_owned(), meaning),
            None => self.0.remove(name),
        }
    }

    pub fn get(&self, name: &str) -> Option<T> {
        self.0.get(name).map(|&(meaning, _)| meaning)
    }

    /// Where `name` is declared.
    pub fn span(&self, name: &str) -> Option<Span> {
        self.0.get(name).map(|&(_, span)| span)
    }

    pub fn entries(&self) -> impl Iterator<Item = (&str, T)> {
        self.0.iter().map(|(name, &(meaning, _))| (name.as_str(), meaning))
    }
}

/// The program's names.
#[derive(Default)]
pub struct Scope {
    /// Keys, constants, `let`s, events and enums.
    pub values: Namespace<Symbol>,
    /// Leaves and trees.
    pub nodes: Namespace<Symbol>,
    /// For each leaf, whether it is a condition, and so a value too.
    pub conditions: Vec<bool>,
    /// For each `let`, whether it has parameters, and so hides a function of its name.
    pub let_has_params: Vec<bool>,
    /// For each `let`, whether it could be a `const`, as far as its names tell.
    pub let_is_fixed: Vec<bool>,
    pub used: HashSet<Symbol>,
    /// Whether a name that is not here may be declared in a file that could not be read.
    pub incomplete: bool,
}

impl Scope {
    pub fn of(model: &Model, report: &mut Report) -> Self {
        fn all<'a>(
            names: &mut Namespace<Symbol>,
            symbol: fn(usize) -> Symbol,
            headers: impl Iterator<Item = &'a Header>,
            report: &mut Report,
        ) {
            headers.enumerate().for_each(|(at, it)| names.declare(&it.name, symbol(at), report));
        }

        let conditions = model.leaves.iter().map(|(kind, _)| kind.is_condition()).collect();
        let let_has_params = model.lets.iter().map(|it| !it.signature.params.is_empty()).collect();
        let incomplete = model.incomplete;
        let mut scope = Self { conditions, let_has_params, incomplete, ..Self::default() };
        let Self { values, nodes, .. } = &mut scope;
        all(values, Symbol::Key, model.keys.iter().map(|(_, key)| &key.header), report);
        all(values, Symbol::Event, model.events.iter().map(|event| &event.header), report);
        all(values, Symbol::Enum, model.enums.iter().map(|it| &it.header), report);
        all(values, Symbol::Constant, model.constants.iter().map(|it| &it.header), report);
        all(values, Symbol::Let, model.lets.iter().map(|it| &it.signature.header), report);
        all(nodes, Symbol::Leaf, model.leaves.iter().map(|(_, leaf)| &leaf.header), report);
        all(nodes, Symbol::Tree, model.trees.iter().map(|tree| &tree.signature.header), report);
        let is_fixed = |term: &Term| match &term.kind {
            TermKind::Name(name) => match values.get(name) {
                Some(symbol) => matches!(symbol, Symbol::Constant(_) | Symbol::Enum(_)),
                None => matches!(&**name, "true" | "false" | "none"),
            },
            TermKind::Call(callee) => !matches!(
                Function::named(&callee.name.text),
                None | Some(Function::Chance | Function::Random | Function::Changed)
            ),
            _ => true,
        };
        let is_fixed = |it: &Let| it.signature.params.is_empty() && it.value.0.iter().all(is_fixed);
        scope.let_is_fixed = model.lets.iter().map(is_fixed).collect();
        scope
    }
}

/// The parameters and private keys of one tree or `let`. They hide the program's names.
#[derive(Default)]
pub struct Locals {
    pub names: Namespace<usize>,
    /// The items of the `for`s around the node at hand, which hide those.
    pub items: Namespace<usize>,
    pub list: Vec<LocalInfo>,
}

pub struct LocalInfo {
    /// Where its name is declared.
    pub declared: Span,
    /// A private key is as an `out` parameter: a key of the agent.
    pub sort: Sort,
    /// That of a private key that is a list.
    pub capacity: Option<u32>,
    pub is_parameter: bool,
    /// Whether it is the item of a `for`.
    pub is_item: bool,
    pub is_used: bool,
    /// Whether `changed` is asked of it.
    pub is_watched: bool,
    /// Whether it is in the index of a `+=` or `-=`.
    pub is_repeated: bool,
    /// The type with fractions that it is converted to, if it is a whole number.
    pub becomes: Option<Type>,
}

impl LocalInfo {
    pub fn new(declared: Span, sort: Sort) -> Self {
        let (is_item, is_used, is_watched, is_repeated) = (false, false, false, false);
        let (capacity, becomes, is_parameter) = (None, None, false);
        Self {
            declared,
            sort,
            capacity,
            is_parameter,
            is_item,
            is_used,
            is_watched,
            is_repeated,
            becomes,
        }
    }
}

impl Checker<'_> {
    pub(super) fn declare_local(&mut self, name: &Name, sort: Sort) -> &mut LocalInfo {
        let at = self.locals.list.len();
        self.locals.names.declare(name, at, self.report);
        self.locals.list.push(LocalInfo::new(name.span, sort));
        &mut self.locals.list[at]
    }

    /// `params`, which are the first locals, each with what the body has done with it.
    pub(super) fn with_uses(&self, params: &[Parameter]) -> Rc<[Parameter]> {
        let watched = |(param, local): (&Parameter, &LocalInfo)| Parameter {
            is_watched: local.is_watched,
            is_repeated: local.is_repeated,
            becomes: local.becomes,
            ..param.clone()
        };
        params.iter().zip(&self.locals.list).map(watched).collect()
    }

    fn local(&mut self, name: &str, as_node: bool) -> Option<Symbol> {
        let item = self.locals.items.get(name).filter(|_| !as_node);
        let at = item.or(self.locals.names.get(name))?;
        let local = &mut self.locals.list[at];
        let fits = local.sort == Sort::Unknown || (local.sort == Sort::Node) == as_node;
        local.is_used |= fits;
        fits.then_some(Symbol::Local(at))
    }

    /// What `name` means in an expression.
    pub(super) fn find_value(&mut self, name: &str) -> Option<Symbol> {
        let global = self.scope.values.get(name);
        self.local(name, false).or_else(|| global.inspect(|&it| _ = self.scope.used.insert(it)))
    }

    /// What `name` means as a node.
    pub(super) fn find_node(&mut self, Name { text: name, span }: &Name) -> Option<Symbol> {
        let global = self.scope.nodes.get(name);
        self.local(name, true)
            .or_else(|| global.inspect(|&it| _ = self.scope.used.insert(it)))
            .inspect(|&symbol| self.observe(symbol, name, *span))
    }

    /// What sort of thing `symbol` is, with its article.
    pub(super) fn describe_symbol(&self, symbol: Symbol) -> &'static str {
        let module = &self.out.module;
        match symbol {
            Symbol::Enum(_) => "an enum",
            Symbol::Constant(_) => "a constant",
            Symbol::Let(_) => "a `let`",
            Symbol::Key(at) => match module.keys.get(at).map(|key| key.home) {
                Some(Home::Host) => "a property",
                Some(Home::Shared) => "a shared key",
                Some(Home::Group) => "a group's key",
                _ => "a key",
            },
            Symbol::Event(_) => "an event",
            Symbol::Leaf(at) => match module.leaves.get(at).map(|leaf| leaf.kind) {
                Some(kind) if kind.is_action() => "an action",
                Some(kind) if kind.is_condition() => "a condition",
                Some(_) => "an instant",
                None => "a leaf",
            },
            Symbol::Tree(_) => "a tree",
            Symbol::Local(at) => match self.locals.list[at].sort {
                _ if self.locals.list[at].is_item => "the item of a `for`",
                Sort::Node => "a `node` parameter",
                sort if sort.is_out() => "a key",
                _ => "a parameter",
            },
        }
    }

    /// Reports that `name` is not `wanted` (as in "an event"): because it is something else, or
    /// because it is unknown. Then the nearest of `builtins` and of the names that `fit` is offered.
    pub(super) fn not_found(
        &mut self,
        (name, span): (&str, Span),
        wanted: &str,
        builtins: &[&str],
        fits: impl Fn(&Self, Symbol) -> bool,
    ) -> Entry<'_> {
        let local = self.locals.items.get(name).or(self.locals.names.get(name)).map(Symbol::Local);
        if let Some(other) = local.or(self.scope.values.get(name)).or(self.scope.nodes.get(name)) {
            let message = format!("`{name}` is {}, not {wanted}", self.describe_symbol(other));
            return self.report.error(Code::Type, span, message);
        }
        if self.scope.incomplete || !self.report.would_show(Code::UnknownName, span) {
            return Entry::nothing();
        }

        let locals = self.locals.items.entries().chain(self.locals.names.entries());
        let locals = locals.map(|(name, at)| (name, Symbol::Local(at)));
        let declared = locals.chain(self.scope.values.entries()).chain(self.scope.nodes.entries());
        let fitting = declared.filter(|&(_, symbol)| fits(self, symbol)).map(|(name, _)| name);
        let near = self.report.searches.nearest(name, fitting.chain(builtins.iter().copied()));
        let help = near.map(|near| Advice::did_you_mean((name, span), near));
        let noun = wanted.split_once(' ').map_or(wanted, |(_, noun)| noun);
        let message = format!("there is no {noun} called `{name}`");
        self.report.error(Code::UnknownName, span, message).help_with(|| help)
    }

    /// Notes that `changed` is asked of `key`, and gives whether it can be.
    pub(super) fn watch(&mut self, key: KeyId) -> bool {
        match Local::of(key) {
            _ if self.sort_of_key(key).is_timer() => false,
            Some(Local(at)) => {
                self.locals.list[at].is_watched = true;
                true
            }
            None => self.out.module.keys[key].home != Home::Host,
        }
    }

    pub(super) fn list_unused(&mut self, lets: &[Let]) {
        let out = &mut self.out;
        let lets = Vec::from_iter(lets.iter().map(|it| it.signature.header.clone()));
        let kinds = [
            ("key", Symbol::Key as fn(usize) -> Symbol, &out.keys),
            ("event", Symbol::Event, &out.events),
            ("leaf", Symbol::Leaf, &out.leaves),
            ("let", Symbol::Let, &lets),
        ];
        for (what, symbol, headers) in kinds {
            let unused = headers
                .iter()
                .enumerate()
                .filter(|&(at, _)| !self.scope.used.contains(&symbol(at)));
            out.unused.extend(unused.map(|(_, header)| (what, header.clone())));
        }
    }
}
