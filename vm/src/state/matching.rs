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
}

impl Matching {
    pub fn new(old: (&Module, &TreeDef), new: (&Module, &TreeDef)) -> Self {
        let (old, new) = (Outline::new(old.0, old.1), Outline::new(new.0, new.1));
        let none: Table<_, _> = old.tree.nodes.iter().map(|_| None).collect();
        let mut matching = Self { nodes: none.clone(), places: none };
        let mut work = alloc::vec![(NodeId::ROOT, NodeId::ROOT)];
        while let Some((from, to)) = work.pop() {
            matching.places[from].get_or_insert(to);
            let members = match (old.is_sequence(from), new.is_sequence(to)) {
                (true, false) => (old.members(from), alloc::vec![new.member(to)]),
                (false, true) => (alloc::vec![old.member(from)], new.members(to)),
                _ => {
                    matching.nodes[from] = Some(to);
                    (old.members(from), new.members(to))
                }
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

    fn member(&self, node: NodeId) -> Member {
        let wrapped = self.tree.children(node).take_while(|_| self.is_sequence(node));
        let wraps = wrapped.map(|child| self.likenesses[child].head).collect();
        Member { node, likeness: self.likenesses[node], branch: 0, wraps }
    }

    /// A node's children; for an `if` or `when`, the bodies of its whole `else` chain.
    fn members(&self, node: NodeId) -> Vec<Member> {
        if !self.is_choice(node) {
            return self.tree.children(node).map(|child| self.member(child)).collect();
        }
        let (mut members, mut link) = (Vec::new(), Some(node));
        while let Some(choice) = link.filter(|&link| self.is_choice(link)) {
            members.push(Member {
                branch: self.likenesses[choice].guard,
                ..self.member(choice.next())
            });
            link = self.tree.children(choice).nth(1);
        }
        members.extend(link.map(|otherwise| self.member(otherwise)));
        members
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
    Digest::new(kind.keyword(), name).number(lasts.into()).finish()
}

fn guard(module: &Module, kind: &Kind) -> u64 {
    let test = match kind {
        Kind::If(e) | Kind::When(e) | Kind::Check(e) | Kind::WaitUntil(e) | Kind::RestartOn(e) => {
            &e[..]
        }
        _ => &[],
    };
    let names = test.iter().filter_map(|&op| match op {
        Op::Key(key) | Op::Changed(key) => Some(&module.keys[key].name),
        Op::Count(event) | Op::Field(event, _) => Some(&module.events[event].name),
        Op::Ask(leaf) => Some(&module.leaves[leaf].name),
        _ => None,
    });
    names.fold(Digest::new("guard", ""), |digest, name| digest.text(name)).finish()
}
