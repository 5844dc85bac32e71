//! A crowd, and all that a host does with it between frames.

mod access;
mod agents;
mod columns;
mod control;
mod events;
mod keys;
mod lifetime;
mod nodes;
mod packed;
mod recorder;
mod results;
mod rollback;
mod saves;
mod strings;
mod writes;

pub(crate) use access::{Herd, between_frames};
pub use agents::*;
pub use columns::*;
pub use control::*;
pub use events::*;
pub use keys::*;
pub use lifetime::*;
pub use nodes::*;
pub use packed::*;
pub use recorder::*;
pub use results::*;
pub use rollback::*;
pub use saves::*;
pub use strings::*;
pub(crate) use writes::KeyTable;
pub use writes::{Write, treeherd_set_many};
