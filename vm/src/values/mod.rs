//! What keys, arguments and event fields hold.

mod data;
mod raw;
mod value;

pub use data::{Cells, Data, Plain};
pub use raw::Raw;
pub use value::{Enum, Handle, Nanos, StringId, Type, Value, Variant};
