//! How a client finds the games of its own user: each leaves a file in `~/.treeherd/live`.
//!
//! The file has three lines: the address, the process id and the name. A game holds a lock on its file,
//! which the system lifts however the game ends, so a file without one is stale.

use std::cmp::Reverse;
use std::fs::{self, DirBuilder, File};
use std::io::{self, Read, Write};
#[cfg(unix)]
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use crate::Address;

const EXTENSION: &str = "game";

/// A game that is running.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    /// What it calls itself.
    pub name: String,
    /// Its process.
    pub pid: u32,
    /// Where its debugger listens.
    pub address: Address,
}

/// This user's games, newest first.
pub fn games() -> Vec<Game> {
    std::env::home_dir().map(|home| games_of(&home)).unwrap_or_default()
}

/// The games of the user with this `home` folder, newest first. Stale files are removed.
pub fn games_of(home: &Path) -> Vec<Game> {
    let entries = fs::read_dir(folder(home)).into_iter().flatten().flatten();
    let mut files = Vec::from_iter(entries.filter_map(|entry| {
        let (path, metadata) = (entry.path(), entry.metadata().ok()?);
        (metadata.is_file() && path.extension()? == EXTENSION)
            .then(|| (Reverse(metadata.modified().ok()), path))
    }));
    files.sort();
    files.iter().filter_map(|(_, path)| read(path)).collect()
}

fn folder(home: &Path) -> PathBuf {
    home.join(".treeherd").join("live")
}

fn read(path: &Path) -> Option<Game> {
    let mut file = File::open(path).ok()?;
    if file.try_lock().is_ok() {
        _ = fs::remove_file(path);
        return None;
    }
    let mut text = String::new();
    file.read_to_string(&mut text).ok()?;
    let mut lines = text.splitn(3, '\n');
    let (address, pid) = (lines.next()?.parse().ok()?, lines.next()?.parse().ok()?);
    Some(Game { name: lines.next()?.into(), pid, address })
}

/// A game's file, which is removed when this is dropped.
pub struct Listing {
    path: PathBuf,
    _locked: File,
}

impl Listing {
    pub fn create(home: &Path, name: &str, address: &Address) -> io::Result<Self> {
        let (mut builder, mut options) = (DirBuilder::new(), File::options());
        // On Windows, all that is in a user's folder is private already.
        #[cfg(unix)]
        {
            builder.mode(0o700);
            options.mode(0o600);
        }
        builder.recursive(true).create(folder(home))?;
        // Games that crash, and are never looked for, would otherwise pile up.
        games_of(home);

        let pid = std::process::id();
        let draft = folder(home).join(format!("{pid}-{:x}", getrandom::u32()?));
        let mut file = options.read(true).write(true).create_new(true).open(&draft)?;
        let path = draft.with_extension(EXTENSION);
        // Windows lets nobody read past an exclusive lock. The name comes last, since a client would take
        // a file that is not yet locked for a stale one.
        let result = write!(file, "{address}\n{pid}\n{name}")
            .and_then(|()| file.lock_shared())
            .and_then(|()| fs::rename(&draft, &path));
        result.inspect_err(|_| _ = fs::remove_file(&draft))?;
        Ok(Self { path, _locked: file })
    }
}

impl Drop for Listing {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.path);
    }
}
