//! How large a crowd is.

use super::access::{Herd, reading};
use crate::boundary::{Answer, Growing, guard};
use crate::{Code, Crowd};

/// How large a crowd is. Begin with `treeherd_empty_census()`.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Census {
    /// The size of this struct.
    pub size: u32,
    /// How many agents there are.
    pub agents: u32,
    /// How many slots there are: the length of a column. Despawning does not lower it.
    pub slots: u32,
    /// The memory that each agent takes.
    pub bytes_per_agent: u32,
}

// SAFETY: it is all numbers, without gaps.
unsafe impl Growing for Census {
    const FIRST_SIZE: usize = 16;
}

/// Counts a crowd's agents and slots.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn treeherd_census(crowd: Crowd, census: *mut Census) -> Code {
    guard(|| {
        // SAFETY: the crate's contract.
        let answer = unsafe { Answer::required("census", census)? };
        reading(crowd, |Herd { crowd, .. }| {
            answer.give(Census {
                size: 0,
                agents: crowd.len() as u32,
                slots: crowd.slots() as u32,
                bytes_per_agent: crowd.bytes_per_agent() as u32,
            });
            Ok(())
        })
    })
}
