//! Orders things that refer to each other (files, constants, trees), without recursion.

use treeherd_vm::format::limits::DIAGNOSTICS;

use crate::source::Span;

/// One thing's reference to another.
#[derive(Clone, Copy)]
pub struct Edge {
    pub to: usize,
    pub span: Span,
}

/// References that lead back to where they began.
pub struct Cycle<'a> {
    /// The things on it. The last refers to the first.
    members: &'a [usize],
    /// That last reference.
    pub span: Span,
}

impl Cycle<'_> {
    /// Its [`route`], given the name of each thing.
    pub fn route<'n>(&self, name: impl Fn(usize) -> &'n str) -> String {
        route(self.members.iter().map(|&at| name(at)))
    }
}

/// The way round a cycle, as in `A -> B -> A`, with the middle of a long one left out.
pub fn route<'n>(mut members: impl Iterator<Item = &'n str>) -> String {
    const SHOWN: usize = 8;
    let mut names: Vec<&str> = members.by_ref().take(SHOWN).collect();
    names.extend(members.next().map(|_| "..."));
    names.extend(names.first().copied());
    names.join(" -> ")
}

/// Every index of `edges`, each after those that it refers to. A reference that would close a
/// cycle is not followed, and is given to `on_cycle` for as long as an error might be shown for it.
pub fn dependencies_first(
    edges: &[impl AsRef<[Edge]>],
    mut on_cycle: impl FnMut(Cycle),
) -> Vec<usize> {
    #[derive(Clone, Copy)]
    enum Visit {
        Due,
        Open { depth: usize, next_edge: usize },
        Done,
    }

    let mut visits = vec![Visit::Due; edges.len()];
    let (mut order, mut path) = (Vec::with_capacity(edges.len()), Vec::new());
    let mut cycles = 0;
    for start in 0..edges.len() {
        path.push(start);
        while let Some(&at) = path.last() {
            match &mut visits[at] {
                visit @ Visit::Due => *visit = Visit::Open { depth: path.len() - 1, next_edge: 0 },
                Visit::Done => drop(path.pop()),
                Visit::Open { next_edge, .. } => {
                    let Some(&Edge { to, span }) = edges[at].as_ref().get(*next_edge) else {
                        visits[at] = Visit::Done;
                        order.push(at);
                        continue;
                    };
                    *next_edge += 1;
                    match visits[to] {
                        Visit::Open { .. } if cycles > DIAGNOSTICS => {}
                        Visit::Open { depth, .. } => {
                            cycles += 1;
                            on_cycle(Cycle { members: &path[depth..], span });
                        }
                        _ => path.push(to),
                    }
                }
            }
        }
    }
    order
}
