//! The source files of a compilation.

mod encoding;
pub mod path;
mod positions;
mod resolver;
mod span;

use std::ops::Index;

#[cfg(feature = "editor")]
pub use encoding::with_line_feeds;
pub use encoding::{EncodingError, decode_as, decode_text};
use positions::Positions;
pub use resolver::Resolver;
pub use span::{FileId, Span};

/// A file that was asked for.
#[derive(Clone, Debug)]
pub struct File {
    pub path: String,
    /// `None` if it could not be read.
    pub text: Option<String>,
    /// Whether another file imports it.
    pub imported: bool,
    /// The files that it imports, each after where it names it.
    pub imports: Vec<(Span, FileId)>,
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
        let (imports, positions) = (Vec::new(), Positions::of(""));
        self.0.push(File { path, text: None, imported: false, imports, positions });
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
