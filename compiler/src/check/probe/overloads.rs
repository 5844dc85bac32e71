//! The ways to call each built-in function and operator, for an editor to show.

use treeherd_vm::Type;
use treeherd_vm::format::{Binary, Op, Unary};

use crate::check::functions::Function;

/// One list of types that a function or an operator takes. Any enum stands for all.
pub struct Overload {
    pub names: &'static [&'static str],
    /// Empty for `len` and `changed`, which take a list or a key of any type.
    pub operands: Vec<Type>,
    pub result: Type,
}

pub fn function_names() -> impl Iterator<Item = &'static str> {
    // `string` and `agent` are types that nothing converts to.
    Function::all().filter(|&(_, it)| !overloads(it).is_empty()).map(|(name, _)| name)
}

/// Empty if there is no function called `name`.
pub fn function_overloads(name: &str) -> Vec<Overload> {
    Function::named(name).map_or_else(Vec::new, overloads)
}

pub fn operator_overloads(op: Op) -> Vec<Overload> {
    let rows = op.operator().map_or(&[][..], |it| it.overloads).iter();
    rows.map(|it| Overload { names: it.names, operands: it.operands.to_vec(), result: it.result })
        .collect()
}

fn overloads(function: Function) -> Vec<Overload> {
    let names = function.params();
    let one = |names, operands: &[Type], result| {
        vec![Overload { names, operands: operands.to_vec(), result }]
    };
    // A function that takes any number of the one type of which `op` takes two.
    let like = |op| {
        let renamed = |Overload { operands, result, .. }| {
            let operands = vec![operands[0]; names.len()];
            Overload { names, operands, result }
        };
        operator_overloads(Op::Binary(op)).into_iter().map(renamed).collect()
    };
    match function {
        Function::Operator(op) => operator_overloads(op),
        Function::Clamp => like(Binary::Min),
        Function::Distance => like(Binary::Dot),
        Function::Random => like(Binary::Add),
        Function::Chance => one(names, &[Type::Double], Type::Bool),
        Function::Changed => one(names, &[], Type::Bool),
        Function::Length => one(names, &[], Type::Int),
        Function::Convert(Type::Vec2) => one(&["x", "y"], &[Type::Float; 2], Type::Vec2),
        Function::Convert(Type::Vec3) => one(&["x", "y", "z"], &[Type::Float; 3], Type::Vec3),
        Function::Convert(ty) => operator_overloads(Op::Unary(Unary::Convert(ty))),
    }
}
