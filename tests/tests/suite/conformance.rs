//! The cases in `cases/`, whose traces come from a separate model of the language, or from
//! BehaviorTree.CPP.

use treeherd_tests::btcpp::{Interpreter, by_value};
use treeherd_tests::cases::{Conformance, imported, language};
use treeherd_tools::scenario::NoFolder;
use treeherd_vm::{Drive, Options};

use crate::traces::walk;

/// Requires `play` to give each case's trace, with or without its `done` lines.
fn conform(
    cases: Vec<Conformance>,
    report_ends: bool,
    play: impl Fn(&Conformance) -> Result<Vec<String>, String>,
) {
    let mut failures = Vec::new();
    for mut case in cases {
        case.trace.retain(|line| report_ends || !line.contains(" done "));
        let wanted = case.trace.iter().map(|line| by_value(line));
        match play(&case) {
            Ok(found) if found.iter().map(|line| by_value(line)).eq(wanted) => {}
            Ok(found) => failures.push((case, format!("{found:?}"))),
            Err(problem) => failures.push((case, problem)),
        }
    }
    let names: Vec<&str> = failures.iter().map(|(case, _)| &case.name[..]).collect();
    if let Some((case, found)) = failures.iter().min_by_key(|(case, _)| case.tree.len()) {
        let Conformance { name, tree, scenario, trace, .. } = case;
        panic!("{names:?} fail. {name}:\n{tree}\n{scenario}\nwanted {trace:?}\n found {found}");
    }
}

fn conform_on_vm(cases: Vec<Conformance>, drive: Drive, report_ends: bool) {
    conform(cases, report_ends, |case| {
        let program = case.compile()?;
        let options = Options::new().drive(drive).report_ends(report_ends);
        treeherd_tools::scenario::trace(&program, program.default_tree(), &case.scenario, options)
            .map_err(|mistakes| format!("{mistakes:?}"))
    });
}

#[test]
fn events_conforms() {
    conform_on_vm(language(), Drive::Events, true);
}

#[test]
fn events_conforms_when_ended_roots_may_sleep() {
    conform_on_vm(language(), Drive::Events, false);
}

#[test]
fn polling_conforms() {
    conform_on_vm(language(), Drive::Polling, true);
}

#[test]
fn imported_trees_conform_under_events() {
    conform_on_vm(imported(), Drive::Events, true);
}

#[test]
fn imported_trees_conform_when_ended_roots_may_sleep() {
    conform_on_vm(imported(), Drive::Events, false);
}

#[test]
fn imported_trees_conform_under_polling() {
    conform_on_vm(imported(), Drive::Polling, true);
}

#[test]
fn the_scenarios_of_combat_pass_under_both_exact_drives() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("cases/combat");
    for name in ["for", "resumable", "slow-abort", "then", "timer", "uninterruptible"] {
        let read = |kind| std::fs::read_to_string(folder.join(name).with_extension(kind)).unwrap();
        let (program, steps) = (treeherd_tests::compile(&read("bt")), read("scenario"));
        let wanted = Vec::from_iter(steps.lines().filter_map(|line| line.strip_prefix("> ")));
        for drive in [Drive::Events, Drive::Polling] {
            let options = Options::new().drive(drive).report_ends(true);
            let trace = treeherd_tools::scenario::trace(&program, "T", &steps, options).unwrap();
            let found = Vec::from_iter(trace.iter().map(|line| line.split_once(' ').unwrap().1));
            assert_eq!(found, wanted, "{name} under {drive:?}");
        }
    }
}

#[test]
fn the_scenarios_of_agents_together_pass_under_both_exact_drives() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("cases/together");
    for name in ["become", "outsiders", "squad", "tokens"] {
        let read = |kind| std::fs::read_to_string(folder.join(name).with_extension(kind)).unwrap();
        let program = treeherd_tests::compile(&read("bt"));
        for drive in ["events", "polling"] {
            let steps = format!("drive {drive}\n{}", read("scenario"));
            let checked = treeherd_tools::scenario::check(&program, &steps, &mut NoFolder);
            checked.unwrap_or_else(|mistakes| panic!("{name} under {drive}: {mistakes}"));
        }
    }
}

#[test]
fn the_walker_conforms() {
    conform(language(), true, |case| Ok(walk(case.compile()?.module(), &case.scenario, false)));
}

#[test]
fn the_interpreter_of_xml_conforms() {
    conform(imported(), true, |case| {
        let mut interpreter = Interpreter::new(&case.tree, &case.declarations());
        interpreter.play(&case.scenario).map_err(|thrown| format!("{thrown:?}"))
    });
}
