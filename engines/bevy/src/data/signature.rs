//! A Rust struct that has been checked against a leaf's parameters or an event's fields.

use bevy_reflect::structs::Struct;
use bevy_reflect::{NamedField, TypeInfo};
use treeherd_vm::{Call, ParamInfo, Passing, Program, StringId, Type, Value};

use super::{Codec, Mismatch, name_of};

/// Where each field of the struct, in order, is declared.
pub struct Signature(Vec<Argument>);

struct Argument {
    position: usize,
    passing: Passing,
    codec: Codec,
}

impl Signature {
    /// The error says which field does not fit, and why. `in_tick` is for a leaf whose `out`
    /// fields are read during a tick.
    pub fn new<'p>(
        ty: &'static TypeInfo,
        params: impl Iterator<Item = ParamInfo<'p>>,
        program: &Program,
        in_tick: bool,
    ) -> Result<Self, String> {
        let params: Vec<ParamInfo<'_>> = params.collect();
        let argument = |field: &NamedField| {
            let names = || params.iter().map(|param| param.name().into()).collect();
            let position = params.iter().position(|param| param.name() == field.name());
            let position = position.ok_or_else(|| Mismatch::Undeclared(names()))?;
            let (declared, passing) = (params[position].ty(), params[position].passing());
            let rust = match passing {
                Passing::List => {
                    let list = field.type_info().and_then(|ty| ty.as_list().ok());
                    list.ok_or(Mismatch::NotAList(declared))?.item_info()
                }
                Passing::Out if in_tick && declared == Type::String => Err(Mismatch::StringInTick)?,
                _ => field.type_info(),
            };
            let codec =
                Codec::new(rust, declared, program).map_err(|why| match (why, passing) {
                    (Mismatch::Type(ty), Passing::List) => Mismatch::NotAList(ty),
                    (why, _) => why,
                })?;
            Ok(Argument { position, passing, codec })
        };
        let fields = ty.as_struct().into_iter().flat_map(|fields| fields.iter());
        let arguments = fields.map(|field| {
            argument(field)
                .map_err(|why: Mismatch| format!("`{}.{}` {why}", name_of(ty), field.name()))
        });
        arguments.collect::<Result<_, _>>().map(Self)
    }

    /// Copies all of a call's arguments to a blank struct.
    pub fn fill(&self, args: &mut dyn Struct, call: &Call<'_>) {
        for (index, argument) in self.0.iter().enumerate() {
            argument.fill(args, index, call);
        }
    }

    /// Copies the arguments that can change while an action runs. Its `out` fields are the game's.
    pub fn renew(&self, args: &mut dyn Struct, call: &Call<'_>) {
        for (index, argument) in self.passed_as(Passing::Value) {
            argument.fill(args, index, call);
        }
    }

    /// The values of the fields that are passed so, each with its declared position.
    pub fn values(
        &self,
        args: &dyn Struct,
        passing: Passing,
        mut intern: impl FnMut(&str) -> Option<StringId>,
    ) -> impl Iterator<Item = (usize, Value)> {
        self.passed_as(passing).filter_map(move |(index, argument)| {
            Some((argument.position, argument.codec.read(args.field_at(index)?, &mut intern)?))
        })
    }

    fn passed_as(&self, passing: Passing) -> impl Iterator<Item = (usize, &Argument)> {
        self.0.iter().enumerate().filter(move |(_, argument)| argument.passing == passing)
    }
}

impl Argument {
    fn fill(&self, args: &mut dyn Struct, index: usize, call: &Call<'_>) -> Option<()> {
        let (field, text) = (args.field_at_mut(index)?, |id| call.text(id));
        if self.passing != Passing::List {
            return self.codec.write(field, call.arg(self.position).ok()?, text);
        }
        let list = field.reflect_mut().as_list().ok()?;
        for value in call.list(self.position).ok()? {
            let mut item = self.codec.blank();
            self.codec.write(&mut *item, value, text)?;
            list.push(item);
        }
        Some(())
    }
}
