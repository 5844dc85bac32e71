//! Capping a frame at a number of ticks.
//!
//! The agents to tick are picked before any is ticked, so threads cannot change the choice. Each
//! frame picks on from where the last left off, so none starves.

use core::num::NonZeroUsize;

use super::Crowd;
use crate::arena::{Dirty, DirtyPage, Flags, PAGE, PLANE_WORDS};
use crate::retest::add_waiting;
use crate::{Drive, FrameStats};

#[derive(Default)]
pub struct Budget {
    pub cap: Option<NonZeroUsize>,
    /// The slot that has waited longest.
    pub next: usize,
    /// The dirty agents that sit this frame out.
    held: Dirty,
    /// Those of them that have waited through a turn already, or have no turns.
    settled: Dirty,
}

impl Budget {
    /// Has the turns of every waiting agent looked at again.
    pub fn unsettle(&mut self) {
        if core::mem::take(&mut self.settled.any) {
            self.settled.pages.fill(DirtyPage::CLEAN);
        }
    }

    /// Does so for the agent in `slot`.
    pub fn unsettle_one(&mut self, slot: usize) {
        self.settled.pages.get_mut(slot / PAGE).into_iter().for_each(|page| _ = page.take(slot));
    }

    /// Those of one `word` of a `page` that sit this frame out.
    pub fn held_word(&self, page: usize, word: usize) -> u64 {
        self.held.pages.get(page).map_or(0, |page| page.word(word))
    }

    /// Whether the agent in `slot` sits this frame out.
    pub fn holds(&self, slot: usize) -> bool {
        self.held.any && self.held.contains(slot)
    }
}

impl Crowd {
    /// Caps the agents that one frame ticks, or with `None` lifts the cap.
    ///
    /// The others wait, with their writes, events and results, and take their turns in later
    /// frames; [`FrameStats::waiting`](crate::FrameStats::waiting) counts them. Suspending,
    /// resuming, restarting and despawning never wait. A frame that reaches its cap is the one
    /// place where the `events` drive differs from `polling`.
    pub fn set_budget(&mut self, ticks: Option<NonZeroUsize>) {
        self.budget.cap = ticks;
    }

    /// Takes the agents that are over the budget off the dirty list. Gives how many they are, and
    /// the tests that it took to find out.
    #[inline]
    pub(super) fn hold_back(&mut self) -> FrameStats {
        let stats = self.budget.cap.map_or_else(FrameStats::default, |cap| {
            self.wake_steady();
            let stats = self.wake_all();
            FrameStats { waiting: self.pick(cap.get()), ..stats }
        });
        if stats.waiting == 0 {
            self.budget.unsettle();
        }
        self.ordered.0.clear();
        stats
    }

    /// Puts the agents that were held back on the dirty list again.
    #[inline]
    pub(super) fn readmit(&mut self) {
        if self.budget.held.any {
            self.dirty.absorb(&mut self.budget.held);
        }
    }

    fn pick(&mut self, cap: usize) -> u64 {
        let count = |dirty: &Dirty| dirty.pages.iter().map(DirtyPage::count).sum::<usize>();
        if !self.dirty.has_work() || count(&self.dirty) <= cap {
            return 0;
        }
        let mut held = core::mem::take(&mut self.budget.held);
        held.pages.resize(self.dirty.pages.len(), DirtyPage::CLEAN);
        held.absorb(&mut self.dirty);
        // Pages in which nobody is picked may still have tests that wait.
        self.dirty.any = true;

        let mut picked = 0;
        while picked < cap {
            let Some(slot) = held.take_next(self.budget.next).or_else(|| held.take_next(0)) else {
                break;
            };
            self.budget.next = slot + 1;
            self.dirty.mark(slot);
            picked += usize::from(self.may_tick(slot));
        }
        if self.world.has_intervals() {
            self.owe_turns(&held);
        }
        for index in 0..self.ordered.0.len() {
            let slot = self.ordered.0[index] as usize;
            if held.contains(slot) {
                self.agent(slot).row.insert(Flags::CONTROL_ONLY);
                self.dirty.mark(slot);
                // That visit is a despawned agent's last, so it has nothing to wait for.
                if self.row(slot).flags().any(Flags::LEAVING) {
                    held.pages[slot / PAGE].take(slot);
                }
            }
        }
        let waiting = count(&held) as u64;
        self.budget.held = held;
        waiting
    }

    /// Gives the `OWED` flag to those of `held` whose turn is in this frame. An agent may wait for
    /// hundreds of frames, and its row is read in one of them.
    fn owe_turns(&mut self, held: &Dirty) {
        let mut settled = core::mem::take(&mut self.budget.settled);
        settled.pages.resize(held.pages.len(), DirtyPage::CLEAN);
        for (page, (held, settled)) in held.pages.iter().zip(&mut settled.pages).enumerate() {
            *settled = settled.filtered(|word| held.word(word));
            let (open, mut early) = (held.filtered(|word| !settled.word(word)), [0; PLANE_WORDS]);
            add_waiting(&self.world, page * PAGE, open.summary(), &mut early);
            for slot in open.filtered(|word| !early[word]).places().map(|it| page * PAGE + it) {
                let agent = self.agent(slot);
                let is_paced = agent.row.flags().any(Flags::PACED);
                let has_turn = is_paced && agent.world.next_turn(slot) < agent.world.now;
                agent.row.insert(if has_turn { Flags::OWED } else { Flags::NONE });
                settled.mark_if(has_turn || !is_paced, slot);
            }
        }
        self.budget.settled = Dirty { any: true, ..settled };
    }

    /// Puts the steady agents on the dirty list, where their updates are ticks like any other.
    pub(super) fn wake_steady(&mut self) {
        for page in 0..self.steady.len() {
            let members = self.steady[page].members;
            members.places().for_each(|place| self.wake_if_steady(page * PAGE + place));
        }
    }

    /// Does so for the agent in `slot`, if it is steady. It has had no update in this frame.
    #[inline]
    pub(super) fn wake_if_steady(&mut self, slot: usize) {
        if self.steady.get_mut(slot / PAGE).is_some_and(|page| page.members.take(slot)) {
            let before = self.world.before;
            self.agent(slot).set_last_update(before);
            self.dirty.mark(slot);
        }
    }

    /// False if a visit to the agent is sure not to tick it, and so costs no budget.
    fn may_tick(&mut self, slot: usize) -> bool {
        let is_probed = self.probing.is_some();
        let mut agent = self.agent(slot);
        agent.notice_broadcasts();
        let (world, flags) = (agent.world, agent.row.flags());
        let absent = agent.row.is_vacant()
            || flags.any(Flags::LEAVING)
            || flags.any(Flags::SUSPENDED) != flags.any(Flags::TOGGLE)
            || flags.any(Flags::PACED)
                && !flags.any(Flags::OWED)
                && world.next_turn(slot) >= world.now;
        // A probed agent that is sure to be ticked now keeps its signals, which say why.
        if !is_probed || absent || flags.any(Flags::CONTROL) || agent.watched().next().is_none() {
            agent.settle_early();
        }
        let wanted = world.options.drive == Drive::Polling
            || agent.row.is_awake()
            || flags.any(Flags::RUNG | Flags::CONTROL);
        wanted && !absent
    }
}
