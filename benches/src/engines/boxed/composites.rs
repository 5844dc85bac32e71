//! Nodes with a list of children.

use super::{Context, Node, Status, Tree};

pub(crate) fn sequence<K: 'static>(children: impl Into<Box<[Tree<K>]>>) -> Tree<K> {
    List::<K, false>::boxed(children.into(), Status::Success)
}

pub(crate) fn selector<K: 'static>(children: impl Into<Box<[Tree<K>]>>) -> Tree<K> {
    List::<K, false>::boxed(children.into(), Status::Failure)
}

pub(crate) fn reactive_sequence<K: 'static>(children: impl Into<Box<[Tree<K>]>>) -> Tree<K> {
    List::<K, true>::boxed(children.into(), Status::Success)
}

pub(crate) fn reactive_selector<K: 'static>(children: impl Into<Box<[Tree<K>]>>) -> Tree<K> {
    List::<K, true>::boxed(children.into(), Status::Failure)
}

struct List<K, const REACTIVE: bool> {
    children: Box<[Tree<K>]>,
    /// The result that passes the turn to the next child.
    go_on: Status,
    running: Option<u16>,
}

impl<K: 'static, const REACTIVE: bool> List<K, REACTIVE> {
    fn boxed(children: Box<[Tree<K>]>, go_on: Status) -> Tree<K> {
        Box::new(Self { children, go_on, running: None })
    }
}

impl<K, const REACTIVE: bool> Node<K> for List<K, REACTIVE> {
    fn tick(&mut self, context: &mut Context<'_, K>) -> Status {
        let running = self.running.take().map(usize::from);
        let first = if REACTIVE { 0 } else { running.unwrap_or(0) };
        for index in first..self.children.len() {
            let status = self.children[index].tick(context);
            if status == self.go_on {
                continue;
            }
            if let Some(later) = running.filter(|&running| REACTIVE && running > index) {
                self.children[later].abort(context);
            }
            self.running = (status == Status::Running).then_some(index as u16);
            return status;
        }
        self.go_on
    }

    fn abort(&mut self, context: &mut Context<'_, K>) {
        if let Some(running) = self.running.take() {
            self.children[usize::from(running)].abort(context);
        }
    }
}

/// `weights` gives a weight for each child: none negative, and the last positive.
pub(crate) fn random<K: 'static, const N: usize>(
    weights: impl Fn(&K) -> [f64; N] + 'static,
    children: [Tree<K>; N],
) -> Tree<K> {
    Box::new(Draw { weights, children, running: None })
}

struct Draw<K, F, const N: usize> {
    weights: F,
    children: [Tree<K>; N],
    running: Option<usize>,
}

impl<K, F: Fn(&K) -> [f64; N], const N: usize> Node<K> for Draw<K, F, N> {
    fn tick(&mut self, context: &mut Context<'_, K>) -> Status {
        let child =
            self.running.unwrap_or_else(|| context.mind.random.pick((self.weights)(context.keys)));
        let status = self.children[child].tick(context);
        self.running = (status == Status::Running).then_some(child);
        status
    }

    fn abort(&mut self, context: &mut Context<'_, K>) {
        if let Some(running) = self.running.take() {
            self.children[running].abort(context);
        }
    }
}
