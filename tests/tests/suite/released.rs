//! Files of format version 1, which every later release must open whole. Never rewrite one, or what
//! is expected of it: a new format version adds files of its own. `recording` has the `.btr`.

use std::collections::BTreeSet;
use std::time::Duration;

use treeherd_tests::hostile;
use treeherd_vm::format::{Appearance, Category};
use treeherd_vm::{Crowd, Options, Outcome, ParamInfo, Program, Value};

use crate::support::Scene;

const EVERY_NODE: &[u8] = include_bytes!("../../cases/every-node.v1.btc");
const NO_SYNTAX: &[u8] = include_bytes!("../../cases/no-syntax.v1.btc");
const SAVE: &[u8] = include_bytes!("../../cases/every-node.v1.save");
const AGENTS: &[u8] = include_bytes!("../../cases/every-node.v1.agents.save");

/// The hash of the crowd in `SAVE`. If this changes, two releases can no longer compare hashes.
const HASH: u64 = 0xB294_589F_2070_9639;

/// Plays a while through the public API alone, and tells the calls.
fn story(mut scene: Scene) -> String {
    let (mut story, agent) = (String::new(), scene.crowd.agents().next().unwrap());
    let events = Vec::from_iter(scene.program.events().map(|info| {
        let field = |field: ParamInfo<'_>| match Value::zero(field.ty()) {
            Value::Int(_) => Value::Int(5),
            zero => zero,
        };
        (info.event(), Vec::from_iter(info.fields().map(field)))
    }));
    for frame in 0..40 {
        for (event, fields) in events.iter().filter(|_| frame % 7 == 3) {
            scene.crowd.send(agent, *event, fields).unwrap();
        }
        scene.tick_by(Duration::from_millis(60));
        story += &format!("{frame}: {}\n", scene.calls().join(", "));
        if let Some(ticket) = scene.diary.tickets.pop() {
            let outcome = Outcome::from(frame % 5 < 3);
            scene.crowd.finish(ticket, outcome);
        }
    }
    story + &format!("hash {:x}\n", scene.crowd.state_hash())
}

fn scene(file: &[u8], agents: usize) -> Scene {
    Scene::of(Program::load(file).unwrap(), agents, Options::new())
}

fn assert_same(told: &str, pinned: &str) {
    assert_eq!(Vec::from_iter(told.lines()), Vec::from_iter(pinned.lines()));
}

#[test]
fn compiled_files_still_behave_the_same() {
    assert_same(&story(scene(EVERY_NODE, 1)), include_str!("../../cases/every-node.v1.txt"));
    assert_same(&story(scene(NO_SYNTAX, 1)), include_str!("../../cases/no-syntax.v1.txt"));
}

#[test]
fn compiled_files_still_have_their_nodes_and_descriptions() {
    let programs = [EVERY_NODE, NO_SYNTAX].map(|file| Program::load(file).unwrap());
    let nodes = programs.iter().flat_map(|it| it.trees().flat_map(|tree| it.nodes(tree).unwrap()));
    let keywords = BTreeSet::from_iter(nodes.map(|node| node.keyword()));
    let without_syntax =
        ["overlapping sequence", "overlapping selector", "pause_while", "on_abort", "loop", "skip"];
    without_syntax.iter().for_each(|keyword| assert!(keywords.contains(keyword), "{keyword}"));

    let aim = programs[0].nodes("Everything").unwrap().find(|node| node.name() == "Aim");
    let at = aim.unwrap().position().unwrap();
    assert_eq!((at.file, at.line, at.column), ("every-node.bt", 45, 29));
    let appearances = programs[1].copy_descriptions().unwrap().appearances;
    let is_carry = |it: &Appearance| match it {
        Appearance::Written { text, category, .. } => {
            text.contains("Carry") && *category == Category::Action
        }
        _ => false,
    };
    assert!(
        appearances[0].iter().any(is_carry) && appearances[0].contains(&Appearance::Scaffolding)
    );
}

#[test]
fn the_same_inputs_still_give_the_same_hash() {
    let program = Program::load(&SAVE[hostile::embedded_file(SAVE).unwrap()]).unwrap();
    assert_eq!(hostile::busy_crowd(&program).state_hash(), HASH);
}

#[test]
fn a_save_of_a_crowd_still_loads_whole() {
    let mut crowd = Crowd::new(&Program::load(EVERY_NODE).unwrap(), "Everything").unwrap();
    assert!(crowd.load(SAVE).unwrap().is_lossless());
    assert_eq!(crowd.state_hash(), HASH);
}

#[test]
fn a_save_of_agents_still_goes_on_the_same() {
    let mut scene = scene(EVERY_NODE, 0);
    let (agents, report) = scene.crowd.load_agents(AGENTS).unwrap();
    assert!(report.is_lossless());
    scene.crowd.list_running(&agents, &mut scene.diary);
    assert_same(&story(scene), include_str!("../../cases/every-node.v1.agents.txt"));
}
