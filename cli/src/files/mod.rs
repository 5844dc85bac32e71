//! Files on disk: telling them apart, reading them, and writing all or nothing.

mod atomic;
mod destination;
#[cfg_attr(unix, path = "interrupt/unix.rs")]
#[cfg_attr(windows, path = "interrupt/windows.rs")]
mod interrupt;
mod product;
mod text;
mod watch;

use std::path::{Path, PathBuf};

pub use atomic::{fail_past_size_limit, write};
pub use destination::{Destination, output_parser};
pub use interrupt::InterruptsHeld;
pub use product::Product;
pub use text::TextFile;
pub use treeherd_bindings::files::{is_compiled, name, read, read_from};
use treeherd_bindings::files::{is_windows_device, refuse_reserved_name};
pub use treeherd_tools::files::{Kind, has_extension};
use walkdir::{DirEntry, WalkDir};
pub use watch::Watch;

use crate::failure::Failure;

/// The folder that holds `path`, in a form that can be opened.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether `path` is a pipe or a device. Opening one can wait for ever, and reading uses it up.
pub fn is_stream(path: &Path) -> bool {
    is_windows_device(path)
        || path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// The wanted files under `folder`, in order of name. Hidden files and folders are passed over, as
/// are pipes and links to folders.
pub fn under(
    folder: &Path,
    depth: usize,
    is_wanted: fn(&Path) -> bool,
) -> Result<Vec<PathBuf>, Failure> {
    let is_shown = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut found = Vec::new();
    let walk = WalkDir::new(folder).max_depth(depth).sort_by_file_name();
    for entry in walk.into_iter().filter_entry(is_shown) {
        let entry = entry.map_err(Failure::new)?;
        let path = entry.path();
        if is_wanted(path) && !path.is_dir() && !is_stream(path) {
            found.push(path.strip_prefix(".").unwrap_or(path).to_owned());
        }
    }
    Ok(found)
}
