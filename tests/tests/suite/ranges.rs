//! A frame's calls, joined in slot order, and the state that it leaves, are the same however it is split up.

use treeherd_vm::{AgentId, FrameStats, Outcome, Value};

use crate::support::{Diary, FRAME, Scene};

/// Shared writes and broadcasts carry their sender, so that a wrong merge shows in later calls.
const TEXT: &str = "
    blackboard { me: int }
    shared { leader: int }
    event Rally(by: int)
    action Work(boss: int)
    action Follow(who: int, calls: int)
    tree Main {
        reactive selector {
            on Rally && me % 3 == 0 { Follow(Rally.by, Rally.count) }
            sequence {
                if chance(0.001) { set leader = me; broadcast Rally(me) } else { wait 0ms..20ms }
                Work(leader)
            }
        }
    }";

const AGENTS: usize = 4 * 4096 + 100;

type History = Vec<(Vec<(AgentId, String)>, [u64; 4])>;

/// Plays dense frames and sparse ones through `frame`, which returns the diaries in order.
fn history(mut frame: impl FnMut(&mut Scene) -> (Vec<Diary>, FrameStats)) -> History {
    let mut scene = Scene::new(TEXT, AGENTS);
    let numbers: Vec<Value> = (0..AGENTS as i32).map(Value::Int).collect();
    scene.crowd.set_column(scene.key("me"), &numbers).unwrap();
    let play = |number: usize| {
        let (diaries, stats) = frame(&mut scene);
        let tickets = diaries.iter().flat_map(|diary| &diary.tickets);
        let finished = tickets.step_by([1, 50][number % 2]).map(|&each| (each, Outcome::Success));
        scene.crowd.finish_many(finished);
        scene.crowd.despawn(scene.agents[number * 2000]).unwrap();
        scene.crowd.spawn();
        let lines = diaries.into_iter().flat_map(|diary| diary.lines).collect();
        // Hashing reads every agent, and the last frame depends on all the others.
        let hash = if number == 5 { scene.crowd.state_hash() } else { 0 };
        (lines, [stats.ticks, stats.visits, stats.starts, hash])
    };
    (0..6).map(play).collect()
}

fn on_one_thread() -> History {
    let history = history(|scene| {
        let stats = scene.tick();
        (vec![std::mem::take(&mut scene.diary)], stats)
    });
    assert!(history.iter().flat_map(|frame| &frame.0).any(|(_, line)| line.contains("Follow")));
    history
}

#[test]
fn ranges_give_the_same_calls_in_any_number_and_order() {
    let expected = on_one_thread();
    for at_most in [1, 2, 3, 64] {
        let mut most = 0;
        let found = history(|scene| {
            let mut frame = scene.crowd.begin_frame(FRAME);
            let ranges: Vec<_> = frame.ranges(at_most).collect();
            most = most.max(ranges.len());
            let mut diaries: Vec<Diary> = ranges.iter().map(|_| Diary::default()).collect();
            // Last first, each on a thread of its own.
            for (range, diary) in ranges.into_iter().zip(&mut diaries).rev() {
                std::thread::scope(|scope| drop(scope.spawn(move || range.tick(diary))));
            }
            (diaries, frame.end())
        });
        assert!(found == expected, "with at most {at_most} ranges");
        assert!((at_most.min(2)..=at_most).contains(&most), "{most} ranges of {at_most}");
    }
}

#[test]
fn par_tick_gives_the_same_calls_on_any_number_of_threads() {
    let expected = on_one_thread();
    for (threads, hosts) in [(1, 4), (2, 2), (4, 7)] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let found = history(|Scene { crowd, .. }| {
            let mut diaries: Vec<Diary> = (0..hosts).map(|_| Diary::default()).collect();
            let stats = pool.install(|| crowd.par_tick(FRAME, &mut diaries));
            (diaries, stats)
        });
        assert!(found == expected, "on {threads} threads with {hosts} hosts");
    }
}

#[test]
fn a_small_frame_is_one_range() {
    let mut scene = Scene::new(crate::support::WARRIOR, AGENTS).settled();
    [0, AGENTS - 1].into_iter().for_each(|slot| scene.set(slot, "is_alert", true));
    let mut frame = scene.crowd.begin_frame(FRAME);
    let ranges = frame.ranges(8).map(|range| range.tick(&mut scene.diary)).count();
    assert_eq!((ranges, frame.end().ticks), (1, 2));
}
