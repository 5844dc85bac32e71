//! The files that the workspace reads, and noticing when they change.
//!
//! Some editors watch no files, and none watches an import from outside its folders. So what has been
//! read is looked at again from time to time.

use std::collections::{BTreeSet, HashMap};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;
use std::time::{Duration, SystemTime};
use std::{fs, io};

use treeherd_bindings::files::Disk;
use treeherd_compiler::Resolver;
use treeherd_tools::editor::{Entry, Files};

use crate::failure::reason;
use crate::files::{self, Kind};

#[derive(Default)]
pub struct WatchedDisk {
    /// With a hash of the contents, if they could be read.
    files: HashMap<String, Seen<Option<u64>>>,
    folders: HashMap<String, Seen<Listing>>,
}

/// Names, each with whether it is a folder's.
type Listing = BTreeSet<(String, bool)>;

struct Seen<T> {
    stamp: Option<Stamp>,
    contents: T,
}

#[derive(PartialEq)]
struct Stamp {
    modified: SystemTime,
    length: u64,
}

impl WatchedDisk {
    /// What has been created, changed or deleted since the last call.
    pub fn changes(&mut self) -> Vec<String> {
        let mut changed = Vec::new();
        for (path, seen) in &mut self.files {
            let before = seen.update(path, || read(path).ok().as_deref().map(hash));
            if before.is_some_and(|before| before != seen.contents) {
                changed.push(path.clone());
            }
        }
        for (path, seen) in &mut self.folders {
            if let Some(before) = seen.update(path, || list(path)) {
                let names = before.symmetric_difference(&seen.contents);
                let folder = path.trim_end_matches('/');
                changed.extend(names.map(|(name, _)| format!("{folder}/{name}")));
            }
        }
        changed
    }
}

impl<T> Seen<T> {
    /// Looks again, unless the stamp says that there is no need, and gives what it saw before.
    fn update(&mut self, path: &str, look: impl FnOnce() -> T) -> Option<T> {
        let stamp = Stamp::of(path);
        let may_differ = stamp.is_none() || stamp != self.stamp;
        may_differ.then(|| std::mem::replace(self, Self { stamp, contents: look() }).contents)
    }
}

impl Stamp {
    /// FAT has the coarsest clock.
    const TICK: Duration = Duration::from_secs(2);

    /// `None` if the last change is so recent that another could get the same stamp.
    fn of(path: &str) -> Option<Self> {
        let found = fs::metadata(path).ok()?;
        let modified = found.modified().ok()?;
        (modified.elapsed().ok()? > Self::TICK).then_some(Self { modified, length: found.len() })
    }
}

impl Resolver for WatchedDisk {
    fn read(&mut self, path: &str) -> Result<Vec<u8>, String> {
        let (stamp, bytes) = (Stamp::of(path), read(path));
        let whole = Path::new(path);
        if whole.is_file() {
            let contents = bytes.as_deref().ok().map(hash);
            self.files.entry(path.to_owned()).or_insert(Seen { stamp, contents });
        } else if let Some(folder) = whole.ancestors().skip(1).find(|it| it.is_dir()) {
            // Typing an `import` tries many names. Their folder tells when one of them appears.
            self.list(&folder.to_string_lossy());
        }
        bytes.map_err(|error| reason(&error))
    }

    fn real_folder(&mut self, path: &str) -> Option<String> {
        Disk(files::read).real_folder(path)
    }

    fn real_name(&mut self, path: &str) -> Option<String> {
        Disk(files::read).real_name(path)
    }
}

impl Files for WatchedDisk {
    fn list(&mut self, folder: &str) -> Vec<Entry> {
        let (stamp, contents) = (Stamp::of(folder), list(folder));
        let entries = contents.iter().cloned().map(|(name, is_folder)| match is_folder {
            true => Entry::Folder(name),
            false => Entry::File(name),
        });
        let entries = entries.collect();
        self.folders.entry(folder.to_owned()).or_insert(Seen { stamp, contents });
        entries
    }
}

fn read(path: &str) -> io::Result<Vec<u8>> {
    let path = Path::new(path);
    if path.is_relative() {
        Err(io::Error::other("a file that has never been saved has no folder to look in"))
    } else if files::is_stream(path) {
        Err(io::Error::other("it is a pipe or a device"))
    } else {
        files::read(path)
    }
}

fn hash(bytes: &[u8]) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(bytes)
}

/// A folder's trees, scenarios and folders. A link to a folder is left out, as it may go in a circle.
fn list(folder: &str) -> Listing {
    let entries = Path::new(folder).is_absolute().then(|| fs::read_dir(folder).ok()).flatten();
    let entries = entries.into_iter().flatten().flatten().filter_map(|entry| {
        let (path, is_folder) = (entry.path(), entry.file_type().ok()?.is_dir());
        let is_ours = is_folder || (Kind::of(&path).is_some() && path.is_file());
        is_ours.then_some((entry.file_name().into_string().ok()?, is_folder))
    });
    entries.collect()
}
