//! Edits of the flat list of nodes, which keep its ids and links whole.

use std::collections::{HashMap, HashSet};

use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;

use super::lists::{items, member, range};
use super::{Document, quoted};
use crate::diagnostic::edits::Edit;
use crate::diagnostic::{Change, Head};
use crate::source::Span;

/// A whole number and a string that spell the same are the same id.
fn id<'v>(value: &'v Value) -> Option<&'v str> {
    let number = value.as_number_lit().map(|it| it.value.trim_end_matches(".0"));
    number.or(value.as_string_lit().map(|it| &*it.value))
}

fn id_of<'v>(node: &'v Value) -> Option<&'v str> {
    id(member(node, "id")?)
}

/// The members of the node that `head` begins.
fn members((keyword, operand): &Head) -> String {
    let parameter = if *keyword == "cooldown" { "duration" } else { "test" };
    let dynamic = format!(", \"dynamic\": {{ \"{parameter}\": {} }}", quoted(operand));
    format!("\"type\": \"{keyword}\"{}", if operand.is_empty() { "" } else { &dynamic })
}

impl<'v, 'a> Document<'v, 'a> {
    pub(super) fn in_nodes(&self, change: &Change) -> Option<Vec<Edit>> {
        let (span, text) = (change.span(), self.file.text);
        let (node, children) = self.node(span).map(|it| (it, items(it, "children")))?;
        // The tests of preconditions and of a range selector are nodes too, but have no object.
        let is_own = range(member(node, "type")?) == span.range();
        Some(match change {
            Change::Keyword(_, keyword) if is_own => {
                let name = &text[span.range()];
                let added = match *keyword {
                    _ if ["static", "dynamic"].iter().any(|it| member(node, it).is_some()) => {
                        return None;
                    }
                    "send" => self.set(node, "call", &format!("{{ \"type\": {name} }}")),
                    "run" => self.add(node, "dynamic", &format!("\"tree\": {name}")),
                    _ => self.add(node, "dynamic", &format!("\"test\": {name}")),
                };
                [vec![(span.range(), quoted(keyword))], added].concat()
            }
            &Change::Reword(_, old, new) if is_own => {
                let test = member(member(node, "dynamic")?, "test")?.as_string_lit()?;
                self.file.reword(test.start() + 1..test.end() - 1, old, new)
            }
            Change::AddBlock(_, _, child) if is_own => {
                let new = self.free_id()?;
                let object = format!("{{ \"id\": {new}, \"type\": \"{child}\" }}");
                let link = self.add(node, "children", &new.to_string());
                [link, self.add(self.top, "nodes", &object)].concat()
            }
            Change::Wrap(_, heads) => self.wrap(node, heads.iter().map(members).collect(), "")?,
            Change::ForEach(_, name) => {
                let (list, mut item) = (&text[span.range()], (*name).to_owned());
                while text[range(node)].contains(&item) {
                    item.push('_');
                }
                let head = format!(
                    r#""type": "for", "static": {{ "item": "{item}" }}, "dynamic": {{ "list": "{list}" }}"#
                );
                let is_formula = self.formula(span).is_some();
                [
                    self.wrap(node, vec![head], "").filter(|_| is_formula)?,
                    vec![(span.range(), item)],
                ]
                .concat()
            }
            &Change::Remove(ends) => match self.links(ends) {
                Some((list, links)) => self.unlink(list, links),
                None => self.remove_nodes(vec![id_of(node)?]),
            },
            Change::Prune(_, true) if is_own && children.len() == 2 => {
                self.unlink(member(node, "children")?, &children[1..])
            }
            &Change::MoveUp(ends, _) => {
                let ((_, above), (_, links)) = (self.links([span; 2])?, self.links(ends)?);
                self.file.swap(range(&above[0]), links[0].start()..links.last()?.end())
            }
            Change::MoveInto(ends, _, heads) => {
                let (list, links) = self.links(*ends)?;
                let mut block = Vec::from_iter(links.iter().map(|it| &text[range(it)])).join(", ");
                let mut edits = self.remove(list, &Vec::from_iter(links.iter().map(Ranged::start)));
                // Several nodes need a sequence, which as the block goes on after a failure.
                let sequences = heads.len() - 1 + usize::from(links.len() > 1);
                for new in (self.free_id()? + 1..).take(sequences) {
                    let object =
                        format!(r#"{{ "id": {new}, "type": "sequence", "children": [{block}] }}"#);
                    edits.push(self.put_before(self.node(ends[0])?.start(), &object));
                    block = new.to_string();
                }
                let is_linked = self.links([span; 2]).is_some_and(|(parent, _)| {
                    let has = |it: &&Value| {
                        member(it, "children").is_some_and(|it| std::ptr::eq(it, parent))
                    };
                    let ty = self.all().iter().find(has).and_then(|it| member(it, "type"));
                    ty.is_some_and(|ty| text[range(ty)] != *"\"then\"")
                });
                let then = self.wrap(node, vec![members(&heads[0])], &format!(", {block}"));
                [edits, then.filter(|_| is_linked)?].concat()
            }
            _ => return None,
        })
    }

    fn all(&self) -> &'v [Value<'a>] {
        items(self.top, "nodes")
    }

    fn node(&self, span: Span) -> Option<&'v Value<'a>> {
        self.all().iter().find(|it| range(*it).contains(&span.range().start))
    }

    /// The first of the numbers that are above every id.
    fn free_id(&self) -> Option<u64> {
        let numbers = self.all().iter().filter_map(|it| id_of(it)?.parse::<u64>().ok());
        Some(numbers.max().unwrap_or(0).saturating_add(1)).filter(|&it| it < u64::MAX / 2)
    }

    /// The list of `children` that has two nodes, and its links from the one to the other.
    fn links(&self, [first, last]: [Span; 2]) -> Option<(&'v Value<'a>, &'v [Value<'a>])> {
        let (first, last) = (id_of(self.node(first)?), id_of(self.node(last)?));
        self.all().iter().find_map(|parent| {
            let links = items(parent, "children");
            let position = |wanted| links.iter().position(|it| id(it) == wanted);
            Some((member(parent, "children")?, links.get(position(first)?..=position(last)?)?))
        })
    }

    /// Puts new nodes with these `members` above `node`, the outermost first. The innermost has
    /// `more` links after that to `node`.
    fn wrap(&self, node: &Value, members: Vec<String>, more: &str) -> Option<Vec<Edit>> {
        let (own, first) = (member(node, "id")?, self.free_id()?);
        let last = first + members.len() as u64 - 1;
        let new = members.iter().zip(first..).map(|(members, new)| {
            let links = match new == last {
                true => format!("{}{more}", &self.file.text[range(own)]),
                false => (new + 1).to_string(),
            };
            let object = format!("{{ \"id\": {new}, {members}, \"children\": [{links}] }}");
            // So it is the root, if `node` was.
            self.put_before(node.start(), &object)
        });
        let link = self.links([Span::new(self.file.id, range(own)); 2]);
        Some(new.chain(link.map(|(_, links)| (range(&links[0]), first.to_string()))).collect())
    }

    /// Takes `links` out of their `list`, and removes the nodes that they lead to.
    fn unlink(&self, list: &Value, links: &'v [Value]) -> Vec<Edit> {
        let places = Vec::from_iter(links.iter().map(Ranged::start));
        [self.remove(list, &places), self.remove_nodes(links.iter().filter_map(id).collect())]
            .concat()
    }

    /// Removes the nodes with the ids that are `due`, and all below them.
    fn remove_nodes(&self, mut due: Vec<&'v str>) -> Vec<Edit> {
        let by_id: HashMap<_, _> = self.all().iter().map(|it| (id_of(it), it)).collect();
        let mut places = HashSet::new();
        while let Some(next) = due.pop() {
            let node = by_id.get(&Some(next)).filter(|it| places.insert(it.start()));
            due.extend(node.into_iter().flat_map(|it| items(it, "children")).filter_map(id));
        }
        let mut places = Vec::from_iter(places);
        places.sort_unstable();
        member(self.top, "nodes").map(|list| self.remove(list, &places)).unwrap_or_default()
    }
}
