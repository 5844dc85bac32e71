//! The warrior written by hand, as fast as we know how: the practical limit for any tree VM.
//!
//! It has no branch that depends on the data. Like the VM, it owes the host a list of who changed
//! action, from what and to what.

use super::{FULL_HEALTH, HEALTH, LOW_HEALTH};
use crate::harness::{ActionId, Herd, Journal, KeyWrite, Work};

pub(super) struct Warriors {
    len: usize,
    /// Four columns, end to end.
    keys: Vec<i32>,
    /// Each agent's [`ActionId`] plus one; zero before its first tick.
    action: Vec<u8>,
    next: Vec<u8>,
    /// Agent, old action, new action. It has a spare place, since every candidate is stored.
    changes: Vec<(u32, u8, u8)>,
    changed: usize,
    always_sweeps: bool,
    begun: bool,
}

#[inline(always)]
fn decide(target: i32, alert: i32, angry: i32, health: i32) -> u8 {
    let (fights, sees) = (-i32::from(health >= LOW_HEALTH), -target);
    (((1 + alert) & !sees) | ((5 + ((angry - 2) & fights)) & sees)) as u8
}

impl Warriors {
    /// Decides again only for the agents that were written.
    pub fn written_only(len: usize) -> Self {
        let mut keys = vec![0; 4 * len];
        keys[usize::from(HEALTH) * len..].fill(FULL_HEALTH);
        Self {
            len,
            keys,
            action: vec![0; len],
            next: vec![0; len],
            changes: vec![(0, 0, 0); len + 1],
            changed: 0,
            always_sweeps: false,
            begun: false,
        }
    }

    /// Decides again for everyone, in a loop that the compiler vectorises.
    pub fn sweeping(len: usize) -> Self {
        Self { always_sweeps: true, ..Self::written_only(len) }
    }

    fn decide_written(&mut self, writes: &[KeyWrite]) -> usize {
        let (n, keys, mut count) = (self.len, &self.keys[..], 0);
        let (action, changes) = (&mut self.action[..], &mut self.changes[..]);
        for write in writes {
            let i = write.agent as usize;
            let new = decide(keys[i], keys[n + i], keys[2 * n + i], keys[3 * n + i]);
            let old = std::mem::replace(&mut action[i], new);
            changes[count] = (write.agent, old, new);
            count += usize::from(old != new);
        }
        count
    }

    fn decide_all(&mut self) -> usize {
        let (n, keys, mut count) = (self.len, &self.keys[..], 0);
        let columns =
            keys[..n].iter().zip(&keys[n..2 * n]).zip(&keys[2 * n..3 * n]).zip(&keys[3 * n..]);
        for (next, (((target, alert), angry), health)) in self.next.iter_mut().zip(columns) {
            *next = decide(*target, *alert, *angry, *health);
        }
        let changes = &mut self.changes[..];
        for (i, (&old, &new)) in self.action.iter().zip(&self.next).enumerate() {
            changes[count] = (i as u32, old, new);
            count += usize::from(old != new);
        }
        std::mem::swap(&mut self.action, &mut self.next);
        count
    }
}

impl Herd<[KeyWrite]> for Warriors {
    fn frame(&mut self, writes: &[KeyWrite], _: &mut Journal) -> Option<Work> {
        let (n, keys) = (self.len, &mut self.keys[..]);
        for write in writes {
            keys[usize::from(write.key) * n + write.agent as usize] = i32::from(write.value);
        }
        let sweep = self.always_sweeps || !self.begun;
        self.changed = if sweep { self.decide_all() } else { self.decide_written(writes) };
        self.begun = true;
        None
    }

    fn report(&mut self, journal: &mut Journal) {
        for &(agent, old, new) in &self.changes[..self.changed] {
            journal.switch(agent, ActionId::from(old).checked_sub(1), ActionId::from(new) - 1);
        }
    }
}
