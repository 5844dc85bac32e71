//! The warrior with a method for each action, called through its bindings or by hand.

use treeherd_vm::{Call, Drive, Host, Status, Ticket};

use super::{ALERT, ATTACK, CRAZY_ATTACK, KEYS, PATROL, RUN_AWAY};
use crate::engines::vm::VmHerd;
use crate::harness::{ActionId, Herd, Journal, KeyWrite, Work};
use bindings::{Action, Adapter, Leaves};

mod bindings {
    include!(concat!(env!("OUT_DIR"), "/warrior.rs"));
}

/// Warriors with a host of their own, which holds this frame's changes.
struct Warriors<H> {
    herd: VmHerd,
    host: H,
    journal: fn(&mut H) -> &mut Journal,
}

fn warriors<H: Host>(agents: usize, host: H, journal: fn(&mut H) -> &mut Journal) -> Warriors<H> {
    Warriors {
        herd: VmHerd::new(&bindings::program(), Drive::Events, agents, &KEYS),
        host,
        journal,
    }
}

pub(super) fn adapted(agents: usize) -> impl Herd<[KeyWrite]> {
    warriors(agents, Adapter(Journal::default()), |host| &mut host.0)
}

pub(super) fn matched(agents: usize) -> impl Herd<[KeyWrite]> {
    warriors(agents, Matcher(Journal::default()), |host| &mut host.0)
}

impl<H: Host> Herd<[KeyWrite]> for Warriors<H> {
    fn prepare(&mut self, _: &[KeyWrite]) {
        (self.journal)(&mut self.host).changes.clear();
    }

    fn frame(&mut self, writes: &[KeyWrite], _: &mut Journal) -> Option<Work> {
        Some(self.herd.play(writes, &mut self.host))
    }

    fn report(&mut self, journal: &mut Journal) {
        journal.changes.extend_from_slice(&(self.journal)(&mut self.host).changes);
    }
}

/// The quickest way to those methods without an adapter. It would not survive a reload.
struct Matcher(Journal);

impl Host for Matcher {
    #[inline(always)]
    fn start(&mut self, call: &mut Call<'_>, ticket: Ticket) -> Status {
        match call.leaf().index() as ActionId {
            PATROL => self.0.patrol(call, ticket),
            ALERT => self.0.alert(call, ticket),
            ATTACK => self.0.attack(call, ticket),
            CRAZY_ATTACK => self.0.crazy_attack(call, ticket),
            RUN_AWAY => self.0.run_away(call, ticket),
            _ => Status::Failure,
        }
    }

    #[inline(always)]
    fn abort(&mut self, call: &mut Call<'_>, ticket: Ticket) {
        Host::abort(&mut self.0, call, ticket);
    }
}

#[inline]
fn start(journal: &mut Journal, call: &Call<'_>, action: ActionId) -> Status {
    journal.start(call.agent().slot() as u32, action, 0);
    Status::Running
}

impl Leaves for Journal {
    #[inline]
    fn patrol(&mut self, call: &mut Call<'_>, _: Ticket) -> Status {
        start(self, call, PATROL)
    }

    #[inline]
    fn alert(&mut self, call: &mut Call<'_>, _: Ticket) -> Status {
        start(self, call, ALERT)
    }

    #[inline]
    fn attack(&mut self, call: &mut Call<'_>, _: Ticket) -> Status {
        start(self, call, ATTACK)
    }

    #[inline]
    fn crazy_attack(&mut self, call: &mut Call<'_>, _: Ticket) -> Status {
        start(self, call, CRAZY_ATTACK)
    }

    #[inline]
    fn run_away(&mut self, call: &mut Call<'_>, _: Ticket) -> Status {
        start(self, call, RUN_AWAY)
    }

    #[inline]
    fn abort(&mut self, call: &mut Call<'_>, _: Ticket, action: Action) {
        Journal::abort(self, call.agent().slot() as u32, action as ActionId);
    }
}
