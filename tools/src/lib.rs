#![doc = include_str!("../README.md")]
//!
//! What is hidden from this documentation serves the `treeherd` command and its tests, and may
//! change.
#![forbid(unsafe_code)]
// A new node, operator or fact must fail the build wherever it has not been explained or drawn.
#![warn(clippy::wildcard_enum_match_arm)]

#[cfg(feature = "bench")]
#[allow(clippy::wildcard_enum_match_arm, reason = "`Type` and `Value` are not exhaustive")]
pub mod bench;
#[cfg(feature = "editor")]
#[doc(hidden)]
pub mod editor;
pub mod explain;
pub mod graph;
pub mod inspect;
pub mod outline;
pub mod replay;
#[allow(clippy::wildcard_enum_match_arm, reason = "it matches types and literals, and no nodes")]
pub mod scenario;
pub mod view;

#[doc(hidden)]
pub mod files;
#[doc(hidden)]
pub mod key_test;
#[cfg(feature = "live")]
#[doc(hidden)]
pub mod live;
#[doc(hidden)]
pub mod notation;
#[doc(hidden)]
pub use treeherd_compiler::protocol;
#[doc(hidden)]
pub mod wording;

mod call_log;
mod describe;
mod error;
mod lets;
mod postfix;
mod recording;
mod remote;
mod trees;

pub use call_log::{CallLog, LogLine, TooLong};
pub use error::Error;
#[doc(hidden)]
pub use error::find_tree;
pub use recording::Recording;
#[doc(inline)]
pub use treeherd_vm::internals::recording::{FrameNumber, RecordingError};

/// The time of a frame in a scenario or a benchmark, where none is given: sixty to the second.
pub const FRAME: std::time::Duration = std::time::Duration::from_nanos(16_666_667);
