//! What a node's attributes give to its ports and conditions.

use super::{Entry, EntryIndex, Expander, Instance, Role, ScopeIndex, Sort, hiding};
use crate::diagnostic::{Advice, Code, Lint, Stop};
use crate::front::xml::Version;
use crate::front::xml::builtins::{Builtin, CONDITIONS, SET_BLACKBOARD, Takes};
use crate::front::xml::document::Attribute;
use crate::front::xml::project::{entry_name, is_port, reference};
use crate::front::xml::script::{self, Program, Step};
use crate::model::Name;
use crate::source::Span;

pub struct Binding {
    pub port: Name,
    pub argument: Argument,
    /// Where the value is written.
    pub span: Span,
    /// Whether it is the default in a model.
    pub is_default: bool,
}

pub enum Argument {
    Text(String),
    Entry(EntryIndex),
    Script(Program),
}

impl Argument {
    /// Its text, if that is known before the tree runs.
    pub fn literal<'a>(&'a self, entries: &'a [Entry]) -> Option<&'a str> {
        match *self {
            Self::Text(ref text) => Some(text),
            Self::Entry(entry) => match &entries[entry].sort {
                Sort::Setting(given) => Some(&given.text),
                _ => None,
            },
            Self::Script(_) => None,
        }
    }
}

impl Binding {
    fn new(attribute: &Attribute, argument: Argument) -> Self {
        Self { port: attribute.name.clone(), argument, span: attribute.span, is_default: false }
    }
}

pub(super) type Bindings = Vec<Result<Binding, Stop>>;

impl Expander<'_, '_> {
    pub(super) fn bindings(
        &mut self,
        node: &Instance,
        scope: ScopeIndex,
    ) -> Result<Box<[Binding]>, Stop> {
        // All are read before one's error counts, so that each is reported.
        let mut bindings = self.conditions(node, scope);
        bindings.extend(match node.role {
            Role::Builtin(builtin) if builtin.name == SET_BLACKBOARD => {
                vec![self.set_blackboard(node, scope)]
            }
            Role::Builtin(builtin) => self.of_builtin(node, builtin, scope),
            Role::Declared => self.of_declared(node, scope),
            Role::Leaf(model) => self.of_leaf(node, model, scope),
            Role::SubTree(_) | Role::Broken => Vec::new(),
        });
        bindings.into_iter().collect()
    }

    fn conditions(&mut self, node: &Instance, scope: ScopeIndex) -> Bindings {
        let mut bindings = Vec::new();
        for attribute @ Attribute { name, value, .. } in &node.tag.attributes {
            let names = CONDITIONS.map(|(name, _)| name);
            let is_like = |it: &&str| it.eq_ignore_ascii_case(&name.text);
            match (names.into_iter().chain(["_autoremap"]).find(is_like), node.file.version) {
                (Some(_), _) if value.is_empty() => {}
                (Some(_), old @ Version::V3) => {
                    bindings.push(Err(self.of_other_version(name, old)))
                }
                (Some(right), _) if right != name.text => {
                    let message = format!("`{}` is ignored", name.text);
                    self.report
                        .warn(Lint::NoEffect, node.file.allowed, name.span, message)
                        .help(Advice::did_you_mean((&name.text, name.span), right));
                }
                (Some(right), _) if names.contains(&right) => {
                    bindings.push(self.script(attribute, scope))
                }
                _ => {}
            }
        }
        bindings
    }

    fn script(&mut self, code: &Attribute, scope: ScopeIndex) -> Result<Binding, Stop> {
        let mut find = |name, access| self.blackboards.in_script(scope, name, access);
        let script = script::parse(code, &mut find, &mut self.operations, self.report)?;
        Ok(Binding::new(code, Argument::Script(script)))
    }

    /// What `given` passes to `port`. With `is_name`, braces may be left out.
    pub(super) fn argument(
        &mut self,
        node: &Instance,
        scope: ScopeIndex,
        (port, given): (&str, &Attribute),
        is_name: bool,
    ) -> Argument {
        let bare = is_name.then_some(given.value.as_str());
        match entry_name(port, &given.value, node.file.version).or(bare) {
            Some(name) => {
                let name = Name { text: name.to_owned(), span: given.span };
                Argument::Entry(self.blackboards.in_port(scope, name, node.file.version))
            }
            None => Argument::Text(given.value.clone()),
        }
    }

    pub(super) fn bind(
        &mut self,
        node: &Instance,
        scope: ScopeIndex,
        port: &Attribute,
        is_name: bool,
    ) -> Binding {
        let is_name = is_name && !port.value.is_empty();
        Binding::new(port, self.argument(node, scope, (&port.name.text, port), is_name))
    }

    fn no_such_port<'n>(
        &mut self,
        node: &Instance,
        Name { text, span }: &Name,
        ports: impl Iterator<Item = &'n str> + Clone,
    ) -> Stop {
        let message = format!("`{}` has no port called `{text}`", node.id.text);
        let error =
            self.report.error(Code::UnknownName, *span, message).suggest(text, ports.clone());
        let Role::Builtin(_) = node.role else { return error.list(ports).stop() };
        let listed = Vec::from_iter(ports.map(|port| format!("`{port}`")));
        let listed = if listed.is_empty() { "no ports".to_owned() } else { listed.join(", ") };
        let help = hiding::help(node.tag, &node.id.text);
        error.help(format!("the built-in node has {listed}; {help}")).stop()
    }

    fn of_builtin(&mut self, node: &Instance, builtin: &Builtin, scope: ScopeIndex) -> Bindings {
        let bind = |port: &Attribute| match builtin.takes(&port.name.text) {
            Some(Takes::Script | Takes::Test) => self.script(port, scope),
            Some(_) => Ok(self.bind(node, scope, port, false)),
            None => Err(self.no_such_port(node, &port.name, builtin.ports.iter().map(|it| it.0))),
        };
        node.ports().map(bind).collect()
    }

    /// A `SetBlackboard` as the script that does the same.
    fn set_blackboard(&mut self, node: &Instance, scope: ScopeIndex) -> Result<Binding, Stop> {
        const PORTS: [&str; 2] = ["output_key", "value"];
        if let Some(other) = node.ports().find(|port| !PORTS.contains(&&*port.name.text)) {
            return Err(self.no_such_port(node, &other.name, PORTS.into_iter()));
        }
        let [Some(key), Some(value)] = PORTS.map(|port| node.tag.attribute(port)) else {
            let message = "`SetBlackboard` needs an `output_key` and a `value`";
            return Err(self.report.error(Code::Arguments, node.id.span, message).stop());
        };
        let version = node.file.version;
        if let Some(name) = entry_name(PORTS[0], &key.value, version)
            && (version == Version::V4 || key.value == "=")
        {
            let message =
                "this takes the key's name from an entry, but it must be known beforehand";
            let how = if key.value == "=" { "give its name" } else { "leave out the braces" };
            let help = Advice::new(format!("to write `{name}` itself, {how}"))
                .by_renaming(key.span, None, name);
            return Err(self.report.error(Code::Unsupported, key.span, message).help(help).stop());
        }
        let source = match reference(PORTS[1], &value.value, version) {
            Some(name) => {
                let name = Name { text: name.to_owned(), span: value.span };
                Step::Read(self.blackboards.in_port(scope, name, version))
            }
            None => Step::Spelled(value.value.clone()),
        };
        let mut steps = vec![(source, value.span)];
        match self.bind(node, scope, key, true).argument {
            Argument::Entry(entry) => steps.push((Step::Assign(entry, None), value.span)),
            _ => {
                let message = "this `SetBlackboard` names no key, so it writes nothing";
                self.report.warn(Lint::NoEffect, node.file.allowed, key.name.span, message);
            }
        }
        let text = format!("{} := {}", key.value, value.value);
        Ok(Binding::new(value, Argument::Script(Program { steps: steps.into(), text })))
    }

    fn of_declared(&mut self, node: &Instance, scope: ScopeIndex) -> Bindings {
        let callable = &self.declared.nodes[&node.id.text];
        let names = callable.params.iter().map(|param| param.name.text.as_str());
        let is_subtree = node.tag.name.text == "SubTree" && node.takes_bare_names();
        let bind = |port: &Attribute| match callable.param(&port.name.text) {
            Some(param) => {
                let is_old_output = param.is_out() && node.file.version == Version::V3;
                Ok(self.bind(node, scope, port, is_subtree || is_old_output))
            }
            None => Err(self.no_such_port(node, &port.name, names.clone())),
        };
        // An attribute such as `_pace` is an editor's, unless there is such a parameter.
        let is_meant = |Attribute { name, .. }: &&Attribute| {
            is_port(&name.text, Version::V4) || callable.param(&name.text).is_some()
        };
        let mut bindings: Bindings = node.ports().filter(is_meant).map(bind).collect();
        if self.has_autoremap(node) {
            for name in names.filter(|name| node.tag.attribute(name).is_none()) {
                let port = Name { text: name.to_owned(), span: node.id.span };
                let entry = self.blackboards.in_port(scope, port.clone(), node.file.version);
                let argument = Argument::Entry(entry);
                bindings.push(Ok(Binding { span: port.span, port, argument, is_default: false }));
            }
        }
        bindings
    }
}
