//! The tutorial quotes this package, and this package does what the tutorial says.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

#[test]
fn the_page_has_each_file_whole() {
    let page = include_str!("../../../docs/tutorial.md");
    for file in [
        include_str!("../sheep.bt"),
        include_str!("../sheep.scenario"),
        include_str!("../build.rs"),
        include_str!("../src/main.rs"),
    ] {
        assert!(page.contains(&format!("\n{file}```")), "the page lacks:\n{file}");
    }
}

#[test]
fn sheep_move_while_most_of_them_sleep() {
    // The debugger leaves a file there, which a game that is killed cannot remove.
    let home = tempfile::tempdir().unwrap();
    let mut game = Command::new(env!("CARGO_BIN_EXE_treeherd-tutorial"));
    game.env("HOME", home.path()).env("XDG_RUNTIME_DIR", home.path());
    let mut game = game.stdout(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(game.stdout.take().unwrap()).lines().map(Result::unwrap);
    let lines = Vec::from_iter(lines.take(60 * 23));
    _ = game.kill();
    game.wait().unwrap();

    let frames = Vec::from_iter(lines.chunks(23).map(|frame| frame.split_last().unwrap()));
    let ticks = |last: &str| last.split(' ').next().unwrap().parse::<u32>().unwrap();
    let covered = |field: &[String]| field.concat().matches('o').count();
    assert_eq!(ticks(frames[0].0), 400);
    assert!(frames[1..].iter().all(|(last, _)| ticks(last) < 40));
    assert!(covered(frames[59].1) + 20 < covered(frames[0].1), "the dog has made no gap");
}
