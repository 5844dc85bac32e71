//! Elements that go by the clock.

use treeherd_vm::Outcome::Failure;
use treeherd_vm::format::Kind;

use super::keys::Site;
use super::sketch::until_success;
use super::sketch::{Sketch, check, force, if_else, in_case, on_abort, race, running, sequence};
use super::skips::{Piece, decide};
use crate::front::xml::expanded::Port;
use crate::model::{Expr, Literal, NodeKind};

const MILLISECOND: i64 = 1_000_000;
const NO_TIME: Literal = Literal::Duration(0);

/// `Sleep`, and the start of a `Delay`.
pub fn sleep(site: &Site, msec: Port<i32>) -> Sketch {
    let time = match msec {
        Port::Fixed(msec) => site.value(Literal::Duration(i64::from(msec) * MILLISECOND)),
        Port::Read(msec) => msec.times(Literal::Duration(MILLISECOND)),
    };
    Sketch::new(NodeKind::Timed(Kind::Wait, time), [])
}

/// `Timeout`, whose child gets no tick once the time is up. Zero is no limit.
pub fn timeout(site: &Site, msec: Port<i32>, child: Piece) -> Piece {
    let limit = force(Failure, sleep(site, msec.clone()));
    let limit = match msec {
        Port::Fixed(0) => return child,
        Port::Fixed(_) => limit,
        Port::Read(msec) => if_else(msec.reaches(1), limit, running()),
    };
    child.map(|body| race([limit, body]))
}

/// `RateController`, which runs for `period` after its child's success unless it is reset.
pub fn rate_controller(site: &mut Site, period: Expr, child: Piece) -> Piece {
    if !site.is_left_unreset {
        return child;
    }
    // The gap is none while the node is idle, and else the period as it was on entry.
    let (gap, on_entry) = (site.key("gap", "duration"), site.key("period", "duration"));
    let succeeded = site.flag("succeeded");
    site.rearm = Some(gap.set(NO_TIME));
    let rest = match child.test() {
        Some(skipped) => gap.set_either(skipped, NO_TIME, &on_entry),
        None => gap.set(&on_entry),
    };
    child.map(|body| {
        let clock = NodeKind::Timed(Kind::Cooldown, gap.get());
        let node = sequence([
            in_case(gap.get().is(NO_TIME), on_entry.set(period)),
            until_success(Sketch::new(clock, [decide(body, &succeeded)])),
            check(succeeded.get()),
            rest,
        ]);
        on_abort(node, gap.set(NO_TIME))
    })
}
