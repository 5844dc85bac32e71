//! Source files, and places in them.

mod encoding;
pub mod path;
mod positions;

use std::ops::{Index, Range};

pub use encoding::{EncodingError, decode_text};
use positions::Positions;

/// Gives the compiler its files. A closure `|path: &str| -> Result<Vec<u8>, String>` is one.
pub trait Resolver {
    /// The bytes of the file at `path`, or why they cannot be had.
    ///
    /// A path given to the compiler arrives as it was given. That of an import arrives joined to
    /// the importer's folder, with `/` between its parts and `.` and `..` worked out.
    fn read(&mut self, path: &str) -> Result<Vec<u8>, String>;
}

impl<F: FnMut(&str) -> Result<Vec<u8>, String>> Resolver for F {
    fn read(&mut self, path: &str) -> Result<Vec<u8>, String> {
        self(path)
    }
}

/// A file's position among the [`Sources`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub u32);

/// A range of bytes in a file's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(file: FileId, range: Range<usize>) -> Self {
        Self { file, start: range.start as u32, end: range.end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The smallest span that covers both.
    pub fn to(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end), ..self }
    }
}

/// A file that was asked for.
#[derive(Clone, Debug)]
pub struct File {
    pub path: String,
    /// `None` if it could not be read.
    pub text: Option<String>,
    /// Whether another file imports it.
    pub imported: bool,
    positions: Positions,
}

impl File {
    pub fn text(&self) -> &str {
        self.text.as_deref().unwrap_or_default()
    }

    pub fn set_text(&mut self, text: String) {
        self.positions = Positions::of(&text);
        self.text = Some(text);
    }
}

/// The files of one compilation.
#[derive(Clone, Debug, Default)]
pub struct Sources(Vec<File>);

impl Sources {
    pub fn add(&mut self, path: String) -> FileId {
        self.0.push(File { path, text: None, imported: false, positions: Positions::of("") });
        FileId(self.0.len() as u32 - 1)
    }

    pub fn files(&self) -> std::slice::Iter<'_, File> {
        self.0.iter()
    }

    pub fn file_mut(&mut self, id: FileId) -> &mut File {
        &mut self.0[id.0 as usize]
    }

    /// The line, and the column in characters, at which `span` starts. Both count from 1.
    pub fn position(&self, span: Span) -> (u32, u32) {
        let file = &self[span.file];
        file.positions.find(file.text(), span.start as usize)
    }
}

impl Index<FileId> for Sources {
    type Output = File;

    fn index(&self, id: FileId) -> &File {
        &self.0[id.0 as usize]
    }
}
