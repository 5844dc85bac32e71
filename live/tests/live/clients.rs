//! Clients that are slow, silent, garbled or many.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::time::{Duration, Instant};

use treeherd_live::client::{Client, Error};
use treeherd_live::protocol::*;
use treeherd_live::{Debugger, Options};
use tungstenite::{Message as Frame, WebSocket};

use crate::rig::{Game, NOTHING, Rig, bare_client, eventually};

/// How long the game waits for a caller.
const PATIENCE: Duration = Duration::from_secs(5);

fn encoded(command: Command) -> Frame {
    Frame::binary(postcard::to_allocvec(&(RequestId(0), command)).unwrap())
}

/// A bare client that has paused the game.
fn pausing(game: &mut Game) -> WebSocket<TcpStream> {
    let mut socket = bare_client(&game.debugger);
    socket.send(encoded(Command::Pause)).unwrap();
    eventually(|| (!game.update().should_tick()).then_some(()));
    socket
}

fn end_of(client: &Client) -> String {
    eventually(|| client.receive(Duration::ZERO).err()).to_string()
}

#[test]
fn a_garbled_client_is_sent_away() {
    let mut game = Game::new(1);
    let frames = [
        Frame::text("pause"),
        Frame::binary(vec![0xFF; 40]),
        Frame::binary(vec![]),
        Frame::Ping(Default::default()),
        encoded(Command::Choose("x".repeat(1 << 20))),
    ];
    for frame in frames {
        let mut socket = pausing(&mut game);
        _ = socket.send(frame);
        // A client that talks on is not dropped for its silence.
        eventually(|| {
            _ = socket.send(Frame::Pong(Default::default()));
            game.update().should_tick().then_some(())
        });
    }
    Rig::of(game);
}

/// One test, since each part waits out the same five seconds.
#[test]
fn the_silent_are_dropped_but_not_the_idle() {
    let mut idle = Rig::new(1);
    idle.ask(Command::Pause).unwrap();
    let mut game = Game::new(1);
    let mut caller = TcpStream::connect(game.debugger.address().socket()).unwrap();
    caller.write_all(b"GET /").unwrap();
    let _silent = pausing(&mut game);

    eventually(|| game.update().should_tick().then_some(()));
    assert_eq!(caller.read(&mut [0]).unwrap_or(0), 0);
    idle.settle();
    assert!(!idle.game.update().should_tick());
}

#[test]
fn callers_who_never_finish_keep_nobody_out() {
    let mut rig = Rig::new(1);
    let call = |index: usize| {
        let mut caller = TcpStream::connect(rig.game.debugger.address().socket()).unwrap();
        caller.write_all([&b""[..], b"GET / HT", b"\x16\x03\x01\xFF"][index % 3]).unwrap();
        caller
    };
    let began = Instant::now();
    let callers = Vec::from_iter((0..100).map(call));
    rig.settle();
    let _rig = Rig::of(rig.game);
    // The newer ones have pushed the oldest out, and the last to say nothing is still waited for.
    assert_eq!((&callers[0]).read(&mut [0]).unwrap(), 0);
    callers[99].set_nonblocking(true).unwrap();
    assert!((&callers[99]).read(&mut [0]).is_err() || began.elapsed() >= PATIENCE);
}

#[test]
fn a_client_that_does_not_read_holds_up_only_itself() {
    let mut game = Game::new(1);
    let options = Options::new().name("x".repeat(1 << 20)).discoverable(false);
    game.debugger = Debugger::with_options(options).unwrap();
    let mut socket = bare_client(&game.debugger);
    // A status with that name goes with every 16 answers, which is more than the system will buffer.
    (0..1000).for_each(|_| socket.write(encoded(NOTHING)).unwrap());
    socket.send(encoded(Command::Pause)).unwrap();
    for _ in 0..500 {
        assert!(game.update().should_tick(), "the game has taken commands that it cannot answer");
        game.crowd.spawn();
        game.tick();
        std::thread::sleep(Duration::from_micros(200));
    }
    Rig::of(game);
}

#[test]
fn a_slow_client_misses_no_frame_and_no_answer() {
    let mut rig = Rig::new(1);
    rig.ask(Command::Watch(0)).unwrap();
    for frame in 0..500 {
        rig.viewer.client.send(NOTHING).unwrap();
        rig.game.set_hp(0, frame % 2 * 90);
        rig.game.tick();
        rig.game.update();
    }
    rig.settle();
    assert_eq!((rig.viewer.recording().frames.len(), rig.viewer.news.len()), (500, 500));
}

#[test]
fn a_newer_client_takes_the_place_of_the_older() {
    let Rig { game, viewer } = Rig::new(1);
    let _newer = Rig::of(game);
    assert_eq!(end_of(&viewer.client), "another client has connected to the game");
    assert!(matches!(viewer.client.send(NOTHING), Err(Error::Closed(_))));
}

#[test]
fn dropping_the_debugger_tells_the_client_and_frees_the_port() {
    let Rig { game, viewer } = Rig::new(1);
    let socket = game.debugger.address().socket();
    drop(game);
    assert_eq!(end_of(&viewer.client), "the game has turned its debugger off");
    Debugger::with_options(Options::new().listen(socket).discoverable(false)).unwrap();
}

#[test]
fn a_port_that_is_taken_is_named() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let socket = taken.local_addr().unwrap();
    let error = Debugger::with_options(Options::new().listen(socket)).unwrap_err();
    assert!(error.to_string().starts_with(&format!("the debugger cannot listen on {socket}: ")));
}
