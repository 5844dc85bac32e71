//! The item of a `for`, which is a name only in its body.
//!
//! Nodes are checked children first, but the item's type comes from the list. So a `for`'s list is
//! checked when the first node of its body is reached.

use std::collections::HashMap;

use treeherd_vm::Type;
use treeherd_vm::format::Kind;

use super::Checker;
use super::scope::LocalInfo;
use super::types::Sort;
use crate::diagnostic::{Code, Lints};
use crate::model::{Body, Expr, Name, NodeIndex, NodeKind};
use crate::source::Span;
use crate::template::{CheckedKind, Local};

/// The `for`s of one body.
pub struct Loops {
    /// The innermost that each node is in the body of.
    around: Vec<Option<NodeIndex>>,
    all: HashMap<NodeIndex, Loop>,
    /// Those whose items are in scope, outermost first, each with the item that it hides.
    open: Vec<(NodeIndex, Option<(usize, Span)>)>,
    /// The items so far, in the order of their locals.
    pub items: Vec<(Name, Type)>,
}

struct Loop {
    keyword: Span,
    item: Name,
    list: Expr,
    allowed: Lints,
    is_open: bool,
    /// The position of its item among the locals, once its list has been checked.
    local: Option<usize>,
    checked: Option<CheckedKind>,
}

impl Loops {
    /// `allowed` has the lints that are allowed at each node.
    pub fn of(body: &Body, allowed: &[Lints]) -> Self {
        let (mut around, mut all) = (vec![None; body.len()], HashMap::new());
        for (index, node) in body.iter().enumerate().rev() {
            let mut inner = around[index];
            if let NodeKind::For(item, list) = &node.kind {
                let (item, list, allowed) = ((**item).clone(), list.clone(), allowed[index]);
                all.insert(
                    index,
                    Loop {
                        keyword: node.span,
                        item,
                        list,
                        allowed,
                        is_open: false,
                        local: None,
                        checked: None,
                    },
                );
                inner = Some(index);
            }
            node.children.iter().for_each(|&child| around[child] = inner);
        }
        Self { around, all, open: Vec::new(), items: Vec::new() }
    }

    /// What the node at `index` does, if it is a `for` whose body has been checked.
    pub fn take(&mut self, index: NodeIndex) -> Option<CheckedKind> {
        self.all.get_mut(&index)?.checked.take()
    }
}

impl Checker<'_> {
    /// Puts in scope just the items that the node at `index` can read.
    pub(super) fn enter_loops(&mut self, loops: &mut Loops, index: NodeIndex) {
        let (mut closed, mut outer) = (Vec::new(), loops.around[index]);
        while let Some(at) = outer.filter(|at| !loops.all[at].is_open) {
            closed.push(at);
            outer = loops.around[at];
        }
        while let Some((at, hidden)) = loops.open.pop_if(|(at, _)| Some(*at) != outer) {
            let Some(left) = loops.all.get_mut(&at) else { continue };
            left.is_open = false;
            self.locals.items.replace(&left.item.text, hidden);
        }
        for at in closed.into_iter().rev() {
            let Some(entered) = loops.all.get_mut(&at) else { continue };
            entered.is_open = true;
            let local =
                entered.local.unwrap_or_else(|| self.declare_item(entered, &mut loops.items));
            let Name { text, span } = &entered.item;
            loops.open.push((at, self.locals.items.replace(text, Some((local, *span)))));
        }
    }

    /// Checks the list of a `for`, and gives the position of its item among the locals.
    fn declare_item(&mut self, def: &mut Loop, items: &mut Vec<(Name, Type)>) -> usize {
        (self.allowed, self.read_constant) = (def.allowed, false);
        let list = self.operand(&def.list);
        let is_count = list.value.number().is_some() || list.value.ty() == Some(Type::Int);
        let help = "to run something `n` times, write `repeat n { ... }`";
        let (span, list) = (list.span, self.any_list(list, is_count.then_some(help)));
        if is_count {
            let head = def.keyword.to(span.before());
            self.report.earlier(Code::Type, span).fix("Change to `repeat`", [(head, "repeat ")]);
        }

        let at = self.locals.list.len();
        let sort = list.as_ref().map_or(Sort::Unknown, |&(ty, _)| Sort::Value(ty));
        self.locals.list.push(LocalInfo { is_item: true, ..LocalInfo::new(def.item.span, sort) });
        self.observe_sort(&def.item, sort);
        items.push((def.item.clone(), sort.typing().1));
        def.local = Some(at);
        def.checked = list.map(|(_, code)| CheckedKind::Plain {
            kind: Kind::For(Local(at).key(), code),
            tunable: self.read_constant,
        });
        at
    }
}
