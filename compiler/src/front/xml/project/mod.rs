//! The XML files of a program, and the trees and models that they define between them.

mod bare;
mod fixes;
mod nav2;
mod palette;
mod roots;
mod version;

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

pub use bare::BareOutputs;
pub use palette::{Category, Direction, NodeModel, Palette, PortModel};

use super::builtins::CONDITIONS;
use super::declared::Declared;
use super::document::{self, Attribute, Tag};
use super::{Nav2Version, Options, Version};

use crate::diagnostic::{Advice, Change, Code, Item, Lint, Lints, Report, Stop, nearest};
use crate::front::{Format, Outline, Output};
use crate::graph::{self, Edge};
use crate::limits;
use crate::model::Name;
use crate::source::{FileId, Sources, Span, path};

const TREE: &str = "BehaviorTree";

pub struct Project<'a> {
    options: &'a Options,
    /// Each after those that it includes.
    files: Vec<File>,
    sizes: document::Sizes,
}

pub struct File {
    id: FileId,
    root: Tag,
    pub version: Version,
    /// Whether nothing tells its version, so that it may be of version 3 after all.
    pub is_version_assumed: bool,
    /// The release of Nav2 that it is written for, or one that runs it alike, if anything tells.
    pub nav2: Option<Nav2Version>,
    pub allowed: Lints,
    /// Whether a file with trees of its own includes it.
    is_library: bool,
}

/// A `BehaviorTree`.
pub struct Definition<'a> {
    pub name: Name,
    pub tag: &'a Tag,
    pub file: &'a File,
}

/// The trees, by their IDs.
pub type Definitions<'a> = HashMap<String, Definition<'a>>;

impl<'a> Project<'a> {
    pub fn new(options: &'a Options) -> Self {
        Self { options, files: Vec::new(), sizes: document::Sizes::default() }
    }

    /// Adds a file, and gives what it includes.
    pub(in crate::front) fn add(&mut self, text: &str, id: FileId, output: &mut Output) -> Outline {
        let mut outline = Outline {
            import_format: Some(Format::Xml),
            search_path: Some(self.options.search_path()),
            ..Outline::default()
        };
        let top = document::parse(text, id, &mut self.sizes, output.report);
        let named =
            top.and_then(|top| output.count(|it| measure_names(&top, it.report)).map(|()| top));
        let report = &mut *output.report;
        let Ok(root) = named.and_then(|top| as_root(top, report)) else {
            outline.is_partial = true;
            return outline;
        };
        for include in root.children_called("include") {
            outline.is_partial |= self.include(include, &mut outline, report).is_err();
        }
        let list = root.attribute("_allow").map(|it| it.span.start);
        let item = Item::Root { at: list.unwrap_or(root.name.span.end), has_allow: list.is_some() };
        report.items.add(item, Span::new(id, 0..text.len()));
        let mut allowed = Lints::default();
        if let Some(Attribute { value, span, .. }) = root.attribute("_allow") {
            let names = value.split([',', ';', ' ']).filter(|name| !name.is_empty());
            names.for_each(|name| allowed.allow(name, *span, report));
        }
        warn_of_near_misses(&root, allowed, report);
        self.files.push(File {
            id,
            root,
            version: Version::V4,
            is_version_assumed: false,
            nav2: None,
            allowed,
            is_library: false,
        });
        outline
    }

    fn include(&self, tag: &Tag, outline: &mut Outline, report: &mut Report) -> Result<(), Stop> {
        let Some(written) = tag.filled("path").map(Attribute::as_name) else {
            return Err(report.error(Code::Structure, tag.name.span, "this needs a `path`").stop());
        };
        let package = tag.filled("ros_pkg").filter(|_| !written.text.starts_with('/'));
        let Some(Attribute { value: package, span, .. }) = package else {
            outline.imports.push(written);
            return Ok(());
        };
        let Some(folder) = self.options.packages.get(package) else {
            let message = format!("the folder of the ROS package `{package}` is not known");
            let help = format!("give it with `--ros-package {package}=FOLDER`");
            return Err(report.error(Code::Unreadable, *span, message).help(help).stop());
        };
        let text = path::within(folder, &written.text);
        outline.placed_imports.push(Name { text, ..written });
        Ok(())
    }

    /// Orders the files and settles their versions, once all are read. `imports` is by file.
    pub fn link(&mut self, imports: &[Vec<Edge>], report: &mut Report) {
        let with_trees = self.files.iter().filter(|file| file.trees().next().is_some());
        let included = with_trees.flat_map(|file| &imports[file.id.0 as usize]);
        let libraries: HashSet<_> = included.map(|edge| edge.to).collect();
        for file in &mut self.files {
            file.is_library = libraries.contains(&(file.id.0 as usize));
        }
        let order = graph::dependencies_first(imports, |_| ());
        let ranks: HashMap<_, _> = order.into_iter().zip(0..).collect();
        self.files.sort_by_key(|file| ranks[&(file.id.0 as usize)]);
        version::settle(&mut self.files, self.options, report);
        nav2::settle(&mut self.files, self.options.nav2);
    }

    /// The names that may turn out to be trees or leaves.
    pub fn node_names(&self) -> impl Iterator<Item = &str> {
        let trees = self.files.iter().flat_map(File::trees).map(|tree| tree.value("ID"));
        trees.chain(self.files.iter().flat_map(File::nodes).map(|node| identity(node).0))
    }

    /// Tells the lints that are allowed at a place.
    pub fn allowed(&self) -> impl Fn(Span) -> Lints {
        let by_file: HashMap<_, _> = self.files.iter().map(|it| (it.id, it.allowed)).collect();
        move |span| by_file.get(&span.file).copied().unwrap_or_default()
    }

    /// The version of each file.
    pub fn versions(&self) -> HashMap<FileId, Version> {
        self.files.iter().map(|file| (file.id, file.version)).collect()
    }

    pub fn palette(&self, declared: &Declared) -> Palette<'_> {
        Palette::of(self.files.iter().map(|file| &file.root), declared)
    }

    pub fn definitions(&self, sources: &Sources, report: &mut Report) -> Definitions<'_> {
        let mut definitions = Definitions::new();
        for (file, tag) in self.files.iter().flat_map(|it| it.trees().map(move |tag| (it, tag))) {
            let name = tag.filled("ID").map(Attribute::as_name).unwrap_or_else(|| Name {
                text: path::stem(&sources[file.id].path).to_owned(),
                span: tag.name.span,
            });
            let definition = Definition { name: name.clone(), tag, file };
            let mut known = match definitions.entry(name.text.clone()) {
                Entry::Occupied(known) => known,
                Entry::Vacant(free) => {
                    free.insert(definition);
                    continue;
                }
            };
            let (unused, message) = match file.version {
                Version::V3 => (
                    definition,
                    format!("version 3 keeps the first tree called `{}`, not this one", name.text),
                ),
                Version::V4 => (
                    known.insert(definition),
                    format!("a later tree called `{}` replaces this one", name.text),
                ),
            };
            report
                .warn(Lint::NoEffect, unused.file.allowed, unused.name.span, message)
                .related(known.get().name.span, "this one is used");
        }
        definitions
    }
}

impl File {
    fn trees(&self) -> impl Iterator<Item = &Tag> {
        self.root.children_called(TREE)
    }

    /// The models of nodes that it holds.
    fn models(&self) -> impl Iterator<Item = &Tag> {
        self.root.children_called("TreeNodesModel").flat_map(|model| &model.children)
    }

    /// The nodes of all its trees.
    fn nodes(&self) -> impl Iterator<Item = &Tag> {
        self.trees().flat_map(Tag::descendants)
    }
}

/// Checks the length of all that may name a node or a port.
fn measure_names(top: &Tag, report: &mut Report) -> Result<(), Stop> {
    let mut measure = |text: &str, span| limits::NAME_BYTES.check(text.len(), span, report);
    top.descendants().try_for_each(|tag| {
        measure(&tag.name.text, tag.name.span)?;
        tag.filled("ID").map_or(Ok(()), |id| measure(&id.value, id.span))?;
        tag.attributes.iter().try_for_each(|it| measure(&it.name.text, it.name.span))
    })
}

fn as_root(tag: Tag, report: &mut Report) -> Result<Tag, Stop> {
    if tag.name.text != "root" {
        let message = format!("the top element must be `<root>`, not `<{}>`", tag.name.text);
        let help = "a file of trees begins with `<root BTCPP_format=\"4\">`";
        let Name { text, span } = &tag.name;
        let help = match text.eq_ignore_ascii_case("root") {
            true => Advice::new(help).by_renaming(*span, Some(text), "root"),
            false => {
                Advice::new(help).by("Put it in a `<root>`", [Change::Enclose([*span; 2], "root")])
            }
        };
        return Err(report.error(Code::Structure, *span, message).help(help).stop());
    }
    Ok(tag)
}

/// Editors keep elements of their own in `<root>`, so only a near miss is taken for a mistake.
fn warn_of_near_misses(root: &Tag, allowed: Lints, report: &mut Report) {
    const PARTS: [&str; 3] = [TREE, "include", "TreeNodesModel"];
    for Name { text, span } in root.children.iter().map(|child| &child.name) {
        if let Some(part) = nearest(text, PARTS).filter(|part| part != text) {
            let help = Advice::new(format!("did you mean `<{part}>`?")).by_renaming(
                *span,
                Some(text),
                part,
            );
            report
                .warn(Lint::NoEffect, allowed, *span, format!("`<{text}>` is ignored"))
                .help(help);
        }
    }
}

/// Whether the format has a use of its own for a tag called `name`.
pub fn is_tag(name: &str) -> bool {
    matches!(name, "root" | "Root") || Category::of(name).is_some()
}

/// What a node is, and where that is written: its tag's name, or the `ID` of an `<Action>` or kin.
pub fn identity(tag: &Tag) -> (&str, Span) {
    match tag.filled("ID").filter(|_| Category::of(&tag.name.text).is_some()) {
        Some(id) => (&id.value, id.span),
        None => (&tag.name.text, tag.name.span),
    }
}

/// The attributes of a node that are ports. The rest are the format's own, or an editor's.
pub fn ports(tag: &Tag, version: Version) -> impl Iterator<Item = &Attribute> {
    tag.attributes.iter().filter(move |attribute| is_port(&attribute.name.text, version))
}

pub fn is_port(name: &str, version: Version) -> bool {
    match (name, version) {
        ("ID" | "name" | "_description", _) => false,
        ("_autoremap" | "__autoremap" | "__shared_blackboard", _) => false,
        (_, Version::V3) => CONDITIONS.iter().all(|(condition, _)| *condition != name),
        (_, Version::V4) => name.starts_with(char::is_alphabetic) && !name.contains([':', '.']),
    }
}

/// The name of the entry that `value` has in braces, as the value of `port`.
pub fn reference<'a>(port: &'a str, value: &'a str, version: Version) -> Option<&'a str> {
    let value = match version {
        Version::V3 => value.strip_prefix('$').unwrap_or(value),
        Version::V4 => value.trim(),
    };
    match (value.strip_prefix('{')?.strip_suffix('}')?, version) {
        ("", _) => None,
        ("=", Version::V4) => Some(port),
        (name, _) => Some(name),
    }
}

/// The entry that a node's `port` is given, if `value` is not a literal. A bare `=` is the entry
/// that is called like the port, except to a `SubTree` and in the `value` of a `SetBlackboard`.
pub fn entry_name<'a>(port: &'a str, value: &'a str, version: Version) -> Option<&'a str> {
    if value == "=" { Some(port) } else { reference(port, value, version) }
}
