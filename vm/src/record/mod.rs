//! The recorder: what chosen agents did and why, and where the whole crowd's work goes.
//!
//! A chosen agent takes a copy of the steps with notes in them, so the others pay nothing for the
//! notes. It has a [`Log`] of [`Fact`]s.

mod counts;
mod error;
mod fact;
mod file;
mod log;
mod options;
mod picture;
pub mod probe;
mod recording;
mod relations;
mod texts;
mod tracer;

pub use counts::Counts;
pub use error::RecordingError;
pub use fact::{Arrival, Delay, DroppedResult, Fact, FrameNumber};
pub(crate) use log::{Hindrance, Log};
pub use options::RecordOptions;
pub use picture::{Mark, Phase, Picture};
pub use recording::{FrameRecord, History, Name, Named, Recording};
pub(crate) use relations::involves_others;
pub use relations::{ClaimQueue, Origin, Relations, Rivals, Standing};
pub(crate) use texts::Texts;
pub(crate) use tracer::Tracer;

pub use crate::plan::{Cause, Verdict};
pub use crate::world::Sender;
