//! A budget caps the ticks of a frame. The rest wait their turn, and lose nothing.

use std::num::NonZeroUsize;

use treeherd_vm::{Drive, Options, Outcome, Value};

use crate::support::{Diary, FRAME, Scene};

const TEXT: &str = "
    blackboard { orders: int }
    event Alarm(level: int)
    action Work
    action Report(orders: int, alarms: int, level: int)
    tree Main { Work; wait until Alarm.count > 0; Report(orders, Alarm.count, Alarm.level) }";

fn capped(mut scene: Scene, ticks: usize) -> Scene {
    scene.crowd.set_budget(NonZeroUsize::new(ticks));
    scene
}

#[test]
fn the_cap_holds_and_waiting_counts_the_rest() {
    let mut scene = capped(Scene::new(TEXT, 10_000), 3000);
    let mut started = Vec::new();
    for expected in [(3000, 7000), (3000, 4000), (3000, 1000), (1000, 0), (0, 0)] {
        let stats = scene.tick();
        assert_eq!((stats.ticks, stats.waiting), expected);
        started.extend(scene.callers());
    }
    started.sort();
    assert!(started.into_iter().eq(0..10_000));
}

#[test]
fn the_cap_holds_across_threads() {
    let play = |hosts: usize| {
        let mut scene = capped(Scene::new(TEXT, 20_000), 9000);
        [9000, 9000, 2000].map(|expected| {
            let mut diaries: Vec<Diary> = (0..hosts).map(|_| Diary::default()).collect();
            assert_eq!(scene.crowd.par_tick(FRAME, &mut diaries).ticks, expected);
            diaries.into_iter().flat_map(|diary| diary.lines).collect::<Vec<_>>()
        })
    };
    assert!(play(1) == play(4));
}

#[test]
fn nobody_starves_when_everyone_always_wants_a_tick() {
    for drive in [Drive::Events, Drive::Polling, Drive::Hybrid] {
        let text = "instant Look tree Main { Look }";
        let mut scene = capped(Scene::with_options(text, 5000, Options::new().drive(drive)), 700);
        let mut last_turn = vec![0; 5000];
        for frame in 1..=30 {
            assert_eq!(scene.tick().ticks, 700);
            assert!(scene.callers().is_sorted(), "a frame is in slot order");
            scene.callers().into_iter().for_each(|slot| last_turn[slot] = frame);
            let longest = frame - last_turn.iter().min().unwrap();
            assert!(longest < 5000usize.div_ceil(700), "{drive:?}: {longest} frames with no tick");
        }
    }
}

#[test]
fn writes_results_and_events_wait_for_the_tick() {
    let mut scene = capped(Scene::new(TEXT, 100).settled(), 10);
    scene.crowd.finish_many(scene.running("Work").into_iter().map(|t| (t, Outcome::Success)));
    let mut reported = Vec::new();
    for frame in 1..=10 {
        scene.crowd.set_column(scene.key("orders"), &[frame; 100]).unwrap();
        scene.broadcast("Alarm", &[Value::Int(frame * 7)]);
        scene.tick();
        let report = format!("start Report Int({frame}) Int({frame}) Int({})", frame * 7);
        assert_eq!(scene.calls(), vec![report; 10]);
        reported.extend(scene.callers());
    }
    reported.sort();
    assert!(reported.into_iter().eq(0..100));
}

#[test]
fn a_timer_that_is_held_back_still_fires() {
    let mut scene =
        capped(Scene::new("action Work tree Main { wait 35ms; Work }", 100).settled(), 30);
    let starts = [(); 7].map(|()| scene.tick().starts);
    assert_eq!(starts, [0, 30, 30, 30, 10, 0, 0]);
}

#[test]
fn despawned_agents_are_not_counted_as_waiting() {
    let mut scene = capped(Scene::new(TEXT, 100), 10);
    scene.tick();
    scene.agents[50..].iter().for_each(|&agent| scene.crowd.despawn(agent).unwrap());
    assert_eq!([(); 5].map(|()| scene.tick().waiting), [30, 20, 10, 0, 0]);
}

#[test]
fn lifting_the_cap_lets_everyone_through() {
    let mut scene = capped(Scene::new(TEXT, 100), 10);
    scene.tick();
    scene.crowd.set_budget(None);
    let stats = scene.tick();
    assert_eq!((stats.ticks, stats.waiting), (90, 0));
}

#[test]
fn every_despawned_agent_is_aborted_once_under_a_cap() {
    let mut scene = capped(Scene::new(TEXT, 100).settled(), 10);
    scene.agents.iter().for_each(|&agent| scene.crowd.despawn(agent).unwrap());
    for _ in 0..12 {
        scene.crowd.tick(FRAME, &mut scene.diary);
    }
    assert_eq!(scene.calls(), ["abort Work"; 100]);
}

#[test]
fn a_newcomer_waits_as_long_after_a_rollback() {
    let mut scene = capped(Scene::new("action Walk tree Main every 50ms { Walk }", 100), 1);
    for frame in 0..20 {
        if frame == 10 {
            scene.crowd.despawn(scene.agents[60]).unwrap();
        }
        scene.tick();
    }
    let (newcomer, mut snapshot) = (scene.crowd.spawn(), treeherd_vm::Snapshot::new());
    scene.crowd.snapshot(&mut snapshot);
    let [first, again] = [(); 2].map(|()| {
        let started =
            (0..200).find(|_| (scene.tick(), scene.callers()).1.contains(&newcomer.slot()));
        scene.crowd.restore(&snapshot).unwrap();
        started.unwrap()
    });
    assert_eq!(first, again);
}
