//! Guards on data that moves: which tests a frame makes, and which it leaves out.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use treeherd_vm::{Call, Host, Key, Nanos, Phase, Snapshot, Status, Ticket, Write};

use crate::support::{FRAME, Scene};

/// More than a page, and not a whole number of tiles.
const AGENTS: usize = 4096 + 100;

const HEAD: &str = "
    blackboard { pos: vec2 = vec2(100, 0), home: vec2, alert: bool, x: float, y: float = 1 }
    shared { limit: float = 10, clock: float }
    action Near  action Far  action Idle";

fn scene(tree: &str) -> Scene {
    Scene::new(&format!("{HEAD} tree Main {tree}"), AGENTS).settled()
}

/// Moves everyone to `x`, and runs a frame. Gives the tests that it made.
fn move_all(scene: &mut Scene, x: f32) -> usize {
    scene.crowd.set_column(scene.key("pos"), &[[x, 0.0]; AGENTS]).unwrap();
    scene.tick().tests as usize
}

#[test]
fn every_way_to_write_costs_one_test_and_wakes_only_on_a_flip() {
    let mut scene = scene("{ when distance(pos, home) < limit { Near } else { Far } }");
    let (pos, home): (Key<[f32; 2]>, _) = (scene.key("pos"), scene.key("home"));
    let work = |scene: &mut Scene| {
        let stats = scene.tick();
        [stats.tests, stats.flips, stats.ticks].map(|count| count as usize)
    };

    scene.set(7, "pos", [50f32, 0.0]);
    scene.set(7, "home", [1f32, 0.0]);
    assert_eq!(work(&mut scene), [1, 0, 0]);

    let some = scene.agents.iter().step_by(100);
    let writes = some.flat_map(|&it| [pos, home].map(|key| Write::new(it, key, [3.0, 4.0])));
    scene.crowd.set_many(writes).unwrap();
    assert_eq!(work(&mut scene), [42, 42, 42]);

    scene.crowd.set_column(pos, &[[20.0, 0.0]; AGENTS]).unwrap();
    scene.crowd.set_column(home, &[[1.0, 1.0]; AGENTS]).unwrap();
    scene.set_shared("limit", 11f32);
    assert_eq!(work(&mut scene), [AGENTS, 42, 42]);

    scene.set_shared("limit", 30f32);
    assert_eq!(work(&mut scene), [AGENTS; 3]);
    assert_eq!(work(&mut scene), [0; 3]);
}

#[test]
fn a_column_of_durations_is_held_against_a_shared_clock() {
    let text = "blackboard { last: duration }  shared { now: duration }  action Rest  action Go
        tree Main { when now - last > 2s { Go } else { Rest } }";
    let mut scene = Scene::new(text, AGENTS).settled();
    let last: Vec<_> = (0..AGENTS as i64).map(|slot| Nanos(slot * 1_000_000)).collect();
    scene.crowd.set_column(scene.key("last"), &last).unwrap();
    for (millis, going) in [(2000, 0), (2700, 700), (6100, 4100), (2001, 1)] {
        scene.set_shared("now", Nanos(millis * 1_000_000));
        scene.tick();
        let slots: Vec<_> = scene.running("Go").iter().map(|it| it.agent().slot()).collect();
        assert_eq!(slots, Vec::from_iter(0..going));
    }
}

#[test]
fn a_test_of_shared_keys_alone_reaches_nobody_until_it_flips() {
    let mut scene = scene("{ when clock * 2 > limit { Near } else { Far } }");
    scene.set_shared("clock", 4f32);
    assert_eq!(scene.tick().tests, 0);
    scene.set_shared("clock", 6f32);
    assert_eq!(scene.tick().starts as usize, AGENTS);
}

#[test]
fn nothing_is_tested_behind_a_false_and() {
    let mut scene = scene("{ when alert && length(pos) < 5 { Near } else { Far } }");
    assert_eq!(move_all(&mut scene, 1.0), 0);

    // The skipped test is made as soon as it matters, and for that agent alone.
    scene.set(4100, "alert", true);
    assert_eq!(scene.tick().tests, 2);
    assert_eq!((scene.calls(), scene.callers()), (vec!["abort Far", "start Near"], vec![4100; 2]));
    assert_eq!(move_all(&mut scene, 2.0), 1);
}

#[test]
fn nothing_is_tested_outside_the_live_scopes() {
    let mut scene = scene("{ Idle  when length(pos) < 5 { Near } else { Far } }");
    assert_eq!(move_all(&mut scene, 1.0), 0);
    scene.finish("Idle");
    scene.tick();
    assert_eq!(scene.running("Near").len(), AGENTS);
    assert_eq!(move_all(&mut scene, 9.0), AGENTS);
    assert_eq!(scene.running("Far").len(), AGENTS);
}

#[test]
fn a_suspended_agent_is_tested_when_it_resumes() {
    let mut scene = scene("{ when length(pos) < 5 { Near } else { Far } }");
    scene.agents[1..].iter().for_each(|&agent| scene.crowd.suspend(agent).unwrap());
    scene.tick();
    assert_eq!(move_all(&mut scene, 1.0), 1);
    assert_eq!(scene.tick().tests, 0);
    scene.crowd.resume(scene.agents[4150]).unwrap();
    assert_eq!(scene.tick().tests, 1);
    assert_eq!(scene.calls(), ["abort Far", "start Near"]);
}

#[test]
fn an_agent_with_an_interval_is_tested_at_its_turn() {
    let mut scene = scene("every 100ms { when length(pos) < 5 { Near } else { Far } }");
    for &agent in scene.agents.iter().step_by(3) {
        scene.crowd.set_interval(agent, Duration::from_millis(50)).unwrap();
    }
    scene.tick_by(Duration::from_millis(100));
    let tests: Vec<_> = (0..10).map(|frame| move_all(&mut scene, frame as f32 / 10.0)).collect();
    // A third of them have two turns.
    let turns = AGENTS + AGENTS.div_ceil(3);
    assert!((turns..turns + 10).contains(&tests.iter().sum()), "{tests:?}");
    assert_eq!(scene.running("Near").len(), AGENTS);
}

#[test]
fn a_write_long_before_a_turn_does_not_keep_frames_busy() {
    let mut scene = scene("every 10s { when length(pos) < 5 { Near } else { Far } }");
    scene.tick_by(Duration::from_secs(10));
    assert!(move_all(&mut scene, 50.0) < 10);
    let tests: u64 = (0..20).map(|_| scene.tick_by(Duration::ZERO).tests).sum();
    assert!(tests as usize > AGENTS - 10);
    assert_eq!(scene.crowd.begin_frame(Duration::ZERO).ranges(1).len(), 0);
}

#[test]
fn a_profiler_that_panics_costs_no_agent_its_action() {
    let mut scene = scene("{ when length(pos) < 5 { Near } else { Far } }");
    scene.crowd.set_column(scene.key("pos"), &[[0f32; 2]; AGENTS]).unwrap();
    let mut runs = 0;
    let mut begins = |phase| {
        runs += usize::from(phase == Phase::Run);
        assert!(runs < 2, "the second page");
    };
    let frame = || {
        scene
            .crowd
            .begin_frame(FRAME)
            .ranges(1)
            .for_each(|range| range.tick_observed(&mut scene.diary, &mut begins))
    };
    assert!(catch_unwind(AssertUnwindSafe(frame)).is_err());
    assert_eq!(scene.running("Near").len(), 4096);
    assert_eq!(scene.next(), ["abort Far", "start Near"].repeat(100));
}

#[test]
fn writes_that_are_yet_to_be_tested_survive_a_rollback() {
    let mut scene =
        scene("{ when alert { Idle } else when length(pos) < 5 { Near } else { Far } }");
    scene.set(3, "alert", true);
    scene.set(4, "pos", [0f32; 2]);
    let mut snapshot = Snapshot::new();
    scene.crowd.snapshot(&mut snapshot);
    for _ in 0..2 {
        assert_eq!(scene.next(), ["abort Far", "start Idle", "abort Far", "start Near"]);
        scene.set(5, "alert", true);
        scene.crowd.restore(&snapshot).unwrap();
    }
}

#[test]
fn a_utility_sleeps_until_its_choice_would_change() {
    let mut scene = scene("{ utility margin 0.25 { score x { Near }  score y * y { Far } } }");
    let drift = |scene: &mut Scene, x: f32| {
        scene.crowd.set_column(scene.key("x"), &[x; AGENTS]).unwrap();
        scene.tick().ticks as usize
    };
    let ticks = [0.5, 1.1, 1.25, f32::NAN, 1.3, 1.2, 0.8, 0.7, 0.6].map(|x| drift(&mut scene, x));
    assert_eq!(ticks, [0, 0, 0, 0, AGENTS, 0, 0, AGENTS, 0]);
    assert_eq!(scene.running("Far").len(), AGENTS);
}

#[test]
fn a_utility_sleeps_below_a_child_that_fails() {
    let mut scene = scene("{ utility { score 2 + x { when alert { Near } }  score y { Far } } }");
    scene.set(0, "x", 5f32);
    scene.set(0, "y", 3f32);
    assert_eq!(scene.tick().ticks, 0);
    scene.set(0, "alert", true);
    assert_eq!(scene.next(), ["abort Far", "start Near"]);
}

#[test]
fn a_score_that_is_set_between_two_runs_of_a_utility_is_weighed_against_a_negative_margin() {
    let tree =
        "tree Main { utility margin -0.1 { score 1 { Near }  score x { Far } }  set x = 0.95 }";
    let mut scene = Scene::new(&format!("{HEAD} {tree}"), 1).settled();
    scene.finish("Near");
    scene.tick();
    assert_eq!(scene.next(), ["start Near"]);
    assert_eq!(scene.next(), ["abort Near", "start Far"]);
}

/// Fails the running action, after raising `x` far above the other scores.
struct Quitter(Key<f32>, Vec<String>);

impl Host for Quitter {
    fn start(&mut self, call: &mut Call<'_>, _: Ticket) -> Status {
        self.1.push(call.name().to_owned());
        Status::Running
    }

    fn update(&mut self, call: &mut Call<'_>, _: Ticket, _: Duration) -> Status {
        call.set(self.0, 4.0).unwrap();
        Status::Failure
    }
}

#[test]
fn a_child_that_fails_gives_way_by_the_scores_that_its_tick_began_with() {
    let tree = "action Work updates
        tree Main { utility { score 9 { Work }  score x { Near }  score y { Far }  score 2 { Idle } } }";
    let mut scene = Scene::new(&format!("{HEAD} {tree}"), 1).settled();
    // No tick ranks the children for this, since `Work` still leads.
    scene.set(0, "y", 3f32);
    let mut host = Quitter(scene.key("x"), Vec::new());
    scene.crowd.tick(FRAME, &mut host);
    assert_eq!(host.1, ["Far"]);
}

#[test]
fn a_formula_too_large_for_registers_is_still_tested() {
    let terms: Vec<_> = (0..20_000).map(|term| format!("x * {term}.5")).collect();
    let text =
        format!("{HEAD} tree Main {{ when {} > 1 {{ Near }} else {{ Far }} }}", terms.join(" + "));
    let mut scene = Scene::new(&text, 10).settled();
    scene.crowd.set_column(scene.key("x"), &[1f32; 10]).unwrap();
    assert_eq!(scene.tick().starts, 10);
}
