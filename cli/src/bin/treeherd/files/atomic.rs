//! Writing a file in one step.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::{folder_of, is_stream};
use crate::failure::Failure;

/// Replaces the file at `path` in one step: whatever goes wrong, it is never left half written.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    let written = match is_stream(path) {
        // It has no contents to keep, and must stay what it is. Its reader may have seen enough.
        true => fs::write(path, bytes).or_else(|error| excuse(error, ErrorKind::BrokenPipe)),
        false => replace(path, bytes),
    };
    written.map_err(|error| Failure::file("write", path, &error))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let existing = fs::metadata(path).map(Some).or_else(|it| excuse(it, ErrorKind::NotFound))?;
    match &existing {
        Some(found) if found.is_dir() => return Err(ErrorKind::IsADirectory.into()),
        // Renaming would get around the mark, which version control uses for files not checked out.
        Some(found) if found.permissions().readonly() => {
            return Err(io::Error::other("it is read-only"));
        }
        _ => {}
    }
    let path = behind_links(path);
    // Created as any file is, where `tempfile` alone would let only its owner read it.
    let mut draft =
        tempfile::Builder::new().make_in(folder_of(&path), |name| File::create_new(name))?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.as_file_mut().write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist(&path).map(drop).map_err(|failed| failed.error)
}

fn excuse<T: Default>(error: io::Error, harmless: ErrorKind) -> io::Result<T> {
    if error.kind() == harmless { Ok(T::default()) } else { Err(error) }
}

/// Where `path` leads, even if nothing is there yet. Its links must not form a ring.
fn behind_links(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    while let Ok(target) = fs::read_link(&path) {
        path = folder_of(&path).join(target);
    }
    path
}

/// Makes a write past `ulimit -f` fail as on a full disk. Otherwise it would kill the process, with
/// no message and with the draft left behind.
#[allow(unsafe_code)]
pub fn fail_past_size_limit() {
    #[cfg(unix)]
    // SAFETY: ignoring a signal installs no handler, so no code of ours runs in one.
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
}
