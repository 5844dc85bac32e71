//! Follows the ids of a flat list of nodes, and checks that they make one tree.

use std::collections::HashMap;

use jsonc_parser::ast::Value;

use super::Reader;
use super::reader::Object;
use crate::diagnostic::{Change, Code};
use crate::graph::{self, Edge};

use crate::limits;
use crate::model::Name;
use crate::source::Span;

/// How a list's nodes hang together. After an error, they are still a forest.
pub struct Links {
    /// The positions of the nodes, each after its children.
    pub order: Vec<usize>,
    /// The children of each node; `None` for a link that is in error.
    pub children: Vec<Vec<Option<usize>>>,
}

impl Reader<'_, '_> {
    /// A whole number and a string that spell the same are the same id.
    fn id(&mut self, value: &Value) -> Option<Name> {
        let id = match value {
            Value::NumberLit(id) => {
                Some(Name { text: id.value.trim_end_matches(".0").to_owned(), span: self.span(id) })
            }
            Value::StringLit(_) => self.string(value),
            _ => self.wrong(value, "an id: a number or a string"),
        }?;
        limits::NAME_BYTES.check(id.text.len(), id.span, self.output.report).ok().map(|()| id)
    }

    /// `nodes` has `None` for an item that is not an object.
    pub fn link(&mut self, nodes: &[Option<Object>]) -> Links {
        let errors_before = self.output.report.error_count();
        let mut id = |node: Option<Object>| self.required(node?, "id").and_then(|id| self.id(id));
        let ids: Vec<Option<Name>> = nodes.iter().map(|&node| id(node)).collect();
        let by_id = self.index(&ids);
        let all_known = by_id.len() == nodes.len();
        let mut listed = |node: &Option<Object>| -> Vec<Option<Edge>> {
            let children = node.map(|node| self.list(node, "children")).unwrap_or_default();
            children.iter().map(|child| self.edge(child, &by_id, all_known)).collect()
        };
        let mut links: Vec<_> = nodes.iter().map(&mut listed).collect();

        let name = |at: usize| ids[at].as_ref().map_or("", |id| &id.text);
        let edges: Vec<Box<[Edge]>> =
            links.iter().map(|it| it.iter().flatten().copied().collect()).collect();
        let order = graph::dependencies_first(&edges, |cycle| {
            let message = format!("a node cannot be below itself: {}", cycle.route(name));
            self.output.report.error(Code::Cycle, cycle.span, message);
        });

        // A link to a node that is not yet placed is the one that closed a cycle.
        let mut parents: Vec<Option<Span>> = vec![None; nodes.len()];
        let mut is_placed = vec![false; nodes.len()];
        for &at in &order {
            for link in &mut links[at] {
                *link = link.filter(|edge| {
                    is_placed[edge.to] && self.adopt(*edge, name(edge.to), &mut parents)
                });
            }
            is_placed[at] = true;
        }
        // Any other mistake in the links leaves nodes loose, or the root below one.
        if self.output.report.error_count() == errors_before {
            self.refuse_loose(nodes, &ids, &parents);
        }
        let positions =
            |links: Vec<Option<Edge>>| links.into_iter().map(|it| Some(it?.to)).collect();
        Links { order, children: links.into_iter().map(positions).collect() }
    }

    fn index<'n>(&mut self, ids: &'n [Option<Name>]) -> HashMap<&'n str, (usize, Span)> {
        let mut by_id = HashMap::new();
        for (at, id) in ids.iter().enumerate().filter_map(|(at, id)| Some((at, id.as_ref()?))) {
            let (first, span) = *by_id.entry(id.text.as_str()).or_insert((at, id.span));
            if first != at {
                let message = format!("two nodes have the id `{}`", id.text);
                self.output
                    .report
                    .error(Code::Duplicate, id.span, message)
                    .related(span, "the first");
            }
        }
        by_id
    }

    fn edge(
        &mut self,
        child: &Value,
        by_id: &HashMap<&str, (usize, Span)>,
        all_known: bool,
    ) -> Option<Edge> {
        let Name { text, span } = self.id(child)?;
        let found = by_id.get(text.as_str());
        if found.is_none() && all_known {
            let names = by_id.keys().copied().filter(|id| id.parse::<i64>().is_err());
            let message = format!("no node has the id `{text}`");
            self.output.report.error(Code::UnknownName, span, message).suggest(&text, names);
        }
        Some(Edge { to: found?.0, span })
    }

    /// Gives the node that `edge` leads to its parent, unless it has one.
    fn adopt(&mut self, edge: Edge, id: &str, parents: &mut [Option<Span>]) -> bool {
        let other = parents[edge.to].replace(edge.span);
        if let Some(other) = other {
            self.error(other.max(edge.span), format!("the node `{id}` is a child twice"))
                .related(other.min(edge.span), "first here")
                .help("list a copy with an id of its own, or make it a tree and use that twice");
        }
        other.is_none()
    }

    fn refuse_loose(
        &mut self,
        nodes: &[Option<Object>],
        ids: &[Option<Name>],
        parents: &[Option<Span>],
    ) {
        if let Some(span) = parents[0] {
            let root = parents.iter().position(Option::is_none).and_then(|at| nodes[at]);
            let swap =
                nodes[0].zip(root).map(|(first, root)| Change::Swap(first.whole, root.whole));
            self.error(span, "the first node is the root, so it cannot be a child")
                .help("move the root to the top of the list")
                .offer("Move the root to the top", swap);
            return;
        }
        for id in ids.iter().zip(parents).skip(1).filter(|it| it.1.is_none()).flat_map(|it| it.0) {
            self.error(id.span, format!("the node `{}` is not in the tree", id.text))
                .help("list it among another node's `children`, or remove it")
                .offer("Remove it, and any nodes below it", [Change::Remove([id.span; 2])]);
        }
    }
}
