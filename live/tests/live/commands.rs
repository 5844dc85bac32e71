//! Watching, finding and changing agents.

use treeherd_live::Pace;
use treeherd_live::protocol::*;
use treeherd_vm::internals::recording::Recording;
use treeherd_vm::{Outcome, RecordOptions, StringId, Value, Variant};

use crate::rig::{DT, Game, NOTHING, Rig};

fn write(slot: Option<u32>, key: &str, values: &[Literal]) -> Request {
    Request::Write { agent: slot.map(Agent::in_slot), key: key.into(), values: values.into() }
}

fn hit(slot: Option<u32>, fields: &[Literal]) -> Request {
    Request::Send { agent: slot.map(Agent::in_slot), event: "Hit".into(), fields: fields.into() }
}

#[test]
fn a_client_is_told_where_things_stand() {
    let status = Rig::new(3).viewer.status;
    assert_eq!(status.crowds, [CrowdStatus { name: "guards".into(), agents: 3 }]);
    assert_eq!((&*status.game, status.chosen.as_deref()), ("Test", Some("guards")));
    assert!(!status.paused && !status.counting && status.watched.is_empty());
}

#[test]
fn the_feed_has_what_the_game_would_record_and_leaves_its_recording_alone() {
    let play = |game: &mut Game, frame| {
        game.set_hp(1, if frame % 2 == 0 { 10 } else { 90 });
        game.set_hp(2, frame * 20);
        game.tick();
    };
    let recorded = |agent: usize| {
        let mut game = Game::new(3);
        game.crowd.record_agent(game.agents[agent]).unwrap();
        (0..6).for_each(|frame| play(&mut game, frame));
        game.crowd.recording().unwrap()
    };
    let mut rig = Rig::new(3);
    rig.game.crowd.start_recording(RecordOptions::new());
    rig.game.crowd.record_agent(rig.game.agents[2]).unwrap();
    rig.ask(Command::Watch(1)).unwrap();
    for frame in 0..6 {
        play(&mut rig.game, frame);
        rig.settle();
    }
    let agents = |bytes: &[u8]| Recording::from_bytes(bytes).unwrap().agents;
    assert_eq!(rig.viewer.recording().agents[0].facts, agents(&recorded(1))[0].facts);

    let Rig { mut game, viewer } = rig;
    drop((viewer, game.debugger));
    assert_eq!(agents(&game.crowd.recording().unwrap()), agents(&recorded(2)));
    game.crowd.tick(DT, &mut ());
    assert_eq!(Recording::from_bytes(&game.crowd.recording().unwrap()).unwrap().frames.len(), 7);
}

#[test]
fn watching_has_a_limit() {
    let mut rig = Rig::new(70);
    assert_eq!(rig.ask(Command::Watch(70)).unwrap_err(), "there is no agent in slot 70");
    (0..64).for_each(|slot| _ = rig.ask(Command::Watch(slot)).unwrap());
    assert_eq!(rig.ask(Command::Watch(64)).unwrap_err(), "at most 64 agents can be watched");
    rig.ask(Command::Unwatch(5)).unwrap();
    rig.ask(Command::Watch(64)).unwrap();
    // A pick takes the place of the oldest.
    rig.game.debugger.pick("guards", rig.game.agents[69]);
    rig.frame();
    let expected = Vec::from_iter((1..5).chain(6..65).chain([69]));
    assert_eq!(rig.viewer.status.watched, expected);
    assert_eq!(Vec::from_iter(rig.viewer.recording().agents.iter().map(|it| it.slot)), expected);
}

#[test]
fn every_kind_of_key_is_written() {
    let mut rig = Rig::new(2);
    let (&[ann, bob], group) = (&rig.game.agents[..], rig.game.crowd.add_group().unwrap()) else {
        unreachable!()
    };
    rig.game.crowd.set_group(ann, Some(group)).unwrap();
    for request in [
        write(Some(0), "motto", &[Literal::String("Стой!".into())]),
        write(Some(0), "mood", &[Literal::Variant(1)]),
        write(Some(0), "friend", &[Literal::Agent(Some(Agent::in_slot(1)))]),
        write(Some(0), "route", &[Literal::Int(4), Literal::Int(7)]),
        write(Some(0), "orders", &[Literal::Int(3)]),
        write(None, "night", &[Literal::Bool(true)]),
    ] {
        assert_eq!(rig.request(request), Ok(Reply::Done));
    }
    let crowd = &mut rig.game.crowd;
    let program = crowd.program().clone();
    let get = |name| crowd.get::<Value>(ann, program.key(name).unwrap()).unwrap();
    assert_eq!([get("mood"), get("friend")], [Value::Enum(Variant(1)), Value::Agent(Some(bob))]);
    assert!(crowd.get_list::<i32>(ann, program.list_key("route").unwrap()).unwrap().eq([4, 7]));
    assert_eq!(crowd.get_group_key(group, program.group_key("orders").unwrap()), Ok(3));
    assert_eq!(crowd.get_shared(program.shared("night").unwrap()), Ok(true));
    let motto: StringId = crowd.get(ann, program.key("motto").unwrap()).unwrap();
    assert_eq!(crowd.text(motto), Some("Стой!"));
    assert!(crowd.release(motto).is_err(), "only the key holds the string");
}

#[test]
fn an_event_reaches_one_agent_or_all() {
    let mut rig = Rig::new(3);
    rig.request(hit(Some(1), &[Literal::Int(30)])).unwrap();
    rig.request(hit(None, &[Literal::Int(30)])).unwrap();
    (0..3).for_each(|_| rig.frame());
    assert_eq!(rig.game.running("Flee"), [1]);
}

#[test]
fn what_cannot_be_done_is_answered_and_changes_nothing() {
    let mut rig = Rig::new(2);
    let (hash, one) = (rig.game.crowd.state_hash(), [Literal::Int(1)]);
    let force = |node| Request::Force { agent: Agent::in_slot(0), node, success: true };
    let find = |action: &str, test| Request::Find { action: Some(action.into()), test, from: 0 };
    let nowhere = Breakpoint { node: u32::MAX, on: Moment::End, slot: None, test: None };
    for (request, words) in [
        (write(Some(0), "hq", &one), "`hq`"),
        (write(Some(9), "hp", &one), "there is no agent in slot 9"),
        (write(None, "hp", &one), "`hp` needs an agent"),
        (write(Some(0), "hp", &[]), "`hp` takes one value"),
        (write(Some(0), "hp", &[Literal::Bool(true)]), "int"),
        (write(Some(0), "mood", &[Literal::Variant(2)]), "no variant number 2"),
        (write(Some(0), "route", &vec![Literal::Int(1); 3]), "route"),
        (write(Some(0), "orders", &one), "agent 0 is in no group"),
        (hit(Some(0), &[]), "1"),
        (force(rig.game.node("Rest")), "running"),
        (force(u32::MAX), "node"),
        (find("Fly", None), "`Fly`"),
        (find("Walk", Some(Test(vec![1, 2, 3]))), "test"),
        (Request::SetBreakpoint(BreakpointId(0), nowhere), "node"),
    ] {
        let error = rig.request(request.clone()).unwrap_err();
        assert!(error.contains(words), "{request:?}: {error}");
    }
    assert_eq!(rig.game.crowd.state_hash(), hash);
    assert_eq!(rig.viewer.status.breakpoints, []);
}

#[test]
fn a_command_for_a_despawned_agent_spares_the_next_in_its_slot() {
    let mut rig = Rig::new(2);
    rig.ask(Command::Watch(1)).unwrap();
    let gone = rig.game.agents[1];
    rig.game.crowd.despawn(gone).unwrap();
    rig.frame();
    assert_eq!(rig.game.crowd.spawn().slot(), 1);
    let hurt = |agent| Request::Write { agent, key: "hp".into(), values: vec![Literal::Int(1)] };
    let error = rig.request(hurt(Some(gone.into()))).unwrap_err();
    assert_eq!(error, "agent 1 has been despawned, and another has its slot");
    rig.frame();
    assert_eq!(rig.game.running("Flee"), [0; 0]);
    rig.request(hurt(Some(Agent::in_slot(1)))).unwrap();
    rig.frame();
    assert_eq!((rig.game.running("Flee"), &rig.viewer.status.watched), (vec![1], &vec![1]));
    assert_eq!(rig.viewer.recording().agents[0].facts.last().unwrap().0.0, 3);
}

#[test]
fn the_game_is_told_of_a_forced_result() {
    let mut rig = Rig::new(2);
    let (walk, node) = (rig.game.host.starts()[1].ticket, rig.game.node("Walk"));
    rig.request(Request::Force { agent: walk.agent().into(), node, success: true }).unwrap();
    rig.frame();
    let forced = Vec::from_iter(rig.game.updates.iter().flat_map(|update| update.forced.clone()));
    assert_eq!((forced, rig.game.running("Rest")), (vec![(walk, Outcome::Success)], vec![1]));
}

#[test]
fn agents_are_found_by_action_and_by_test() {
    let mut rig = Rig::new(9000);
    (0..9000).step_by(30).for_each(|agent| rig.game.set_hp(agent, agent as i32 / 100));
    rig.frame();
    let mut find = |action: Option<&str>, test: Option<&str>, from| {
        let test = test.and_then(|text| rig.test(text));
        match rig.request(Request::Find { action: action.map(Into::into), test, from }) {
            Ok(Reply::Found { agents, total }) => (agents[0].slot, agents.len(), total),
            other => panic!("{other:?}"),
        }
    };
    assert_eq!(find(Some("Flee"), None, 0), (0, MAX_FOUND, 167));
    assert_eq!(find(Some("Flee"), None, 3000), (3000, 67, 167));
    assert_eq!(find(Some("Walk"), Some("hp < 60"), 0), (5010, 33, 33));
}

#[test]
fn the_crowd_is_counted_on_request() {
    let mut rig = Rig::new(5);
    let wakes_after = |rig: &mut Rig, is_on, hp| {
        rig.ask(Command::Count(is_on)).unwrap();
        assert_eq!(rig.viewer.status.counting, is_on);
        (0..5).for_each(|agent| rig.game.set_hp(agent, hp));
        rig.frame();
        rig.viewer.recording().counts.wakes.values().sum::<u64>()
    };
    assert_eq!(wakes_after(&mut rig, false, 10), 0);
    assert_eq!(wakes_after(&mut rig, true, 90), 5);
    assert_eq!(wakes_after(&mut rig, false, 10), 5);
}

#[test]
fn a_paused_game_steps_once_for_each_step() {
    let mut rig = Rig::new(1);
    rig.ask(Command::Pause).unwrap();
    assert!(rig.viewer.status.paused && rig.game.debugger.pace() == Pace::Pause);
    (0..3).for_each(|_| _ = rig.viewer.client.send(Command::Step).unwrap());
    let mut paces = Vec::new();
    rig.viewer.ask(NOTHING, || paces.push(rig.game.update().pace)).unwrap();
    paces.extend((0..5).map(|_| rig.game.update().pace));
    paces.retain(|&pace| pace != Pace::Pause);
    assert_eq!(paces, [Pace::Step; 3]);
    rig.ask(Command::Resume).unwrap();
    assert!(!rig.viewer.status.paused && rig.game.update().pace == Pace::Run);
}

#[test]
fn a_pick_waits_for_a_client() {
    let mut game = Game::new(3);
    let picked = game.agents[2];
    game.debugger.pick("guards", picked);
    game.update();
    let mut rig = Rig::of(game);
    assert_eq!(rig.viewer.news, [Message::Picked(picked.into())]);
    assert_eq!(rig.viewer.status.watched, [2]);
    rig.game.crowd.despawn(rig.game.agents[0]).unwrap();
    rig.game.debugger.pick("guards", rig.game.agents[0]);
    rig.settle();
    assert_eq!(rig.viewer.news.len(), 1, "a despawned agent is not shown");
}
