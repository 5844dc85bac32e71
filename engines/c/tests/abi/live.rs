//! The live debugger, which only the `live` feature puts anything behind.

use treeherd_c::*;

use crate::support::*;

const TREE: &str = "
    blackboard { hp: int }  shared { night: bool }
    action A  action B  tree T { selector { A  B } }";

#[test]
#[cfg(not(feature = "live"))]
fn a_library_without_the_debugger_says_how_to_get_it() {
    let (game, mut update) = (Game::new(TREE), LiveUpdate { pace: Pace::PAUSE, ..sized() });
    let code = unsafe { treeherd_live_update(game.crowd, c"t".as_ptr(), &mut update) };
    fails(code, Code::NO_DEBUGGER, "--features live");
    assert_eq!(update.pace, Pace::RUN);
    ok(treeherd_live_stop());
}

/// One test, since a process has one debugger.
#[test]
#[cfg(feature = "live")]
fn a_viewer_writes_keys_forces_an_action_and_stops_the_game() {
    use std::time::Duration;

    use treeherd_live::client::Client;
    use treeherd_live::protocol::*;

    let start = |listen: &str| {
        let listen = c(listen);
        let options = LiveOptions { unlisted: 1, listen: listen.as_ptr(), ..sized() };
        unsafe { treeherd_live_start(&options) }
    };
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    fails(start(&taken.local_addr().unwrap().to_string()), Code::CANNOT_LISTEN, "cannot listen");
    fails(start("localhost"), Code::INVALID, "`localhost` is not an IP address and a port");
    ok(start("127.0.0.1:0"));

    let game = Game::new(TREE);
    let update = || {
        let mut update = sized();
        ok(unsafe { treeherd_live_update(game.crowd, c"t".as_ptr(), &mut update) });
        std::thread::sleep(Duration::from_millis(1));
        update
    };
    let until = |is_it: fn(&LiveUpdate) -> bool| (0..30_000).map(|_| update()).find(is_it).unwrap();
    game.tick();
    let [ticket] = game.running("A")[..] else { panic!("one agent runs `A`") };
    ok(unsafe { treeherd_live_pick(game.crowd, c"t".as_ptr(), game.agent) });

    let address = string(listed(|to, room, n| unsafe { treeherd_live_address(to, room, n) }));
    let client = Client::connect(&address.parse().unwrap()).unwrap();
    let mut revision = None;
    let picked = (0..30_000).find_map(|_| {
        update();
        match client.receive(Duration::ZERO).unwrap()? {
            Message::Status(status) => revision = Some(status.revision),
            Message::Picked(agent) => return Some(agent),
            _ => {}
        }
        None
    });
    let (agent, revision) = (picked.unwrap(), revision.unwrap());
    for (agent, key, value, whose) in [
        (Some(agent), "hp", Literal::Int(7), game.agent),
        (None, "night", Literal::Bool(true), AgentId::default()),
    ] {
        let write = Request::Write { agent, key: key.into(), values: vec![value] };
        client.send(Command::For(revision, write)).unwrap();
        let found = until(|it| it.written_count > 0);
        let WrittenKey { agent, name } = unsafe { *found.written };
        let name = unsafe { std::ffi::CStr::from_ptr(name) }.to_str().unwrap();
        assert_eq!((found.written_count, agent, name), (1, whose, key));
    }
    assert_eq!(update().written_count, 0);

    let at_b = Breakpoint { node: 3, on: Moment::Enter, slot: None, test: None };
    client.send(Command::For(revision, Request::SetBreakpoint(BreakpointId(1), at_b))).unwrap();
    client.send(Command::For(revision, Request::Force { agent, node: 2, success: false })).unwrap();

    let found = until(|it| it.forced_count > 0);
    let forced = unsafe { *found.forced };
    assert_eq!((found.forced_count, forced.ticket), (1, ticket));
    assert_eq!((forced.status, found.hit), (treeherd_c::Status::FAILURE, AgentId::default()));
    game.tick();
    let stopped = update();
    assert_eq!((stopped.pace, stopped.hit, stopped.forced_count), (Pace::PAUSE, game.agent, 0));
    client.send(Command::Step).unwrap();
    until(|it| it.pace == Pace::STEP);
    drop(client);
    until(|it| it.pace == Pace::RUN);

    ok(treeherd_despawn(game.crowd, game.agent));
    let code = unsafe { treeherd_live_pick(game.crowd, c"t".as_ptr(), game.agent) };
    fails(code, Code::STALE, "agent");
    ok(treeherd_live_stop());
    assert!(Client::connect(&address.parse().unwrap()).is_err());
}
