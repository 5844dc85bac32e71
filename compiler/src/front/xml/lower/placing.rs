//! Adds sketches to a body, within the format's limits, and says how tools are to show them.

use treeherd_vm::format::{Appearance, Category, limits};

use super::conditions;
use super::sketch::{Facts, Form, Sketch, wrapped};
use crate::diagnostic::{Code, Stop};
use crate::front::xml::expanded::{Element, ElementKind};
use crate::front::{Builder, Output};
use crate::model::{Body, NodeIndex, NodeKind, Notes};
use crate::source::Span;

/// What an element's outermost node is known by.
pub struct Heading {
    span: Span,
    text: String,
    category: Category,
    label: String,
    doc: String,
}

/// An element as its author wrote it: `Repeat num_cycles="3" _while="armed"`.
pub fn heading(element: &Element) -> Heading {
    let conditions = conditions::written(&element.conditions);
    let prefix = matches!(element.kind, ElementKind::SubTree).then(|| "SubTree".to_owned());
    let parts =
        prefix.into_iter().chain([element.id.clone(), element.ports.clone()]).chain(conditions);
    let text = Vec::from_iter(parts.filter(|part| !part.is_empty())).join(" ");
    let (label, doc) = (element.label.clone(), element.doc.clone());
    Heading { span: element.span, text, category: category(element), label, doc }
}

fn category(element: &Element) -> Category {
    use ElementKind::*;
    match element.kind {
        SubTree | Tree(_) => Category::Tree,
        Leaf { kind, .. } if kind.is_condition() => Category::Condition,
        Leaf { .. } => Category::Action,
        ScriptCondition(_) => Category::Condition,
        Sleep { .. } | AlwaysSuccess | AlwaysFailure | Script(_) => Category::Builtin,
        Precondition { .. } | BlackboardCheck { .. } => Category::Guard,
        Inverter
        | ForceSuccess
        | ForceFailure
        | KeepRunningUntilFailure
        | Repeat { .. }
        | Retry { .. }
        | RunOnce { .. }
        | Delay { .. }
        | Timeout { .. }
        | RateController { .. }
        | SingleTrigger => Category::Decorator,
        _ => Category::Composite,
    }
}

pub struct Placer<'a, 'b> {
    builder: Builder,
    output: &'a mut Output<'b>,
}

impl<'a, 'b> Placer<'a, 'b> {
    pub fn new(output: &'a mut Output<'b>) -> Self {
        Self { builder: Builder::default(), output }
    }

    /// Adds all of an element, and gives what stands for it from now on.
    pub fn element(&mut self, sketch: Sketch, heading: Heading) -> Result<Sketch, Stop> {
        // A child's node, or one with a name or a mark, has a part to play already.
        let (sketch, test) = match &sketch.form {
            Form::New(.., Notes { appearance: Appearance::Test(test), .. }) => {
                let test = test.clone();
                (sketch, test)
            }
            Form::New(.., Notes { appearance: Appearance::Scaffolding, label, .. })
                if label.is_empty() =>
            {
                (sketch, String::new())
            }
            _ => (wrapped(sketch), String::new()),
        };
        let (Heading { span, text, category, label, doc }, facts) = (heading, sketch.facts);
        self.check(facts, span)?;
        let appearance = Appearance::Written { text, category, test };
        let sketch =
            sketch.noted(|notes| *notes = Notes { label, doc, appearance, ..Notes::default() });
        let node = self.place(sketch, span);
        match self.output.is_overdrawn() {
            true => Err(Stop),
            false => Ok(Sketch { form: Form::Placed(node), facts }),
        }
    }

    /// The body whose outermost node is `root`.
    pub fn finish(mut self, root: Sketch, span: Span) -> Body {
        if self.check(root.facts, span).is_err() {
            return self.broken(span);
        }
        self.place(root, span);
        self.builder.nodes
    }

    /// The body of a root with an error that has been reported.
    pub fn broken(self, span: Span) -> Body {
        let mut builder = Builder::default();
        builder.add(NodeKind::Broken, span, Vec::new(), self.output);
        builder.nodes
    }

    fn place(&mut self, sketch: Sketch, span: Span) -> NodeIndex {
        match sketch.form {
            Form::Placed(node) => node,
            Form::New(kind, children, notes) => {
                let children = children.into_iter().map(|child| self.place(child, span)).collect();
                let node = self.builder.add(kind, span, children, self.output);
                self.builder.annotate(node, notes);
                node
            }
        }
    }

    fn check(&mut self, facts: Facts, span: Span) -> Result<(), Stop> {
        let (message, help) = if facts.height > limits::DEPTH {
            (
                "the nodes inside this one are nested too deeply".to_owned(),
                format!(
                    "each takes from 1 to about 12 of the {} levels that a tree may have, the more with pre- and post-conditions; subtrees count too",
                    limits::DEPTH
                ),
            )
        } else if facts.handlers > limits::HANDLERS {
            (
                format!("more than {} things to do on a halt are inside each other here", limits::HANDLERS),
                "each handler of a `TryCatch` with `catch_on_halt` is one; move some out of the others".to_owned(),
            )
        } else {
            return Ok(());
        };
        Err(self.output.report.error(Code::Limit, span, message).help(help).stop())
    }
}
