//! What one agent's visit has done so far, in case it goes on to hit a breakpoint.
//!
//! A log costs too much to begin for every agent that might hit one. A trail only lists the tick's
//! reports and the words that changed between them. After a hit it takes the agent back to where
//! the visit began and forward again, and the log is written as if it had been there all along.

use alloc::vec::Vec;

use bytemuck::TransparentWrapper;

use crate::agent::Agent;
use crate::arena::{Offset, PAGE, Row};
use crate::format::NodeId;
use crate::plan::Plan;
use crate::record::Fact;
use crate::record::tracer::Report;

#[derive(Default)]
pub struct Trail {
    /// For each word of an agent's columns: where a page's first agent has it, and the bits from there
    /// to the next agent's.
    layout: Vec<(usize, usize)>,
    /// The agent as it was last seen: each of those words, after its index in [`Agent::cells`].
    cells: Vec<(usize, u32)>,
    row: Vec<u32>,
    entries: Vec<Entry>,
    /// The node at work.
    at: Option<NodeId>,
}

/// A change holds the word that is not in the agent, so that one swap undoes it and another redoes it.
enum Entry {
    Cell(usize, u32),
    Word(Offset, u32),
    Report(Report),
}

impl Trail {
    /// Finds where the columns are, which may change from one frame to the next.
    pub fn lay_out(&mut self, plan: &Plan) {
        self.layout.clear();
        for column in plan.columns.iter() {
            let words = 0..column.bits().div_ceil(32);
            self.layout.extend(words.map(|word| (column.offset + word, column.bits())));
        }
    }

    /// Forgets the last agent, and begins with this one.
    pub fn begin(&mut self, agent: &Agent<'_>) {
        let (cells, place) = (agent.cells(), agent.slot() % PAGE);
        let indexes = self.layout.iter().map(|&(first, bits)| first + place * bits / 32);
        self.cells.clear();
        self.cells.extend(indexes.map(|at| (at, cells[at])));
        self.row.clear();
        self.row.extend_from_slice(Row::peel_ref(agent.row));
        self.entries.clear();
        self.at = None;
    }

    pub fn add(&mut self, agent: &Agent<'_>, report: Report) {
        let traced = agent.world.traced.as_ref().expect("the crowd is probed");
        // Comparing the columns is most of the cost, and a log can do without the hidden ones.
        let may_have_written = match (report, report.writer(&mut self.at)) {
            (Report::Note(..), Some(node)) => traced.may_write[node],
            (Report::Fact(Fact::Woke(_)), _) => false,
            _ => true,
        };
        if may_have_written {
            let cells = agent.cells();
            for (at, seen) in self.cells.iter_mut().filter(|(at, seen)| cells[*at] != *seen) {
                self.entries.push(Entry::Cell(*at, core::mem::replace(seen, cells[*at])));
            }
        }
        debug_assert!(self.has_seen_keys(agent), "only a node that `may_write` changes a key");
        let row = Row::peel_ref(agent.row);
        if self.row != row {
            for ((seen, &word), at) in self.row.iter_mut().zip(row).zip(0..) {
                if word != *seen {
                    self.entries.push(Entry::Word(Offset(at), core::mem::replace(seen, word)));
                }
            }
        }
        self.entries.push(Entry::Report(report));
    }

    fn has_seen_keys(&self, agent: &Agent<'_>) -> bool {
        let keys = agent.plan().columns.iter().take(agent.world.module().keys.len());
        let words = keys.map(|column| column.bits().div_ceil(32)).sum();
        self.cells[..words].iter().all(|&(at, seen)| agent.cells()[at] == seen)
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
            Self::Cell(at, word) => core::mem::swap(&mut agent.cells_mut()[*at], word),
            Self::Word(at, word) => core::mem::swap(&mut agent.row[*at], word),
            Self::Report(_) => {}
        }
    }
}
