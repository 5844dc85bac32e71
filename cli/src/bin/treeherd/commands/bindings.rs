//! `treeherd bindings`.

use super::output::OutputArguments;
use crate::failure::Failure;
use crate::files::Product;
use crate::inputs::trees::{Loaded, TreeArguments};
use crate::terminal::Output;

#[derive(clap::Args)]
#[command(mut_arg("tree", |tree| tree.help("Make this XML tree a root too, as for `compile`")))]
pub struct Arguments {
    #[command(flatten)]
    source: TreeArguments,
    /// The language to write
    #[arg(long, value_name = "LANGUAGE")]
    lang: Language,
    #[command(flatten)]
    output: OutputArguments,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Language {
    /// A module with the program, its keys, events and enums, and a trait for its leaves
    Rust,
    /// A header for C and C++ with the ids, the enums, and a struct for each leaf's arguments
    C,
}

pub fn execute(arguments: &Arguments, out: &mut Output) -> Result<(), Failure> {
    let Loaded { build, program, .. } = arguments.source.load()?;
    let code = match arguments.lang {
        Language::Rust => treeherd_bindings::rust::generate(&program, build.bytes()?),
        Language::C => treeherd_bindings::c::generate(&program),
    };
    arguments.output.deliver(code.as_bytes(), Product::Text, &build, out)
}
