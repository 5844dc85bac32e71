//! The recorder: what it says of known scenes, its bounds, and generated trees.

use std::cell::RefCell;
use std::collections::HashSet;
use std::time::Duration;

use treeherd_tests::generate::Family;
use treeherd_tests::stage::recorded::faithful;
use treeherd_vm::format::{EventId, KeyId, NodeId, Raw};
use treeherd_vm::internals::recording::{
    Arrival, Cause, Fact, FrameNumber, History, Picture, Recording, Verdict,
};
use treeherd_vm::{Nanos, Outcome, RecordOptions, Value, Write};

use crate::generated::{for_every_kind, test_each_family};
use crate::support::{FRAME, Scene, WARRIOR};

/// Has every kind of fact. Never to be rewritten: a new format version adds a file of its own.
pub const FIRST_RECORDING: &[u8] = include_bytes!("../../cases/every-fact.v1.btr");

impl Scene {
    /// Records one slot, and lets the tick that reviews it go by.
    pub fn recording(mut self, slot: usize) -> Self {
        self.crowd.record_agent(self.agents[slot]).unwrap();
        self.tick();
        self
    }

    pub fn recorded(&self) -> Recording {
        Recording::from_bytes(&self.crowd.recording().unwrap()).unwrap()
    }

    /// Runs a frame, and gives the first chosen agent's facts.
    fn facts(&mut self, dt: Duration) -> Vec<Fact> {
        self.tick_by(dt);
        let recording = self.recorded();
        recording.agents[0].during(FrameNumber(recording.end().0 - 1)).collect()
    }

    fn causes(&mut self, dt: Duration) -> Vec<Cause> {
        let cause = |fact| if let Fact::Woke(cause) = fact { Some(cause) } else { None };
        self.facts(dt).into_iter().filter_map(cause).collect()
    }

    fn node(&self, name: &str) -> NodeId {
        let mut nodes = self.program.nodes(self.program.default_tree()).unwrap();
        nodes.find(|node| [node.name(), node.keyword()].contains(&name)).unwrap().id()
    }
}

const GUARD: &str = "blackboard { armed: bool = true  health: int = 620  idle: int }
    action Flee  action Fight
    tree Guard { when armed && health < 500 { Flee } else { Fight } }";

#[test]
fn a_flip_is_recorded_from_the_write_to_the_start() {
    let mut scene = Scene::new(GUARD, 3).settled();
    scene.crowd.start_recording(RecordOptions::new().count_crowd(true));
    let mut scene = scene.recording(1);
    let (health, wrote) = (KeyId(1), |value: i32| Raw::of(value));
    scene.set(1, "health", 550);
    scene.set(1, "health", 480);
    scene.set(2, "health", 1);
    let [when, flee, fight] = ["when", "Flee", "Fight"].map(|name| scene.node(name));
    let expected = [
        Fact::Wrote { key: health, value: wrote(550), by: None },
        Fact::Wrote { key: health, value: wrote(480), by: None },
        Fact::Woke(Cause::Key(health)),
        Fact::Tested(when, Verdict { holds: true, term: 3 }),
        Fact::Aborted(fight),
        Fact::Entered(flee),
    ];
    assert_eq!(scene.facts(FRAME), expected);
    assert_eq!(scene.facts(FRAME), []);

    let counts = scene.recorded().counts;
    assert_eq!(Vec::from_iter(counts.wakes), [(Cause::Key(health), 2), (Cause::Review, 1)]);
    assert_eq!((counts.frames, counts.ticks), (3, 3));
    assert_eq!([when, flee].map(|node| counts.visits[node]), [3, 2]);
}

#[test]
fn writes_in_bulk_are_recorded_even_if_they_wake_nothing() {
    let mut scene = Scene::new(GUARD, 20).settled().recording(7);
    let key = scene.key::<i32>("idle");
    let twice = scene.agents.iter().flat_map(|&it| [1, 2].map(|value| Write::new(it, key, value)));
    scene.crowd.set_many(twice).unwrap();
    scene.crowd.set_column(key, &[3; 20]).unwrap();
    scene.crowd.set_column(key, &[4; 20]).unwrap();
    let wrote = |value: i32| Fact::Wrote { key: KeyId(2), value: Raw::of(value), by: None };
    assert_eq!(scene.facts(FRAME), [2, 3, 4].map(wrote));
}

#[test]
fn the_others_do_no_more_work_while_one_agent_is_recorded() {
    let work = |chosen: &[usize]| {
        let mut scene = Scene::new(WARRIOR, 5000).settled();
        chosen.iter().for_each(|&slot| scene.crowd.record_agent(scene.agents[slot]).unwrap());
        scene.tick();
        (0..4000).for_each(|slot| scene.set(slot, "has_target", true));
        let stats = scene.tick();
        let counts = chosen.first().map(|_| scene.recorded().counts);
        assert!(counts.is_none_or(|it| it.wakes.is_empty() && it.ticks == 4001));
        (stats.ticks, stats.visits)
    };
    assert_eq!(work(&[4001]), work(&[]));
}

#[test]
fn each_wake_up_has_its_own_cause() {
    let text = "shared { night: bool }  event Hit(damage: int)  condition Seen cached
        action Flinch  action Hide  action Sleep  action Work
        tree T { reactive selector {
            on Hit { Flinch }  when !Seen { Hide }  when night { Sleep }
            sequence { Work  wait 1s  running }
        } }";
    let mut scene = Scene::new(text, 1).settled().recording(0);
    assert_eq!(scene.causes(FRAME), []);
    scene.crowd.finish(scene.running("Work")[0], Outcome::Success);
    assert_eq!(scene.causes(FRAME), [Cause::Finished(scene.node("Work"))]);
    assert_eq!(scene.causes(Duration::from_secs(2)), [Cause::Timer(scene.node("wait"))]);
    scene.set_shared("night", true);
    assert_eq!(scene.causes(FRAME), [Cause::Key(KeyId(0))]);

    let mut scene = scene.settled();
    scene.crowd.invalidate_all(scene.program.leaf("Seen").unwrap()).unwrap();
    assert!(matches!(scene.causes(FRAME)[..], [Cause::Invalidated(_)]));
    let (mut scene, event) = (scene.settled(), EventId(0));
    scene.send(0, "Hit", &[Value::Int(9)]);
    let expected = [
        Fact::Received { event, count: 1 },
        Fact::Field { event, index: 0, value: Raw::of(9) },
        Fact::Delivered { event, count: 1 },
        Fact::Woke(Cause::Event(event)),
    ];
    assert_eq!(scene.facts(FRAME)[..4], expected);
    scene.crowd.restart(scene.agents[0]).unwrap();
    assert_eq!(scene.causes(FRAME), [Cause::Fresh]);
}

#[test]
fn a_write_by_the_tree_and_a_cooldown_name_their_nodes() {
    let text = "blackboard { shots: int }  instant Fire
        tree T { reactive selector { cooldown 1s { Fire  set shots += 1 }  running } }";
    let mut scene = Scene::new(text, 1);
    scene.crowd.record_agent(scene.agents[0]).unwrap();
    let (facts, node) = (scene.facts(FRAME), scene.node("cooldown"));
    let by = Some(scene.node("set"));
    assert!(facts.contains(&Fact::Wrote { key: KeyId(0), value: Raw::of(1), by }));
    assert!(facts.contains(&Fact::Cooling { node, until: Nanos(1_010_000_000) }));
    assert_eq!(scene.settled().causes(Duration::from_secs(1)), [Cause::Timer(node)]);
}

#[test]
fn a_slot_is_followed_to_its_next_agent() {
    let mut scene = Scene::new(GUARD, 2).settled().recording(1);
    scene.crowd.despawn(scene.agents[1]).unwrap();
    let aborts = ["Fight", "when", "Guard"].map(|name| Fact::Aborted(scene.node(name)));
    assert_eq!(scene.facts(FRAME), [&[Fact::Despawned], &aborts[..]].concat());
    scene.crowd.spawn();
    assert_eq!(scene.facts(FRAME)[0], Fact::Arrived(Arrival::Spawned));
}

#[test]
fn the_oldest_frames_are_forgotten_at_either_bound() {
    let run = |options| {
        let mut scene = Scene::new(GUARD, 1);
        scene.crowd.start_recording(options);
        let mut scene = scene.recording(0);
        for frame in 0..199 {
            scene.set(0, "health", frame % 2 * 1000);
            scene.tick();
        }
        let recording = scene.recorded();
        (recording.first_frame.0, recording.agents[0].first_frame.0, recording.counts.frames)
    };
    assert_eq!(run(RecordOptions::new().frames(50).first_frame(1001)), (1151, 1151, 200));
    let (first, first_of_agent, _) = run(RecordOptions::new().bytes_per_agent(4096));
    assert!(first == 1 && (170..200).contains(&first_of_agent), "{first_of_agent}");
}

#[test]
fn frames_are_numbered_and_bounded_however_high_the_first() {
    let mut scene = Scene::new(GUARD, 1);
    scene.crowd.start_recording(RecordOptions::new().first_frame(u64::MAX).bytes_per_agent(1000));
    let mut scene = scene.recording(0);
    scene.reload(GUARD);
    scene.tick();
    for health in 0..100 {
        scene.set(0, "health", health);
        assert_eq!(
            scene.facts(FRAME)[0],
            Fact::Wrote { key: KeyId(1), value: Raw::of(health), by: None }
        );
    }
    let recording = scene.recorded();
    assert_eq!(recording.end().0, (1 << 63) + 102);
    assert!(recording.agents[0].facts.len() < 30);
}

#[test]
fn a_string_that_is_never_recorded_is_the_empty_one() {
    for unrecorded in ["property motto: string", "tree Other { blackboard { s: string } Rest }"] {
        let text = format!(
            "action Rest  tree Main {{ when name == \"\" {{ Rest }} }}
            {unrecorded}  blackboard {{ name: string }}"
        );
        let recording = Scene::new(&text, 1).recording(0).recorded();
        assert_eq!(Vec::from_iter(recording.strings), [(0, String::new())], "{unrecorded}");
        assert_eq!(recording.agents[0].start.keys.to_vec(), [Raw::ZERO; 2], "{unrecorded}");
    }
}

#[test]
fn a_recording_of_the_first_version_still_means_the_same() {
    let recording = Recording::from_bytes(FIRST_RECORDING).unwrap();
    let Recording { drive, population, strings, frames, counts, .. } = &recording;
    let mut told = vec![
        format!("{drive:?}, {population} agents, {strings:?}"),
        format!(
            "{} frames, {} ticks, visits {:?}",
            counts.frames,
            counts.ticks,
            Vec::from_iter(counts.visits.iter())
        ),
    ];
    told.extend(counts.wakes.iter().map(|(cause, ticks)| format!("{cause:?}: {ticks}")));
    told.extend(frames.iter().map(|frame| format!("{frame:?}")));
    for History { slot, first_frame, start, facts, .. } in &recording.agents {
        let Picture { present, suspended, keys, nodes, .. } = start;
        let keys = Vec::from_iter(keys.iter().map(|value| value.word()));
        told.push(format!("slot {slot} from {first_frame}: {present} {suspended} {keys:?}"));
        // The first version had no slow aborts.
        told.extend(nodes.iter().map(|mark| format!("{mark:?}").replace(" aborted_by: None,", "")));
        told.extend(facts.iter().map(|(frame, fact)| format!("{frame} {fact:?}")));
    }
    // Renaming a type may change this listing's words, but nothing may change what they say.
    assert_eq!(told, Vec::from_iter(include_str!("../../cases/every-fact.v1.txt").lines()));
    let tree = recording.program.default_tree();
    assert!(recording.program.nodes(tree).unwrap().all(|node| node.position().is_some()));
}

#[test]
fn a_reload_begins_a_part_with_a_review() {
    let mut scene = Scene::new(GUARD, 1).recording(0).settled();
    scene.crowd.reload(&treeherd_tests::compile(&GUARD.replace("500", "700"))).unwrap();
    assert_eq!(scene.causes(FRAME), [Cause::Review]);
    let recording = scene.recorded();
    assert_eq!((recording.first_frame, recording.frames.len()), (FrameNumber(5), 1));
    assert!(
        recording.agents[0]
            .during(FrameNumber(5))
            .any(|it| it == Fact::Entered(scene.node("Flee")))
    );
    scene.crowd.stop_recording();
    assert_eq!(scene.crowd.recording(), None);
}

#[test]
fn threads_do_not_change_a_recording() {
    let [one, many] = [1, 3].map(|ranges| {
        let mut scene = Scene::new(WARRIOR, 10_000);
        for slot in [0, 4095, 4096, 9999] {
            scene.crowd.record_agent(scene.agents[slot]).unwrap();
        }
        for value in [false, true] {
            scene.crowd.set_column(scene.key("is_alert"), &[value; 10_000]).unwrap();
            let mut frame = scene.crowd.begin_frame(FRAME);
            assert_eq!(frame.ranges(ranges).map(|range| range.tick(&mut ())).count(), ranges);
        }
        scene.recorded()
    });
    assert!(one.to_bytes() == many.to_bytes());
    assert!(many.agents.iter().all(|agent| agent.during(FrameNumber(2)).count() > 4));
}

test_each_family!(generated_trees_are_recorded_faithfully);
fn generated_trees_are_recorded_faithfully(family: Family) {
    let seen = RefCell::new(HashSet::new());
    for_every_kind(family, 8, |case| {
        let causes = faithful(&case.compile()?, &case.script, case.setup)?;
        seen.borrow_mut().extend(causes.iter().map(std::mem::discriminant));
        Ok(())
    });
    assert!(family != Family::Plain || seen.borrow().len() == 9, "some cause never came up");
}
