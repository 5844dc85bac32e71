//! The forms of `set`.

use treeherd_vm::Type;
use treeherd_vm::format::{Binary, Expr as Bytecode, KeyId, Kind, Op, Unary};

use super::scope::Symbol;
use super::types::Sort;
use super::{Checker, Value};
use crate::diagnostic::{Advice, Change, Code};
use crate::model::{Assignment, Expr, Name, Operator, Term, TermKind};
use crate::source::Span;
use crate::template::{Local, is_repeatable};

impl Checker<'_> {
    pub(super) fn set(&mut self, assignment: &Assignment) -> Option<Kind> {
        let Assignment { key: name, index, operator, value } = assignment;
        let Some(target) = self.target(name) else {
            // These may have mistakes of their own.
            index.iter().for_each(|index| drop(self.operand(index)));
            let value = self.operand(value).value;
            if let (None, Some(ty)) = (index, self.plain_type_of(&value)) {
                self.offer_key(name.span, self.type_name(ty));
            }
            return None;
        };
        let key = target.key()?;
        if let Value::TypedList(ty, _) = target {
            return self.set_list(key, ty, assignment);
        }
        if index.is_some() {
            let message = format!("`{}` is {}, not a list", name.text, self.describe(&target));
            self.report.error(Code::Type, name.span, message);
            return None;
        }
        let ty = target.ty().unwrap_or(Type::Duration);
        let Some(operator) = *operator else { return Some(Kind::Set(key, self.expr(value, ty)?)) };
        let mut old = Expr::name(name);
        if let Value::Timer(_) = target {
            let left = TermKind::Unary(Unary::Convert(Type::Duration));
            old.0.push(Term { kind: left, span: name.span });
        }
        Some(Kind::Set(key, self.expr(&old.join(Operator::Binary(operator), value.clone()), ty)?))
    }

    /// A reading of the key that `set` is to write.
    fn target(&mut self, key: &Name) -> Option<Value> {
        let is_writable = |this: &Self, symbol| match symbol {
            Symbol::Local(at) => {
                let sort = this.locals.list[at].sort;
                sort.is_out() || sort == Sort::Unknown
            }
            _ => matches!(symbol, Symbol::Key(_)),
        };
        let help = match self.find_value(&key.text) {
            Some(symbol) if is_writable(self, symbol) => {
                return self.name(Some(symbol), &key.text, key.span);
            }
            Some(Symbol::Local(at)) if self.locals.list[at].is_item => {
                Some("it is a copy; to change the list, write `set list[index] = ...`".into())
            }
            Some(Symbol::Local(at)) => {
                let help = format!("to write it, declare it as `out {}: ...`", key.text);
                let local = &self.locals.list[at];
                let can_be_out = local.sort.as_out().is_some();
                let change = can_be_out.then_some(Change::Flag(local.declared, "out", true));
                Some(
                    Advice::new(help).by(format!("Make `{}` an `out` parameter", key.text), change),
                )
            }
            _ => None,
        };
        self.not_found((&key.text, key.span), "a key", &[], is_writable).help_with(|| help);
        None
    }

    /// The code of the `i` of `set list[i] += x`, which is evaluated twice.
    fn repeated_index(&mut self, index: &Expr) -> Option<Bytecode> {
        let code = self.expr(index, Type::Int)?;
        self.require_repeatable(&code, index.span()).then_some(code)
    }

    /// Whether `code`, at `span`, can be the index of a `+=` or `-=`. If it reads a parameter, that is
    /// left to each use of the tree.
    pub(super) fn require_repeatable(&mut self, code: &[Op], span: Span) -> bool {
        for Local(at) in code.iter().filter_map(|op| Local::of(op.key()?)) {
            self.locals.list[at].is_repeated = true;
        }
        let can_repeat = code.iter().all(|&op| is_repeatable(op, &self.out.module));
        if !can_repeat {
            let message =
                "the index of a `+=` or `-=` is read twice, so it cannot draw or ask the host";
            self.report
                .error(Code::Type, span, message)
                .help("put it in a key first, as in `set i = ...  set list[i] += 1`");
        }
        can_repeat
    }

    /// An assignment to the list `key`, whose items are of type `ty`.
    fn set_list(&mut self, key: KeyId, ty: Type, assignment: &Assignment) -> Option<Kind> {
        let Assignment { key: Name { text: name, span }, index, operator, value } = assignment;
        if let (Some(index), Some(operator)) = (index, operator) {
            let mut old = Expr::name(&assignment.key);
            old.0.extend(index.0.iter().cloned());
            old.0.push(Term { kind: TermKind::Index, span: span.to(index.span()) });
            let item = self.expr(&old.join(Operator::Binary(*operator), value.clone()), ty);
            return Some(Kind::SetItem(key, [self.repeated_index(index)?, item?]));
        }
        let is_literal = matches!(value.0.last(), Some(Term { kind: TermKind::List(_), .. }));
        let value = self.operand(value);
        let is_vector = matches!(ty, Type::Vec2 | Type::Vec3);
        let (message, help) = match (index, operator, &value.value) {
            (None, None, &Value::List(list)) if is_literal => {
                let items = std::mem::take(&mut self.written_lists[list]).into_iter();
                // Every item is checked, also after one with an error.
                let items = Vec::from_iter(items.map(|item| self.coerce(item, ty)));
                return Some(Kind::SetItems(key, items.into_iter().collect::<Option<_>>()?));
            }
            (None, None, _) => return Some(Kind::SetList(key, self.fit(value, Sort::List(ty))?)),
            (Some(index), ..) => {
                let (index, item) = (self.expr(index, Type::Int), self.coerce(value, ty));
                return Some(Kind::SetItem(key, [index?, item?]));
            }
            (None, Some(Binary::Add), Value::TypedList(..) | Value::List(_))
                if !is_vector || matches!(value.value, Value::TypedList(..)) =>
            {
                (
                    "`+=` adds one item to a list, not several".to_owned(),
                    Advice::new(format!("write `for item in ... {{ set {name} += item }}`"))
                        .by("Add each item, in a `for`", [Change::ForEach(value.span, "item")]),
                )
            }
            (None, Some(Binary::Add), _) => {
                return Some(Kind::Append(key, self.coerce(value, ty)?));
            }
            (None, Some(_), _) => (
                "`-=` cannot take an item out of a list".to_owned(),
                Advice::new(format!(
                    "empty it with `set {name} = []`, or copy the items to keep to another list"
                ))
                .by(
                    "Empty the whole list",
                    [Change::Replace(span.after().to(value.span), " = []".to_owned())],
                ),
            ),
        };
        self.report.error(Code::Type, *span, message).help(help);
        None
    }
}
