//! Telling files apart, and writing all or nothing.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

pub use treeherd_bindings::files::{is_compiled, name, read};

use crate::failure::Failure;

/// Whether `path` ends in this extension, in either case.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// Whether `path` is a file that is named as a tree's source or a scenario.
pub fn is_source(path: &Path) -> bool {
    ["bt", "json", "xml", "btproj", "scenario"]
        .iter()
        .any(|extension| has_extension(path, extension))
        && path.is_file()
}

/// The folder that holds `path`, in a form that can be opened.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Replaces the file at `path` in one step: whatever goes wrong, it is never left half written.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    replace(path, bytes).map_err(|error| Failure::file("write", path, &error))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    match &existing {
        Some(found) if found.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
        // A device or a pipe has no contents to keep, and must stay what it is.
        Some(found) if !found.is_file() => return fs::write(path, bytes),
        // Renaming would get around the mark, which version control uses for files not checked out.
        Some(found) if found.permissions().readonly() => {
            return Err(io::Error::other("it is read-only"));
        }
        _ => {}
    }
    // Write through a link, rather than over it.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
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

/// A text file, which can be written back in the encoding that it came in.
pub struct TextFile {
    pub text: String,
    bytes: Vec<u8>,
}

impl TextFile {
    pub fn read(path: &Path) -> Result<Self, Failure> {
        let bytes = read(path).map_err(|error| Failure::file("read", path, &error))?;
        let text = treeherd_compiler::decode_text(&bytes)
            .map_err(|error| Failure::new(format!("cannot read `{}`: {error}", path.display())))?;
        Ok(Self { text, bytes })
    }

    /// `text`, encoded as this file is.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let encoders: [fn(&str) -> Vec<u8>; 3] = [
            |text| text.into(),
            |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ];
        // Decoding has dropped any byte-order mark, and turned the line ends of old Macs into LF.
        let like_this = |(encode, line_end): (fn(&str) -> Vec<u8>, &str)| {
            let encode = |text: &str| encode(&text.replace('\n', line_end));
            let mark = self.bytes.strip_suffix(encode(&self.text).as_slice())?;
            (mark.is_empty() || mark == encode("\u{feff}")).then(|| [mark, &encode(text)].concat())
        };
        let mut forms = encoders.into_iter().flat_map(|encode| [(encode, "\n"), (encode, "\r")]);
        forms.find_map(like_this).unwrap_or_else(|| text.into())
    }
}
