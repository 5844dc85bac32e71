use std::fs;

use crate::sandbox::{Ran, command_in, examples};

fn run(line: &str) -> String {
    Ran::from(&mut command_in(&examples(), line)).ok()
}

#[test]
fn every_tree_is_free_of_warnings_and_has_a_scenario() {
    let names = fs::read_dir(examples()).unwrap().map(|entry| entry.unwrap().file_name());
    let names = names.map(|name| name.into_string().unwrap());
    let trees: Vec<_> =
        names.filter(|it| [".bt", ".json", ".xml"].iter().any(|end| it.ends_with(end))).collect();
    assert!(trees.len() >= 4, "{trees:?}");
    for tree in trees {
        run(&format!("check --deny-warnings {tree}"));
        run(&format!("test {tree}"));
    }
}

#[test]
fn every_scenario_passes_under_both_exact_drives() {
    assert_eq!(run("test . --drive events"), run("test . --drive polling"));
}
