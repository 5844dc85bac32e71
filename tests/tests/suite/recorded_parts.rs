//! A recording through reloads, loads and rollbacks.

use std::ops::Range;

use treeherd_tests::{compile, hostile};
use treeherd_tools::explain::Agent;
use treeherd_vm::format::limits::RECORDING_PARTS;
use treeherd_vm::internals::recording::{Fact, FrameNumber, LandmarkKind, Recording};
use treeherd_vm::{RecordOptions, Snapshot};

use crate::support::Scene;

/// Two programs in which the same key, node or event has different numbers.
pub const VERSIONS: [&str; 2] = [
    "blackboard { health: int = 620  name: string }  action Flee  action Fight
    tree Guard { when health < 500 { Flee } else { Fight } }
    tree Spare { Flee }",
    "blackboard { foe: agent  names: list<string, 2>  name: string  health: int = 620 }
    event Hit(by: string)  action Hide  action Fight
    tree Guard { reactive selector { when Hit { Hide }  when foe.health < 0 { Hide }  when health < 700 { Hide }  Fight } }
    tree Spare { Hide }",
];

fn spans(recording: &Recording) -> Vec<Range<u64>> {
    recording.parts().map(|part| part.first_frame.0..part.end().0).collect()
}

/// Each with its frame, and its clock in milliseconds.
pub fn landmarks(recording: &Recording) -> Vec<(u64, LandmarkKind, i64)> {
    let all = recording.parts().flat_map(|part| &part.landmarks);
    all.map(|it| (it.frame.0, it.kind, it.clock.0 / 1_000_000)).collect()
}

fn why(recording: Recording, frame: u64) -> Vec<String> {
    let recording = recording.into();
    let told = Agent::new(&recording, None).unwrap().why(Some(FrameNumber(frame))).unwrap();
    told.lines.iter().map(|line| format!("{} {}", line.topic.label(), line.text)).collect()
}

#[test]
fn each_frame_is_explained_by_the_program_that_it_ran() {
    let mut scene = Scene::new(VERSIONS[0], 1).recording(0);
    scene.set(0, "health", 400);
    scene.tick();
    // Its key has another number after the reload.
    scene.set(0, "health", 450);
    scene.reload(VERSIONS[1]);
    assert_eq!(spans(&scene.recorded()), [Range { start: 1, end: 3 }]);
    scene.tick();
    let recording = scene.recorded();
    assert_eq!(spans(&recording), [1..3, 3..4]);
    assert_eq!(Vec::from_iter(recording.parts().map(|part| part.counts.frames)), [2, 1]);
    assert_eq!(why(recording.clone(), 2).last().unwrap(), "started `Flee`");
    let after = why(recording, 3);
    assert_eq!(after[0], "host reloaded the program");
    assert!(after.contains(&"guard `health < 700` is true (health = 450)".into()), "{after:#?}");
    assert_eq!(after.last().unwrap(), "started `Hide`");
}

#[test]
fn what_runs_on_through_a_reload_is_shown_running() {
    let mut scene = Scene::new(VERSIONS[0], 1).recording(0);
    scene.reload(&VERSIONS[0].replace("500", "400"));
    scene.tick();
    assert_eq!(why(scene.recorded(), 2).last().unwrap(), "running `Fight`, since before frame 2");
}

#[test]
fn landmarks_are_told_apart_with_no_agent_recorded() {
    let (mut scene, mut snapshot) = (Scene::new(VERSIONS[0], 1), Snapshot::new());
    scene.crowd.start_recording(RecordOptions::new());
    scene.tick();
    let save = scene.crowd.save();
    scene.tick();
    scene.crowd.snapshot(&mut snapshot);
    scene.tick();
    scene.crowd.restore(&snapshot).unwrap();
    scene.tick();
    scene.crowd.load(&save).unwrap();
    scene.tick();
    scene.crowd.add_tree("Spare").unwrap();
    scene.tick();
    scene.reload(VERSIONS[1]);
    scene.crowd.map_handles(|handle| handle);
    scene.reload(VERSIONS[0]);
    scene.tick();
    let expected = [
        (4, LandmarkKind::Rollback, 20),
        (5, LandmarkKind::Load, 10),
        (6, LandmarkKind::NewTrees, 20),
        (7, LandmarkKind::MappedHandles, 30),
        (7, LandmarkKind::Reload, 30),
    ];
    assert_eq!(landmarks(&scene.recorded()), expected);
    assert_eq!(spans(&scene.recorded()), [1..6, 6..7, 7..8]);
}

#[test]
fn the_bounds_hold_across_parts() {
    let programs = VERSIONS.map(compile);
    let run = |options, frames: usize| {
        let mut scene = Scene::new(VERSIONS[0], 1);
        scene.crowd.start_recording(options);
        let mut scene = scene.recording(0);
        for frame in 0..frames {
            scene.crowd.reload(&programs[frame % 2]).unwrap();
            scene.tick();
        }
        let facts = |part: &Recording| part.agents.iter().map(|it| it.facts.len()).sum::<usize>();
        let recording = scene.recorded();
        let facts: usize = recording.parts().map(facts).sum();
        assert!(hostile::recording(&recording.to_bytes()));
        (recording.parts().count(), landmarks(&recording).len(), facts)
    };
    let all = run(RecordOptions::new(), 80);
    assert_eq!((all.0, all.1), (RECORDING_PARTS, RECORDING_PARTS));
    assert_eq!(run(RecordOptions::new(), 160), all);
    assert!(matches!(run(RecordOptions::new().frames(3), 10), (3, 3, _)));
    assert!(matches!(run(RecordOptions::new().bytes_per_agent(4000), 20), (21, 20, 1..100)));
    assert_eq!(run(RecordOptions::new().bytes_per_agent(0), 5), (6, 5, 0));
}

#[test]
fn reloads_between_two_frames_leave_only_the_last() {
    let programs = VERSIONS.map(compile);
    let [few, many] = [2, 500].map(|reloads| {
        let mut scene = Scene::new(VERSIONS[0], 1).recording(0);
        (0..reloads).for_each(|index| _ = scene.crowd.reload(&programs[index % 2]).unwrap());
        scene.tick();
        scene.recorded()
    });
    assert_eq!(spans(&many), [1..2, 2..3]);
    assert_eq!((&many.landmarks, &many.agents), (&few.landmarks, &few.agents));
}

#[test]
fn a_forgotten_agent_leaves_the_recording_and_can_be_chosen_again() {
    let mut scene = Scene::new(VERSIONS[0], 2).recording(0).recording(1);
    let chosen = |scene: &Scene| {
        Vec::from_iter(scene.recorded().agents.iter().map(|it| (it.slot, it.first_frame.0)))
    };
    scene.crowd.forget_agent(scene.agents[0]);
    scene.set(0, "health", 1);
    assert_eq!(scene.next(), ["abort Fight", "start Flee"]);
    assert_eq!(chosen(&scene), [(1, 2)]);
    let mut scene = scene.recording(0);
    scene.crowd.despawn(scene.agents[1]).unwrap();
    scene.tick();
    assert!(scene.recorded().agents[1].during(FrameNumber(5)).any(|it| it == Fact::Despawned));
    scene.crowd.forget_agent(scene.agents[1]);
    assert_eq!(chosen(&scene), [(0, 4)]);
}

#[test]
fn parts_that_do_not_fit_together_are_refused() {
    let mut scene = Scene::new(VERSIONS[0], 1).recording(0);
    scene.reload(VERSIONS[1]);
    scene.tick();
    let refusal = |damage: fn(&mut Recording)| {
        let mut recording = scene.recorded();
        damage(&mut recording);
        Recording::from_bytes(&recording.to_bytes()).unwrap_err().to_string()
    };
    assert!(refusal(|it| it.earlier.push(it.earlier[0].clone())).contains("out of order"));
    assert!(refusal(|it| it.landmarks[0].frame.0 += 1).contains("out of order"));
    let too_many = refusal(|it| it.earlier = vec![it.earlier[0].clone(); RECORDING_PARTS]);
    assert!(too_many.contains("too many parts"), "{too_many}");

    let sound = scene.crowd.recording().unwrap();
    let accepted = |&at: &usize| {
        let mut file = sound.clone();
        file[at] ^= [1, 2, 0x7F, 4, 0x80][at % 5];
        hostile::recording(&file)
    };
    assert!((sound.len() - 150..sound.len()).filter(accepted).count() > 10);
}
