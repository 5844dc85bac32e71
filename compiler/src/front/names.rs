//! The declared names, which win over keywords.

use std::collections::HashSet;

use treeherd_vm::format::limits::DIAGNOSTICS;

use super::keyword::known_elsewhere_as;
use crate::diagnostic::{Report, nearest};

use crate::model::{Header, Model, Name, Tree, TypeName};

#[derive(Clone, Default)]
struct Namespaces {
    nodes: HashSet<String>,
    values: HashSet<String>,
}

/// The names in scope in one tree's body.
#[derive(Clone, Default)]
pub struct Names {
    global: Namespaces,
    local: Namespaces,
    /// Whether some are missing, because a file could not be read.
    incomplete: bool,
    /// How many unknown words have been looked into. Each is an error, and only so many are shown.
    searches: usize,
}

impl Names {
    pub fn of(model: &Model) -> Self {
        let text = |header: &Header| header.name.text.clone();
        let leaves = model.leaves.iter().map(|(_, leaf)| &leaf.header);
        let trees = model.trees.iter().map(|tree| &tree.signature.header);
        let variables = model.keys.iter().map(|(_, key)| key).chain(&model.constants);
        let values = variables
            .map(|variable| &variable.header)
            .chain(model.lets.iter().map(|it| &it.signature.header))
            .chain(model.events.iter().map(|event| &event.header))
            .chain(model.enums.iter().map(|it| &it.header))
            .map(text)
            .collect();
        let global = Namespaces { nodes: leaves.chain(trees).map(text).collect(), values };
        Self { global, local: Namespaces::default(), incomplete: model.incomplete, searches: 0 }
    }

    /// These names, and those of the whole `program`.
    #[cfg(feature = "editor")]
    pub fn within(mut self, program: &Self) -> Self {
        self.global.nodes.extend(program.global.nodes.iter().cloned());
        self.global.values.extend(program.global.values.iter().cloned());
        self.incomplete |= program.incomplete;
        self
    }

    /// Puts a tree's own names in scope, in place of the last tree's.
    pub fn enter(&mut self, tree: &Tree) {
        self.local = Namespaces::default();
        for param in tree.signature.params.iter().chain(&tree.keys) {
            let is_node = param.ty.as_ref().is_some_and(|ty| ty.name.text == TypeName::NODE);
            let names = if is_node { &mut self.local.nodes } else { &mut self.local.values };
            names.insert(param.header.name.text.clone());
        }
    }

    /// Adds a leaf or a tree that the model does not have yet.
    pub fn add_node(&mut self, name: &str) {
        self.global.nodes.insert(name.to_owned());
    }

    /// Adds a private key, or the item of a `for`.
    pub fn add_private_key(&mut self, key: &Name) {
        self.local.values.insert(key.text.clone());
    }

    /// Whether `name` is a leaf, a tree or a `node` parameter.
    pub fn is_node(&self, name: &str) -> bool {
        self.global.nodes.contains(name) || self.local.nodes.contains(name)
    }

    /// Whether `name` is declared as something that an expression can hold.
    pub fn is_value(&self, name: &str) -> bool {
        self.global.values.contains(name) || self.local.values.contains(name)
    }

    /// The keyword that the undeclared `name` is a typo for, unless a declared node is nearer.
    pub fn keyword_for(
        &mut self,
        name: &str,
        keywords: impl Iterator<Item = &'static str>,
        report: &Report,
    ) -> Option<&'static str> {
        self.searches += 1;
        if self.incomplete || self.searches > DIAGNOSTICS || self.is_value(name) {
            return None;
        }
        // An undeclared `Run` or `Cry` is far more likely to be an action.
        let keywords = keywords.filter(|keyword| !["run", "try"].contains(keyword));
        let Some(keyword) = nearest(name, keywords) else { return known_elsewhere_as(name) };
        let nodes = self.global.nodes.iter().chain(&self.local.nodes).map(String::as_str);
        (report.searches.nearest(name, nodes.chain([keyword])) == Some(keyword)).then_some(keyword)
    }
}
