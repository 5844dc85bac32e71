//! Warnings about trees that compile, but probably do not do what was meant.
//!
//! They read templates, not inlined trees: a place is judged once, and a branch that one use's
//! arguments switch off is not called dead. The exception is `maybe_none`. `docs/lints.md`
//! describes each.

mod awake;
mod behaviour;
mod bounds;
mod contradictions;
#[cfg(feature = "editor")]
mod costs;
mod dead_tests;
mod endings;
mod flow;
mod guards;
mod interrupts;
mod logic;
mod lost_sets;
mod maybe_none;
mod polling;
mod traits;

use std::collections::{BTreeSet, HashMap, HashSet};

use behaviour::Behaviour;
#[cfg(feature = "editor")]
pub use costs::{Cost, costs, roots};
use endings::Ending;
use guards::Guards;
use interrupts::Ways;
use logic::keys_written;
use lost_sets::Write;
use treeherd_vm::format::{KeyId, KeyShape, Kind, Module};

use crate::diagnostic::{Advice, Change, Lint, Lints, Report};
use crate::inline::Inlined;
use crate::model::{Header, Node, NodeIndex};
use crate::source::{Sources, Span};
use crate::template::{Checked, CheckedKind, Local, Template};

/// What a use of a tree needs to know about it.
#[derive(Clone, Default)]
struct Summary {
    behaviour: Behaviour,
    ways: Ways,
    ending: Ending,
    /// If it is only bookkeeping, the first few of its writes.
    sets: Vec<Write>,
    /// Whether it may write a key.
    writes: bool,
    /// The parameters that it reads again in every tick.
    polled: BTreeSet<usize>,
}

/// Runs every lint on a program without errors.
pub fn lint(checked: &Checked, inlined: &Inlined, sources: &Sources, report: &mut Report) {
    lint_templates(checked, sources, report, None);

    let roles = awake::roles(checked);
    let roots = checked.templates.iter().zip(roles).filter(|(it, _)| it.root_args.is_some());
    for ((tree, origins), (_, role)) in inlined.module.trees.iter().zip(&inlined.origins).zip(roots)
    {
        if role.is_root() {
            maybe_none::lint(&inlined.module, tree, origins, sources, report);
        }
    }

    // An imported file serves other programs too, which may use the rest of it.
    for (what, header) in checked.unused.iter().filter(|it| !sources[it.1.name.span.file].imported)
    {
        let message = format!("no tree uses the {what} `{}`", header.name.text);
        report
            .warn(Lint::Unused, header.allowed, header.name.span, message)
            .help("remove it, or allow `unused` on it if it is there for the host")
            .offer(format!("Remove `{}`", header.name.text), [Change::Undeclare(header.name.span)]);
    }
}

/// Runs the lints that read one tree at a time.
fn lint_templates(
    checked: &Checked,
    sources: &Sources,
    report: &mut Report,
    mut tally: Option<&mut awake::Tally>,
) {
    let (roles, guards) = (awake::roles(checked), Guards::of(checked));
    let mut summaries = vec![Summary::default(); checked.templates.len()];
    for &at in &checked.order {
        let template = &checked.templates[at];
        let mut allowed = Node::allowed_in(&template.nodes, template.header.allowed);
        if tally.as_ref().is_some_and(|tally| !tally.heeds_allows) {
            let costly = |it: Lints| it.without(Lint::KeepsAwake).without(Lint::RestartsEveryTick);
            allowed.iter_mut().for_each(|it| *it = costly(*it));
        }
        let mut linter = Linter {
            module: &checked.module,
            summaries: &summaries,
            sources,
            templates: &checked.templates,
            guards: &guards,
            position: at,
            template,
            brief_blocks: flow::brief_blocks(&template.nodes),
            tested: interrupts::tested_keys(template),
            endings: Vec::with_capacity(template.nodes.len()),
            ways: Vec::with_capacity(template.nodes.len()),
            nodes: &template.nodes,
            allowed,
            leaves: &checked.leaves,
            keys: &checked.keys,
            tally: tally.as_deref_mut(),
            role: roles[at],
            behaviours: Vec::with_capacity(template.nodes.len()),
            polled: BTreeSet::new(),
            report,
        };
        for node in 0..template.nodes.len() {
            let behaviour = linter.behaviour(node);
            linter.behaviours.push(behaviour);
            linter.ways.push(linter.ways_of(node));
            linter.endings.push(linter.ending_of(node));
            linter.flow(node);
            linter.lost_sets(node);
            linter.awake(node);
        }
        linter.dead_tests();
        linter.contradictions();
        linter.awake_root(template);
        summaries[at] = linter.summary();
    }
}

/// The lints' view of one tree.
struct Linter<'a> {
    module: &'a Module,
    summaries: &'a [Summary],
    sources: &'a Sources,
    templates: &'a [Template],
    guards: &'a [Guards],
    /// That of the tree at hand, among the templates.
    position: usize,
    template: &'a Template,
    /// The first node at which each key has been tested.
    tested: HashMap<KeyId, NodeIndex>,
    brief_blocks: HashSet<NodeIndex>,
    nodes: &'a [Node<CheckedKind>],
    /// The lints allowed at each node.
    allowed: Vec<Lints>,
    role: awake::Role,
    /// For each node up to the one at hand, whose children all come before it.
    behaviours: Vec<Behaviour>,
    ways: Vec<Ways>,
    endings: Vec<Ending>,
    polled: BTreeSet<usize>,
    /// How each leaf and each key was declared.
    leaves: &'a [Header],
    keys: &'a [Header],
    tally: Option<&'a mut awake::Tally>,
    report: &'a mut Report,
}

impl<'a> Linter<'a> {
    /// What `node` does, unless it is a use of a tree or of a block.
    fn kind(&self, node: NodeIndex) -> Option<&'a Kind> {
        self.nodes[node].kind.plain()
    }

    fn summary(self) -> Summary {
        let writes = |(index, node): (NodeIndex, &Node<CheckedKind>)| match &node.kind {
            CheckedKind::Plain { kind, .. } => keys_written(kind).next().is_some(),
            // The writes of a block are among the caller's own nodes.
            other => !matches!(other, CheckedKind::Block(_)) && self.may_write_any(index),
        };
        let (writes, body) = (self.nodes.iter().enumerate().any(writes), self.template.body());
        Summary {
            ending: self.endings[body],
            sets: self.first_writes(body),
            behaviour: self.behaviours[body],
            ways: self.ways[body],
            writes,
            polled: self.polled,
        }
    }

    /// All of `node` that comes before its block, for a help to repeat.
    fn quote(&self, node: NodeIndex) -> String {
        self.quote_node(&self.nodes[node])
    }

    fn quote_node(&self, Node { kind, span, head_end, .. }: &Node<CheckedKind>) -> String {
        let text = self.sources[span.file].text();
        let written = head_end.map(|end| &text[span.start as usize..end.get() as usize]);
        // A comment would swallow the rest of the line that this is put on.
        match (written.filter(|it| !(it.contains('\n') && it.contains("//"))), kind.plain()) {
            (Some(written), _) => Vec::from_iter(written.lines().map(str::trim)).join(" "),
            (None, Some(Kind::Leaf(call))) => self.module.leaves[call.leaf].name.clone(),
            (None, kind) => format!("{} ...", kind.map_or("", Kind::keyword)),
        }
    }

    /// Whether `key`, which may stand in for a local, is a timer.
    fn is_timer(&self, key: KeyId) -> bool {
        let Template { params, keys, .. } = self.template;
        match Local::of(key) {
            Some(Local(at)) if at < params.len() => params[at].sort.is_timer(),
            Some(Local(at)) => {
                keys.get(at - params.len()).is_some_and(|it| it.0.shape == KeyShape::Timer)
            }
            None => self.module.keys[key].shape == KeyShape::Timer,
        }
    }

    /// Reports that `node` never runs, because of what is at `cause`.
    fn unreachable(
        &mut self,
        node: NodeIndex,
        (cause, why): (Span, &str),
        help: impl Into<Advice>,
    ) {
        let (nodes, span) = (self.nodes, self.nodes[node].span);
        // Several nodes in a block have no place for an `@allow` but on what holds them.
        let is_unwritten =
            nodes[node].head_end.is_none() && matches!(self.kind(node), Some(Kind::Sequence(_)));
        let parent = || nodes[node..].iter().find(|it| is_unwritten && it.children.contains(&node));
        self.report
            .warn(Lint::Unreachable, self.allowed[node], span, "this can never be reached")
            .related(cause, why)
            .allow_on(|| parent().map_or(span, |parent| parent.span))
            .help(help);
    }
}
