//! Decorators that run their child at most once in each of their own runs.

use treeherd_vm::Outcome::{self, Failure, Success};

use super::keys::Site;
use super::sketch::{self, Sketch, check, give, if_else, in_case, nothing, on, race, running};
use super::sketch::{sequence, series, wait_until};
use super::skips::Piece;
use crate::front::xml::expanded::{Port, Status};
use crate::model::Call;

/// `ForceSuccess` and `ForceFailure`, which leave a skip as it is.
pub fn force(site: &mut Site, outcome: Outcome, child: Piece) -> Piece {
    let Some(test) = child.test() else { return sketch::force(outcome, child.node).into() };
    let skipped = site.flag("skipped");
    let forced = sketch::then_give(skipped.set(false), outcome);
    let node = series(!outcome, [on(outcome, child.node, skipped.set(test)), forced]);
    Piece::new(node, outcome, Some(skipped.get()))
}

/// `RunOnce`.
pub fn run_once(site: &mut Site, then_skip: Port<bool>, child: Piece) -> Piece {
    let (is_done, succeeded) = (site.flag("done"), site.flag("succeeded"));
    let note = |result: bool| sequence([is_done.set(true), succeeded.set(result)]);
    let (first, same) = (child.after(note(true), note(false)), check(succeeded.get()).into());
    let skip = site.constant(Status::Skipped);
    let later = match then_skip {
        Port::Fixed(true) => skip,
        Port::Fixed(false) => same,
        Port::Read(skips) => site.one_of([skip, same], |[skip, same]| if_else(skips, skip, same)),
    };
    site.one_of([first, later], |[first, later]| if_else(!is_done.get(), first, later))
}

/// `SingleTrigger`, which fails from its child's success until it is reset.
pub fn single_trigger(site: &mut Site, child: Piece) -> Piece {
    if !site.is_left_unreset {
        return child;
    }
    let is_spent = site.flag("spent");
    site.rearm = Some(is_spent.set(false));
    let child = child.after(is_spent.set(true), nothing());
    child.map(|body| if_else(!is_spent.get(), body, give(Failure)))
}

/// A tree from another format. It knows nothing of skips, so one from its block aborts it.
pub fn foreign(site: &mut Site, call: Call, block: Option<Piece>) -> Piece {
    let Some(test) = block.as_ref().and_then(Piece::test) else {
        return Sketch::tree(call, block.map(|block| block.node)).into();
    };
    let is_cut = site.flag("cut");
    let stop = in_case(test, sequence([is_cut.set(true), running()]));
    let tree = Sketch::tree(call, block.map(|block| on(Success, block.node, stop)));
    site.one_of([tree.into(), site.constant(Status::Skipped)], |[tree, skip]| {
        sequence([is_cut.set(false), race([tree, sequence([wait_until(is_cut.get()), skip])])])
    })
}
