//! Nodes around a body.

use std::time::Duration;

use super::{Context, Node, Status, Tree, nanos};

pub(crate) fn when<K: 'static>(test: impl Fn(&K) -> bool + 'static, body: Tree<K>) -> Tree<K> {
    Branch::<K, _, true>::boxed(test, body, None)
}

pub(crate) fn when_else<K: 'static>(
    test: impl Fn(&K) -> bool + 'static,
    body: Tree<K>,
    otherwise: Tree<K>,
) -> Tree<K> {
    Branch::<K, _, true>::boxed(test, body, Some(otherwise))
}

pub(crate) fn if_then<K: 'static>(test: impl Fn(&K) -> bool + 'static, body: Tree<K>) -> Tree<K> {
    Branch::<K, _, false>::boxed(test, body, None)
}

pub(crate) fn if_else<K: 'static>(
    test: impl Fn(&K) -> bool + 'static,
    body: Tree<K>,
    otherwise: Tree<K>,
) -> Tree<K> {
    Branch::<K, _, false>::boxed(test, body, Some(otherwise))
}

struct Branch<K, F, const REACTIVE: bool> {
    test: F,
    /// The node for a false test, then the node for a true one.
    arms: [Option<Tree<K>>; 2],
    running: Option<bool>,
}

impl<K: 'static, F: Fn(&K) -> bool + 'static, const REACTIVE: bool> Branch<K, F, REACTIVE> {
    fn boxed(test: F, body: Tree<K>, otherwise: Option<Tree<K>>) -> Tree<K> {
        Box::new(Self { test, arms: [otherwise, Some(body)], running: None })
    }
}

impl<K, F: Fn(&K) -> bool, const REACTIVE: bool> Node<K> for Branch<K, F, REACTIVE> {
    fn tick(&mut self, context: &mut Context<'_, K>) -> Status {
        let holds = match self.running {
            Some(held) if !REACTIVE => held,
            _ => (self.test)(context.keys),
        };
        if self.running == Some(!holds) {
            self.abort(context);
        }
        let Some(arm) = &mut self.arms[usize::from(holds)] else { return Status::Failure };
        let status = arm.tick(context);
        self.running = (status == Status::Running).then_some(holds);
        status
    }

    fn abort(&mut self, context: &mut Context<'_, K>) {
        if let Some(arm) =
            self.running.take().and_then(|held| self.arms[usize::from(held)].as_mut())
        {
            arm.abort(context);
        }
    }
}

pub(crate) fn on<K: 'static>(event: impl Fn(&K) -> bool + 'static, body: Tree<K>) -> Tree<K> {
    Box::new(On { event, body, running: false })
}

struct On<K, F> {
    event: F,
    body: Tree<K>,
    running: bool,
}

impl<K, F: Fn(&K) -> bool> Node<K> for On<K, F> {
    fn tick(&mut self, context: &mut Context<'_, K>) -> Status {
        match ((self.event)(context.keys), self.running) {
            (false, false) => return Status::Failure,
            (true, true) => self.body.abort(context),
            _ => {}
        }
        let status = self.body.tick(context);
        self.running = status == Status::Running;
        status
    }

    fn abort(&mut self, context: &mut Context<'_, K>) {
        self.running = false;
        self.body.abort(context);
    }
}

pub(crate) fn force_success<K: 'static>(body: Tree<K>) -> Tree<K> {
    Box::new(ForceSuccess(body))
}

struct ForceSuccess<K>(Tree<K>);

impl<K> Node<K> for ForceSuccess<K> {
    fn tick(&mut self, context: &mut Context<'_, K>) -> Status {
        match self.0.tick(context) {
            Status::Running => Status::Running,
            _ => Status::Success,
        }
    }

    fn abort(&mut self, context: &mut Context<'_, K>) {
        self.0.abort(context);
    }
}

/// The body must not end in the tick that enters it; likewise for [`retry`] and [`cooldown`].
pub(crate) fn repeat<K: 'static>(rounds: u8, body: Tree<K>) -> Tree<K> {
    Box::new(Loop { body, rounds, again_on: Status::Success, done: 0 })
}

pub(crate) fn retry<K: 'static>(rounds: u8, body: Tree<K>) -> Tree<K> {
    Box::new(Loop { body, rounds, again_on: Status::Failure, done: 0 })
}

struct Loop<K> {
    body: Tree<K>,
    rounds: u8,
    again_on: Status,
    done: u8,
}

impl<K> Node<K> for Loop<K> {
    fn tick(&mut self, context: &mut Context<'_, K>) -> Status {
        let mut status = self.body.tick(context);
        if status == self.again_on && self.done + 1 < self.rounds {
            self.done += 1;
            status = self.body.tick(context);
        }
        if status != Status::Running {
            self.done = 0;
        }
        status
    }

    fn abort(&mut self, context: &mut Context<'_, K>) {
        self.done = 0;
        self.body.abort(context);
    }
}

pub(crate) fn timeout<K: 'static>(limit: Duration, body: Tree<K>) -> Tree<K> {
    Box::new(Timeout { body, limit: nanos(limit), deadline: None })
}

struct Timeout<K> {
    body: Tree<K>,
    limit: u64,
    deadline: Option<u64>,
}

impl<K> Node<K> for Timeout<K> {
    fn tick(&mut self, context: &mut Context<'_, K>) -> Status {
        let deadline = self.deadline.take().unwrap_or(context.now + self.limit);
        let status = self.body.tick(context);
        if status == Status::Running {
            if context.now >= deadline {
                self.body.abort(context);
                return Status::Failure;
            }
            self.deadline = Some(deadline);
        }
        status
    }

    fn abort(&mut self, context: &mut Context<'_, K>) {
        self.deadline = None;
        self.body.abort(context);
    }
}

pub(crate) fn cooldown<K: 'static>(time: Duration, body: Tree<K>) -> Tree<K> {
    Box::new(Cooldown { body, time: nanos(time), ready_at: 0 })
}

struct Cooldown<K> {
    body: Tree<K>,
    time: u64,
    ready_at: u64,
}

impl<K> Node<K> for Cooldown<K> {
    fn tick(&mut self, context: &mut Context<'_, K>) -> Status {
        if context.now < self.ready_at {
            return Status::Failure;
        }
        let status = self.body.tick(context);
        if status != Status::Running {
            self.ready_at = context.now + self.time;
        }
        status
    }

    fn abort(&mut self, context: &mut Context<'_, K>) {
        self.ready_at = context.now + self.time;
        self.body.abort(context);
    }
}
