//! The host inside the timed part. It does as little as a game could: it writes down each start
//! and abort, and answers every question from the agent's slot alone.

use std::time::Duration;

use treeherd_vm::{AgentId, Call, Host, Outcome, Program, Property, Status, Ticket, Value};

/// How many values a property has across the crowd.
pub const PROPERTY_VALUES: usize = 256;

#[derive(Clone, Copy)]
pub enum Change {
    Start,
    Abort,
}

#[derive(Clone, Copy)]
pub struct Record {
    pub slot: u32,
    pub leaf: u16,
    pub change: Change,
}

// Aligned so that the hosts of two threads never share a cache line.
#[repr(align(128))]
pub struct TimedHost<'a> {
    pub records: Vec<Record>,
    /// The ticket of each record, if any actions are to be finished.
    pub tickets: Option<Vec<Ticket>>,
    /// By key; empty for all but the properties that the tree reads.
    properties: &'a [Vec<Value>],
}

impl<'a> TimedHost<'a> {
    pub fn new(properties: &'a [Vec<Value>], keeps_tickets: bool) -> Self {
        Self { records: Vec::new(), tickets: keeps_tickets.then(Vec::new), properties }
    }

    #[inline]
    fn record(&mut self, change: Change, call: &Call<'_>, ticket: Ticket) {
        let (slot, leaf) = (call.agent().slot() as u32, call.leaf().index() as u16);
        self.records.push(Record { slot, leaf, change });
        if let Some(tickets) = &mut self.tickets {
            tickets.push(ticket);
        }
    }
}

/// A byte that looks random, but is the same whenever this agent asks this question.
#[inline]
fn scatter(agent: AgentId, question: usize) -> usize {
    (super::ledger::mix(agent.slot() as u64, question as u64) >> 56) as usize
}

impl Host for TimedHost<'_> {
    #[inline]
    fn start(&mut self, call: &mut Call<'_>, ticket: Ticket) -> Status {
        self.record(Change::Start, call, ticket);
        Status::Running
    }

    #[inline]
    fn abort(&mut self, call: &mut Call<'_>, ticket: Ticket) {
        self.record(Change::Abort, call, ticket);
    }

    #[inline]
    fn update(&mut self, _: &mut Call<'_>, _: Ticket, _: Duration) -> Status {
        Status::Running
    }

    #[inline]
    fn instant(&mut self, _: &mut Call<'_>) -> Outcome {
        Outcome::Success
    }

    #[inline]
    fn condition(&mut self, call: &mut Call<'_>) -> bool {
        scatter(call.agent(), call.leaf().index()).is_multiple_of(2)
    }

    #[inline]
    fn get_property(&mut self, _: &Program, agent: AgentId, property: Property) -> Option<Value> {
        self.properties[property.index()].get(scatter(agent, property.index())).copied()
    }
}
