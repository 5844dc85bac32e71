//! Finds the nodes of an old tree in an edited one.
//!
//! The children of two matched nodes are paired by ever weaker likeness. Constants and arguments
//! never count. Two things that an author does not think of as nodes are seen through: the
//! `sequence` that a body of several nodes forms, and the nesting of an `else` chain.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use crate::format::{Kind, Module, NodeId, Op, Order, Table, TreeDef};
use crate::program::Digest;

pub struct Matching {
    /// Each old node's new self. A node that has one keeps its state, and so do its ancestors.
    pub nodes: Table<NodeId, Option<NodeId>>,
    /// For each old child, the new child in its place, which may be a `sequence` around it.
    pub places: Table<NodeId, Option<NodeId>>,
    /// For each link of an `else` chain, the link that now makes its test.
    pub links: BTreeMap<NodeId, NodeId>,
}

impl Matching {
    pub fn new(old: (&Module, &TreeDef), new: (&Module, &TreeDef)) -> Self {
        let (old, new) = (Outline::new(old.0, old.1), Outline::new(new.0, new.1));
        let none: Table<_, _> = old.tree.nodes.iter().map(|_| None).collect();
        let mut matching = Self { nodes: none.clone(), places: none, links: BTreeMap::new() };
        let mut work = alloc::vec![(NodeId::ROOT, NodeId::ROOT)];
        while let Some((from, to)) = work.pop() {
            matching.places[from].get_or_insert(to);
            let members = if new.is_around(to, &old, from) {
                (alloc::vec![old.lone(from)], new.children(to))
            } else if old.is_around(from, &new, to) {
                (old.children(from), alloc::vec![new.lone(to)])
            } else {
                matching.nodes[from] = Some(to);
                let links = old.fold(from, &new, to).min(new.fold(to, &old, from));
                matching.links.extend(pair(old.tests(from, links), new.tests(to, links)));
                (old.members(from, links), new.members(to, links))
            };
            work.extend(pair(members.0, members.1));
        }
        matching
    }
}

/// What identifies a node, from the most telling to the least.
#[derive(Clone, Copy, Default)]
struct Likeness {
    /// Zero if it has none.
    label: u64,
    /// The heads, guards and labels of its whole subtree.
    shape: u64,
    /// The names that its test reads.
    guard: u64,
    /// The head of the first leaf that it calls; zero if none.
    first_call: u64,
    /// Its keyword, and the leaf, tree, key or event that it names.
    head: u64,
}

/// A child, as far as pairing cares.
struct Member {
    node: NodeId,
    likeness: Likeness,
    /// The guard of the branch that it is the body of.
    branch: u64,
    /// If it is a plain `sequence`, its children's heads.
    wraps: Vec<u64>,
}

fn pair(mut old: Vec<Member>, mut new: Vec<Member>) -> Vec<(NodeId, NodeId)> {
    type Level = fn(&Member) -> Option<[u64; 3]>;
    let levels: [Level; 6] = [
        |m| (m.likeness.label != 0).then_some([m.likeness.label, m.likeness.head, 0]),
        |m| Some([m.likeness.shape, m.branch, 0]),
        |m| Some([m.likeness.shape, 0, 0]),
        |m| Some([m.likeness.head, m.likeness.guard, m.branch]),
        |m| Some([m.likeness.head, m.likeness.first_call, 0]),
        |m| Some([m.likeness.head, 0, 0]),
    ];
    let mut pairs = Vec::new();
    for (depth, level) in levels.into_iter().enumerate() {
        let mut groups = BTreeMap::<_, [Vec<&Member>; 2]>::new();
        for (side, member) in old.iter().map(|m| (0, m)).chain(new.iter().map(|m| (1, m))) {
            if let Some(key) = level(member) {
                groups.entry(key).or_default()[side].push(member);
            }
        }
        // A group that has grown or shrunk may have had a member edited, so it waits for the last
        // level, where like siblings go in order.
        let settled =
            groups.values().filter(|[a, b]| a.len() == b.len() || depth + 1 == levels.len());
        let found =
            settled.flat_map(|[a, b]| a.iter().zip(b)).filter(|(a, b)| !a.is_named_apart(b));
        let found: BTreeMap<_, _> = found.map(|(a, b)| (a.node, b.node)).collect();
        let taken: BTreeSet<_> = found.values().collect();
        old.retain(|member| !found.contains_key(&member.node));
        new.retain(|member| !taken.contains(&member.node));
        pairs.extend(found.iter().map(|(&from, &to)| (from, to)));
    }

    // What is left may be a lone node that has gained siblings in a body, or the reverse.
    for (wrappers, lone, swapped) in [(&new, &old, false), (&old, &new, true)] {
        let mut waiting = BTreeMap::<u64, Vec<NodeId>>::new();
        for member in lone.iter().rev().filter(|member| member.wraps.is_empty()) {
            waiting.entry(member.likeness.head).or_default().push(member.node);
        }
        for wrapper in wrappers {
            if let Some(node) = wrapper.wraps.iter().find_map(|head| waiting.get_mut(head)?.pop()) {
                pairs.push(if swapped { (wrapper.node, node) } else { (node, wrapper.node) });
            }
        }
    }
    pairs
}

impl Member {
    fn is_named_apart(&self, other: &Self) -> bool {
        let (mine, theirs) = (self.likeness.label, other.likeness.label);
        mine != 0 && theirs != 0 && mine != theirs
    }
}

struct Outline<'a> {
    tree: &'a TreeDef,
    likenesses: Table<NodeId, Likeness>,
}

impl<'a> Outline<'a> {
    fn new(module: &Module, tree: &'a TreeDef) -> Self {
        let mut likenesses: Table<_, _> = tree.nodes.iter().map(|_| Likeness::default()).collect();
        for (id, node) in tree.nodes.rows().rev() {
            let (head, guard) = (head(module, &node.kind), guard(module, &node.kind));
            let label =
                if node.label.is_empty() { 0 } else { Digest::new("label", &node.label).finish() };
            let children = || tree.children(id).map(|child| likenesses[child]);
            let parts = [head, guard, label].into_iter().chain(children().map(|child| child.shape));
            let shape = parts.fold(Digest::new("shape", ""), Digest::number).finish();
            let first_call = match node.kind {
                Kind::Leaf(_) => head,
                _ => children().map(|child| child.first_call).find(|&call| call != 0).unwrap_or(0),
            };
            likenesses[id] = Likeness { label, shape, guard, first_call, head };
        }
        Self { tree, likenesses }
    }

    fn is_sequence(&self, node: NodeId) -> bool {
        self.tree.nodes[node].kind == Kind::Sequence(Order::Resuming)
    }

    fn is_choice(&self, node: NodeId) -> bool {
        matches!(self.tree.nodes[node].kind, Kind::If(_) | Kind::When(_))
    }

    /// Whether `node` is the `sequence` of a body, of which `inner` is all that `other` has.
    fn is_around(&self, node: NodeId, other: &Self, inner: NodeId) -> bool {
        let (outer, lone) = (self.likenesses[node], other.likenesses[inner]);
        let is_inner = |child| {
            let child: Likeness = self.likenesses[child];
            child.shape == lone.shape
                || lone.label != 0 && (child.label, child.head) == (lone.label, lone.head)
        };
        let alike = outer.shape == lone.shape || lone.label != 0 && outer.label == lone.label;
        self.is_sequence(node)
            && (!other.is_sequence(inner) || !alike && self.tree.children(node).any(is_inner))
    }

    /// The `if`s and `when`s of the `else` chain that begins at `node`.
    fn links(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let all = core::iter::successors(Some(node), |&link| self.otherwise(link));
        all.take_while(|&link| self.is_choice(link))
    }

    fn otherwise(&self, link: NodeId) -> Option<NodeId> {
        self.tree.children(link).nth(1)
    }

    /// How many links of the two chains to look through. That is all of them, unless the rest of
    /// `other`'s chain has siblings here, and so is inside a body.
    fn fold(&self, node: NodeId, other: &Self, twin: NodeId) -> usize {
        let folded = self.links(node).enumerate().last().and_then(|(index, last)| {
            let rest = other.likenesses[other.links(twin).nth(index + 1)?];
            let body = self.otherwise(last).filter(|&body| self.is_sequence(body))?;
            let mut siblings = self.tree.children(body).map(|child| self.likenesses[child]);
            siblings.any(|it| (it.head, it.guard) == (rest.head, rest.guard)).then_some(index + 1)
        });
        folded.unwrap_or(usize::MAX)
    }

    fn lone(&self, node: NodeId) -> Member {
        let wrapped = self.tree.children(node).take_while(|_| self.is_sequence(node));
        let wraps = wrapped.map(|child| self.likenesses[child].head).collect();
        Member { node, likeness: self.likenesses[node], branch: 0, wraps }
    }

    fn children(&self, node: NodeId) -> Vec<Member> {
        self.tree.children(node).map(|child| self.lone(child)).collect()
    }

    fn tests(&self, node: NodeId, links: usize) -> Vec<Member> {
        self.links(node).take(links).map(|link| self.lone(link)).collect()
    }

    /// A node's children; for an `if` or `when`, the bodies of the first `links` of its `else`
    /// chain, and what follows them.
    fn members(&self, node: NodeId, links: usize) -> Vec<Member> {
        let links: Vec<_> = self.links(node).take(links).collect();
        let Some(&last) = links.last() else { return self.children(node) };
        let body = |&link: &NodeId| Member {
            branch: self.likenesses[link].guard,
            ..self.lone(link.next())
        };
        links.iter().map(body).chain(self.otherwise(last).map(|rest| self.lone(rest))).collect()
    }
}

fn head(module: &Module, kind: &Kind) -> u64 {
    let name = match kind {
        Kind::Tree(name) => name,
        Kind::Set(key, _) => &module.keys[*key].name,
        Kind::Send(event, _) | Kind::Broadcast(event, _) => &module.events[*event].name,
        _ => kind.invocation().map_or("", |call| &module.leaves[call.leaf].name),
    };
    let lasts = kind.invocation().is_some_and(|call| module.leaves[call.leaf].kind.is_action());
    // An imported reactive node overlaps or not by what its children do, which an edit may change.
    let keyword = match kind {
        Kind::Sequence(Order::Overlapping) => Kind::Sequence(Order::Reactive).keyword(),
        Kind::Selector(Order::Overlapping) => Kind::Selector(Order::Reactive).keyword(),
        _ => kind.keyword(),
    };
    Digest::new(keyword, name).number(lasts.into()).finish()
}

fn guard(module: &Module, kind: &Kind) -> u64 {
    let names = kind.test().into_iter().flatten().filter_map(|&op| match op {
        Op::Key(key) | Op::Changed(key) => Some(&module.keys[key].name),
        Op::Count(event) | Op::Field(event, _) => Some(&module.events[event].name),
        Op::Ask(leaf) => Some(&module.leaves[leaf].name),
        _ => None,
    });
    names.fold(Digest::new("guard", ""), |digest, name| digest.text(name)).finish()
}
