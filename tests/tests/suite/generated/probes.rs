//! Generated trees and scripts, on crowds that have breakpoints.

use std::cell::Cell;

use treeherd_tests::generate::Family;
use treeherd_tests::stage::probed::caught;

use super::{for_every_kind, share_of, test_each_family};

test_each_family!(breakpoints_catch_what_a_recording_has_and_do_not_show);
fn breakpoints_catch_what_a_recording_has_and_do_not_show(family: Family) {
    let hits = Cell::new(0);
    for_every_kind(family, 1, |case| {
        caught(&case.compile()?, &case.script, case.setup).map(|it| hits.set(hits.get() + it))
    });
    assert!(hits.get() > share_of(family, 500), "{hits:?}");
}
