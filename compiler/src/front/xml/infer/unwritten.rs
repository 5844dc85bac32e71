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
        // Of two keys, it is enough that one is not zero.
        let (key, case) = match a.literal(entries) {
            None => (a, b.literal(entries)),
            case => (b, case),
        };
        let &Argument::Entry(entry) = key else { continue };
        // What is no number may be the name of a constant.
        let may_be_zero =
            |case: &str| !case.is_empty() && cpp::real(case).is_none_or(|it| it == 0.0);
        entries[entry].unwritten = Some(match types[entry].0 {
            Type::String if case.is_none_or(str::is_empty) => UNWRITTEN_TEXT,
            Type::Int | Type::Long | Type::Float | Type::Double if case.is_none_or(may_be_zero) => {
                UNWRITTEN_NUMBER
            }
            ty if declared.is_guessed(ty) => UNWRITTEN_VARIANT,
            _ => continue,
        });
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
