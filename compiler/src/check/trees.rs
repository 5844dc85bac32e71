//! Trees: the order in which they use each other, and their own names.

use treeherd_vm::format::{Home, Kind};
use treeherd_vm::{Nanos, Type};

use super::Checker;
use super::loops::Loops;
use super::scope::{Locals, Scope, Symbol};
use crate::diagnostic::Code;
use crate::fold;
use crate::graph::{self, Edge};
use crate::model::{Expr, Name, Node, NodeKind, Tree, TypeName, Variable};
use crate::template::{CheckedKind, Template};

impl Checker<'_> {
    /// Checks each tree after those that it uses, since a use must know what the tree watches.
    pub(super) fn trees(&mut self, trees: Vec<Tree>) {
        let edges: Vec<_> = trees.iter().map(|tree| uses(tree, &self.scope)).collect();
        let order = graph::dependencies_first(&edges, |cycle| {
            let route = cycle.route(|at| &self.trees[at].name.text);
            self.report
                .error(Code::Cycle, cycle.span, format!("a tree cannot use itself: {route}"))
                .help("to run something again, put it in a `repeat` or a `retry`");
        });
        let mut trees: Vec<_> = trees.into_iter().map(Some).collect();
        let checked = order.iter().filter_map(|&at| Some((at, self.tree(at, trees[at].take()?))));
        let mut checked: Vec<_> = checked.collect();
        checked.sort_by_key(|&(at, _)| at);
        self.out.templates = checked.into_iter().map(|(_, template)| template).collect();
        self.out.order = order;
    }

    fn tree(&mut self, at: usize, tree: Tree) -> Template {
        let (header, callable) = (tree.signature.header, self.trees[at].clone());
        let was_incomplete = self.scope.incomplete;
        self.scope.incomplete |= callable.damaged;
        (self.locals, self.constant_only, self.allowed) = (Locals::default(), true, header.allowed);

        let every = tree.every.and_then(|every| self.interval(&every)).unwrap_or_default();
        let mut keys = Vec::new();
        for param in callable.params.iter() {
            self.declare_local(&param.name, param.sort).is_parameter = true;
        }
        let privates: Vec<_> = tree.keys.iter().map(|key| self.key(key, Home::Agent)).collect();
        for (key, (def, sort)) in tree.keys.iter().zip(privates) {
            self.declare_local(&key.header.name, sort).capacity = def.capacity();
            keys.push((def, key.header.clone()));
        }

        self.constant_only = false;
        let allowed = Node::allowed_in(&tree.body, header.allowed);
        let mut loops = Loops::of(&tree.body, &allowed);
        let mut nodes = Vec::with_capacity(tree.body.len());
        for (index, node) in tree.body.into_iter().enumerate() {
            self.enter_loops(&mut loops, index);
            (self.allowed, self.read_constant) = (allowed[index], false);
            if let (NodeKind::Bare(Kind::Then), &[first, block]) = (&node.kind, &node.children[..])
            {
                self.require_action(&nodes[first], &nodes[block]);
            }
            let kind = loops
                .take(index)
                .or_else(|| self.node(&node.kind, &node))
                .unwrap_or(CheckedKind::Broken);
            let Node { span, head_end, children, notes, .. } = node;
            nodes.push(Node { kind, span, head_end, children, notes });
        }

        self.trees[at].params = self.with_uses(&callable.params);
        let privates = &self.locals.list[callable.params.len()..];
        for (mut key, _) in tree.keys.into_iter().zip(privates).filter(|(_, it)| !it.is_used) {
            key.header.allowed = key.header.allowed.with(header.allowed);
            self.out.unused.push(("key", key.header));
        }
        self.scope.incomplete = was_incomplete;

        let root_args = callable.params.iter().map(|param| param.default.clone()).collect();
        Template {
            header,
            params: callable.params,
            every,
            root_args,
            keys,
            items: loops.items,
            nodes,
        }
    }

    fn interval(&mut self, every: &Expr) -> Option<Nanos> {
        let interval: Nanos = fold::constant(&self.expr(every, Type::Duration)?)?.get();
        if interval.0 < 0 {
            self.report.error(Code::OutOfRange, every.span(), "an interval cannot be negative");
        }
        Some(interval)
    }
}

/// The uses of other trees in `tree`.
pub fn uses(tree: &Tree, scope: &Scope) -> Vec<Edge> {
    let can_be_block = !matches!(scope.values.get(TypeName::NODE), Some(Symbol::Enum(_)));
    let is_block = |it: &&Variable| it.ty.as_ref().is_some_and(|ty| ty.name.text == TypeName::NODE);
    let block = tree.signature.params.iter().find(is_block).filter(|_| can_be_block);
    let edges = tree.body.iter().filter_map(|node| {
        let NodeKind::Call(call) = &node.kind else { return None };
        let Name { text, span } = &call.callee.name;
        match scope.nodes.get(text)? {
            _ if block.is_some_and(|block| block.header.name.text == *text) => None,
            Symbol::Tree(to) => Some(Edge { to, span: *span }),
            _ => None,
        }
    });
    edges.collect()
}
