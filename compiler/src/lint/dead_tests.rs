//! Finds the branches of an `if` or `when` chain that the tests before them rule out.

use std::collections::{HashMap, HashSet};
use std::iter::successors;

use treeherd_vm::format::{Kind, Module, Op, Raw};

use super::Linter;
use super::bounds::{Bound, EVERYTHING, is_steady};
use super::logic::split;
use crate::diagnostic::{Advice, Change};
use crate::fold;
use crate::model::NodeIndex;
use crate::source::Span;
use crate::template::CheckedKind;

impl Linter<'_> {
    pub(super) fn dead_tests(&mut self) {
        let mut is_else = vec![false; self.nodes.len()];
        for first in (0..self.nodes.len()).rev() {
            if !is_else[first] {
                self.chain(first, &mut is_else);
            }
        }
    }

    /// The `help` for the branch of `node` that never runs, since its test is always `truth`.
    fn prune(&self, help: &str, node: NodeIndex, truth: bool) -> Advice {
        Advice::new(help)
            .by("Remove what cannot be reached", [Change::Prune(self.nodes[node].span, truth)])
    }

    /// The link of the chain from `first` whose test alone takes every case of the link `narrow`, and more.
    fn wider_link(&self, first: NodeIndex, narrow: NodeIndex) -> Option<NodeIndex> {
        /// A chain with many dead links must not cost their square.
        const SEARCHED: usize = 32;
        let covers = |a, b| {
            let mut known = Known::default();
            split(a, Op::Or, self.module).into_iter().for_each(|part| _ = known.add_false(part));
            split(b, Op::And, self.module).into_iter().any(|part| known.rules_out(part))
        };
        let test = |link| self.kind(link).and_then(Kind::test).map(|it| &it[..]);
        let links = successors(Some(first), |&it| self.nodes[it].children.get(1).copied());
        let mut earlier = links.take_while(|&it| it != narrow).take(SEARCHED);
        let (narrow, is_short) = (test(narrow)?, |it: &&[Op]| it.len() <= 8 * SEARCHED);
        let wider =
            earlier.find(|&it| test(it).filter(is_short).is_some_and(|it| covers(it, narrow)))?;
        (!covers(narrow, test(wider)?)).then_some(wider)
    }

    fn chain(&mut self, first: NodeIndex, is_else: &mut [bool]) {
        let (nodes, module) = (self.nodes, self.module);
        let (mut known, mut next, mut only_when) = (Known::default(), Some(first), true);
        while let Some(index) = next {
            let node = &nodes[index];
            let CheckedKind::Plain { kind: kind @ (Kind::If(test) | Kind::When(test)), tunable } =
                &node.kind
            else {
                return;
            };
            (is_else[index], next) = (true, node.children.get(1).copied());
            // In `if a { } else when a { }`, `a` may become true after the `if` has chosen.
            let is_when = matches!(kind, Kind::When(_));
            if is_when && !std::mem::replace(&mut only_when, true) {
                known = Known::default();
            }
            only_when &= is_when;

            let earlier = (nodes[first].span, "the tests from here on take every such case first");
            match fold::constant(test).map(Raw::get::<bool>) {
                // A `const` is a setting, which the author may flip.
                Some(_) if *tunable => {}
                Some(false) => {
                    let cause = (node.span, "this test is never true");
                    self.unreachable(
                        node.children[0],
                        cause,
                        self.prune("remove it, or fix the test", index, false),
                    );
                }
                Some(true) => {
                    if let Some(otherwise) = next {
                        let cause = (node.span, "this test is always true");
                        self.unreachable(
                            otherwise,
                            cause,
                            self.prune("remove it, or fix the test", index, true),
                        );
                    }
                }
                None if !is_steady(test, module) => {}
                None if !*tunable && contradicts_itself(test, module) => {
                    let cause = (node.span, "the parts of this test are never all true");
                    let help = Advice::new("fix the test: is `||` meant?");
                    let head =
                        Span { end: node.head_end.map_or(node.span.end, u32::from), ..node.span };
                    let help = help.by("Change `&&` to `||`", [Change::Reword(head, "&&", "||")]);
                    self.unreachable(node.children[0], cause, help);
                }
                None if split(test, Op::And, module).into_iter().any(|it| known.rules_out(it)) => {
                    let help = Advice::new("put the narrower test first");
                    let wider = self.wider_link(first, index).map(|it| nodes[it].span);
                    let change = wider.map(|it| Change::MoveLink(node.span, it));
                    self.unreachable(
                        index,
                        earlier,
                        help.by("Move it before the wider test", change),
                    );
                }
                None => {
                    let parts = split(test, Op::Or, module).into_iter();
                    let is_exhausted = parts.fold(false, |all, part| known.add_false(part) | all);
                    if let Some(otherwise) = next.filter(|_| is_exhausted) {
                        self.unreachable(
                            otherwise,
                            earlier,
                            self.prune("remove it, or fix the tests", index, true),
                        );
                    }
                }
            }
        }
    }
}

/// Whether the `&&`s of `test` leave no value for something that they compare.
fn contradicts_itself(test: &[Op], module: &Module) -> bool {
    let mut remaining = HashMap::new();
    split(test, Op::And, module).into_iter().any(|part| {
        let Bound { subject, range: (low, high), .. } = Bound::of(part);
        let (least, most) = remaining.entry(subject).or_insert(EVERYTHING);
        (*least, *most) = (low.max(*least), high.min(*most));
        least > most
    })
}

/// What is known because earlier tests were false.
#[derive(Default)]
struct Known<'a> {
    false_tests: HashSet<&'a [Op]>,
    /// The lowest and highest rank that each compared value can still have.
    remaining: HashMap<&'a [Op], (i128, i128)>,
}

impl<'a> Known<'a> {
    fn rules_out(&self, test: &[Op]) -> bool {
        let Bound { subject, range: (low, high), .. } = Bound::of(test);
        let is_outside = |&(least, most): &(i128, i128)| low.max(least) > high.min(most);
        self.false_tests.contains(test) || self.remaining.get(subject).is_some_and(is_outside)
    }

    /// Notes that `test` is false, and gives whether that has just become impossible.
    fn add_false(&mut self, test: &'a [Op]) -> bool {
        self.false_tests.insert(test);
        let Bound { subject, range: (low, high), can_be_void } = Bound::of(test);
        let (least, most) = self.remaining.entry(subject).or_insert(EVERYTHING);
        if low <= *least && high >= *most {
            (*least, *most) = (1, 0);
        } else if low <= *least {
            *least = (*least).max(high + 1);
        } else if high >= *most {
            *most = (*most).min(low - 1);
        }
        least > most && !can_be_void
    }
}
