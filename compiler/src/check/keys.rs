//! Keys: their declarations, and what reading one gives.

use treeherd_vm::Type;
use treeherd_vm::format::{Home, KeyDef, KeyId, KeyShape, Op, Raw};

use super::types::{Owner, Sort};
use super::{Checker, Operand, Value};
use crate::diagnostic::wording::count;
use crate::diagnostic::{Advice, Change, Code};
use crate::model::{Expr, Variable};
use crate::template::Local;
use crate::{fold, limits};

impl Checker<'_> {
    /// A key's row, and its sort as an `out` parameter.
    pub(super) fn key(&mut self, key: &Variable, home: Home) -> (KeyDef, Sort) {
        self.allowed = key.header.allowed;
        let owner = match home {
            Home::Agent | Home::Private(_) => Owner::Blackboard,
            Home::Shared | Home::Host => Owner::Crowd,
            Home::Group => Owner::Group,
        };
        let mut sort = self.sort(key, owner);
        let mut shape = if sort == Sort::Timer { KeyShape::Timer } else { KeyShape::Single };
        if let Sort::List(_) = sort {
            let written = key.ty.as_ref().and_then(|ty| ty.capacity.as_ref());
            match written.and_then(|it| self.capacity(it)) {
                Some(capacity) => shape = KeyShape::List { capacity },
                None => sort = Sort::Unknown,
            }
        }
        let (name, (_, ty)) = (key.header.name.text.clone(), sort.typing());
        let mut def = KeyDef { name, ty, shape, home, initial: Raw::ZERO };
        def.initial = self.initial(key, &def, sort).unwrap_or(Raw::ZERO);
        (def, sort.as_out().unwrap_or(Sort::Unknown))
    }

    fn capacity(&mut self, written: &Expr) -> Option<u32> {
        let capacity: i32 = fold::constant(&self.expr(written, Type::Int)?)?.get();
        if capacity < 1 {
            let message = format!("a list's capacity must be at least 1, but is {capacity}");
            self.report.error(Code::OutOfRange, written.span(), message);
            return None;
        }
        limits::LIST_ITEMS.check(capacity as usize, written.span(), self.report).ok()?;
        Some(capacity as u32)
    }

    /// The first value of `key`, whose row is `def`.
    fn initial(&mut self, key: &Variable, def: &KeyDef, sort: Sort) -> Option<Raw> {
        let value = match &key.value {
            Some(value) if def.home == Home::Host => {
                let message = "a property cannot be given a value here: the host holds it";
                self.report.error(Code::Type, value.span(), message);
                return None;
            }
            Some(value) => self.operand(value),
            None if def.capacity().is_some() => {
                Operand::new(self.written_list(Vec::new()), key.header.name.span)
            }
            None => return None,
        };
        let span = value.span;
        let code = self.fit(value, if sort == Sort::Timer { Sort::Value(def.ty) } else { sort })?;
        let (&[Op::List(list)], Some(capacity)) = (&code[..], def.capacity()) else {
            return fold::constant(&code);
        };
        let items = self.out.module.lists[list].items.len();
        if items > capacity as usize {
            let room = count(capacity as usize, "item");
            let message = format!("`{}` has room for {room}, so it cannot hold {items}", def.name);
            let ty = format!("list<{}, {items}>", self.type_name(def.ty));
            let help = format!("declare it as `{ty}`");
            let change = [Change::Retype(key.header.name.span, ty)];
            let help = Advice::new(help).by(format!("Give it room for {items} items"), change);
            self.report.error(Code::OutOfRange, span, message).help(help);
        }
        Some(Raw::from_word(list.0))
    }

    /// The sort of a real key, or of the local that `key` stands in for.
    pub(super) fn sort_of_key(&self, key: KeyId) -> Sort {
        match Local::of(key) {
            Some(Local(at)) => self.locals.list[at].sort,
            None => self.key_sorts[key.0 as usize],
        }
    }

    /// The value of a real key or a local.
    pub(super) fn read(&self, key: KeyId) -> Option<Value> {
        // A list parameter may stand for a constant, so only inlining knows how it is read.
        let list = if Local::of(key).is_some() { Op::Key(key) } else { Op::ListKey(key) };
        match self.sort_of_key(key) {
            Sort::Value(ty) | Sort::Out(ty) => Some(Value::of(ty, Op::Key(key))),
            Sort::List(ty) | Sort::OutList(ty) => Some(Value::TypedList(ty, vec![list])),
            Sort::Timer | Sort::OutTimer => Some(Value::Timer(key)),
            Sort::Node | Sort::Unknown => None,
        }
    }
}
