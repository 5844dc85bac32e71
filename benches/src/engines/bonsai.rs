//! bonsai-bt, with a `BT` for each agent.
//!
//! It has two ways to keep a guard alive while an action runs. `While` holds its place in the
//! tree, so it needs guards that exclude each other; `.memory(false)` starts from the first child
//! at every tick. Neither is always the faster, so both are measured.

use bonsai_bt::{ActionArgs, BT, Behavior, Event, RUNNING, Status, UpdateArgs};

use super::Keys;
use crate::harness::{ActionId, DT, Herd, Journal, KeyWrite, Work};

/// Keys that can answer a tree's guards.
pub(crate) trait Guards: Keys {
    type Guard: Copy;

    fn holds(&self, guard: Self::Guard) -> bool;
}

#[derive(Clone, Copy)]
pub(crate) enum Leaf<G> {
    /// Succeeds if the guard holds.
    Check(G),
    /// Runs while the guard holds, as the condition of a `While` must.
    Hold(G),
    /// An action that never ends.
    Act(ActionId),
    /// The same, with work for the host at every tick.
    Update(ActionId),
}

pub(crate) type Tree<G> = Behavior<Leaf<G>>;

pub(crate) fn check<G>(guard: G) -> Tree<G> {
    Behavior::Action(Leaf::Check(guard))
}

pub(crate) fn act<G>(action: ActionId) -> Tree<G> {
    Behavior::Action(Leaf::Act(action))
}

pub(crate) fn while_holds<G>(guard: G, body: Tree<G>) -> Tree<G> {
    Behavior::While(Box::new(Behavior::Action(Leaf::Hold(guard))), vec![body])
}

/// A branch of a [`reactive_selector`].
pub(crate) fn guarded<G>(guard: G, body: Tree<G>) -> Tree<G> {
    reactive_sequence(vec![check(guard), body])
}

pub(crate) fn reactive_sequence<G>(children: Vec<Tree<G>>) -> Tree<G> {
    Behavior::Sequence(children).memory(false)
}

pub(crate) fn reactive_selector<G>(children: Vec<Tree<G>>) -> Tree<G> {
    Behavior::Select(children).memory(false)
}

struct Blackboard<K> {
    keys: K,
    /// bonsai-bt tells nobody of a start or an abort, so the leaves work them out from this.
    action: Option<ActionId>,
}

pub(crate) struct BonsaiHerd<K: Guards> {
    agents: Vec<BT<Leaf<K::Guard>, Blackboard<K>>>,
}

impl<K: Guards> BonsaiHerd<K> {
    pub fn new(agents: usize, keys: K, tree: Tree<K::Guard>) -> Self {
        let agent = |_| BT::new(tree.clone(), Blackboard { keys: keys.clone(), action: None });
        Self { agents: (0..agents).map(agent).collect() }
    }
}

impl<K: Guards> Herd<[KeyWrite]> for BonsaiHerd<K> {
    fn frame(&mut self, writes: &[KeyWrite], journal: &mut Journal) -> Option<Work> {
        for write in writes {
            self.agents[write.agent as usize].blackboard_mut().keys.write(write.key, write.value);
        }
        let event = Event::from(UpdateArgs { dt: DT.as_secs_f64() });
        for (agent, tree) in (0..).zip(&mut self.agents) {
            let mut leaf = |args: ActionArgs<_, Leaf<K::Guard>>, board: &mut Blackboard<K>| {
                match *args.action {
                    Leaf::Check(guard) if board.keys.holds(guard) => {
                        return (Status::Success, args.dt);
                    }
                    Leaf::Hold(guard) if board.keys.holds(guard) => {}
                    Leaf::Check(_) | Leaf::Hold(_) => return (Status::Failure, args.dt),
                    Leaf::Act(action) | Leaf::Update(action) if board.action != Some(action) => {
                        journal.switch(agent, board.action.replace(action), action);
                    }
                    Leaf::Act(_) => {}
                    Leaf::Update(_) => journal.update(agent, DT),
                }
                RUNNING
            };
            tree.tick(&event, &mut leaf);
            // A `Select` of `While`s only moves forward. If it runs out, the branch to take is
            // an earlier one.
            if tree.is_finished() {
                tree.reset_bt();
                tree.tick(&event, &mut leaf);
            }
        }
        None
    }
}
