//! What a reload or a load did with the state that it was given.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

/// What was kept, reset and dropped as state moved to a program. Displayed, it is a line for each
/// entry that was not simply kept.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    pub(super) entries: Vec<ReportEntry>,
}

impl Report {
    /// Every key and event, and then each node that agents were at or had to leave.
    pub fn entries(&self) -> &[ReportEntry] {
        &self.entries
    }

    /// Whether nothing was reset or dropped.
    pub fn is_lossless(&self) -> bool {
        self.entries.iter().all(|entry| matches!(entry.fate, Fate::Kept | Fate::Added))
    }
}

/// What became of one key, event or node.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReportEntry {
    /// What sort of thing it is.
    pub subject: Subject,
    /// Its name. A node is named by its label, leaf or keyword and its tree, as in `Walk in Patrol`.
    pub name: String,
    /// What became of it.
    pub fate: Fate,
    /// How many agents this concerns.
    pub agents: usize,
}

/// What a [`ReportEntry`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Subject {
    /// A blackboard or shared key.
    Key,
    /// An event.
    Event,
    /// A running node.
    Node,
}

/// What became of something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Fate {
    /// It carried over.
    Kept,
    /// A key has its default, since its type changed or its variant is gone; or a node is entered
    /// afresh, since its running child is gone.
    Reset,
    /// It no longer exists. A node is aborted in the next frame.
    Dropped,
    /// A key is new, and has its default.
    Added,
}

impl fmt::Display for ReportEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fate = match self.fate {
            Fate::Kept => "kept",
            Fate::Reset => "reset",
            Fate::Dropped => "dropped",
            Fate::Added => "added",
        };
        let subject = match self.subject {
            Subject::Key => "key",
            Subject::Event => "event",
            Subject::Node => "node",
        };
        let plural = if self.agents == 1 { "" } else { "s" };
        write!(f, "{fate} {subject} `{}` ({} agent{plural})", self.name, self.agents)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut changed = self.entries.iter().filter(|entry| entry.fate != Fate::Kept);
        changed.try_for_each(|entry| writeln!(f, "{entry}"))
    }
}
