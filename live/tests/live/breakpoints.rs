//! Breakpoints, and being rid of them.

use std::num::NonZeroUsize;

use treeherd_live::Pace;
use treeherd_live::protocol::*;

use crate::rig::{DT, Game, Rig, Viewer, eventually};

#[test]
fn a_hit_pauses_the_game_and_shows_the_frame() {
    let mut rig = Rig::new(50);
    rig.break_on(Moment::Abort, "Walk");
    rig.frame();
    rig.game.set_hp(31, 10);
    rig.game.tick();
    let (update, agent) = (rig.game.update(), rig.game.agents[31]);
    assert_eq!((update.pace, update.hit), (Pace::Pause, Some(agent)));
    rig.settle();
    let hit = Message::Hit { breakpoint: BreakpointId(7), agent: agent.into(), frame: 2 };
    assert_eq!((&rig.viewer.news, rig.game.updates.len()), (&vec![hit], 1));
    assert!(rig.viewer.status.paused && rig.viewer.status.watched == [31]);
    assert!(rig.viewer.recording().agents[0].facts.iter().any(|(frame, _)| frame.0 == 2));

    rig.ask(Command::ClearBreakpoint(BreakpointId(7))).unwrap();
    rig.ask(Command::Resume).unwrap();
    rig.game.set_hp(32, 10);
    rig.frame();
    assert_eq!((rig.hits(), rig.game.update().pace), (vec![31], Pace::Run));
}

#[test]
fn a_breakpoint_can_be_for_one_slot_under_a_test() {
    let mut rig = Rig::new(4);
    let (node, test) = (rig.game.node("Flee"), rig.test("hp < 20"));
    let breakpoint = Breakpoint { node, on: Moment::Enter, slot: Some(2), test };
    rig.request(Request::SetBreakpoint(BreakpointId(1), breakpoint)).unwrap();
    for (agent, hp, hits) in [(1, 10, &[][..]), (2, 30, &[]), (2, 90, &[]), (2, 10, &[2])] {
        rig.game.set_hp(agent, hp);
        rig.frame();
        assert_eq!(rig.hits(), hits);
    }
}

#[test]
fn under_a_budget_the_hit_comes_with_the_agents_turn() {
    let mut rig = Rig::new(3);
    let breakpoint =
        Breakpoint { node: rig.game.node("Flee"), on: Moment::Enter, slot: Some(2), test: None };
    rig.request(Request::SetBreakpoint(BreakpointId(1), breakpoint)).unwrap();
    rig.game.crowd.set_budget(NonZeroUsize::new(1));
    (0..3).for_each(|agent| rig.game.set_hp(agent, 10));
    let hits = [(); 3].map(|()| {
        rig.frame();
        rig.hits()
    });
    assert_eq!(hits, [vec![], vec![], vec![2]]);
}

#[test]
fn a_game_that_ignores_the_pause_is_heard_of_once() {
    let mut rig = Rig::new(20);
    rig.break_on(Moment::Enter, "Flee");
    for agent in 0..20 {
        rig.game.set_hp(agent, 10);
        rig.frame();
    }
    let recording = rig.viewer.recording();
    assert_eq!((rig.hits(), recording.agents.len(), recording.frames.len()), (vec![0], 1, 20));
}

#[test]
fn breakpoints_have_a_limit() {
    let mut rig = Rig::new(1);
    let breakpoint = Breakpoint { node: 0, on: Moment::End, slot: None, test: None };
    let mut set = |id| rig.request(Request::SetBreakpoint(BreakpointId(id), breakpoint.clone()));
    (0..64).chain([5]).for_each(|id| _ = set(id).unwrap());
    assert_eq!(set(64).unwrap_err(), "at most 64 breakpoints can be set");
}

/// A paused game, whose client has a breakpoint on `Flee`.
fn paused() -> (Game, Viewer) {
    let mut rig = Rig::new(3);
    rig.break_on(Moment::Enter, "Flee");
    rig.ask(Command::Pause).unwrap();
    (rig.game, rig.viewer)
}

#[test]
fn a_client_that_leaves_takes_its_pause_and_breakpoints_along() {
    let (mut game, viewer) = paused();
    drop(viewer);
    eventually(|| game.update().should_tick().then_some(()));
    game.tick();
    game.set_hp(1, 10);
    game.tick();
    assert_eq!(game.crowd.take_hits().total, 0);
}

#[test]
fn a_new_client_inherits_nothing() {
    let (game, _old) = paused();
    let mut rig = Rig::of(game);
    rig.game.set_hp(1, 10);
    rig.frame();
    assert!(rig.hits().is_empty() && rig.game.update().should_tick());
}

#[test]
fn a_dropped_debugger_leaves_no_breakpoint_in_the_crowd() {
    let (Game { debugger, mut crowd, agents, .. }, _viewer) = paused();
    drop(debugger);
    crowd.tick(DT, &mut ());
    crowd.set(agents[1], crowd.program().key("hp").unwrap(), 10).unwrap();
    crowd.tick(DT, &mut ());
    assert_eq!(crowd.take_hits().total, 0);
}
