//! `treeherd graph`.

mod text;

use std::path::{Path, PathBuf};

use treeherd::graph::{Dot, Svg};
use treeherd::outline::Outline;
use treeherd::wording::{counted, printable};

use crate::failure::Failure;
use crate::files;
use crate::overwrite::Product;
use crate::terminal::{GOOD, Output, announce};
use crate::trees::{self, Build, TreeArguments};
use text::Text;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    source: TreeArguments,
    /// What to draw [default: what the output's name ends in, or else text]
    #[arg(long, value_name = "FORMAT")]
    format: Option<Format>,
    /// The file to write, in place of standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// A line for each node
    Text,
    /// A picture, for a browser or a document
    Svg,
    /// Input for Graphviz
    Dot,
}

impl Format {
    fn of(output: &Path) -> Result<Self, Failure> {
        let ends_in = |any: &[&str]| any.iter().any(|end| files::has_extension(output, end));
        if ends_in(&["svg"]) {
            Ok(Self::Svg)
        } else if ends_in(&["dot", "gv"]) {
            Ok(Self::Dot)
        } else if ends_in(&["png", "jpg", "jpeg", "gif", "webp", "pdf", "html", "btc"]) {
            let message = format!("cannot draw `{}`: no format has that ending", output.display());
            let help = "end its name in `.svg`, `.dot` or `.txt`, or choose with `--format`";
            Err(Failure::new(message).help(help.to_owned()))
        } else {
            Ok(Self::Text)
        }
    }
}

pub fn execute(arguments: &Arguments, out: &mut Output) -> Result<(), Failure> {
    let Arguments { source, format, output } = arguments;
    let format = match (format, output) {
        (Some(format), _) => *format,
        (None, Some(output)) => Format::of(output)?,
        (None, None) => Format::Text,
    };
    let build = Build::new(&source.files, source.compiler())?;
    build.show_diagnostics();
    let program = build.program()?;
    let outline = Outline::new(&program, trees::find(&program, source.tree.as_deref())?);
    let drawing: &dyn std::fmt::Display = match format {
        Format::Text => &Text(&outline),
        Format::Svg => &Svg(&outline),
        Format::Dot => &Dot(&outline),
    };

    let Some(output) = output else {
        write!(out, "{drawing}");
        return Ok(());
    };
    Product::Text
        .may_replace(output, source.files.iter().map(AsRef::as_ref).chain(build.sources()))?;
    let plain = anstream::adapter::strip_str(&drawing.to_string()).to_string();
    files::write(output, plain.as_bytes())?;
    let nodes = counted(outline.nodes().len(), "node");
    announce(format!("{GOOD}Wrote{GOOD:#} {}: {nodes}", printable(&output.to_string_lossy())));
    Ok(())
}
