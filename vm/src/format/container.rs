//! The envelope of a compiled file: a header, a table of sections, and the sections.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use bytemuck::{Pod, Zeroable};

use super::rows::Word;
use super::{LoadError, is_known_version};

/// The first bytes of a compiled file. As in PNG, they catch transfers that mangle binary data.
pub const MAGIC: [u8; 8] = *b"\x89BTC\r\n\x1a\n";

/// Sections start at multiples of this.
const ALIGNMENT: usize = 16;

/// The checksum is a CRC-32 of everything from here on.
const CHECKED_FROM: usize = core::mem::offset_of!(Header, length);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    version: Word,
    checksum: Word,
    length: Word,
    sections: Word,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Entry {
    tag: [u8; 4],
    offset: Word,
    length: Word,
}

/// Sections by tag. One that is absent is empty; one with an unknown tag is ignored.
pub type Sections<T> = BTreeMap<[u8; 4], T>;

/// Lays `sections` out as a file of this format `version`.
pub fn pack(sections: &Sections<Vec<u8>>, version: u32) -> Vec<u8> {
    let table = size_of::<Header>()..size_of::<Header>() + sections.len() * size_of::<Entry>();
    let mut file = alloc::vec![0; table.end];
    let mut entries = Vec::new();
    for (&tag, bytes) in sections {
        file.resize(file.len().next_multiple_of(ALIGNMENT), 0);
        let (offset, length) = (Word::from_len(file.len()), Word::from_len(bytes.len()));
        entries.push(Entry { tag, offset, length });
        file.extend_from_slice(bytes);
    }
    let header = Header {
        magic: MAGIC,
        version: Word::new(version),
        sections: Word::from_len(sections.len()),
        ..Header::zeroed()
    };
    file[..table.start].copy_from_slice(bytemuck::bytes_of(&header));
    file[table].copy_from_slice(bytemuck::cast_slice(&entries));
    reseal(&mut file);
    file
}

/// Makes the header's length and checksum match `file`, so that a test reaches what they guard.
pub fn reseal(file: &mut [u8]) {
    let length = Word::from_len(file.len());
    if let Some(header) = header_mut(file) {
        header.length = length;
    }
    let checksum = crc32fast::hash(file.get(CHECKED_FROM..).unwrap_or_default());
    if let Some(header) = header_mut(file) {
        header.checksum = Word::new(checksum);
    }
}

fn header_mut(file: &mut [u8]) -> Option<&mut Header> {
    file.get_mut(..size_of::<Header>()).map(bytemuck::from_bytes_mut)
}

/// Checks the envelope and finds the sections in it.
pub fn unpack(file: &[u8]) -> Result<Sections<&[u8]>, LoadError> {
    if file.is_empty() || !MAGIC.starts_with(&file[..file.len().min(MAGIC.len())]) {
        return Err(LoadError::NotCompiled);
    }
    let wrong_length = |expected| LoadError::WrongLength { expected, found: file.len() };
    let (header, rest) =
        file.split_at_checked(size_of::<Header>()).ok_or(wrong_length(size_of::<Header>()))?;
    let header: &Header = bytemuck::from_bytes(header);
    if !is_known_version(header.version.get()) {
        return Err(LoadError::UnknownVersion(header.version.get()));
    }
    if header.length.len() != file.len() {
        return Err(wrong_length(header.length.len()));
    }
    if header.checksum.get() != crc32fast::hash(&file[CHECKED_FROM..]) {
        return Err(LoadError::Damaged);
    }

    let outside = || LoadError::invalid("the section table", "it points outside the file");
    let table = header.sections.len().checked_mul(size_of::<Entry>());
    let table = table.and_then(|length| rest.get(..length)).ok_or_else(outside)?;
    let section = |entry: &Entry| file.get(entry.offset.len()..)?.get(..entry.length.len());
    bytemuck::cast_slice(table)
        .iter()
        .map(|entry: &Entry| Ok((entry.tag, section(entry).ok_or_else(outside)?)))
        .collect()
}
