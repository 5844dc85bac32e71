//! `treeherd check`.

use std::path::PathBuf;

use serde::Serialize;
use treeherd_compiler::{Compilation, Diagnostic, Location, Severity};

use crate::failure::Failure;
use crate::inputs::build::Build;
use crate::inputs::trees::{self, TreeArguments};
use crate::terminal::{GOOD, Output, announce};

#[derive(clap::Args)]
#[command(mut_arg("tree", |tree| tree.help("Also check that there is a root tree of this name")))]
pub struct Arguments {
    #[command(flatten)]
    source: TreeArguments,
    /// Check each file as a program of its own
    #[arg(long)]
    each: bool,
    /// Print the diagnostics as JSON, on standard output
    #[arg(long)]
    json: bool,
    /// Treat warnings as errors
    #[arg(long)]
    deny_warnings: bool,
}

pub fn execute(arguments: &Arguments, out: &mut Output) -> Result<(), Failure> {
    let files = &arguments.source.files;
    let mut report = Report { ok: true, diagnostics: Vec::new() };
    for program in files.chunks(if arguments.each { 1 } else { files.len() }) {
        let Err((code, failure)) = check(arguments, program, &mut report.diagnostics) else {
            continue;
        };
        report.ok = false;
        match failure {
            Failure::Problem { message, help, .. } if arguments.json => {
                report.diagnostics.push(Entry::of_whole_program(program, code, message, help));
            }
            _ => failure.report(),
        }
    }
    if arguments.json {
        out.json(&report);
    } else if report.ok && report.diagnostics.is_empty() {
        announce(format!("{GOOD}No mistakes and no warnings{GOOD:#}"));
    }
    if report.ok { Ok(()) } else { Err(Failure::Shown) }
}

/// A failure comes with the code that it has as a diagnostic.
fn check(
    arguments: &Arguments,
    files: &[PathBuf],
    found: &mut Vec<Entry>,
) -> Result<(), (&'static str, Failure)> {
    let unreadable = |failure| ("unreadable-file", failure);
    let compiler = arguments.source.compiler().deny_warnings(arguments.deny_warnings);
    let build = Build::new(files, compiler).map_err(unreadable)?;
    if arguments.each && build.only_declares() {
        return Ok(());
    }
    if let Build::Source(compilation) = &build {
        found.extend(compilation.diagnostics().iter().map(|it| Entry::of(it, compilation)));
    }
    if !arguments.json {
        build.show_diagnostics();
    }
    let tree = trees::find(&build.program().map_err(unreadable)?, arguments.source.tree.as_deref());
    tree.map(drop).map_err(|failure| ("unknown-name", failure))
}

/// What `--json` prints. Fields may be added, but none may change.
#[derive(Serialize)]
struct Report {
    ok: bool,
    diagnostics: Vec<Entry>,
}

#[derive(Serialize)]
struct Entry {
    severity: String,
    code: &'static str,
    message: String,
    #[serde(flatten)]
    place: Place,
    help: Option<String>,
    related: Vec<Related>,
    fixes: Vec<Fix>,
}

#[derive(Serialize)]
struct Fix {
    title: String,
    edits: Vec<Edit>,
}

#[derive(Serialize)]
struct Edit {
    #[serde(flatten)]
    place: Place,
    old: String,
    new: String,
}

#[derive(Serialize)]
struct Related {
    message: String,
    #[serde(flatten)]
    place: Place,
}

#[derive(Default, Serialize)]
struct Place {
    file: Option<String>,
    line: Option<u32>,
    column: Option<u32>,
}

impl Entry {
    fn of_whole_program(
        files: &[PathBuf],
        code: &'static str,
        message: String,
        help: Option<String>,
    ) -> Self {
        let file = if let [only] = files { Some(only.display().to_string()) } else { None };
        let place = Place { file, ..Place::default() };
        let severity = Severity::Error.to_string();
        Self { severity, code, message, place, help, related: Vec::new(), fixes: Vec::new() }
    }

    fn of(diagnostic: &Diagnostic, compilation: &Compilation) -> Self {
        let edit = |treeherd_compiler::Edit { location, text, .. }: &_| {
            let source = compilation.source(&location.file).unwrap_or_default();
            Edit {
                place: location.into(),
                old: source[location.range.clone()].to_owned(),
                new: text.clone(),
            }
        };
        let fixes = diagnostic.fixes.iter();
        let fixes = fixes.map(|fix| Fix {
            title: fix.title.clone(),
            edits: fix.edits.iter().map(edit).collect(),
        });
        let related = diagnostic.related.iter().map(|related| Related {
            message: related.message.clone(),
            place: Place::from(&related.location),
        });
        Self {
            severity: diagnostic.severity.to_string(),
            code: diagnostic.code,
            message: diagnostic.message.clone(),
            place: diagnostic.location.as_ref().map(Place::from).unwrap_or_default(),
            help: diagnostic.help.clone(),
            related: related.collect(),
            fixes: fixes.collect(),
        }
    }
}

impl From<&Location> for Place {
    fn from(location: &Location) -> Self {
        Self {
            file: Some(location.file.clone()),
            line: Some(location.line),
            column: Some(location.column),
        }
    }
}
