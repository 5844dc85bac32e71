//! The recorder: what chosen agents did and why, and where the whole crowd's work goes.
//!
//! A chosen agent takes a copy of the steps with notes in them, so the others pay nothing for the
//! notes. Its [`Log`] puts [`Fact`]s on a [`Tape`], and a [`Timeline`] has the crowd's frames. Those two
//! keep within the bounds, both in a crowd and in the [`Assembler`] at the far end of a feed.

mod assembler;
mod counts;
mod error;
mod fact;
mod file;
mod landmark;
mod log;
mod options;
mod picture;
pub mod probe;
mod recording;
mod relations;
mod tape;
mod texts;
mod timeline;
mod tracer;
mod transcript;

pub use assembler::Assembler;
pub use counts::Counts;
pub use error::RecordingError;
pub use fact::{Arrival, Delay, DroppedResult, Fact, FrameNumber};
pub(crate) use file::Heading;
pub use landmark::{Landmark, LandmarkKind};
pub(crate) use log::{Hindrance, Journal, Log, Owner};
pub use options::RecordOptions;
pub use picture::{Mark, Phase, Picture};
pub use recording::{FrameRecord, History, Name, Named, Recording};
pub(crate) use relations::involves_others;
pub use relations::{ClaimQueue, Origin, Relations, Rivals, Standing};
pub(crate) use tape::{Entry, Place, Start, Tape, value_of};
pub(crate) use texts::Texts;
pub(crate) use timeline::{Part, Timeline};
pub(crate) use tracer::Tracer;
pub use transcript::{Checkpoint, Cue, Datum, Exchange, Verb};
pub(crate) use transcript::{Keys, Ring, Transcriber, datum, key_data, stored_value};

pub use crate::plan::{Cause, Verdict};
pub use crate::world::Sender;
