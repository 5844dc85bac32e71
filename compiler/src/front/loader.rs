//! The first pass: fetches each file once, and follows its imports.

use std::collections::{HashMap, HashSet};

use treeherd_vm::format::limits::FILE_BYTES;

use super::{Format, Outline, Output, bt, json, xml};
use crate::diagnostic::{Code, Report, Stop};
use crate::graph::{self, Edge};
use crate::limits;
use crate::model::Model;
use crate::source::{FileId, Resolver, Sources, Span, decode_text, path};

/// Adds the declarations of the files at `paths` to `model`, and then those of their imports.
pub fn load(
    paths: &[&str],
    resolver: &mut dyn Resolver,
    sources: &mut Sources,
    model: &mut Model,
    project: &mut xml::Project,
    output: &mut Output,
) -> Result<Vec<(Format, Outline)>, Stop> {
    let mut queue = Queue::default();
    for path in paths {
        queue.file(path, None, sources);
    }

    let (mut outlines, mut imports, mut bytes) = (Vec::new(), Vec::new(), 0);
    // What XML includes may have any extension.
    let mut included = HashSet::new();
    while let Some(&asked_at) = queue.asked_at.get(imports.len()) {
        let file = FileId(imports.len() as u32);
        let mut edges = Vec::new();
        if imports.len() == limits::FILES.most {
            limits::FILES.refuse(asked_at, output.report);
            return Err(Stop);
        }
        let format = match Format::of(&sources[file].path) {
            Err(_) if included.contains(&file) => Ok(Format::Xml),
            format => format,
        };
        match fetch(&sources[file].path, format, resolver, &mut bytes) {
            Ok(_) if bytes > limits::SOURCE_BYTES.most => {
                return Err(limits::SOURCE_BYTES.refuse(asked_at, output.report).stop());
            }
            Ok((format, text)) => {
                sources.file_mut(file).set_text(text);
                let text = sources[file].text();
                let outline = match format {
                    Format::Bt => bt::outline(text, file, model, output),
                    Format::Json => json::outline(text, file, model, output),
                    Format::Xml => project.add(text, file, output),
                };
                model.incomplete |= outline.is_partial;
                let importer = sources[file].path.clone();
                let beside =
                    outline.imports.iter().map(|it| (it, path::resolve(&importer, &it.text)));
                let placed = outline.placed_imports.iter().map(|it| (it, it.text.clone()));
                for (import, path) in beside.chain(placed) {
                    let target = queue.file(&path, Some(import.span), sources);
                    sources.file_mut(target).imported = true;
                    included.extend(matches!(format, Format::Xml).then_some(target));
                    edges.push(Edge { to: target.0 as usize, span: import.span });
                    limits::FILES.check(queue.asked_at.len(), import.span, output.report)?;
                }
                outlines.push((format, outline));
            }
            Err((code, why)) => {
                let message = format!("cannot read `{}`: {why}", sources[file].path);
                output.report.general(code, asked_at, message);
                model.incomplete = true;
            }
        }
        if output.is_overdrawn() {
            return Err(Stop);
        }
        imports.push(edges);
    }
    refuse_cycles(&imports, sources, output.report);
    project.link(&imports, output.report);
    Ok(outlines)
}

/// The files that have been asked for.
#[derive(Default)]
struct Queue {
    by_path: HashMap<String, FileId>,
    /// For each file, the first import of it.
    asked_at: Vec<Option<Span>>,
}

impl Queue {
    fn file(&mut self, path: &str, asked_at: Option<Span>, sources: &mut Sources) -> FileId {
        *self.by_path.entry(path::normalise(path)).or_insert_with(|| {
            self.asked_at.push(asked_at);
            sources.add(path.to_owned())
        })
    }
}

/// The text of a file, whose size is added to `total`.
fn fetch(
    path: &str,
    format: Result<Format, String>,
    resolver: &mut dyn Resolver,
    total: &mut usize,
) -> Result<(Format, String), (Code, String)> {
    let unreadable = |why| (Code::Unreadable, why);
    let bytes = resolver.read(path).map_err(unreadable)?;
    let format = format.map_err(unreadable)?;
    if bytes.len() > FILE_BYTES {
        let most = FILE_BYTES >> 20;
        return Err((Code::Limit, format!("it is too large: the limit is {most} MiB")));
    }
    *total += bytes.len();
    Ok((format, decode_text(&bytes).map_err(|error| unreadable(error.to_string()))?))
}

fn refuse_cycles(imports: &[Vec<Edge>], sources: &Sources, report: &mut Report) {
    graph::dependencies_first(imports, |cycle| {
        let route = cycle.route(|file| &sources[FileId(file as u32)].path);
        report
            .error(Code::Cycle, cycle.span, format!("this import makes a cycle: {route}"))
            .help("move what the files share into a file of its own, and import that");
    });
}
