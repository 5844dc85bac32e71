//! Calls of leaves, and of trees from other formats.

use treeherd_vm::Type;
use treeherd_vm::format::Passing;

use super::convert::{comma_help, in_braces};
use super::{Translator, Value};
use crate::diagnostic::{Lint, Stop};
use crate::front::xml::declared::Parameter;
use crate::front::xml::expand::{Argument, Binding, EntryIndex, Instance, Role};
use crate::front::xml::expanded::{ElementKind, HostNode};
use crate::front::xml::infer::join;
use crate::front::xml::project::{Category, Direction, PortModel};
use crate::front::xml::{Version, cpp};
use crate::model::{Call, Callee, Expr, Name};
use crate::source::Span;

/// An argument of a call.
pub(super) struct Passed {
    pub label: Name,
    pub value: Expr,
    /// False if it only stands in for a port that is left out.
    pub is_given: bool,
}

impl Translator<'_, '_> {
    pub(super) fn call(&mut self, node: &Instance) -> Result<ElementKind, Stop> {
        let callable = self.declared.nodes[&node.id.text].clone();
        self.output.spend_terms(callable.params.len(), node.id.span)?;
        let args: Vec<_> = callable.params.iter().map(|param| self.pass(node, param)).collect();
        let args = args.into_iter().filter_map(Result::transpose).collect::<Result<_, _>>()?;
        let args = self.with_given_flags(node, &callable, args)?;
        let (labels, args) = args.into_iter().map(|it| (Some(it.label), it.value)).unzip();
        let call = Call { callee: Callee { name: node.id.clone(), labels }, args };
        match callable.kind {
            Some(_) if node.is_host_node() => self.host_node(node, call),
            Some(kind) => Ok(ElementKind::Leaf { call, kind }),
            None => Ok(ElementKind::Tree(call)),
        }
    }

    fn host_node(&mut self, node: &Instance, call: Call) -> Result<ElementKind, Stop> {
        // Lowering copies the call for each child, and three times more.
        let (copies, span) = (node.children.len() + 3, node.id.span);
        let labels = call.callee.labels.iter().flatten().map(|label| label.text.len());
        let bytes: usize = call.args.iter().map(Expr::text_bytes).chain(labels).sum();
        let terms: usize = call.args.iter().map(|arg| arg.0.len()).sum();
        self.spend_text(copies.saturating_mul(bytes + node.id.text.len()), span)?;
        self.output.spend_terms(copies.saturating_mul(terms), span)?;

        let category = match node.role {
            Role::Leaf(Some(model)) => Some(model.category),
            _ => Category::of(&node.tag.name.text),
        };
        Ok(ElementKind::Host(Box::new(HostNode {
            call,
            protocol: self.protocol.clone().ok_or(Stop)?,
            is_decorator: node.children.len() == 1 && category != Some(Category::Control),
            may_skip: node.file.version == Version::V4,
        })))
    }

    /// The argument that `node` makes of the port of `param`, if any.
    fn pass(&mut self, node: &Instance, param: &Parameter) -> Result<Option<Passed>, Stop> {
        let ty = param.ty.ok_or(Stop)?;
        let is_set = |it: &&Binding| match &it.argument {
            Argument::Text(text) => !text.is_empty() || param.is_text(),
            _ => true,
        };
        let binding = node.binding(&param.name.text).filter(is_set);
        let span = binding.map_or(node.id.span, |binding| binding.span);
        let label = |text: &str| Name { text: text.to_owned(), span };
        let mut is_given = match binding.map(|it| &it.argument) {
            Some(&Argument::Entry(entry)) => !self.entries[entry].is_left_out,
            _ => true,
        };
        let value = match (param.passing, binding, &param.twin) {
            (Passing::Out, ..) => {
                let key = self.output_key(node, binding, ty)?;
                is_given = key.is_some();
                let key = key.map_or_else(|| self.scratch_key(ty, None, span), Ok)?;
                Value::new(Expr::name(&key), ty)
            }
            (Passing::OutList, ..) => {
                let key = match binding.map(|it| &it.argument) {
                    Some(&Argument::Entry(entry)) => self.list_key(entry, ty, span)?,
                    _ => {
                        binding.inspect(|it| self.warn_of_no_key(node, it, "leaf"));
                        is_given = false;
                        self.scratch_list(ty, span)?
                    }
                };
                Value::new(Expr::name(&key), ty)
            }
            (_, None, _) => return Ok(None),
            (Passing::List, Some(binding), _) => self.list(binding, ty)?,
            (_, Some(binding), Some((twin, other))) if self.is_for_twin(node, binding, ty) => {
                let value = self.argument(binding, *other)?;
                if param.is_text() {
                    let message = format!("this is not text, so it is passed as `{twin}`");
                    self.output
                        .report
                        .warn(Lint::Undeclared, node.file.allowed, span, message)
                        .help("no text is made while a tree runs: the host can print the value");
                }
                return Ok(Some(Passed {
                    label: label(twin),
                    value: self.counted(value)?,
                    is_given,
                }));
            }
            (_, Some(Binding { argument: Argument::Text(text), is_default: true, .. }), _) => {
                let Some(value) = self.parse(text, ty, span) else {
                    let message = format!("this default is not {}, so it is ignored", self.a(ty));
                    self.output
                        .report
                        .warn(Lint::NoEffect, node.file.allowed, span, message)
                        .help_with(|| comma_help(text, span));
                    return Ok(None);
                };
                value
            }
            (_, Some(binding), _) => self.argument(binding, ty)?,
        };
        Ok(Some(Passed { label: label(&param.name.text), value: self.counted(value)?, is_given }))
    }

    /// Whether `binding` is not meant as a `ty`: it is text and that is not, or the reverse.
    fn is_for_twin(&self, node: &Instance, binding: &Binding, ty: Type) -> bool {
        let is_opaque =
            modelled(node, binding).is_some_and(|port| port.ty != cpp::PortType::Untyped);
        match &binding.argument {
            &Argument::Entry(at) => (self.types[at].0 == Type::String) != (ty == Type::String),
            Argument::Text(_) if matches!(ty, Type::String | Type::Enum(_)) => false,
            Argument::Text(text) => {
                let spelled = cpp::spelled_type(cpp::numeral(text, node.file.version));
                is_opaque || join(ty, spelled).is_none()
            }
            Argument::Script(_) => false,
        }
    }

    /// What a port of type `ty` reads.
    pub(super) fn argument(&mut self, binding: &Binding, ty: Type) -> Result<Value, Stop> {
        match &binding.argument {
            Argument::Text(text) => self.parse_or_refuse(text, ty, binding.span),
            &Argument::Entry(entry) => self.entry_as(entry, ty, binding.span),
            Argument::Script(_) => Err(Stop),
        }
    }

    /// The key that a leaf writes, if its port is given one, or a literal to start one with.
    fn output_key(
        &mut self,
        node: &Instance,
        binding: Option<&Binding>,
        ty: Type,
    ) -> Result<Option<Name>, Stop> {
        let Some(binding @ &Binding { span, .. }) = binding else { return Ok(None) };
        let initial = match (&binding.argument, modelled(node, binding).map(|it| it.direction)) {
            (&Argument::Entry(entry), _) => return self.written(entry, ty, span).map(Some),
            (Argument::Text(text), Some(Direction::Both) | None) => self.parse(text, ty, span),
            _ => None,
        };
        if initial.is_some() {
            return self.scratch_key(ty, initial, span).map(Some);
        }
        self.warn_of_no_key(node, binding, "leaf");
        Ok(None)
    }

    /// Warns that the output of a `writer` goes nowhere.
    pub(super) fn warn_of_no_key(&mut self, node: &Instance, binding: &Binding, writer: &str) {
        const HELP: &str = "write a key's name in braces";
        let message =
            format!("`{}` is written by the {writer}, but this is no key", binding.port.text);
        self.output.report.warn(Lint::NoEffect, node.file.allowed, binding.span, message).help(
            match &binding.argument {
                Argument::Text(text) => in_braces(HELP, text, binding.span),
                _ => HELP.into(),
            },
        );
    }

    /// An entry that a node writes a `ty` to.
    pub(super) fn written(
        &mut self,
        entry: EntryIndex,
        ty: Type,
        span: Span,
    ) -> Result<Name, Stop> {
        self.refuse_list(entry, span)?;
        if self.types[entry].0 != ty {
            let what = format!("this port writes {}", self.a(ty));
            return Err(self
                .wrong_entry(entry, &what, span)
                .help("a key keeps one type: use another key for this")
                .stop());
        }
        Ok(Name { text: self.entries[entry].name.clone(), span })
    }
}

fn modelled<'a>(node: &Instance<'a>, binding: &Binding) -> Option<&'a PortModel<'a>> {
    let Role::Leaf(model) = node.role else { return None };
    model?.port(&binding.port.text)
}
