//! Where an output goes, and what it may take the place of. A slip such as `-o *.bt` must not cost
//! anybody a file.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, TypedValueParser};
use treeherd::wording::{counted, printable};
use treeherd_vm::format::SAVE_MAGIC;
use treeherd_vm::format::recording::Recording;

use super::{Kind, folder_of, is_compiled};
use crate::failure::Failure;
use crate::terminal::GOOD;

/// What the command writes.
#[derive(Clone, Copy, PartialEq)]
pub enum Product<'a> {
    Program,
    Recording,
    Save,
    /// This model for Groot. It is XML, as a source may be.
    Model(&'a [u8]),
    /// A drawing, a page or code.
    Text,
}

/// Parses the value of every flag that names a file to write.
pub fn output_parser() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| match path.as_os_str() == "-" {
        true => Err("`-` does not stand for standard output here; a file of that name is `./-`"),
        false => Ok(path),
    })
}

/// A file that may be written. It can be had before the work is done, which may take long.
pub struct Destination<'a>(&'a Path);

impl<'a> Destination<'a> {
    /// Fails if `path` is no place for a file, or if `product` would there destroy one of the
    /// `inputs`, a source, a scenario, or a product of another kind.
    pub fn new(path: &'a Path, product: Product<'_>, inputs: &[&Path]) -> Result<Self, Failure> {
        if path.is_dir() {
            return Err(Failure::file("write", path, &ErrorKind::IsADirectory.into()));
        }
        if !folder_of(path).is_dir() {
            return Err(Failure::file("write", path, &ErrorKind::NotFound.into()));
        }
        match product.victim(path, inputs) {
            Some(victim) => Err(Failure::new(format!(
                "the output would overwrite {victim} `{}`",
                path.display()
            ))),
            None => Ok(Self(path)),
        }
    }

    /// Replaces the file in one step, and gives a line that says so.
    pub fn write(self, bytes: &[u8]) -> Result<String, Failure> {
        super::write(self.0, bytes)?;
        let (name, size) = (self.0.to_string_lossy(), counted(bytes.len(), "byte"));
        Ok(format!("{GOOD}Wrote{GOOD:#} {}: {size}", printable(&name)))
    }
}

impl Product<'_> {
    /// What would be lost by writing this to `output`.
    fn victim(self, output: &Path, inputs: &[&Path]) -> Option<&'static str> {
        // Opening a pipe to look at it would wait for a writer.
        if !output.is_file() || matches!(self, Self::Model(new) if is_earlier_model(output, new)) {
            return None;
        }
        let is_output = |input: &&Path| {
            input.is_file() && same_file::is_same_file(input, output).unwrap_or(false)
        };
        let start = start_of(output);
        match Self::signed(&start) {
            Some(Self::Program) if self != Self::Program => Some("the compiled tree"),
            Some(Self::Recording) if self != Self::Recording => Some("the recording"),
            Some(Self::Save) if self != Self::Save => Some("the save"),
            _ if inputs.iter().any(is_output) => Some("the source"),
            None if Kind::of(output).is_some_and(Kind::is_source) => Some("the source"),
            // A scenario can have any name, and can name more files as it plays. Whoever runs it
            // may not have read where it saves.
            None if matches!(self, Self::Recording | Self::Save) && !start.is_empty() => {
                Some("the file")
            }
            _ => None,
        }
    }

    /// What a file that starts so sets out to be, however damaged.
    fn signed(start: &[u8]) -> Option<Self> {
        match start {
            _ if is_compiled(start) => Some(Self::Program),
            _ if Recording::is_signed(start) => Some(Self::Recording),
            _ => start.starts_with(&SAVE_MAGIC[..SIGNATURE]).then_some(Self::Save),
        }
    }
}

/// The bytes that tell the products apart.
const SIGNATURE: usize = 4;

/// A file that cannot be read is taken to hold something, though no product.
fn start_of(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    let read = File::open(path).and_then(|it| it.take(SIGNATURE as u64).read_to_end(&mut start));
    read.map_or_else(|_| vec![0], |_| start)
}

/// Whether `path` begins as the `new` model does, and no tree has been added to it.
fn is_earlier_model(path: &Path, new: &[u8]) -> bool {
    super::TextFile::read(path).is_ok_and(|old| {
        let new = String::from_utf8_lossy(new);
        old.text.lines().take(2).eq(new.lines().take(2)) && !old.text.contains("<BehaviorTree")
    })
}
