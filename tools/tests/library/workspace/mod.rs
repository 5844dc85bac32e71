//! The editor's workspace, on files in memory.

mod changes;
mod drawing;
mod navigation;
mod programs;
mod renaming;
mod scenarios;

use std::collections::BTreeMap;

use treeherd_compiler::analysis::Place;
use treeherd_compiler::{Diagnostic, Resolver};
use treeherd_tools::editor::{Entry, Files, Workspace};

/// A disk on which the folder `/link` leads to `/ws/lib`.
#[derive(Default)]
struct Memory {
    files: BTreeMap<String, Vec<u8>>,
    /// Each path that has been read or listed.
    asked: Vec<String>,
}

fn followed(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split('/').filter(|part| !part.is_empty()) {
        match part {
            "link" if parts.is_empty() => parts.extend(["ws", "lib"]),
            ".." => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    format!("/{}", parts.join("/"))
}

impl Resolver for Memory {
    fn read(&mut self, path: &str) -> Result<Vec<u8>, String> {
        self.asked.push(path.to_owned());
        self.files.get(&followed(path)).cloned().ok_or_else(|| "there is no such file".to_owned())
    }

    fn real_folder(&mut self, path: &str) -> Option<String> {
        let folder = followed(path);
        self.files.keys().any(|file| file.starts_with(&folder)).then_some(folder)
    }

    fn real_name(&mut self, path: &str) -> Option<String> {
        let name = path.rsplit('/').next()?;
        self.files.contains_key(&followed(path)).then(|| name.to_owned())
    }
}

impl Files for Memory {
    fn list(&mut self, folder: &str) -> Vec<Entry> {
        self.asked.push(folder.to_owned());
        let folder = followed(folder) + "/";
        let below = self.files.keys().filter_map(|path| path.strip_prefix(&folder));
        let mut entries = Vec::from_iter(below.map(|rest| match rest.split_once('/') {
            Some((folder, _)) => Entry::Folder(folder.to_owned()),
            None => Entry::File(rest.to_owned()),
        }));
        entries.dedup();
        entries
    }
}

/// A workspace on the folder `/ws`, and the diagnostics that an editor would be showing.
struct Editor {
    workspace: Workspace<Memory>,
    shown: BTreeMap<String, Vec<Diagnostic>>,
}

fn path(name: &str) -> String {
    if name.starts_with('/') || name.contains(':') {
        name.to_owned()
    } else {
        format!("/ws/{name}")
    }
}

fn name(path: &str) -> &str {
    path.strip_prefix("/ws/").unwrap_or(path)
}

impl Editor {
    fn new(files: &[(&str, &str)]) -> Self {
        let files = files.iter().map(|&(name, text)| (path(name), text.into())).collect();
        let mut workspace = Workspace::new(Memory { files, asked: Vec::new() });
        workspace.add_folder("/ws");
        Self { workspace, shown: BTreeMap::new() }
    }

    fn edit(&mut self, name: &str, text: &str) {
        self.workspace.edit(&path(name), text.to_owned());
    }

    fn write(&mut self, name: &str, contents: impl Into<Vec<u8>>) {
        self.workspace.files_mut().files.insert(path(name), contents.into());
        self.workspace.changed_on_disk(&path(name));
    }

    /// Deletes a file or a folder.
    fn delete(&mut self, name: &str) {
        self.workspace.files_mut().files.retain(|file, _| !file.starts_with(&path(name)));
        self.workspace.changed_on_disk(&path(name));
    }

    /// Does all the work that is left, and gives the files that there was news of, in order.
    fn check(&mut self) -> Vec<String> {
        let mut told = Vec::new();
        while !self.workspace.is_checked() {
            for (path, found) in self.workspace.check_next() {
                told.push(name(&path).to_owned());
                self.shown.insert(path, found);
            }
        }
        self.shown.retain(|_, found| !found.is_empty());
        told
    }

    /// All that is shown, as `file: code at text`.
    fn problems(&mut self) -> Vec<String> {
        self.check();
        let mut lines = Vec::new();
        for (path, found) in &self.shown {
            let text = self.workspace.text(path).unwrap_or_default();
            lines.extend(found.iter().map(|it| {
                let at = it.location.as_ref().map_or("the top", |at| &text[at.range.clone()]);
                format!("{}: {} at {at}", name(path), it.code)
            }));
        }
        lines
    }

    /// The paths that have been read or listed since the last time.
    fn asked(&mut self) -> Vec<String> {
        let asked = std::mem::take(&mut self.workspace.files_mut().asked);
        asked.iter().map(|path| name(path).to_owned()).collect()
    }

    /// The path of a file, and the offset of the first `text` in it.
    fn at(&mut self, name: &str, text: &str) -> (String, usize) {
        let offset = self.workspace.text(&path(name)).unwrap().find(text).unwrap();
        (path(name), offset)
    }

    /// Each place as `file: ` and the rest of its line.
    fn quote(&mut self, places: impl IntoIterator<Item = Place>) -> Vec<String> {
        let quote = |Place { path, range }| {
            let text = self.workspace.text(&path).unwrap();
            format!("{}: {}", name(&path), text[range.start..].lines().next().unwrap_or_default())
        };
        places.into_iter().map(quote).collect()
    }
}

const NOTHING: [&str; 0] = [];

/// Two programs that each declare the key that their shared file of parts uses.
const SQUAD: [(&str, &str); 3] = [
    ("guard.bt", "import \"lib/parts.bt\"\nblackboard { hp: int }\ntree Guard { Hide }"),
    ("scout.bt", "import \"lib/parts.bt\"\nblackboard { hp: int = 9 }\ntree Scout { Hide }"),
    ("lib/parts.bt", "action Flee\naction Idle\ntree Hide { when hp < 5 { Flee } else { Idle } }"),
];

/// [`SQUAD`] with more files, or with others in place of its own.
fn squad(more: &[(&str, &str)]) -> Editor {
    Editor::new(&[&SQUAD, more].concat())
}
