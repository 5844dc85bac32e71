//! The end of a frame: doing what its ticks have queued, in slot order.

use super::Crowd;
use super::split::take;
use crate::FrameStats;
use crate::format::{EventId, Id};
use crate::host::{Outbox, Request};

/// How many times one event was broadcast in a frame, and how many of those are yet to be merged.
#[derive(Clone, Copy, Default)]
pub struct Broadcasts {
    total: i32,
    left: usize,
}

impl Crowd {
    /// Does what the first `workers` have queued, in order.
    pub(super) fn merge(&mut self, workers: usize, stats: &mut FrameStats) {
        // However many agents broadcast an event, the crowd is swept once, at the last of them.
        for request in self.workers[..workers].iter().flat_map(|w| &w.scratch.outbox.requests) {
            if let Request::Broadcast(event) = request {
                self.broadcasts[event.index()].left += 1;
            }
        }
        for worker in 0..workers {
            let scratch = &mut self.workers[worker].scratch;
            stats.add(core::mem::take(&mut scratch.stats));
            let mut outbox = core::mem::take(&mut scratch.outbox);
            self.carry_out(&mut outbox);
            self.workers[worker].scratch.outbox = outbox;
        }
    }

    fn carry_out(&mut self, Outbox { requests, payloads }: &mut Outbox) {
        let mut rest = &mut payloads[..];
        let mut payload = |crowd: &Self, event: EventId| {
            take(&mut rest, crowd.world.module().events[event].fields.len())
        };
        for request in requests.drain(..) {
            match request {
                Request::SetShared(key, value) => self.write_shared(key, value),
                Request::Send(agent, event) => {
                    let payload = payload(self, event);
                    if let Ok(slot) = self.find(agent) {
                        self.change(slot, |agent| agent.receive(event, 1, payload));
                    }
                }
                Request::Broadcast(event) => {
                    let payload = payload(self, event);
                    let tally = &mut self.broadcasts[event.index()];
                    *tally =
                        Broadcasts { total: tally.total.saturating_add(1), left: tally.left - 1 };
                    if tally.left == 0 {
                        let total = core::mem::take(tally).total;
                        self.deliver_to_all(event, total, payload);
                    }
                }
                Request::Despawn(agent) => _ = self.despawn(agent),
                Request::Finish(ticket, outcome) => _ = self.finish(ticket, outcome),
                Request::Free(slot) => self.free(slot),
            }
        }
        payloads.clear();
    }
}
