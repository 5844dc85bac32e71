//! Reading lists: their length and their items.

use treeherd_vm::Type;
use treeherd_vm::format::{Expr, Op, Raw};

use super::number::Number;
use super::types::Sort;
use super::{Checker, Operand, Value};
use crate::diagnostic::wording::count;
use crate::diagnostic::{Change, Code};
use crate::fold;
use crate::source::Span;
use crate::template::Local;

impl Checker<'_> {
    /// The value of `[items]`.
    pub(super) fn written_list(&mut self, items: Vec<Operand>) -> Value {
        self.written_lists.push(items);
        Value::List(self.written_lists.len() - 1)
    }

    /// The type of the items and the code of `operand`, where a list of any type will do.
    pub(super) fn any_list(
        &mut self,
        operand: Operand,
        help: Option<&str>,
    ) -> Option<(Type, Expr)> {
        match operand.value {
            Value::TypedList(ty, code) => Some((ty, code)),
            Value::List(list) => {
                let ty = match self.natural_types.get(&list) {
                    Some(&known) => known,
                    None => self.natural_item_type(list, &operand),
                };
                self.natural_types.insert(list, ty);
                Some((ty?, self.fit(operand, Sort::List(ty?))?))
            }
            Value::Unknown => None,
            _ => {
                self.mismatch(&operand, "a list").help_with(|| help);
                None
            }
        }
    }

    /// The type that the items of a written list have where nothing asks for one.
    fn natural_item_type(&mut self, list: usize, whole: &Operand) -> Option<Type> {
        let values = self.written_lists[list].iter().map(|item| &item.value);
        if values.clone().any(|value| matches!(value, Value::Unknown)) {
            return None;
        }
        let number = values.clone().filter_map(Value::number).reduce(Number::wider);
        let ty = values.clone().find_map(|value| self.evident_type(value));
        let ty = ty.or(values.clone().any(|it| matches!(it, Value::None)).then_some(Type::Handle));
        let ty = ty.or(number.map(Number::natural_type));
        if ty.is_none() {
            self.report
                .error(Code::Type, whole.span, "nothing says what type this list has")
                .help("declare it with one, as in `const STOPS: list<int> = []`");
        }
        ty
    }

    /// The type of `value` if it has one, or if only one could suit it.
    pub(super) fn evident_type(&self, value: &Value) -> Option<Type> {
        match *value {
            Value::Word(_) => Some(Type::String),
            Value::List(parts) if self.written_lists[parts].len() == 2 => Some(Type::Vec2),
            Value::List(parts) if self.written_lists[parts].len() == 3 => Some(Type::Vec3),
            _ => value.ty(),
        }
    }

    /// `len(list)`.
    pub(super) fn length(&mut self, list: Operand) -> Option<Value> {
        if matches!(list.value, Value::List(at) if self.written_lists[at].is_empty()) {
            return Some(Value::constant(Type::Int, Raw::ZERO));
        }
        let is_vector = matches!(list.value.ty(), Some(Type::Vec2 | Type::Vec3));
        let (_, mut code) =
            self.any_list(list, is_vector.then_some("for a vector, write `length(v)`"))?;
        fold::push_with_lists(&mut code, 0, Op::Length, &self.out.module);
        Some(Value::Typed(Type::Int, code))
    }

    /// `list[index]`, which is written at `whole`.
    pub(super) fn item(&mut self, list: Operand, index: Operand, whole: Span) -> Option<Value> {
        let is_vector = matches!(list.value.ty(), Some(Type::Vec2 | Type::Vec3));
        let help = is_vector.then_some("a vector's components are `v.x`, `v.y` and `v.z`");
        let (span, vector) = (index.span, list.span);
        let components = if list.value.ty() == Some(Type::Vec3) {
            &[".x", ".y", ".z"][..]
        } else {
            &[".x", ".y"]
        };
        let (list, index) = (self.any_list(list, help), self.coerce(index, Type::Int));
        let position = index.as_deref().and_then(fold::constant).filter(|_| is_vector);
        if let Some(&component) = position.and_then(|at| components.get(at.word() as usize)) {
            let brackets = vector.after().to(whole.after());
            self.report
                .earlier(Code::Type, vector)
                .fix(format!("Change to `{component}`"), [(brackets, component)]);
        }
        let ((ty, mut code), index) = (list?, index?);
        if let Some(problem) = self.index_problem(&code, &index) {
            let has_room = !matches!(code[..], [Op::List(list)] if self.out.module.lists[list].items.is_empty());
            let length =
                [Change::before(span, "len("), Change::Copy { from: vector, to: span.before() }];
            let last = length.into_iter().chain([Change::Replace(span, ") - 1".to_owned())]);
            self.report
                .error(Code::OutOfRange, span, problem)
                .help("the first item is `list[0]`, and the last is `list[len(list) - 1]`")
                .offer("Read the last item", last.filter(|_| has_room));
            return None;
        }
        let last_operand = code.len();
        code.extend(index);
        fold::push_with_lists(&mut code, last_operand, Op::Item, &self.out.module);
        Some(Value::Typed(ty, code))
    }

    /// Why `list` can never have an item at `index`. Of a parameter too little is known, and a tree
    /// that tests `len` first must be free to take a short list.
    fn index_problem(&self, list: &[Op], index: &[Op]) -> Option<String> {
        let index: i32 = fold::constant(index)?.get();
        let Ok(position) = usize::try_from(index) else {
            return Some(format!("an index cannot be negative, but this is {index}"));
        };
        let (verb, most) = match *list {
            [Op::List(list)] => ("has", self.out.module.lists[list].items.len()),
            [Op::ListKey(key)] => ("has room for", self.out.module.keys[key].capacity()? as usize),
            [Op::Key(key)] => {
                ("has room for", self.locals.list[Local::of(key)?.0].capacity? as usize)
            }
            _ => return None,
        };
        let items = count(most, "item");
        (position >= most).then(|| format!("this list {verb} {items}, so it has no index {index}"))
    }
}
