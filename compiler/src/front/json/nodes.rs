//! The list of nodes, and the preconditions that guard them.

use jsonc_parser::ast::Value;
use treeherd_vm::format::{Kind, Unary};

use super::Reader;
use super::reader::Object;

use crate::front::Builder;

use crate::model::{Body, Expr, NodeIndex, NodeKind, Notes, Operator, Term, TermKind};

const NODE: [&str; 10] = [
    "id",
    "name",
    "type",
    "static",
    "dynamic",
    "call",
    "preconditions",
    "children",
    "doc",
    "allow",
];
const PRECONDITION: [&str; 4] = ["type", "static", "dynamic", "negate"];

impl Reader<'_, '_> {
    pub fn nodes(&mut self, list: &Value) -> Body {
        let Some(items) = self.array(list) else { return Body::new() };
        if items.is_empty() {
            self.error(self.span(list), "a tree needs at least one node");
            return Body::new();
        }
        let objects: Vec<_> = items.iter().map(|item| self.object(item, &NODE)).collect();
        let links = self.link(&objects);

        let mut builder = Builder::default();
        let mut built = vec![0; items.len()];
        for at in links.order {
            if self.output.is_overdrawn() {
                break;
            }
            let Some(object) = objects[at] else { continue };
            let child = |link: &Option<usize>| match *link {
                Some(child) => built[child],
                None => builder.body(Vec::new(), object.span, self.output),
            };
            let children = links.children[at].iter().map(child).collect();
            built[at] = self.node(object, children, &mut builder);
        }
        builder.nodes
    }

    fn node(
        &mut self,
        object: Object,
        children: Vec<NodeIndex>,
        builder: &mut Builder,
    ) -> NodeIndex {
        let mut notes = self.notes(object);
        notes.label = self.text(object, "name");
        notes.label_span = object.get("name").map(|name| self.span(name));
        let allowed = notes.allowed;
        let node = match self.parameters(object) {
            Some(parameters) => self.typed_node(object, parameters, children, builder),
            None => builder.add(NodeKind::Broken, object.span, children, self.output),
        };
        builder.annotate(node, notes);

        let tests = self.list(object, "preconditions").iter().map(|test| self.precondition(test));
        let Some(test) = tests.reduce(|all, test| all.join(Operator::And, test)) else {
            return node;
        };
        let span = test.span();
        let guard = builder.add(NodeKind::Test(Kind::When, test), span, vec![node], self.output);
        builder.annotate(guard, Notes { allowed, ..Notes::default() });
        guard
    }

    fn precondition(&mut self, value: &Value) -> Expr {
        if let Value::StringLit(_) = value {
            return self.formula(value);
        }
        let object = self.object(value, &PRECONDITION);
        let Some((object, mut parameters)) = object.and_then(|it| Some((it, self.parameters(it)?)))
        else {
            return Expr::broken(self.span(value));
        };
        let span = parameters.owner.span;
        let builtin = Some(parameters.owner.text.clone()).filter(|name| !self.names.is_node(name));
        let test = match builtin.as_deref() {
            Some("check") => Some(self.take(&mut parameters, "test")),
            Some("compare") => Some(self.comparison(&mut parameters)),
            _ => None,
        };
        let mut test = match test {
            Some(test) => {
                self.finish(parameters);
                test
            }
            None => {
                let call = *self.call(parameters);
                let mut terms: Vec<_> = call.args.into_iter().flat_map(|arg| arg.0).collect();
                terms.push(Term { kind: TermKind::Call(Box::new(call.callee)), span });
                Expr(terms)
            }
        };
        if self.flag(object, "negate") {
            test.0.push(Term { kind: TermKind::Unary(Unary::Not), span: test.span() });
        }
        test
    }
}
