//! Plays a formula whose inputs move for everyone.
//!
//! The VM is handed the columns, and that copy is timed. Hand-written code reads them where they
//! are, in two passes: decide, then switch.

use super::{Spawned, World};
use crate::engines::vm;
use crate::harness::{DT, Herd, Journal, NO_ACTION, Script, Work};
use crate::{Contender, Run};

pub(super) fn run<W: World>(agents: usize, contender: Contender) -> Run {
    let world = W::new(agents);
    let herd: Box<dyn Herd<W>> = match contender {
        Contender::HandWritten => Box::new(ByHand::new(agents)),
        _ => Box::new(world.spawn(W::SOURCE, agents)),
    };
    Run::new(Moving(world), herd)
}

pub(super) struct Moving<W>(pub W);

impl<W: World> Script for Moving<W> {
    type Input = W;

    fn next(&mut self) -> &W {
        self.0.advance();
        &self.0
    }
}

struct ByHand {
    current: Vec<u8>,
    next: Vec<u8>,
}

impl ByHand {
    fn new(agents: usize) -> Self {
        Self { current: vec![NO_ACTION; agents], next: vec![0; agents] }
    }
}

impl<W: World> Herd<W> for ByHand {
    fn frame(&mut self, world: &W, journal: &mut Journal) -> Option<Work> {
        world.decide(&self.current, &mut self.next);
        for (agent, (current, &new)) in self.current.iter_mut().zip(&self.next).enumerate() {
            journal.choose(agent, current, new);
        }
        None
    }
}

impl<W> Herd<W> for Spawned<W> {
    fn frame(&mut self, world: &W, journal: &mut Journal) -> Option<Work> {
        self.feed(world);
        let stats = self.crowd.tick(DT, journal);
        Some(vm::work(&self.crowd, stats))
    }
}
