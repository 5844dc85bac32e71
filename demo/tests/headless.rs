//! The demo as a command, without a terminal.

use std::process::{Command, Output};

fn demo(args: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_treeherd-demo"));
    command.args(["--villagers", "100"]).args(args).output().unwrap()
}

/// The lines of counts, without the one of times.
fn counts(args: &[&str]) -> Vec<String> {
    let output = demo(args);
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    let text = String::from_utf8(output.stdout).unwrap();
    let lines = text.lines().take_while(|line| !line.starts_with("A mean frame"));
    lines.map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn without_a_terminal_it_counts_everyone_and_ends() {
    let counts = counts(&[]);
    let activities = counts.iter().map_while(|line| line.split_once(' '));
    assert_eq!(activities.map(|(_, count)| count.parse::<u32>().unwrap()).sum::<u32>(), 100);
}

#[test]
fn the_seed_decides_the_run() {
    assert_eq!(counts(&["--seed", "1"]), counts(&["--seed", "1"]));
    assert_ne!(counts(&["--seed", "1"]), counts(&["--seed", "2"]));
}

#[test]
fn the_alarm_can_be_rung() {
    assert!(counts(&["--frames", "10"]).contains(&"Running 0".into()));
    assert!(counts(&["--frames", "10", "--alarm-at", "9"]).contains(&"Running 100".into()));
}

#[test]
fn mistakes_are_named() {
    for (args, cause) in [
        (&["--tree", "nowhere.bt"][..], "nowhere.bt"),
        (&["--tree", "../examples/warrior.bt"], "warrior.bt"),
        (&["--frames", "0"], "--frames"),
        (&["--frames", "5", "--alarm-at", "5"], "past the last frame"),
    ] {
        let output = demo(args);
        assert!(!output.status.success() && output.stdout.is_empty(), "{output:?}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
    }
}
