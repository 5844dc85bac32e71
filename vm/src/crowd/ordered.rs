//! The agents that the host has given an order since the last frame: to leave, stop or restart.

use alloc::vec::Vec;

/// Their slots, in no order and perhaps more than once.
#[derive(Default)]
pub struct Ordered(pub Vec<u32>);

impl Ordered {
    pub fn add(&mut self, slot: usize) {
        // A game that gives orders and never ticks must not grow this for ever.
        if self.0.len() == self.0.capacity() {
            self.0.sort_unstable();
            self.0.dedup();
            self.0.reserve(self.0.len());
        }
        self.0.push(slot as u32);
    }

    pub fn slots(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|&slot| slot as usize)
    }
}
