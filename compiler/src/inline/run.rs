//! Writes `run job` as `when job == A { A } else when job == B { B } ...`.

use std::rc::Rc;

use treeherd_vm::Type;
use treeherd_vm::format::{Appearance, Binary, Category, Expr, Kind, Op, Raw};

use super::frames::Caller;
use super::tree::{Depth, Root, Task};
use super::{Inliner, Problem};
use crate::diagnostic::wording::count;
use crate::diagnostic::{Code, Lints, Stop};
use crate::source::Span;
use crate::template::is_repeatable;
use crate::{fold, marks};

/// A `run` that is being written. It is cheap to clone.
#[derive(Clone)]
pub struct Run {
    at: Caller,
    depth: Depth,
    /// The code that gives the tree, its type, and how it is written.
    tree: Rc<Expr>,
    ty: Type,
    text: Rc<str>,
    /// The first and the last of the values that it can give, apart from `none`.
    first: usize,
    last: usize,
}

impl Inliner<'_> {
    /// Begins the `run` at `at`, whose expression `tree` is a `ty` and is `written` there.
    pub(super) fn write_run(
        &mut self,
        root: &mut Root,
        tree: &[Op],
        (ty, written): (Type, Span),
        at: Caller,
        depth: Depth,
    ) -> Result<(), Stop> {
        let node = &self.frames[at.frame].template.nodes[at.node];
        let mut tree = self.code(tree, at.frame, node.span)?;
        marks::remove(&mut tree, &self.module);
        if !tree.iter().all(|&op| is_repeatable(op, &self.module)) {
            let message = "`run` reads this again and again, so it cannot draw or ask the host";
            let help = "put the tree in a key first, as in `set job = ...  run job`";
            let problem =
                Problem { code: Code::Type, message: message.to_owned(), help: help.into() };
            self.error_in_use(problem, at.frame, written);
        }
        let (first, last) = match fold::constant(&tree).map(|it| it.word() as usize) {
            Some(value) => (value.max(1), value),
            None => (1, self.checked.runnable.len()),
        };
        let words = self.sources[written.file].text()[written.range()].split_whitespace();
        let text = Vec::from_iter(words).join(" ").trim_matches('"').into();
        let run = Run { at, depth, tree: Rc::new(tree), ty, text, first, last };
        if first > last {
            self.open(root, depth, node.span)?;
            self.show_as(root, run.appearance(String::new()))?;
            return self.add(root, Kind::Failure, node.label(), node.doc(), node.span).map(drop);
        }
        self.last_run = (first < last).then_some(node.span).or(self.last_run);
        self.write_test(root, run, first)
    }

    /// Writes `when tree == value`.
    pub(super) fn write_test(
        &mut self,
        root: &mut Root,
        run: Run,
        value: usize,
    ) -> Result<(), Stop> {
        let node = &self.frames[run.at.frame].template.nodes[run.at.node];
        self.open(root, run.depth, node.span)?;
        self.operations.spend(run.tree.len() + 2, node.span, self.report)?;
        let wanted = vec![Op::Const(run.ty, Raw::from_word(value as u32))];
        let mut test = fold::apply(Op::Binary(Binary::Equal), vec![run.tree.to_vec(), wanted]);
        self.guard_remote_tests(&mut test, run.at.frame, node.span)?;

        let name = &self.checked.templates[self.checked.runnable[value - 1]].header.name.text;
        let shown = format!("{} == {name}", run.text);
        let (appearance, label, doc) = if value == run.first {
            (run.appearance(shown), node.label(), node.doc())
        } else {
            (Appearance::Test(shown), "", "")
        };
        if value < run.last {
            root.tasks.push(Task::Test { run: run.clone(), value: value + 1 });
        }
        root.tasks.push(Task::Copy { run, value });
        self.show_as(root, appearance)?;
        self.add(root, Kind::When(test), label, doc, node.span).map(drop)
    }

    /// Writes a use of the tree `value`.
    pub(super) fn write_copy(
        &mut self,
        root: &mut Root,
        run: Run,
        value: usize,
    ) -> Result<(), Stop> {
        let span = self.frames[run.at.frame].template.nodes[run.at.node].span;
        let (template, depth) =
            (&self.checked.templates[self.checked.runnable[value - 1]], run.depth.below());
        self.open(root, depth, span)?;
        let args = template.root_args.clone().ok_or(Stop)?;
        self.operations.spend(args.len(), span, self.report)?;
        let frame = self.enter(template, args, Some(run.at))?;
        root.tasks.push(Task::Write { frame, node: template.body(), depth: depth.below() });
        let id = self.add(root, Kind::Tree(template.header.name.text.clone()), "", "", span)?;
        // Nothing says that this tree is ever run here.
        root.origins[id].allowed = Lints::ALL;
        Ok(())
    }

    /// Adds to the error for a limit that the copies which a `run` makes are counted.
    pub(super) fn explain_copies(&mut self) {
        let Some(run) = self.last_run else { return };
        let trees = count(self.checked.runnable.len(), "tree");
        self.report
            .latest(Code::Limit)
            .related(
                run,
                format!("each `run` holds a copy of the {trees} that it can run, and these count"),
            )
            .help("use fewer `run`s, or choose among a few trees with `when job == A { A }`");
    }
}

impl Run {
    /// That of its first node, whose own test is shown as `test`.
    fn appearance(&self, test: String) -> Appearance {
        let text = format!("run {}", self.text);
        Appearance::Written { text, category: Category::Composite, test }
    }
}
