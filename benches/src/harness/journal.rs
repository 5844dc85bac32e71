//! The host's side of a frame: what every contender owes the game.

use std::time::Duration;

use super::mix;

/// An action's place among its tree's declarations.
pub(crate) type ActionId = u16;

/// What [`Journal::choose`] takes as the action of an agent that has none yet.
pub(crate) const NO_ACTION: u8 = u8::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ChangeKind {
    Start,
    Abort,
}

/// One action started or aborted.
#[derive(Clone, Copy)]
pub(crate) struct Change {
    pub agent: u32,
    pub action: ActionId,
    pub kind: ChangeKind,
    /// The low byte of a start's argument. No action of a workload has more than one.
    pub argument: u8,
}

impl Change {
    fn bits(self) -> u64 {
        u64::from(self.action) << 16 | (self.kind as u64) << 8 | u64::from(self.argument)
    }
}

/// What the host was told.
#[derive(Default)]
pub(crate) struct Journal {
    /// This frame's changes. Those of one agent are adjacent and in order.
    pub changes: Vec<Change>,
    /// The nanoseconds for which each agent has been updated, wrapping. It stands for the host's
    /// work in an `updates` action, and is empty where the tree has none.
    progress: Vec<u32>,
    /// A hash of any other state that the contenders must agree on.
    pub state: u64,
}

impl Journal {
    /// A journal for a tree with `updates` actions.
    pub fn with_updates(agents: usize) -> Self {
        Self { progress: vec![0; agents], ..Self::default() }
    }

    #[inline]
    pub fn start(&mut self, agent: u32, action: ActionId, argument: u8) {
        self.changes.push(Change { agent, action, kind: ChangeKind::Start, argument });
    }

    #[inline]
    pub fn abort(&mut self, agent: u32, action: ActionId) {
        self.changes.push(Change { agent, action, kind: ChangeKind::Abort, argument: 0 });
    }

    /// Ends `old`, if there is one, and starts `new`.
    #[inline]
    pub fn switch(&mut self, agent: u32, old: Option<ActionId>, new: ActionId) {
        if let Some(old) = old {
            self.abort(agent, old);
        }
        self.start(agent, new, 0);
    }

    /// For hand-written code: switches to `new`, unless that is the agent's `current` action.
    #[inline(always)]
    pub fn choose(&mut self, agent: usize, current: &mut u8, new: u8) {
        if *current != new {
            if *current != NO_ACTION {
                self.abort(agent as u32, (*current).into());
            }
            self.start(agent as u32, new.into(), 0);
            *current = new;
        }
    }

    #[inline]
    pub fn update(&mut self, agent: u32, elapsed: Duration) {
        let progress = &mut self.progress[agent as usize];
        *progress = progress.wrapping_add(elapsed.subsec_nanos());
    }

    /// A hash that follows the order within an agent and ignores the order between agents.
    pub fn checksum(&self) -> u64 {
        let changes = self.changes.chunk_by(|a, b| a.agent == b.agent).map(|changes| {
            let agent = mix(u64::from(changes[0].agent) + 1);
            changes.iter().fold(agent, |hash, change| mix(hash ^ change.bits()))
        });
        let updates = (0..).zip(&self.progress).map(|(agent, &ns)| mix(agent << 32 | ns as u64));
        changes.chain(updates).fold(self.state, u64::wrapping_add)
    }
}

/// Hashes enough of a column to show that it arrived, and too little to disturb the cache.
pub(crate) fn sample(len: usize, read: impl Fn(usize) -> u64) -> u64 {
    (0..len).rev().step_by(len / 64 + 1).fold(0, |hash, slot| mix(hash ^ read(slot)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn checksum(tell: impl FnOnce(&mut Journal)) -> u64 {
        let mut journal = Journal::with_updates(2);
        tell(&mut journal);
        journal.checksum()
    }

    fn starts(starts: &[(u32, ActionId)]) -> u64 {
        checksum(|journal| starts.iter().for_each(|&(agent, id)| journal.start(agent, id, 0)))
    }

    #[test]
    fn order_counts_within_an_agent_only() {
        assert_eq!(starts(&[(0, 1), (0, 2), (1, 3)]), starts(&[(1, 3), (0, 1), (0, 2)]));
        assert_ne!(starts(&[(0, 1), (0, 2), (1, 3)]), starts(&[(0, 2), (0, 1), (1, 3)]));
    }

    #[test]
    fn every_detail_counts() {
        let mut checksums = [
            checksum(|_| {}),
            checksum(|journal| journal.start(0, 0, 0)),
            checksum(|journal| journal.start(1, 0, 0)),
            checksum(|journal| journal.start(0, 1, 0)),
            checksum(|journal| journal.start(0, 0, 1)),
            checksum(|journal| journal.abort(0, 0)),
            checksum(|journal| journal.update(0, Duration::from_millis(1))),
            checksum(|journal| journal.update(1, Duration::from_millis(1))),
        ];
        checksums.sort_unstable();
        assert!(checksums.windows(2).all(|pair| pair[0] != pair[1]));
    }
}
