//! An entry that nothing has written equals no case of a `Switch` and no value of a
//! `BlackboardCheck`. A key always has a value, so where zero would match, it starts as another.

use treeherd_vm::Type;

use super::Reasoned;
use crate::front::xml::cpp;
use crate::front::xml::declared::Declared;
use crate::front::xml::expand::{Argument, Entry, Instance, Role};

const UNWRITTEN_NUMBER: &str = "-2147483648";
const UNWRITTEN_TEXT: &str = "(unwritten)";
pub const UNWRITTEN_VARIANT: &str = "Unwritten";

pub fn find<'a>(
    instances: impl Iterator<Item = &'a Instance<'a>>,
    types: &[Reasoned],
    declared: &Declared,
    entries: &mut [Entry],
) {
    for (a, b) in instances.flat_map(comparisons) {
        for (key, other) in [(a, b), (b, a)] {
            let (&Argument::Entry(entry), Some(case)) = (key, other.literal(entries)) else {
                continue;
            };
            let value = match types[entry].0 {
                Type::String if case.is_empty() => UNWRITTEN_TEXT,
                // What is no number may be the name of a constant.
                Type::Int | Type::Long | Type::Float | Type::Double
                    if !case.is_empty() && cpp::real(case).is_none_or(|it| it == 0.0) =>
                {
                    UNWRITTEN_NUMBER
                }
                ty if declared.is_guessed(ty) => UNWRITTEN_VARIANT,
                _ => continue,
            };
            entries[entry].unwritten = Some(value);
        }
    }
}

/// The pairs of ports that `node` compares.
fn comparisons<'a>(node: &'a Instance) -> impl Iterator<Item = (&'a Argument, &'a Argument)> {
    let ports = match node.role {
        Role::Builtin(builtin) => builtin.compared(),
        _ => &[],
    };
    let argument = |port| Some(&node.binding(port)?.argument);
    ports.iter().skip(1).filter_map(move |other| argument(ports[0].0).zip(argument(other.0)))
}
