//! Treeherd, through its public API.

use std::time::Duration;

use treeherd_vm::{
    AgentId, Call, Crowd, Data, Drive, FrameStats, Host, Key, Options, Program, Shared, Status,
    Ticket, Write,
};

use crate::harness::{ActionId, DT, Herd, Journal, KeyWrite, Work};

/// Compiles and loads a workload's tree, whose leaves must be `actions`, in that order.
pub(crate) fn load(source: &str, actions: &[impl AsRef<str>]) -> Program {
    let bytes = treeherd_compiler::compile_text("workload.bt", source).into_bytes();
    let bytes = bytes.unwrap_or_else(|error| panic!("a workload does not compile:\n{error}"));
    let program = Program::load(&bytes).expect("the compiler's output loads");
    for (id, name) in actions.iter().map(AsRef::as_ref).enumerate() {
        let leaf = program.leaf(name).expect("the tree declares the action");
        assert_eq!(leaf.index(), id, "the other contenders give `{name}` another number");
    }
    program
}

/// A key that the workload's tree declares.
pub(crate) fn key<T: Data>(program: &Program, name: &str) -> Key<T> {
    program.key(name).expect("a declared key")
}

/// A shared key that the workload's tree declares.
pub(crate) fn shared<T: Data>(program: &Program, name: &str) -> Shared<T> {
    program.shared(name).expect("a declared key")
}

/// A crowd of new agents on the program's first tree.
pub(crate) fn spawn(program: &Program, drive: Drive, agents: usize) -> (Crowd, Vec<AgentId>) {
    let options = Options::new().drive(drive);
    let mut crowd = Crowd::with_options(program, program.default_tree(), options)
        .expect("a program has its default tree");
    let ids = crowd.spawn_many(agents);
    (crowd, ids)
}

/// Turns the recorder on, for the first 8 agents.
pub(crate) fn record(crowd: &mut Crowd) {
    for agent in Vec::from_iter(crowd.agents().take(8)) {
        crowd.record_agent(agent).expect("the agent is alive");
    }
}

/// The id of the first agent to live in `slot`. A game would hold the id itself, so looking it up
/// in a table would charge the VM a cache miss that no other contender pays.
#[inline]
pub(crate) fn agent_in(slot: u32) -> AgentId {
    AgentId::from_bits(1 << 32 | u64::from(slot)).expect("the generation is odd")
}

pub(crate) fn work(crowd: &Crowd, stats: FrameStats) -> Work {
    Work { ticks: stats.ticks, visits: stats.visits, bytes_per_agent: crowd.bytes_per_agent() }
}

/// The agent and the action of a call, as the journal numbers them.
#[inline]
pub(crate) fn identify(call: &Call<'_>) -> (u32, ActionId) {
    (call.agent().slot() as u32, call.leaf().index() as ActionId)
}

/// The whole host, for trees whose actions have no arguments and never end.
impl Host for Journal {
    #[inline]
    fn start(&mut self, call: &mut Call<'_>, _: Ticket) -> Status {
        let (agent, action) = identify(call);
        Journal::start(self, agent, action, 0);
        Status::Running
    }

    #[inline]
    fn update(&mut self, call: &mut Call<'_>, _: Ticket, elapsed: Duration) -> Status {
        Journal::update(self, call.agent().slot() as u32, elapsed);
        Status::Running
    }

    #[inline]
    fn abort(&mut self, call: &mut Call<'_>, _: Ticket) {
        let (agent, action) = identify(call);
        Journal::abort(self, agent, action);
    }
}

/// A crowd that is driven by scattered writes.
pub(crate) struct VmHerd {
    crowd: Crowd,
    keys: Vec<Key>,
}

impl VmHerd {
    /// `keys` names the keys, in the order that a [`KeyWrite`] numbers them.
    pub fn new(program: &Program, drive: Drive, agents: usize, keys: &[impl AsRef<str>]) -> Self {
        let keys = keys.iter().map(|name| key(program, name.as_ref()));
        Self { crowd: spawn(program, drive, agents).0, keys: keys.collect() }
    }

    pub fn recording(mut self) -> Self {
        record(&mut self.crowd);
        self
    }

    /// Makes the writes, and ticks.
    pub fn play(&mut self, writes: &[KeyWrite], host: &mut impl Host) -> Work {
        self.write(writes);
        let stats = self.crowd.tick(DT, host);
        work(&self.crowd, stats)
    }

    fn write(&mut self, writes: &[KeyWrite]) {
        let keys = &self.keys[..];
        let writes = writes.iter().map(move |&KeyWrite { agent, key, value }| {
            Write::from_bits(agent_in(agent), keys[usize::from(key)], value.into())
        });
        self.crowd.set_many(writes).expect("the agents are alive");
    }
}

impl Herd<[KeyWrite]> for VmHerd {
    fn frame(&mut self, writes: &[KeyWrite], journal: &mut Journal) -> Option<Work> {
        Some(self.play(writes, journal))
    }
}
