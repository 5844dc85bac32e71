//! Writes one root's nodes in pre-order, with a stack of tasks in place of recursion.

use treeherd_vm::format::{
    Appearance, Expr, ExprLets, Id, Kind, Node, NodeId, NodeSource, Table, TreeDef,
};

use super::blocks::Ending;
use super::frames::{Caller, FrameIndex};
use super::run::Run;
use super::{Inliner, Origin, lists, source};
use crate::diagnostic::{Code, Lints, Stop};
use crate::limits;
use crate::model::NodeIndex;
use crate::source::Span;
use crate::template::{CheckedKind, Template, count_problem};

pub enum Task {
    /// Writes a template's `node`.
    Write { frame: FrameIndex, node: NodeIndex, depth: Depth },
    /// Writes the test of a `run` for the value of the type `tree` with this number.
    Test { run: Run, value: usize },
    /// Writes the copy of that tree.
    Copy { run: Run, value: usize },
    /// Ends the subtree of `id`, and drops all but the first `frames` uses of trees. The endings
    /// after the first `endings` are those of its children.
    Close { id: NodeId, span: Span, frames: usize, endings: usize },
}

/// How far below the root a node is.
#[derive(Clone, Copy)]
pub struct Depth {
    /// An `else if` adds none.
    levels: usize,
    /// The blocks of `on_abort`, `finally` and `then` that it is in.
    handlers: usize,
    /// How often the `for`s above it can run it in one tick.
    rounds: usize,
}

impl Depth {
    const BODY: Self = Self { levels: 1, handlers: 0, rounds: 1 };

    pub fn below(self) -> Self {
        Self { levels: self.levels + 1, ..self }
    }
}

/// A root under construction.
#[derive(Default)]
pub struct Root {
    nodes: Table<NodeId, Node>,
    sources: Vec<NodeSource>,
    pub origins: Table<NodeId, Origin>,
    appearances: Vec<Appearance>,
    lets: Vec<ExprLets>,
    pub tasks: Vec<Task>,
    /// Those of the complete subtrees whose parent is not.
    endings: Vec<Ending>,
}

impl<'a> Inliner<'a> {
    pub(super) fn root(&mut self, template: &'a Template, args: &[Expr]) -> Result<(), Stop> {
        let (header, mut root) = (&template.header, Root::default());
        let name = header.name.text.clone();
        let frame = self.enter(template, args.to_vec(), None)?;
        let id =
            self.add(&mut root, Kind::Tree(name.clone()), "", &header.doc, header.name.span)?;
        root.origins[id].allowed = header.allowed;
        root.tasks.push(Task::Close { id, span: header.name.span, frames: 0, endings: 0 });
        root.tasks.push(Task::Write { frame, node: template.body(), depth: Depth::BODY });
        while let Some(task) = root.tasks.pop() {
            match task {
                Task::Write { frame, node, depth } => self.write(&mut root, frame, node, depth)?,
                Task::Test { run, value } => self.write_test(&mut root, run, value)?,
                Task::Copy { run, value } => self.write_copy(&mut root, run, value)?,
                Task::Close { id, span, frames, endings } => {
                    let ending = self.close(&root.nodes[id].kind, span, &root.endings[endings..]);
                    root.endings.splice(endings.., [ending]);
                    root.nodes[id].end = NodeId::at(root.nodes.len());
                    self.frames.truncate(frames);
                }
            }
        }
        self.module.trees.add(TreeDef { name, every: template.every, nodes: root.nodes });
        self.origins.push(root.origins);
        self.descriptions.nodes.push(root.sources);
        self.descriptions.appearances.push(root.appearances);
        self.descriptions.lets.trees.push(root.lets);
        Ok(())
    }

    fn write(
        &mut self,
        root: &mut Root,
        frame: FrameIndex,
        index: NodeIndex,
        depth: Depth,
    ) -> Result<(), Stop> {
        let nodes = &self.frames[frame].template.nodes;
        let node = &nodes[index];
        if let CheckedKind::Run { tree, ty, written } = &node.kind {
            return self.write_run(
                root,
                tree,
                (*ty, *written),
                Caller { frame, node: index },
                depth,
            );
        }
        let id = self.open(root, depth, node.span)?;
        let mut allowed = node.allowed();
        let mut then = |frame, node, depth| root.tasks.push(Task::Write { frame, node, depth });

        let kind = match &node.kind {
            CheckedKind::Plain { kind, .. } => {
                let mut kind = self.kind(kind, frame, node.span)?;
                root.lets.extend(self.remove_marks(id, &mut kind));
                self.check_use(&kind, node.children.len(), frame, node.span);
                let rounds = self.rounds_below(&kind, depth, node.span)?;
                for (position, &child) in node.children.iter().enumerate().rev() {
                    let is_chain =
                        position == 1 && node.kind.is_choice() && nodes[child].kind.is_choice();
                    let is_handler = position == 1 && kind.has_handler();
                    let levels = depth.levels + usize::from(!is_chain);
                    let handlers = depth.handlers + usize::from(is_handler);
                    then(frame, child, Depth { levels, handlers, rounds });
                }
                kind
            }
            CheckedKind::Use { template, args } => {
                let template = &self.checked.templates[*template];
                let args = args.iter().map(|arg| self.code(arg, frame, node.span));
                let args = args.collect::<Result<_, _>>()?;
                let inner = self.enter(template, args, Some(Caller { frame, node: index }))?;
                then(inner, template.body(), depth.below());
                allowed = allowed.with(template.header.allowed);
                Kind::Tree(template.header.name.text.clone())
            }
            // It is wrapped as a tree is, so that `parallel` never takes the block for a monitor.
            CheckedKind::Block(name) => {
                let Caller { frame, node } = self.frames[frame].caller.ok_or(Stop)?;
                then(frame, self.frames[frame].template.nodes[node].children[0], depth.below());
                Kind::Tree(name.clone())
            }
            CheckedKind::Run { .. } | CheckedKind::Broken => return Err(Stop),
        };
        self.show_as(root, node.appearance().clone())?;
        self.add(root, kind, node.label(), node.doc(), node.span)?;
        root.origins[id].allowed = allowed;
        Ok(())
    }

    /// Begins the node that is added next. The tasks that are pushed after this are its children.
    pub(super) fn open(
        &mut self,
        root: &mut Root,
        depth: Depth,
        span: Span,
    ) -> Result<NodeId, Stop> {
        limits::DEPTH.check(depth.levels, span, self.report)?;
        limits::HANDLERS.check(depth.handlers, span, self.report)?;
        let id = NodeId::at(root.nodes.len());
        let (frames, endings) = (self.frames.len(), root.endings.len());
        root.tasks.push(Task::Close { id, span, frames, endings });
        Ok(id)
    }

    /// Sets the appearance of the node that is added next.
    pub(super) fn show_as(&mut self, root: &mut Root, appearance: Appearance) -> Result<(), Stop> {
        if appearance != Appearance::Itself {
            self.text.spend(appearance.size(), self.use_site(0), self.report)?;
            root.appearances.resize(root.nodes.len(), Appearance::Itself);
            root.appearances.push(appearance);
        }
        Ok(())
    }

    /// Reports what is wrong with the node `kind`, now that its tree's arguments are known.
    fn check_use(&mut self, kind: &Kind, children: usize, frame: FrameIndex, span: Span) {
        let site = self.use_site(frame);
        if let Some(problem) = count_problem(kind, children) {
            self.report.error(Code::OutOfRange, span, problem).related(site, "in this use");
        }
        if let Some(problem) = lists::problem(kind, span, &self.module, self.checked) {
            self.error_in_use(problem, frame, span);
        }
    }

    /// The [`Depth::rounds`] of the children of `kind`.
    fn rounds_below(&mut self, kind: &Kind, depth: Depth, span: Span) -> Result<usize, Stop> {
        let Kind::For(_, list) = kind else { return Ok(depth.rounds) };
        let items = lists::most_items(list, &self.module).unwrap_or(1).max(1);
        let rounds = depth.rounds.saturating_mul(items);
        limits::FOR_ROUNDS.check(rounds, span, self.report).map(|()| rounds)
    }

    pub(super) fn add(
        &mut self,
        root: &mut Root,
        kind: Kind,
        label: &str,
        doc: &str,
        span: Span,
    ) -> Result<NodeId, Stop> {
        // No one node is to blame for a tree's size, so these point at the root's name.
        let whole = self.use_site(0);
        limits::NODES.check(root.nodes.len() + 1, whole, self.report)?;
        self.nodes.spend(1, whole, self.report)?;
        let name = if let Kind::Tree(name) = &kind { name.len() } else { 0 };
        self.text.spend(name + label.len() + doc.len(), whole, self.report)?;

        root.sources.push(source(self.sources, span, doc));
        root.origins.add(Origin { span, allowed: Lints::default() });
        Ok(root.nodes.add(Node { kind, end: NodeId::ROOT, label: label.to_owned() }))
    }
}
