//! The first pass: fetches each file once, and follows its imports.

use std::collections::HashMap;

use treeherd_vm::format::limits::FILE_BYTES;

use super::{Format, Outline, Output, bt, json, xml};
use crate::diagnostic::{Code, Report, Stop};
use crate::graph::{self, Edge};
use crate::limits;
use crate::model::Model;
use crate::source::path::Identity;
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
        queue.file(path, None, resolver, sources);
    }

    let (mut outlines, mut imports, mut bytes) = (Vec::new(), Vec::new(), 0);
    // What their importers say of files: the `import_format`, and the `search_path`'s help.
    let (mut formats, mut helps) = (HashMap::new(), HashMap::new());
    while let Some(&asked_at) = queue.asked_at.get(imports.len()) {
        let file = FileId(imports.len() as u32);
        let mut edges = Vec::new();
        if imports.len() == limits::FILES.most {
            limits::FILES.refuse(asked_at, output.report);
            return Err(Stop);
        }
        let format =
            Format::of(&sources[file].path).or_else(|why| formats.get(&file).copied().ok_or(why));
        let read = resolver.read(&sources[file].path);
        let help = helps.remove(&file).filter(|_| read.is_err());
        match decode(read, format, &mut bytes) {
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
                let beside = outline.imports.iter().map(|it| {
                    let search = outline.search_path.as_ref();
                    let search = search.filter(|_| !path::is_absolute(&it.text));
                    (it, path::imported(&importer, &it.text, resolver), search)
                });
                let placed = outline.placed_imports.iter().map(|it| (it, it.text.clone(), None));
                for (import, path, search) in Vec::from_iter(beside.chain(placed)) {
                    let mut path = path::shorten(path, resolver);
                    let folders = search.map_or(&[][..], |it| &it.folders);
                    if !folders.is_empty() && !queue.can_read(&path, resolver) {
                        path = queue.search(folders, &import.text, resolver).unwrap_or(path);
                    }
                    let target = queue.file(&path, Some(import.span), resolver, sources);
                    sources.file_mut(target).imported = true;
                    sources.file_mut(file).imports.push((import.span, target));
                    formats.extend(outline.import_format.map(|format| (target, format)));
                    helps.extend(search.map(|it| (target, it.help.clone())));
                    edges.push(Edge { to: target.0 as usize, span: import.span });
                    limits::FILES.check(queue.asked_at.len(), import.span, output.report)?;
                }
                outlines.push((format, outline));
            }
            Err((code, why)) => {
                let message = format!("cannot read `{}`: {why}", sources[file].path);
                output.report.general(code, asked_at, message).help_with(|| help);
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
    files: HashMap<Identity, FileId>,
    /// For each file, the first import of it.
    asked_at: Vec<Option<Span>>,
}

impl Queue {
    fn file(
        &mut self,
        path: &str,
        asked_at: Option<Span>,
        resolver: &mut dyn Resolver,
        sources: &mut Sources,
    ) -> FileId {
        *self.files.entry(Identity::of(path, resolver)).or_insert_with(|| {
            self.asked_at.push(asked_at);
            sources.add(path.to_owned())
        })
    }

    /// A file that has been asked for is not tried again. If it is missing, that is reported.
    fn can_read(&self, path: &str, resolver: &mut dyn Resolver) -> bool {
        self.files.contains_key(&Identity::of(path, resolver)) || resolver.read(path).is_ok()
    }

    /// The path of `include` in the first of the `folders` that has it.
    fn search(
        &self,
        folders: &[String],
        include: &str,
        resolver: &mut dyn Resolver,
    ) -> Option<String> {
        folders.iter().find_map(|folder| {
            let path = path::shorten(path::within(folder, include), resolver);
            self.can_read(&path, resolver).then_some(path)
        })
    }
}

/// The text of a file, whose size is added to `total`.
fn decode(
    read: Result<Vec<u8>, String>,
    format: Result<Format, String>,
    total: &mut usize,
) -> Result<(Format, String), (Code, String)> {
    let unreadable = |why| (Code::Unreadable, why);
    let bytes = read.map_err(unreadable)?;
    let format = format.map_err(unreadable)?;
    if bytes.len() > FILE_BYTES {
        let most = FILE_BYTES >> 20;
        return Err((Code::Limit, format!("it is too large: the limit is {most} MiB")));
    }
    *total += bytes.len();
    let text = match format {
        Format::Bt | Format::Json => decode_text(&bytes),
        Format::Xml => xml::decode(&bytes),
    };
    Ok((format, text.map_err(|error| unreadable(error.to_string()))?))
}

fn refuse_cycles(imports: &[Vec<Edge>], sources: &Sources, report: &mut Report) {
    graph::dependencies_first(imports, |cycle| {
        let route = cycle.route(|file| &sources[FileId(file as u32)].path);
        report
            .error(Code::Cycle, cycle.span, format!("this import makes a cycle: {route}"))
            .help("move what the files share into a file of its own, and import that");
    });
}
