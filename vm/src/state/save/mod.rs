//! The bytes of a save. `docs/format.md` describes them.

mod check;
mod records;
mod wire;

use alloc::vec::Vec;

pub use records::Schema;
pub use wire::{Reader, Writer};

use super::StateError;
use crate::format::{self, Id, Module, TreeId};

/// The first bytes of a save.
const MAGIC: [u8; 8] = *b"\x89BTS\r\n\x1a\n";

/// The format version that is written.
pub const VERSION: u32 = 1;

/// The signature, the version, the checksum and the length.
const HEADER: usize = 24;
const CHECKED_FROM: usize = 16;

/// What a save holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Crowd,
    Agents,
}

/// Begins a save with the tree that its records refer to.
pub fn begin(module: &Module, tree: TreeId, extent: Extent) -> Writer {
    let mut writer = Writer::default();
    writer.bytes.extend(MAGIC.into_iter().chain(VERSION.to_le_bytes()));
    writer.bytes.resize(HEADER, 0);
    writer.flag(extent == Extent::Agents);
    writer.blob(&format::encode(module, None));
    writer.count(tree.index());
    writer
}

/// Makes the header's length and checksum match `save`.
pub fn seal(mut save: Vec<u8>) -> Vec<u8> {
    if save.len() >= HEADER {
        let length = save.len() as u64;
        save[CHECKED_FROM..HEADER].copy_from_slice(&length.to_le_bytes());
        let checksum = crc32fast::hash(&save[CHECKED_FROM..]);
        save[CHECKED_FROM - 4..CHECKED_FROM].copy_from_slice(&checksum.to_le_bytes());
    }
    save
}

/// Checks a save of the tree called `running`, and reads as far as [`begin`] wrote.
pub fn open<'a>(
    save: &'a [u8],
    extent: Extent,
    running: &str,
) -> Result<(Module, TreeId, Reader<'a>), StateError> {
    if save.is_empty() || !MAGIC.starts_with(&save[..save.len().min(MAGIC.len())]) {
        return Err(StateError::NotASave);
    }
    let wrong_length = |expected| StateError::WrongLength { expected, found: save.len() as u64 };
    let (header, body) = save.split_first_chunk::<HEADER>().ok_or(wrong_length(HEADER as u64))?;
    let [_, _, version, checksum, low, high] =
        bytemuck::cast::<_, [[u8; 4]; 6]>(*header).map(u32::from_le_bytes);
    let length = u64::from(low) | u64::from(high) << 32;
    if version != VERSION {
        return Err(StateError::UnknownVersion(version));
    } else if length != save.len() as u64 {
        return Err(wrong_length(length));
    } else if checksum != crc32fast::hash(&save[CHECKED_FROM..]) {
        return Err(StateError::Damaged);
    }

    let mut reader = Reader(body);
    match (extent, reader.flag()?) {
        (Extent::Crowd, true) => return Err(StateError::NotACrowd),
        (Extent::Agents, false) => return Err(StateError::NotAgents),
        _ => {}
    }
    let module = format::decode(reader.blob()?)
        .and_then(|(module, _)| format::verify(&module).map(|()| module));
    let module = module.map_err(|_| StateError::Invalid("the tree in it does not load"))?;
    let tree = TreeId(reader.word()?);
    match module.trees.row(tree).map(|tree| tree.name.as_str()) {
        Some(saved) if saved == running => Ok((module, tree, reader)),
        Some(saved) => Err(StateError::OtherTree { saved: saved.into(), running: running.into() }),
        None => Err(StateError::Invalid("it names a tree that it does not have")),
    }
}
