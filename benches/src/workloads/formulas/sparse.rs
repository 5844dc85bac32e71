//! Plays a formula of which one agent in a hundred is written, in random order.
//!
//! The VM gets the writes by `set_many`. Hand-written code stores them, and then decides again for
//! those agents alone.

use treeherd_vm::{Data, Key, Write};

use super::{Spawned, World};
use crate::engines::vm;
use crate::harness::{DT, Dice, Herd, Journal, NO_ACTION, Script, Work};
use crate::{Contender, Run};

/// A world in which one key can move for one agent at a time.
pub(super) trait Scattered: World {
    type Value: Data;

    /// The name of the key that moves.
    const KEY: &str;

    /// That key's values.
    fn column(&mut self) -> &mut [Self::Value];

    /// The agent's value after the step that [`World::advance`] would have it take.
    fn stepped(&self, agent: usize) -> Self::Value;

    /// [`World::decide`], for one agent.
    fn decide_one(&self, agent: usize) -> u8;
}

type Writes<W> = [(u32, <W as Scattered>::Value)];

pub(super) fn run<W: Scattered>(agents: usize, contender: Contender) -> Run {
    let world = W::new(agents);
    let herd: Box<dyn Herd<Writes<W>>> = match contender {
        Contender::HandWritten => {
            let current = vec![NO_ACTION; agents];
            Box::new(ByHand { world: W::new(agents), current, begun: false })
        }
        _ => {
            let mut spawned = world.spawn(W::SOURCE, agents);
            spawned.feed(&world);
            Box::new(Written { key: vm::key(&spawned.program, W::KEY), spawned })
        }
    };
    Run::new(Steps { world, dice: Dice(23), writes: Vec::new() }, herd)
}

struct Steps<W: Scattered> {
    world: W,
    dice: Dice,
    writes: Vec<(u32, W::Value)>,
}

impl<W: Scattered> Script for Steps<W> {
    type Input = Writes<W>;

    fn next(&mut self) -> &Writes<W> {
        let agents = self.world.column().len();
        self.writes.clear();
        for _ in 0..agents / 100 {
            let agent = self.dice.below(agents);
            let value = self.world.stepped(agent);
            self.world.column()[agent] = value;
            self.writes.push((agent as u32, value));
        }
        &self.writes
    }
}

struct ByHand<W> {
    world: W,
    current: Vec<u8>,
    begun: bool,
}

impl<W: Scattered> Herd<Writes<W>> for ByHand<W> {
    fn frame(&mut self, writes: &Writes<W>, journal: &mut Journal) -> Option<Work> {
        let column = self.world.column();
        writes.iter().for_each(|&(agent, value)| column[agent as usize] = value);

        let (world, current) = (&self.world, &mut self.current[..]);
        let everyone = 0..current.len();
        let mut look = |agent| journal.choose(agent, &mut current[agent], world.decide_one(agent));
        match std::mem::replace(&mut self.begun, true) {
            true => writes.iter().for_each(|&(agent, _)| look(agent as usize)),
            false => everyone.for_each(look),
        }
        None
    }
}

struct Written<W: Scattered> {
    spawned: Spawned<W>,
    key: Key<W::Value>,
}

impl<W: Scattered> Herd<Writes<W>> for Written<W> {
    fn frame(&mut self, writes: &Writes<W>, journal: &mut Journal) -> Option<Work> {
        let (Spawned { crowd, ids, .. }, key) = (&mut self.spawned, self.key);
        let write = |&(agent, value)| Write::new(ids[agent as usize], key, value);
        crowd.set_many(writes.iter().map(write)).expect("the agents are alive");
        let stats = crowd.tick(DT, journal);
        Some(vm::work(crowd, stats))
    }
}
