//! `treeherd scenario`.

use std::time::Duration;

use treeherd_tools::FRAME;
use treeherd_vm::{Collector, Crowd, Outcome, Program, RecordOptions};

use crate::sandbox::{Sandbox, examples};

fn compile(source: &str) -> Program {
    Program::load(&treeherd_compiler::compile_text("t.bt", source).into_bytes().unwrap()).unwrap()
}

fn text(sandbox: &Sandbox, name: &str) -> String {
    String::from_utf8(sandbox.read(name)).unwrap()
}

/// Plays `steps` on `tree`, and gives the scenario of its recording, which passes.
fn round_trip(tree: &str, steps: &str, flags: &str) -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    sandbox.write("t.bt", tree);
    sandbox.write("steps.txt", steps);
    sandbox.run("run t.bt --scenario steps.txt --record t.btr").ends(0, "");
    sandbox.run(format!("scenario t.btr -o t.scenario {flags}").trim()).ok();
    sandbox.run("test t.scenario").ends(0, "");
    let scenario = text(&sandbox, "t.scenario");
    (sandbox, scenario)
}

#[test]
fn idle_frames_are_one_tick_and_an_edit_fails() {
    let tree = "blackboard { hp: int = 9 } action Rest action Flee
        tree T { when hp < 5 { Flee } else { Rest } }";
    let steps = "tick\nset hp = 6\ntick 1s\ntick 1s\ntick 500ms\nset hp = 3\ntick";
    let (sandbox, scenario) = round_trip(tree, steps, "");
    let expected = "# Written by Treeherd from a recording of agent 0: frames 1 to 5.\ntree T\n\n\
        # Frame 1\ntick\n> start Rest\nset hp = 6\ntick 2.5s\nset hp = 3\ntick\n> abort Rest\n> start Flee\n";
    assert_eq!(scenario, expected);
    sandbox.write("t.bt", tree.replace("< 5", "< 7"));
    assert!(!sandbox.command("test t.scenario").output().unwrap().status.success());
}

#[test]
fn calls_of_one_leaf_are_told_apart_and_strings_stay_text() {
    let tree = "blackboard { word: string } condition Sees(far: bool) action Say(word: string)
        tree T { not { Sees(true) }; Sees(false); parallel { Say(word); Say(\"b\") }; running }";
    let word = r##""a\"\n> start X # \u{202e}""##;
    let steps = format!(
        "reply Sees failure\nreply Sees success set word = {word}\ntick\nfinish Say[1] success\ntick\nrestart\ntick"
    );
    let (_, scenario) = round_trip(tree, &steps, "");
    assert!(scenario.contains(&steps[..steps.find("tick").unwrap()]), "{scenario}");
    assert!(scenario.contains(&format!("> start Say(word: {word})\n")), "{scenario}");
    assert!(
        scenario.contains("finish Say[1] success\ntick\nrestart\ntick\n> abort Say\n> call"),
        "{scenario}"
    );
}

#[test]
fn others_are_stood_in_for() {
    let tree = "blackboard { target: agent, hp: int } action Strike(hp: int)
        tree Brute { claim target { Strike(target.hp) } } tree Hero { running }";
    let steps = "spawn hero as Hero\nspawn ann\nspawn bob\nhero: set hp = 7\nann: set target = hero\n\
        bob: set target = hero\ntick\ntick\ntick\ndespawn ann\ntick\ntick";
    let (_, scenario) = round_trip(tree, steps, "--agent bob");
    for step in ["hero: set hp = 7", "occupy hero", "vacate hero", "> bob: start Strike(hp: 7)"] {
        assert!(scenario.contains(step), "{scenario}");
    }
    assert!(!scenario.contains("ann"), "{scenario}");
}

#[test]
fn an_agent_in_mid_life_replays_from_its_first_checkpoint() {
    let tree = "action Hop(height: int) tree T every 40ms { repeat { wait 50ms..300ms; cooldown 20ms { Hop(random(1, 99)) } } }";
    let mut crowd = Crowd::new(&compile(tree), "T").unwrap();
    let frog = crowd.spawn_many(50)[42];
    crowd.set_budget(std::num::NonZeroUsize::new(3));
    crowd.start_recording(RecordOptions::new().frames(200));
    crowd.record_agent(frog).unwrap();
    for frame in 0..300 {
        let mut host = Collector::new();
        crowd.tick(FRAME + Duration::from_micros(frame), &mut host);
        host.starts().iter().for_each(|start| _ = crowd.finish(start.ticket, Outcome::Success));
    }
    let sandbox = Sandbox::new();
    sandbox.write("t.bt", tree);
    sandbox.write("t.btr", crowd.recording().unwrap());
    sandbox.run("scenario t.btr -o t.scenario").ends(0, "Frames 101 to 127 are left out");
    let scenario = text(&sandbox, "t.scenario");
    assert!(
        scenario.contains("frames 128 to 300.\n# Frames 101 to 127 are left out"),
        "{scenario}"
    );
    assert!(scenario.contains("defer\n") && scenario.contains("> start Hop"), "{scenario}");
    sandbox.run("test t.scenario").ok();
    sandbox.write("t.bt", tree.replace("300ms", "400ms"));
    assert!(!sandbox.command("test t.scenario").output().unwrap().status.success());
}

#[test]
fn a_load_is_followed_and_an_older_tree_is_left_out() {
    let sandbox = Sandbox::new();
    sandbox.write("old.bt", "action A action C tree T { A; C }");
    sandbox.write("t.bt", "action A action B tree T { A; B }");
    let steps =
        "tick\ntick\nreload t.bt\nsave s.save\nfinish A success\ntick\nload s.save\nrestart\ntick";
    sandbox.write("steps.txt", steps);
    sandbox.run("run old.bt --scenario steps.txt --record t.btr").ok();
    sandbox
        .run("scenario t.btr -o t.scenario")
        .ends(0, "Frames 1 to 2 are left out: the tree was then another");
    let scenario = text(&sandbox, "t.scenario");
    assert!(scenario.contains("> start B\n\n# Frame 4\nrestore \""), "{scenario}");
    assert!(scenario.ends_with("> abort A\n> start A\n"), "{scenario}");
    sandbox.run("test t.scenario").ok();
    sandbox.run("scenario t.btr --agent 3").ends(1, "the recording has no agent 3");
}

#[test]
fn the_examples_replay_whole() {
    for name in ["village", "horde"] {
        let sandbox = Sandbox::new();
        sandbox.write("t.bt", std::fs::read(examples().join(format!("{name}.bt"))).unwrap());
        sandbox.run("bench t.bt --agents 40 --frames 200 --finish 0.1 --record t.btr").ok();
        let scenario = sandbox.run("scenario t.btr").ok();
        assert!(scenario.contains("> ") && !scenario.contains("left out"), "{scenario}");
        sandbox.write("t.scenario", scenario);
        sandbox.run("test t.scenario").ok();
    }
}

#[test]
fn mistakes_in_the_steps_of_a_replay_are_placed() {
    let sandbox = Sandbox::new();
    sandbox.write("t.bt", "shared { alarm: bool } action Walk tree T { Walk }");
    for (step, message) in [
        ("restore \"?\"", "this is not a save in Base64"),
        ("restore \"AAAA\"", "cannot restore"),
        ("finish Walk[first] success", "a position is a whole number"),
        ("reply Walk success set alarm = true", "not the agent's own key"),
        ("occupy 7, 0", "the places are a whole number, from 1"),
        ("grant 7[last]", "a position is a whole number"),
        ("occupy nobody", "is not an agent, a handle or an enum's value"),
    ] {
        sandbox.write("t.scenario", step);
        sandbox.run("run t.bt --scenario t.scenario").ends(1, message);
    }
}
