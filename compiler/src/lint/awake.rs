//! Finds the places that a waiting agent must be ticked for in every frame.

use treeherd_vm::format::Id;

use super::Linter;
use super::guards::is_monitor;
use super::polling::{Cause, Reason};
use super::traits::{EachTick, Traits};
use crate::diagnostic::{Advice, Change, Lint};
use crate::model::{Name, Node, NodeIndex};
use crate::source::Span;
use crate::template::{Checked, CheckedKind, Template};

/// The places that keep agents awake, with or without a warning.
pub struct Tally {
    /// Whether those that are allowed are left out.
    pub heeds_allows: bool,
    /// Each has its reason, or none if it starts over, and whether no `every` slows it down.
    pub places: Vec<(Span, Option<Reason>, bool)>,
}

/// How a tree comes to be ticked.
#[derive(Clone, Copy, Default)]
pub struct Role {
    /// Whether it is used as a node, and no `become` makes it a root.
    is_used: bool,
    /// Whether a root without `every` leads to it. With `every`, polling is what was asked for.
    runs_every_frame: bool,
    /// That root, if there is just one.
    root: Option<usize>,
}

impl Role {
    /// Whether the tree is meant for a root, if it can be one.
    pub fn is_root(self) -> bool {
        !self.is_used
    }

    /// Notes that a `root` without `every` leads to it, or that several do.
    fn add_root(&mut self, root: Option<usize>) {
        self.root = root.filter(|_| !self.runs_every_frame || self.root == root);
        self.runs_every_frame = true;
    }
}

/// The role of each template.
pub fn roles(checked: &Checked) -> Vec<Role> {
    let mut roles = vec![Role::default(); checked.templates.len()];
    for &at in checked.order.iter().rev() {
        let template = &checked.templates[at];
        roles[at].is_used &= !checked.become_targets.contains(&at);
        if !roles[at].is_used && template.every.0 == 0 {
            roles[at].add_root(Some(at));
        }
        let Role { runs_every_frame, root, .. } = roles[at];
        for node in &template.nodes {
            if let CheckedKind::Use { template, .. } = node.kind {
                roles[template].is_used = true;
                if runs_every_frame {
                    roles[template].add_root(root);
                }
            }
        }
    }
    roles
}

impl Linter<'_> {
    pub(super) fn awake(&mut self, node: NodeIndex) {
        let Node { kind, children, span, .. } = &self.nodes[node];
        if let CheckedKind::Use { template, args } = kind {
            for &at in &self.summaries[*template].polled {
                let pass = self.pass(self.reason_in(args.get(at)), node);
                self.polled(pass.cause(), node, (*span, ""));
            }
        }
        let Some(kind) = self.kind(node).filter(|_| self.behaviours[node].can.run) else { return };
        let body = || self.behaviours[children[0]];
        let (pass, why) = match Traits::of(kind).each_tick {
            EachTick::Nothing => return,
            EachTick::Evaluates => (self.pass(self.reason_in(kind.exprs()), node), ""),
            EachTick::Loops if body().can.fail => return,
            EachTick::Repeats | EachTick::Loops => {
                (body().success, "this goes round without waiting")
            }
            EachTick::Retries => (body().failure, "this tries again without waiting"),
            EachTick::Monitors => return self.monitors(node),
            EachTick::Rescans => return self.earlier_children(node),
        };
        self.polled(pass.cause(), node, (*span, why));
    }

    fn earlier_children(&mut self, node: NodeIndex) {
        let why = (self.nodes[node].span, "every tick of this begins at its first child");
        for (child, behaviour) in self.passed_every_tick(node) {
            // `restarts-every-tick` reports an unguarded instant, so it is left out here.
            let is_call = |cause: &Cause| {
                self.aborts_before_calling(node) && matches!(cause.reason, Reason::Instant(_))
            };
            self.polled(behaviour.success.cause().filter(|cause| !is_call(cause)), child, why);
        }
    }

    fn monitors(&mut self, parallel: NodeIndex) {
        let why = (self.nodes[parallel].span, "this runs its monitors again in every tick");
        for &child in &self.nodes[parallel].children {
            let is_monitor = is_monitor(child, self.nodes, self.module);
            self.polled(self.behaviours[child].success.cause().filter(|_| is_monitor), child, why);
        }
    }

    pub(super) fn awake_root(&mut self, template: &Template) {
        if !self.role.is_used && template.root_args.is_some() {
            let body = self.behaviours[template.body()];
            let why = (template.header.name.span, "this can end at once, and then begins again");
            self.polled(body.success.or(body.failure).cause(), template.body(), why);
        }
    }

    /// Reports a `cause` that every tick meets at `node`, with the place that explains why.
    fn polled(&mut self, cause: Option<Cause>, node: NodeIndex, (place, why): (Span, &str)) {
        let allowed = self.allowed[node];
        let Some(Cause { reason, span }) = cause else { return };
        let is_wanted = self.role.runs_every_frame || self.tally.is_some();
        if !is_wanted || allowed.contains(Lint::KeepsAwake) {
            return;
        }
        if let Reason::Parameter(at) = reason {
            self.polled.insert(at);
            return;
        }
        self.count(span, Some(reason));
        let (what, fix) = reason.explain(self.module);
        let mut help = Advice::new(format!("{fix}; or poll less often, with `every` on the tree"));
        if let Reason::Condition(leaf) = reason {
            let Name { text, span } = &self.leaves[leaf.index()].name;
            help = help
                .by(format!("Declare `{text}` `cached`"), [Change::Flag(*span, "cached", true)]);
        }
        if let Reason::Property(key) = reason {
            let Name { text, span } = &self.keys[key.index()].name;
            let title = format!("Make `{text}` a `blackboard` key, for the host to write");
            help = help.by(title, [Change::MakeKey(*span)]);
        }
        if let Some(root) = self.role.root {
            let Name { text, span } = &self.templates[root].header.name;
            help = help.by(format!("Tick `{text}` `every 100ms`"), [Change::Every(*span, "100ms")]);
        }
        let message = format!("{what} in every frame, which keeps agents awake");
        let entry = self.report.warn(Lint::KeepsAwake, allowed, span, message).help(help);
        if place != span {
            entry.related(place, why);
        }
    }

    /// Adds a place to the [`Tally`], if one is kept.
    pub(super) fn count(&mut self, span: Span, reason: Option<Reason>) {
        if let Some(tally) = &mut self.tally {
            tally.places.push((span, reason, self.role.runs_every_frame));
        }
    }
}
