//! The bytes of a recording. `docs/format.md` describes them, and their numbers never change.

mod feed;
mod read;
mod upgrade;
mod write;

use alloc::vec::Vec;

pub use self::feed::{Heading, News, TapeNews};
use super::{DroppedResult, LandmarkKind, Mark, Phase, Recording, RecordingError, Standing};
use crate::format::Envelope;
use crate::format::Listed;
use crate::{Drive, Outcome};

impl Recording {
    /// The recording as a file.
    pub fn to_bytes(&self) -> Vec<u8> {
        write::recording(self)
    }

    /// Whether `bytes` set out to be a recording, however damaged.
    pub fn is_signed(bytes: &[u8]) -> bool {
        bytes.starts_with(&Envelope::RECORDING.magic[..4])
    }

    /// Reads a file. Any bytes are safe to try.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, RecordingError> {
        read::recording(bytes).map_err(RecordingError)
    }
}

crate::format::numbers! {
    /// Facts.
    facts {
        SPAWNED = 0, RESTORED = 1, HAS = 2, RUNS = 3, WROTE = 4, RECEIVED = 5, FIELD = 6,
        DELIVERED = 7, SUSPENDED = 8, RESUMED = 9, RESTARTED = 10, DESPAWNED = 11, WOKE = 12,
        ENTERED = 13, TESTED = 14, ENDED = 15, ABORTED = 16, COOLING = 17,
        AWAITS_TURN = 18, CONTROL_ONLY = 19, RANKED = 20, PASSED_OVER = 21, IS_SUSPENDED = 22,
        IS_VACANT = 23, DROPPED = 24, AGAIN = 25, SPENT = 26, ITEM = 27, ABORTING = 28,
        RELEASED = 29, BECAME = 30, IS = 31, IS_IN = 32, FROM_AGENT = 33, FROM_DESPAWN = 34,
        FROM_MOVE = 35, MOVED = 36, SAW = 37, LOST_SIGHT = 38, CLEARED = 39, QUEUED = 40, RIVAL = 41,
        MORE_RIVALS = 42,
    }
    /// Causes.
    causes {
        KEY = 0, EVENT = 1, TIMER = 2, FINISHED = 3, INVALIDATED = 4, UNSETTLED = 5, FRESH = 6,
        REVIEW = 7, POLLED = 8, ANSWERED = 20, ROOM = 21,
    }
}

impl Listed for Drive {
    const ALL: &'static [Self] = &[Self::Events, Self::Polling, Self::Hybrid];
}

impl Listed for LandmarkKind {
    const ALL: &'static [Self] =
        &[Self::Reload, Self::NewTrees, Self::Load, Self::Rollback, Self::MappedHandles];
}

impl Listed for Standing {
    const ALL: &'static [Self] = &[Self::Waiting, Self::Granted, Self::Denied, Self::Bidding];
}

/// A mark's phase and the outcome that it dropped, which are stored as one number.
#[derive(Clone, Copy, PartialEq)]
struct StoredPhase(Phase, Option<Outcome>);

impl StoredPhase {
    fn of(mark: Mark) -> Self {
        match (mark.phase, mark.dropped) {
            (Phase::Aborted, Some(DroppedResult::Known(outcome))) => {
                Self(mark.phase, Some(outcome))
            }
            _ => Self(mark.phase, None),
        }
    }
}

impl Listed for StoredPhase {
    const ALL: &'static [Self] = &[
        Self(Phase::Unseen, None),
        Self(Phase::Running, None),
        Self(Phase::Ended(Outcome::Success), None),
        Self(Phase::Ended(Outcome::Failure), None),
        Self(Phase::Aborted, None),
        Self(Phase::Aborted, Some(Outcome::Success)),
        Self(Phase::Aborted, Some(Outcome::Failure)),
    ];
}
