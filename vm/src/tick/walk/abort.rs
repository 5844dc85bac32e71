//! Aborting, from the cursor upwards, and the clean-up that some nodes do however they end.

use super::{Walk, call_site};
use crate::Host;
use crate::agent::Values;
use crate::arena::{Cursor, Lane, Row};
use crate::format::NodeId;
use crate::plan::{Role, argument_words};
use crate::record::Fact;

impl<H: Host> Walk<'_, H> {
    pub fn abort_root(&mut self) {
        let was_running = !self.agent.cursor_at(NodeId::ROOT).is_idle();
        self.abort_below(NodeId::ROOT);
        if was_running {
            self.trace(|tracer, agent| tracer.add(agent, Fact::Aborted(NodeId::ROOT)));
        }
    }

    /// Aborts what runs below `node`, which is not a `parallel` or `race`.
    #[inline(always)]
    pub(super) fn abort_below(&mut self, node: NodeId) {
        self.abort_lane(self.node(node).lane, node);
    }

    /// Aborts what runs in each lane of a `parallel` or `race`. This recurses once for each
    /// nested one, which the verifier bounds.
    pub(super) fn abort_lanes(&mut self, fork: NodeId) {
        self.agent.plan().lanes(fork).for_each(|lane| self.abort_lane(lane, fork));
    }

    /// Aborts the nodes of `lane` that are below `above`, and makes it idle.
    fn abort_lane(&mut self, lane: Lane, above: NodeId) {
        let cursor = self.agent.row.cursor(lane);
        self.agent.row.set_cursor(lane, Cursor::IDLE);
        let deepest = self.node(cursor.node());
        match deepest.role {
            Role::Action { site, .. } if cursor.is_acting() => {
                if let Some(bits) = self.bits_after_abort.take() {
                    self.agent.row[Row::signal_word(0)] = bits;
                } else {
                    let ticket = self.agent.ticket(lane);
                    let (site, outbox) = (&self.agent.plan().sites[site], &mut self.scratch.outbox);
                    self.host.abort(&mut call_site(&mut self.agent, outbox, site, &[]), ticket);
                }
            }
            Role::Fork => self.abort_lanes(cursor.node()),
            _ => {}
        }
        let (mut cleaner, mut untold) = (deepest.cleaner, cursor.node());
        while cleaner > above {
            // What a handler does is recorded after the aborts that it answers.
            if self.node(cleaner).role == Role::Handled {
                self.trace(|tracer, agent| tracer.abort(agent, untold, cleaner));
                untold = cleaner;
            }
            self.clean_up(cleaner);
            cleaner = self.node(cleaner).cleaner;
        }
        self.trace(|tracer, agent| tracer.abort(agent, untold, above));
    }

    /// Passes a `cycle`'s turn on, begins a `cooldown`, makes a `finally`'s call or runs a handler.
    pub(super) fn clean_up(&mut self, node: NodeId) {
        let (info, now) = (self.node(node), self.agent.now());
        self.effect(info.outer);
        let row = &mut *self.agent.row;
        match info.role {
            Role::Cycle { children } => row[info.state] = (row[info.state] + 1) % children,
            Role::Cooldown { fixed: Some(time) } => {
                row.set_time(info.state, now.saturating_add(time))
            }
            Role::Cooldown { fixed: None } => row.set_time(info.state.plus(2), now),
            Role::Finally(site) => {
                let (world, site) = (self.agent.world, &self.agent.world.plan.sites[site]);
                let args: Values =
                    row.load_all(info.state, argument_words(world.module(), site.leaf)).collect();
                self.host.instant(&mut call_site(
                    &mut self.agent,
                    &mut self.scratch.outbox,
                    site,
                    &args,
                ));
            }
            Role::Handled => self.handle_abort(node),
            _ => {}
        }
    }
}
