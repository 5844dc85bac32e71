use crate::sandbox::Sandbox;

#[test]
fn prints_the_trace_and_ignores_expectations() {
    let sandbox = Sandbox::new();
    sandbox.write("s", "tick\n> nonsense \"\nset open = true\ntick\nfinish Enter failure\ntick\n");
    for drive in ["events", "polling"] {
        let trace = sandbox.run(&format!("run door.bt --scenario s --drive {drive}")).ok();
        assert_eq!(trace, "1 start Knock\n2 abort Knock\n2 start Enter\n3 done failure\n");
    }
}

#[test]
fn flags_override_the_scenarios_settings() {
    let sandbox = Sandbox::new();
    sandbox.write("s", "tree Leaver\ndrive hybrid\ntick\nset open = true\ntick");
    let run = |flags| sandbox.run(&format!("run door.bt --scenario s {flags}")).ok();
    assert_eq!(run(""), "1 start Leave(steps: 4)\n");
    assert_eq!(run("--tree Visitor"), "1 start Knock\n");
    assert_eq!(run("--tree Visitor --drive events").lines().count(), 3);
}

#[test]
fn the_seed_decides_the_draws() {
    let sandbox = Sandbox::new();
    sandbox.write("coin.bt", "tree Coin { check chance(0.5) }");
    sandbox.write("s", format!("seed 5\n{}", "tick\n".repeat(40)));
    let run = |flags| sandbox.run(&format!("run coin.bt --scenario s {flags}")).ends(0, "").out;
    assert_eq!(run(""), run("--seed 5"));
    assert_ne!(run(""), run("--seed 6"));
}

#[test]
fn nothing_runs_if_any_line_is_wrong() {
    let sandbox = Sandbox::new();
    sandbox.write("s", "tick\nset opne = true\nseed x\n");
    let ran = sandbox.run("run door.bt --scenario s").ends(1, "s:2:5").ends(1, "s:3:1");
    assert_eq!(ran.out, "");
}

#[test]
fn a_scenario_with_no_steps_gets_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.write("s", "");
    assert_eq!(sandbox.run("run door.bt --scenario s").ends(0, "`s` has no steps").out, "");
}

#[test]
fn a_step_that_fails_ends_the_trace_and_leaves_no_recording() {
    let sandbox = Sandbox::new();
    sandbox.write("s", "tick\nload gone.save\nset open = true\ntick");
    let ran = sandbox.run("run door.bt --scenario s --record it.btr").ends(1, "s:2:1");
    assert_eq!(ran.out, "1 start Knock\n");
    assert!(!sandbox.path("it.btr").exists());
}
