use treeherd_vm::internals::recording::Recording;

use crate::sandbox::{DOOR, Sandbox};

/// The number of frames in `it.btr`, and its agents' slots.
fn extent(sandbox: &Sandbox) -> (usize, Vec<u32>) {
    let recording = Recording::from_bytes(&sandbox.read("it.btr")).unwrap();
    assert!(recording.agents.iter().all(|agent| agent.first_frame.0 == 1));
    (recording.frames.len(), recording.agents.iter().map(|agent| agent.slot).collect())
}

#[test]
fn run_keeps_every_frame_and_prints_the_same_trace() {
    let sandbox = Sandbox::new();
    sandbox.write("s", format!("tick\nset open = true\n{}", "tick\n".repeat(10_500)));
    let run = |flags| sandbox.run(&format!("run door.bt --scenario s {flags}")).ok();
    assert_eq!(run("--record it.btr"), run(""));
    assert_eq!(extent(&sandbox), (10_501, vec![0]));
}

#[test]
fn bench_records_the_chosen_agents_and_says_so() {
    let sandbox = Sandbox::new();
    let bench = |flags| sandbox.run(&format!("bench door.bt --frames 5 --agents {flags}"));
    assert!(bench("50 --record it.btr").ok().contains("with the recorder on"));
    assert_eq!(extent(&sandbox), (35, (0..8).collect()));
    bench("2 --record it.btr").ok();
    assert_eq!(extent(&sandbox), (35, vec![0, 1]));
    let recorded = bench("50 --json --record it.btr --record-agents 49,3,3").json();
    assert_eq!(extent(&sandbox), (35, vec![3, 49]));
    assert_eq!(recorded["checksum"], bench("50 --json").json()["checksum"]);
    bench("50 --record it.btr --record-agents 50").ends(2, "the last is 49");
    bench("50 --record-agents 1").ends(2, "--record");
}

#[test]
fn a_recording_replaces_only_a_recording() {
    let sandbox = Sandbox::new();
    sandbox.write("s", "tick");
    for command in ["run door.bt --scenario s", "bench door.bt"] {
        for (file, words) in
            [("door.bt", "overwrite"), ("s", "overwrite"), ("no/it", "folder"), (".", "folder")]
        {
            assert_eq!(sandbox.run(&format!("{command} --record {file}")).ends(1, words).out, "");
        }
    }
    assert_eq!(sandbox.read("door.bt"), DOOR.as_bytes());
}

#[test]
fn no_output_replaces_a_product_of_another_kind() {
    let sandbox = Sandbox::new();
    sandbox.write("s", "tick\nsave save");
    sandbox.run("run door.bt --scenario s --record it.btr").ok();
    sandbox.write("recording", sandbox.read("it.btr"));
    sandbox.run("compile door.bt -o tree").ok();
    for victim in ["recording", "save", "tree"] {
        let before = sandbox.read(victim);
        sandbox.write("saving", format!("save {victim}"));
        let commands = [
            ("page", format!("view it.btr -o {victim}")),
            ("drawing", format!("graph door.bt -o {victim}")),
            ("tree", format!("compile door.bt -o {victim}")),
            ("recording", format!("bench door.bt --record {victim}")),
            ("save", "run door.bt --scenario saving".to_owned()),
        ];
        for (_, command) in commands.iter().filter(|(product, _)| *product != victim) {
            sandbox.run(command).ends(1, "would overwrite");
        }
        assert_eq!(sandbox.read(victim), before);
    }
}

#[test]
fn a_scenario_with_a_reload_is_recorded_whole() {
    let sandbox = Sandbox::new();
    sandbox.write("old.bt", "action Walk tree Guard { Walk }");
    sandbox.write("new.bt", "action Rest tree Guard { Rest }");
    sandbox.write("s", "tick\nsave it.bts\ntick\nreload new.bt\ntick\nload it.bts\ntick");
    sandbox.run("run old.bt --scenario s --record it.btr").ends(0, "dropped node `Walk in Guard`");
    let why = |flags| sandbox.run(&format!("why it.btr {flags}"));
    assert!(why("--frame 1").ok().contains("started  `Walk`"));
    assert!(why("--frame 3").ok().contains("host     reloaded the program"));
    assert!(why("").ok().contains("host     loaded a save, which put the clock at 16"));
    why("--frame 2 --not Rest").ends(1, "no action called `Rest` in frame 2");
    why("--frame 5").ends(1, "it has frames 1 to 4");
}
