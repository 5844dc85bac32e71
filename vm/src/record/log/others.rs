//! Logs what a chosen agent has to do with others.

use alloc::collections::{BTreeMap, BTreeSet, VecDeque};
use alloc::vec::Vec;

use super::Journal;
use crate::agent::Agent;
use crate::format::{EventId, KeyId, NodeId, Op};
use crate::plan::{Bid, Claim, Stage};
use crate::record::{ClaimQueue, Fact, Origin, Relations, Rivals, Standing};
use crate::values::{Raw, Thing};
use crate::world::{Claimant, World};
use crate::{AgentId, Type};

/// The journal's copy of these things, for a tree that involves others.
#[derive(Default)]
pub struct Others {
    relations: Relations,
    /// The references among the fields of the events that were delivered last.
    fields: BTreeMap<(EventId, u8), Raw>,
    /// The most references that one read goes through: two for `leader.target.pos`.
    reach: usize,
    /// Whether nothing that `relations.seen` hangs on has changed since it was worked out.
    pub has_looked: bool,
}

impl Others {
    pub fn new(world: &World) -> Self {
        let exprs = world.tree_def().nodes.iter().flat_map(|node| node.kind.exprs());
        let is_step =
            |op: &&Op| matches!(op, Op::Remote(key) if world.module().keys[*key].ty == Type::Agent);
        let steps = exprs.map(|expr| expr.iter().filter(is_step).count());
        Self { reach: 1 + steps.max().unwrap_or(0), ..Self::default() }
    }

    /// Moves on by one fact.
    pub fn apply(&mut self, fact: Fact) {
        self.relations.apply(fact);
        self.has_looked &=
            !matches!(fact, Fact::Wrote { .. } | Fact::Item { .. } | Fact::Cleared { .. });
    }
}

/// The despawn that has made a value go from `old` to `new`, if one has.
pub fn despawn(world: &World, ty: Type, [old, new]: [Raw; 2]) -> Option<Origin> {
    let is_cleared = new == Raw::ZERO && world.roster.current(ty, old) != old;
    is_cleared.then(|| Origin::Despawn(old.word()))
}

fn group_of(agent: &Agent<'_>) -> Option<u32> {
    agent.group().map(|group| group.index() as u32)
}

impl Journal {
    /// Notes who an agent is that has just arrived, and its group.
    pub(super) fn introduce(&mut self, agent: &Agent<'_>) {
        let Some(others) = &mut self.others else { return };
        (others.fields, others.has_looked) = (BTreeMap::new(), false);
        self.add(Fact::Is(agent.id()));
        group_of(agent).into_iter().for_each(|group| self.add(Fact::IsIn(group)));
    }

    /// Notes a move to another group, and says if there was one.
    pub(super) fn catch_up_on_group(&mut self, agent: &Agent<'_>) -> bool {
        let has_moved =
            self.others.as_ref().is_some_and(|it| it.relations.group != group_of(agent));
        if has_moved {
            self.add(Fact::Moved(group_of(agent)));
        }
        has_moved
    }

    /// Keeps the references among the fields of an `event` that has just been delivered, and says if
    /// it has any.
    pub(super) fn keep_references(&mut self, agent: &Agent<'_>, event: EventId) -> bool {
        let Some(others) = &mut self.others else { return false };
        let (defs, columns) =
            (&agent.world.module().events[event].fields, agent.plan().event(event));
        let fields = defs.iter().zip(columns.fields.ids()).zip(0..=u8::MAX);
        let references = fields.filter(|((def, _), _)| def.ty == Type::Agent);
        others.fields.extend(references.map(|((_, column), at)| ((event, at), agent.read(column))));
        others.has_looked = false;
        defs.iter().any(|def| def.ty == Type::Agent)
    }

    /// Notes those of them that a despawn has cleared since.
    pub(super) fn catch_up_on_fields(&mut self, agent: &Agent<'_>) {
        let Some(others) = &mut self.others else { return };
        let mut cleared = Vec::new();
        for (&(event, index), value) in &mut others.fields {
            let now =
                agent.plan().event(event).fields.ids().nth(index.into()).map(|it| agent.read(it));
            if *value != Raw::ZERO && now == Some(Raw::ZERO) {
                *value = Raw::ZERO;
                cleared.push(Fact::Cleared { event, index });
            }
        }
        cleared.into_iter().for_each(|fact| self.add(fact));
    }

    pub fn look_at_others(&mut self, agent: &Agent<'_>) {
        let Some(others) = self.others.as_deref_mut().filter(|it| !it.has_looked) else { return };
        let (world, keys) = (agent.world, &agent.world.module().keys);
        let remotes = &agent.plan().references.remotes;
        let holds_agents = |key: KeyId| keys[key].ty == Type::Agent && !remotes.is_empty();
        let single = keys.ids().filter(|&key| holds_agents(key) && keys[key].capacity().is_none());
        let items = keys.ids().filter(|&key| holds_agents(key)).flat_map(|key| &self.items[key]);
        let own = agent.plan().references.myself.map(|column| agent.read(column));
        let known = own.into_iter().chain(single.map(|key| self.keys[key]));
        let known = known.chain(others.fields.values().chain(items).copied());

        let mut pending = VecDeque::from_iter(known.map(|who| (who, others.reach)));
        let (mut visited, mut seen) = (BTreeSet::new(), BTreeMap::new());
        while let Some((who, reach)) =
            pending.pop_front().filter(|_| visited.len() < Relations::MOST_SEEN)
        {
            let slot = who.get::<Option<AgentId>>().map(|it| it.slot() as u32);
            let Some(slot) = slot.filter(|&slot| visited.insert(slot)) else { continue };
            for (key, value) in
                remotes.iter().filter_map(|it| Some((it.key, world.remote(who, it.key)?)))
            {
                seen.insert((slot, key), value);
                pending.extend((reach > 1 && holds_agents(key)).then_some((value, reach - 1)));
            }
        }
        let before = &others.relations.seen;
        let lost = before.keys().filter(|it| !seen.contains_key(it));
        let lost = lost.map(|&(slot, key)| Fact::LostSight { slot, key });
        let new = seen.iter().filter(|&(place, value)| before.get(place) != Some(value));
        let new = new.map(|(&(slot, key), &value)| Fact::Saw { slot, key, value });
        Vec::from_iter(lost.chain(new)).into_iter().for_each(|fact| self.add_value(world, fact));
        self.others.iter_mut().for_each(|others| others.has_looked = true);
    }

    pub fn look_at_claims(&mut self, agent: &Agent<'_>) {
        for plan in agent.plan().claims.iter() {
            let (thing, standing) = match agent.plan().claim_of(agent.row, plan) {
                Some(Claim { thing, stage: Stage::Waiting, .. }) => (thing, Standing::Waiting),
                Some(Claim { thing, stage: Stage::Granted, .. }) => (thing, Standing::Granted),
                Some(Claim { thing, stage: Stage::Refused, .. }) => (thing, Standing::Denied),
                None => match plan.denial(agent.row).filter(|it| it.bid != Bid::None) {
                    Some(denial) => (denial.thing, standing_of(denial.bid)),
                    None => continue,
                },
            };
            self.note_queue(agent, plan.node, thing, standing);
        }
    }

    pub fn note_denial(&mut self, agent: &Agent<'_>, node: NodeId) {
        if let Some(denial) = agent.plan().claim_at(node).and_then(|plan| plan.denial(agent.row)) {
            self.note_queue(agent, node, denial.thing, standing_of(denial.bid));
        }
    }

    fn note_queue(&mut self, agent: &Agent<'_>, node: NodeId, thing: Thing, standing: Standing) {
        let claims = &agent.world.claims;
        let is_other = |it: &Claimant| (it.agent.slot(), it.node) != (agent.slot(), node);
        let slot = |it: Claimant| it.agent.slot() as u32;
        let holders = Rivals::new(claims.holders(thing).filter(is_other).map(slot));
        let waiters =
            claims.waiters(thing).take_while(|it| standing != Standing::Granted && is_other(it));
        let queue = ClaimQueue { thing, standing, holders, ahead: Rivals::new(waiters.map(slot)) };
        if self.others.as_ref().is_some_and(|it| it.relations.queues.get(&node) != Some(&queue)) {
            queue.facts(node).for_each(|fact| self.add(fact));
        }
    }
}

fn standing_of(bid: Bid) -> Standing {
    match bid {
        Bid::None | Bid::Watching(_) => Standing::Denied,
        Bid::Standing(_) => Standing::Bidding,
        Bid::Reserved(_) => Standing::Granted,
    }
}
