//! Trees that are named instead of used: `become`, the type `tree`, and `run`.

use treeherd_vm::Type;
use treeherd_vm::format::{EnumDef, Kind, Raw};

use super::scope::{Scope, Symbol};
use super::{Checker, Value, trees};
use crate::diagnostic::{Advice, Change, Code};
use crate::model::{Expr, Header, Name, NodeKind, Term, TermKind, Tree};
use crate::source::Span;
use crate::template::CheckedKind;
use crate::{fold, graph};

const NONE: &str = "none";

/// What each tree can be named for. Constants and keys need this before any tree is checked.
pub struct Roots {
    trees: Vec<(Name, Standing)>,
    /// The enum for the type `tree`, once something has needed it.
    pub(super) ty: Option<Type>,
}

#[derive(Clone, Copy)]
enum Standing {
    /// It is the value of the type `tree` with this number.
    Value(u32),
    /// It can be a root, but has this `run` in it, perhaps by way of a subtree.
    Runs(Span),
    /// It has this parameter without a default.
    Needs(Span),
    /// It can be a root, but its name means no tree.
    CalledNone,
}

impl Roots {
    pub fn of(trees: &[Tree], scope: &Scope) -> Self {
        let own_run = |tree: &Tree| {
            tree.body.iter().find(|node| matches!(node.kind, NodeKind::Run(_))).map(|it| it.span)
        };
        let mut runs = Vec::from_iter(trees.iter().map(own_run));
        if runs.iter().any(Option::is_some) {
            let edges = Vec::from_iter(trees.iter().map(|tree| trees::uses(tree, scope)));
            // Cycles are reported when the trees are checked.
            for at in graph::dependencies_first(&edges, |_| {}) {
                runs[at] = runs[at].or(edges[at].iter().find_map(|edge| runs[edge.to]));
            }
        }
        let mut values = 0;
        let standing = |(tree, run): (&Tree, Option<Span>)| {
            let name = tree.signature.header.name.clone();
            let needed = tree.signature.params.iter().find(|param| param.value.is_none());
            let standing = match (needed, run) {
                (Some(param), _) => Standing::Needs(param.header.name.span),
                (None, Some(run)) => Standing::Runs(run),
                (None, None) if name.text == NONE => Standing::CalledNone,
                (None, None) => {
                    values += 1;
                    Standing::Value(values)
                }
            };
            (name, standing)
        };
        Self { trees: trees.iter().zip(runs).map(standing).collect(), ty: None }
    }

    /// Whether the program has used the type `tree` so far.
    pub fn has_type(&self) -> bool {
        self.ty.is_some()
    }

    /// Whether `ty` is the type `tree`.
    pub fn is_type(&self, ty: Type) -> bool {
        self.ty == Some(ty)
    }
}

impl Checker<'_> {
    /// The type `tree`, which is needed at `span`. The first call adds its enum to the module.
    pub(super) fn tree_type(&mut self, span: Span) -> Type {
        if let Some(ty) = self.roots.ty {
            return ty;
        }
        let trees = &self.roots.trees;
        let values = (0..trees.len()).filter(|&at| matches!(trees[at].1, Standing::Value(_)));
        self.out.runnable = values.collect();
        let names = self.out.runnable.iter().map(|&at| trees[at].0.text.clone());
        let variants = [NONE.to_owned()].into_iter().chain(names).collect();
        let name = Name { text: EnumDef::TREES.to_owned(), span };
        let id = self.out.module.enums.add(EnumDef { name: name.text.clone(), variants });
        self.out.enums.push(Header::generated(name, String::new()));
        self.variants.push(None);
        *self.roots.ty.insert(Type::Enum(id))
    }

    /// The tree at `at`, named as a value at `span`.
    pub(super) fn tree_value(&mut self, at: usize, span: Span) -> Option<Value> {
        let (Name { text: name, .. }, standing) = &self.roots.trees[at];
        let (why, (place, what), help) = match *standing {
            Standing::Value(number) => {
                return Some(Value::constant(self.tree_type(span), Raw::from_word(number)));
            }
            Standing::CalledNone => return Some(Value::None),
            Standing::Runs(run) => (
                "it has a `run` in it",
                (run, "this holds a copy of every tree that is a value, so it cannot be in one"),
                format!("use `{name}` as a node, or write `become {name}`"),
            ),
            Standing::Needs(param) => (
                "nothing would give it its arguments",
                (param, "this has no default"),
                format!("wrap it in a tree with no parameters, as in `tree Job {{ {name}(...) }}`"),
            ),
        };
        let message = format!("the tree `{name}` cannot be a value, because {why}");
        self.report.error(Code::Type, span, message).related(place, what).help(help);
        None
    }

    /// The value of the tree that a format without bare names gives as text.
    pub(super) fn tree_named(&mut self, name: &str, span: Span) -> Option<Raw> {
        let at = self.find_tree(name, span, None)?;
        let Value::Typed(_, code) = self.tree_value(at, span)? else { return None };
        fold::constant(&code)
    }

    /// The tree called `name`, which may follow the keyword of a `become`.
    fn find_tree(&mut self, name: &str, span: Span, keyword: Option<Span>) -> Option<usize> {
        if let Some(Symbol::Tree(at)) = self.scope.nodes.get(name) {
            self.observe(Symbol::Tree(at), name, span);
            return Some(at);
        }
        let sort = match self.find_value(name) {
            Some(Symbol::Key(at)) => self.key_sorts.get(at).copied(),
            Some(Symbol::Local(at)) => Some(self.locals.list[at].sort),
            _ => None,
        };
        let help = sort.filter(|it| self.roots.is_type(it.typing().1)).map(|_| {
            let help =
                format!("write `run {name}`, or name each tree: `when {name} == A {{ become A }}`");
            let run = |keyword| Change::rename(keyword, Some("become"), "run");
            Advice::new(help).by(
                "Change to `run`",
                keyword.into_iter().flat_map(|it| [run(it), Change::MakeDynamic(span)]),
            )
        });
        self.not_found((name, span), "a tree", &[], |_, it| matches!(it, Symbol::Tree(_)))
            .help_with(|| help);
        None
    }

    /// `become name`.
    pub(super) fn new_root(
        &mut self,
        Name { text: name, span }: &Name,
        keyword: Span,
    ) -> Option<Kind> {
        let at = self.find_tree(name, *span, Some(keyword))?;
        if let Standing::Needs(param) = self.roots.trees[at].1 {
            self.report
                .error(Code::Type, *span, format!("`{name}` cannot be the root of an agent"))
                .related(param, "this has no default")
                .help(format!(
                    "wrap it in a tree with no parameters, as in `tree Main {{ {name}(...) }}`"
                ));
            return None;
        }
        self.out.become_targets.insert(at);
        Some(Kind::Become(name.clone()))
    }

    /// `run tree`, which begins at `keyword`.
    pub(super) fn run(&mut self, tree: &Expr, keyword: Span) -> Option<CheckedKind> {
        let (written, ty) = (tree.span(), self.tree_type(tree.span()));
        let code = self.expr(tree, ty);
        if let [Term { kind: TermKind::Name(name), .. }] = &tree.0[..]
            && let Some(Symbol::Tree(at)) = self.scope.nodes.get(name)
            && let Standing::Runs(_) = self.roots.trees[at].1
        {
            self.report
                .earlier(Code::Type, written)
                .fix(format!("Use `{name}` as a node"), [(keyword.to(written), &**name)])
                .fix("Change to `become`", [(keyword, "become")]);
        }
        Some(CheckedKind::Run { tree: code?, ty, written })
    }
}
