//! The front ends, which read each format into the one tree model.
//!
//! A file is read in two passes. Keywords yield to declared names, and a declaration may come later
//! or from another file, so the first pass reads only declarations and notes where each tree's body
//! is. The second reads the bodies, with all [`Names`] known. XML declares nothing, so its trees
//! come last.

pub mod bt;
mod builder;
#[cfg(feature = "editor")]
pub mod draft;
pub mod json;
mod keyword;
mod loader;
mod names;
mod output;
#[cfg(feature = "editor")]
pub mod skim;
#[cfg_attr(not(feature = "xml"), path = "xml/absent.rs")]
pub mod xml;

use builder::Builder;
pub use names::Names;
use output::Output;

use crate::diagnostic::{Report, Stop};
use crate::limits;
use crate::model::{Expr, Model, Name};
use crate::source::{Resolver, Sources, Span, path};

/// What a file is written in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Bt,
    Json,
    Xml,
}

impl Format {
    /// That of a file that has been read. Only XML can include a file with any other extension.
    pub fn of_file(file: &crate::source::File) -> Self {
        Self::of(&file.path).unwrap_or(Self::Xml)
    }

    fn of(path: &str) -> Result<Self, String> {
        match path::extension(path).as_deref() {
            None | Some("bt") => Ok(Self::Bt),
            Some("json") => Ok(Self::Json),
            Some("xml" | "btproj") => Ok(Self::Xml),
            Some("btc") => Err("it is already compiled, and source is needed here".to_owned()),
            Some(other) => {
                Err(format!("a tree's file ends in `.bt`, `.json` or `.xml`, not `.{other}`"))
            }
        }
    }
}

/// What the first pass finds in a file, beside the declarations that it adds to the model.
#[derive(Default)]
struct Outline {
    /// The paths that it imports, as written.
    imports: Vec<Name>,
    /// More of them, which do not start from this file's folder.
    placed_imports: Vec<Name>,
    /// The format of an import whose extension names none.
    import_format: Option<Format>,
    /// Where to look for an import that is not beside this file.
    search_path: Option<SearchPath>,
    /// Whether an error has cost it declarations or imports.
    is_partial: bool,
    /// The position in the model of each of its trees that has a body, and where that is.
    bodies: Vec<(usize, Span)>,
}

/// Folders to look for a file in.
struct SearchPath {
    /// In the order that they are tried.
    folders: Vec<String>,
    /// What to advise if none has the file.
    help: String,
}

/// Reads the files at `paths` and all that they import. `None` if they are past a limit on size.
pub fn read(
    paths: &[&str],
    options: &xml::Options,
    resolver: &mut dyn Resolver,
    sources: &mut Sources,
    report: &mut Report,
) -> Option<Model> {
    let (mut model, mut output) = (Model::default(), Output::new(report));
    let mut project = xml::Project::new(options);
    let outlines =
        loader::load(paths, resolver, sources, &mut model, &mut project, &mut output).ok()?;
    count_declarations(&model, output.report).ok()?;
    let mut names = Names::of(&model);
    project.node_names().for_each(|name| names.add_node(name));
    for (format, outline) in outlines {
        for (index, span) in outline.bodies {
            if output.is_overdrawn() {
                return None;
            }
            let (text, tree) = (sources[span.file].text(), &mut model.trees[index]);
            names.enter(tree);
            match format {
                Format::Bt => bt::body(text, span, tree, &mut names, &mut output),
                Format::Json => json::body(text, span, tree, &mut names, &mut output),
                Format::Xml => {}
            }
        }
    }
    xml::compile(project, sources, &mut model, &mut output).ok()?;
    count_declarations(&model, output.report).ok()?;
    (!output.is_overdrawn()).then_some(model)
}

/// Reads a debugger's test, which is all the `text` of its file, among the declarations of `model`.
pub fn key_test(text: &str, span: Span, model: &Model, report: &mut Report) -> Option<Expr> {
    bt::paths::expression(text, span, model, &mut Output::new(report))
}

/// The names that the file at `path` and its imports declare, as far as they can be read.
#[cfg(feature = "editor")]
pub fn names(path: &str, resolver: &mut dyn Resolver) -> Names {
    let (mut model, mut report, options) =
        (Model::default(), Report::default(), Default::default());
    let (mut project, output) = (xml::Project::new(&options), &mut Output::new(&mut report));
    let sources = &mut Sources::default();
    let loaded = loader::load(&[path], resolver, sources, &mut model, &mut project, output);
    model.incomplete |= loaded.is_err();
    let mut names = Names::of(&model);
    project.node_names().for_each(|name| names.add_node(name));
    names
}

fn count_declarations(model: &Model, report: &mut Report) -> Result<(), Stop> {
    let past = limits::KEYS.most;
    let first_past = [
        ("enums", model.enums.get(past).map(|it| &it.header)),
        ("keys", model.keys.get(past).map(|(_, key)| &key.header)),
        ("`let`s", model.lets.get(past).map(|it| &it.signature.header)),
        ("events", model.events.get(past).map(|event| &event.header)),
        ("leaves", model.leaves.get(past).map(|(_, leaf)| &leaf.header)),
        ("trees", model.trees.get(past).map(|tree| &tree.signature.header)),
    ];
    match first_past.into_iter().find_map(|(what, header)| Some((what, header?))) {
        Some((what, header)) => {
            limits::declarations(what).check(past + 1, header.name.span, report)
        }
        None => Ok(()),
    }
}
