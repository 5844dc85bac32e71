//! One key of many agents, to and from a typed array. Both ways copy, so the game never has a view
//! of wasm's memory, which growth would detach.

use js_sys::{
    BigInt64Array, BigUint64Array, Float32Array, Float64Array, Int32Array, Uint8Array, Uint32Array,
};
use treeherd_vm::{AgentId, Data, Handle, Type, Value, Variant, Write};
use wasm_bindgen::prelude::*;

use super::Crowd;
use crate::ids;
use crate::refusal::{Refusal, Result};
use crate::values::{key_type, milliseconds, nanos};

/// `$given` as a `$array`, if it is one with `$length` elements.
macro_rules! column {
    ($name:expr, $given:expr, $array:ident, $length:expr) => {{
        let length = $length;
        let array = $given.dyn_ref::<$array>().filter(|it| it.length() as usize == length);
        array.ok_or_else(|| misfit($name, stringify!($array), length))?
    }};
}

/// The key that an array is written to, and whose it is: with no `agents`, every slot's.
#[derive(Clone, Copy)]
struct Target<'a> {
    name: &'a str,
    agents: Option<&'a [AgentId]>,
}

#[wasm_bindgen]
impl Crowd {
    /// `given` has a value for each of `agents`, or else for each slot.
    pub fn set_column(
        &mut self,
        name: &str,
        given: &JsValue,
        agents: Option<Vec<f64>>,
    ) -> Result<()> {
        let agents = agents.as_deref().map(ids::agents).transpose()?;
        let count = agents.as_ref().map_or(self.0.slots(), Vec::len);
        let to = Target { name, agents: agents.as_deref() };
        macro_rules! values {
            ($array:ident, $parts:expr) => {
                column!(name, given, $array, count * $parts).to_vec()
            };
        }
        match self.column_type(name)? {
            Type::Int => self.store(to, &values!(Int32Array, 1)),
            Type::Float => self.store(to, &values!(Float32Array, 1)),
            Type::Double => self.store(to, &values!(Float64Array, 1)),
            Type::Long => self.store(to, &values!(BigInt64Array, 1)),
            Type::Vec2 => self.store(to, values!(Float32Array, 2).as_chunks::<2>().0),
            Type::Vec3 => self.store(to, values!(Float32Array, 3).as_chunks::<3>().0),
            Type::Bool => self.store_as(to, values!(Uint8Array, 1), |it| Ok(it != 0)),
            Type::Enum(_) => self.store_as(to, values!(Uint32Array, 1), |it| Ok(Variant(it))),
            Type::Handle => self.store_as(to, values!(BigUint64Array, 1), |it| Ok(Handle(it))),
            Type::Duration => self.store_as(to, values!(Float64Array, 1), |it| {
                nanos(it).ok_or_else(|| Refusal(format!("`{name}` cannot be NaN")))
            }),
            Type::Agent => self.store_as(to, values!(Float64Array, 1), |it| {
                (it != 0.0).then(|| ids::agent(it)).transpose()
            }),
            ty => Err(no_column(name, ty)),
        }
    }

    pub fn read_column(&self, name: &str, given: &JsValue) -> Result<()> {
        macro_rules! fill {
            ($array:ident, $zero:expr, $parts:expr, $convert:expr) => {{
                let array = column!(name, given, $array, self.0.slots() * $parts);
                let mut values = vec![$zero; self.0.slots()];
                self.0.read_column(self.0.program().key(name)?, &mut values)?;
                let parts: Vec<[_; $parts]> = values.into_iter().map($convert).collect();
                array.copy_from(parts.as_flattened());
            }};
        }
        match self.column_type(name)? {
            Type::Int => fill!(Int32Array, 0_i32, 1, |it| [it]),
            Type::Float => fill!(Float32Array, 0_f32, 1, |it| [it]),
            Type::Double => fill!(Float64Array, 0_f64, 1, |it| [it]),
            Type::Long => fill!(BigInt64Array, 0_i64, 1, |it| [it]),
            Type::Vec2 => fill!(Float32Array, [0_f32; 2], 2, |it| it),
            Type::Vec3 => fill!(Float32Array, [0_f32; 3], 3, |it| it),
            Type::Bool => fill!(Uint8Array, false, 1, |it| [u8::from(it)]),
            Type::Enum(_) => fill!(Uint32Array, Variant(0), 1, |it| [it.0]),
            Type::Handle => fill!(BigUint64Array, Handle::NONE, 1, |it| [it.0]),
            Type::Duration => fill!(Float64Array, Default::default(), 1, |it| [milliseconds(it)]),
            Type::Agent => {
                fill!(Float64Array, None, 1, |it: Option<_>| [it.map_or(0.0, ids::of_agent)]);
            }
            ty => return Err(no_column(name, ty)),
        }
        Ok(())
    }
}

impl Crowd {
    fn column_type(&self, name: &str) -> Result<Type> {
        Ok(key_type(self.0.program(), self.0.program().key::<Value>(name)?.index()))
    }

    fn store<T: Data>(&mut self, to: Target, values: &[T]) -> Result<()> {
        let key = self.0.program().key(to.name)?;
        let write = |(&agent, &value)| Write::new(agent, key, value);
        Ok(match to.agents {
            Some(agents) => self.0.set_many(agents.iter().zip(values).map(write)),
            None => self.0.set_column(key, values),
        }?)
    }

    fn store_as<N, T: Data>(
        &mut self,
        to: Target,
        numbers: Vec<N>,
        convert: impl Fn(N) -> Result<T>,
    ) -> Result<()> {
        self.store(to, &numbers.into_iter().map(convert).collect::<Result<Vec<_>>>()?)
    }
}

fn misfit(name: &str, array: &str, length: usize) -> Refusal {
    Refusal(format!("the column of `{name}` must be of type {array} and of length {length}"))
}

fn no_column(name: &str, ty: Type) -> Refusal {
    Refusal(format!("`{name}` is of type {ty}, which has no column"))
}
