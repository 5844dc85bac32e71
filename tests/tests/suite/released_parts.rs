//! A recording of format 2 that has parts, landmarks and a transcript. As with the files of
//! `released`, every later release must open it whole, and replay it.
//!
//! Until that format is released, `BLESS=1` writes it afresh. Then `record` is to be deleted.

use std::fmt::Write;
use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use treeherd_tools::replay;
use treeherd_vm::internals::recording::{Cue, Recording};
use treeherd_vm::{Handle, Snapshot, Value};

use crate::support::{FRAME, Scene};

const GUARD: &str =
    "blackboard { hp: int = 9  foe: agent  name: string  seen: list<int, 2>  rest: timer }
    shared { well: handle }  group { order: int }  property mood: int
    event Hit(by: agent, how: string)
    action Flee(name: string)  action Drink updates  action Gone  condition Safe cached
    tree Guard { parallel {
        repeat { force_success { reactive selector {
            on Hit { set foe = Hit.by  set mood = mood + order  set rest = 30ms  Flee(Hit.how) }
            when hp < foe.hp && Safe { claim well { Drink } }
            wait 20ms..90ms
        } } }
        Gone
    } }
    tree Spare { Flee(name) }";

pub fn path(extension: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("cases/parts.v2.{extension}"))
}

/// A life with every kind of landmark and of cue.
fn record() -> Vec<u8> {
    let (mut scene, mut snapshot) = (Scene::new(GUARD, 2).recording(0), Snapshot::new());
    let [guard, foe] = [0, 1].map(|slot| scene.agents[slot]);
    scene.reload(&GUARD.replace("        Gone\n", ""));
    scene.tick();
    scene.crowd.add_tree("Spare").unwrap();
    scene.tick();
    scene.crowd.map_handles(|handle| handle);
    scene.tick();
    scene.crowd.load(&scene.crowd.save()).unwrap();
    scene.crowd.snapshot(&mut snapshot);
    scene.tick();
    scene.crowd.restore(&snapshot).unwrap();

    let steps: [&dyn Fn(&mut Scene); 12] = [
        &|it| {
            let squad = it.crowd.add_group().unwrap();
            it.crowd.set_group(guard, Some(squad)).unwrap();
            it.crowd.set_list(guard, it.program.list_key("seen").unwrap(), &[4, 5]).unwrap();
            it.set_shared("well", Handle(7));
        },
        &|it| {
            let how = it.crowd.intern("from behind").unwrap();
            it.send(0, "Hit", &[Value::Agent(Some(foe)), Value::String(how)]);
        },
        &|it| it.finish("Flee"),
        &|it| it.set(0, "hp", 1),
        &|it| it.crowd.invalidate(guard, it.program.leaf("Safe").unwrap()).unwrap(),
        &|it| it.crowd.suspend(guard).unwrap(),
        &|it| it.crowd.resume(guard).unwrap(),
        &|it| {
            it.crowd.set_budget(NonZeroUsize::new(1));
            it.crowd.restart(foe).unwrap();
            it.send(1, "Hit", &[Value::Agent(None), Value::String(Default::default())]);
        },
        &|it| it.crowd.despawn(foe).unwrap(),
        &|it| it.crowd.set_interval(guard, FRAME * 2).unwrap(),
        &|it| it.crowd.set_tree(guard, "Spare").unwrap(),
        &|it| it.crowd.despawn(guard).unwrap(),
    ];
    for step in steps {
        step(&mut scene);
        scene.tick();
        scene.tick();
    }
    scene.crowd.recording().unwrap()
}

/// What the file means.
fn story(file: &[u8]) -> String {
    assert_eq!(file[8..12], 2u32.to_le_bytes());
    let (recording, mut story) = (Recording::from_bytes(file).unwrap(), String::new());
    for part in recording.parts() {
        let (first, agent) = (part.first_frame, &part.agents[0]);
        writeln!(story, "From frame {first}, with {} facts", agent.facts.len()).unwrap();
        story.extend(part.landmarks.iter().map(|landmark| format!("{landmark:?}\n")));
        for (frame, bytes) in &agent.transcript {
            let cues = Cue::read_all(bytes, part.program.module()).unwrap();
            story.extend(cues.iter().map(|cue| format!("{frame} {cue:?}\n")));
        }
    }
    // A `restore` has a save, whose bytes are for the release that writes the scenario to choose.
    let replay = replay::scenario(&recording.into(), 0).unwrap();
    let kept = replay.text.lines().filter(|line| line.starts_with(['#', '>']));
    story + &String::from_iter(kept.flat_map(|line| [line, "\n"]))
}

#[test]
fn a_recording_with_parts_and_a_transcript_still_means_the_same() {
    if std::env::var_os("BLESS").is_some() {
        let file = record();
        fs::write(path("txt"), story(&file)).unwrap();
        fs::write(path("btr"), file).unwrap();
    }
    // Renaming a type may change this listing's words, but nothing may change what they say.
    let (file, pinned) = (fs::read(path("btr")).unwrap(), fs::read_to_string(path("txt")).unwrap());
    assert_eq!(Vec::from_iter(story(&file).lines()), Vec::from_iter(pinned.lines()));
}
