//! `treeherd compile`.

use std::path::PathBuf;

use treeherd::wording::printable;
use treeherd_vm::Program;
use treeherd_vm::format::{self, Home, Id, TreeId};

use crate::failure::Failure;
use crate::files::{Destination, Product, Watch, output_parser};
use crate::inputs::trees::{Build, Loaded, TreeArguments};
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
    let Loaded { build, program, tree } = source.open(build)?;
    let destination = Destination::new(output, Product::Program, &build.sources())?;
    if tree.index() > 0 || (*strip && matches!(build, Build::Compiled(..))) {
        destination.write(&repack(&program, tree, *strip))
    } else {
        destination.write(build.bytes()?)
    }
}

/// Encodes `program` again, with `default` as its first tree.
fn repack(program: &Program, default: TreeId, strip: bool) -> Vec<u8> {
    let first = TreeId::at(0);
    let mut module = program.module().clone();
    module.trees.swap(first.index(), default.index());
    for key in module.keys.iter_mut() {
        key.home = match key.home {
            Home::Private(tree) if tree == default => Home::Private(first),
            Home::Private(tree) if tree == first => Home::Private(default),
            home => home,
        };
    }
    let descriptions = program.descriptions().filter(|_| !strip).and_then(|archived| {
        let mut all = archived.copied()?;
        all.nodes.resize(module.trees.len(), Vec::new());
        all.nodes.swap(first.index(), default.index());
        all.appearances.resize(module.trees.len(), Vec::new());
        all.appearances.swap(first.index(), default.index());
        Some(all)
    });
    format::encode(&module, descriptions.as_ref())
}
