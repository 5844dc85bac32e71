//! Reloads, loads and rollbacks under a client's eyes.

use treeherd_live::Pace;
use treeherd_live::protocol::*;
use treeherd_vm::internals::recording::LandmarkKind;
use treeherd_vm::{Crowd, Options, Program, Snapshot};

use crate::rig::{GUARD, Game, Rig, eventually, program};

/// A client that has watched slot 1 for a frame, and breaks when anyone flees.
fn watching() -> Rig {
    let mut rig = Rig::new(3);
    rig.ask(Command::Watch(1)).unwrap();
    rig.break_on(Moment::Enter, "Flee");
    rig.frame();
    rig
}

/// Has agent 2 flee in frame 2, and checks that the feed has gone on and has this mark before it.
fn assert_goes_on(rig: &mut Rig, kind: LandmarkKind) {
    rig.settle();
    rig.game.set_hp(2, 10);
    rig.frame();
    let recording = rig.viewer.recording();
    let landmarks = recording.parts().flat_map(|part| &part.landmarks);
    assert_eq!(Vec::from_iter(landmarks.map(|it| (it.frame.0, it.kind))), [(2, kind)]);
    assert_eq!(recording.parts().map(|part| part.frames.len()).sum::<usize>(), 2);
    assert_eq!(recording.agents[0].slot, 1);
}

#[test]
fn a_reload_keeps_the_watches_and_refuses_older_commands() {
    let mut rig = watching();
    let (before, walk) = (rig.viewer.status.revision, rig.game.node("Walk"));
    rig.game.crowd.reload(&program(&GUARD.replace("{ Walk  Rest }", "{ Rest  Walk }"))).unwrap();
    // The client cannot know of the reload yet.
    let force = Request::Force { agent: Agent::in_slot(0), node: walk + 1, success: true };
    assert!(rig.ask(Command::For(before, force)).unwrap_err().contains("changed its program"));
    assert_goes_on(&mut rig, LandmarkKind::Reload);
    assert_ne!(rig.viewer.status.revision, before);
    assert_eq!((rig.hits(), &*rig.viewer.status.breakpoints), (vec![2], &[BreakpointId(7)][..]));
}

/// The guards' tree, with other numbers for its nodes and keys.
fn longer() -> Program {
    let source = GUARD.replace("when hp", "when age > 9 { wait 1s }  when hp");
    program(&source.replace("blackboard {", "blackboard { age: int "))
}

#[test]
fn a_breakpoint_hits_in_the_first_frame_after_a_reload() {
    let ways: [fn(&mut Game); 3] = [
        |game| _ = game.crowd.reload(&longer()).unwrap(),
        |game| {
            game.crowd.reload(&longer()).unwrap();
            game.update();
        },
        |game| {
            game.crowd = Crowd::new(&longer(), "Guard").unwrap();
            game.agents = game.crowd.spawn_many(3);
            game.update();
        },
    ];
    for (index, change) in ways.into_iter().enumerate() {
        let mut rig = Rig::new(3);
        let (node, test) = (rig.game.node("Flee"), rig.test("hp < 20"));
        let breakpoint = Breakpoint { node, on: Moment::Enter, slot: None, test };
        rig.request(Request::SetBreakpoint(BreakpointId(1), breakpoint)).unwrap();
        change(&mut rig.game);
        rig.game.set_hp(1, 30);
        rig.game.set_hp(2, 10);
        rig.frame();
        assert_eq!(rig.hits(), [2], "way {index}");
    }
}

#[test]
fn a_hit_just_before_a_reload_is_told() {
    let mut rig = watching();
    rig.game.set_hp(2, 10);
    rig.game.tick();
    rig.game.crowd.reload(&longer()).unwrap();
    rig.settle();
    assert_eq!((rig.hits(), &*rig.viewer.status.watched), (vec![2], &[1, 2][..]));
}

#[test]
fn a_breakpoint_whose_test_no_longer_fits_goes_alone() {
    let mut rig = watching();
    let (node, test) = (rig.game.node("Flee"), rig.test("mood == Mood.Calm"));
    let breakpoint = Breakpoint { node, on: Moment::Enter, slot: None, test };
    rig.request(Request::SetBreakpoint(BreakpointId(1), breakpoint)).unwrap();
    rig.game.crowd.reload(&program(&GUARD.replace("mood: Mood", ""))).unwrap();
    rig.game.set_hp(2, 10);
    rig.frame();
    assert!(matches!(rig.viewer.news[..], [Message::Hit { breakpoint: BreakpointId(7), .. }]));
    assert_eq!(rig.viewer.status.breakpoints, [BreakpointId(7)]);
}

#[test]
fn a_reload_pauses_the_game_until_the_breakpoints_are_sent_again_but_not_for_good() {
    let mut rig = Rig::new(1);
    let mut pace_after_reload = |has_any, next: Program| {
        let revision = rig.viewer.status.revision;
        rig.ask(Command::BreakpointsSent { revision, has_any }).unwrap();
        assert_eq!(rig.game.update().pace, Pace::Run);
        rig.game.crowd.reload(&next).unwrap();
        let pace = rig.game.update().pace;
        rig.settle();
        pace
    };
    assert_eq!(pace_after_reload(true, longer()), Pace::Pause);
    assert_eq!(pace_after_reload(false, program(GUARD)), Pace::Run);
    assert_eq!(pace_after_reload(true, longer()), Pace::Pause);

    // A game that ticks all the same still has its hits.
    rig.break_on(Moment::Enter, "Flee");
    rig.game.set_hp(0, 10);
    rig.frame();
    assert_eq!(rig.hits(), [0]);
    rig.ask(Command::Resume).unwrap();
    eventually(|| rig.game.update().should_tick().then_some(()));
}

#[test]
fn loads_and_rollbacks_keep_the_watches_and_the_breakpoints() {
    fn snapshot(crowd: &Crowd) -> Snapshot {
        let mut snapshot = Snapshot::new();
        crowd.snapshot(&mut snapshot);
        snapshot
    }
    let ways: [(_, fn(&mut Crowd)); 5] = [
        (LandmarkKind::Load, |crowd| _ = crowd.load(&crowd.save()).unwrap()),
        (LandmarkKind::Rollback, |crowd| crowd.restore(&snapshot(crowd)).unwrap()),
        (LandmarkKind::Load, |crowd| *crowd = Crowd::from_snapshot(&snapshot(crowd)).unwrap()),
        (LandmarkKind::Load, |crowd| {
            *crowd = Crowd::from_save(&crowd.save(), "Guard", Options::new()).unwrap();
        }),
        (LandmarkKind::Reload, |crowd| _ = crowd.reload(&program(GUARD)).unwrap()),
    ];
    for (index, (kind, change)) in ways.into_iter().enumerate() {
        let mut rig = watching();
        let before = rig.viewer.status.revision;
        change(&mut rig.game.crowd);
        assert_goes_on(&mut rig, kind);
        assert_eq!((rig.hits(), rig.viewer.status.revision), (vec![2], before), "way {index}");
    }
}

#[test]
fn a_smaller_crowd_can_take_the_place_of_a_watched_one() {
    let mut rig = watching();
    rig.game.crowd = Crowd::new(&program("action Hop tree Frog { Hop }"), "Frog").unwrap();
    rig.settle();
    rig.frame();
    rig.game.crowd.spawn_many(2);
    rig.frame();
    let recording = rig.viewer.recording();
    assert_eq!((recording.program.default_tree(), recording.agents[0].slot), ("Frog", 1));
    assert!(!recording.agents[0].facts.is_empty() && rig.viewer.status.breakpoints.is_empty());
}
