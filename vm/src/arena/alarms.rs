//! Alarms: for each agent, the earliest time that it wants to be looked at.
//!
//! They do a timer wheel's job with the dirty list's shape: each layer holds the earliest of the
//! 16 entries below. There are no links or buckets, so setting an alarm cannot allocate or leave
//! a stale entry, a page can be lent to a thread, and alarms ring in slot order.

use alloc::vec::Vec;

use super::{PAGE, Time};
use crate::bits::ones;

const FAN: usize = 16;

/// The time of an alarm that is not set.
const UNSET: Time = Time::MAX;

type Group = [Time; FAN];

/// The alarms of one page.
#[derive(Clone)]
#[repr(C, align(64))]
pub struct AlarmPage {
    slots: [[Group; FAN]; FAN],
    middle: [Group; FAN],
    top: Group,
    earliest: Time,
}

impl AlarmPage {
    pub const SILENT: Self = Self {
        slots: [[[UNSET; FAN]; FAN]; FAN],
        middle: [[UNSET; FAN]; FAN],
        top: [UNSET; FAN],
        earliest: UNSET,
    };

    /// Has the alarm of `slot`, which is in this page, ring no later than `time`.
    #[inline(always)]
    pub fn set(&mut self, slot: usize, time: Time) {
        // A clock that has run out still has to reach every deadline.
        let time = time.min(UNSET - 1);
        let [high, middle, low] = [slot / FAN / FAN % FAN, slot / FAN % FAN, slot % FAN];
        let layers = [
            &mut self.slots[high][middle][low],
            &mut self.middle[high][middle],
            &mut self.top[high],
            &mut self.earliest,
        ];
        layers.into_iter().for_each(|earliest| *earliest = time.min(*earliest));
    }

    #[inline]
    pub fn earliest(&self) -> Time {
        self.earliest
    }

    #[inline]
    pub fn is_due(&self, now: Time) -> bool {
        self.earliest <= now.min(UNSET - 1)
    }

    /// A lower bound on how many alarms are due.
    pub fn estimate(&self, now: Time) -> usize {
        let groups = ones(due(&self.top, now)).map(|high| due(&self.middle[high], now));
        groups.map(|due| due.count_ones() as usize).sum()
    }

    /// Unsets the alarms that are due, and reports their places in order.
    #[inline(always)]
    pub fn ring(&mut self, now: Time, mut rung: impl FnMut(usize)) {
        let now = now.min(UNSET - 1);
        for high in ones(due(&self.top, now)) {
            let high = high % FAN;
            for middle in ones(due(&self.middle[high], now)) {
                let group = &mut self.slots[high][middle % FAN];
                ones(due(group, now)).for_each(|low| rung((high * FAN + middle) * FAN + low));
                *group = group.map(|time| if time <= now { UNSET } else { time });
                self.middle[high][middle % FAN] = earliest(group);
            }
            self.top[high] = earliest(&self.middle[high]);
        }
        self.earliest = earliest(&self.top);
    }
}

#[inline(always)]
fn due(group: &Group, now: Time) -> u16 {
    (0..FAN).fold(0, |mask, index| mask | u16::from(group[index] <= now) << index)
}

#[inline(always)]
fn earliest(group: &Group) -> Time {
    group.iter().copied().fold(UNSET, Time::min)
}

/// A crowd's alarms. There are no pages while it has no use for them.
pub struct Alarms {
    pub pages: Vec<AlarmPage>,
    /// The top layer, as of the end of the last frame. Alarms are only set within frames.
    pub earliest: Time,
}

impl Default for Alarms {
    fn default() -> Self {
        Self { pages: Vec::new(), earliest: UNSET }
    }
}

impl Alarms {
    pub fn refresh(&mut self) {
        self.earliest = self.pages.iter().map(AlarmPage::earliest).fold(UNSET, Time::min);
    }
}

const _: () = assert!(FAN * FAN * FAN == PAGE);
