//! Breakpoints, and forced results. `generated/probes.rs` holds hits to recordings.

use std::num::NonZeroUsize;

use treeherd_tools::explain::Explainer;
use treeherd_vm::format::{KeyId, NodeId};
use treeherd_vm::internals::probe::{Breakpoint, Hit, Moment, ProbeError, carry_node};
use treeherd_vm::internals::recording::{Cause, Fact};
use treeherd_vm::{Outcome, RecordOptions, Snapshot};

use super::{node_in, test};
use crate::support::{Diary, FRAME, Scene};

const GUARD: &str = "blackboard { hp: int = 9  fled: int  foe: agent }  action Flee  action Stand
    tree T { when hp < 5 { set fled += 1  Flee } else { Stand } }";

/// Settled guards, with a recording of nobody.
fn guards(count: usize) -> Scene {
    let mut scene = Scene::new(GUARD, count).settled();
    scene.crowd.start_recording(RecordOptions::new());
    scene
}

fn on(scene: &Scene, on: Moment, leaf: &str) -> Breakpoint {
    Breakpoint { id: 1, node: node_in(&scene.recorded(), leaf), on, slot: None, test: None }
}

/// Runs a frame, and gives the slots of its hits.
fn hit_slots(scene: &mut Scene) -> Vec<usize> {
    scene.tick();
    scene.crowd.take_hits().first.iter().map(|hit| hit.agent.slot()).collect()
}

#[test]
fn the_tick_of_the_first_hit_is_recorded_with_its_why() {
    for budget in [None, NonZeroUsize::new(2)] {
        let mut scene = guards(10);
        scene.crowd.set_budget(budget);
        scene.crowd.set_breakpoints(vec![on(&scene, Moment::Enter, "Flee")]).unwrap();
        [4, 7, 8].into_iter().for_each(|slot| scene.set(slot, "hp", 3));
        assert_eq!(hit_slots(&mut scene)[..2], [4, 7]);
        let recording = scene.recorded();
        assert_eq!(Vec::from_iter(recording.agents.iter().map(|it| it.slot)), [4]);
        let why = Explainer::new(&recording).frame(&recording.agents[0], recording.first_frame);
        let lines = why.lines.iter().map(|line| format!("{} {}", line.topic.label(), line.text));
        let wanted = [
            "guard `hp < 5` is true (hp = 3)",
            "aborted `Stand`",
            "write `fled` went from 0 to 1, set by `set fled = fled + 1`",
            "started `Flee`",
        ];
        assert_eq!(Vec::from_iter(lines)[1..], wanted);
        let mut facts = recording.agents[0].during(recording.first_frame);
        assert!(facts.any(|it| it == Fact::Woke(Cause::Key(KeyId(0)))));
    }
}

#[test]
fn a_test_is_made_at_the_moment_of_the_hit() {
    let mut scene = guards(10);
    let test = Some(test(&scene, "fled == 1 && foe.hp == 2"));
    scene
        .crowd
        .set_breakpoints(vec![Breakpoint { test, ..on(&scene, Moment::Enter, "Flee") }])
        .unwrap();
    (0..4).for_each(|slot| scene.set(slot, "hp", slot as i32));
    (1..4).for_each(|slot| scene.set(slot, "foe", Some(scene.agents[2])));
    scene.set(3, "fled", 5);
    assert_eq!(hit_slots(&mut scene), [1, 2]);
}

#[test]
fn hits_are_the_same_on_any_number_of_threads() {
    let hits = |threads: usize| {
        let mut scene = guards(13_000);
        scene.crowd.set_breakpoints(vec![on(&scene, Moment::Abort, "Stand")]).unwrap();
        (8_170..13_000).for_each(|slot| scene.set(slot, "hp", 0));
        scene.crowd.par_tick(FRAME, &mut Vec::from_iter((0..threads).map(|_| Diary::default())));
        let hits = scene.crowd.take_hits();
        (
            Vec::from_iter(hits.first.iter().map(|it| it.agent.slot())),
            hits.total,
            scene.recorded().agents,
        )
    };
    let (first, total, agents) = hits(1);
    assert_eq!((&first, total), (&Vec::from_iter(8_170..8_234), 4_830));
    assert_eq!(hits(4), (first, total, agents));
}

#[test]
fn a_despawn_and_a_restart_are_aborts_with_or_without_a_recording() {
    let mut scene = guards(3);
    scene.crowd.set_breakpoints(vec![on(&scene, Moment::Abort, "Stand")]).unwrap();
    scene.crowd.stop_recording();
    scene.crowd.despawn(scene.agents[1]).unwrap();
    scene.crowd.restart(scene.agents[2]).unwrap();
    scene.tick();
    let hit = |slot: usize| Hit { breakpoint: 1, agent: scene.agents[slot], what: Moment::Abort };
    assert_eq!(scene.crowd.take_hits().first, [hit(1), hit(2)]);
    assert_eq!(scene.crowd.recording(), None);
}

#[test]
fn breakpoints_outlast_a_load_a_rollback_and_a_reload() {
    let (mut scene, mut snapshot) = (guards(2), Snapshot::new());
    let (before, breakpoint) = (scene.recorded(), on(&scene, Moment::Enter, "Flee"));
    scene.set(1, "hp", 0);
    scene.crowd.snapshot(&mut snapshot);
    let save = scene.crowd.save();
    scene.crowd.set_breakpoints(vec![breakpoint.clone()]).unwrap();
    scene.crowd.restore(&snapshot).unwrap();
    assert_eq!(hit_slots(&mut scene), [1]);
    scene.crowd.load(&save).unwrap();
    assert_eq!(hit_slots(&mut scene), [1]);

    let stale = Breakpoint { test: Some(test(&scene, "hp < 9")), ..breakpoint.clone() };
    scene.reload(
        &GUARD.replace("{ Stand }", "{ wait 1s }").replace("set fled", "set hp = 1  set fled"),
    );
    scene.set(0, "hp", 0);
    assert_eq!(hit_slots(&mut scene), [0]);
    assert_eq!(scene.crowd.set_breakpoints(vec![stale]), Err(ProbeError::Stale));
    let after = scene.recorded();
    let carry =
        |node| carry_node((&before.program, before.tree), (&after.program, after.tree), node);
    assert_ne!(node_in(&after, "Flee"), breakpoint.node);
    assert_eq!(carry(breakpoint.node), Some(node_in(&after, "Flee")));
    assert_eq!([carry(node_in(&before, "Stand")), carry(NodeId(99))], [None, None]);
}

#[test]
fn a_bad_list_of_breakpoints_changes_nothing() {
    let mut scene = guards(1);
    let good = on(&scene, Moment::Enter, "Flee");
    scene.crowd.set_breakpoints(vec![good.clone(); 256]).unwrap();
    let too_many = ProbeError::TooMany { what: "breakpoints", limit: 256 };
    assert_eq!(scene.crowd.set_breakpoints(vec![good.clone(); 257]), Err(too_many));
    let lost = Breakpoint { node: NodeId(99), ..good };
    assert_eq!(scene.crowd.set_breakpoints(vec![lost]), Err(ProbeError::NoSuchNode));
    scene.set(0, "hp", 0);
    scene.tick();
    assert_eq!(scene.crowd.take_hits().total, 256);
}

#[test]
fn only_a_running_action_can_be_forced() {
    let mut scene = guards(1);
    let (agent, [flee, stand]) =
        (scene.agents[0], ["Flee", "Stand"].map(|it| node_in(&scene.recorded(), it)));
    let ticket = scene.running("Stand")[0];
    scene.crowd.set_breakpoints(vec![on(&scene, Moment::End, "Stand")]).unwrap();
    for node in [flee, NodeId::ROOT] {
        assert_eq!(scene.crowd.force(agent, node, Outcome::Failure), Err(ProbeError::NotRunning));
    }
    assert_eq!(scene.crowd.force(agent, NodeId(99), Outcome::Failure), Err(ProbeError::NoSuchNode));
    assert_eq!(scene.crowd.force(agent, stand, Outcome::Failure), Ok(ticket));
    assert_eq!(scene.crowd.force(agent, stand, Outcome::Success), Err(ProbeError::NotRunning));
    scene.tick();
    assert_eq!(
        scene.crowd.take_hits().first,
        [Hit { breakpoint: 1, agent, what: Moment::Failure }]
    );
}

#[test]
fn a_breakpoint_in_the_handler_of_a_try_catch_is_hit_on_a_halt_too() {
    let xml = r#"<root BTCPP_format="4"><BehaviorTree ID="Main">
        <TryCatch catch_on_halt="true">
            <Work/>
            <Sequence><Note/><TryCatch catch_on_halt="true"><Mend/><Log/></TryCatch></Sequence>
        </TryCatch>
    </BehaviorTree></root>"#;
    let leaves = "action Work  action Mend  instant Note  instant Log";
    let program = treeherd_tests::compile_files(&[("main.xml", xml), ("leaves.bt", leaves)]);
    let mut scene = Scene::of(program.unwrap(), 2, Default::default()).settled();
    scene.crowd.start_recording(RecordOptions::new());
    // The page shows each element at the last of the nodes that it has become.
    let recording = scene.recorded();
    let module = recording.program.module();
    let on_last = |id, name: &str| {
        let nodes = module.trees[recording.tree].nodes.rows();
        let calls = nodes.filter_map(|(node, it)| Some((node, it.kind.invocation()?.leaf)));
        let node = calls.filter(|it| module.leaves[it.1].name == name).map(|it| it.0).max();
        Breakpoint { id, node: node.unwrap(), on: Moment::Enter, slot: None, test: None }
    };
    scene.crowd.set_breakpoints(vec![on_last(1, "Note"), on_last(2, "Log")]).unwrap();

    scene.crowd.despawn(scene.agents[0]).unwrap();
    let work = scene.crowd.running(scene.program.leaf("Work").unwrap()).unwrap().last().unwrap();
    scene.crowd.finish(work, Outcome::Failure);
    let halted = ["abort Work", "call Note", "start Mend", "abort Mend", "call Log"];
    assert_eq!(scene.next(), [&halted[..], &["call Note", "start Mend"]].concat());
    let hits = scene.crowd.take_hits().first;
    let hits = Vec::from_iter(hits.iter().map(|hit| (hit.agent.slot(), hit.breakpoint)));
    assert_eq!(hits, [(0, 1), (0, 2), (1, 1)]);
}

#[test]
fn a_breakpoint_in_one_tree_catches_those_who_come_from_another() {
    let source = "blackboard { is_bitten: bool }  action Stroll  action Shamble
        tree Civilian { when is_bitten { become Zombie } else { Stroll } }
        tree Zombie { Shamble }";
    let mut scene = Scene::new(source, 3).settled();
    scene.crowd.start_recording(RecordOptions::new());
    scene.crowd.set_breakpoints(vec![on(&scene, Moment::Enter, "Shamble")]).unwrap();
    scene.set(0, "is_bitten", true);
    scene.crowd.set_tree(scene.agents[2], "Zombie").unwrap();
    assert_eq!(hit_slots(&mut scene), [2]);
    assert_eq!(hit_slots(&mut scene), [0]);
}
