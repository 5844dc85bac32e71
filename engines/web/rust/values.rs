//! A tree's values as JavaScript's, and back.

use std::time::Duration;

use js_sys::{Array, Reflect};
use treeherd_vm::format::KeyId;
use treeherd_vm::{
    Event, Handle, Nanos, ParamInfo, Passing, Program, StringId, Type, Value, Variant,
};
use wasm_bindgen::JsValue;

use crate::ids;
use crate::refusal::{Refusal, Result, whole};

/// What a key or a parameter holds.
pub enum Contents {
    One(Value),
    Items(Vec<Value>),
}

/// Reads the game's values.
pub struct Reader<'a> {
    pub program: &'a Program,
    /// Gives a text its id.
    pub string: &'a mut dyn FnMut(&str) -> Result<StringId>,
}

impl Reader<'_> {
    /// `given` as a value for `name`, which is of type `ty`.
    pub fn value(&mut self, name: &str, ty: Type, given: &JsValue) -> Result<Value> {
        let number = || given.as_f64();
        let value = match ty {
            Type::Bool => given.as_bool().map(Value::Bool),
            Type::Int => number().and_then(|it| whole(name, it).ok()).map(Value::Int),
            Type::Float => number().map(|it| Value::Float(it as f32)),
            Type::Double => number().map(Value::Double),
            Type::Long => integer(given).map(Value::Long),
            Type::Handle => integer(given).map(|it| Value::Handle(Handle(it))),
            Type::Duration => number().and_then(nanos).map(Value::Duration),
            Type::String => {
                given.as_string().map(|it| (self.string)(&it)).transpose()?.map(Value::String)
            }
            Type::Vec2 => vector(given).map(Value::Vec2),
            Type::Vec3 => vector(given).map(Value::Vec3),
            Type::Enum(id) => given
                .as_string()
                .and_then(|name| self.program.variants(id).position(|it| it == name))
                .map(|at| Value::Enum(Variant(at as u32))),
            Type::Agent if given.is_null() => Some(Value::Agent(None)),
            Type::Agent => number().map(ids::agent).transpose()?.map(|it| Value::Agent(Some(it))),
            _ => None,
        };
        value.ok_or_else(|| mismatch(name, &self.expected(ty), given))
    }

    pub fn items(&mut self, name: &str, ty: Type, given: &JsValue) -> Result<Vec<Value>> {
        let items = elements(given).ok_or_else(|| mismatch(name, "an array", given))?;
        items.map(|item| self.value(name, ty, &item)).collect()
    }

    /// `given` as the value of the key with that index, which is not a list.
    pub fn key(&mut self, index: usize, given: &JsValue) -> Result<Value> {
        let key = &self.program.module().keys[KeyId(index as u32)];
        self.value(&key.name, key.ty, given)
    }

    /// `given` as the answer to the `out` parameter `name`, with that parameter's position.
    pub fn out<'p>(
        &mut self,
        params: impl Iterator<Item = ParamInfo<'p>>,
        name: &str,
        given: &JsValue,
    ) -> Result<(usize, Contents)> {
        match params.enumerate().find(|(_, param)| param.name() == name) {
            Some((at, param)) if param.passing() == Passing::Out => {
                Ok((at, Contents::One(self.value(name, param.ty(), given)?)))
            }
            Some((at, param)) if param.passing() == Passing::OutList => {
                Ok((at, Contents::Items(self.items(name, param.ty(), given)?)))
            }
            _ => Err(Refusal(format!("there is no `out` parameter called `{name}`"))),
        }
    }

    /// The event called `name`, and its fields from the object `given`.
    pub fn event(&mut self, name: &str, given: &JsValue) -> Result<(Event, Vec<Value>)> {
        let event = self.program.event(name)?;
        let info = self.program.events().nth(event.index());
        let fields = info.iter().flat_map(|info| info.fields()).map(|field| {
            let value = Reflect::get(given, &field.name().into()).unwrap_or_default();
            self.value(field.name(), field.ty(), &value)
        });
        Ok((event, fields.collect::<Result<_>>()?))
    }

    fn expected(&self, ty: Type) -> String {
        let words = match ty {
            Type::Bool => "a boolean",
            Type::Int => "a whole number of 32 bits",
            Type::Long => "a bigint of 64 bits",
            Type::Handle => "an unsigned bigint of 64 bits",
            Type::Duration => "a number of milliseconds",
            Type::String => "a string",
            Type::Vec2 => "an array of 2 numbers",
            Type::Vec3 => "an array of 3 numbers",
            Type::Agent => "an agent's id or null",
            Type::Enum(id) => {
                return format!("one of {:?}", Vec::from_iter(self.program.variants(id)));
            }
            _ => "a number",
        };
        words.into()
    }
}

/// Makes values for the game.
pub struct Writer<'a> {
    pub program: &'a Program,
    pub text: &'a dyn Fn(StringId) -> Option<&'a str>,
}

impl Writer<'_> {
    pub fn value(&self, ty: Type, value: Value) -> JsValue {
        match (value, ty) {
            (Value::Bool(it), _) => it.into(),
            (Value::Int(it), _) => it.into(),
            (Value::Float(it), _) => it.into(),
            (Value::Double(it), _) => it.into(),
            (Value::Long(it), _) => it.into(),
            (Value::Handle(it), _) => it.0.into(),
            (Value::Duration(it), _) => milliseconds(it).into(),
            (Value::String(it), _) => (self.text)(it).into(),
            (Value::Vec2([x, y]), _) => Array::of2(&x.into(), &y.into()).into(),
            (Value::Vec3([x, y, z]), _) => Array::of3(&x.into(), &y.into(), &z.into()).into(),
            (Value::Enum(it), Type::Enum(id)) => {
                self.program.variants(id).nth(it.0 as usize).into()
            }
            (Value::Agent(Some(it)), _) => ids::of_agent(it).into(),
            _ => JsValue::NULL,
        }
    }

    pub fn items(&self, ty: Type, items: impl Iterator<Item = Value>) -> JsValue {
        Array::from_iter(items.map(|item| self.value(ty, item))).into()
    }

    /// The value of the key with that index.
    pub fn key(&self, index: usize, value: Value) -> JsValue {
        self.value(key_type(self.program, index), value)
    }
}

/// The type of the key with that index, or of its items.
pub fn key_type(program: &Program, index: usize) -> Type {
    program.module().keys[KeyId(index as u32)].ty
}

/// An agent's key, by whichever handle it has.
#[derive(Clone, Copy)]
pub enum AgentKey {
    One(treeherd_vm::Key),
    List(treeherd_vm::ListKey<Value>),
}

impl AgentKey {
    pub fn find(program: &Program, name: &str) -> Result<Self> {
        let as_list = |error| program.list_key(name).map(Self::List).or(Err(error));
        Ok(program.key(name).map(Self::One).or_else(as_list)?)
    }
}

pub fn milliseconds(span: Nanos) -> f64 {
    span.0 as f64 / 1e6
}

pub fn nanos(milliseconds: f64) -> Option<Nanos> {
    (!milliseconds.is_nan()).then(|| Nanos((milliseconds * 1e6).round() as i64))
}

/// A frame's time or an interval, which cannot be negative.
pub fn duration(milliseconds: f64) -> Result<Duration> {
    let span = nanos(milliseconds).filter(|span| span.0 >= 0).map(Nanos::to_duration);
    span.ok_or_else(|| Refusal(format!("a time cannot be {milliseconds} milliseconds")))
}

/// A bigint, or a number that is whole.
pub fn integer<T: TryFrom<i64> + TryFrom<JsValue>>(given: &JsValue) -> Option<T> {
    match given.as_f64() {
        Some(number) => whole("", number).ok(),
        None => given.is_bigint().then(|| T::try_from(given.clone()).ok()).flatten(),
    }
}

fn vector<const N: usize>(given: &JsValue) -> Option<[f32; N]> {
    let parts = elements(given).filter(|parts| parts.len() == N)?;
    let mut vector = [0.0; N];
    for (place, part) in vector.iter_mut().zip(parts) {
        *place = part.as_f64()? as f32;
    }
    Some(vector)
}

/// What an array or a typed array has.
pub fn elements(given: &JsValue) -> Option<impl ExactSizeIterator<Item = JsValue>> {
    let length: u32 = whole("", Reflect::get(given, &"length".into()).ok()?.as_f64()?).ok()?;
    Some((0..length).map(|at| Reflect::get_u32(given, at).unwrap_or_default()))
}

fn mismatch(name: &str, expected: &str, given: &JsValue) -> Refusal {
    let found = match (given.as_f64(), given.as_string()) {
        (Some(number), _) => number.to_string(),
        (_, Some(text)) => format!("{text:?}"),
        _ if given.is_null() => "null".into(),
        _ if given.is_undefined() => "undefined".into(),
        _ => format!("this {}", given.js_typeof().as_string().unwrap_or_default()),
    };
    Refusal(format!("`{name}` takes {expected}, not {found}"))
}
