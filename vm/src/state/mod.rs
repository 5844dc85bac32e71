//! An agent's logical state, apart from how any plan lays it out.
//!
//! A [`Record`] is what a save holds, what the state hash covers, and what crosses a reload. It
//! refers to the tree that it was taken under, and a [`Migration`] takes it to any other.

mod export;

mod import;
mod ledger;
mod matching;
mod migration;
mod record;
mod report;
pub mod save;

pub use export::{Broadcasts, Exporter};

pub use import::Imported;
pub use matching::{Matching, Version};
pub use migration::{HandleMap, Migration};
pub use record::{Backlog, Letter, Record};
pub use report::{Fate, Report, ReportEntry, Subject};
