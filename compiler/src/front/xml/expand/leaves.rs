//! What the attributes and the model of a leaf that no other file declares give to its ports.

use treeherd_vm::Type;

use super::bindings::Bindings;
use super::{Argument, Binding, Expander, Instance, ScopeIndex};
use crate::diagnostic::{Advice, Change, Lint};
use crate::front::xml::Version;
use crate::front::xml::cpp::{self, PortType};
use crate::front::xml::document::Attribute;
use crate::front::xml::project::{Direction, NodeModel, PortModel, entry_name};
use crate::model::Name;

/// The `help`, with the changes that give `model` the port `name` in each of the `directions`.
fn declare_port(
    help: &str,
    model: Option<&NodeModel>,
    name: &str,
    directions: [&str; 2],
) -> Advice {
    directions.into_iter().fold(Advice::new(help), |help, direction| {
        let port = format!("<{direction}_port name=\"{name}\"/>");
        let change = model.map(|model| Change::AddElement(model.id.span, port));
        help.by(format!("Declare it as an `{direction}_port`"), change)
    })
}

impl Expander<'_, '_> {
    pub(super) fn of_leaf(
        &mut self,
        node: &Instance,
        model: Option<&NodeModel>,
        scope: ScopeIndex,
    ) -> Bindings {
        let mut bindings = Vec::new();
        for port @ Attribute { name, .. } in node.ports() {
            let modelled = model.and_then(|model| model.port(&name.text));
            if let (Some(model), None) = (model, modelled) {
                let message =
                    format!("the model of `{}` has no port `{}`", node.id.text, name.text);
                self.report
                    .warn(Lint::Undeclared, node.file.allowed, name.span, message)
                    .suggest(&name.text, model.ports.iter().map(|it| it.name.value.as_str()))
                    .help(declare_port(
                        "it is passed to the host all the same",
                        Some(model),
                        &name.text,
                        ["input", "output"],
                    ));
            }
            let is_name = self.is_bare_output(node, port, model);
            bindings.push(Ok(self.bind(node, scope, port, is_name)));
        }
        // In version 3, only what is read has a default.
        let has_default = |port: &&PortModel| {
            node.file.version == Version::V4 || port.direction != Direction::Output
        };
        for port in model.iter().flat_map(|model| &model.ports).filter(has_default) {
            let name = &port.name.value;
            let Some(default) = port.default.filter(|_| node.tag.attribute(name).is_none()) else {
                continue;
            };
            let argument = match self.argument(node, scope, (name, default), false) {
                Argument::Text(text) => Argument::Text(cpp::unquoted(&text).to_owned()),
                entry => entry,
            };
            let (port, span) = (port.name.as_name(), default.span);
            bindings.push(Ok(Binding { port, argument, span, is_default: true }));
        }
        bindings
    }

    /// Whether `port` names an entry without braces, as an output may in version 3.
    fn is_bare_output(
        &mut self,
        Instance { file, id, .. }: &Instance,
        Attribute { name, value, span, .. }: &Attribute,
        model: Option<&NodeModel>,
    ) -> bool {
        if value.is_empty() || entry_name(&name.text, value, file.version).is_some() {
            return false;
        }
        let is_old = file.version == Version::V3;
        let port = model.and_then(|model| model.port(&name.text));
        match port.map(|port| (port.direction, port.ty)) {
            Some((Direction::Input, _)) => false,
            Some((Direction::Output, _)) => is_old,
            Some((Direction::Both, PortType::Known(ty))) if ty != Type::String => {
                is_old && Name::is_legal(value) && !self.is_value(value)
            }
            _ if !self.bare_outputs.contains(&(id.text.as_str(), name.text.as_str())) => false,
            _ if is_old => {
                let message = format!(
                    "nothing says whether `{}` writes `{}`, so `{value}` is taken for an entry",
                    id.text, name.text
                );
                let help =
                    "declare the port as an `output_port`, or as an `input_port` if this is text";
                let help = declare_port(
                    help,
                    model.filter(|_| port.is_none()),
                    &name.text,
                    ["output", "input"],
                );
                self.report.warn(Lint::Undeclared, file.allowed, *span, message).help(help);
                true
            }
            _ => {
                if file.is_version_assumed {
                    let how = "this is text in version 4, and may name an entry in version 3";
                    file.warn_of_version(*span, how, self.report);
                }
                false
            }
        }
    }

    /// Whether a port that takes no text can read `word` as a value.
    fn is_value(&self, word: &str) -> bool {
        cpp::boolean(word).is_some()
            || cpp::real(word).is_some()
            || self.declared.constants.contains_key(word)
            || self.declared.variants.contains_key(word)
    }
}
