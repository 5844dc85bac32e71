//! `treeherd compile`.

use std::path::PathBuf;

use treeherd::wording::{counted, printable};
use treeherd_vm::Program;
use treeherd_vm::format::{self, Descriptions, Home, Id, TreeId};

use crate::failure::Failure;
use crate::files;
use crate::overwrite::Product;
use crate::terminal::{BAD, GOOD, announce, complain};
use crate::trees::{self, Build, TreeArguments};
use crate::watch::Watch;

#[derive(clap::Args)]
#[command(mut_arg("tree", |tree| tree.help("The tree to make the file's default [default: the first]")))]
pub struct Arguments {
    #[command(flatten)]
    source: TreeArguments,
    /// The file to write; it is left untouched if anything fails
    #[arg(short, long, value_name = "OUT.btc")]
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
        return write(&Build::new(&source.files, compiler())?, arguments).map(announce);
    }
    loop {
        let mut watch = Watch::default();
        let build = Build::reading(&source.files, compiler(), |path| watch.read(path));
        let written = build.and_then(|build| write(&build, arguments)).inspect_err(Failure::report);
        let output = arguments.output.to_string_lossy();
        let failed = |_| format!("{BAD}Failed{BAD:#}: {} is as it was", printable(&output));
        complain(format_args!("{}. Watching for changes.\n", written.unwrap_or_else(failed)));
        watch.wait();
    }
}

/// Writes the output, and returns a line that says so.
fn write(build: &Build, arguments: &Arguments) -> Result<String, Failure> {
    let Arguments { source, output, strip, .. } = arguments;
    build.show_diagnostics();
    let program = build.program()?;
    let default = trees::find(&program, source.tree.as_deref())?;

    Product::Program.may_replace(output, build.sources())?;
    let bytes = if default.index() > 0 || (*strip && matches!(build, Build::Compiled(..))) {
        repack(&program, default, *strip)
    } else {
        build.bytes()?.to_vec()
    };
    files::write(output, &bytes)?;
    Ok(format!(
        "{GOOD}Wrote{GOOD:#} {}: {}, {}",
        printable(&output.to_string_lossy()),
        counted(program.module().trees.len(), "tree"),
        counted(bytes.len(), "byte"),
    ))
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
        let mut all = rkyv::deserialize::<Descriptions, rkyv::rancor::Failure>(archived).ok()?;
        all.nodes.resize(module.trees.len(), Vec::new());
        all.nodes.swap(first.index(), default.index());
        all.appearances.resize(module.trees.len(), Vec::new());
        all.appearances.swap(first.index(), default.index());
        Some(all)
    });
    format::encode(&module, descriptions.as_ref())
}
