//! Finding one's own games.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use treeherd_live::client::{Client, Game, games_of};
use treeherd_live::{Debugger, Options};

fn files(home: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(home.join(".treeherd/live")).unwrap();
    entries.map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn a_game_is_listed_while_its_debugger_lives() {
    let home = TempDir::new().unwrap();
    let (home, name) = (home.path(), "Лес\nand more");
    let _hidden = Debugger::with_options(Options::new().home(home).discoverable(false)).unwrap();
    assert_eq!(games_of(home), []);
    let debugger = Debugger::with_options(Options::new().home(home).name(name)).unwrap();
    let game = Game { name: name.into(), pid: std::process::id(), address: *debugger.address() };
    assert_eq!(games_of(home), [game]);
    Client::connect(&games_of(home)[0].address).unwrap();
    drop(debugger);
    assert!(files(home).is_empty());
}

#[cfg(unix)]
#[test]
fn only_its_user_can_read_the_file() {
    use std::os::unix::fs::PermissionsExt;
    let home = TempDir::new().unwrap();
    let _debugger = Debugger::with_options(Options::new().home(home.path())).unwrap();
    let (file, mode) =
        (&files(home.path())[0], |it: &Path| it.metadata().unwrap().permissions().mode());
    assert_eq!([mode(file) & 0o777, mode(file.parent().unwrap()) & 0o777], [0o600, 0o700]);
}

#[test]
fn the_file_of_a_game_that_crashed_is_removed() {
    let home = TempDir::new().unwrap();
    let _debugger = Debugger::with_options(Options::new().home(home.path())).unwrap();
    let file = files(home.path()).remove(0);
    fs::write(file.with_file_name("crashed.game"), fs::read(&file).unwrap()).unwrap();
    assert_eq!((games_of(home.path()).len(), files(home.path())), (1, vec![file]));
}

#[test]
fn a_game_that_cannot_write_there_is_reached_by_its_address() {
    let home = TempDir::new().unwrap();
    fs::write(home.path().join(".treeherd"), "").unwrap();
    let debugger = Debugger::with_options(Options::new().home(home.path())).unwrap();
    assert_eq!(games_of(home.path()), []);
    Client::connect(debugger.address()).unwrap();
}
