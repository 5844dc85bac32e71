//! The usual behavior tree: a boxed `dyn Node` tree for each agent, polled every frame.
//!
//! It is written to be quick of its kind. Keys are fields of a struct, guards are closures
//! inlined into their nodes, and a tick neither allocates nor looks anything up by name.

mod composites;
mod decorators;
mod leaves;

pub(crate) use composites::{random, reactive_selector, reactive_sequence, selector, sequence};
pub(crate) use decorators::{
    cooldown, force_success, if_else, if_then, on, repeat, retry, timeout, when, when_else,
};
pub(crate) use leaves::{action, action_with, check, set, updating_action, wait, wait_between};

use std::time::Duration;

use treeherd_vm::Outcome;

use super::Keys;
use crate::harness::{ActionId, DT, Herd, Journal, KeyWrite, Random, Work};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Status {
    Running,
    Success,
    Failure,
}

/// A node over keys of type `K`.
pub(crate) trait Node<K> {
    fn tick(&mut self, context: &mut Context<'_, K>) -> Status;

    /// Called only on a node whose last tick gave [`Status::Running`].
    fn abort(&mut self, _context: &mut Context<'_, K>) {}
}

pub(crate) type Tree<K> = Box<dyn Node<K>>;

/// What a node can reach during a tick.
pub(crate) struct Context<'a, K> {
    keys: &'a mut K,
    mind: &'a mut Mind,
    agent: u32,
    /// The clock, in nanoseconds.
    now: u64,
    journal: &'a mut Journal,
}

/// What an agent keeps outside its nodes. No workload runs two actions at once.
struct Mind {
    random: Random,
    /// Counts the actions started, so that a node can tell whether the latest is its own.
    starts: u32,
    /// The latest action, while it is unfinished.
    action: Option<ActionId>,
    /// What the host has said of the latest action.
    status: Status,
}

pub(crate) struct Agent<K> {
    pub keys: K,
    mind: Mind,
    root: Tree<K>,
}

impl<K> Agent<K> {
    pub fn new(keys: K, root: Tree<K>, random: Random) -> Self {
        Self { keys, root, mind: Mind { random, starts: 0, action: None, status: Status::Running } }
    }

    pub fn finish(&mut self, outcome: Outcome) {
        self.mind.action = None;
        self.mind.status =
            if outcome == Outcome::Success { Status::Success } else { Status::Failure };
    }
}

pub(crate) struct BoxedHerd<K> {
    pub agents: Vec<Agent<K>>,
    now: u64,
}

impl<K> BoxedHerd<K> {
    pub fn new(agents: impl Iterator<Item = Agent<K>>) -> Self {
        Self { agents: agents.collect(), now: 0 }
    }

    /// Agents who start alike, on a tree that draws no numbers.
    pub fn alike(agents: usize, keys: K, tree: impl Fn() -> Tree<K>) -> Self
    where
        K: Clone,
    {
        Self::new((0..agents).map(|_| Agent::new(keys.clone(), tree(), Random(0))))
    }

    /// Ticks every agent, just after `refresh` has had its keys.
    pub fn tick(&mut self, journal: &mut Journal, mut refresh: impl FnMut(usize, &mut K)) {
        self.now += nanos(DT);
        for (index, Agent { keys, mind, root }) in self.agents.iter_mut().enumerate() {
            refresh(index, keys);
            root.tick(&mut Context { keys, mind, agent: index as u32, now: self.now, journal });
        }
    }
}

impl<K: Keys> Herd<[KeyWrite]> for BoxedHerd<K> {
    fn frame(&mut self, writes: &[KeyWrite], journal: &mut Journal) -> Option<Work> {
        for write in writes {
            self.agents[write.agent as usize].keys.write(write.key, write.value);
        }
        self.tick(journal, |_, _| {});
        None
    }
}

fn nanos(duration: Duration) -> u64 {
    duration.as_nanos() as u64
}
