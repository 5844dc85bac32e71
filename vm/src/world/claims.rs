//! The index of claims: for each thing, who holds a place at it and who wants one.
//!
//! It is brought into line with the agents' rows between frames, so a tick sees every thing as it was
//! when the frame began. Each change costs a logarithm.

use alloc::vec::Vec;

use crate::arena::{Treap, Treaps};
use crate::format::NodeId;
use crate::plan::FrameCount;
use crate::values::{AgentId, Thing};

/// One agent's `claim` or `try claim`. They are ordered by slot, and then in tree order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Claimant {
    pub agent: AgentId,
    pub node: NodeId,
}

/// What a claimant has to do with a thing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Entry {
    pub thing: Thing,
    pub places: u32,
    pub part: Part,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Holder,
    /// A `claim` or a standing bid that has waited since this frame.
    Waiter(FrameCount),
    /// A running `try claim` with this seniority. None is left when a frame has ended.
    Bidder(FrameCount),
    /// A `try claim` that has failed with no bid, and is to be told of room.
    Watcher,
    /// So many holders that are no agents, for a scenario's `occupy`. They allow any number of places.
    Outsiders(u32),
}

impl Part {
    fn holders(self) -> u32 {
        match self {
            Self::Holder => 1,
            Self::Outsiders(count) => count,
            Self::Waiter(_) | Self::Bidder(_) | Self::Watcher => 0,
        }
    }
}

/// What a claimant is told when a frame ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Answer {
    Granted,
    Refused,
    Room,
}

/// The holders of one thing, in sum.
#[derive(Clone, Copy)]
pub struct Occupancy {
    holders: u32,
    /// The fewest places that any of them allows.
    limit: u32,
}

impl Occupancy {
    /// Whether there is a place for a claim that allows so many `places`.
    pub fn fits(self, places: u32) -> bool {
        self.holders < places.min(self.limit)
    }

    /// How many more holders it takes to leave such a claim no place.
    pub fn room(self, places: u32) -> u32 {
        places.min(self.limit).saturating_sub(self.holders)
    }

    /// With such a claim as one more holder.
    pub fn with(self, places: u32) -> Self {
        Self { holders: self.holders + 1, limit: self.limit.min(places) }
    }
}

/// A place in one of the lists of a [`Queue`].
type Rank = (i64, Claimant);

/// The claimants of one thing.
#[derive(Clone, Copy, Default)]
struct Queue {
    /// From the one that allows the fewest places.
    holders: Treap,
    holder_count: u32,
    /// These two by seniority.
    waiters: Treap,
    bidders: Treap,
    /// From the one that allows the most places, and so is the first to have room.
    watchers: Treap,
    /// Whether it is among [`Claims::changed`].
    is_changed: bool,
}

impl Queue {
    /// The list that `entry` belongs in, and what it is sorted by there.
    fn list_of(&mut self, entry: Entry) -> (&mut Treap, i64) {
        match entry.part {
            Part::Holder | Part::Outsiders(_) => (&mut self.holders, entry.places.into()),
            Part::Waiter(since) => (&mut self.waiters, since),
            Part::Bidder(since) => (&mut self.bidders, since),
            Part::Watcher => (&mut self.watchers, -i64::from(entry.places)),
        }
    }

    fn is_empty(&self) -> bool {
        [self.holders, self.waiters, self.bidders, self.watchers].into_iter().all(Treap::is_empty)
    }
}

#[derive(Default)]
pub struct Claims {
    /// The frame that is running, or else the last.
    pub frame: FrameCount,
    /// The one map in `queues`.
    things: Treap,
    queues: Treaps<Thing, Queue>,
    /// The lists of all the queues, with each claimant's places.
    lists: Treaps<Rank, u32>,
    /// Each slot's map in `entries`, as far as the last slot that has had any.
    slots: Vec<Treap>,
    entries: Treaps<NodeId, Entry>,
    /// The things whose claimants may be due an [`Answer`].
    changed: Vec<Thing>,
}

impl Claims {
    /// Whether a `try claim` that allows so many `places` may bid for `thing`.
    pub fn has_room(&self, thing: Thing, places: u32) -> bool {
        self.vacancy(thing).is_some_and(|it| it.fits(places))
    }

    /// The holders of `thing`, unless somebody waits for it.
    pub fn vacancy(&self, thing: Thing) -> Option<Occupancy> {
        let queue = self.queue(thing);
        queue.waiters.is_empty().then(|| self.occupancy(&queue))
    }

    /// Its holders, whoever waits.
    pub fn occupancy_of(&self, thing: Thing) -> Occupancy {
        self.occupancy(&self.queue(thing))
    }

    pub fn holder_count(&self, thing: Thing) -> u32 {
        self.queue(thing).holder_count
    }

    /// By the places that they allow, and then by slot. [`Part::Outsiders`] are left out.
    pub fn holders(&self, thing: Thing) -> impl Iterator<Item = Claimant> {
        let all = self.lists.iter(self.queue(thing).holders);
        all.filter(|&(_, places)| places < u32::MAX).map(|((_, claimant), _)| claimant)
    }

    /// By seniority.
    pub fn waiters(&self, thing: Thing) -> impl Iterator<Item = Claimant> {
        // The others of a scenario's `occupy` allow no places, and are no agent.
        let all = self.lists.iter(self.queue(thing).waiters);
        all.filter(|&(_, places)| places > 0).map(|((_, claimant), _)| claimant)
    }

    /// Has `claimant` stand as `entry` says, whatever it was before. A slot's agent has to be left
    /// with no entry before the next one gets any.
    pub fn set(&mut self, claimant: Claimant, entry: Option<Entry>) {
        let slot = claimant.agent.slot();
        let own = self.slots.get(slot).copied().unwrap_or_default();
        let old = self.entries.get(own, claimant.node).copied();
        if old == entry {
            return;
        }
        self.slots.resize(self.slots.len().max(slot + 1), Treap::default());
        if let Some(old) = old {
            self.entries.remove(&mut self.slots[slot], claimant.node);
            self.change(old.thing, |queue, lists| {
                queue.holder_count -= old.part.holders();
                let (list, order) = queue.list_of(old);
                lists.remove(list, (order, claimant));
            });
        }
        if let Some(new) = entry {
            self.entries.insert(&mut self.slots[slot], claimant.node, new);
            self.change(new.thing, |queue, lists| {
                queue.holder_count += new.part.holders();
                let (list, order) = queue.list_of(new);
                lists.insert(list, (order, claimant), new.places);
            });
        }
    }

    /// Somebody who is due an answer. It is due until the claimant is [`set`](Self::set) accordingly.
    #[inline]
    pub fn next_answer(&mut self) -> Option<(Claimant, Answer)> {
        while let Some(&thing) = self.changed.last() {
            let queue = self.queue(thing);
            if let due @ Some(_) = self.answer(&queue) {
                return due;
            }
            self.changed.pop();
            if queue.is_empty() {
                self.queues.remove(&mut self.things, thing);
            } else if let Some(queue) = self.queues.get_mut(self.things, thing) {
                queue.is_changed = false;
            }
        }
        None
    }

    fn answer(&self, queue: &Queue) -> Option<(Claimant, Answer)> {
        let occupancy = self.occupancy(queue);
        debug_assert!(occupancy.holders <= occupancy.limit, "no thing is over-granted");
        let answer = |((_, claimant), _): (Rank, u32), answer| (claimant, answer);
        let fits = |&(_, places): &(Rank, u32)| occupancy.fits(places);
        let (waiter, bidder) = (self.lists.first(queue.waiters), self.lists.first(queue.bidders));
        match (waiter.filter(|waiter| bidder.is_none_or(|it| *waiter < it)), bidder) {
            (Some(senior), _) if fits(&senior) => Some(answer(senior, Answer::Granted)),
            // Nobody may pass a waiter that does not fit.
            (Some(_), _) => bidder.map(|it| answer(it, Answer::Refused)),
            (None, Some(senior)) if fits(&senior) => Some(answer(senior, Answer::Granted)),
            (None, Some(senior)) => Some(answer(senior, Answer::Refused)),
            (None, None) => {
                self.lists.first(queue.watchers).filter(fits).map(|it| answer(it, Answer::Room))
            }
        }
    }

    /// Forgets every claimant, and gives their memory back.
    pub fn clear(&mut self) {
        *self = Self { frame: self.frame, ..Self::default() };
    }

    /// Becomes a copy of `other`, in the room that it already has if that is enough.
    pub fn copy_from(&mut self, other: &Self) {
        (self.frame, self.things) = (other.frame, other.things);
        self.queues.copy_from(&other.queues);
        self.lists.copy_from(&other.lists);
        self.slots.clone_from(&other.slots);
        self.entries.copy_from(&other.entries);
        self.changed.clone_from(&other.changed);
    }

    pub fn size_in_bytes(&self) -> usize {
        self.queues.size_in_bytes()
            + self.lists.size_in_bytes()
            + self.entries.size_in_bytes()
            + size_of_val(&self.slots[..])
    }

    fn queue(&self, thing: Thing) -> Queue {
        self.queues.get(self.things, thing).copied().unwrap_or_default()
    }

    fn occupancy(&self, queue: &Queue) -> Occupancy {
        let limit = self.lists.first(queue.holders).map_or(u32::MAX, |(_, places)| places);
        Occupancy { holders: queue.holder_count, limit }
    }

    fn change(&mut self, thing: Thing, change: impl FnOnce(&mut Queue, &mut Treaps<Rank, u32>)) {
        let (mut new, kept) = (Queue::default(), self.queues.get_mut(self.things, thing));
        let is_new = kept.is_none();
        let queue = kept.unwrap_or(&mut new);
        change(queue, &mut self.lists);
        if !core::mem::replace(&mut queue.is_changed, true) {
            self.changed.push(thing);
        }
        if is_new {
            self.queues.insert(&mut self.things, thing, new);
        }
    }
}
