//! What a host can see and do from inside one of its methods.

use core::fmt;

use crate::HostMethod;
use crate::agent::Agent;
use crate::format::{KeyId, LeafDef, Passing};
use crate::plan::{ColumnId, Contents, Site};
use crate::values::{Raw, check_readable};
use crate::world::{Outbox, OwedCall, Request};
use crate::{
    AgentId, Data, Error, Event, Key, Leaf, Outcome, ParamInfo, Program, Shared, StringId, Ticket,
    Value,
};

/// A call of one leaf for one agent.
///
/// The agent's own keys change at once, and the rest of its tick sees that. Whatever reaches
/// further is queued, and done in order when the frame ends.
pub struct Call<'a> {
    pub(crate) agent: Agent<'a>,
    pub(crate) outbox: &'a mut Outbox,
    pub(crate) leaf: Leaf,
    pub(crate) args: &'a [Raw],
    /// Where to find `out` keys when there are no `args`.
    pub(crate) site: Option<&'a Site>,
    /// The leaf's declaration and lists, if the call is for a node that a reload removed.
    pub(crate) owed_call: Option<&'a OwedCall>,
    /// Whether the host has changed one of the agent's keys.
    pub(crate) has_written: bool,
    pub(crate) occasion: Occasion,
    /// Whether the host has said that it cannot serve it.
    pub(crate) is_declined: bool,
}

/// What has led to a call, where that matters.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Occasion {
    Other,
    Update,
    /// An update that no walk of the tree has led to.
    SteadyUpdate,
}

impl<'a> Call<'a> {
    #[inline(always)]
    pub(crate) fn new(
        agent: Agent<'a>,
        outbox: &'a mut Outbox,
        leaf: Leaf,
        args: &'a [Raw],
    ) -> Self {
        Self {
            agent,
            outbox,
            leaf,
            args,
            site: None,
            owed_call: None,
            has_written: false,
            occasion: Occasion::Other,
            is_declined: false,
        }
    }

    /// The agent. In the calls that follow its despawn, the id is already stale.
    #[inline(always)]
    pub fn agent(&self) -> AgentId {
        self.agent.id()
    }

    /// The leaf that is called. If a reload has removed it from the program, its
    /// [`index`](Leaf::index) is the number of leaves that there now are.
    #[inline(always)]
    pub fn leaf(&self) -> Leaf {
        self.leaf
    }

    /// Whether the call is for a node that a reload has removed. In
    /// [`list_running`](crate::Crowd::list_running), such an action's arguments are blank.
    #[inline]
    pub fn is_removed(&self) -> bool {
        self.owed_call.is_some()
    }

    /// The program that the crowd runs.
    #[inline(always)]
    pub fn program(&self) -> &'a Program {
        &self.agent.world.program
    }

    /// The name of the agent's tree, as [`Crowd::tree_of`](crate::Crowd::tree_of) would give it. So the
    /// aborts that follow a `set_tree` have the new tree, and those of a `become` the old.
    #[inline]
    pub fn tree(&self) -> &'a str {
        self.agent.world.forest.name(self.agent.tree())
    }

    /// Whether `agent`, given as a value, would be stored as `none`. For the C ABI, which refuses it.
    #[doc(hidden)]
    pub fn is_despawned(&self, agent: AgentId) -> bool {
        let roster = &self.agent.world.roster;
        roster.has_had(agent) && roster.is_gone([agent.slot() as u32, agent.generation()])
    }

    /// The leaf's name.
    #[inline]
    pub fn name(&self) -> &'a str {
        &self.def().name
    }

    /// The leaf's parameters, even if a reload has removed it from the program.
    #[inline]
    pub fn params(&self) -> impl ExactSizeIterator<Item = ParamInfo<'a>> + Clone + use<'a> {
        self.def().params.iter().map(ParamInfo::of)
    }

    /// How many arguments there are: one for each parameter, or none.
    #[inline(always)]
    pub fn arg_count(&self) -> usize {
        self.args.len()
    }

    /// The argument at `index`, in declared order. For an `out` parameter, its key's value.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchArgument`] if there is none of that sort there, and [`Error::WrongType`] if
    /// it is not of type `T`.
    #[inline(always)]
    pub fn arg<T: Data>(&self, index: usize) -> Result<T, Error> {
        let (param, raw) = match (self.def().params.get(index), self.args.get(index)) {
            (Some(param), Some(&raw)) if param.passing == Passing::Value => (param, raw),
            (Some(param), Some(&raw)) if param.passing == Passing::Out => {
                (param, self.out_key(raw).map_or(Raw::ZERO, |key| self.read(key)))
            }
            _ => return Err(self.no_such(index, "value")),
        };
        check_readable::<T>(&param.name, param.ty)?;
        self.agent.world.give(raw, param.ty)
    }

    /// Writes the key that was given for the `out` parameter at `index`.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchArgument`] if there is no such parameter, and the errors of
    /// [`set`](Self::set) for the value.
    pub fn set_out(&mut self, index: usize, value: impl Data) -> Result<(), Error> {
        let key =
            self.out_argument(index, Passing::Out).ok_or_else(|| self.no_such(index, "out"))?;
        self.write(key, self.agent.world.admit_key(key, value)?);
        Ok(())
    }

    /// The agent's value of `key`.
    ///
    /// # Errors
    ///
    /// [`Error::StaleHandle`] if the tree has no such key.
    #[inline]
    pub fn get<T: Data>(&self, key: Key<T>) -> Result<T, Error> {
        let key = self.agent.world.key(key)?;
        self.agent.world.give(self.read(key), self.agent.world.plan.columns[key.into()].ty)
    }

    /// Writes the agent's `key`, at once.
    ///
    /// # Errors
    ///
    /// [`Error::StaleHandle`] if the tree has no such key. [`Error::WrongType`],
    /// [`Error::NoSuchVariant`] or [`Error::StaleString`] for a value that it cannot hold.
    #[inline]
    pub fn set<T: Data>(&mut self, key: Key<T>, value: T) -> Result<(), Error> {
        let key = self.agent.world.key(key)?;
        self.write(key, self.agent.world.admit_key(key, value)?);
        Ok(())
    }

    /// The value that a shared key had when the frame began.
    ///
    /// # Errors
    ///
    /// [`Error::StaleHandle`] if the tree has no such key.
    #[inline]
    pub fn get_shared<T: Data>(&self, key: Shared<T>) -> Result<T, Error> {
        self.agent.world.get_shared(key)
    }

    /// The text of a string, unless it is stale.
    pub fn text(&self, id: StringId) -> Option<&'a str> {
        self.agent.world.text(id)
    }

    /// Queues a write to a shared key.
    ///
    /// # Errors
    ///
    /// [`Error::StaleHandle`] if the tree has no such key. [`Error::WrongType`],
    /// [`Error::NoSuchVariant`] or [`Error::StaleString`] for a value that it cannot hold.
    pub fn set_shared<T: Data>(&mut self, key: Shared<T>, value: T) -> Result<(), Error> {
        let key = self.agent.world.shared_key(key)?;
        self.sign();
        self.outbox.requests.push(Request::SetShared(key, self.agent.world.admit_key(key, value)?));
        Ok(())
    }

    /// Queues an event for any agent. If that agent is gone by then, nothing happens.
    ///
    /// # Errors
    ///
    /// Those of [`Crowd::send`](crate::Crowd::send), but for an agent that is only despawned.
    pub fn send(&mut self, agent: AgentId, event: Event, fields: &[Value]) -> Result<(), Error> {
        if !self.agent.world.lineage.accepts(agent.issuer) {
            return Err(Error::StaleAgent(agent));
        }
        self.post(Some(agent), event, fields)
    }

    /// Queues an event for every agent.
    ///
    /// # Errors
    ///
    /// Those of [`Crowd::send`](crate::Crowd::send), but for an agent that is only despawned.
    pub fn broadcast(&mut self, event: Event, fields: &[Value]) -> Result<(), Error> {
        self.post(None, event, fields)
    }

    /// Queues the despawning of any agent. If that agent is gone by then, nothing happens.
    pub fn despawn(&mut self, agent: AgentId) {
        self.outbox.requests.push(Request::Despawn(agent));
    }

    /// Queues a [`Crowd::set_tree`](crate::Crowd::set_tree) for any agent. If that agent is gone by
    /// then, nothing happens.
    ///
    /// # Errors
    ///
    /// Those of `Crowd::set_tree`, but for an agent that is only despawned.
    pub fn set_tree(&mut self, agent: AgentId, tree: &str) -> Result<(), Error> {
        let tree = self.agent.world.forest.find(tree)?;
        if !self.agent.world.lineage.accepts(agent.issuer) {
            return Err(Error::StaleAgent(agent));
        }
        self.outbox.requests.push(Request::SetTree(agent, tree));
        Ok(())
    }

    /// Queues the end of any action. If that action has ended by then, nothing happens.
    pub fn finish(&mut self, ticket: Ticket, outcome: Outcome) {
        self.outbox.requests.push(Request::Finish(ticket, outcome));
    }

    /// Says that the host does not serve this leaf, from [`start`](crate::Host::start),
    /// [`update`](crate::Host::update), [`instant`](crate::Host::instant) or
    /// [`condition`](crate::Host::condition).
    ///
    /// What that method returns is then ignored, and the frame ends with an [`Error::Unserved`]. If the
    /// tree needed the answer, the agent's tick stops there and its root is aborted.
    #[inline(always)]
    pub fn decline(&mut self) {
        let leaf = self.def();
        let method = match self.occasion {
            Occasion::Update | Occasion::SteadyUpdate => HostMethod::Update,
            Occasion::Other => leaf.kind.host_method(),
        };
        self.outbox.fault.get_or_insert_with(|| Error::unserved(method, &leaf.name));
        self.is_declined = true;
    }

    /// Lends the call to `work`, for a host's rare path. A call that a function which is not inlined
    /// might see has to be built in memory every time; through this, it is only when `work` runs.
    ///
    /// For Treeherd's own C ABI, which is pinned to this version.
    #[doc(hidden)]
    #[inline(always)]
    pub fn out_of_line<R>(&mut self, work: impl FnOnce(&mut Call<'_>) -> R) -> R {
        let mut lent = Call { agent: self.agent.reborrow(), outbox: self.outbox, ..*self };
        let answer = work(&mut lent);
        (self.has_written, self.is_declined) = (lent.has_written, lent.is_declined);
        answer
    }

    /// Checks that the parameter at `index` is passed in this way, and holds a `T`.
    #[inline]
    pub(crate) fn check_param<T: Data>(
        &self,
        index: usize,
        passing: Passing,
        wanted: &'static str,
    ) -> Result<(), Error> {
        let param = self.def().params.get(index).filter(|param| param.passing == passing);
        let param = param.ok_or_else(|| self.no_such(index, wanted))?;
        check_readable::<T>(&param.name, param.ty)
    }

    /// The key that was given for the parameter at `index`, if that is passed in this way.
    pub(crate) fn out_argument(&self, index: usize, passing: Passing) -> Option<KeyId> {
        self.def().params.get(index).filter(|param| param.passing == passing)?;
        let given = self.args.get(index).and_then(|&raw| self.out_key(raw));
        given.or_else(|| self.agent.plan().out_key(self.site?, index))
    }

    #[inline(always)]
    fn read(&self, key: KeyId) -> Raw {
        match self.agent.plan().columns[key.into()].contents {
            Contents::Timer { .. } => self.agent.time_left(key),
            Contents::Value | Contents::List { .. } => self.read_column(key.into()),
        }
    }

    #[inline(always)]
    pub(super) fn read_column(&self, column: ColumnId) -> Raw {
        let is_dormant = self.agent.plan().columns[column].is_dormant;
        let written =
            is_dormant.then(|| self.outbox.first_write(self.agent.slot(), column)).flatten();
        written.unwrap_or_else(|| self.agent.read(column))
    }

    #[inline(always)]
    fn write(&mut self, key: KeyId, value: Raw) {
        let column = &self.agent.plan().columns[key.into()];
        // Columns cannot move during a frame. No node reads this key, so it can wait for the end.
        if column.is_dormant {
            return self.outbox.first_writes.push((self.agent.slot(), key.into(), value));
        }
        self.before_going_on();
        self.has_written |= if column.contents == Contents::Value {
            self.agent.write(key.into(), value)
        } else {
            self.agent.reborrow().set_timer_and_ring(key, value.get());
            true
        };
    }

    /// Does what a steady update has put off, if that is not done yet, now that its agent's keys
    /// are about to change or its action has ended.
    #[inline(always)]
    pub(crate) fn before_going_on(&mut self) {
        if self.occasion == Occasion::SteadyUpdate
            && !self.has_written
            && !self.agent.plan().rankings.is_empty()
        {
            self.agent.reborrow().rescore();
        }
    }

    #[inline(always)]
    pub(super) fn def(&self) -> &'a LeafDef {
        self.owed_call
            .map_or_else(|| self.agent.world.leaf_def(self.leaf), |owed_call| &owed_call.leaf)
    }

    /// The key of an `out` argument, unless a reload has removed it.
    fn out_key(&self, arg: Raw) -> Option<KeyId> {
        let column = self.agent.plan().columns.row(KeyId(arg.word()).into());
        column.filter(|column| column.exists).map(|_| KeyId(arg.word()))
    }

    pub(super) fn sign(&mut self) {
        self.outbox.sign(self.agent.world, self.agent.slot(), None);
    }

    fn post(&mut self, to: Option<AgentId>, event: Event, fields: &[Value]) -> Result<(), Error> {
        let event = self.agent.world.event(event)?;
        self.sign();
        self.outbox.send(to, event, &self.agent.world.admit_payload(event, fields)?);
        Ok(())
    }

    // Inlined, so that a host's `Call` need not be in memory for the sake of an error.
    #[inline(always)]
    pub(super) fn no_such(&self, index: usize, wanted: &'static str) -> Error {
        Error::no_such_argument(self.name(), index, wanted)
    }
}

impl fmt::Debug for Call<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Call").field("agent", &self.agent()).field("leaf", &self.name()).finish()
    }
}
