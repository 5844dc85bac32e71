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
    folders: HashMap<String, Seen<BTreeSet<Entry>>>,
    changed: Vec<String>,
}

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
        for path in doubtful(&self.files) {
            _ = self.read_file(&path);
        }
        for path in doubtful(&self.folders) {
            self.list(&path);
        }
        std::mem::take(&mut self.changed)
    }

    fn read_file(&mut self, path: &str) -> io::Result<Vec<u8>> {
        let (stamp, bytes) = (Stamp::of(path), read(path));
        let contents = bytes.as_deref().ok().map(hash);
        let before = self.files.insert(path.to_owned(), Seen { stamp, contents });
        if before.is_some_and(|before| before.contents != contents) {
            self.changed.push(path.to_owned());
        }
        // Typing an `import` tries many names. Their folder tells when one of them appears.
        if bytes.is_err() && !Path::new(path).is_file() {
            self.files.remove(path);
            let folder = Path::new(path).ancestors().skip(1).find(|it| it.is_dir());
            if let Some(folder) = folder.and_then(Path::to_str) {
                self.list(folder);
            }
        }
        bytes
    }
}

/// The paths whose stamps do not show them to be as they were.
fn doubtful<T>(seen: &HashMap<String, Seen<T>>) -> Vec<String> {
    let may_differ = |path, stamp: &Option<_>| stamp.is_none() || *stamp != Stamp::of(path);
    seen.iter().filter(|(path, it)| may_differ(path, &it.stamp)).map(|it| it.0.clone()).collect()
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
        self.read_file(path).map_err(|error| reason(&error))
    }

    fn real_folder(&mut self, path: &str) -> Option<String> {
        Path::new(path).is_absolute().then(|| Disk(files::read).real_folder(path))?
    }

    fn real_name(&mut self, path: &str) -> Option<String> {
        Disk(files::read).real_name(path)
    }
}

impl Files for WatchedDisk {
    fn list(&mut self, folder: &str) -> Vec<Entry> {
        let (stamp, contents) = (Stamp::of(folder), list(folder));
        let seen = Seen { stamp, contents: contents.clone() };
        if let Some(before) = self.folders.insert(folder.to_owned(), seen) {
            for Entry::File(name) | Entry::Folder(name) in &before.contents ^ &contents {
                self.changed.push(format!("{}/{name}", folder.trim_end_matches('/')));
            }
        }
        contents.into_iter().collect()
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
fn list(folder: &str) -> BTreeSet<Entry> {
    let entries = Path::new(folder).is_absolute().then(|| fs::read_dir(folder).ok()).flatten();
    let entries = entries.into_iter().flatten().flatten().filter_map(|entry| {
        let (path, name) = (entry.path(), entry.file_name().into_string().ok()?);
        match entry.file_type().ok()?.is_dir() {
            true => Some(Entry::Folder(name)),
            false => (Kind::of(&path).is_some() && path.is_file()).then_some(Entry::File(name)),
        }
    });
    entries.collect()
}
