//! What keys, arguments and event fields hold.

mod data;
mod raw;
mod value;

pub(crate) use data::check_readable;
pub use data::{Data, Packed, Plain};
pub use raw::Raw;
pub use value::{Enum, Handle, Nanos, StringId, Type, Value, Variant};
