//! A feed, and the recording that is assembled from it.

use std::cell::Cell;

use treeherd_tests::generate::Family;
use treeherd_tests::stage::fed::assembled;
use treeherd_tests::{compile, hostile, try_compile};
use treeherd_vm::format::NodeId;
use treeherd_vm::internals::probe::{Breakpoint, Moment};
use treeherd_vm::internals::recording::{Assembler, Feed, FrameNumber, LandmarkKind, Recording};
use treeherd_vm::{Crowd, Options, RecordOptions, StringId};

use crate::generated::{for_every_kind, test_each_family};
use crate::recorded_parts::{VERSIONS, landmarks};
use crate::support::{FRAME, Scene};

/// A scene whose first agent is watched.
struct Watched {
    scene: Scene,
    feed: Feed,
    assembler: Assembler,
}

impl Watched {
    fn new(agents: usize, between_takes: RecordOptions) -> Self {
        let (mut scene, mut feed) = (Scene::new(VERSIONS[0], agents), Feed::new(between_takes));
        assert!(feed.watch(&mut scene.crowd, 0));
        Self { scene, feed, assembler: Assembler::new(RecordOptions::new()) }
    }

    /// Runs some frames, in each of which the agent changes its mind, and takes the message.
    fn run(&mut self, frames: usize) -> Vec<u8> {
        for _ in 0..frames {
            self.scene.set(0, "health", 1000 - self.scene.get::<i32>(0, "health"));
            self.scene.tick();
        }
        self.feed.take(&mut self.scene.crowd).unwrap()
    }

    fn assemble(&mut self, frames: usize) -> Recording {
        let message = self.run(frames);
        self.assembler.push(&message).unwrap();
        Recording::from_bytes(&self.assembler.recording().unwrap().to_bytes()).unwrap()
    }
}

/// The first frame, that of the first agent, and the end.
fn extent(recording: Recording) -> [u64; 3] {
    [recording.first_frame.0, recording.agents[0].first_frame.0, recording.end().0]
}

test_each_family!(a_feed_comes_to_the_recording);
fn a_feed_comes_to_the_recording(family: Family) {
    let most_parts = Cell::new(0);
    for_every_kind(family, 2, |case| {
        let same = try_compile(&format!("// Tidied.\n{}", case.text()))?;
        let parts = assembled([&case.compile()?, &same], &case.script, case.setup)?;
        most_parts.set(most_parts.get().max(parts));
        Ok(())
    });
    assert!(most_parts.get() > 1);
}

#[test]
fn so_it_does_on_threads_with_programs_of_other_shapes() {
    let programs = VERSIONS.map(compile);
    let (mut scene, mut dice) = (Scene::new(VERSIONS[0], 4100), fastrand::Rng::with_seed(1));
    let (crowd, options) = (&mut scene.crowd, RecordOptions::new().frames(12).count_crowd(true));
    let (mut feed, mut assembler) = (Feed::new(options), Assembler::new(options));
    crowd.start_recording(options);
    for slot in [0, 4099] {
        crowd.record_agent(scene.agents[slot]).unwrap();
        feed.watch(crowd, slot as u32);
    }
    for round in 0..40 {
        let (agent, text) = (scene.agents[[0, 4099][round % 2]], format!("name {round}"));
        let (name, program) = (crowd.intern(&text).unwrap(), crowd.program().clone());
        crowd.set(agent, program.key::<StringId>("name").unwrap(), name).unwrap();
        if let Ok(names) = program.list_key::<StringId>("names") {
            crowd.set_list(agent, names, &[name]).unwrap();
        }
        crowd.release(name).unwrap();
        if dice.u8(..5) == 0 {
            crowd.reload(&programs[dice.usize(..2)]).unwrap();
        }
        let mut frame = crowd.begin_frame(FRAME);
        std::thread::scope(|scope| {
            frame.ranges(2).for_each(|range| _ = scope.spawn(|| range.tick(&mut ())));
        });
        drop(frame);
        if round % 3 == 0 {
            assembler.push(&feed.take(crowd).unwrap()).unwrap();
            assert!(assembler.recording().unwrap().to_bytes() == crowd.recording().unwrap());
        }
    }
}

#[test]
fn a_message_has_only_what_is_new() {
    let mut watched = Watched::new(1, RecordOptions::new());
    let first = watched.run(200).len();
    let early = watched.run(2).len();
    watched.run(5000);
    let late = watched.run(2).len();
    assert!(early.max(late) < 160 && first > 5000, "{first}, {early}, {late}");
    assert_eq!(watched.feed.take(&mut watched.scene.crowd), None);
    assert!(!watched.feed.watch(&mut watched.scene.crowd, 1));
}

#[test]
fn a_feed_and_the_games_recording_do_not_see_each_other() {
    let mut watched = Watched::new(2, RecordOptions::new());
    assert_eq!(watched.scene.crowd.recording(), None);
    let agents = watched.scene.agents.clone();
    watched.scene.crowd.start_recording(RecordOptions::new().frames(2).first_frame(100));
    watched.scene.crowd.record_agent(agents[1]).unwrap();
    assert_eq!(extent(watched.assemble(5)), [1, 1, 6]);
    let own = watched.scene.crowd.recording().unwrap();
    assert_eq!(Vec::from_iter(watched.scene.recorded().agents.iter().map(|it| it.slot)), [1]);
    assert_eq!(extent(watched.scene.recorded()), [103, 103, 105]);

    watched.feed.watch(&mut watched.scene.crowd, 1);
    watched.feed.count_crowd(&mut watched.scene.crowd, true);
    watched.feed.stop(&mut watched.scene.crowd);
    assert!(watched.scene.crowd.recording().unwrap() == own);

    watched.feed.watch(&mut watched.scene.crowd, 0);
    watched.scene.crowd.record_agent(agents[0]).unwrap();
    watched.scene.crowd.forget_agent(agents[0]);
    watched.scene.crowd.stop_recording();
    let recording = watched.assemble(1);
    assert!(recording.agents[0].facts.len() > 3);
    assert_eq!(extent(recording), [6, 6, 7]);
}

#[test]
fn a_feed_that_has_fallen_behind_begins_afresh() {
    let mut watched = Watched::new(1, RecordOptions::new().frames(4));
    watched.assemble(4);
    assert_eq!(extent(watched.assemble(4)), [1, 1, 9]);
    assert_eq!(extent(watched.assemble(5)), [10, 10, 14]);

    // If only an agent has done too much, only its own past goes.
    let mut watched = Watched::new(1, RecordOptions::new().bytes_per_agent(2000));
    assert_eq!(extent(watched.assemble(2)), [1, 1, 3]);
    let recording = watched.assemble(50);
    let health = recording.agents[0].after(FrameNumber(52)).keys.to_vec()[0];
    assert_eq!(health.get::<i32>(), watched.scene.get::<i32>(0, "health"));
    assert!(matches!(extent(recording), [1, 40..53, 53]));
}

#[test]
fn after_a_lost_message_none_is_taken_until_a_restart() {
    let mut watched = Watched::new(1, RecordOptions::new());
    watched.assemble(2);
    watched.run(1);
    let late = watched.run(1);
    for assembler in [&mut watched.assembler, &mut Assembler::new(RecordOptions::new())] {
        assert!(assembler.push(&late).unwrap_err().to_string().contains("has not come"));
    }
    assert_eq!(extent(watched.assembler.recording().unwrap()), [1, 1, 3]);
    watched.feed.restart();
    assert_eq!(extent(watched.assemble(1)), [5, 5, 6]);
}

#[test]
fn another_crowd_is_shown_as_a_load() {
    let mut watched = Watched::new(1, RecordOptions::new());
    watched.assemble(1);
    let (save, revision) = (watched.scene.crowd.save(), watched.feed.revision());
    watched.assemble(2);
    watched.scene.crowd = Crowd::from_save(&save, "Guard", Options::new()).unwrap();
    watched.assemble(0);
    assert_ne!(watched.feed.revision(), revision);
    let recording = watched.assemble(1);
    assert_eq!(landmarks(&recording), [(4, LandmarkKind::Load, 10)]);
    assert_eq!(extent(recording.earlier[0].clone()), [1, 1, 4]);
    assert!(recording.agents[0].after(FrameNumber(4)).present);
}

#[test]
fn a_hit_is_fed_and_a_dropped_feed_takes_its_breakpoints_along() {
    let mut watched = Watched::new(2, RecordOptions::new());
    watched.scene.crowd.start_recording(RecordOptions::new());
    let root =
        Breakpoint { id: 0, node: NodeId::ROOT, on: Moment::Enter, slot: Some(1), test: None };
    watched.scene.crowd.set_breakpoints(vec![root]).unwrap();
    assert!(!watched.assemble(1).agents[1].facts.is_empty());
    assert_eq!(Vec::from_iter(watched.feed.watched()), [0, 1]);
    assert_eq!(watched.scene.crowd.take_hits().total, 1);

    let Watched { mut scene, feed, .. } = watched;
    drop(feed);
    scene.tick();
    scene.crowd.restart(scene.agents[1]).unwrap();
    assert_eq!(scene.next(), ["abort Fight", "start Fight"]);
    assert_eq!(scene.crowd.take_hits().total, 0);
    assert_eq!((scene.recorded().frames.len(), scene.recorded().agents.len()), (3, 0));
}

#[test]
fn a_garbled_message_is_refused_or_explained() {
    let mut watched = Watched::new(2, RecordOptions::new());
    let first = watched.run(1);
    watched.scene.tick();
    watched.scene.reload(VERSIONS[1]);
    watched.feed.watch(&mut watched.scene.crowd, 1);
    let [second, third] = [1, 1].map(|frames| watched.run(frames));
    let mut accepted = 0;
    // The program is in the middle, and has a checksum.
    for at in (0..30).chain(second.len() - 250..second.len()) {
        let (mut garbled, mut assembler) = (second.clone(), Assembler::new(RecordOptions::new()));
        garbled[at] ^= [1, 2, 0x7F, 4, 0x80][at % 5];
        assembler.push(&first).unwrap();
        assert!(assembler.push(&second[..at]).is_err());
        if assembler.push(&garbled).is_err() {
            assembler.push(&second).unwrap();
            continue;
        }
        accepted += 1;
        _ = assembler.push(&third);
        assert!(hostile::recording(&assembler.recording().unwrap().to_bytes()), "byte {at}");
    }
    assert!(accepted > 10);
}
