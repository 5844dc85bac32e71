//! The dirty agents of one page, in order.

use super::Scratch;
use super::shortcuts::{self, Shortcut};
use super::walk::Walk;
use crate::Host;
use crate::agent::{Agent, Agents};
use crate::arena::{AlarmPage, DirtyPage, PAGE};
use crate::plan::Shortcuts;
use crate::simd::prefetch;

/// How many agents ahead their memory is fetched: about as many as are ticked during one miss.
const LOOK_AHEAD: usize = 8;

/// The same for agents that the table will see to, which is much quicker.
const TABLE_LOOK_AHEAD: usize = 24;

pub struct Page<'a, H> {
    pub agents: Agents<'a>,
    /// Those to look at in the next frame.
    pub dirty: &'a mut DirtyPage,
    pub alarms: Option<&'a mut AlarmPage>,
    pub scratch: &'a mut Scratch,
    pub host: &'a mut H,
}

impl<H: Host> Page<'_, H> {
    pub fn run(&mut self, places: &[u32]) {
        if let Some(table) = self.agents.world.table() {
            return switch_all(
                &mut self.agents,
                places,
                table,
                self.dirty,
                self.host,
                self.scratch,
                self.alarms.as_deref_mut(),
            );
        }
        for (index, &place) in places.iter().enumerate() {
            self.fetch_ahead(places, index);
            let awake = self.visit(place as usize, Shortcut::None);
            self.dirty.mark_if(awake, place as usize);
        }
    }

    /// Starts loading what the agents some way after `places[index]` will need.
    #[inline(always)]
    pub fn fetch_ahead(&self, places: &[u32], index: usize) {
        let fetch = |&place: &u32| {
            self.agents.prefetch(place as usize);
            self.alarms.iter().for_each(|alarms| alarms.prefetch(place as usize));
        };
        if index == 0 {
            places.iter().take(LOOK_AHEAD).for_each(fetch);
        }
        places.get(index + LOOK_AHEAD).into_iter().for_each(fetch);
    }

    /// Does what a shortcut has `left` of an agent's frame, and says whether it stays dirty.
    #[inline(always)]
    pub fn visit(&mut self, place: usize, left: Shortcut) -> bool {
        let agent = self.agents.at(self.agents.first + place % PAGE);
        visit(agent, left, self.host, self.scratch, self.alarms.as_deref_mut())
    }
}

/// Takes its parts apart, so that the optimiser knows that they do not overlap.
#[inline(never)]
fn switch_all(
    agents: &mut Agents<'_>,
    places: &[u32],
    table: &Shortcuts,
    dirty: &mut DirtyPage,
    host: &mut impl Host,
    scratch: &mut Scratch,
    mut alarms: Option<&mut AlarmPage>,
) {
    let mut agents = agents.reborrow();
    let stride = agents.world.plan.layout.stride;
    places
        .iter()
        .take(TABLE_LOOK_AHEAD)
        .for_each(|&place| prefetch(agents.rows, place as usize * stride));
    for (index, &place) in places.iter().enumerate() {
        if let Some(&ahead) = places.get(index + TABLE_LOOK_AHEAD) {
            prefetch(agents.rows, ahead as usize * stride);
        }
        let slot = agents.first + place as usize;
        let mut agent = agents.at(slot);
        let awake = match shortcuts::switch(&mut agent, table, host, scratch) {
            Shortcut::Done => agent.row.is_awake(),
            left => visit(agents.at(slot), left, host, scratch, alarms.as_deref_mut()),
        };
        if awake {
            dirty.mark_if(true, place as usize);
        }
    }
}

#[inline(always)]
fn visit(
    agent: Agent<'_>,
    left: Shortcut,
    host: &mut impl Host,
    scratch: &mut Scratch,
    alarms: Option<&mut AlarmPage>,
) -> bool {
    Walk::new(agent, host, scratch, alarms).visit(left)
}
