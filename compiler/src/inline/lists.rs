//! The checks on lists that need to know which list each parameter stands for.

use treeherd_vm::Type;
use treeherd_vm::format::limits::LIST_ITEMS;
use treeherd_vm::format::{EnumDef, Id, Invocation, Kind, LeafId, LeafKind, Module, Op};

use super::Problem;
use crate::diagnostic::wording::count;
use crate::diagnostic::{Advice, Change, Code};
use crate::fold;
use crate::model::{Header, Name, TypeName};
use crate::source::Span;
use crate::template::Checked;

/// What is wrong with how the inlined node `kind` at `span` uses lists.
pub fn problem(kind: &Kind, span: Span, module: &Module, checked: &Checked) -> Option<Problem> {
    overflow(kind, module, &checked.keys).or_else(|| kept_list(kind, span, module, &checked.leaves))
}

/// The most items that the list which `code` reads can have.
pub fn most_items(code: &[Op], module: &Module) -> Option<usize> {
    match *code {
        [Op::List(list)] => Some(module.lists[list].items.len()),
        [Op::ListKey(key)] => module.keys[key].capacity().map(|it| it as usize),
        _ => None,
    }
}

/// A write that could never fit. `headers` are those of the keys that are not private.
fn overflow(kind: &Kind, module: &Module, headers: &[Header]) -> Option<Problem> {
    let id = kind.written_key()?;
    let key = &module.keys[id];
    let capacity = key.capacity()? as usize;
    let too_many =
        |items: usize| (items > capacity).then(|| (format!("cannot hold {items}"), Some(items)));
    let (consequence, needed) = match kind {
        Kind::SetItems(_, items) => too_many(items.len()),
        Kind::SetList(_, list) if matches!(list[..], [Op::List(_)]) => {
            too_many(most_items(list, module)?)
        }
        Kind::SetItem(_, [index, _]) => {
            let index: i32 = fold::constant(index)?.get();
            let needed = usize::try_from(index).ok().map(|it| it + 1);
            needed.is_none_or(|it| it > capacity).then(|| (format!("has no index {index}"), needed))
        }
        _ => None,
    }?;
    let mut help =
        Advice::new("the `n` of `list<type, n>` is the most items, and the first has index 0");
    if let (Some(items @ ..=LIST_ITEMS), Some(header)) = (needed, headers.get(id.index())) {
        let item = match key.ty {
            Type::Enum(id) if module.enums[id].name == EnumDef::TREES => TypeName::TREE.to_owned(),
            Type::Enum(id) => module.enums[id].name.clone(),
            ty => ty.to_string(),
        };
        let change = Change::Retype(header.name.span, format!("list<{item}, {items}>"));
        help = help.by(format!("Give it room for {items} items"), [change]);
    }
    let room = count(capacity, "item");
    let message = format!("`{}` has room for {room}, so it {consequence}", key.name);
    Some(Problem { code: Code::OutOfRange, message, help })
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
