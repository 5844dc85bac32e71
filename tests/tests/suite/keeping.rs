//! Generated trees and scripts, on crowds that are saved, rolled back and reloaded.

use std::cell::Cell;

use treeherd_tests::generate::{Case, Change, Profile};
use treeherd_tests::stage::keeping::{edited, rolled_back, undisturbed};
use treeherd_tests::try_compile;
use treeherd_vm::{Fate, Report, Subject};

use crate::property::for_all;

pub fn for_every_kind(times: u64, check: impl Fn(&Case) -> Result<(), String>) {
    for (profile, share) in Profile::SMALL {
        for_all(profile, share as u64 * times, &check);
    }
}

#[test]
fn saves_and_reloads_of_the_same_tree_do_not_show() {
    for_every_kind(4, |case| {
        let reformatted = format!("// Tidied.\n{}", case.text().replace('\n', " \n/* */ "));
        undisturbed(&case.compile()?, &try_compile(&reformatted)?, &case.script, case.setup)
    });
}

#[test]
fn a_rollback_does_not_show() {
    for_every_kind(3, |case| rolled_back(&case.compile()?, &case.script, case.setup));
}

/// Plays `case` across edits of these kinds, and has `judge` look at each report.
fn across(
    case: &Case,
    changes: &[Change],
    edits: usize,
    judge: impl Fn(&Report) -> Result<(), String>,
) -> Result<(), String> {
    let (texts, programs): (Vec<_>, Vec<_>) = case.versions(changes, edits).into_iter().unzip();
    let reports = edited(&programs, &case.script, case.setup);
    let judged = reports.and_then(|reports| reports.iter().try_for_each(judge));
    judged.map_err(|problem| format!("{}\n{problem}", texts.join("\n-- edited to --\n")))
}

/// The names of the nodes that met this fate.
fn nodes(report: &Report, fate: Fate) -> impl Iterator<Item = &str> {
    let entries = report.entries().iter();
    entries.filter(move |it| (it.subject, it.fate) == (Subject::Node, fate)).map(|it| &*it.name)
}

#[test]
fn any_edit_keeps_the_guarantees_under_both_drives() {
    let (kept, dropped) = (Cell::new(0), Cell::new(0));
    for_every_kind(4, |case| {
        across(case, &Change::ALL, 3, |report| {
            kept.set(kept.get() + nodes(report, Fate::Kept).count());
            dropped.set(dropped.get() + nodes(report, Fate::Dropped).count());
            Ok(())
        })
    });
    assert!(kept.get() > 250 && dropped.get() > 250, "{kept:?} kept, {dropped:?} dropped");
}

#[test]
fn adding_a_sibling_or_changing_a_constant_stops_no_action() {
    let is_old_action = |name: &&str| name.starts_with("Act") || name.starts_with("Steer");
    for_every_kind(2, |case| {
        across(case, &[Change::Add, Change::Add, Change::Retune], 1, |report| {
            match nodes(report, Fate::Dropped).find(is_old_action) {
                Some(_) => Err(report.to_string()),
                None => Ok(()),
            }
        })
    });
}
