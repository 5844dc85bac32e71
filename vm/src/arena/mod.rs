//! Where agents are stored: a few flat arrays, indexed by slot.
//!
//! Slots come in pages, and each array keeps a page's data together, so any run of pages can be
//! split off and lent to a thread.

mod alarms;
mod cells;
mod cursor;
mod dirty;
mod flags;
mod generations;
mod id;
mod planes;
mod row;
mod steady;
mod words;

pub use alarms::{AlarmPage, Alarms};
pub use cells::Cells;
pub use cursor::{Cursor, Lane};
pub use dirty::{Dirty, DirtyPage};
pub use flags::{Flags, Stale};
pub use generations::Generations;
pub use id::{AgentId, Ticket};
pub use planes::{Cover, Marker, PLANE_WORDS, Plane, PlaneId, PlaneLayout, Planes, put_bit};
pub use row::{Offset, Row};
pub use steady::{EVERY_FRAME, SteadyPage};
pub use words::Words;

use crate::plan::Plan;

/// The slots in a page.
pub const PAGE: usize = 4096;

/// Room to list every place in a page.
pub type Places = [u32; PAGE + crate::bits::OVERRUN];

/// A moment on a crowd's clock, in nanoseconds.
pub type Time = i64;

/// What an agent takes in all the arrays together.
pub fn bytes_per_agent(plan: &Plan, paced: bool) -> usize {
    const GENERATION_BYTES: usize = 5;
    let alarms = if plan.layout.timed || paced { size_of::<AlarmPage>() } else { 0 };
    let steady = if plan.has_updates { size_of::<SteadyPage>() } else { 0 };
    let page = steady
        + GENERATION_BYTES * PAGE
        + 4 * (plan.layout.stride * PAGE + plan.layout.page_words)
        + alarms
        + size_of::<DirtyPage>();
    page.div_ceil(PAGE)
}
