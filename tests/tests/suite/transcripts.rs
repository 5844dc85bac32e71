//! A recording's transcript: its bounds, what a scenario makes of it, and damage to it.

use std::panic::catch_unwind;
use std::sync::Arc;

use treeherd_tests::hostile;
use treeherd_tools::replay::{self, Replay};
use treeherd_vm::internals::recording::{Assembler, Feed, FrameNumber, Name, Named, Recording};
use treeherd_vm::{Call, Host, RecordOptions, Status, Ticket};

use crate::support::{FRAME, Scene};

fn parts() -> Vec<u8> {
    std::fs::read(crate::released_parts::path("btr")).unwrap()
}

/// An agent whose every checkpoint takes over 4 KB.
const BULKY: &str = "blackboard { hp: int  path: list<int, 1000> }  action Walk(path: list<int>)
    tree Guard { when hp < 0 { Walk(path) } else { running } }";

fn replayed(recording: Recording) -> Replay {
    replay::scenario(&recording.into(), 0).unwrap()
}

#[test]
fn a_state_too_large_for_the_transcript_costs_no_facts() {
    let mut scene = Scene::new(BULKY, 1);
    scene
        .crowd
        .set_list(scene.agents[0], scene.program.list_key("path").unwrap(), &[-1; 1000])
        .unwrap();
    scene.crowd.start_recording(RecordOptions::new().bytes_per_agent(200_000));
    let mut scene = scene.recording(0);
    (0..1500).for_each(|_| _ = scene.tick());
    let recording = scene.recorded();
    assert_eq!(recording.agents[0].first_frame, FrameNumber(1));
    let Replay { frames, omissions, .. } = replayed(recording);
    assert!(frames[0].start().0 > 1000 && frames[0].end().0 == 1501, "{frames:?}");
    assert!(omissions[0].contains("lacks the agent's state"), "{omissions:?}");
}

#[test]
fn a_feed_that_drops_cues_leaves_no_gap_in_the_transcript() {
    let mut scene = Scene::new(BULKY, 1);
    let mut feed = Feed::new(RecordOptions::new().bytes_per_agent(100_000));
    let mut assembler = Assembler::new(RecordOptions::new());
    scene
        .crowd
        .set_list(scene.agents[0], scene.program.list_key("path").unwrap(), &[-1; 1000])
        .unwrap();
    feed.watch(&mut scene.crowd, 0);
    for frames in [10, 1000] {
        (0..frames).for_each(|_| _ = scene.tick());
        assembler.push(&feed.take(&mut scene.crowd).unwrap()).unwrap();
    }
    let agent = &assembler.recording().unwrap().agents[0];
    assert_eq!(agent.first_frame, FrameNumber(1));
    assert!(agent.transcript[0].0 > FrameNumber(500));
}

#[test]
fn what_the_host_writes_in_an_abort_or_a_suspend_is_replayed() {
    struct Counting;
    impl Host for Counting {
        fn start(&mut self, _: &mut Call<'_>, _: Ticket) -> Status {
            Status::Running
        }

        fn abort(&mut self, call: &mut Call<'_>, _: Ticket) {
            call.set(call.program().key("stops").unwrap(), 7).unwrap();
        }

        fn suspend(&mut self, call: &mut Call<'_>, _: Ticket) {
            call.set(call.program().key("stops").unwrap(), 3).unwrap();
        }
    }
    let source = "blackboard { hurt: bool  stops: int }  action Walk  action Flee(after: int)
        tree Guard { when hurt { Flee(stops) } else { Walk } }";
    let mut scene = Scene::new(source, 1).recording(0);
    scene.set(0, "hurt", true);
    scene.crowd.tick(FRAME, &mut Counting);
    scene.crowd.suspend(scene.agents[0]).unwrap();
    scene.crowd.tick(FRAME, &mut Counting);
    let Replay { text, omissions, .. } = replayed(scene.recorded());
    assert!(omissions.is_empty(), "{text}");
    assert!(text.contains("reply Walk abort set stops = 7\n"), "{text}");
    assert!(text.contains("reply Flee suspend set stops = 3\n"), "{text}");
}

#[test]
fn a_place_that_one_claim_is_given_while_another_waits_is_replayed() {
    let source = "enum Post { Gate }  action Lead  action Follow
        tree Guard { reactive selector {
            try claim Post.Gate { timeout 30ms { Lead } }
            claim Post.Gate { timeout 30ms { Follow } }
        } }";
    let mut scene = Scene::new(source, 3).recording(0).recording(1).recording(2);
    (0..40).for_each(|_| _ = scene.tick());
    let recording = scene.recorded().into();
    for slot in 0..3 {
        let Replay { text, omissions, .. } = replay::scenario(&recording, slot).unwrap();
        assert!(omissions.is_empty() && text.contains("> start"), "{text}");
    }
}

#[test]
fn a_damaged_transcript_is_refused_or_replayed() {
    let sound = Recording::from_bytes(&parts()).unwrap();
    let frames = sound.agents[0].transcript.iter().enumerate();
    let places = frames.flat_map(|(frame, (_, bytes))| (0..bytes.len()).map(move |at| (frame, at)));
    for (count, (frame, at)) in places.step_by(7).enumerate() {
        let mut recording = Recording { earlier: Vec::new(), ..sound.clone() };
        recording.agents[0].transcript[frame].1[at] ^= [1, 2, 0x7F, 4, 0x80][count % 5];
        let file = recording.to_bytes();
        let replay = || replay::scenario(&Recording::from_bytes(&file).unwrap().into(), 0).is_ok();
        catch_unwind(replay).unwrap_or_else(|_| panic!("byte {at} of entry {frame}"));
    }
    assert!(hostile::recording(&parts()));
}

#[test]
fn cues_are_never_played_under_another_parts_program() {
    let mut recording = Recording::from_bytes(&parts()).unwrap();
    // The part after `add_tree` has a key and a tree more. It loses its checkpoints, and writes that key.
    let key = recording.program.module().keys.len() as u8 - 1;
    recording.agents[0].transcript.iter_mut().for_each(|it| it.1 = [4, key, 1, 0, 1, 0, 0].into());
    let (first, frames) = (recording.first_frame, replayed(recording).frames);
    assert!(frames.iter().all(|span| *span.end() < first), "{frames:?}");
}

#[test]
fn a_transcript_has_each_frame_once() {
    let mut recording = Recording::from_bytes(&parts()).unwrap();
    let transcript = &mut recording.agents[0].transcript;
    transcript.insert(0, transcript[0].clone());
    let error = Recording::from_bytes(&recording.to_bytes()).unwrap_err().to_string();
    assert!(error.contains("out of order"), "{error}");
}

#[test]
fn names_are_held_once_for_all_parts() {
    let name = Name { of: Named::Group(0), since: FrameNumber(1), text: "squad".into() };
    let named = Recording { names: [name].into(), ..Recording::from_bytes(&parts()).unwrap() };
    let read = Recording::from_bytes(&named.to_bytes()).unwrap();
    assert!(read.names.len() == 1 && Arc::ptr_eq(&read.names, &read.earlier[0].names));
}

#[test]
fn a_short_transcript_cannot_ask_for_endless_work() {
    let mut recording = Scene::new(BULKY, 1).settled().recording(0).settled().recorded();
    // The checkpoint's agent moves to slot 2^28, and its save would have every slot before that.
    let cues = &mut recording.agents[0].transcript[0].1;
    let id = cues.windows(5).position(|it| it == [0x80, 0x80, 0x80, 0x80, 0x10]).unwrap();
    cues[id + 4] |= 1;
    let error = replay::scenario(&recording.into(), 0).unwrap_err();
    assert!(error.help().unwrap().contains("too long"), "{error}: {:?}", error.help());
}
