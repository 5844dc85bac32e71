//! The lints.

use crate::diagnostic::Lint;

pub fn warns_of(lint: Lint) -> &'static str {
    match lint {
        Lint::Unreachable => "A node that can never run.",
        Lint::RestartsEveryTick => "Unguarded work early in a reactive node.",
        Lint::IfEndsSequence => "An `if` without `else` that has nodes after it.",
        Lint::KeepsAwake => "A place that costs a tick in every frame.",
        Lint::Unused => "A key, event, leaf or `let` that no tree mentions.",
        Lint::WholeDivision => "A whole-number division that is used as a decimal.",
        Lint::Undeclared => "A leaf, port or enum name in XML whose meaning was guessed.",
        Lint::UnknownVersion => "An XML file that two versions would run differently.",
        Lint::NoEffect => "A part of an XML file that does nothing.",
        Lint::LostSet => "A `set` after an action, which a guard can cut off.",
        Lint::InstantInterrupts => "An instant that can fail, and so restart a later branch.",
        Lint::ContradictsGuard => "A test or a `set` that is at odds with a guard above it.",
        Lint::MaybeNone => "A key that is read through an agent that may be `none`.",
    }
}
