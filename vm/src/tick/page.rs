//! The run phase of one page: its dirty agents, in order.

use super::Scratch;
use super::block::{self, Rest};
use super::walk::Walk;
use crate::agent::Agents;
use crate::arena::{AlarmPage, DirtyPage, PAGE, SteadyPage};
use crate::record::Log;
use crate::retest::track;
use crate::{Drive, Host};

/// How many agents ahead their memory is fetched: about as many as are ticked during one miss.
const LOOK_AHEAD: usize = 12;

pub struct Page<'a, H> {
    pub agents: Agents<'a>,
    /// Those to look at in the next frame.
    pub dirty: &'a mut DirtyPage,
    pub alarms: Option<&'a mut AlarmPage>,
    /// Those of the range's chosen agents.
    pub logs: &'a mut [Log],
    pub scratch: &'a mut Scratch,
    pub host: &'a mut H,
}

impl<H: Host> Page<'_, H> {
    /// Visits the agents at `places`. Any `steady` agents get their updates in between. Unless
    /// the page is `PROBED`, none of its agents is.
    #[inline(never)]
    pub fn run<const PROBED: bool>(&mut self, places: &[u32], mut steady: Option<&mut SteadyPage>) {
        if !self.agents.world.posted.is_empty() {
            places
                .iter()
                .for_each(|&it| _ = self.agents.in_first_page(it as usize).notice_broadcasts());
        }
        places.iter().take(LOOK_AHEAD).for_each(|&place| self.fetch(place as usize));
        let mut next = 0;
        for (index, place) in places.iter().map(|&place| place as usize % PAGE).enumerate() {
            if let Some(&ahead) = places.get(index + LOOK_AHEAD) {
                self.fetch(ahead as usize);
            }
            if let Some(steady) = &mut steady {
                self.update_steady::<PROBED>(next..place, steady);
                self.leave_steady(place, self.agents.world.before, steady);
                next = place + 1;
            }
            let is_awake = match PROBED {
                true if self.is_probed(place) => self.walk(place, |it, logs| it.visit_probed(logs)),
                // A second copy of `visit` would change how the host's calls are inlined in the first.
                true => self.walk(place, |walk, logs| walk.visit(logs)),
                false => self.visit(place),
            };
            if !steady.as_mut().is_some_and(|steady| self.join_steady(place, steady)) {
                self.dirty.mark_if(is_awake, place);
            }
        }
        if let Some(steady) = steady {
            self.update_steady::<PROBED>(next..PAGE, steady);
        }
        self.track(places);
    }

    /// Gives the agent at `place` its frame, and says whether it is dirty for the next.
    #[inline(always)]
    fn visit(&mut self, place: usize) -> bool {
        let drive = self.agents.world.options.drive;
        let mut agent = self.agents.in_first_page(place);
        self.scratch.in_hand = agent.slot() as u32;
        if drive == Drive::Hybrid || !agent.row.flags().are_usual() {
            return self.walk(place, |walk, logs| walk.visit(logs));
        }
        match block::begin(&mut agent, self.host, self.scratch) {
            Rest::Quiet | Rest::Done => drive == Drive::Polling || agent.row.is_awake(),
            rest => self.walk(place, |walk, _| walk.go_on(rest)),
        }
    }

    /// Whether the agent at `place` could hit a breakpoint, or is in the sample.
    #[inline]
    pub fn is_probed(&mut self, place: usize) -> bool {
        let agent = self.agents.in_first_page(place);
        let probes = self.scratch.tracer.as_ref().and_then(|tracer| tracer.probes.as_ref());
        probes.is_some_and(|it| {
            it.sample.weight_of(agent.slot()) > 0 || it.breakpoints.may_catch(&agent)
        })
    }

    /// Has the interpreter do some `work` for the agent at `place`.
    #[inline(always)]
    pub fn walk<R>(
        &mut self,
        place: usize,
        work: impl FnOnce(&mut Walk<'_, H>, &mut [Log]) -> R,
    ) -> R {
        let (agent, alarms) = (self.agents.in_first_page(place), self.alarms.as_deref_mut());
        work(&mut Walk::new(agent, self.host, self.scratch, alarms), self.logs)
    }

    /// Notes where the visits have left these agents, if the test phase wants to know.
    #[inline]
    pub fn track(&mut self, places: &[u32]) {
        let Agents { world, rows, cells, .. } = self.agents.reborrow();
        let layout = &world.plan.layout.planes;
        if layout.head(cells).tracking != 0 {
            track(&world.plan, rows, &mut layout.split(cells).1, places);
        }
    }

    /// Starts loading what the agent at `place` will need.
    #[inline(always)]
    fn fetch(&self, place: usize) {
        self.agents.prefetch(place);
        if let Some(alarms) = &self.alarms {
            alarms.prefetch(place);
        }
    }
}
