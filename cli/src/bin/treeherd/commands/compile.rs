//! `treeherd compile`.

use std::path::PathBuf;

use treeherd::wording::printable;

use crate::failure::Failure;
use crate::files::{Destination, Product, Watch, output_parser};
use crate::inputs::build::Build;
use crate::inputs::trees::TreeArguments;
use crate::terminal::{BAD, announce, complain};

#[derive(clap::Args)]
#[command(mut_arg("tree", |tree| tree.help("The tree to make the file's default [default: the first]")))]
pub struct Arguments {
    #[command(flatten)]
    source: TreeArguments,
    /// The file to write (.btc)
    #[arg(short, long, value_name = "OUT", value_parser = output_parser())]
    output: PathBuf,
    /// Leave out source positions and documentation
    #[arg(long)]
    strip: bool,
    /// Treat warnings as errors
    #[arg(long)]
    deny_warnings: bool,
    /// Keep running, and compile again whenever a source or an import changes
    #[arg(long)]
    watch: bool,
}

pub fn execute(arguments: &Arguments) -> Result<(), Failure> {
    let Arguments { source, strip, deny_warnings, watch, .. } = arguments;
    let compiler = || source.compiler().strip(*strip).deny_warnings(*deny_warnings);
    if !watch {
        return write(Build::new(&source.files, compiler())?, arguments).map(announce);
    }
    loop {
        let mut watch = Watch::default();
        let build = Build::reading(&source.files, compiler(), |path| watch.read(path));
        let written = build.and_then(|build| write(build, arguments)).inspect_err(Failure::report);
        let output = arguments.output.to_string_lossy();
        let failed = |_| format!("{BAD}Failed{BAD:#}: {} is as it was", printable(&output));
        complain(format_args!("{}. Watching for changes.\n", written.unwrap_or_else(failed)));
        watch.wait();
    }
}

/// Writes the output, and returns a line that says so.
fn write(build: Build, arguments: &Arguments) -> Result<String, Failure> {
    let Arguments { source, output, strip, .. } = arguments;
    let loaded = source.open(build)?;
    Destination::new(output, Product::Program, &loaded.build.sources())?
        .write(&loaded.bytes(*strip)?)
}
