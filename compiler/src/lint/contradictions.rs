//! The `contradicts-guard` lint: a test that cannot hold while a guard above it lets it be reached,
//! or a `set` that turns such a guard before the branch has done its work.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use treeherd_vm::Type;
use treeherd_vm::format::{Binary, KeyId, Kind, Module, Op, Order};

use super::Linter;
use super::bounds::{Bound, EVERYTHING, is_steady, rank, reads_remote};
use super::logic::{is_in_order, keys_read, keys_written, split};
use crate::diagnostic::{Advice, Change, Lint};
use crate::fold;
use crate::model::NodeIndex;
use crate::template::CheckedKind;

/// What a claim is about.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Subject<'a> {
    Value(&'a [Op]),
    /// Whether these two operands are equal.
    Equality(&'a [Op]),
}

/// That the rank of a subject is in a range.
type Claim<'a> = (Subject<'a>, (i128, i128));

/// The ranks of a `bool` that is `truth`.
fn of_truth(truth: bool) -> (i128, i128) {
    let (min, max) = EVERYTHING;
    if truth { (1, max) } else { (min, 0) }
}

/// What follows from `test` being `truth`. A comparison that is false may have met a NaN or read
/// through `none`, which is taken to be out of its range only for a guard.
fn claims<'a>(test: &'a [Op], truth: bool, is_guard: bool, module: &Module) -> Vec<Claim<'a>> {
    let (min, max) = EVERYTHING;

    let parts = split(test, if truth { Op::And } else { Op::Or }, module).into_iter();
    let mut claims = Vec::new();
    for part in parts.filter(|part| is_steady(part, module) && fold::constant(part).is_none()) {
        if let [operands @ .., Op::Binary(op @ (Binary::Equal | Binary::NotEqual))] = part
            && (truth || is_guard || !reads_remote(part))
        {
            claims.push((Subject::Equality(operands), of_truth(truth == (*op == Binary::Equal))));
        }
        let Bound { subject, range: (low, high), can_be_void } = Bound::of(part);
        let range = match truth {
            true => (low, high),
            false if can_be_void && !is_guard => continue,
            false if low == min => (high + 1, max),
            false if high == max => (min, low - 1),
            false => continue,
        };
        claims.push((Subject::Value(subject), range));
    }
    claims
}

/// The lowest and the highest rank that the guards leave to a subject, each with its guard.
type Limits = [(i128, NodeIndex); 2];

/// Guards do not reach into an `uninterruptible` or a handler, so each of those is a region of
/// its own, known by its node.
type Region = Option<NodeIndex>;

/// What the guards above the node at hand say.
#[derive(Default)]
struct Known<'a> {
    limits: HashMap<(Region, Subject<'a>), Limits>,
    /// What each change replaced.
    undo: Vec<((Region, Subject<'a>), Option<Limits>)>,
}

impl<'a> Known<'a> {
    fn add(&mut self, region: Region, (subject, (low, high)): Claim<'a>, guard: NodeIndex) {
        let (key, own) = ((region, subject), [(low, guard), (high, guard)]);
        let old = self.limits.get(&key).copied();
        let [least, most] = old.unwrap_or(own);
        self.limits.insert(
            key,
            [if low > least.0 { own[0] } else { least }, if high < most.0 { own[1] } else { most }],
        );
        self.undo.push((key, old));
    }

    fn forget_after(&mut self, changes: usize) {
        for (key, old) in self.undo.drain(changes..).rev() {
            match old {
                Some(old) => self.limits.insert(key, old),
                None => self.limits.remove(&key),
            };
        }
    }

    /// The guard that rules a claim out.
    fn against(&self, region: Region, (subject, (low, high)): Claim<'a>) -> Option<NodeIndex> {
        let &[(least, below), (most, above)] = self.limits.get(&(region, subject))?;
        (high < least).then_some(below).or((low > most).then_some(above))
    }
}

enum Task<'a> {
    Visit { node: NodeIndex, region: Region },
    Assume { guard: NodeIndex, test: &'a [Op], truth: bool, region: Region },
    ForgetAfter(usize),
}

/// Where a tree writes its keys. A subtree is a run of nodes, so each list is in order.
#[derive(Default)]
struct Writes {
    of_key: HashMap<KeyId, Vec<NodeIndex>>,
    /// The uses of trees and blocks that may write any key.
    of_any: Vec<NodeIndex>,
    /// The nodes that each guard can abort. A `check` guards its later siblings.
    guarded: Vec<RangeInclusive<NodeIndex>>,
}

impl Writes {
    fn any_below(&self, guard: NodeIndex, test: &[Op]) -> bool {
        self.any_among(&self.guarded[guard], keys_read(test))
    }

    /// Whether one of `nodes` may write one of `keys`.
    fn any_among(
        &self,
        nodes: &RangeInclusive<NodeIndex>,
        keys: impl IntoIterator<Item = KeyId>,
    ) -> bool {
        let has_one = |writers: &Vec<NodeIndex>| {
            let first = writers.partition_point(|it| it < nodes.start());
            writers.get(first).is_some_and(|it| nodes.contains(it))
        };
        has_one(&self.of_any)
            || keys.into_iter().filter_map(|key| self.of_key.get(&key)).any(has_one)
    }
}

impl<'a> Linter<'a> {
    /// Whether `node`, apart from its children, may write a key that its tree does not name.
    pub(super) fn may_write_any(&self, node: NodeIndex) -> bool {
        match self.nodes[node].kind {
            CheckedKind::Use { template, .. } => self.summaries[template].writes,
            CheckedKind::Block(_) | CheckedKind::Run { .. } => true,
            CheckedKind::Plain { .. } | CheckedKind::Broken => false,
        }
    }

    fn writes(&self) -> Writes {
        let mut writes = Writes::default();
        for (index, node) in self.nodes.iter().enumerate() {
            let start = node.children.iter().map(|&child| *writes.guarded[child].start()).min();
            writes.guarded.push(start.unwrap_or(index)..=index);
            for &child in
                node.children.iter().filter(|&&it| matches!(self.kind(it), Some(Kind::Check(_))))
            {
                writes.guarded[child] = child..=index;
            }
            writes.of_any.extend(self.may_write_any(index).then_some(index));
            for key in self.kind(index).into_iter().flat_map(keys_written) {
                writes.of_key.entry(key).or_default().push(index);
            }
        }
        writes
    }

    pub(super) fn contradictions(&mut self) {
        // This is so for XML, whose nodes may have several parents.
        if self.template.header.allowed.contains(Lint::ContradictsGuard) {
            return;
        }
        let (writes, mut known, body) = (self.writes(), Known::default(), self.template.body());
        // The first link of the chain of `else`s that each node is a link of, or else itself.
        let mut chains = vec![body; self.nodes.len()];
        let mut tasks = vec![Task::Visit { node: body, region: None }];
        while let Some(task) = tasks.pop() {
            match task {
                Task::ForgetAfter(changes) => known.forget_after(changes),
                Task::Assume { guard, test, truth, region } => {
                    for claim in claims(test, truth, true, self.module) {
                        known.add(region, claim, guard);
                    }
                }
                Task::Visit { node, region } => {
                    for truth in [true, false] {
                        let Some(test) = self.test_of_branch(node, truth) else { continue };
                        let claims = claims(test, truth, false, self.module).into_iter();
                        let mut against = claims.filter_map(|claim| known.against(region, claim));
                        // Within one chain of `else`s, it is `unreachable` that speaks.
                        if let Some(guard) = against.find(|&guard| chains[guard] != chains[node]) {
                            self.contradiction(node, truth, guard, writes.any_below(guard, test));
                        }
                    }
                    self.turned_guards(node, region, &known, &writes);
                    for (position, &child) in self.nodes[node].children.iter().enumerate() {
                        let is_link = position == 1
                            && self.nodes[node].kind.is_choice()
                            && self.nodes[child].kind.is_choice();
                        chains[child] = if is_link { chains[node] } else { child };
                    }
                    tasks.extend(self.descend(node, region, known.undo.len()).into_iter().rev());
                }
            }
        }
    }

    /// The test of `node`, if there is something that runs only when that is `truth`.
    fn test_of_branch(&self, node: NodeIndex, truth: bool) -> Option<&'a [Op]> {
        match self.kind(node)? {
            Kind::If(test) | Kind::When(test) if truth || self.nodes[node].children.len() == 2 => {
                Some(test)
            }
            Kind::Check(test) | Kind::WaitUntil(test) if truth => Some(test),
            _ => None,
        }
    }

    /// The tasks for the children of `node`, in order. `changes` counts those to what is known.
    fn descend(&self, node: NodeIndex, region: Region, changes: usize) -> Vec<Task<'a>> {
        let mut tasks = Vec::new();
        for (position, &child) in self.nodes[node].children.iter().enumerate() {
            let is_shielded = match &self.nodes[node].kind {
                CheckedKind::Plain { kind: Kind::Uninterruptible, .. } => true,
                // A hold in one child keeps the guards from the others too.
                CheckedKind::Plain { kind: Kind::Parallel(_) | Kind::Race, .. } => {
                    self.behaviours[node].can.hold
                }
                CheckedKind::Plain { kind, .. } => kind.has_handler() && position == 1,
                CheckedKind::Use { template, .. } => self.guards[*template].block.is_shielded,
                CheckedKind::Block(_) | CheckedKind::Run { .. } | CheckedKind::Broken => false,
            };
            let visit =
                Task::Visit { node: child, region: if is_shielded { Some(child) } else { region } };
            let assume = |guard, test, truth| Task::Assume { guard, test, truth, region };
            match (self.kind(node), self.kind(child)) {
                (Some(Kind::When(test)), _) => {
                    tasks.extend([
                        assume(node, test, position == 0),
                        visit,
                        Task::ForgetAfter(changes),
                    ]);
                }
                (
                    Some(Kind::Sequence(Order::Reactive | Order::Overlapping)),
                    Some(Kind::Check(test)),
                ) => {
                    tasks.extend([visit, assume(child, test, true)]);
                }
                _ => tasks.push(visit),
            }
        }
        tasks.push(Task::ForgetAfter(changes));
        tasks
    }

    /// Reports that the test of `node` cannot be `truth` under `guard`, unless a write comes between.
    fn contradiction(&mut self, node: NodeIndex, truth: bool, guard: NodeIndex, is_written: bool) {
        let branch = self.nodes[node].children.get(usize::from(!truth)).copied();
        let can = branch.map(|branch| self.behaviours[branch].can);
        let message = match (is_written, truth) {
            (false, true) => "this test is never true, since it contradicts a guard above it",
            (false, false) => {
                "this test's `else` never runs, since it contradicts a guard above it"
            }
            _ if can.is_some_and(|can| can.run && !can.hold) => {
                "this branch contradicts a guard above it, which aborts it in the next tick"
            }
            _ => return,
        };
        let help =
            self.test_on_entry("move it out of the guard, or test that only on entry", guard);
        self.report
            .warn(Lint::ContradictsGuard, self.allowed[node], self.nodes[node].span, message)
            .related(self.nodes[guard].span, "this is tested first, in every tick")
            .help(help);
    }

    /// The `advice` to test `guard` only on entry, with how that is written.
    fn test_on_entry(&self, advice: &str, guard: NodeIndex) -> Advice {
        let written = self.quote(guard);
        match written.strip_prefix("when") {
            Some(test) => Advice::new(format!("{advice}, with `if{test} {{ ... }}`")).by(
                "Change the guard's `when` to `if`",
                [Change::rename(self.nodes[guard].span, Some("when"), "if")],
            ),
            None => {
                let parent = self.nodes[guard..].iter().find(|it| it.children.contains(&guard));
                let keyword = parent.and_then(|it| Some((it.span, it.kind.plain()?.keyword())));
                let change = keyword.map(|(span, old)| Change::rename(span, Some(old), "sequence"));
                Advice::new(format!("{advice}, with `sequence {{ {written}  ... }}`"))
                    .by("Make the guard's sequence a plain `sequence`", change)
            }
        }
    }

    /// Reports each `set` among the children of `node` that turns a guard before a step that lasts,
    /// as in `when !grenade { set grenade = 8s  Throw }`.
    fn turned_guards(&mut self, node: NodeIndex, region: Region, known: &Known, writes: &Writes) {
        if !self.kind(node).is_some_and(is_in_order) {
            return;
        }
        // The next child that can last, if an abort would cost it something.
        let mut step = None;
        for &child in self.nodes[node].children.iter().rev() {
            let can = self.behaviours[child].can;
            if can.run {
                step = (!can.hold && self.kind(child) != Some(&Kind::Running)).then_some(child);
            }
            let (Some(step), Some(Kind::Set(key, value))) = (step, self.kind(child)) else {
                continue;
            };
            let guard = self.guard_against(*key, value, region, known);
            if let Some(guard) = guard.filter(|_| !writes.any_among(&(child + 1..=step), [*key])) {
                let message =
                    "this turns a guard above it, which aborts the branch in the next tick";
                let help = self.test_on_entry("test it only on entry", guard);
                self.report
                    .warn(
                        Lint::ContradictsGuard,
                        self.allowed[child],
                        self.nodes[child].span,
                        message,
                    )
                    .related(self.nodes[guard].span, "this is tested first, in every tick")
                    .related(self.nodes[step].span, "so this gets one tick")
                    .help(help);
            }
        }
    }

    /// A guard that does not hold once `key` has been set to `value`.
    fn guard_against(
        &self,
        key: KeyId,
        value: &[Op],
        region: Region,
        known: &Known,
    ) -> Option<NodeIndex> {
        let against = |subject: Subject<'_>, range| known.against(region, (subject, range));
        if self.is_timer(key) {
            // A time that is not constant is taken to start it.
            let counts = fold::constant(value).is_none_or(|time| time.get::<i64>() > 0);
            let may_shorten =
                value.contains(&Op::Key(key)) && value.last() != Some(&Op::Binary(Binary::Add));
            return against(Subject::Value(&[Op::Counting(key)]), of_truth(counts))
                .filter(|_| !may_shorten);
        }
        let &[constant @ Op::Const(ty, raw)] = value else { return None };
        let range = if ty == Type::Bool {
            Some(of_truth(raw.get()))
        } else {
            rank(ty, raw).map(|at| (at, at))
        };
        let by_value = range.and_then(|range| against(Subject::Value(&[Op::Key(key)]), range));
        by_value.or(against(Subject::Equality(&[Op::Key(key), constant]), of_truth(true)))
    }
}
