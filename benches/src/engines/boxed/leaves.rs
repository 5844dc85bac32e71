//! Nodes without children.

use std::time::Duration;

use super::{Context, Node, Status, Tree, nanos};
use crate::harness::{ActionId, DT};

pub(crate) fn action<K>(id: impl Into<ActionId>) -> Tree<K> {
    action_with(id, |_| 0)
}

pub(crate) fn action_with<K>(
    id: impl Into<ActionId>,
    argument: impl Fn(&K) -> u8 + 'static,
) -> Tree<K> {
    Box::new(Action::<_, false> { id: id.into(), argument, ticket: None })
}

pub(crate) fn updating_action<K>(id: ActionId) -> Tree<K> {
    Box::new(Action::<_, true> { id, argument: |_: &K| 0, ticket: None })
}

struct Action<F, const UPDATES: bool> {
    id: ActionId,
    argument: F,
    /// While it runs: which of the agent's starts was this node's.
    ticket: Option<u32>,
}

impl<K, F: Fn(&K) -> u8, const UPDATES: bool> Node<K> for Action<F, UPDATES> {
    fn tick(&mut self, context: &mut Context<'_, K>) -> Status {
        let Context { keys, mind, agent, journal, .. } = context;
        if self.ticket.is_none() {
            // The host must hear of the abort first, though the branch that loses is aborted
            // only once this one has won.
            if let Some(old) = mind.action.replace(self.id) {
                journal.abort(*agent, old);
            }
            journal.start(*agent, self.id, (self.argument)(keys));
            mind.starts += 1;
            mind.status = Status::Running;
            self.ticket = Some(mind.starts);
        } else if mind.status != Status::Running {
            self.ticket = None;
        } else if UPDATES {
            journal.update(*agent, DT);
        }
        mind.status
    }

    fn abort(&mut self, context: &mut Context<'_, K>) {
        if self.ticket.take() == Some(context.mind.starts) && context.mind.action.take().is_some() {
            context.journal.abort(context.agent, self.id);
        }
    }
}

pub(crate) fn check<K>(test: impl Fn(&K) -> bool + 'static) -> Tree<K> {
    Box::new(Instant(move |keys: &mut K| test(keys)))
}

pub(crate) fn set<K>(write: impl Fn(&mut K) + 'static) -> Tree<K> {
    Box::new(Instant(move |keys: &mut K| {
        write(keys);
        true
    }))
}

struct Instant<F>(F);

impl<K, F: Fn(&mut K) -> bool> Node<K> for Instant<F> {
    fn tick(&mut self, context: &mut Context<'_, K>) -> Status {
        if self.0(context.keys) { Status::Success } else { Status::Failure }
    }
}

pub(crate) fn wait<K>(time: Duration) -> Tree<K> {
    Box::new(Wait { least: nanos(time), most: None, deadline: None })
}

pub(crate) fn wait_between<K>(least: Duration, most: Duration) -> Tree<K> {
    Box::new(Wait { least: nanos(least), most: Some(nanos(most)), deadline: None })
}

struct Wait {
    least: u64,
    /// Only for a wait that is drawn.
    most: Option<u64>,
    deadline: Option<u64>,
}

impl<K> Node<K> for Wait {
    fn tick(&mut self, context: &mut Context<'_, K>) -> Status {
        let deadline = *self.deadline.get_or_insert_with(|| {
            let draw = |most| context.mind.random.between(self.least, most);
            context.now + self.most.map_or(self.least, draw)
        });
        if context.now < deadline {
            return Status::Running;
        }
        self.deadline = None;
        Status::Success
    }

    fn abort(&mut self, _: &mut Context<'_, K>) {
        self.deadline = None;
    }
}
