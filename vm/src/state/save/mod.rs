//! The bytes of a save. `docs/format.md` describes them.

mod check;
mod envelope;
mod records;
mod wire;

pub use envelope::{Envelope, seal};
pub use records::Schema;
pub use wire::{Reader, Writer};

use super::StateError;
use crate::format::{self, Id, Module, TreeId};

pub const ENVELOPE: Envelope = Envelope { noun: "save", magic: *b"\x89BTS\r\n\x1a\n" };

/// What a save holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Crowd,
    Agents,
}

/// Begins a save with the tree that its records refer to.
pub fn begin(module: &Module, tree: TreeId, extent: Extent) -> Writer {
    let mut writer = ENVELOPE.begin(module);
    writer.flag(extent == Extent::Agents);
    writer.blob(&format::encode(module, None));
    writer.count(tree.index());
    writer
}

/// Checks a save of the tree called `running`, and reads as far as [`begin`] wrote.
pub fn open<'a>(
    save: &'a [u8],
    extent: Extent,
    running: &str,
) -> Result<(Module, TreeId, Reader<'a>), StateError> {
    let mut reader = ENVELOPE.open(save)?;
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
