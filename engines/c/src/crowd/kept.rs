//! The memory that a crowd keeps, so that the host has nothing to free.

use std::ffi::CString;

use crate::AgentId;

/// The contents of a file. A crowd owns those of a save or a recording, until it gives another of
/// that sort or is destroyed.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Bytes {
    /// The first.
    pub data: *const u8,
    /// How many there are.
    pub length: usize,
}

impl Bytes {
    pub(crate) fn of(bytes: &[u8]) -> Self {
        Self { data: bytes.as_ptr(), length: bytes.len() }
    }
}

/// What the latest `Bytes`, `Report` and `LiveUpdate` point to.
#[derive(Default)]
pub(crate) struct Kept {
    pub save: Vec<u8>,
    pub recording: Vec<u8>,
    pub text: CString,
    pub agents: Vec<AgentId>,
    #[cfg(feature = "live")]
    pub forced: Vec<crate::Finish>,
    #[cfg(feature = "live")]
    pub written: crate::live::Written,
}
