//! The runs of the actions that the game serves in bulk, with no call for each agent.

use rustc_hash::FxHashMap;
use treeherd_vm::{Call, LeafInfo, LeafKind, Program, Ticket};

use crate::mistake::{Result, mistake};
use crate::values::Datum;

#[derive(Default)]
pub struct Bulk {
    pub tables: Vec<Table>,
}

/// The unfinished runs of one action, in no order.
#[derive(Default)]
pub struct Table {
    pub action: String,
    pub rows: Vec<Row>,
    places: FxHashMap<Ticket, usize>,
    /// In the latest frame.
    pub started: Vec<Ticket>,
    pub aborted: Vec<Ticket>,
    /// Between two frames. The next lists them as `aborted`.
    aborted_since: Vec<Ticket>,
}

pub struct Row {
    pub ticket: Ticket,
    pub arguments: Vec<Datum>,
    /// Whether its agent is suspended, or an edit has removed it and its abort is yet to come.
    pub is_idle: bool,
}

impl Bulk {
    pub fn add(&mut self, action: &str) {
        if !self.has(action) {
            self.tables.push(Table { action: action.into(), ..Table::default() });
        }
    }

    pub fn has(&self, action: &str) -> bool {
        self.tables.iter().any(|table| table.action == action)
    }

    pub fn table(&mut self, action: &str) -> Result<&mut Table> {
        let table = self.tables.iter_mut().find(|table| table.action == action);
        table.ok_or_else(|| mistake!("`{action}` is not one of the crowd's `bulk_actions`"))
    }

    pub fn begin_frame(&mut self) {
        for table in &mut self.tables {
            table.started.clear();
            table.aborted.clear();
            table.aborted.append(&mut table.aborted_since);
        }
    }

    /// Forgets every run, and lists each as aborted.
    pub fn abort_all(&mut self) {
        self.begin_frame();
        for table in &mut self.tables {
            table.places.clear();
            table.aborted.extend(table.rows.drain(..).map(|row| row.ticket));
        }
    }

    /// Adds a run, or if it is known, takes its arguments afresh.
    pub fn start(&mut self, call: &Call<'_>, ticket: Ticket, is_news: bool) {
        let Ok(table) = self.table(call.name()) else { return };
        let row = Row { ticket, arguments: arguments(call).collect(), is_idle: call.is_removed() };
        if let Some(known) = table.row(ticket) {
            *known = row;
        } else {
            table.places.insert(ticket, table.rows.len());
            table.rows.push(row);
        }
        table.started.extend(is_news.then_some(ticket));
    }

    /// Takes a run's fresh arguments, and says whether it is one of these.
    pub fn update(&mut self, call: &Call<'_>, ticket: Ticket) -> bool {
        let Some(row) = self.row(ticket) else { return false };
        row.arguments.clear();
        row.arguments.extend(arguments(call));
        true
    }

    pub fn set_suspended(&mut self, ticket: Ticket, is_suspended: bool) {
        if let Some(row) = self.row(ticket) {
            row.is_idle = is_suspended;
        }
    }

    pub fn abort(&mut self, ticket: Ticket) {
        for table in &mut self.tables {
            if table.remove(ticket) {
                table.aborted.push(ticket);
            }
        }
    }

    /// Forgets a run between two frames, when scripts have read the list of aborts already.
    pub fn abort_later(&mut self, ticket: Ticket) {
        for table in &mut self.tables {
            if table.remove(ticket) {
                table.aborted_since.push(ticket);
            }
        }
    }

    fn row(&mut self, ticket: Ticket) -> Option<&mut Row> {
        self.tables.iter_mut().find_map(|table| table.row(ticket))
    }
}

impl Table {
    pub fn row(&mut self, ticket: Ticket) -> Option<&mut Row> {
        self.places.get(&ticket).map(|&place| &mut self.rows[place])
    }

    /// Whether the run was there.
    pub fn remove(&mut self, ticket: Ticket) -> bool {
        let Some(place) = self.places.remove(&ticket) else { return false };
        self.rows.swap_remove(place);
        self.places.extend(self.rows.get(place).map(|moved| (moved.ticket, place)));
        true
    }
}

fn arguments<'c>(call: &'c Call<'_>) -> impl Iterator<Item = Datum> + 'c {
    (0..call.arg_count()).filter_map(|index| Datum::of_argument(call, index).ok())
}

/// The declaration of the action called `name`.
pub fn action<'p>(program: &'p Program, name: &str) -> Result<LeafInfo<'p>> {
    let is_action = |kind| matches!(kind, LeafKind::Action | LeafKind::UpdatingAction);
    let action = program.leaves().find(|leaf| leaf.name() == name && is_action(leaf.kind()));
    action.ok_or_else(|| mistake!("there is no action `{name}`"))
}
