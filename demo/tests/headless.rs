//! The demo as a command, without a terminal.

use std::process::{Command, Output};

fn demo(args: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_treeherd-demo"));
    command.args(args).output().unwrap()
}

/// The lines of counts, without the one of times.
fn counts(args: &[&str]) -> Vec<String> {
    let output = demo(args);
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    let text = String::from_utf8(output.stdout).unwrap();
    let lines = text.lines().take_while(|line| !line.starts_with("A mean frame"));
    lines.map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

const HORDE: [&str; 2] = ["--units", "100"];
const VILLAGE: [&str; 2] = ["--villagers", "100"];

/// The count at the end of the line that begins with `name`.
fn count(lines: &[String], name: &str) -> u32 {
    lines.iter().find_map(|line| line.strip_prefix(name)?.trim().parse().ok()).expect(name)
}

#[test]
fn without_a_terminal_it_counts_everyone_and_ends() {
    for (scene, first) in [(HORDE, "Roaming"), (VILLAGE, "Walking")] {
        let counts = counts(&scene);
        assert!(counts[0].starts_with(first), "{counts:?}");
        let activities = counts.iter().map_while(|line| line.split_once(' '));
        assert_eq!(activities.map(|(_, count)| count.parse::<u32>().unwrap()).sum::<u32>(), 100);
    }
}

#[test]
fn the_village_can_be_chosen_by_name() {
    assert_eq!(counts(&["--scene", "village", "--units", "100"]), counts(&VILLAGE));
}

#[test]
fn the_seed_decides_the_run() {
    for scene in [HORDE, VILLAGE] {
        let run = |seed| counts(&[&scene[..], &["--frames", "60", "--seed", seed]].concat());
        assert_eq!(run("1"), run("1"));
        assert_ne!(run("1"), run("2"));
    }
}

#[test]
fn the_alarm_sends_villagers_running() {
    let run = |more: &[&str]| counts(&[&VILLAGE, &["--frames", "10"], more].concat());
    assert_eq!(count(&run(&[]), "Running"), 0);
    assert_eq!(count(&run(&["--alarm-at", "9"]), "Running"), 100);
}

#[test]
fn the_alarm_gives_soldiers_grenades() {
    let run = |more: &[&str]| counts(&[&["--units", "1500", "--frames", "120"], more].concat());
    let [without, with] = [run(&[]), run(&["--alarm-at", "100"])].map(|it| count(&it, "Throwing"));
    assert!(with > without, "{with} against {without}");
}

#[test]
fn mistakes_are_named() {
    for (args, cause) in [
        (&["--tree", "nowhere.bt"][..], "nowhere.bt"),
        (&["--tree", "../examples/warrior.bt"], "warrior.bt"),
        (&["--scene", "village", "--tree", "../examples/horde.bt"], "horde.bt"),
        (&["--scene", "city"], "horde, village"),
        (&["--villagers", "5"], "cannot be used with"),
        (&["--frames", "0"], "--frames"),
        (&["--frames", "5", "--alarm-at", "5"], "past the last frame"),
    ] {
        let output = demo(&[&HORDE, args].concat());
        assert!(!output.status.success() && output.stdout.is_empty(), "{output:?}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
    }
}
