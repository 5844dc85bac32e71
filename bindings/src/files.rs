//! Reading trees from disk, for build scripts and for the command. Not a stable API.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::{self, Component, Path, Prefix};

use treeherd_compiler::Resolver;
use treeherd_vm::format::{MAGIC, limits};

const MEBIBYTE: u64 = 1 << 20;
const LARGEST_TEXT: u64 = limits::FILE_BYTES as u64;
const LARGEST_BINARY: u64 = 1024 * MEBIBYTE;

/// Whether `bytes` set out to be a compiled file. The rest of the signature is left to the VM,
/// which can then say that a transfer has damaged it.
pub fn is_compiled(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC[..4])
}

/// A file's contents. An endless or enormous one is refused without being read to its end.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    refuse_reserved_name(path)?;
    // Not every system says so when a folder is opened.
    if !is_windows_device(path) && path.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    read_from(File::open(path)?)
}

/// As [`read`], for what is open already.
pub fn read_from(mut file: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    (&mut file).take(MAGIC.len() as u64).read_to_end(&mut bytes)?;
    // The signatures of compiled files, saves and recordings begin alike.
    let limit = if bytes.starts_with(&MAGIC[..3]) { LARGEST_BINARY } else { LARGEST_TEXT };
    file.take(limit).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit {
        return Err(io::Error::other(format!("it is over the limit of {} MiB", limit / MEBIBYTE)));
    }
    Ok(bytes)
}

/// Whether `path` leads to a device or a pipe on Windows, as `NUL` and `\\.\pipe\name` do. Their
/// metadata does not tell, and asking for it would use up a pipe's one connection.
pub fn is_windows_device(path: &Path) -> bool {
    path::absolute(path).is_ok_and(|whole| {
        // `\\.\C:\ai` is a folder on a drive.
        matches!(prefix(&whole), Some(Prefix::DeviceNS(name)) if !name.as_encoded_bytes().ends_with(b":"))
    })
}

/// Before Windows 11, `con.bt` is the console, and what is written to `nul.btc` is lost.
pub fn refuse_reserved_name(path: &Path) -> io::Result<()> {
    let looks_like_a_file =
        path.extension().is_some() && !matches!(prefix(path), Some(Prefix::DeviceNS(_)));
    match looks_like_a_file && is_windows_device(path) {
        true => Err(io::Error::other("Windows keeps that name for a device")),
        false => Ok(()),
    }
}

/// The drive, share or device that a path begins with, on Windows.
fn prefix(path: &Path) -> Option<Prefix<'_>> {
    match path.components().next()? {
        Component::Prefix(prefix) => Some(prefix.kind()),
        _ => None,
    }
}

/// What the compiler knows the file at `path` as.
pub fn name(path: &Path) -> Result<Cow<'_, str>, String> {
    // On Windows, `D:main.bt` is in the current folder of drive D, and `\main.bt` on the current
    // drive. The compiler could not tell where to look for their imports.
    let is_partial = path.is_relative() && (path.has_root() || prefix(path).is_some());
    let name = match is_partial {
        true => {
            let whole = path::absolute(path).map_err(|error| reason(&error))?;
            whole.into_os_string().into_string().ok().map(Cow::from)
        }
        false => path.to_str().map(Cow::from),
    };
    name.ok_or_else(|| format!("the name of `{}` is not Unicode", path.display()))
}

/// The compiler's [`Resolver`] for files on disk, with the function that reads one.
pub struct Disk<F>(pub F);

impl<F: FnMut(&Path) -> io::Result<Vec<u8>>> Resolver for Disk<F> {
    fn read(&mut self, path: &str) -> Result<Vec<u8>, String> {
        self.0(Path::new(path)).map_err(|error| reason(&error))
    }

    fn real_folder(&mut self, path: &str) -> Option<String> {
        Path::new(path).canonicalize().ok().map(|real| real.to_string_lossy().into_owned())
    }

    fn real_name(&mut self, path: &str) -> Option<String> {
        let path = Path::new(path);
        if is_windows_device(path) || path.is_symlink() {
            return None;
        }
        Some(path.canonicalize().ok()?.file_name()?.to_string_lossy().into_owned())
    }
}

/// An I/O error in plain words.
pub fn reason(error: &io::Error) -> String {
    const SHARING_VIOLATION: i32 = 32;
    match error.kind() {
        _ if cfg!(windows) && error.raw_os_error() == Some(SHARING_VIOLATION) => {
            "another program has it open".to_owned()
        }
        io::ErrorKind::NotFound => "there is no such file or folder".to_owned(),
        io::ErrorKind::IsADirectory => "it is a folder, not a file".to_owned(),
        io::ErrorKind::PermissionDenied => "permission is denied".to_owned(),
        io::ErrorKind::StorageFull => "the disk is full".to_owned(),
        io::ErrorKind::InvalidFilename if cfg!(windows) => {
            r#"no file has such a name: it is too long, or has one of < > : " | ? *"#.to_owned()
        }
        _ => error.to_string(),
    }
}
