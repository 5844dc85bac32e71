//! The checks on lists that need to know which list each parameter stands for.

use treeherd_vm::format::{Id, Invocation, Kind, LeafId, LeafKind, Module, Op};

use super::Problem;
use crate::diagnostic::wording::count;
use crate::diagnostic::{Advice, Change, Code};
use crate::fold;
use crate::model::{Header, Name};
use crate::source::Span;

/// What is wrong with how the inlined node `kind` at `span` uses lists.
pub fn problem(kind: &Kind, span: Span, module: &Module, leaves: &[Header]) -> Option<Problem> {
    overflow(kind, module).or_else(|| kept_list(kind, span, module, leaves))
}

/// The most items that the list which `code` reads can have.
pub fn most_items(code: &[Op], module: &Module) -> Option<usize> {
    match *code {
        [Op::List(list)] => Some(module.lists[list].items.len()),
        [Op::ListKey(key)] => module.keys[key].capacity().map(|it| it as usize),
        _ => None,
    }
}

/// A write that could never fit.
fn overflow(kind: &Kind, module: &Module) -> Option<Problem> {
    let key = &module.keys[kind.written_key()?];
    let capacity = key.capacity()? as usize;
    let too_many = |items: usize| (items > capacity).then(|| format!("cannot hold {items}"));
    let consequence = match kind {
        Kind::SetItems(_, items) => too_many(items.len()),
        Kind::SetList(_, list) if matches!(list[..], [Op::List(_)]) => {
            too_many(most_items(list, module)?)
        }
        Kind::SetItem(_, [index, _]) => {
            let index: i32 = fold::constant(index)?.get();
            (!(0..capacity as i32).contains(&index)).then(|| format!("has no index {index}"))
        }
        _ => None,
    }?;
    let room = count(capacity, "item");
    Some(Problem {
        code: Code::OutOfRange,
        message: format!("`{}` has room for {room}, so it {consequence}", key.name),
        help: "the `n` of `list<type, n>` is the most items, and the first has index 0".into(),
    })
}

/// A list key as an argument that the VM would have to keep a copy of.
fn kept_list(kind: &Kind, span: Span, module: &Module, leaves: &[Header]) -> Option<Problem> {
    let is_cached = |leaf: &LeafId| module.leaves[*leaf].kind == LeafKind::CachedCondition;
    let has_list_key =
        |call: &&Invocation| call.args.iter().any(|it| matches!(it[..], [Op::ListKey(_)]));
    let called = kind.invocation().filter(has_list_key).map(|call| call.leaf);
    let (keeper, help) = if called.is_some() && matches!(kind, Kind::Finally(_)) {
        let help = "write `do { ... } finally { Instant(list) }`, which reads it at the end";
        (
            "`finally`".to_owned(),
            Advice::new(help).by("Change to `do` and `finally`", [Change::MakeDo(span)]),
        )
    } else {
        let asked = kind.exprs().flat_map(|code| asked_with_list_key(code, module));
        let Name { text: name, span } =
            &leaves[called.into_iter().chain(asked).find(is_cached)?.index()].name;
        let help = "pass it `len(list)` or an item, or declare it without `cached`";
        let change = Change::Flag(*span, "cached", false);
        let help = Advice::new(help).by(format!("Declare `{name}` without `cached`"), [change]);
        (format!("the `cached` condition `{name}`"), help)
    };
    let message = format!("{keeper} keeps its arguments, so it cannot be given a list key");
    Some(Problem { code: Code::Type, message, help })
}

/// The conditions in `code` that have a list key for an argument.
fn asked_with_list_key(code: &[Op], module: &Module) -> Vec<LeafId> {
    let is_list_key = |op: &Op| matches!(op, Op::ListKey(_));
    let (mut asked, mut stack) = (Vec::new(), Vec::new());
    if !code.iter().any(is_list_key) {
        return asked;
    }
    for op in code {
        let first = stack.len() - op.operands(module);
        if let Op::Ask(leaf) = *op
            && stack[first..].contains(&true)
        {
            asked.push(leaf);
        }
        stack.splice(first.., [is_list_key(op)]);
    }
    asked
}
