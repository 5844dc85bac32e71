//! Fixes that declare an unknown name as its use suggests, and that fill in missing arguments.

use treeherd_vm::Type;

use super::scope::Symbol;
use super::types::{Parameter, Sort};
use super::{Checker, Operand, Value};
use crate::diagnostic::{Change, Code, Declaration};
use crate::model::{Callee, Name};
use crate::source::Span;
use crate::template::Local;

impl Checker<'_> {
    /// Offers to declare the unknown name at `span` with each of the `keywords`.
    fn offer_declarations(
        &mut self,
        span: Span,
        keywords: &[&'static str],
        params: &[(String, String)],
    ) {
        for &keyword in keywords {
            let article = if keyword.starts_with(['a', 'e', 'i']) { "an" } else { "a" };
            let change = Change::Declare(span, Declaration::Callable(keyword, params.to_vec()));
            self.report
                .earlier(Code::UnknownName, span)
                .offer(format!("Declare it as {article} `{keyword}`"), [change]);
        }
    }

    /// Offers to declare the unknown `callee`, with parameters for these `args`.
    pub(super) fn offer_callable(
        &mut self,
        keywords: &[&'static str],
        callee: &Callee,
        args: &[Operand],
        block: Option<&str>,
    ) {
        let mut params: Vec<(String, String)> = Vec::new();
        let labels = Vec::from_iter(callee.labels.iter().flatten().map(|it| it.text.as_str()));
        for (at, (label, arg)) in callee.labels.iter().zip(args).enumerate() {
            let Some(ty) = self.written_type(&arg.value) else { return };
            let is_free = |name: &String| {
                name != "count"
                    && !labels.contains(&&**name)
                    && params.iter().all(|it| it.0 != *name)
            };
            let key = arg.value.key().filter(|&key| Local::of(key).is_none());
            let key = key.map(|key| self.out.module.keys[key].name.clone()).filter(is_free);
            let name = label.as_ref().map(|label| label.text.clone()).or(key);
            params.push((name.unwrap_or_else(|| format!("value{}", at + 1)), ty));
        }
        params.extend(block.map(|name| (name.to_owned(), "node".to_owned())));
        self.offer_declarations(callee.name.span, keywords, &params);
    }

    /// If the name at `span` is unknown, offers to declare it as something that is a `ty`.
    pub(super) fn offer_value(&mut self, span: Span, ty: Type) {
        if !self.constant_only {
            self.offer_key(span, self.type_name(ty));
        }
        if !self.constant_only && ty == Type::Bool {
            self.offer_declarations(span, &["condition", "event"], &[]);
        }
    }

    pub(super) fn offer_key(&mut self, span: Span, ty: String) {
        let title = format!("Declare it as a key of type `{ty}`");
        self.report
            .earlier(Code::UnknownName, span)
            .offer(title, [Change::Declare(span, Declaration::Key(ty))]);
    }

    /// The type that a declaration would need to hold `value`.
    pub(super) fn plain_type_of(&self, value: &Value) -> Option<Type> {
        self.evident_type(value).or(value.number().map(|number| number.natural_type()))
    }

    fn written_type(&self, value: &Value) -> Option<String> {
        match value {
            Value::TypedList(ty, _) => Some(format!("list<{}>", self.type_name(*ty))),
            _ => self.plain_type_of(value).map(|ty| self.type_name(ty)),
        }
    }

    /// An argument for `param` to begin with: the key of its name if that fits, or else a zero.
    pub(super) fn placeholder(&self, param: &Parameter) -> Option<String> {
        let Name { text: name, .. } = &param.name;
        let local = self.locals.items.get(name).or(self.locals.names.get(name));
        let sort = match (local, self.scope.values.get(name)) {
            (Some(at), _) => Some(self.locals.list[at].sort),
            (_, Some(Symbol::Key(at))) => self.key_sorts.get(at).copied(),
            _ => None,
        };
        if sort.is_some_and(|it| it == param.sort || Some(it) == param.sort.as_out()) {
            return Some(name.clone());
        }
        Some(match param.sort {
            Sort::List(_) => "[]".to_owned(),
            Sort::Value(ty) if self.has_none(ty) => "none".to_owned(),
            Sort::Value(Type::Enum(id)) => {
                let def = &self.out.module.enums[id];
                format!("{}.{}", def.name, def.variants.first()?)
            }
            Sort::Value(Type::Bool) => "false".to_owned(),
            Sort::Value(Type::Duration) => "0s".to_owned(),
            Sort::Value(Type::String) => "\"\"".to_owned(),
            Sort::Value(Type::Vec2) => "vec2(0, 0)".to_owned(),
            Sort::Value(Type::Vec3) => "vec3(0, 0, 0)".to_owned(),
            Sort::Value(_) => "0".to_owned(),
            _ => return None,
        })
    }
}
