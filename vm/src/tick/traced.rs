//! A recorded or probed agent's share of a frame: as ever, but it says why it is awake.

use alloc::vec::Vec;

use super::block::Rest;
use super::walk::Walk;
use crate::agent::Agent;
use crate::arena::{Cursor, Flags, Stale};
use crate::format::{Id, NodeId};
use crate::plan::{Link, Note};
use crate::record::{Cause, Fact, Log, Tracer};
use crate::{Drive, Host, Status};

impl<H: Host> Walk<'_, H> {
    /// Has the tracer do something with the agent, if that is recorded.
    #[inline(always)]
    pub(super) fn trace(&mut self, with: impl FnOnce(&mut Tracer, &mut Agent<'_>)) {
        if self.is_traced
            && let Some(tracer) = &mut self.scratch.tracer
        {
            with(tracer, &mut self.agent);
        }
    }

    /// [`visit`](Self::visit), for an agent with the `RECORDED` flag. `logs` are in slot order.
    /// Gives `None`, and takes the flag away, if that is left over from an earlier recording.
    #[cold]
    #[inline(never)]
    pub(super) fn visit_recorded(&mut self, logs: &mut [Log]) -> Option<bool> {
        let world = self.agent.world;
        let at = logs.binary_search_by_key(&self.agent.slot(), |log| log.slot).ok();
        match world.traced.as_ref().filter(|_| at.is_some() || world.traces_everyone) {
            Some(traced) => {
                self.take_steps_of(traced);
                Some(self.visit_noted(at.map(|at| &mut logs[at])))
            }
            None => {
                self.agent.row.remove(Flags::RECORDED);
                None
            }
        }
    }

    /// [`visit`](Self::visit), for an agent that has a breakpoint or is in the sample.
    #[inline(never)]
    pub(super) fn visit_probed(&mut self, logs: &mut [Log]) -> bool {
        let at = logs.binary_search_by_key(&self.agent.slot(), |log| log.slot).ok();
        self.take_steps_of(self.agent.world.traced.as_ref().expect("the crowd is probed"));
        self.visit_noted(at.map(|at| &mut logs[at]))
    }

    /// Visits the agent with the steps that have notes. If it has a `log`, its calls are transcribed.
    fn visit_noted(&mut self, log: Option<&mut Log>) -> bool {
        let Some(log) = log else { return self.visit_traced(None) };
        let world = self.agent.world;
        let (is_awake, cues) = self.transcribing(|walk| walk.visit_traced(Some(log)));
        log.each(|journal| journal.transcriber.add(world.module(), &cues));
        is_awake
    }

    /// [`after_update`](Self::after_update), for such an agent whose action has stopped running.
    #[inline(never)]
    pub(super) fn after_probed_update(&mut self, answer: Option<Status>) -> bool {
        self.take_steps_of(self.agent.world.traced.as_ref().expect("the crowd is probed"));
        self.trace(|tracer, agent| {
            let action = agent.cursor_at(NodeId::ROOT).node();
            tracer.begin(agent, None);
            tracer.causes.clear();
            tracer.causes.push(Cause::Unsettled(action));
            tracer.wake(agent);
            tracer.note(agent, action, Note::Resumed);
        });
        let is_awake = self.after_update(answer);
        self.trace(|tracer, agent| _ = tracer.leave(agent));
        is_awake
    }

    fn visit_traced(&mut self, mut log: Option<&mut Log>) -> bool {
        let drive = self.agent.world.options.drive;
        self.trace(|tracer, agent| {
            tracer.begin(agent, log.as_deref_mut().map(Log::lend));
            orders(agent.row.flags()).for_each(|fact| tracer.add(agent, fact));
        });
        let (left, was_suspended) =
            (self.agent.row.stale(), self.agent.row.flags().any(Flags::SUSPENDED));
        // Under `hybrid` a turn may be only updates, whose results are news for the next frame.
        let updates_in_turn = drive == Drive::Hybrid
            && !self.agent.row.flags().any(Flags::CONTROL_ONLY)
            && self.agent.world.has_turn(self.agent.slot());
        let without_tick = self.prepare(drive);
        let had_turn = without_tick.is_none() || updates_in_turn;
        self.trace(|tracer, agent| {
            tracer.log.iter_mut().for_each(|log| log.had_turn |= had_turn);
            if was_suspended && !agent.row.flags().any(Flags::SUSPENDED) {
                tracer.resume(agent);
            }
        });
        let awake = without_tick.unwrap_or_else(|| {
            let first = self.wake(drive, left);
            self.go_on(first.map_or(Rest::Quiet, Rest::From))
        });
        self.trace(|tracer, agent| {
            log.into_iter().zip(tracer.leave(agent)).for_each(|(place, log)| *place = log);
        });
        awake
    }

    /// Begins a tick, if there is cause for one. `left` was stale before this frame.
    pub(super) fn wake(&mut self, drive: Drive, left: Stale) -> Option<Link> {
        self.trace(|tracer, agent| find_causes(agent, drive, left, &mut tracer.causes));
        let (first, nodes) = (self.first_step(drive)?, self.nodes);
        self.trace(|tracer, agent| {
            tracer.wake(agent);
            // A tick that goes straight on from a finished action does not pass that one's note.
            let cursor = agent.cursor_at(NodeId::ROOT);
            let exit = cursor.outcome().map(|how| nodes[cursor.node().index()].exit(how));
            if exit == Some(first) {
                tracer.note(agent, cursor.node(), Note::Resumed);
            }
        });
        Some(first)
    }
}

/// What the host has asked of an agent with these `flags`.
fn orders(flags: Flags) -> impl Iterator<Item = Fact> {
    let stays = !flags.any(Flags::LEAVING);
    let toggle = if flags.any(Flags::SUSPENDED) { Fact::Resumed } else { Fact::Suspended };
    let orders = [
        (!stays).then_some(Fact::Despawned),
        (stays && flags.any(Flags::TOGGLE)).then_some(toggle),
        (stays && flags.any(Flags::RESTART)).then_some(Fact::Restarted),
    ];
    orders.into_iter().flatten()
}

/// Lists the reasons for ticking an agent whose signals are not settled yet. There is at least one.
fn find_causes(agent: &mut Agent<'_>, drive: Drive, left: Stale, causes: &mut Vec<Cause>) {
    let (plan, root) = (agent.plan(), agent.cursor_at(NodeId::ROOT));
    causes.clear();
    if drive == Drive::Polling {
        return causes.push(Cause::Polled);
    }
    if root == Cursor::IDLE {
        return causes.push(Cause::Fresh);
    }
    let meanings = &agent.world.traced.as_ref().expect("the crowd records").causes;
    causes.extend(agent.watched().flat_map(|signal| &meanings[signal]));
    if drive == Drive::Hybrid {
        causes.retain(|cause| matches!(cause, Cause::Event(_)));
    }
    agent.each_timer(|agent, node| causes.extend(agent.is_due(node).then_some(Cause::Timer(node))));
    let cursors = plan.layout.lanes().map(|lane| agent.row.cursor(lane));
    let finished = cursors.filter(|cursor| !cursor.is_idle() && cursor.has_ended());
    causes.extend(finished.map(|cursor| Cause::Finished(cursor.node())));

    causes.extend(plan.answered_claims(agent.row).map(Cause::Answered));
    if left.last == Stale::ALL.last {
        // A reservation has the whole tree looked at too.
        let is_reserved = plan.claims.iter().any(|it| plan.is_reservation_due(agent.row, it));
        causes.extend((!is_reserved).then_some(Cause::Review));
    } else if !left.is_none() && drive == Drive::Events {
        for node in [left.first, left.last] {
            let explains = |cause: &_| {
                [Cause::Finished(node), Cause::Answered(node), Cause::Timer(node)].contains(cause)
            };
            if !causes.iter().any(explains) {
                causes.push(Cause::Unsettled(node));
            }
        }
    }
    if causes.is_empty() {
        causes.push(Cause::Unsettled(root.node()));
    }
}
