//! What `why` tells of the things that a game can do and a scenario cannot.

use std::num::NonZeroUsize;
use std::time::Duration;

use treeherd_tools::explain::Explainer;
use treeherd_vm::format::Kind;
use treeherd_vm::internals::recording::FrameNumber;
use treeherd_vm::{Drive, Options, RecordOptions, Snapshot};

use crate::support::{FRAME, Scene};

const WALKER: &str = "action Walk tree T { Walk }";
const DOOR: &str = "blackboard { open: bool  name: string }  action Enter
    tree T { when open { Enter } else { wait 1s } }";

/// Each frame of the first chosen agent, on one line.
fn told(scene: &Scene) -> Vec<String> {
    let recording = scene.recorded();
    let explainer = Explainer::new(&recording);
    let frames = explainer.frames(&recording.agents[0]).map(|frame| {
        let lines =
            frame.lines.iter().map(|line| format!("; {} {}", line.topic.label(), line.text));
        frame.headline.clone() + &String::from_iter(lines)
    });
    frames.collect()
}

/// Why the first chosen agent did not run `action`, which its tree uses once, in the last frame.
fn why_not(scene: &Scene, action: &str) -> Vec<String> {
    let recording = scene.recorded();
    let module = recording.program.module();
    let places = module.trees[recording.tree].nodes.rows().filter_map(|(id, node)| {
        matches!(&node.kind, Kind::Leaf(call) if module.leaves[call.leaf].name == action)
            .then_some(id)
    });
    let last = FrameNumber(recording.end().0 - 1);
    let answers = Explainer::new(&recording).why_not(&recording.agents[0], last, places);
    answers.into_iter().flat_map(|it| it.reasons).map(|line| line.text).collect()
}

fn snapshot(scene: &Scene) -> Snapshot {
    let mut snapshot = Snapshot::new();
    scene.crowd.snapshot(&mut snapshot);
    snapshot
}

#[test]
fn a_slot_is_told_from_spawn_to_despawn() {
    let mut scene = Scene::new(WALKER, 2);
    scene.crowd.set_budget(NonZeroUsize::new(1));
    let mut scene = scene.recording(1);
    scene.tick();
    scene.crowd.despawn(scene.agents[1]).unwrap();
    (0..2).for_each(|_| _ = scene.tick());
    scene.crowd.spawn();
    scene.tick();
    let expected = [
        "waiting for room in the crowd's budget",
        "woke; woke its tree begins from the root; started `Walk`",
        "not in the crowd; host despawned it; aborted `Walk`",
        "not in the crowd",
        "woke; host spawned it; woke its tree begins from the root; started `Walk`",
    ];
    assert_eq!(told(&scene), expected);
}

#[test]
fn what_ran_before_the_recording_is_given_no_start() {
    let mut scene = Scene::new(WALKER, 1).settled();
    scene.crowd.start_recording(RecordOptions::new().first_frame(4).frames(1));
    let scene = scene.recording(0).settled();
    assert!(told(&scene)[0].ends_with("running `Walk`, since before frame 4"));
}

#[test]
fn a_frame_that_is_dropped_is_put_down_to_the_host() {
    const PASSED: &str = "passed over, as the host did not tick its range";
    let mut scene = Scene::new(DOOR, 1).recording(0);
    drop(scene.crowd.begin_frame(FRAME));
    drop(scene.crowd.begin_frame(Duration::from_secs(1)));
    scene.tick();
    scene.set(0, "open", true);
    drop(scene.crowd.begin_frame(FRAME));
    let told = told(&scene);
    let headlines = Vec::from_iter(told.iter().map(|frame| frame.split(';').next().unwrap()));
    assert_eq!(headlines, ["woke", "asleep since its tick in frame 1", PASSED, "woke", PASSED]);
}

#[test]
fn a_write_that_waited_for_an_interval_wakes_once_that_is_cleared() {
    let mut scene = Scene::new(DOOR, 2).recording(1);
    scene.crowd.set_interval(scene.agents[1], Duration::from_secs(3600)).unwrap();
    scene.tick();
    scene.set(1, "open", true);
    scene.tick();
    scene.crowd.clear_interval(scene.agents[1]).unwrap();
    scene.tick();
    let told = told(&scene);
    assert!(
        told[1].starts_with("asleep") && told[2].starts_with("waiting for its turn"),
        "{told:#?}"
    );
    let cause = "woke; woke `open` went from false to true, set by the host in frame 3;";
    assert!(told[3].starts_with(cause), "{told:#?}");
}

#[test]
fn a_rollback_is_not_taken_for_a_suspension_or_a_despawn() {
    let mut scene = Scene::new(WALKER, 0);
    let empty = snapshot(&scene);
    scene.agents = scene.crowd.spawn_many(1);
    let mut scene = scene.recording(0);
    scene.crowd.suspend(scene.agents[0]).unwrap();
    scene.tick();
    for snapshot in [snapshot(&scene), empty] {
        scene.crowd.restore(&snapshot).unwrap();
        scene.tick();
    }
    let expected = [
        "suspended since before the rollback in frame 3; \
         host restored a snapshot, which put the clock at 20ms; running `Walk`, since before frame 3",
        "not in the crowd; host restored a snapshot, which put the clock at 0s",
    ];
    assert_eq!(told(&scene)[2..], expected);
}

#[test]
fn a_string_is_told_as_it_was_when_its_id_has_been_reused_or_released() {
    let mut scene = Scene::new(DOOR, 1);
    scene.crowd.start_recording(RecordOptions::new().frames(4));
    let mut scene = scene.recording(0);
    let (before, save) = (snapshot(&scene), scene.crowd.save());
    let name = |scene: &mut Scene, text| {
        let id = scene.crowd.intern(text).unwrap();
        scene.set(0, "name", id);
        scene.tick();
        id
    };
    let first = name(&mut scene, "Ada");
    name(&mut scene, "Bo");
    scene.crowd.restore(&before).unwrap();
    assert_eq!(name(&mut scene, "Cy"), first);
    scene.crowd.load(&save).unwrap();
    assert_eq!(name(&mut scene, "Di"), first);
    name(&mut scene, "Ed");
    scene.crowd.release(first).unwrap();

    let changes = [["Ada", "Bo"], ["", "Cy"], ["", "Di"], ["Di", "Ed"]];
    let told = told(&scene);
    assert_eq!(told.len(), changes.len());
    for (frame, [from, to]) in told.iter().zip(changes) {
        assert!(frame.contains(&format!("`name` went from {from:?} to {to:?}")), "{frame}");
    }
}

#[test]
fn each_event_with_fields_is_told_with_its_own_tick() {
    let text = "event Hit(damage: int) instant Note(damage: int)
        tree T { repeat { wait until Hit; Note(Hit.damage) } }";
    let mut scene = Scene::new(text, 1).recording(0).settled();
    [7, 9].into_iter().for_each(|damage| scene.send(0, "Hit", &[damage.into()]));
    scene.tick();
    let frame = told(&scene).pop().unwrap();
    let parts = [
        "woke `Hit(damage: 7)` arrived, with more to follow",
        "called `Note(damage: Hit.damage)` succeeded",
        "`Hit` is now false, since an event or a change passes a test only once",
        "woke `Hit(damage: 9)` arrived, the last of 2",
        "called `Note(damage: Hit.damage)` succeeded",
    ];
    let rest = parts.iter().try_fold(&*frame, |rest, part| Some(rest.split_once(part)?.1));
    assert!(rest.is_some(), "{frame}");
}

#[test]
fn an_event_that_is_shown_again_is_not_told_of_a_test_that_has_had_it() {
    let text = "event Hit  blackboard { wary: bool }  action Swing  action Block  action Flinch
        tree T { reactive selector {
            when wary { on Hit { Flinch } }
            uninterruptible { reactive selector { when Hit.count < 1 { Swing }  Block } }
        } }";
    for drive in [Drive::Events, Drive::Polling] {
        let mut scene = Scene::with_options(text, 1, Options::new().drive(drive)).recording(0);
        scene.tick();
        scene.send(0, "Hit", &[]);
        (0..2).for_each(|_| _ = scene.tick());
        scene.finish("Swing");
        scene.tick();
        assert_eq!(why_not(&scene, "Block")[1], "`Hit.count < 1` is true (Hit.count = 0)");
    }
}

#[test]
fn a_test_that_has_had_one_event_and_missed_another_is_given_no_wrong_count() {
    let text = "event Hit  event Shout  blackboard { alarms: int }
        action Flinch  action Ride  action Dismount
        tree T { reactive selector {
            when Hit.count + Shout.count > 0 { set alarms += 1  failure }
            on Hit { Flinch }
            do { Ride } on_abort { Dismount }
        } }";
    let mut scene = Scene::new(text, 1).recording(0).settled();
    scene.send(0, "Hit", &[]);
    scene.tick();
    scene.send(0, "Shout", &[]);
    scene.finish("Dismount");
    scene.tick();
    let frame = told(&scene).pop().unwrap();
    let line = "`Hit.count + Shout.count > 0` is true, without the events and changes that it has";
    assert!(frame.contains(line), "{frame}");
}

#[test]
fn a_parallel_is_told_as_decided_by_its_count_as_that_is_moved_into_range() {
    let text = "event Hit  blackboard { needed: int = NEEDED }
        action Call  action Ride  action Dismount
        tree T { parallel needed {
            CHILD
            reactive selector { on Hit { running }  do { Ride } on_abort { Dismount } }
        } }";
    let cases = [
        ("not { Call }", 0, false),
        ("not { Call }", 9, true),
        ("Call", 0, true),
        ("Call", 9, false),
    ];
    for (child, needed, is_decided) in cases {
        let text = text.replace("CHILD", child).replace("NEEDED", &needed.to_string());
        let mut scene = Scene::new(&text, 1).recording(0);
        scene.tick();
        scene.send(0, "Hit", &[]);
        scene.tick();
        scene.finish("Call");
        scene.tick();
        let reasons = why_not(&scene, "Ride");
        let is_told = reasons.iter().any(|it| it.contains("is decided"));
        assert_eq!(is_told, is_decided, "{child}, {needed}: {reasons:#?}");
    }
}

#[test]
fn a_parallel_whose_count_was_read_before_the_recording_is_not_guessed_to_be_decided() {
    let text =
        "event Hit  blackboard { needed: int = 2 }  action Call  action Ride  action Dismount
        tree T { parallel needed {
            Call
            reactive selector { on Hit { running }  do { Ride } on_abort { Dismount } }
        } }";
    let mut scene = Scene::new(text, 1).settled();
    scene.set(0, "needed", 1);
    scene.send(0, "Hit", &[]);
    scene.tick();
    let mut scene = scene.recording(0);
    scene.finish("Call");
    scene.tick();
    let reason =
        "`reactive selector` has aborted the body of `do … on_abort`, and waits for its handler";
    assert_eq!(why_not(&scene, "Ride"), [reason]);
}
