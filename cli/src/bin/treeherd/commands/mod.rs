//! One module for each command, with its `Arguments` and an `execute` that carries them out.

pub mod bench;
pub mod bindings;
pub mod check;
pub mod compile;
pub mod completions;
pub mod graph;
pub mod inspect;
pub mod model;
pub mod new;
pub mod run;
pub mod test;
pub mod view;
pub mod why;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use treeherd::scenario::DRIVES;
use treeherd_vm::Drive;

/// Parses the value of `--drive`.
pub fn drive_parser() -> impl TypedValueParser<Value = Drive> {
    PossibleValuesParser::new(DRIVES.map(|(name, _)| name)).try_map(|chosen| {
        let found = DRIVES.into_iter().find(|(name, _)| *name == chosen);
        found.map(|(_, drive)| drive).ok_or("not a drive")
    })
}
