//! An action that the host has finished, in a branch that the tree leaves before it reads the result.

use treeherd_vm::internals::recording::{DroppedResult, Fact, Recording};

use crate::sandbox::Sandbox;

const GUARDED: &str = "when armed { Shoot } else { Hide }";

/// Plays `steps` after a first tick. The recording is `it.btr`.
fn record(body: &str, steps: &str, drive: &str) -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    let library = "blackboard { armed: bool = true } action Shoot action Hide";
    sandbox.write("t.bt", format!("{library} tree T {{ {body} }}"));
    sandbox.write("s", format!("tick; {steps}").replace("; ", "\n"));
    let line = format!("run t.bt --scenario s --drive {drive} --record it.btr");
    let trace = sandbox.run(&line).ends(0, "").out;
    (sandbox, trace)
}

fn version(file: &[u8]) -> u8 {
    file[8]
}

#[test]
fn why_gives_the_outcome_and_says_that_it_was_dropped() {
    for (body, order) in [
        (GUARDED, "set armed = false"),
        (GUARDED, "restart"),
        ("race { wait 1s  Shoot }", "set armed = true"),
        ("when armed { parallel { Hide  Shoot } }", "set armed = false"),
    ] {
        for (drive, outcome) in
            [("events", "success"), ("polling", "failure"), ("hybrid", "success")]
        {
            let steps = format!("finish Shoot {outcome}; {order}; tick 2s");
            let (sandbox, trace) = record(body, &steps, drive);
            assert!(!trace.contains("abort Shoot"), "{trace}");
            let said = sandbox.run("why it.btr").ok();
            let line = format!(
                "dropped  `Shoot`: the host had finished it with {outcome}, but the tree dropped"
            );
            assert!(said.contains(&line) && !said.contains("aborted  `Shoot`"), "{body}\n{said}");
            assert_eq!(said.contains("aborted  `Hide`"), trace.contains("abort Hide"), "{said}");
        }
    }
}

#[test]
fn why_not_and_the_page_agree() {
    let (sandbox, _) = record(GUARDED, "finish Shoot failure; set armed = false; tick", "events");
    let said = sandbox.run("why it.btr --not Shoot").ok();
    assert!(
        said.contains("`Shoot` had its result dropped: the host had finished it with failure"),
        "{said}"
    );
    assert!(said.contains("because  `armed` is false"), "{said}");

    sandbox.run("view it.btr -o it.html").ok();
    let page = String::from_utf8(sandbox.read("it.html")).unwrap();
    assert!(page.contains("`Shoot`: the host had finished it with failure"));
    // The track of `Shoot`: running, and a frame later the seventh of the page's `PHASES`.
    assert!(page.contains("[1,1,1,6]"));
}

#[test]
fn the_next_run_of_the_action_is_aborted_as_usual() {
    let steps = "finish Shoot success; restart; tick; set armed = false; tick";
    let said = record(GUARDED, steps, "events").0.run("why it.btr").ok();
    assert!(said.contains("aborted  `Shoot`") && !said.contains("dropped"), "{said}");
}

#[test]
fn a_recording_of_version_1_tells_all_but_the_outcome() {
    let (sandbox, _) = record(GUARDED, "finish Shoot success; set armed = false; tick", "events");
    assert_eq!(version(&sandbox.read("it.btr")), 2);
    let mut recording = Recording::from_bytes(&sandbox.read("it.btr")).unwrap();
    recording.agents[0].facts.retain(|(_, fact)| !matches!(fact, Fact::Dropped(..)));
    recording.agents[0].transcript.clear();
    let old = recording.to_bytes();
    assert_eq!(version(&old), 1);
    assert_eq!(Recording::from_bytes(&old).unwrap().to_bytes(), old);

    sandbox.write("old.btr", old);
    let said = sandbox.run("why old.btr").ok();
    let line = "dropped  `Shoot`: the host had finished it (the recording does not say how)";
    assert!(said.contains(line) && !said.contains("aborted"), "{said}");
}

#[test]
fn a_drop_before_the_first_kept_frame_is_stored() {
    let (sandbox, _) = record(GUARDED, "finish Shoot failure; set armed = false; tick", "events");
    let mut recording = Recording::from_bytes(&sandbox.read("it.btr")).unwrap();
    let (end, history) = (recording.end(), &mut recording.agents[0]);
    (history.start, history.first_frame, history.facts) = (history.after(end), end, Vec::new());
    history.transcript.clear();
    let dropped = Some(DroppedResult::Known(treeherd_vm::Outcome::Failure));
    assert!(history.start.nodes.iter().any(|mark| mark.dropped == dropped));

    let file = recording.to_bytes();
    assert_eq!(version(&file), 2);
    assert_eq!(Recording::from_bytes(&file).unwrap().agents, recording.agents);
}
