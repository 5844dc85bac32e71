//! What Treeherd's own tools read of plans and recordings. Not a stable API.

pub use crate::plan::{Change, Source, Survey, Wake, survey};

/// What a debugger asks of a running crowd, through the hidden methods of [`Crowd`](crate::Crowd).
pub mod probe {
    pub use crate::crowd::{Search, carry_node};
    pub use crate::record::probe::{Breakpoint, Hit, Hits, Moment, ProbeError, Test};
}

/// What [`Crowd::recording`](crate::Crowd::recording) writes.
pub mod recording {
    pub use crate::crowd::Feed;
    pub use crate::record::{
        Arrival, Assembler, Cause, Checkpoint, ClaimQueue, Counts, Cue, Datum, Delay,
        DroppedResult, Exchange, Fact, FrameNumber, FrameRecord, History, Landmark, LandmarkKind,
        Mark, Name, Named, Origin, Phase, Picture, Recording, RecordingError, Relations, Rivals,
        Sender, Standing, Verb, Verdict,
    };
}
