use crate::sandbox::Sandbox;

const KNOCKS: &str = "tick\n> start Knock\n";

#[test]
fn scenarios_find_their_trees() {
    let sandbox = Sandbox::new();
    sandbox.write("door.scenario", KNOCKS);
    sandbox.write("door.shut.tight.SCENARIO", KNOCKS);
    sandbox.write("deep/er/any.scenario", format!("file \"../../door.bt\"\n{KNOCKS}"));
    sandbox.write("door.bell.BT", "action Ring tree Main { Ring }");
    sandbox.write("door.bell.scenario", "tick\n> start Ring");
    sandbox.write(".hidden/door.scenario", "rubbish");
    insta::assert_snapshot!(sandbox.run("test . door.scenario").ok().replace('\\', "/"));
    assert!(sandbox.run("test door.bt").ok().ends_with("2 scenarios: 2 passed\n"));
}

#[test]
fn a_file_given_on_the_command_line_wins() {
    let sandbox = Sandbox::new();
    sandbox.run("compile door.bt -o shipped.btc").ok();
    sandbox.write("any.scenario", format!("file gone.bt\n{KNOCKS}"));
    sandbox.run("test any.scenario").ends(1, "gone.bt");
    sandbox.run("test any.scenario --file shipped.btc").ok();
}

#[test]
fn finding_nothing_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox.run("test .").ends(1, "found no scenario");
    sandbox.run("test door.bt").ends(1, "found no scenario");
    sandbox.run("test gone").ends(1, "no such file");
    sandbox.write("gate.open.scenario", KNOCKS);
    sandbox.run("test .").ends(1, "`gate.bt`");
    sandbox.write("door.scenario", "# later\nseed 1\n");
    sandbox.run("test door.scenario").ends(1, "has no steps");
}

#[test]
fn a_failure_shows_a_diff_and_the_rest_still_run() {
    let sandbox = Sandbox::new();
    sandbox.write("door.a.scenario", "tick\n> start Enter\nset open = true\ntick");
    sandbox.write("door.b.scenario", "tock");
    sandbox.write("door.c.scenario", KNOCKS);
    insta::assert_snapshot!(sandbox.run("test .").ends(1, "did you mean `tick`?").out);
}

#[test]
fn a_diff_leaves_out_what_is_far_from_any_change() {
    let sandbox = Sandbox::new();
    let quiet = |frames| "tick\n".repeat(frames);
    let wrong = "> one\n> two\n";
    sandbox.write(
        "door.scenario",
        format!("tick\n{wrong}{}> near\n{}> far\n{}", quiet(8), quiet(9), quiet(5)),
    );
    insta::assert_snapshot!(sandbox.run("test .").ends(1, "").out);
}

#[test]
fn a_scenario_with_a_mistake_is_not_blessed() {
    let sandbox = Sandbox::new();
    sandbox.write("door.scenario", "tick\n> start Enter\ntock");
    sandbox.run("test --bless .").ends(1, "tock");
    assert_eq!(sandbox.read("door.scenario"), b"tick\n> start Enter\ntock");
}
