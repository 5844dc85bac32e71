//! What one agent's visit has done so far, in case it goes on to hit a breakpoint.
//!
//! A log costs too much to begin for every agent that might hit one. A trail only lists the tick's
//! reports and the words that changed between them. After a hit it takes the agent back to where
//! the visit began and forward again, and the log is written as if it had been there all along.

use alloc::vec::Vec;

use bytemuck::TransparentWrapper;

use crate::agent::Agent;
use crate::arena::{Offset, Row};
use crate::plan::ColumnId;
use crate::record::tracer::Report;
use crate::values::Raw;

#[derive(Default)]
pub struct Trail {
    /// The agent as it was last seen.
    cells: Vec<(ColumnId, Raw)>,
    row: Vec<u32>,
    entries: Vec<Entry>,
}

/// A change holds the value that is not in the agent, so that one swap undoes it and another redoes it.
enum Entry {
    Cell(ColumnId, Raw),
    Word(Offset, u32),
    Report(Report),
}

impl Trail {
    /// Forgets the last agent, and begins with this one.
    pub fn begin(&mut self, agent: &Agent<'_>) {
        if self.cells.is_empty() {
            let columns = agent.plan().columns.rows().filter(|(_, column)| column.exists);
            self.cells.extend(columns.map(|(id, _)| (id, Raw::ZERO)));
        }
        self.cells.iter_mut().for_each(|(column, value)| *value = agent.read(*column));
        self.row.clear();
        self.row.extend_from_slice(Row::peel_ref(agent.row));
        self.entries.clear();
    }

    pub fn add(&mut self, agent: &Agent<'_>, report: Report) {
        for (column, seen) in &mut self.cells {
            let value = agent.read(*column);
            if value != *seen {
                self.entries.push(Entry::Cell(*column, core::mem::replace(seen, value)));
            }
        }
        for ((seen, &word), at) in self.row.iter_mut().zip(Row::peel_ref(agent.row)).zip(0..) {
            if word != *seen {
                self.entries.push(Entry::Word(Offset(at), core::mem::replace(seen, word)));
            }
        }
        self.entries.push(Entry::Report(report));
    }

    /// Takes the agent back to where the trail began. It must not have changed since the last report.
    pub fn rewind(&mut self, agent: &mut Agent<'_>) {
        self.entries.iter_mut().rev().for_each(|entry| entry.swap(agent));
    }

    /// Takes it forward again, and gives each report with the agent as it then was.
    pub fn replay(&mut self, agent: &mut Agent<'_>, mut each: impl FnMut(&Agent<'_>, Report)) {
        for entry in &mut self.entries {
            entry.swap(agent);
            if let Entry::Report(report) = entry {
                each(agent, *report);
            }
        }
    }
}

impl Entry {
    fn swap(&mut self, agent: &mut Agent<'_>) {
        match self {
            Self::Cell(column, value) => {
                let other = core::mem::replace(value, agent.read(*column));
                agent.store(*column, other);
            }
            Self::Word(at, word) => core::mem::swap(&mut agent.row[*at], word),
            Self::Report(_) => {}
        }
    }
}
