//! Why a recording is refused.

use core::fmt;

use super::file::ENVELOPE;
use crate::StateError;

/// Why [`Recording::from_bytes`](super::Recording::from_bytes) refused some bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecordingError(pub(super) StateError);

impl fmt::Display for RecordingError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.describe(f, &ENVELOPE)
    }
}

impl core::error::Error for RecordingError {}
