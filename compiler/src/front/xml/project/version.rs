//! Tells version 3 from version 4, in files that do not say.

use std::collections::{HashMap, HashSet};

use treeherd_vm::Type;

use super::{File, identity, is_port, ports, reference};
use crate::diagnostic::{Code, Lint, Report};
use crate::front::xml::Version::{self, V3, V4};
use crate::front::xml::builtins::{Builtin, CONDITIONS, SET_BLACKBOARD};
use crate::front::xml::document::{Attribute, Tag};
use crate::front::xml::{Nav2Version, Options, cpp};
use crate::model::Name;
use crate::source::Span;

const HOW_TO_DECIDE: &str = "write `BTCPP_format=\"3\"` or `\"4\"` in `<root>`, \
                             or give `--xml-version 3` or `--xml-version 4`";

/// A file's version is what it says, or else what is given, or else what it holds, or else that of
/// all the other files, or of the given release of Nav2. Failing that it is 3 if only that gives
/// a port its meaning, and else 4, as for the library.
pub fn settle(files: &mut [File], options: &Options, report: &mut Report) {
    let decide =
        |file: &File| marked(file).or(options.version).or_else(|| by_content(file, report));
    let decided: Vec<_> = files.iter().map(decide).collect();
    let mut known = decided.iter().flatten().copied();
    let common = known.next().filter(|&first| known.all(|other| other == first));
    let common = common.or(options.nav2.map(Nav2Version::xml_version)).or_else(|| {
        let modelled = ModelledPorts::of(files);
        files.iter().any(|file| modelled.tell_of_3(file)).then_some(V3)
    });
    for (file, version) in files.iter_mut().zip(decided) {
        file.is_version_assumed = version.or(common).is_none();
        file.version = version.or(common).unwrap_or_else(|| assume(file, report));
    }
}

/// The ports in the models of leaves, each with its leaf, and whether it is only an output.
struct ModelledPorts<'a>(HashMap<(&'a str, &'a str), bool>);

impl<'a> ModelledPorts<'a> {
    fn of(files: &'a [File]) -> Self {
        let is_leaf = |model: &&Tag| matches!(model.name.text.as_str(), "Action" | "Condition");
        let ports = files.iter().flat_map(File::models).filter(is_leaf).flat_map(|leaf| {
            let id = leaf.value("ID");
            leaf.children
                .iter()
                .map(move |it| ((id, it.value("name")), it.name.text == "output_port"))
        });
        Self(ports.collect())
    }

    /// Whether `file` gives an output a bare name, or sets a port whose name only version 3 allows.
    fn tell_of_3(&self, file: &File) -> bool {
        file.nodes().any(|tag| {
            ports(tag, V3).any(|Attribute { name, value, .. }| {
                self.0.get(&(identity(tag).0, &name.text)).is_some_and(|&is_output| {
                    is_output && Name::is_legal(value) || !is_port(&name.text, V4)
                })
            })
        })
    }
}

fn marked(file: &File) -> Option<Version> {
    match file.root.value("BTCPP_format").trim().split('.').next() {
        Some("3") => Some(V3),
        Some("4") => Some(V4),
        _ => None,
    }
}

fn by_content(file: &File, report: &mut Report) -> Option<Version> {
    let first = |version| file.nodes().flat_map(signs).find(|sign| sign.0 == version);
    match (first(V3), first(V4)) {
        (Some((_, old)), Some((_, new))) => {
            let error = report
                .error(Code::Structure, old, "this is of version 3, in a file that also uses 4")
                .related(new, "this is of version 4")
                .help(format!("keep to one version; to choose it, {HOW_TO_DECIDE}"));
            file.offer_versions(error);
            Some(V4)
        }
        (Some((version, _)), None) | (None, Some((version, _))) => Some(version),
        (None, None) => {
            (uses_tree_as_node(file) || file.trees().any(remaps_by_bare_name)).then_some(V3)
        }
    }
}

/// Whether one of its trees is used without a `SubTree`.
fn uses_tree_as_node(file: &File) -> bool {
    let trees: HashSet<_> = file.trees().map(|tree| tree.value("ID")).collect();
    file.nodes().any(|tag| tag.name.text != "SubTree" && trees.contains(identity(tag).0))
}

/// The parts of a node that only one version has.
fn signs(tag: &Tag) -> impl Iterator<Item = (Version, Span)> {
    let (id, span) = identity(tag);
    // A host's leaf may have the name of the other version's built-in, but hardly its ports.
    let fits = |builtin: &Builtin| {
        let has_ports = ports(tag, V4).all(|port| builtin.takes(&port.name.text).is_some());
        has_ports && (!tag.children.is_empty() || ports(tag, V4).next().is_some())
    };
    let is_in = |version| Builtin::called(id).any(|it| it.is_in(version) && fits(it));
    let by_name = match (is_in(V3), is_in(V4)) {
        _ if tag.name.text == "SubTreePlus" => Some(V3),
        (true, false) => Some(V3),
        (false, true) => Some(V4),
        _ => None,
    };
    let by_attribute = |Attribute { name, value, .. }: &Attribute| {
        let version = match name.text.as_str() {
            "__shared_blackboard" | "__autoremap" => V3,
            "_autoremap" => V4,
            name if CONDITIONS.iter().any(|(condition, _)| *condition == name) => V4,
            _ if value.starts_with("${") && value.ends_with('}') => V3,
            _ if value.starts_with("{@") || value == "{=}" => V4,
            name if tag.name.text == "SubTree" && reference(name, value, V4).is_some() => V4,
            _ => return None,
        };
        Some((version, name.span))
    };
    let by_name = by_name.map(|version| (version, span));
    by_name.into_iter().chain(tag.attributes.iter().filter_map(by_attribute))
}

/// Whether a `SubTree` in `tree` is given the bare name of an entry that `tree` uses.
fn remaps_by_bare_name(tree: &Tag) -> bool {
    let mut entries = HashSet::new();
    for tag in tree.descendants() {
        entries.extend(ports(tag, V4).filter_map(|it| reference(&it.name.text, &it.value, V3)));
        if identity(tag).0 == SET_BLACKBOARD {
            entries.extend(tag.filled("output_key").map(|key| key.value.as_str()));
        }
    }
    let subtrees = tree.descendants().filter(|tag| tag.name.text == "SubTree");
    subtrees.flat_map(|tag| ports(tag, V4)).any(|port| entries.contains(port.value.as_str()))
}

/// Version 4, with a warning if 3 would run differently.
fn assume(file: &File, report: &mut Report) -> Version {
    let difference = |tag: &Tag| match identity(tag) {
        _ if tag.name.text == "SubTree" => {
            let port = ports(tag, V4).find(|port| !port.value.is_empty())?;
            Some((port.span, "this is text in version 4, and the name of an entry in version 3"))
        }
        ("Repeat" | "RetryUntilSuccessful", span) => {
            let is_once = ports(tag, V4).all(|port| matches!(port.value.as_str(), "0" | "1"));
            let how = "this waits a tick between instant rounds in version 4, but not in version 3";
            (!is_once).then_some((span, how))
        }
        (name, _) if name.starts_with("Switch") && Builtin::called(name).next().is_some() => {
            let is_real = |it: &&Attribute| cpp::spelled_type(&it.value) == Type::Double;
            let case = ports(tag, V4).find(is_real)?;
            Some((case.span, "this is compared as a number in version 4, and as text in version 3"))
        }
        _ => {
            let port = ports(tag, V3).find(|port| port.name.text.contains('.'))?;
            Some((port.name.span, "this is ignored in version 4, and a port in version 3"))
        }
    };
    if let Some((span, how)) = file.nodes().find_map(difference) {
        file.warn_of_version(span, how, report);
    }
    V4
}

impl File {
    /// Warns that its version is assumed, and `how` that matters at `span`.
    pub fn warn_of_version(&self, span: Span, how: &str, report: &mut Report) {
        let message = format!("nothing tells this file's version, so it is read as 4: {how}");
        let warning = report.warn(Lint::UnknownVersion, self.allowed, span, message);
        self.offer_versions(warning.help(HOW_TO_DECIDE));
    }
}
