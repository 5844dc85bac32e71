//! `treeherd model`.

use std::path::{Path, PathBuf};

use treeherd::wording::printable;

use crate::failure::Failure;
use crate::files;
use crate::overwrite::Product;
use crate::terminal::{GOOD, Output, announce};
use crate::trees::Build;
use crate::xml::XmlArguments;

#[derive(clap::Args)]
pub struct Arguments {
    /// Source files, which together form one program. They need no tree
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    xml: XmlArguments,
}

pub fn execute(arguments: &Arguments, out: &mut Output) -> Result<(), Failure> {
    let build = Build::new(&arguments.files, arguments.xml.compiler(None).nodes_model())?;
    if let Build::Compiled(path, _) = &build {
        let message = format!("`{}` is compiled, and a model is made from source", path.display());
        let help = "a compiled file has lost its defaults and decorators".to_owned();
        return Err(Failure::new(message).help(help));
    }
    build.show_diagnostics();
    let model = build.bytes()?;
    match &arguments.output {
        None => write!(out, "{}", String::from_utf8_lossy(model)),
        Some(output) => {
            if !is_earlier_model(output, model) {
                Product::Text.may_replace(output, build.sources())?;
            }
            files::write(output, model)?;
            announce(format!("{GOOD}Wrote{GOOD:#} {}", printable(&output.to_string_lossy())));
        }
    }
    Ok(())
}

/// Whether `path` holds what this command wrote before, and no tree has been added to it. Any other
/// XML file is someone's source.
fn is_earlier_model(path: &Path, model: &[u8]) -> bool {
    let is_like = |old: Vec<u8>| {
        let (old, new) = (String::from_utf8_lossy(&old), String::from_utf8_lossy(model));
        old.lines().take(2).eq(new.lines().take(2)) && !old.contains("<BehaviorTree")
    };
    path.is_file() && files::read(path).is_ok_and(is_like)
}
