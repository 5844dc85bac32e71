//! The private keys that elements remember things in.

use std::collections::HashMap;

use treeherd_vm::format::KeyDef;

use super::sketch::{Sketch, if_else, nothing};
use super::values::Value;
use super::wants::{Place, Want};
use crate::diagnostic::Lints;
use crate::front::xml::expanded::{Element, ElementIndex, Port};
use crate::model::{Expr, Header, Name, NodeKind, TypeName, Variable};
use crate::source::Span;

/// So much of a name goes into the names of keys.
const LONGEST: usize = 40;

/// The keys of one root.
pub struct Keys<'a> {
    declared: &'a mut Vec<Variable>,
    /// For each element, what the names of its keys begin with.
    prefixes: Vec<String>,
}

impl<'a> Keys<'a> {
    /// A reload keeps a key by its name. So an element is known by its own name, or else by its
    /// first leaf, and its position counts only among those that this does not tell apart.
    pub fn new(tree: &[Element], declared: &'a mut Vec<Variable>) -> Self {
        let short = |name: &str| String::from_iter(name.chars().take(LONGEST));
        let (mut first_leaves, mut counts) = (Vec::<&str>::new(), HashMap::new());
        let mut prefixes = Vec::with_capacity(tree.len());
        for element in tree {
            let first_leaf = element.children.first().map_or(&*element.id, |&it| first_leaves[it]);
            first_leaves.push(first_leaf);
            let known_by = if element.label.is_empty() { first_leaf } else { &element.label };
            let name = format!("{}({})", short(&element.id), short(known_by));
            let count = counts.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
            prefixes.push(format!("{}{name}.{count}", KeyDef::INTERNAL));
        }
        Self { declared, prefixes }
    }

    pub fn site(&mut self, element: ElementIndex, span: Span, place: Place) -> Site<'_> {
        let Place { want, is_left_unreset } = place;
        let (purposes, prefix) = (HashMap::new(), &self.prefixes[element]);
        Site { declared: self.declared, purposes, prefix, span, want, is_left_unreset, rearm: None }
    }
}

/// The element at hand.
pub struct Site<'a> {
    declared: &'a mut Vec<Variable>,
    /// How many keys it has for each purpose.
    purposes: HashMap<&'static str, usize>,
    pub prefix: &'a str,
    pub span: Span,
    /// How it is to give a skip.
    pub want: Want,
    /// Whether its parent ticks it again after a success, without a reset.
    pub is_left_unreset: bool,
    /// What makes it forget that it has run, if it can tell that it was not reset.
    pub rearm: Option<Sketch>,
}

impl Site<'_> {
    pub fn flag(&mut self, purpose: &'static str) -> Key {
        self.key(purpose, "bool")
    }

    pub fn counter(&mut self, purpose: &'static str) -> Key {
        self.key(purpose, "int")
    }

    pub fn key(&mut self, purpose: &'static str, ty: &str) -> Key {
        let name = |text| Name { text, span: self.span };
        let key = match self.purposes.entry(purpose).and_modify(|uses| *uses += 1).or_insert(1) {
            1 => name(format!("{}.{purpose}", self.prefix)),
            uses => name(format!("{}.{purpose}{uses}", self.prefix)),
        };
        let header = Header { name: key.clone(), doc: String::new(), allowed: Lints::default() };
        let ty = Some(TypeName { name: name(ty.to_owned()), item: None });
        self.declared.push(Variable { header, is_out: false, ty, value: None });
        Key(key)
    }

    pub fn value(&self, value: impl Value) -> Expr {
        value.at(self.span)
    }

    /// A port's value as it was at the start of the tick, and the node that reads it then.
    pub fn latch(&mut self, port: Port<i32>) -> (Expr, Sketch) {
        match port {
            Port::Fixed(value) => (self.value(value), nothing()),
            Port::Read(value) => {
                let key = self.counter("port");
                (key.get(), key.set(value))
            }
        }
    }
}

pub struct Key(pub Name);

impl Key {
    pub fn get(&self) -> Expr {
        Expr::name(&self.0)
    }

    pub fn set(&self, value: impl Value) -> Sketch {
        Sketch::new(NodeKind::Set(self.0.clone(), value.at(self.0.span)), [])
    }

    pub fn set_either(&self, test: Expr, then: impl Value, otherwise: impl Value) -> Sketch {
        if_else(test, self.set(then), self.set(otherwise))
    }

    pub fn increment(&self) -> Sketch {
        self.set(self.get() + 1)
    }
}
