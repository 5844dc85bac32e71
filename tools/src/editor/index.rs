//! What has been learnt of folders and files without compiling, so that each is read once.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hasher};
use std::mem::take;
use std::rc::Rc;

use treeherd_compiler::{Resolver, skim};

use super::files::{
    BYTE_ORDER_MARK, Entry, Overlay, as_folder, as_path, is_passed_over, is_scenario, split, under,
};
use super::scenario;

#[derive(Default)]
pub struct Index {
    folders: BTreeMap<String, Used<Rc<[Entry]>>>,
    files: BTreeMap<String, Used<Summary>>,
    /// Those of `folders`, and of `files`, that may have changed.
    doubtful_folders: BTreeSet<String>,
    doubtful_files: BTreeSet<String>,
}

/// A value, and whether it has been asked for since the last [`Index::sweep`].
type Used<T> = (T, bool);

pub struct Summary {
    /// What all the paths of one file have in common, through links and in any case.
    pub identity: String,
    /// Whether it sets out to be a tree's source.
    pub is_tree: bool,
    /// Of its contents; `None` if it cannot be read.
    hash: Option<u64>,
    /// `None` until asked for, since most JSON and XML is no part of a program.
    links: Option<Rc<Links>>,
}

/// The other files that one names.
#[derive(Default, PartialEq)]
pub struct Links {
    /// A tree's imports, or a scenario's `file` lines.
    pub files: Vec<String>,
    /// What broken JSON or XML seems to import.
    pub guessed: Vec<String>,
    /// A scenario's `tree` line.
    pub tree: Option<String>,
    /// The files of each of a scenario's `reload` steps, as written.
    pub reloads: Vec<Vec<String>>,
}

/// What [`Index::update`] found.
#[derive(Default)]
pub struct Changes {
    /// The files whose contents differ.
    pub files: Vec<String>,
    /// Whether files may now form other programs.
    pub are_structural: bool,
}

impl Index {
    /// What is of interest in `folder`, in order.
    pub fn list(&mut self, folder: &str, overlay: &mut Overlay) -> Rc<[Entry]> {
        let known = self.folders.entry(folder.to_owned());
        let (entries, is_used) = known.or_insert_with(|| (list(folder, overlay), true));
        *is_used = true;
        entries.clone()
    }

    pub fn summary(&mut self, path: &str, overlay: &mut Overlay) -> &mut Summary {
        let known = self.files.entry(path.to_owned());
        let (summary, is_used) = known.or_insert_with(|| (Summary::of(path, overlay), true));
        *is_used = true;
        summary
    }

    pub fn links(&mut self, path: &str, overlay: &mut Overlay) -> Rc<Links> {
        let links = &mut self.summary(path, overlay).links;
        links.get_or_insert_with(|| Rc::new(Links::of(path, overlay))).clone()
    }

    /// Forgets all that has not been asked for since the last time.
    pub fn sweep(&mut self) {
        self.folders.retain(|_, (_, is_used)| take(is_used));
        self.files.retain(|_, (_, is_used)| take(is_used));
    }

    /// Notes that a file's contents may have changed.
    pub fn doubt_file(&mut self, path: &str) {
        self.doubtful_files.extend(self.files.get_key_value(path).map(|(path, _)| path.clone()));
    }

    /// Notes that a file or a folder may have come, changed or gone.
    pub fn doubt(&mut self, path: &str) {
        self.doubt_file(path);
        self.doubt_all_under(&as_folder(path));
        // The folders that lead to it may be new as well.
        let mut rest = path.trim_end_matches('/');
        while let (folder, name) = split(rest)
            && !name.is_empty()
            && !is_passed_over(name)
        {
            if self.folders.contains_key(folder) {
                self.doubtful_folders.insert(folder.to_owned());
            }
            rest = folder.trim_end_matches('/');
        }
    }

    /// Notes that anything in `folder` may have changed. In the folder `""` is everything.
    pub fn doubt_all_under(&mut self, folder: &str) {
        self.doubtful_files.extend(under(&self.files, folder).map(|(path, _)| path.clone()));
        self.doubtful_folders.extend(under(&self.folders, folder).map(|(path, _)| path.clone()));
    }

    pub fn has_doubts(&self) -> bool {
        !self.doubtful_files.is_empty() || !self.doubtful_folders.is_empty()
    }

    /// Looks again at all that is in doubt.
    pub fn update(&mut self, overlay: &mut Overlay) -> Changes {
        let mut changes = Changes::default();
        for folder in take(&mut self.doubtful_folders) {
            let Some((old, _)) = self.folders.get_mut(&folder) else { continue };
            let new = list(&folder, overlay);
            changes.are_structural |= new != *old;
            *old = new;
        }
        if changes.are_structural {
            // A file that has come may be one that an import spells otherwise.
            let missing = self.files.iter().filter(|(_, (summary, _))| !summary.is_readable());
            self.doubtful_files.extend(missing.map(|(path, _)| path.clone()));
        }
        for path in take(&mut self.doubtful_files) {
            let Some((old, _)) = self.files.get_mut(&path) else { continue };
            let mut new = Summary::of(&path, overlay);
            if (new.hash, &new.identity) == (old.hash, &old.identity) {
                continue;
            }
            // A tree in JSON or XML may look like none while it is being typed.
            new.is_tree |= old.is_tree && overlay.buffers.contains_key(&path);
            new.links = old.links.as_ref().map(|_| Rc::new(Links::of(&path, overlay)));
            changes.are_structural |= new.structure() != old.structure();
            *old = new;
            changes.files.push(path);
        }
        changes
    }
}

impl Summary {
    fn of(path: &str, overlay: &mut Overlay) -> Self {
        let (folder, name) = split(path);
        let real = overlay.real_folder(if folder.is_empty() { "." } else { folder });
        let identity = real.map_or(path.to_owned(), |folder| {
            format!("{folder}/{}", overlay.real_name(path).as_deref().unwrap_or(name))
        });
        let bytes = overlay.read(path).ok();
        let hash = bytes.as_deref().map(|bytes| {
            // Opening a file, which gives it this mark, is no change.
            let mut hasher = DefaultHasher::new();
            hasher.write(bytes.strip_prefix(BYTE_ORDER_MARK.as_bytes()).unwrap_or(bytes));
            hasher.finish()
        });
        let is_tree = skim::is_tree(path, bytes.as_deref().unwrap_or_default());
        Self { identity, is_tree, hash, links: None }
    }

    pub fn is_readable(&self) -> bool {
        self.hash.is_some()
    }

    /// All that decides which programs the file belongs to.
    fn structure(&self) -> impl PartialEq + use<> {
        (self.identity.clone(), self.is_tree, self.is_readable(), self.links.clone())
    }
}

impl Links {
    fn of(path: &str, overlay: &mut Overlay) -> Self {
        if !is_scenario(path) {
            let skim::Imports { found, guessed } = skim::imports(path, overlay);
            return Self { files: found, guessed, ..Self::default() };
        }
        let text = overlay.decoded(path).unwrap_or_default();
        let settings = scenario::settings(&text);
        let files = settings.files.iter().map(|name| skim::beside(path, name, overlay)).collect();
        Self { files, tree: settings.tree, reloads: scenario::reloads(&text), guessed: Vec::new() }
    }
}

fn list(folder: &str, overlay: &mut Overlay) -> Rc<[Entry]> {
    let mut entries = overlay.files.list(as_path(folder));
    entries.retain(Entry::is_of_interest);
    entries.sort();
    entries.into()
}
