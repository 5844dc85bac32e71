//! The interpreter: one agent's tick, step by step. It recurses only for a handler.

mod abort;
mod calls;
mod choices;
mod claims;
mod closing;
mod decorators;
mod faults;
mod handlers;
mod holds;
mod lanes;
mod late_reads;
mod leaves;
mod news;
mod once;
mod preempt;
mod removed;
mod resume;
mod settled;
mod trees;
mod utility;
mod values;

use abort::Abort;
use preempt::AtStake;

use alloc::vec::Vec;
use core::hint::select_unpredictable;

use super::Scratch;
use super::leaf::{self, call_site};
use super::transcribing::Transcribing;
use crate::agent::{Agent, Environment};
use crate::arena::{AlarmPage, Cursor, Stale};
use crate::format::{Id, NodeId};
use crate::plan::{Code, Link, NodePlan, ScopeId, Step, Traced};
use crate::record::Cue;
use crate::table::Span;
use crate::values::{Raw, Time};
use crate::{Host, Outcome};

pub struct Walk<'a, H> {
    pub agent: Agent<'a>,
    pub scratch: &'a mut Scratch,
    /// Whether a lane may be resumed at its cursor's block. Those take it that no deadline has
    /// passed, and have no notes.
    pub takes_blocks: bool,
    host: &'a mut H,
    /// The plan's, or if the agent `is_traced`, those with notes.
    pub nodes: &'a [NodePlan],
    steps: &'a [Step],
    pub is_traced: bool,
    alarms: Option<&'a mut AlarmPage>,
    /// What was stale when the tick began.
    stale: Stale,
    /// The scope of the expression being evaluated.
    scope: ScopeId,
    /// The scope of the latest effect. Most ticks have no other, and never touch the list.
    latest_effect: ScopeId,
    at_stake: AtStake,
    /// The outermost loop whose round began in this tick.
    fresh_round: Span<NodeId>,
    /// The outermost cooldown that was entered since an action was started or an instant called.
    untried: Span<NodeId>,
    /// The node whose handler is being ticked inside another tick; the root if there is none.
    handling: NodeId,
    /// Whether that tick is all that the handler gets, so that nothing in it is held.
    is_forced: bool,
    /// The rounds that `loop`s have added in this frame.
    rounds: u32,
    /// Whether a `skip` has been ticked.
    skipped: bool,
    /// Whether the agent has had a tick in this frame before the one in hand.
    is_further: bool,
    /// Whether the host has failed to give an answer that the step in hand needs.
    lacks_answer: bool,
}

impl<'a, H: Host> Walk<'a, H> {
    #[inline(always)]
    pub fn new(
        agent: Agent<'a>,
        host: &'a mut H,
        scratch: &'a mut Scratch,
        alarms: Option<&'a mut AlarmPage>,
    ) -> Self {
        scratch.in_hand = agent.slot() as u32;
        scratch.tick += 1;
        Self {
            nodes: &agent.plan().nodes,
            steps: &agent.plan().steps,
            is_traced: false,
            agent,
            scratch,
            takes_blocks: true,
            host,
            alarms,
            stale: Stale::ALL,
            scope: ScopeId::NONE,
            latest_effect: ScopeId::NONE,
            at_stake: AtStake::NONE,
            fresh_round: Span::default(),
            untried: Span::default(),
            handling: NodeId::ROOT,
            is_forced: false,
            rounds: 0,
            skipped: false,
            is_further: false,
            lacks_answer: false,
        }
    }

    /// Has this walk take the steps that have notes.
    pub fn take_steps_of(&mut self, traced: &'a Traced) {
        (self.nodes, self.steps, self.is_traced) = (&traced.nodes, &traced.steps, true);
        self.takes_blocks = false;
    }

    /// Has `work` done by a new walk with the same steps, and gives the cues of its calls too.
    pub fn transcribing<R>(
        &mut self,
        work: impl FnOnce(&mut Walk<'_, Transcribing<'_>>) -> R,
    ) -> (R, Vec<Cue>) {
        let Self { nodes, steps, is_traced, takes_blocks, .. } = *self;
        let Self { agent, scratch, host, alarms, .. } = self;
        let mut host = Transcribing::new(&mut **host, agent.world);
        let walk = Walk::new(agent.reborrow(), &mut host, scratch, alarms.as_deref_mut());
        (work(&mut Walk { nodes, steps, is_traced, takes_blocks, ..walk }), host.cues)
    }

    /// Forgets what belonged to the agent's last tick, before another in the same frame.
    pub fn begin_further_tick(&mut self) {
        self.scratch.tick += 1;
        (self.fresh_round, self.untried) = Default::default();
        (self.latest_effect, self.skipped, self.is_further) = (ScopeId::NONE, false, true);
        self.takes_blocks = false;
    }

    /// [`run`](Self::run), for its rare callers: they share one copy of it.
    #[inline(never)]
    pub fn run_apart(&mut self, link: Link) {
        self.run(link);
    }

    /// Runs steps from `link` to the end of the tick, then marks what the next one has to repeat.
    /// That is left undone after a handler's tick, which is inside another.
    #[inline(always)]
    pub fn run(&mut self, mut link: Link) {
        let plan = self.agent.plan();
        let (steps, mut visits) = (self.steps, 0);
        while link != Link::STOP {
            link = match steps[link.index()] {
                Step::Stop => break,
                Step::End(outcome) => {
                    self.end(outcome);
                    break;
                }
                Step::Goto(next) => next,
                Step::Test { term, node, running, yes, no } => {
                    match self.evaluate(term, self.node(node).own) {
                        Some(answer) if answer.get() => yes,
                        Some(_) => no,
                        None => self.give_up(node, running),
                    }
                }
                Step::Once { test, fresh, spent, .. } => {
                    link = if self.needs_retest(test) { spent } else { fresh };
                    continue;
                }
                Step::Spend { test, next } => {
                    self.spend(test);
                    link = next;
                    continue;
                }
                Step::Retest { term, node, running, yes, no } => match self.retest(term, node) {
                    Some(true) => yes,
                    Some(false) => no,
                    None => self.give_up(node, running),
                },
                Step::Ask { site, node, running, yes, no } => {
                    match self.call(node, site, leaf::ask) {
                        Some(answer) => select_unpredictable(answer, yes, no),
                        None => self.give_up(node, running),
                    }
                }
                Step::Bits { gate, yes, no } => {
                    select_unpredictable(self.agent.row.passes(gate), yes, no)
                }
                Step::Within { column, interval, yes, no } => {
                    select_unpredictable(interval.contains(self.agent.read(column).word()), yes, no)
                }
                Step::Rerun { scope, next } => {
                    self.effect(scope);
                    link = next;
                    continue;
                }
                Step::Note { node, note, next } => {
                    self.trace(|tracer, agent| tracer.note(agent, node, note));
                    link = next;
                    continue;
                }

                Step::Unwind { above, next } => {
                    self.abort_below(above, Abort::By(above));
                    next
                }
                Step::GiveUp { node, running } => self.give_up(node, running),

                Step::Start(node) => self.start(node),
                Step::Poll(node) => self.poll(node),
                Step::Instant { node, site } => self.instant(node, site),
                Step::Become(node) => self.begin_becoming(node),
                Step::Hold(node) => self.hold(node),
                Step::Wait { node, least, most } => self.wait(node, least, most),
                Step::Waiting(node) => self.waiting(node),
                Step::Set { node, key, value } => self.set(node, key, value),
                Step::Adjust { node, key, keep, add } => self.adjust(node, key, keep, add),
                Step::SetTimer { node, key, value } => self.set_timer(node, key, value),
                Step::SetList { node, key, edit } => self.set_list(node, key, edit),
                Step::NextItem { node, item, list, first } => {
                    self.next_item(node, item, list, first)
                }
                Step::Send { node, event, fields, audience } => {
                    self.send(node, event, fields, audience)
                }

                Step::Below(node) => self.below(node),
                Step::Challenge { owner, next } => {
                    self.put_at_stake(owner);
                    next
                }
                Step::Offer { owner, child, gate, open, closed } => {
                    match self.return_to_running(owner, child) {
                        Some(link) => link,
                        None => select_unpredictable(self.agent.row.passes(gate), open, closed),
                    }
                }
                Step::Scan { scan, from } => {
                    plan.scans[scan].next(from, |word| self.agent.row.bits(word))
                }
                Step::Decide { owner, runs, next } => self.decide(owner, runs, next),
                Step::Branch { node, branch, next } => self.branch(node, branch, next),
                Step::Restart(node) => self.restart(node),
                Step::Rank { node, scores, wide, resumed, settle } => {
                    match self.rank(node, scores, wide, resumed) {
                        Some(()) => self.best(node, wide, settle),
                        None => self.give_up(node, resumed),
                    }
                }
                Step::NextBest { node, after, wide, settle } => {
                    self.next_best(node, after, wide, settle)
                }

                Step::Parallel { node, count, children } => self.parallel(node, count, children),
                Step::Race(node) => self.fork(node),
                Step::Recount(node) => self.recount(node),
                Step::Lane { child, next } => self.lane(child, next),
                Step::Join { child, outcome, children, next } => {
                    self.join(child, outcome, children, next)
                }
                Step::Win { child, outcome } => {
                    self.close(plan.nodes[child].parent, child, outcome)
                }
                Step::Continue(node) => self.running(node),

                Step::Cycle(node) | Step::Reenter(node) => self.take_turn_of(node),
                Step::Draw { node, weights } => self.draw(node, weights),
                Step::Shuffle { node, children, next } => self.shuffle(node, children, next),
                Step::Deal { node, children, exhausted } => self.deal(node, children, exhausted),

                Step::Count { node, count, next } => self.count(node, count, next),
                Step::Round(node) => self.round(node),
                Step::Again { node, counter, done } => self.again(node, counter, done),
                Step::Timeout { node, time } => self.timeout(node, time),
                Step::Expire(node) => self.expire(node),
                Step::Refuse(node) => self.refuse(node),
                Step::Service { node, site, period, most } => {
                    self.service(node, site, [period, most])
                }
                Step::Serve { node, site } => self.serve(node, site),
                Step::Defer { node, site } => self.defer(node, site),
                Step::Cooldown { node, time } => self.cooldown(node, time),
                Step::Claim { claim, thing, places } => self.enter_claim(claim, thing, places),
                Step::Claiming(node) => self.resume_claim(node),
                Step::Leave { node, outcome } => self.leave(node, outcome),

                Step::Skip(node) => self.skip(node),
                Step::Pause(node) => self.pause(node),
                Step::Unpause(node) => self.unpause(node),
                Step::Handled { node, status } => self.handled(node, status),
                Step::Spin(node) => self.spin(node),
                Step::Credit(node) => self.credit(node),
                Step::CreditAll => self.credit_all(),
                Step::ForHolds { node, task, next } => self.do_task(node, task, next),
            };
            visits += 1;
        }
        self.scratch.stats.visits += visits;
        if self.scratch.choices.has_unwritten() {
            self.write_standings();
        }
        if self.handling != NodeId::ROOT {
            return;
        }
        debug_assert!(
            self.at_stake.is_none(),
            "a tick either aborts a preempted child or goes back to it"
        );
        debug_assert!(!self.lacks_answer, "the step that lacked an answer has given up");
        // No scope around the cursor is live, so an effect just there needs no search.
        let cursor = self.agent.row.cursor(plan.layout.first_lane);
        if cursor.is_idle() || plan.nodes[cursor.node()].outer != self.latest_effect {
            self.agent.rerun(self.latest_effect);
        }
        while let Some(scope) = self.scratch.effects.pop() {
            self.agent.rerun(scope);
        }
    }

    fn end(&mut self, outcome: Outcome) {
        self.agent.row.set_cursor(self.agent.plan().layout.first_lane, Cursor::IDLE.ended(outcome));
        if self.agent.world.options.report_ends && !self.is_becoming() {
            match outcome {
                Outcome::Failure if self.skipped => self.host.root_skipped(self.agent.id()),
                _ => self.host.root_ended(self.agent.id(), outcome),
            }
            self.effect(ScopeId::TREE);
        }
    }

    /// Notes that something happened in `scope` which may happen again, or differently, if the
    /// next tick runs that scope. Whether it will is known only when this one is over.
    #[inline(always)]
    pub fn effect(&mut self, scope: ScopeId) {
        let earlier = core::mem::replace(&mut self.latest_effect, scope);
        if earlier != scope && earlier != ScopeId::NONE {
            self.scratch.effects.push(earlier);
        }
    }

    /// Drops the effects of calls that were not part of a tick, and forgets which tests held in them.
    pub fn forget_effects(&mut self) {
        self.scratch.tick += 1;
        self.latest_effect = ScopeId::NONE;
        self.scratch.effects.clear();
    }

    #[inline(always)]
    pub fn set_alarm(&mut self, time: Time) {
        if let Some(alarms) = &mut self.alarms {
            alarms.set(self.agent.slot(), time);
        }
    }

    #[inline(always)]
    fn node(&self, node: NodeId) -> &'a NodePlan {
        &self.nodes[node.index()]
    }

    /// The way into a node's first child.
    #[inline(always)]
    fn body(&self, node: NodeId) -> Link {
        self.node(node.next()).enter
    }

    /// The value of `code`, unless the host has failed to give an answer that it needs.
    #[inline(always)]
    fn evaluate(&mut self, code: Code, scope: ScopeId) -> Option<Raw> {
        self.scope = scope;
        let value = self.value(code);
        self.answered().map(|()| value)
    }

    /// Evaluates a node's duration. A negative one counts as zero.
    #[inline(always)]
    fn duration(&mut self, node: NodeId, code: Code) -> Option<Time> {
        Some(self.evaluate(code, self.node(node).own)?.get::<Time>().max(0))
    }
}
