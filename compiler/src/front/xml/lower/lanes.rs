//! Controls with several running children: a `race`, in which a lane ends only to give the result.

use treeherd_vm::Outcome::Success;
use treeherd_vm::format::Kind;

use super::keys::{Key, Site};
use super::loops::keep_running;
use super::sketch::{Sketch, check, each_tick, nothing, race, running, selector, sequence};
use super::sketch::{in_case, until_success, wait_until, wrapped};
use super::skips::{Piece, track};
use crate::front::xml::expanded::{Port, Status};
use crate::model::{Expr, NodeKind};

/// `Parallel`.
pub fn parallel(
    site: &mut Site,
    successes: Port<i32>,
    failures: Port<i32>,
    children: Vec<Piece>,
) -> Piece {
    let count = children.len();
    if let (&Port::Fixed(successes), &Port::Fixed(failures)) = (&successes, &failures)
        && children.iter().all(|child| child.skip.is_none())
    {
        let (successes, failures) = (threshold(successes, count), threshold(failures, count));
        if successes > 0 && successes + failures > count {
            // A lone condition would be a monitor, and be asked again.
            let lanes = children.into_iter().map(|Piece { node, .. }| match node.facts.runs {
                true => node,
                false => wrapped(node),
            });
            return Sketch::new(NodeKind::Counted(Kind::Parallel, site.value(successes)), lanes)
                .into();
        }
        if (successes, failures) == (1, 1) {
            return race(children.into_iter().map(|child| child.node)).into();
        }
    }
    let ((successes, read_successes), (failures, read_failures)) =
        (Threshold::new(site, successes, count), Threshold::new(site, failures, count));
    let mut tally = Tally::new(site);
    let lanes = site.each_child(children, |site, _, child| {
        let (lane, count_skips) = tally.lane(site, child);
        let with_skips =
            (tally.successes.get() + tally.skips.clone()).reaches(successes.count.clone());
        let has_won = tally.successes.get().reaches(successes.count.clone())
            | successes.is_relative.clone() & with_skips;
        let has_lost = tally.failures.get().is(failures.count.clone())
            | (tally.failures.get() + successes.count.clone()).reaches(count + 1);
        let decided = each_tick(count_skips, wait_until(has_won.clone() | has_lost));
        [lane, sequence([decided, check(has_won)])]
    });
    tally.finish(site, sequence([read_successes, read_failures]), lanes, None)
}

/// `ParallelAll`.
pub fn parallel_all(site: &mut Site, max_failures: Port<i32>, children: Vec<Piece>) -> Piece {
    let count = children.len();
    let ((max_failures, read), mut tally) =
        (Threshold::new(site, max_failures, count), Tally::new(site));
    let lanes = site.each_child(children, |site, _, child| {
        let may_skip = child.skip.is_some();
        let (lane, count_skips) = tally.lane(site, child);
        [lane].into_iter().chain(may_skip.then(|| keep_running(count_skips)))
    });
    let are_over = (tally.successes.get() + &tally.failures + tally.skips.clone()).reaches(count);
    let verdict =
        sequence([wait_until(are_over), check(tally.failures.get().below(max_failures.count))]);
    tally.finish(site, read, lanes, Some(verdict))
}

/// A number of children, of which a negative one counts back from all.
fn threshold(written: i32, children: usize) -> usize {
    usize::try_from(written)
        .unwrap_or_else(|_| (children + 1).saturating_sub(written.unsigned_abs() as usize))
}

/// A [`threshold`] as it is in this tick.
struct Threshold {
    count: Expr,
    /// Whether it was written negative.
    is_relative: Expr,
}

impl Threshold {
    /// Also gives the node that reads it.
    fn new(site: &mut Site, port: Port<i32>, children: usize) -> (Self, Sketch) {
        match port {
            Port::Fixed(written) => {
                let count = site.value(threshold(written, children));
                (Self { count, is_relative: site.value(written < 0) }, nothing())
            }
            Port::Read(written) => {
                let (count, is_relative) = (site.counter("threshold"), site.flag("relative"));
                let counted_back = (written.clone() + (children + 1)).at_least(0);
                let read = sequence([
                    is_relative.set(written.clone().below(0)),
                    count.set_either(is_relative.get(), counted_back, written),
                ]);
                (Self { count: count.get(), is_relative: is_relative.get() }, read)
            }
        }
    }
}

/// What the children of a parallel control have given.
struct Tally {
    successes: Key,
    failures: Key,
    /// How many of the children so far were skipped in this tick. Each sum has its own key, since
    /// one that was counted up afresh in every tick would keep the agent awake.
    skips: Expr,
    children: usize,
    all_may_skip: bool,
}

impl Tally {
    fn new(site: &mut Site) -> Self {
        let (successes, failures) = (site.counter("successes"), site.counter("failures"));
        Self { successes, failures, skips: site.value(0), children: 0, all_may_skip: true }
    }

    /// The lane of the next child, and the node that must follow it in every tick to count skips.
    fn lane(&mut self, site: &mut Site, child: Piece) -> (Sketch, Sketch) {
        let (succeeded, failed) = (self.successes.increment(), self.failures.increment());
        self.children += 1;
        let Some(skipped) = child.test() else {
            self.all_may_skip = false;
            let ended = selector([sequence([child.node, succeeded]), failed]);
            return (sequence([ended, running()]), nothing());
        };
        let (is_idle, sum) = (site.flag("idle"), site.counter("skips"));
        let attempt = selector([
            sequence([track(child.node, &is_idle, skipped), in_case(!is_idle.get(), succeeded)]),
            sequence([is_idle.set(false), failed]),
        ]);
        let ended = until_success(sequence([attempt, check(!is_idle.get())]));
        let before = std::mem::replace(&mut self.skips, sum.get());
        (sequence([ended, running()]), sum.set_either(is_idle.get(), before.clone() + 1, before))
    }

    /// The whole control, which is skipped if all of its children are, ahead of the `verdict`.
    fn finish(
        self,
        site: &mut Site,
        read: Sketch,
        lanes: Vec<Sketch>,
        verdict: Option<Sketch>,
    ) -> Piece {
        let mut ways = vec![Piece::from(named_race(site, lanes))];
        if self.all_may_skip {
            let all_skipped = wait_until(self.skips.is(self.children));
            ways.push(site.constant(Status::Skipped).map(|skip| sequence([all_skipped, skip])));
        }
        ways.extend(verdict.map(Piece::from));
        site.either(ways, |mut ways| {
            let all = if ways.len() == 1 { ways.remove(0) } else { race(ways) };
            sequence([self.successes.set(0), self.failures.set(0), each_tick(read, all)])
        })
    }
}

/// `PipelineSequence`: a child's lane opens once the child before it has succeeded.
pub fn pipeline(site: &mut Site, mut children: Vec<Piece>) -> Piece {
    let (open, count) = (site.counter("open"), children.len());
    let all_may_skip = children.iter().all(|child| child.skip.is_some());
    let start = sequence([open.set(0), rearm(&mut children)]);
    let mut skips = Vec::new();
    let lanes = site.each_child(children, |site, position, child| {
        let body = match child.test().filter(|_| all_may_skip) {
            Some(skipped) => {
                let is_idle = site.flag("idle");
                skips.push(is_idle.get());
                track(child.node, &is_idle, skipped)
            }
            None => child.node,
        };
        let lane = match position + 1 {
            next if next == count => body,
            next => keep_running(sequence([body, open.set(open.get().at_least(next))])),
        };
        [sequence([wait_until(open.get().reaches(position)), lane])]
    });
    let all_skipped = skips.into_iter().reduce(|all, next| all & next);
    Piece::new(sequence([start, named_race(site, lanes)]), Success, all_skipped)
}

/// `NonblockingSequence`, which succeeds when all of its children do in one tick.
pub fn nonblocking(site: &mut Site, mut children: Vec<Piece>) -> Piece {
    let (start, mut successes) = (rearm(&mut children), Vec::new());
    let mut lanes = site.each_child(children, |site, _, child| {
        let succeeded = site.flag("succeeded");
        successes.push(succeeded.get());
        [keep_running(track(child.node, &succeeded, site.value(true)))]
    });
    lanes.push(wait_until(successes.into_iter().fold(site.value(true), |all, next| all & next)));
    sequence([start, race(lanes)]).into()
}

/// Resets the children that can tell.
fn rearm(children: &mut [Piece]) -> Sketch {
    sequence(children.iter_mut().filter_map(|child| child.rearm.take()))
}

/// A race whose progress is in keys. It has their name, so a reload keeps both or neither.
fn named_race(site: &Site, lanes: Vec<Sketch>) -> Sketch {
    race(lanes).noted(|notes| notes.label = site.prefix.to_owned())
}
