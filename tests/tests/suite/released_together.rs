//! Files of format 2 that have holds, timers, lists, references, groups, claims and several trees.
//! As with those of `released`, every later release must open them whole.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use treeherd_vm::internals::recording::{Fact, Recording};
use treeherd_vm::{AgentId, Crowd, Nanos, NodeState, Options, Outcome, Program, Thing, Value};

use crate::support::Scene;

fn path(extension: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("cases/together.v2.{extension}"))
}

/// A squad of four and six loners, most of whom fight the first.
fn muster(file: &[u8]) -> Scene {
    let mut scene = Scene::of(Program::load(file).unwrap(), 10, Options::new());
    let (squad, first) = (scene.crowd.add_group().unwrap(), Some(scene.agents[0]));
    let friends = scene.program.list_key("friends").unwrap();
    for slot in 0..10 {
        scene.crowd.set_group(scene.agents[slot], (slot < 4).then_some(squad)).unwrap();
        scene.set(slot, "target", first.filter(|_| slot != 3));
        scene.crowd.set_list(scene.agents[slot], friends, &[first]).unwrap();
    }
    scene.set_shared("champion", first);
    scene
}

/// Plays one frame through the public API alone, and tells the calls.
fn play(scene: &mut Scene, frame: usize) -> String {
    let agents = Vec::from_iter(scene.crowd.agents());
    let (victim, attacker) = (agents[frame % agents.len()], Some(agents[1]));
    if frame % 5 == 3 {
        let hit = scene.program.event("Hit").unwrap();
        scene.crowd.send(victim, hit, &[Value::Int(1), Value::Agent(attacker)]).unwrap();
    }
    if frame == 30 {
        scene.crowd.despawn(agents[0]).unwrap();
    }
    scene.tick_by(Duration::from_millis(60));
    for action in ["Strike", "Find", "March", "Rest"].into_iter().filter(|_| frame % 3 == 2) {
        let first = scene.running(action).into_iter().take(1);
        scene.crowd.finish_many(first.map(|ticket| (ticket, Outcome::Success)));
    }
    let calls = scene.diary.lines.iter().map(|(agent, call)| format!("{} {call}", agent.slot()));
    let calls = Vec::from_iter(calls).join(", ").replace("Some(AgentId ", "").replace(" })", " }");
    format!("{frame}: {calls}\n")
}

/// Whether the crowd has all that these files are for.
fn has_everything(crowd: &Crowd) -> bool {
    let program = crowd.program();
    let any = |test: &dyn Fn(AgentId) -> bool| crowd.agents().any(test);
    let holds = |agent| {
        let mut nodes = program.nodes(crowd.tree_of(agent).unwrap()).unwrap();
        let runs = |node| crowd.node_state(agent, node) == Ok(NodeState::Running);
        nodes.any(|node| node.keyword() == "uninterruptible" && runs(node.id()))
    };
    let (alert, friends) = (program.key("alert").unwrap(), program.list_key("friends").unwrap());
    any(&holds)
        && any(&|agent| crowd.get::<Nanos>(agent, alert).unwrap().0 > 0)
        && any(&|agent| {
            crowd.get_list::<Option<AgentId>>(agent, friends).unwrap().any(|it| it.is_some())
        })
        && any(&|agent| crowd.group_of(agent).unwrap().is_some())
        && any(&|agent| crowd.waiters(Thing::Agent(agent)).unwrap().count() > 0)
        && any(&|agent| crowd.tree_of(agent) == Ok("Ghost"))
}

/// What the three files mean.
fn story() -> String {
    let [file, save, recording] = ["btc", "save", "btr"].map(|it| fs::read(path(it)).unwrap());
    for bytes in [&file, &save, &recording] {
        assert_eq!(bytes[8..12], 2u32.to_le_bytes());
    }
    let (mut story, mut scene) = (String::from("The compiled file\n"), muster(&file));
    story.extend((0..36).map(|frame| play(&mut scene, frame)));
    writeln!(story, "hash {:x}\n\nThe save", scene.crowd.state_hash()).unwrap();

    assert!(scene.crowd.load(&save).unwrap().is_lossless());
    assert!(has_everything(&scene.crowd));
    writeln!(story, "hash {:x}", scene.crowd.state_hash()).unwrap();
    story.extend((20..36).map(|frame| play(&mut scene, frame)));
    writeln!(story, "hash {:x}\n\nThe recording", scene.crowd.state_hash()).unwrap();

    let recording = Recording::from_bytes(&recording).unwrap();
    story.extend(
        recording.counts.wakes.iter().map(|(cause, ticks)| format!("{cause:?}: {ticks}\n")),
    );
    let facts = &recording.agents[0].facts;
    // Format 1 has these too, and they are most of the file.
    let is_common = |fact: &Fact| {
        matches!(fact, Fact::Entered(_) | Fact::Ended(..) | Fact::Tested(..) | Fact::Aborted(_))
    };
    writeln!(story, "{} facts", facts.len()).unwrap();
    story.extend(
        facts
            .iter()
            .filter(|(_, fact)| !is_common(fact))
            .map(|(frame, fact)| format!("{frame} {fact:?}\n")),
    );
    story
}

#[test]
fn files_of_agents_together_still_mean_the_same() {
    // Renaming a type may change this listing's words, but nothing may change what they say.
    let pinned = fs::read_to_string(path("txt")).unwrap();
    assert_eq!(Vec::from_iter(story().lines()), Vec::from_iter(pinned.lines()));
}
