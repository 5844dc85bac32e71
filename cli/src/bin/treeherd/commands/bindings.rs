//! `treeherd bindings`.

use std::path::PathBuf;

use crate::failure::Failure;
use crate::terminal::Output;
use crate::trees::{self, Build};
use crate::xml::XmlArguments;

#[derive(clap::Args)]
pub struct Arguments {
    /// Source files (.bt, .json, .xml), which together form one program, or one compiled file (.btc)
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The language to write
    #[arg(long, value_name = "LANGUAGE")]
    lang: Language,
    /// Make this XML tree a root too, as it is for `compile --tree`
    #[arg(long, value_name = "NAME")]
    tree: Option<String>,
    #[command(flatten)]
    xml: XmlArguments,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Language {
    /// A module with the program, its keys, events and enums, and a trait for its leaves
    Rust,
    /// A header for C and C++ with the ids, the enums, and a struct for each leaf's arguments
    C,
}

pub fn execute(arguments: &Arguments, out: &mut Output) -> Result<(), Failure> {
    let build = Build::new(&arguments.files, arguments.xml.compiler(arguments.tree.as_deref()))?;
    build.show_diagnostics();
    let program = build.program()?;
    trees::find(&program, arguments.tree.as_deref())?;
    let code = match arguments.lang {
        Language::Rust => treeherd_bindings::rust::generate(&program, build.bytes()?),
        Language::C => treeherd_bindings::c::generate(&program),
    };
    write!(out, "{code}");
    Ok(())
}
