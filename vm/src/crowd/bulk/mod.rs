//! Input in bulk. A crowd does not fit in the cache, so these are all about overlapping misses.

mod columns;
mod kernels;
mod route;
mod sweep;
mod writes;

pub use route::{Route, Write};

use super::Crowd;
use crate::arena::Row;
use crate::{AgentId, Error, Event, Outcome, Ticket, Value, simd};

/// How many items ahead of a batch their agents' rows are fetched.
const LOOK_AHEAD: usize = 32;

impl Crowd {
    /// Sends an event to many agents, each with its own fields.
    ///
    /// A send that is refused does not stop the others; the error names the first.
    pub fn send_many<'f>(
        &mut self,
        sends: impl IntoIterator<Item = (AgentId, &'f [Value])>,
        event: Event,
    ) -> Result<(), Error> {
        let mut result = Ok(());
        self.each_fetched(
            sends.into_iter().enumerate(),
            |(_, (agent, _))| *agent,
            |crowd, (index, (agent, fields))| {
                keep_first(&mut result, index, crowd.send(agent, event, fields));
            },
        );
        result
    }

    /// [`finish`](Self::finish)es many actions, and returns how many had not already ended.
    #[inline]
    pub fn finish_many(&mut self, results: impl IntoIterator<Item = (Ticket, Outcome)>) -> usize {
        let mut count = 0;
        self.each_fetched(
            results.into_iter(),
            |(ticket, _)| ticket.agent,
            #[inline(always)]
            |crowd, (ticket, outcome)| count += usize::from(crowd.finish(ticket, outcome)),
        );
        count
    }

    /// Applies each item in order, some time after asking for its agent's row.
    #[inline(always)]
    fn each_fetched<T: Copy>(
        &mut self,
        items: impl Iterator<Item = T>,
        agent: impl Fn(&T) -> AgentId,
        mut apply: impl FnMut(&mut Self, T),
    ) {
        let (mut queue, mut next) = ([None; LOOK_AHEAD], 0);
        for item in items {
            let slot = agent(&item).slot();
            simd::prefetch(&self.generations, slot);
            Row::prefetch(&self.rows, self.world.plan.layout.stride, slot);
            if let Some(due) = queue[next].replace(item) {
                apply(self, due);
            }
            next = (next + 1) % LOOK_AHEAD;
        }
        queue.rotate_left(next);
        queue.into_iter().flatten().for_each(|item| apply(self, item));
    }
}

fn keep_first(result: &mut Result<(), Error>, index: usize, item: Result<(), Error>) {
    if result.is_ok() {
        *result = item.map_err(|error| error.in_batch(index));
    }
}
