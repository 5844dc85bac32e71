//! A batch of scattered writes, taken a chunk at a time so that their cache misses overlap.

use super::route::{Route, Write};
use crate::arena::Census;
use crate::simd::prefetch;
use crate::{AgentId, simd};

/// The writes in a chunk: enough that the first's memory has come by the time that it is needed.
const CHUNK: usize = 64;

/// A write whose key has been found.
#[derive(Clone, Copy)]
struct Located<'a> {
    route: &'a Route,
    agent: AgentId,
    value: [u32; 3],
    /// Where the agent's page starts.
    page: usize,
}

/// The arrays that writes go to.
pub struct Scatter<'a> {
    pub routes: &'a [Route],
    pub census: Census<'a>,
    pub cells: &'a mut [u32],
    /// How many writes have been made or refused.
    pub done: usize,
    /// The first that was refused, because its agent is gone.
    pub stale: Option<(usize, AgentId)>,
}

impl Scatter<'_> {
    /// Makes writes as far as one that has no route, and returns that.
    #[inline(always)]
    pub fn store(&mut self, writes: &mut impl Iterator<Item = Write>) -> Option<Write> {
        let Some(route) = self.routes.first() else { return writes.next() };
        let unused = Located { route, agent: AgentId::new(0, 1), value: [0; 3], page: 0 };
        let mut chunk = [unused; CHUNK];
        loop {
            let (count, other) = locate(writes, self.routes, self.census, self.cells, &mut chunk);
            let stale = simd::widest(
                #[inline(always)]
                || store_all(&chunk[..count], self.census, self.cells),
            );
            self.stale = self.stale.or(stale.map(|(index, agent)| (self.done + index, agent)));
            self.done += count;
            if count < CHUNK {
                return other;
            }
        }
    }
}

/// Fills `chunk` and asks for the memory that it needs, or stops short at the end or at a write
/// without a route.
#[inline(always)]
fn locate<'a>(
    writes: &mut impl Iterator<Item = Write>,
    routes: &'a [Route],
    census: Census<'_>,
    cells: &[u32],
    chunk: &mut [Located<'a>; CHUNK],
) -> (usize, Option<Write>) {
    for (count, located) in chunk.iter_mut().enumerate() {
        let Some(write) = writes.next() else { return (count, None) };
        let Some(route) = write.route(routes) else { return (count, Some(write)) };
        let (page, slot) = (route.page(write.agent.slot()), write.agent.slot());
        census.prefetch(write.agent);
        prefetch(cells, page.wrapping_add(route.cell(slot)));
        *located = Located { route, agent: write.agent, value: write.value, page };
    }
    (CHUNK, None)
}

/// Stores a chunk. Gives the first write whose agent is gone.
#[inline(always)]
fn store_all(
    chunk: &[Located<'_>],
    census: Census<'_>,
    cells: &mut [u32],
) -> Option<(usize, AgentId)> {
    let mut stale = None;
    for (index, &Located { route, agent, value, page }) in chunk.iter().enumerate() {
        if census.has(agent) {
            route.store(&mut cells[page..], agent.slot(), value);
        } else {
            first_stale(&mut stale, index, agent);
        }
    }
    stale
}

#[cold]
fn first_stale(stale: &mut Option<(usize, AgentId)>, index: usize, agent: AgentId) {
    stale.get_or_insert((index, agent));
}
