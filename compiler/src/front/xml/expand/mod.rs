//! Puts a copy of each subtree in place, and finds the entry that each name stands for.
//!
//! A few trees that use each other twice stand for billions of nodes, so all is counted.

mod bindings;
mod blackboards;
mod hiding;
mod leaves;
mod roles;
mod subtrees;
mod unknown;

use std::collections::{HashMap, HashSet};

pub use bindings::{Argument, Binding};
use blackboards::{Blackboards, ScopeIndex};
pub use blackboards::{Entry, EntryIndex, List, Sort};
pub use roles::Role;

use super::Version;
use super::builtins::{CONDITIONS, Takes};
use super::declared::Declared;
use super::document::{Attribute, Tag};
use super::expanded::ElementIndex;
use super::project::{
    BareOutputs, Definition, Definitions, File, Palette, entry_name, identity, ports,
};
use super::script::Step;
use crate::diagnostic::{Advice, Change, Code, Report, Stop};
use crate::front::xml::limits::{self, Budget};
use crate::graph;
use crate::model::Name;
use crate::source::Span;

/// One copy of a node.
pub struct Instance<'a> {
    pub tag: &'a Tag,
    pub file: &'a File,
    pub id: Name,
    pub role: Role<'a>,
    /// Its ports and its conditions.
    pub bindings: Box<[Binding]>,
    pub children: Vec<ElementIndex>,
}

impl<'a> Instance<'a> {
    /// Its attributes that are ports. No port of a built-in node has a name that only version 3
    /// allows, so such an attribute is an editor's there.
    pub fn ports(&self) -> impl Iterator<Item = &'a Attribute> + use<'a> {
        let is_builtin = matches!(self.role, Role::Builtin(_));
        ports(self.tag, if is_builtin { Version::V4 } else { self.file.version })
    }

    /// Whether it is a control or a decorator that the host implements.
    pub fn is_host_node(&self) -> bool {
        matches!(self.role, Role::Leaf(_)) && !self.tag.children.is_empty()
    }

    pub fn binding(&self, port: &str) -> Option<&Binding> {
        self.bindings.iter().find(|binding| binding.port.text == port)
    }

    /// Whether `binding` is an entry that is named without braces, as version 3 allows.
    pub fn names_bare_entry(&self, Binding { port, argument, .. }: &Binding) -> bool {
        let is_bare =
            |it: &Attribute| entry_name(&port.text, &it.value, self.file.version).is_none();
        matches!(argument, Argument::Entry(_))
            && self.tag.attribute(&port.text).is_some_and(is_bare)
    }

    /// What `port` takes, if it is a condition or a port of a built-in node.
    pub fn takes(&self, port: &str) -> Option<Takes> {
        let condition = CONDITIONS.iter().find(|(name, _)| *name == port).map(|it| it.1);
        match self.role {
            Role::Builtin(builtin) => condition.or(builtin.takes(port)),
            _ => condition,
        }
    }

    /// The fewest nodes that lowering can make of it, which refuses a hopeless tree early.
    fn fewest_nodes(&self) -> usize {
        let of_script = |Binding { port, argument, .. }: &Binding| {
            let Argument::Script(script) = argument else { return 0 };
            let sets = script.steps.iter().filter(|it| matches!(it.0, Step::Assign(..))).count();
            match port.text.as_str() {
                // A choice, and its other branch.
                name if CONDITIONS.contains(&(name, Takes::Test)) => sets + 2,
                // It follows a success and a failure.
                "_post" => 2 * sets,
                // It is left out where nothing can be halted.
                "_onHalted" => 0,
                _ => sets,
            }
        };
        let call = usize::from(matches!(self.role, Role::Leaf(_) | Role::Declared));
        (call + self.bindings.iter().map(of_script).sum::<usize>()).max(1)
    }
}

pub struct Expander<'a, 'r> {
    definitions: &'a Definitions<'a>,
    palette: &'a Palette<'a>,
    bare_outputs: &'a BareOutputs<'a>,
    declared: &'r Declared,
    report: &'r mut Report,
    blackboards: Blackboards<'r>,
    /// The trees that have been put in place.
    reached: HashSet<&'a str>,
    /// The first use of each node that nothing declares, and whether it has children.
    unknown: HashMap<String, (Span, bool)>,
    /// The elements whose attributes have errors. No budget counts those, so each is read once.
    broken: HashSet<Span>,
    /// The elements that have been reported for closing a cycle.
    cycles: HashSet<Span>,
    nodes: Budget,
    operations: Budget,
    text: Budget,
}

/// A node whose children are being expanded.
struct Open<'a> {
    instance: Instance<'a>,
    inside: Inside<'a>,
}

/// What a node holds: its own children, or the body of a tree.
struct Inside<'a> {
    tags: std::slice::Iter<'a, Tag>,
    file: &'a File,
    scope: ScopeIndex,
    tree: Option<&'a Definition<'a>>,
}

impl<'a, 'r> Expander<'a, 'r> {
    pub fn new(
        definitions: &'a Definitions<'a>,
        palette: &'a Palette<'a>,
        bare_outputs: &'a BareOutputs<'a>,
        declared: &'r Declared,
        report: &'r mut Report,
    ) -> Self {
        Self {
            definitions,
            palette,
            bare_outputs,
            declared,
            report,
            blackboards: Blackboards::new(declared),
            reached: HashSet::new(),
            unknown: HashMap::new(),
            broken: HashSet::new(),
            cycles: HashSet::new(),
            nodes: Budget::new(limits::XML_NODES),
            operations: Budget::new(limits::XML_OPERATIONS),
            text: Budget::new(limits::TEXT),
        }
    }

    /// The nodes of a root, each after its children. It stops only at a limit.
    pub fn root(&mut self, root: &'a Definition<'a>) -> Result<Vec<Instance<'a>>, Stop> {
        let scope = self.blackboards.begin_root();
        let mut top = self.body(root, scope);
        let (mut open, mut done): (Vec<Open>, _) = (Vec::new(), Vec::new());
        let mut lowered = Budget::new(limits::NODES);
        let mut open_trees = HashSet::from([root.name.span]);
        loop {
            let inside = open.last_mut().map_or(&mut top, |parent| &mut parent.inside);
            let (file, scope) = (inside.file, inside.scope);
            if let Some(tag) = inside.tags.next() {
                limits::DEPTH.check(open.len(), tag.name.span, self.report)?;

                let mut node = self.enter(tag, file, scope);
                self.count(&node.instance, root)?;
                lowered.spend(node.instance.fewest_nodes(), root.name.span, self.report)?;
                if node.inside.tree.is_some_and(|tree| !open_trees.insert(tree.name.span)) {
                    let way = open.iter().filter_map(|it| it.inside.tree);
                    self.cut_cycle(&mut node, [root].into_iter().chain(way));
                }
                open.push(node);
                continue;
            }
            let Some(Open { instance, inside }) = open.pop() else { return Ok(done) };
            if let Some(tree) = inside.tree {
                open_trees.remove(&tree.name.span);
            }
            if let Some(parent) = open.last_mut() {
                parent.instance.children.push(done.len());
            }
            done.push(instance);
        }
    }

    /// The entries of all roots, and the IDs of the trees in them.
    pub fn finish(self) -> (Vec<Entry>, HashSet<&'a str>) {
        (self.blackboards.into_entries(), self.reached)
    }

    fn enter(&mut self, tag: &'a Tag, file: &'a File, scope: ScopeIndex) -> Open<'a> {
        let (text, span) = identity(tag);
        let id = Name { text: text.to_owned(), span };
        let role = self.role(tag, &id, file).unwrap_or(Role::Broken);
        let mut instance =
            Instance { tag, file, id, role, bindings: Box::default(), children: Vec::new() };
        match (!self.broken.contains(&span)).then(|| self.bindings(&instance, scope)) {
            Some(Ok(bindings)) => instance.bindings = bindings,
            _ => {
                instance.role = Role::Broken;
                self.broken.insert(span);
            }
        }
        let inside = match role {
            Role::SubTree(tree) => {
                let scope = self.subtree_scope(&instance, scope);
                self.body(tree, scope)
            }
            _ => Inside { tags: tag.children.iter(), file, scope, tree: None },
        };
        Open { instance, inside }
    }

    fn body(&mut self, tree: &'a Definition<'a>, scope: ScopeIndex) -> Inside<'a> {
        self.reached.insert(&tree.name.text);
        // Groot's first version kept its own root node in the file.
        let tags = match &tree.tag.children[..] {
            [only] if only.name.text == "Root" => &only.children[..],
            all => all,
        };
        if tags.len() != 1 {
            let message = format!("a tree holds one node, not {}", tags.len());
            let help = || {
                let ends = [tags.first()?, tags.last()?].map(|it| it.name.span);
                let change = Change::Enclose(ends, "Sequence");
                Some(
                    Advice::new("put them in a `Sequence`")
                        .by("Put them in a `Sequence`", [change]),
                )
            };
            self.report.error(Code::Structure, tree.name.span, message).help_with(help);
        }
        Inside { tags: tags.iter(), file: tree.file, scope, tree: Some(tree) }
    }

    /// Empties `node`, which uses one of the trees on the `way` to it.
    fn cut_cycle(&mut self, node: &mut Open<'a>, way: impl Iterator<Item = &'a Definition<'a>>) {
        let (Some(tree), span) = (node.inside.tree.take(), node.instance.id.span) else { return };
        node.inside.tags = [].iter();
        if self.cycles.insert(span) {
            let cycle =
                way.skip_while(|it| !std::ptr::eq(*it, tree)).map(|it| it.name.text.as_str());
            self.report
                .error(
                    Code::Cycle,
                    span,
                    format!("a tree cannot use itself: {}", graph::route(cycle)),
                )
                .help("to run something again, put it in a `Repeat`");
        }
    }

    fn count(&mut self, instance: &Instance, root: &Definition) -> Result<(), Stop> {
        let (Instance { tag, bindings, .. }, span) = (instance, root.name.span);
        let written = tag.attributes.iter().map(|it| it.name.text.len() + it.value.len() + 1);
        let model = self.palette.get(&instance.id.text);
        let text = tag.name.text.len() + written.sum::<usize>() + model.map_or(0, |it| it.size);
        let ports = match instance.role {
            Role::SubTree(_) => instance.ports().count() + model.map_or(0, |it| it.ports.len()),
            // Those that are scripts were counted as they were read.
            _ => bindings.iter().filter(|it| !matches!(it.argument, Argument::Script(_))).count(),
        };
        self.nodes.spend(1, span, self.report)?;
        self.operations.spend(ports, span, self.report)?;
        self.text.spend(text, span, self.report)?;
        self.blackboards.check_limits(span, self.report)?;
        if self.report.is_full() { Err(Stop) } else { Ok(()) }
    }
}
