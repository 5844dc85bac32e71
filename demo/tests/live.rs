//! The demo under `--live`.

use std::process::{Command, Stdio};
use std::thread;
use std::time::Duration;

use treeherd_live::client::{Client, games_of};
use treeherd_live::protocol::{self, Message};

#[test]
fn a_client_finds_the_demo_and_pauses_it() {
    let home = tempfile::TempDir::new().unwrap();
    // A minute's worth, so that it ends by itself if this test fails.
    let mut demo = Command::new(env!("CARGO_BIN_EXE_treeherd-demo"))
        .args(["--live", "--villagers", "100", "--frames", "1800"])
        .envs([("HOME", home.path()), ("USERPROFILE", home.path())])
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let game = loop {
        assert_eq!(demo.try_wait().unwrap(), None);
        match games_of(home.path()).pop() {
            Some(game) => break game,
            None => thread::sleep(Duration::from_millis(10)),
        }
    };
    let client = Client::connect(&game.address).unwrap();
    client.send(protocol::Command::Pause).unwrap();
    let next = |timeout| client.receive(timeout).unwrap();
    let status = loop {
        match next(Duration::from_secs(60)).unwrap() {
            Message::Status(status) if status.paused => break status,
            _ => {}
        }
    };
    assert_eq!((game.pid, status.crowds[0].agents), (demo.id(), 100));
    // A running game would never fall silent.
    let stragglers = std::iter::from_fn(|| next(Duration::from_millis(300))).take(10);
    assert!(stragglers.count() < 10, "frames still run");

    demo.kill().unwrap();
    demo.wait().unwrap();
    assert_eq!(games_of(home.path()), []);
}
