use crate::sandbox::{Sandbox, utf16};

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
fn scenarios_read_the_same_however_they_were_saved() {
    let sandbox = Sandbox::new();
    let clean = "# é\nset open = true\ntick\n";
    let saved = [
        format!("\u{feff}{clean}").into_bytes(),
        clean.replace('\n', "\r\n").into_bytes(),
        clean.replace('\n', "\r").into_bytes(),
        clean.replace(' ', "\t").into_bytes(),
        clean.replace(' ', "\u{a0}").into_bytes(),
        clean.trim_end().into(),
        utf16(clean, u16::to_le_bytes),
        utf16(clean, u16::to_be_bytes),
    ];
    for bytes in saved {
        sandbox.write("s", bytes);
        assert_eq!(sandbox.run("run door.bt --scenario s").ok(), "1 start Enter\n");
    }
    sandbox.write("s", b"# \xe9\ntick\n");
    sandbox.run("run door.bt --scenario s").ends(1, "UTF-8");
}
