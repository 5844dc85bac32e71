//! Scenarios of agents that have several claims at one thing, while others are after it too.

use treeherd_tools::{Recording, replay};
use treeherd_vm::{Drive, Options};

use crate::support::Scene;

const DECLARATIONS: &str = "enum Spot { Well }  instant Note(at: int)  action Idle
    tree Work(at: int) { Note(at)  wait 0ms..40ms }
    tree Wait(at: int, body: node) { timeout 90ms { claim Spot.Well, random(2, 7) { Note(at)  body } } }
    tree Try(at: int, body: node) { selector { try claim Spot.Well, random(2, 7) { Note(at)  body }  Note(-at) } }";

const BODIES: [&str; 5] = [
    "Wait(1) { Try(2) { Work(3) } }",
    "Try(1) { Try(2) { Wait(3) { Work(4) } } }",
    "parallel { Try(1) { Work(2) }  Try(3) { Work(4) }  Try(5) { Work(6) } }",
    "parallel { Wait(1) { Work(2) }  Try(3) { Work(4) }  Wait(5) { Work(6) } }",
    "timeout 150ms { reactive selector {
        try claim Spot.Well, 2 { Work(1) }  try claim Spot.Well, 4 { Try(2) { Work(3) } }  Idle
    } }",
];

#[test]
fn every_frame_is_replayed() {
    let mut texts = String::new();
    for body in BODIES {
        for drive in [Drive::Events, Drive::Hybrid, Drive::Polling] {
            let tree =
                format!("tree T {{ repeat {{ wait 0ms..120ms  force_success {{ {body} }} }} }}");
            let source = format!("{tree}\n{DECLARATIONS}");
            let mut scene = Scene::with_options(&source, 4, Options::new().drive(drive));
            for frame in 0..200 {
                // Each is chosen at another point of its life.
                if let Some(&agent) = scene.agents.get(frame / 9) {
                    scene.crowd.record_agent(agent).unwrap();
                }
                scene.tick();
            }
            let recording = Recording::from(scene.recorded());
            for slot in 0..4 {
                let replay = replay::scenario(&recording, slot).unwrap();
                assert!(replay.omissions.is_empty(), "{drive:?}: {body}\n{}", replay.text);
                texts += &replay.text;
            }
        }
    }
    for step in ["grant Spot.Well\n", "grant Spot.Well[1]\n", "occupy Spot.Well, "] {
        assert!(texts.contains(step), "no scenario needed `{step}`");
    }
}
