//! The caller's files, and the open buffers that lie over them.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use treeherd_compiler::{Resolver, decode_text};

use crate::files::Kind;

/// The files of a [`Workspace`](super::Workspace): those on a disk, or in a web page's memory.
pub trait Files: Resolver {
    /// What the folder holds, in any order; nothing if it cannot be read. Leave out pipes and
    /// devices, and links to folders, which may lead in a circle.
    fn list(&mut self, folder: &str) -> Vec<Entry>;
}

/// Something in a folder, by its name alone.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Entry {
    /// A file, or a link to one.
    File(String),
    /// A folder.
    Folder(String),
}

impl Entry {
    /// Whether it may be, or may hold, a tree or a scenario that someone wrote.
    pub(super) fn is_of_interest(&self) -> bool {
        match self {
            Self::File(name) => !name.starts_with('.') && kind(name).is_some(),
            Self::Folder(name) => !is_passed_over(name),
        }
    }
}

/// Whether what has this name is hidden, or is a folder that a build tool fills.
pub(super) fn is_passed_over(name: &str) -> bool {
    name.starts_with('.') || ["target", "node_modules"].contains(&name)
}

/// The text of each open file, by its path.
pub(super) type Buffers = BTreeMap<String, Arc<str>>;

pub(super) const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Reads a file's buffer if it is open.
pub(super) struct Overlay<'a> {
    pub files: &'a mut dyn Files,
    pub buffers: &'a Buffers,
}

impl Overlay<'_> {
    /// The text as the compiler sees it, which has the offsets of the buffer.
    pub fn decoded(&mut self, path: &str) -> Option<String> {
        decode_text(&self.read(path).ok()?).ok()
    }
}

impl Resolver for Overlay<'_> {
    fn read(&mut self, path: &str) -> Result<Vec<u8>, String> {
        let Some(text) = self.buffers.get(path) else { return self.files.read(path) };
        // Our mark outranks any encoding that XML declares. Decoding removes it, so a mark in the
        // buffer itself becomes as many blanks, and offsets keep their meaning.
        let (blanks, text) =
            text.strip_prefix(BYTE_ORDER_MARK).map_or(("", &**text), |it| ("   ", it));
        Ok([BYTE_ORDER_MARK, blanks, text].concat().into_bytes())
    }

    fn real_folder(&mut self, path: &str) -> Option<String> {
        self.files.real_folder(path)
    }

    fn real_name(&mut self, path: &str) -> Option<String> {
        self.files.real_name(path)
    }
}

/// Whether the file at `path` is a scenario.
pub fn is_scenario(path: &str) -> bool {
    kind(path) == Some(Kind::Scenario)
}

pub(super) fn kind(path: &str) -> Option<Kind> {
    Kind::of(Path::new(path))
}

/// The folder, with its final `/`, and the name. That is how a folder is spelt in this module, so
/// that joining is concatenation.
pub(super) fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |at| at + 1))
}

/// `path` with a final `/`, unless it is empty.
pub(super) fn as_folder(path: &str) -> String {
    if path.is_empty() || path.ends_with('/') { path.to_owned() } else { format!("{path}/") }
}

/// `folder` as [`Files`] takes it: without its final `/`, unless it is `/` or a drive.
pub(super) fn as_path(folder: &str) -> &str {
    folder.strip_suffix('/').filter(|it| !it.is_empty() && !it.ends_with(':')).unwrap_or(folder)
}

/// The entries of `map` whose paths begin with `prefix`.
pub(super) fn under<'a, T>(
    map: &'a BTreeMap<String, T>,
    prefix: &'a str,
) -> impl Iterator<Item = (&'a String, &'a T)> {
    map.range(prefix.to_owned()..).take_while(move |(path, _)| path.starts_with(prefix))
}
