//! The VM as an [`Engine`], through its public API.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::time::Duration;

use treeherd_vm::format::{EventId, Home, Id, KeyId, LeafId, NodeId, Passing, Table};
use treeherd_vm::{self as vm, AgentId, Crowd, Data, Drive, Outcome, Program, Value};

use crate::{
    Agent, Call, Engine, Host, Moment, Order, Receipt, Reply, Settings, Status, Tally, Ticket, Val,
};

/// Which of the VM's calls carry out orders and frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Manner {
    /// One call for each order.
    OneByOne,
    /// `spawn_many`, `set_many`, `send_many`, `finish_many`, and frames in ranges.
    Batches,
    /// The same, but writes are made from their bits.
    Bits,
    /// The same, but keys are handed over as whole columns.
    Columns,
}

/// A crowd of the VM.
pub struct Machine {
    crowd: Crowd,
    manner: Manner,
    options: vm::Options,
    budget: Option<NonZeroUsize>,
    handles: Handles,
}

/// A machine as it once was.
pub struct Bookmark(vm::Snapshot, Tickets);

/// Every ticket that has been given out.
#[derive(Clone, Default)]
struct Tickets {
    /// Each agent's, by serial.
    issued: HashMap<Agent, Vec<vm::Ticket>>,
    serials: HashMap<vm::Ticket, usize>,
}

impl Tickets {
    /// A ticket that is given out twice keeps its first serial, which no other engine agrees with.
    fn issue(&mut self, ticket: vm::Ticket) {
        let issued = self.issued.entry(agent(ticket.agent())).or_default();
        self.serials.entry(ticket).or_insert(issued.len());
        issued.push(ticket);
    }
}

/// The VM's names for things.
struct Handles {
    program: Program,
    keys: Table<KeyId, Option<vm::Key<Value>>>,
    shared: Table<KeyId, Option<vm::Shared<Value>>>,
    events: Table<EventId, vm::Event>,
    leaves: Table<LeafId, vm::Leaf>,
    tickets: Tickets,
}

/// Evaluates `$then` with `$x` as the Rust type that is native to `$value`.
macro_rules! typed {
    ($value:expr, |$x:ident| $then:expr) => {
        typed!($value, $x, $then; Bool Int Long Float Double Duration String Handle Vec2 Vec3 Enum)
    };
    ($value:expr, $x:ident, $then:expr; $($variant:ident)*) => {
        match Value::from($value) {
            $(Value::$variant($x) => $then,)*
            other => panic!("no test knows {other:?}"),
        }
    };
}

impl Machine {
    /// An empty crowd on the program's first tree.
    pub fn new(program: &Program, drive: Drive, manner: Manner, settings: Settings) -> Self {
        let options = vm::Options::new().drive(drive).seed(settings.seed);
        let options = options.report_ends(settings.report_ends);
        let crowd = Crowd::with_options(program, program.default_tree(), options).unwrap();
        let module = program.module();
        let handles = Handles {
            program: program.clone(),
            keys: module.keys.iter().map(|key| program.key(&key.name).ok()).collect(),
            shared: module.keys.iter().map(|key| program.shared(&key.name).ok()).collect(),
            events: module.events.iter().map(|event| program.event(&event.name).unwrap()).collect(),
            leaves: module.leaves.iter().map(|leaf| program.leaf(&leaf.name).unwrap()).collect(),
            tickets: Tickets::default(),
        };
        Self { crowd, manner, options, budget: None, handles }
    }

    /// The same crowd, with a cap on the ticks of a frame.
    pub fn with_budget(mut self, budget: Option<NonZeroUsize>) -> Self {
        self.crowd.set_budget(budget);
        Self { budget, ..self }
    }

    /// The crowd itself.
    pub fn crowd(&mut self) -> &mut Crowd {
        &mut self.crowd
    }

    /// Saves the crowd, and goes on with a new one of `program` that has loaded the save.
    pub fn reopen(&mut self, program: &Program) -> vm::Report {
        let (save, options) = (self.crowd.save(), self.options.seed(0));
        self.crowd = Crowd::with_options(program, program.default_tree(), options).unwrap();
        self.crowd.set_budget(self.budget);
        self.crowd.load(&save).unwrap()
    }

    /// Takes a snapshot.
    pub fn bookmark(&self) -> Bookmark {
        let mut snapshot = vm::Snapshot::new();
        self.crowd.snapshot(&mut snapshot);
        Bookmark(snapshot, self.handles.tickets.clone())
    }

    /// Restores one.
    pub fn roll_back(&mut self, Bookmark(snapshot, tickets): &Bookmark) {
        self.crowd.restore(snapshot).unwrap();
        self.handles.tickets.clone_from(tickets);
    }

    fn obey_one(&mut self, order: &Order) -> Receipt {
        let Self { crowd, handles, .. } = self;
        let mut finished = false;
        let result = match *order {
            Order::Set(agent, key, value) => {
                typed!(value, |x| crowd.set(id(agent), handles.typed_key(key), x))
            }
            Order::SetShared(key, value) => {
                crowd.set_shared(handles.shared[key].unwrap(), value.into())
            }
            Order::Send(agent, event, ref fields) => {
                crowd.send(id(agent), handles.events[event], &values(fields))
            }
            Order::Broadcast(event, ref fields) => {
                crowd.broadcast(handles.events[event], &values(fields))
            }
            Order::Finish(ticket, status, ref outs) if outs.is_empty() => {
                finished = crowd.finish(handles.ticket(ticket), outcome(status));
                Ok(())
            }
            Order::Finish(ticket, status, ref outs) => {
                let outs: Vec<_> = outs.iter().map(|&(at, value)| (at, value.into())).collect();
                let result = crowd.finish_with(handles.ticket(ticket), outcome(status), &outs);
                result.map(|in_time| finished = in_time)
            }
            Order::Despawn(agent) => crowd.despawn(id(agent)),
            Order::Suspend(agent) => crowd.suspend(id(agent)),
            Order::Resume(agent) => crowd.resume(id(agent)),
            Order::Restart(agent) => crowd.restart(id(agent)),
            Order::SetInterval(agent, nanos) => {
                crowd.set_interval(id(agent), Duration::from_nanos(nanos))
            }
            Order::Seed(agent, seed) => crowd.seed(id(agent), seed),
            Order::Invalidate(agent, leaf) => crowd.invalidate(id(agent), handles.leaves[leaf]),
            Order::InvalidateAll(leaf) => crowd.invalidate_all(handles.leaves[leaf]),
        };
        Receipt { refused: result.is_err(), finished: finished.into() }
    }

    /// Carries out orders that one bulk call can take.
    fn obey_batch(&mut self, orders: &[Order]) -> Receipt {
        let Self { crowd, handles, manner, .. } = self;
        let writes = orders.iter().filter_map(|order| match *order {
            Order::Set(agent, key, value) => Some((id(agent), key, value)),
            _ => None,
        });
        let refused = match orders[0] {
            Order::Set(_, key, value) if *manner == Manner::Columns => {
                let agents: Vec<AgentId> = writes.map(|(agent, ..)| agent).collect();
                typed!(value, |x| hand_over(crowd, handles.typed_key(key), &agents, x));
                agents.iter().any(|&agent| !crowd.contains(agent))
            }
            Order::Set(..) => {
                let write = |(agent, key, value)| match packed(value) {
                    Some(bits) if *manner == Manner::Bits => {
                        vm::Write::from_bits(agent, handles.keys[key].unwrap(), bits)
                    }
                    _ => typed!(value, |x| vm::Write::new(agent, handles.typed_key(key), x)),
                };
                crowd.set_many(writes.map(write)).is_err()
            }
            Order::Send(_, event, ref fields) => {
                let fields = values(fields);
                let letters = orders.iter().filter_map(|order| match *order {
                    Order::Send(agent, ..) => Some((id(agent), &fields[..])),
                    _ => None,
                });
                crowd.send_many(handles.events[event], letters).is_err()
            }
            Order::Finish(.., ref outs) if outs.is_empty() => {
                let results = orders.iter().filter_map(|order| match *order {
                    Order::Finish(ticket, how, _) => Some((handles.ticket(ticket), outcome(how))),
                    _ => None,
                });
                return Receipt { refused: false, finished: crowd.finish_many(results) };
            }
            _ => return self.obey_one(&orders[0]),
        };
        Receipt { refused, finished: 0 }
    }
}

/// Whether two orders can go in one bulk call.
fn go_together(manner: Manner, a: &Order, b: &Order) -> bool {
    match (manner, a, b) {
        (Manner::OneByOne, ..) => false,
        (Manner::Columns, Order::Set(_, k, x), Order::Set(_, l, y)) => (k, x) == (l, y),
        (_, Order::Set(..), Order::Set(..)) => true,
        (_, Order::Send(_, e, x), Order::Send(_, f, y)) => (e, x) == (f, y),
        (_, Order::Finish(.., x), Order::Finish(.., y)) => x.is_empty() && y.is_empty(),
        _ => false,
    }
}

/// The value as `Write::from_bits` takes it, if it fits.
fn packed(value: Val) -> Option<u64> {
    match value {
        Val::Float(x) => Some(x.to_bits().into()),
        Val::Vec2([x, y]) => Some(u64::from(y.to_bits()) << 32 | u64::from(x.to_bits())),
        Val::Vec3(_) => None,
        _ => Some(value.bits()[0]),
    }
}

/// Writes `value` for `agents` by handing over the whole column. It goes in the empty slots too,
/// where it must do nothing.
fn hand_over<T: Data>(crowd: &mut Crowd, key: vm::Key<T>, agents: &[AgentId], value: T) {
    let mut old = vec![value; crowd.slots()];
    crowd.read_column(key, &mut old).unwrap();
    let mut column = vec![value; crowd.slots()];
    crowd.agents().for_each(|agent| column[agent.slot()] = old[agent.slot()]);
    for agent in agents.iter().filter(|&&agent| crowd.contains(agent)) {
        column[agent.slot()] = value;
    }
    crowd.set_column(key, &column).unwrap();
}

impl Engine for Machine {
    fn spawn(&mut self, count: usize) -> Vec<Agent> {
        let ids = match self.manner {
            Manner::OneByOne => (0..count).map(|_| self.crowd.spawn()).collect(),
            _ => self.crowd.spawn_many(count),
        };
        ids.into_iter().map(agent).collect()
    }

    fn obey(&mut self, orders: &[Order]) -> Receipt {
        let (manner, mut total) = (self.manner, Receipt::default());
        for batch in orders.chunk_by(|a, b| go_together(manner, a, b)) {
            let receipt = match manner {
                Manner::OneByOne => self.obey_one(&batch[0]),
                _ => self.obey_batch(batch),
            };
            total.refused |= receipt.refused;
            total.finished += receipt.finished;
        }
        total
    }

    fn frame(&mut self, dt: u64, host: &mut dyn Host) -> Tally {
        let mut relay = Relay { handles: &mut self.handles, host };
        let dt = Duration::from_nanos(dt);
        let vm::FrameStats { ticks, waiting, .. } = if self.manner == Manner::OneByOne {
            self.crowd.tick(dt, &mut relay)
        } else {
            let mut frame = self.crowd.begin_frame(dt);
            frame.ranges(3).for_each(|range| range.tick(&mut relay));
            frame.end()
        };
        assert!(self.budget.is_none_or(|cap| ticks <= cap.get() as u64), "over the budget");
        Tally { ticks, waiting }
    }

    fn read(&self, agent: Agent, key: KeyId) -> Option<Val> {
        let value = match self.handles.program.module().keys[key].home {
            Home::Shared => self.crowd.get_shared(self.handles.shared[key].unwrap()),
            _ => self.crowd.get(id(agent), self.handles.keys[key].unwrap()),
        };
        value.ok().map(Val::from)
    }

    fn unfinished(&self, leaf: LeafId) -> Vec<Ticket> {
        let tickets = self.crowd.running(self.handles.leaves[leaf]).unwrap();
        let ticket =
            |t: vm::Ticket| Ticket { agent: agent(t.agent()), serial: self.handles.serial(t) };
        let mut tickets: Vec<Ticket> = tickets.map(ticket).collect();
        assert!(tickets.is_sorted_by_key(|ticket| ticket.agent), "`running` is out of slot order");
        tickets.sort();
        tickets
    }

    fn state(&self, agent: Agent, node: NodeId) -> Option<Status> {
        match self.crowd.node_state(id(agent), node).ok()? {
            vm::NodeState::Running => Some(Status::Running),
            vm::NodeState::Succeeded => Some(Status::Success),
            vm::NodeState::Failed => Some(Status::Failure),
            _ => None,
        }
    }
}

impl Handles {
    fn typed_key<T: Data>(&self, key: KeyId) -> vm::Key<T> {
        self.program.key(&self.program.module().keys[key].name).unwrap()
    }

    fn ticket(&self, ticket: Ticket) -> vm::Ticket {
        self.tickets.issued[&ticket.agent][ticket.serial]
    }

    fn serial(&self, ticket: vm::Ticket) -> usize {
        *self.tickets.serials.get(&ticket).expect("a ticket that came with no start")
    }
}

/// Passes the VM's calls on to a test's host, and does what that replies.
struct Relay<'a> {
    handles: &'a mut Handles,
    host: &'a mut dyn Host,
}

impl Relay<'_> {
    fn pass(
        &mut self,
        call: &mut vm::Call<'_>,
        moment: Moment,
        ticket: Option<vm::Ticket>,
        elapsed: Option<Duration>,
    ) -> Status {
        let (handles, leaf) = (&*self.handles, LeafId::at(call.leaf().index()));
        let params = &handles.program.module().leaves[leaf].params;
        let items = |index: usize| match params[index].passing {
            Passing::List => call.list::<Value>(index).unwrap().map(Val::from).collect(),
            _ => vec![call.arg::<Value>(index).unwrap().into()],
        };
        let args = (0..call.arg_count()).map(items).collect();
        let serial = ticket.map(|ticket| handles.serial(ticket));
        let elapsed = elapsed.map(|elapsed| elapsed.as_nanos() as u64);
        let told = Call::Leaf { moment, leaf, serial, args, elapsed };
        let Reply { status, outs, writes, queued, .. } = self.host.hear(agent(call.agent()), told);

        for (index, value) in outs {
            let written = call.set_out(index, Value::from(value));
            // A reload may have removed a `finally` together with its private key.
            assert!(written.is_ok() || moment == Moment::Instant, "{written:?}");
        }
        for (key, value) in writes {
            call.set(handles.keys[key].unwrap(), value.into()).unwrap();
        }
        for order in queued {
            match order {
                Order::SetShared(key, value) => {
                    call.set_shared(handles.shared[key].unwrap(), value.into()).unwrap();
                }
                Order::Send(agent, event, fields) => {
                    call.send(id(agent), handles.events[event], &values(&fields)).unwrap();
                }
                Order::Broadcast(event, fields) => {
                    call.broadcast(handles.events[event], &values(&fields)).unwrap();
                }
                Order::Finish(ticket, how, _) => call.finish(handles.ticket(ticket), outcome(how)),
                Order::Despawn(agent) => call.despawn(id(agent)),
                _ => panic!("{order:?} cannot be queued"),
            }
        }
        status
    }
}

impl vm::Host for Relay<'_> {
    fn start(&mut self, call: &mut vm::Call<'_>, ticket: vm::Ticket) -> vm::Status {
        self.handles.tickets.issue(ticket);
        status(self.pass(call, Moment::Start, Some(ticket), None))
    }

    fn update(
        &mut self,
        call: &mut vm::Call<'_>,
        ticket: vm::Ticket,
        elapsed: Duration,
    ) -> vm::Status {
        status(self.pass(call, Moment::Update, Some(ticket), Some(elapsed)))
    }

    fn abort(&mut self, call: &mut vm::Call<'_>, ticket: vm::Ticket) {
        self.pass(call, Moment::Abort, Some(ticket), None);
    }

    fn suspend(&mut self, call: &mut vm::Call<'_>, ticket: vm::Ticket) {
        self.pass(call, Moment::Suspend, Some(ticket), None);
    }

    fn resume(&mut self, call: &mut vm::Call<'_>, ticket: vm::Ticket) {
        self.pass(call, Moment::Resume, Some(ticket), None);
    }

    fn instant(&mut self, call: &mut vm::Call<'_>) -> Outcome {
        outcome(self.pass(call, Moment::Instant, None, None))
    }

    fn condition(&mut self, call: &mut vm::Call<'_>) -> bool {
        self.pass(call, Moment::Condition, None, None) == Status::Success
    }

    fn get_property(
        &mut self,
        _: &vm::Program,
        of: AgentId,
        property: vm::Property,
    ) -> Option<Value> {
        self.host.hear(agent(of), Call::Get(KeyId::at(property.index()))).value.map(Value::from)
    }

    fn set_property(&mut self, _: &vm::Program, of: AgentId, property: vm::Property, value: Value) {
        self.host.hear(agent(of), Call::Put(KeyId::at(property.index()), value.into()));
    }

    fn root_skipped(&mut self, of: AgentId) {
        self.host.hear(agent(of), Call::Skipped);
    }

    fn root_ended(&mut self, of: AgentId, outcome: Outcome) {
        self.host.hear(agent(of), Call::Ended((outcome == Outcome::Success).into()));
    }
}

fn id(agent: Agent) -> AgentId {
    AgentId::from_bits(agent.to_bits()).unwrap()
}

fn agent(id: AgentId) -> Agent {
    Agent { slot: id.slot() as u32, generation: (id.to_bits() >> 32) as u32 }
}

fn values(fields: &[Val]) -> Vec<Value> {
    fields.iter().map(|&value| value.into()).collect()
}

fn outcome(status: Status) -> Outcome {
    if status == Status::Success { Outcome::Success } else { Outcome::Failure }
}

fn status(status: Status) -> vm::Status {
    match status {
        Status::Running => vm::Status::Running,
        Status::Success => vm::Status::Success,
        Status::Failure => vm::Status::Failure,
    }
}
