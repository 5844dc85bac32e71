//! `treeherd fmt`.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use similar::{ChangeTag, TextDiff};
use treeherd_bindings::files::Disk;
use treeherd_compiler::{Resolver, decode_text, render};
use treeherd_tools::wording::{counted, printable};
use treeherd_vm::format::limits::FILE_BYTES;

use crate::failure::Failure;
use crate::files::{self, TextFile, has_extension, is_stream};
use crate::terminal::{ACCENT, BAD, GOOD, Output, STRONG, announce, complain};

const STANDARD_INPUT: &str = "<stdin>";
/// Finding the fewest changes can take square time. After this long, a longer diff will do.
const DIFF_TIME: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
pub struct Arguments {
    /// .bt files, folders to search for them, or `-` for standard input and output
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    /// Write nothing: show what would change, and fail if anything would
    #[arg(long)]
    check: bool,
}

pub fn execute(
    &Arguments { ref paths, check }: &Arguments,
    out: &mut Output,
) -> Result<(), Failure> {
    if paths.iter().any(|path| path.as_os_str() == "-") {
        return match paths.len() {
            1 => standard_input(check, out),
            _ => Err(Failure::wrong_call("`-` cannot be given together with other paths".into())),
        };
    }
    let mut outcomes = Vec::new();
    for path in paths {
        match sources(path).inspect_err(Failure::report) {
            Ok(found) => outcomes.extend(
                found.iter().map(|path| file(path, check, out).inspect_err(Failure::report)),
            ),
            Err(failure) => outcomes.push(Err(failure)),
        }
    }
    let changed = outcomes.iter().filter(|it| matches!(it, Ok(true))).count();
    if check && changed > 0 {
        let message = format!("{} would change", counted(changed, "file"));
        return Err(Failure::new(message).help("run `treeherd fmt` without `--check`".to_owned()));
    }
    if outcomes.iter().any(Result::is_err) {
        return Err(Failure::Shown);
    }
    announce(format!(
        "{GOOD}Formatted{GOOD:#}: {changed} of {} changed",
        counted(outcomes.len(), "file")
    ));
    Ok(())
}

/// The files that `path` stands for: at least one.
fn sources(path: &Path) -> Result<Vec<PathBuf>, Failure> {
    let (is_source, name) = (|path: &Path| has_extension(path, "bt"), path.display());
    if is_stream(path) {
        let help = "`treeherd fmt -` reads standard input".to_owned();
        return Err(Failure::new(format!("`{name}` is a pipe or a device, not a file")).help(help));
    }
    if path.metadata().map_err(|error| Failure::file("read", path, &error))?.is_dir() {
        let found = files::under(path, usize::MAX, is_source)?;
        if found.is_empty() {
            return Err(Failure::new(format!("found no `.bt` file in `{name}`")));
        }
        Ok(found)
    } else if is_source(path) || path.extension().is_none() {
        Ok(vec![path.to_owned()])
    } else {
        Err(Failure::new(format!("`{name}` is not a `.bt` file, and only those are formatted")))
    }
}

/// Formats or checks one file, and gives whether its layout was wrong.
fn file(path: &Path, check: bool, out: &mut Output) -> Result<bool, Failure> {
    let (name, saved) = (files::name(path).map_err(Failure::new)?, TextFile::read(path)?);
    // Opening a pipe could wait for ever, and an import can be done without.
    let read = |path: &Path| {
        if is_stream(path) { Err(ErrorKind::Unsupported.into()) } else { files::read(path) }
    };
    let text = format(&name, &saved.text, &mut Disk(read))?;
    let differs = text != saved.text;
    if differs && check {
        show_changes(&name, &saved.text, &text, out);
    } else if differs {
        let bytes = saved.encode(&text);
        // The formatter keeps to the limit in UTF-8, but UTF-16 takes more.
        if bytes.len() > FILE_BYTES {
            let limit = FILE_BYTES >> 20;
            let message = format!("`{name}` would be over the limit of {limit} MiB once formatted");
            return Err(Failure::new(message).help("save it as UTF-8".to_owned()));
        }
        files::write(path, &bytes)?;
    }
    Ok(differs)
}

fn standard_input(check: bool, out: &mut Output) -> Result<(), Failure> {
    let path = Path::new(STANDARD_INPUT);
    let bytes =
        files::read_from(io::stdin()).map_err(|error| Failure::file("read", path, &error))?;
    let saved = TextFile::decode(path, &bytes)?;
    let no_imports = &mut |_: &str| Err("standard input is in no folder".to_owned());
    let text = format(STANDARD_INPUT, &saved.text, no_imports)?;
    if !check {
        out.verbatim(&saved.encode(&text));
    } else if text != saved.text {
        show_changes(STANDARD_INPUT, &saved.text, &text, out);
        return Err(Failure::Shown);
    }
    Ok(())
}

fn format(name: &str, text: &str, imports: &mut impl Resolver) -> Result<String, Failure> {
    treeherd_compiler::format::format(name, text, imports).map_err(|error| {
        // Decoding makes a line feed of a lone carriage return, as diagnostics expect.
        let source = decode_text(text.as_bytes()).ok().filter(|it| it.len() == text.len());
        complain(render(error.diagnostics(), |_| Some(source.as_deref().unwrap_or(text)), true));
        Failure::Shown
    })
}

fn show_changes(name: &str, old: &str, new: &str, out: &mut Output) {
    writeln!(out, "{STRONG}--- {0}\n+++ {0} (formatted){STRONG:#}", printable(name));
    let diff = TextDiff::configure().timeout(DIFF_TIME).diff_lines(old, new);
    for hunk in diff.unified_diff().iter_hunks() {
        writeln!(out, "{ACCENT}{}{ACCENT:#}", hunk.header());
        for change in hunk.iter_changes() {
            let style = match change.tag() {
                ChangeTag::Equal => anstyle::Style::new(),
                ChangeTag::Delete => BAD,
                ChangeTag::Insert => GOOD,
            };
            let line = printable(change.value().trim_end_matches(['\r', '\n']));
            writeln!(out, "{style}{}{line}{style:#}", change.tag());
            if change.missing_newline() {
                writeln!(out, "\\ No newline at end of file");
            }
        }
    }
    out.flush();
}
