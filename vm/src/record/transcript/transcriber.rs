//! Finds what the game has done to an agent between two frames, by comparing it with how the first left it.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use super::codec::Wire;
use super::{Checkpoint, Cue, Datum, Keys, datum, key_data};
use crate::agent::Agent;
use crate::arena::{Flags, Lane};
use crate::format::{KeyId, Module, Passing, Writer};
use crate::plan::{Bid, Denial, Pending, SiteId};
use crate::record::FrameNumber;
use crate::values::{Raw, Thing, Time};
use crate::world::{Queue, World};
use crate::{AgentId, Nanos, Type};

/// A replay can begin at a frame whose number is a multiple of this, once the earlier ones are dropped.
const CHECKPOINT_FRAMES: u64 = 64;

#[derive(Default)]
pub struct Transcriber {
    /// The cues of the frame in hand.
    writer: Writer,
    /// Whether a checkpoint and the cues since lead to the agent as it is.
    is_following: bool,
    /// The keys that have changed since the last frame began. Those that its tick wrote are told of too,
    /// as the host may have undone that.
    changed: BTreeSet<KeyId>,
    /// The agents that cues have mentioned since the last checkpoint.
    mentioned: BTreeSet<AgentId>,
    last: LastFrame,
}

/// How the last frame left the agent.
#[derive(Default)]
struct LastFrame {
    acting: Vec<(Lane, SiteId)>,
    /// For each event.
    waiting: Vec<u32>,
    /// For each cache.
    has_answer: Vec<bool>,
    is_grouped: bool,
    interval: Option<Time>,
    stream: Option<Raw>,
}

fn stream(agent: &Agent<'_>) -> Option<Raw> {
    agent.plan().layout.stream.map(|at| agent.row.load(at, 2))
}

impl Transcriber {
    /// Whether the `frame` that begins must be [`open`](Self::open)ed with a checkpoint.
    pub fn needs_checkpoint(&self, agent: &Agent<'_>, frame: FrameNumber) -> bool {
        let is_due = frame.0.is_multiple_of(CHECKPOINT_FRAMES) || self.is_broken(agent);
        is_due && !agent.row.flags().any(Flags::LEAVING)
    }

    /// Whether the host has done what no cue tells of: a new seed, or a cleared interval.
    fn is_broken(&self, agent: &Agent<'_>) -> bool {
        !self.is_following
            || self.last.stream != stream(agent)
            || self.last.interval.is_some() && agent.world.own_interval(agent.slot()).is_none()
    }

    /// Notes that `key`, or an item of it, has a new value.
    pub fn note_change(&mut self, key: KeyId) {
        self.changed.insert(key);
    }

    /// Notes what the agent finds as a frame begins. The clock must still be that of the last.
    ///
    /// In most frames that is nothing, so each part first looks whether it has anything to do.
    pub fn open(&mut self, agent: &Agent<'_>, checkpoint: Option<Checkpoint>) {
        let (world, is_whole) = (agent.world, checkpoint.is_some());
        let mut cues = Vec::new();
        if !self.mentioned.is_empty() {
            self.find_despawns(agent, &mut cues);
        }
        if let Some(checkpoint) = checkpoint {
            let is_break = self.is_broken(agent);
            self.mentioned = checkpoint.others.iter().copied().collect();
            cues.insert(0, Cue::Checkpoint(Checkpoint { is_break, ..checkpoint }.into()));
            self.is_following = true;
            self.last.waiting.fill(0);
        }
        if is_whole || self.last.is_grouped != agent.group().is_some() {
            cues.push(Cue::Grouped(agent.group().is_some()));
        }
        self.find_results(agent, &mut cues);
        if is_whole {
            Keys::default().refresh(agent, |key| self.note_change(key));
        }
        while let Some(key) = self.changed.pop_first() {
            if Some(key) != world.tree_key() {
                cues.push(Cue::Key { key, value: key_data(agent, key) });
            }
        }
        self.find_events(agent, &mut cues);
        self.find_orders(agent, is_whole, &mut cues);
        for (_, Pending { thing, is_granted, .. }) in agent.plan().pending_claims(agent.row) {
            cues.push(Cue::Claim { ty: thing.ty(), thing: thing.to_raw(), is_granted });
        }
        if agent.row.flags().any(Flags::LEAVING) {
            cues.push(Cue::Despawned);
        }
        if !cues.is_empty() {
            self.add(world.module(), &cues);
        }
    }

    fn find_despawns(&mut self, agent: &Agent<'_>, cues: &mut Vec<Cue>) {
        self.mentioned.retain(|&other| {
            let is_gone = agent.world.roster.is_gone([other.slot() as u32, other.generation()]);
            cues.extend((is_gone && other != agent.id()).then_some(Cue::Gone(other)));
            !is_gone
        });
    }

    /// Lists the finished actions from the last lane back, so that no `finish` changes the `nth` of the next.
    fn find_results(&self, agent: &Agent<'_>, cues: &mut Vec<Cue>) {
        let (plan, acting, changed) = (agent.plan(), &self.last.acting, &self.changed);
        for (at, &(lane, site)) in acting.iter().enumerate().rev() {
            let Some(outcome) = agent.row.cursor(lane).outcome() else { continue };
            let (site, leaf) = (&plan.sites[site], plan.sites[site].leaf);
            let count = |all: &[(Lane, SiteId)]| {
                all.iter().filter(|&&(_, it)| plan.sites[it].leaf == leaf).count() as u32
            };
            let params = agent.world.module().leaves[leaf].params.iter().zip(0..);
            let outs = params.filter(|it| matches!(it.0.passing, Passing::Out | Passing::OutList));
            let outs = outs.filter_map(|(_, index)| {
                let key = plan.out_key(site, index as usize).filter(|it| changed.contains(it))?;
                Some((index, key_data(agent, key)))
            });
            let nth = (count(acting) > 1).then(|| count(&acting[..at]));
            cues.push(Cue::Finished { leaf, nth, status: outcome.into(), outs: outs.collect() });
        }
    }

    fn find_events(&self, agent: &Agent<'_>, cues: &mut Vec<Cue>) {
        let world = agent.world;
        for (event, def) in world.module().events.rows() {
            let columns = agent.plan().event(event);
            let waiting = agent.read(columns.waiting).word();
            let before = self.last.waiting.get(event.0 as usize).copied().unwrap_or(0);
            if waiting > before {
                let queue = Queue::from_raw(columns.queue.map_or(Raw::ZERO, |it| agent.read(it)));
                let latest = world.mailbags[event].read_all(queue).skip(before as usize);
                let latest = latest.map(|values| {
                    let fields = def.fields.iter().zip(world.current_fields(event, values));
                    fields.map(|(field, value)| datum(world, field.ty, value)).collect()
                });
                cues.push(Cue::Sent { event, waiting, latest: latest.collect() });
            }
        }
    }

    fn find_orders(&self, agent: &Agent<'_>, is_whole: bool, cues: &mut Vec<Cue>) {
        let caches = agent.plan().caches.iter().zip(&self.last.has_answer);
        let lost = caches.filter(|&(it, &had)| had && agent.row.answer(it.state).is_none());
        if lost.clone().next().is_some() {
            let leaves = BTreeSet::from_iter(lost.map(|(cache, _)| cache.leaf));
            cues.extend(leaves.into_iter().map(Cue::Invalidated));
        }
        let (interval, flags) = (agent.world.own_interval(agent.slot()), agent.row.flags());
        if let Some(interval) = interval.filter(|_| is_whole || interval != self.last.interval) {
            cues.push(Cue::Interval(Nanos(interval)));
        }
        if flags.any(Flags::TOGGLE) {
            cues.push(Cue::Suspend(!flags.any(Flags::SUSPENDED)));
        }
        if flags.any(Flags::RESTART) {
            cues.push(Cue::Restart(agent.tree()));
        }
    }

    /// Notes whether `thing` has room, in this frame, for a `try claim` that allows so many `places`.
    pub fn note_room(&mut self, world: &World, thing: Thing, places: u32) {
        let (ty, has_room) = (thing.ty(), world.claims.has_room(thing, places));
        self.add(world.module(), &[Cue::Room { ty, thing: thing.to_raw(), places, has_room }]);
    }

    /// Notes how the frame that ends has left the agent.
    pub fn close(&mut self, agent: &Agent<'_>, is_deferred: bool) {
        let (world, plan, row) = (agent.world, agent.plan(), &*agent.row);
        if is_deferred {
            self.add(world.module(), &[Cue::Deferred]);
        }
        for claim in plan.claims.iter().filter(|claim| claim.room.is_some()) {
            if let Some(Denial { thing, bid: Bid::Watching(places), .. }) = claim.denial(row) {
                self.note_room(world, thing, places);
            }
        }

        let LastFrame { acting, waiting, has_answer, .. } = &mut self.last;
        acting.clear();
        waiting.clear();
        has_answer.clear();
        acting
            .extend(plan.layout.lanes().filter_map(|it| Some((it, plan.acting(row.cursor(it))?))));
        waiting.extend(world.mailbags.ids().map(|it| agent.read(plan.event(it).waiting).word()));
        has_answer.extend(plan.caches.iter().map(|cache| row.answer(cache.state).is_some()));
        self.last.is_grouped = agent.group().is_some();
        (self.last.interval, self.last.stream) = (world.own_interval(agent.slot()), stream(agent));
    }

    pub fn add(&mut self, module: &Module, cues: &[Cue]) {
        for cue in cues.iter().filter(|_| self.is_following) {
            cue.write(&mut self.writer);
            cue.each_agent(module, |agent| _ = self.mentioned.insert(agent));
        }
    }

    /// The cues of the frame that has ended, if it has any.
    pub fn take(&mut self) -> Option<Vec<u8>> {
        (!self.writer.bytes.is_empty()).then(|| core::mem::take(&mut self.writer.bytes))
    }
}

impl Cue {
    /// Tells of each agent among the values that the game has given in this cue.
    pub fn each_agent(&self, module: &Module, mut visit: impl FnMut(AgentId)) {
        let mut look = |ty: Type, data: &[Datum]| {
            for datum in data {
                if let (Type::Agent, Datum::Bits(bits)) = (ty, datum) {
                    AgentId::from_bits(bits.low).into_iter().for_each(&mut visit);
                }
            }
        };
        let (leaf, outs, writes): (_, _, &[_]) = match self {
            Self::Finished { leaf, outs, .. } => (leaf, outs, &[]),
            Self::Call(call) => (&call.leaf, &call.outs, &call.writes),
            Self::Key { key, value } => return look(module.keys[*key].ty, value),
            Self::Read { key, value } => {
                return look(module.keys[*key].ty, core::slice::from_ref(value));
            }
            Self::Sent { event, latest, .. } => {
                let fields = &module.events[*event].fields;
                let all = latest.iter().flat_map(|values| fields.iter().zip(values.chunks(1)));
                return all.for_each(|(field, value)| look(field.ty, value));
            }
            _ => return,
        };
        for (at, value) in outs {
            module.leaves[*leaf].params.get(*at as usize).iter().for_each(|it| look(it.ty, value));
        }
        writes.iter().for_each(|(key, value)| look(module.keys[*key].ty, value));
    }
}
