//! Turns what becomes of a chosen agent into facts.
//!
//! Writes and events are found by comparing the agent with a copy, so no path that writes has to
//! know about them.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::others::{Others, despawn};
use crate::agent::Agent;
use crate::arena::Flags;
use crate::format::{EventId, Home, KeyId, NodeId, Table};
use crate::record::*;
use crate::values::Raw;
use crate::world::{Queue, World};
use crate::{Drive, Type};

pub struct Journal {
    pub tape: Tape,
    pub transcriber: Transcriber,
    /// The frame that facts now belong to.
    pub frame: FrameNumber,
    /// The agent's keys, and its counts of waiting events, as the facts so far have them.
    pub(super) keys: Table<KeyId, Raw>,
    pub(super) items: Table<KeyId, Vec<Raw>>,
    waiting: Table<EventId, u32>,
    pub(super) others: Option<Box<Others>>,
}

/// What the crowd knows, as a frame ends, of why an agent may have gone without a tick.
#[derive(Clone, Copy)]
pub struct Hindrance {
    pub is_over_budget: bool,
    /// Whether its page has alarms that are due and have not rung.
    pub is_unrung: bool,
}

impl Journal {
    /// Begins the journal of a slot, with the agent that is in it.
    pub fn new(
        world: &World,
        agent: Option<&Agent<'_>>,
        frame: FrameNumber,
        options: RecordOptions,
    ) -> Self {
        let tape = Tape::new(frame, Start::vacant(world.module(), world.tree), options);
        let (transcriber, keys, items, waiting, others) = Default::default();
        let mut journal = Self { tape, transcriber, frame, keys, items, waiting, others };
        journal.fit_to(world);
        journal.arrive(Arrival::Restored, agent);
        journal.tape.begin_at(frame);
        journal
    }

    /// Goes on under the program that `world` now has. The agent has yet to [`arrive`](Self::arrive).
    pub fn begin_part(&mut self, world: &World, part: &Part) {
        self.tape.begin_part(part);
        self.fit_to(world);
    }

    fn fit_to(&mut self, world: &World) {
        let module = world.module();
        let no_items = |key| alloc::vec![Raw::ZERO; world.plan.items(key).len()];
        self.keys = module.keys.ids().map(|_| Raw::ZERO).collect();
        self.items = module.keys.ids().map(no_items).collect();
        self.waiting = module.events.ids().map(|_| 0).collect();
        self.others = involves_others(module, world.tree_def()).then(|| Others::new(world).into());
    }

    pub fn add(&mut self, fact: Fact) {
        self.push(Entry { frame: self.frame, fact, text: None });
    }

    /// Adds a fact that has a value.
    pub(super) fn add_value(&mut self, world: &World, mut fact: Fact) {
        let text = match value_of(world.module(), &mut fact) {
            Some((Type::String, value)) => world.strings.share(value.get()),
            _ => None,
        };
        self.push(Entry { frame: self.frame, fact, text });
    }

    fn push(&mut self, entry: Entry) {
        self.others.iter_mut().for_each(|others| others.apply(entry.fact));
        self.tape.push(entry);
    }

    pub fn note_delay(&mut self, agent: &mut Agent<'_>, hindrance: Hindrance) {
        let (world, flags) = (agent.world, agent.row.flags());
        if flags.any(Flags::SUSPENDED) {
            return;
        }
        let is_awake = flags.any(Flags::MAIL | Flags::RUNG | Flags::RESTART)
            || !agent.row.stale().is_none()
            || agent.watched().next().is_some();
        let mut has_reason = match world.options.drive {
            Drive::Polling => true,
            // An ended root or round is news, but sleeps all the same if it would only end again.
            Drive::Hybrid => is_awake && agent.has_news(),
            _ => is_awake,
        };
        if hindrance.is_unrung {
            agent.each_timer(|agent, node| has_reason |= agent.is_due(node));
        }
        if has_reason {
            let is_early = flags.any(Flags::PACED)
                && !flags.any(Flags::OWED)
                && world.next_turn(agent.slot()) >= world.now;
            self.add(Fact::Deferred(match (is_early, hindrance.is_over_budget) {
                (true, _) => Delay::Interval,
                (false, true) => Delay::Budget,
                (false, false) => Delay::Host,
            }));
        }
    }

    /// Goes on to `frame`, keeping nothing from before `first`.
    pub fn advance(&mut self, frame: FrameNumber, first: FrameNumber) {
        if let Some(cues) = self.transcriber.take() {
            self.tape.transcript.push(self.frame, &cues);
        }
        self.frame = frame;
        self.others.iter_mut().for_each(|others| others.has_looked = false);
        self.tape.forget_before(first);
    }

    pub fn arrive(&mut self, arrival: Arrival, agent: Option<&Agent<'_>>) {
        self.add(Fact::Arrived(arrival));
        self.waiting.fill(0);
        self.transcriber = Transcriber::default();
        let Some(agent) = agent else { return self.add(Fact::IsVacant) };
        for key in self.keys.ids() {
            let Some(value) = stored_value(agent, key) else { continue };
            self.keys[key] = value;
            self.add_value(agent.world, Fact::Has { key, value });
            self.items[key].fill(Raw::ZERO);
            self.catch_up_on_items(agent, key, None);
        }
        self.introduce(agent);
        let running = agent.plan().nodes.ids().filter(|&node| agent.plan().runs(agent.row, node));
        running.for_each(|node| self.add(Fact::Runs(node)));
        for node in agent.plan().holds_of(agent.row) {
            let causer = agent.plan().aborted_by(agent.row, node);
            causer.into_iter().for_each(|by| self.add(Fact::Aborting { node, by }));
        }
        if agent.row.flags().any(Flags::SUSPENDED) {
            self.add(Fact::IsSuspended);
        }
    }

    pub fn receive(&mut self, agent: &Agent<'_>, sender: Option<Sender>) {
        // Where nothing else concerns other agents, it goes without saying that one talks to itself.
        let is_news = |it: &Sender| self.others.is_some() || it.slot as usize != agent.slot();
        self.note_differences(agent, None, sender.filter(is_news).map(Origin::Agent));
    }

    pub fn note_differences(
        &mut self,
        agent: &Agent<'_>,
        by: Option<NodeId>,
        from: Option<Origin>,
    ) {
        let has_moved = self.catch_up_on_group(agent);
        for key in self.keys.ids() {
            let Some(value) = stored_value(agent, key) else { continue };
            if self.keys[key] != value {
                let is_group_key = agent.world.module().keys[key].home == Home::Group;
                let moved = (has_moved && is_group_key).then_some(Origin::Move);
                self.note_write(agent.world, key, value, by, moved.or(from));
            }
            if !self.items[key].is_empty() {
                self.catch_up_on_items(agent, key, by);
            }
        }
        self.catch_up_on_fields(agent);
        for event in self.waiting.ids() {
            let columns = agent.plan().event(event);
            let now = agent.read(columns.waiting).word();
            let before = core::mem::replace(&mut self.waiting[event], now);
            if now > before {
                self.note_origin(from);
                self.add(Fact::Received { event, count: now - before });
                let queue = Queue::from_raw(columns.queue.map_or(Raw::ZERO, |it| agent.read(it)));
                let latest = agent.world.mailbags[event].read_latest(queue);
                self.add_fields(agent.world, event, latest.into_iter().flatten().copied());
            }
        }
    }

    /// Out of line, since most comparisons find nothing.
    #[inline(never)]
    fn note_write(
        &mut self,
        world: &World,
        key: KeyId,
        value: Raw,
        by: Option<NodeId>,
        from: Option<Origin>,
    ) {
        let old = core::mem::replace(&mut self.keys[key], value);
        let ty = world.module().keys[key].stored_type();
        self.note_origin(from.or(despawn(world, ty, [old, value])));
        self.add_value(world, Fact::Wrote { key, value, by });
        self.transcriber.note_change(key);
    }

    fn note_origin(&mut self, origin: Option<Origin>) {
        origin.into_iter().for_each(|origin| self.add(Fact::From(origin)));
    }

    fn catch_up_on_items(&mut self, agent: &Agent<'_>, key: KeyId, by: Option<NodeId>) {
        for (column, index) in agent.plan().items(key).ids().zip(0..) {
            let value = agent.read(column);
            let old = core::mem::replace(&mut self.items[key][index as usize], value);
            if old != value {
                let ty = agent.world.module().keys[key].ty;
                self.note_origin(despawn(agent.world, ty, [old, value]).filter(|_| by.is_none()));
                self.add_value(agent.world, Fact::Item { key, index, value, by });
                self.transcriber.note_change(key);
            }
        }
    }

    pub fn deliver(&mut self, agent: &Agent<'_>) {
        for event in self.waiting.ids() {
            let columns = agent.plan().event(event);
            if agent.read(columns.delivered) != Raw::ZERO {
                let left = agent.read(columns.waiting).word();
                let waited = core::mem::replace(&mut self.waiting[event], left);
                // A despawn may have cleared a reference since it was received.
                if self.keep_references(agent, event) || waited > 1 || columns.kept.is_some() {
                    self.add_fields(
                        agent.world,
                        event,
                        columns.fields.ids().map(|it| agent.read(it)),
                    );
                }
                // What a release tick shows again has not been waiting, and only the columns count it.
                let shown = columns.count.or(columns.queue.is_none().then_some(columns.delivered));
                let is_last_again = waited == 0 && columns.kept.is_some();
                let taken = waited.saturating_sub(left).max(is_last_again.into());
                let count = shown.map_or(taken, |it| agent.read(it).word());
                self.add(Fact::Delivered { event, count });
            }
        }
    }

    fn add_fields(&mut self, world: &World, event: EventId, values: impl Iterator<Item = Raw>) {
        for (value, index) in values.zip(0..=u8::MAX) {
            self.add_value(world, Fact::Field { event, index, value });
        }
    }
}
