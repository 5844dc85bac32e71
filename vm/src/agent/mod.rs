//! One agent, and everything that can be done to it without calling the host.

mod countdowns;
mod evaluate;
mod holds;
mod lists;
mod mail;
mod references;
mod signals;
mod strings;
mod tickets;
mod timers;
mod trees;
mod utility;

use bytemuck::TransparentWrapper;

pub use countdowns::time_left;
pub use evaluate::{Defaults, Environment};
pub use holds::Missed;
pub use timers::NEVER;
pub use utility::keep_scores;

use crate::Outcome;
use crate::arena::{Cursor, Flags, Lane, PAGE, PlaneId, Row, Stale};
use crate::format::NodeId;
use crate::plan::Cells;
use crate::plan::{ColumnId, Plan};
use crate::values::Raw;
use crate::world::World;
use crate::{AgentId, Type};

/// A view of one slot.
pub struct Agent<'a> {
    pub world: &'a World,
    pub row: &'a mut Row,
    /// The cells from the start of its page on.
    cells: &'a mut [u32],
    slot: u32,
}

/// The rows and cells of some whole pages.
pub struct Agents<'a> {
    pub world: &'a World,
    pub rows: &'a mut [u32],
    pub cells: &'a mut [u32],
    /// The first slot.
    pub first: usize,
}

impl<'a> Agents<'a> {
    #[inline(always)]
    pub fn reborrow(&mut self) -> Agents<'_> {
        Agents { rows: self.rows, cells: self.cells, ..*self }
    }

    #[inline(always)]
    pub fn at(&mut self, slot: usize) -> Agent<'_> {
        self.reborrow().into_agent(slot)
    }

    #[inline(always)]
    pub fn in_first_page(&mut self, place: usize) -> Agent<'_> {
        let row = Row::of_mut(self.rows, self.world.plan.layout.stride, place);
        Agent { world: self.world, row, cells: self.cells, slot: (self.first + place) as u32 }
    }

    /// The agents of one of its pages.
    #[inline(always)]
    pub fn page(&mut self, page: usize) -> Agents<'_> {
        let layout = &self.world.plan.layout;
        let rows = &mut self.rows[page * PAGE * layout.stride..];
        let length = rows.len().min(PAGE * layout.stride);
        let cells = &mut self.cells[page * layout.page_words..];
        Agents {
            world: self.world,
            rows: &mut rows[..length],
            cells,
            first: self.first + page * PAGE,
        }
    }

    /// The agent in `slot`, if there is such a slot and it is not vacant.
    pub fn occupant(&mut self, slot: usize) -> Option<Agent<'_>> {
        let exists = slot - self.first < self.rows.len() / self.world.plan.layout.stride;
        exists.then(|| self.at(slot)).filter(|agent| !agent.row.is_vacant())
    }

    /// Starts loading what a tick of the agent at `place` in the first page is likely to need.
    #[inline(always)]
    pub fn prefetch(&self, place: usize) {
        let plan = &self.world.plan;
        Row::prefetch(self.rows, plan.layout.stride, place);
        for column in &plan.busy_columns {
            crate::simd::prefetch(self.cells, column.offset + place * column.words);
        }
    }

    #[inline(always)]
    pub fn into_agent(self, slot: usize) -> Agent<'a> {
        let row = Row::of_mut(self.rows, self.world.plan.layout.stride, slot - self.first);
        let page = (slot - self.first) / PAGE * self.world.plan.layout.page_words;
        let cells = self.cells.get_mut(page..).unwrap_or_default();
        Agent { world: self.world, row, cells, slot: slot as u32 }
    }
}

impl<'a> Agent<'a> {
    #[inline(always)]
    pub fn reborrow(&mut self) -> Agent<'_> {
        Agent { row: self.row, cells: self.cells, ..*self }
    }

    #[inline(always)]
    pub fn plan(&self) -> &'a Plan {
        &self.world.plan
    }

    #[inline(always)]
    pub fn slot(&self) -> usize {
        self.slot as usize
    }

    #[inline(always)]
    pub fn id(&self) -> AgentId {
        AgentId::new(self.slot(), self.row[Row::GENERATION], self.world.lineage.own)
    }

    /// The cursor of the lane that `node` is in.
    #[inline(always)]
    pub fn cursor_at(&self, node: NodeId) -> Cursor {
        self.row.cursor(self.plan().nodes[node].lane)
    }

    #[inline(always)]
    pub fn read(&self, column: ColumnId) -> Raw {
        let cells = Cells::wrap_ref(self.cells);
        cells.get(&self.plan().columns[column], self.slot() % PAGE)
    }

    /// The words of its page's columns, for keeping a copy.
    #[inline]
    pub fn cells(&self) -> &[u32] {
        self.cells
    }

    /// The same, for going back to that copy and forward again. Nobody is told, and no string is counted.
    pub fn cells_mut(&mut self) -> &mut [u32] {
        self.cells
    }

    /// Stores a value without telling its readers.
    #[inline(always)]
    pub fn store(&mut self, column: ColumnId, value: Raw) {
        let (place, column) = (self.slot() % PAGE, &self.plan().columns[column]);
        let cells = Cells::wrap_mut(self.cells);
        if column.ty == Type::String {
            self.world.strings.replace(cells.get(column, place), value);
        }
        cells.set(column, place, value);
    }

    /// Stores a value as the host's writes do, to be tested in the next frame.
    #[inline(always)]
    pub fn store_and_mark(&mut self, column: ColumnId, value: Raw) {
        self.store(column, value);
        self.plan().columns[column].readers.trigger.into_iter().for_each(|plane| self.mark(plane));
    }

    /// Its bit in one of the page's planes.
    #[inline(always)]
    pub fn bit(&self, plane: PlaneId) -> bool {
        self.plan().layout.planes.get(self.cells, plane, self.slot() % PAGE)
    }

    /// Not for setting a bit of a plane that has a summary: that takes [`mark`](Self::mark).
    #[inline(always)]
    pub fn set_bit(&mut self, plane: PlaneId, value: bool) {
        self.plan().layout.planes.put(self.cells, plane, self.slot as usize % PAGE, value);
    }

    #[inline(always)]
    fn mark(&mut self, plane: PlaneId) {
        let place = self.slot() % PAGE;
        self.plan().layout.planes.marker(plane).mark_if(self.cells, 0, place, true);
    }

    /// Copies the `SUSPENDED` flag to its plane.
    pub fn show_suspension(&mut self) {
        match self.row.flags().any(Flags::SUSPENDED) {
            true => self.mark(PlaneId::SUSPENDED),
            false => self.set_bit(PlaneId::SUSPENDED, false),
        }
    }

    /// Sets the state of the random stream, if the tree has one.
    #[inline]
    pub fn seed(&mut self, state: u64) {
        if let Some(at) = self.plan().layout.stream {
            self.row.store(at, 2, Raw::from_long(state));
        }
    }

    /// Drops all that runs without telling the host, so that the next tick begins at the root.
    /// This is for a tick that was cut short, so it trusts neither cursors nor predicates.
    pub fn forget_running(&mut self) {
        self.plan().layout.lanes().for_each(|lane| self.row.set_cursor(lane, Cursor::IDLE));
        self.plan().forget_unread(self.row);
        self.plan().claims.iter().for_each(|claim| _ = claim.withdraw(self.row));
        self.row.remove(Flags::BECOMING);
        self.retest_all();
        if self.plan().has_holds {
            self.forget_missed();
            self.review_mail();
        }
        self.row.invalidate(Stale::ALL);
    }

    /// Ends the unfinished action of `lane`. The next tick reads the result.
    #[inline(always)]
    pub fn finish(&mut self, lane: Lane, outcome: Outcome) {
        let cursor = self.row.cursor(lane);
        debug_assert!(cursor.is_acting(), "only an unfinished action has a result to be given");
        self.row.set_cursor(lane, cursor.ended(outcome));
        self.row.invalidate(Stale::at(cursor.node()));
    }
}
